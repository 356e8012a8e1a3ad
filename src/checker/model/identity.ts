import type { Plan, Task } from "./plan.ts";

// What makes a task the same task: across edits of its plan, and in what is stored about it.

/** A task as it was remembered. `id` is its key, which is not always the id that commands take. */
export interface KnownTask {
  id: string;
  title: string;
}

/** Every new task is compared with every one that seems removed, so their number is bounded. */
const MOST_REWORDED = 1000;

/** Gives the nth task with one id the suffix `~n`, so that every task can be named. */
export function disambiguateIds(tasks: readonly Task[]): void {
  const taken = new Set<string>();
  const repeats: Task[] = [];
  for (let index = 0; index < tasks.length; index++) {
    const task = tasks[index] as Task;
    if (taken.has(task.id)) repeats.push(task);
    else taken.add(task.id);
  }
  const lastSuffixes = new Map<string, number>();
  for (const task of repeats) {
    const { id } = task;
    let suffix = (lastSuffixes.get(id) ?? 1) + 1;
    while (taken.has(`${id}~${suffix}`)) suffix++;
    lastSuffixes.set(id, suffix);
    task.repeatedId = id;
    task.id = `${id}~${suffix}`;
    taken.add(task.id);
  }
}

export function knownAs({ format }: Plan, task: Task): KnownTask {
  return { id: format?.goesByTitle?.(task) ? task.title : task.id, title: task.title };
}

/** The key without the suffix that numbers tasks which go by the same title. */
export function sharedNameOf({ id, title }: KnownTask): string {
  return id.replace(/~\d+$/, "") === title ? title : id;
}

/** The plan's tasks, each under a key that stays the same when other tasks are put above it. */
export function knownTasksOf(plan: Plan): KnownTask[] {
  const seen = new Map<string, number>();
  return plan.tasks.map((task) => {
    const { id, title } = knownAs(plan, task);
    const nth = (seen.get(id) ?? 0) + 1;
    seen.set(id, nth);
    return { id: nth > 1 ? `${id}~${nth}` : id, title };
  });
}

/** For each remembered task, its index in the plan as it is now, or -1. */
export function findAgain(known: readonly KnownTask[], plan: Plan): number[] {
  const now = knownTasksOf(plan);
  const indexOf = new Map(now.map(({ id }, index) => [id, index]));
  const oldKeys = new Set(known.map(({ id }) => id));
  const newcomers = plan.format?.idsFollowText
    ? now.filter(({ id }) => !oldKeys.has(id)).slice(0, MOST_REWORDED)
    : [];
  const texts = newcomers.map(({ title }) => withoutEmphasis(title));
  return known.map(({ id, title }) => {
    const index = indexOf.get(id);
    if (index !== undefined) return index;
    const old = withoutEmphasis(title);
    const nth = texts.findIndex((text) => startsWithWords(text, old));
    if (nth < 0) return -1;
    texts.splice(nth, 1);
    const [reworded] = newcomers.splice(nth, 1) as [KnownTask];
    return indexOf.get(reworded.id) ?? -1;
  });
}

/** The reverse: by a task's index in the plan as it is now, the remembered task that it is. */
export function rememberedByIndex<Known extends KnownTask>(
  known: readonly Known[],
  plan: Plan,
): Map<number, Known> {
  return new Map(findAgain(known, plan).map((index, nth) => [index, known[nth] as Known]));
}

/**
 * Whether a text is the old one with a remark added, or struck through, as agents do when they tick
 * a box.
 */
export function isRewording(before: string, after: string): boolean {
  return startsWithWords(withoutEmphasis(after), withoutEmphasis(before));
}

function startsWithWords(text: string, start: string): boolean {
  return text.startsWith(start) && !/[A-Za-z\d]/.test(text.charAt(start.length));
}

function withoutEmphasis(text: string): string {
  return text.replace(/[*_~]/g, "").trim();
}

const currentTitle = (task: Task) => task.title;
const formerTitle = (task: Task) => task.source.formerTitle?.() ?? task.title;

/** What a record holds, so that a new task with a reused id inherits nothing. */
export function recordIdentityOf(plan: Plan, task: Task) {
  return { title: task.title, namesakes: countNamesakes(plan, task, currentTitle) };
}

/**
 * How many other tasks have the same title, where ids follow the text. A record leaves out a zero.
 */
function countNamesakes(
  { format, tasks }: Plan,
  task: Task,
  titleOf: (task: Task) => string,
): number | undefined {
  if (!format?.idsFollowText) return undefined;
  const title = titleOf(task);
  const others = tasks.filter((each) => titleOf(each) === title).length - 1;
  return others === 0 ? undefined : others;
}

/** Whether a stored title is the task's. */
export function hasTitle(task: Task, title: string): boolean {
  return title === task.title || title === formerTitle(task);
}

/**
 * Tasks with the same text are told apart by position, so a record matches only while their count
 * is unchanged.
 */
export function matchesRecord(
  plan: Plan,
  task: Task,
  record: { title: string; namesakes?: number | undefined },
): boolean {
  return [currentTitle, formerTitle].some(
    (titleOf) =>
      titleOf(task) === record.title && countNamesakes(plan, task, titleOf) === record.namesakes,
  );
}
