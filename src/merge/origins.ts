import { addToList } from "../checker/base/lists.ts";
import { findAgain, isRewording, knownAs, knownTasksOf } from "../checker/model/identity.ts";
import type { Plan, Task } from "../checker/model/plan.ts";
import { isClosed } from "../checker/model/state.ts";
import { findSuccessors } from "../guard/successors.ts";
import type { Sides } from "./sides.ts";

// Finds the task of the base that each task of a side comes from, and how sure that is.

export interface Origin {
  /** What the task went by in the base. */
  name: string;
  /** It has other words than it had, so it may be other work that took the id or the place. */
  isInDoubt: boolean;
  /** The words that it had now stand under another id. */
  isRenumbered: boolean;
}

export type Origins = Map<Task, Origin>;

export function originsOf([base, ours, theirs]: Sides<Plan>): Sides<Origins> {
  const known = knownTasksOf(base);
  const inOurs = findAgain(known, ours);
  const inTheirs = findAgain(known, theirs);
  const inBase = known.map((_, index) => index);
  const goneFromBoth = inBase.filter((nth) => inOurs[nth] === -1 && inTheirs[nth] === -1);
  return [
    originsIn(base, base, inBase),
    originsIn(base, ours, withStandIns(base, ours, inOurs, goneFromBoth)),
    originsIn(base, theirs, withStandIns(base, theirs, inTheirs, goneFromBoth)),
  ];
}

/** What a task goes by. Tasks with the same text have the same name. */
export function nameOf(plan: Plan, task: Task): string {
  return knownAs(plan, { ...task, id: task.repeatedId ?? task.id }).id;
}

/**
 * A task that both sides lack may have been reworded by each. So it is paired with its successor,
 * or else with the new task in its place, lest the two wordings become two tasks.
 */
function withStandIns(base: Plan, side: Plan, found: number[], gone: number[]): number[] {
  if (gone.length === 0) return found;
  const successors = findSuccessors(knownTasksOf(base), side).indexes;
  const taken = new Set(successors);
  const indexes = [...found];
  for (const nth of gone) {
    indexes[nth] = successors[nth] as number;
    const old = base.tasks[nth] as Task;
    if (indexes[nth] !== -1 || isClosed(old.state) || !goesByText(base, old)) continue;
    const above = indexes.findLast((index, each) => each < nth && index >= 0) ?? -1;
    const newcomer = side.tasks[above + 1];
    if (!newcomer || taken.has(above + 1) || !goesByText(side, newcomer)) continue;
    indexes[nth] = above + 1;
    taken.add(above + 1);
  }
  return indexes;
}

function goesByText({ format }: Plan, task: Task): boolean {
  return format?.idsFollowText ? !task.source.isLabelled : Boolean(format?.goesByTitle?.(task));
}

/** `indexes` has the side's index for each task of the base, or -1. */
function originsIn(base: Plan, side: Plan, indexes: number[]): Origins {
  const pairs = new Map<Task, Task>();
  for (const [nth, old] of base.tasks.entries()) {
    const task = side.tasks[indexes[nth] as number];
    if (task) pairs.set(task, old);
  }
  const isReworded = (task: Task) => {
    const old = pairs.get(task);
    return !old || wordsOf(old) !== wordsOf(task);
  };
  const newWords = new Set(side.tasks.filter(isReworded).map(wordsOf));
  const oldSubtasks = subtaskTitlesIn(base);
  const subtasks = subtaskTitlesIn(side);

  const origins: Origins = new Map();
  for (const [task, old] of pairs) {
    const isRenumbered = isReworded(task) && wordsOf(old) !== "" && newWords.has(wordsOf(old));
    const keepsSubtasks =
      subtasks.has(task) && subtasks.get(task)?.join("\n") === oldSubtasks.get(old)?.join("\n");
    const isRecognised = isRewording(old.title, task.title) || keepsSubtasks;
    const isInDoubt = isRenumbered || !isRecognised;
    origins.set(task, { name: nameOf(base, old), isInDoubt, isRenumbered });
  }
  return origins;
}

/** What a task says, less the numbers that change when it is renumbered. */
function wordsOf({ id, title, source }: Task): string {
  const ownTitle = title === id ? "" : title;
  return `${ownTitle}\n${source.description()}`.replace(/\d+/g, "").trim();
}

function subtaskTitlesIn({ tasks }: Plan): Map<Task | undefined, string[]> {
  const titles = new Map<Task | undefined, string[]>();
  for (const { parent, title } of tasks) addToList(titles, tasks[parent], title);
  return titles;
}
