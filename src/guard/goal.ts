import { type Diagnostic, diagnostic, startOf } from "../checker/base/diagnostic.ts";
import { clip, listOf, oneLine, quote } from "../checker/base/words.ts";
import { covers, normalPath } from "../checker/model/claims.ts";
import { findAgain, hasTitle, isRewording, knownTasksOf } from "../checker/model/identity.ts";
import { type Plan, replacementsOf, type Task } from "../checker/model/plan.ts";
import { progressOf } from "../checker/model/progress.ts";
import type { State } from "../checker/model/state.ts";

/** What a plan asks for, whatever its format: its tasks with their checks, criteria and dependencies. */
export type Goal = {
  plan: string;
  /** The tag that was read, in a file that has several. */
  tag?: string | undefined;
  archived: boolean;
  checks?: string[] | undefined;
  protect?: string[] | undefined;
  dismissed?: string[] | undefined;
  lastAmendment?: string | undefined;
  tasks: GoalTask[];
};

/** The optional keys are absent from the baselines of the first release. */
export type GoalTask = {
  id: string;
  title: string;
  /** A task that is done here needs no proof from a loop. */
  state: State;
  required: boolean;
  checks: string[];
  criteria: string[];
  dependsOn: string[];
  description?: string | undefined;
  paths?: string[] | undefined;
  recheck?: boolean | undefined;
  /** Whether it was added during a loop, and its state at the loop's last look. */
  isAdded?: boolean | undefined;
  lastSeen?: State | undefined;
};

/** A difference from the goal. `change` is the name by which a person accepts it. */
export interface Difference extends Diagnostic {
  change: string;
}

export function goalOf(key: string, plan: Plan): Goal {
  const { graph, states } = progressOf(plan.tasks);
  const tasks = knownTasksOf(plan).map((known, index): GoalTask => {
    const task = plan.tasks[index] as Task;
    return {
      ...known,
      state: states[index] as State,
      required: graph.required[index] === 1,
      checks: [...task.checks],
      criteria: [...task.criteria],
      dependsOn: [...task.dependsOn],
      description: wordingOf(task),
      paths: [...task.paths],
      recheck: task.recheck,
    };
  });
  const rules = {
    checks: [...plan.checks],
    protect: [...plan.protect],
    dismissed: [...plan.dismissed],
  };
  return { plan: key, archived: plan.status === "archived", ...rules, tasks, tag: plan.tag };
}

/** The description's lines, less notes, which agents rewrite as they work, and less what only shows progress or layout. */
function wordingOf({ source }: Task): string {
  const notes = [source.data().notes ?? []].flat().join("\n");
  const lines = source
    .description()
    .split("\n")
    .filter((line) => !notes.includes(line.trim()));
  return lines
    .map((line) =>
      oneLine(line.replace(/^[\s>#]*(?:(?:[-+*]|\d+[.)]) +(?:\[.\] )?)?|[*_~`\\]/g, "")),
    )
    .filter(Boolean)
    .join("\n");
}

/** How a plan asks for less than its goal did: errors, and a warning for each task cancelled with a reason. */
export function compareGoal(before: Goal, plan: Plan | undefined, path: string): Difference[] {
  const found: Difference[] = [];
  const weakened = (change: string, what: string, place = startOf(path)) => {
    found.push({ ...diagnostic("weakened", "error", what, place), change });
  };
  if (!plan) weakened(`${before.plan}:removed`, "The plan was removed.");
  if (!plan) return found;
  if (plan.status === "archived" && !before.archived)
    weakened(`${before.plan}:archived`, "The plan was archived.", plan.statusPlace?.());

  const dropped = (key: "checks" | "protect") =>
    (before[key] ?? []).filter((item) => !plan[key].includes(item));
  // An exception, which starts with "!", protects less when it is added and not when it is dropped.
  const exceptions = plan.protect.filter(
    (item) => item.startsWith("!") && before.protect?.length && !before.protect.includes(item),
  );
  const isCovered = (old: string) =>
    plan.protect.some((item) => /(?:^|\/)\*\*$/.test(item) && old.startsWith(item.slice(0, -2)));
  const unprotected = [
    ...dropped("protect").filter((item) => !item.startsWith("!") && !isCovered(item)),
    ...exceptions,
  ];
  if (dropped("checks").length > 0)
    weakened(
      `${before.plan}:checks`,
      `Checks for the whole plan were dropped or changed: ${some(dropped("checks"))}.`,
    );
  if (unprotected.length > 0)
    weakened(
      `${before.plan}:protect`,
      `Protections were dropped or narrowed: ${some(unprotected)}.`,
    );

  const { graph, states } = progressOf(plan.tasks);
  const indexes = findAgain(before.tasks, plan);
  for (const [nth, old] of before.tasks.entries()) {
    const index = indexes[nth] as number;
    const task = plan.tasks[index];
    const name = quote(old.id);
    if (!task) {
      const title = old.title === old.id ? "" : ` (${clip(oneLine(old.title), 60)})`;
      weakened(`${old.id}:removed`, `The task ${name}${title} was removed.`);
      continue;
    }
    if (old.required && !graph.required[index])
      weakened(`${old.id}:optional`, `${name} was made optional.`, task.source.place());
    for (const key of ["checks", "criteria", "dependsOn"] as const) {
      const noun = key === "dependsOn" ? "dependencies" : key;
      const kept = new Set(task[key]);
      // The cancellation of a task that was split is reported, and waiting for all of its parts asks for no less.
      const isSplit = (id: string) => {
        const parts =
          key === "dependsOn" ? replacementsOf(plan.tasks[graph.indexOf.get(id) ?? -1]) : [];
        return parts.length > 0 && parts.every((part) => kept.has(part));
      };
      const lost = old[key].filter((item) => !kept.has(item) && !isSplit(item));
      if (lost.length > 0)
        weakened(
          `${old.id}:${noun}`,
          `${name} has ${noun} dropped or changed: ${some(lost)}.`,
          task.source.place(),
        );
    }
    if (old.recheck !== false && !task.recheck)
      weakened(`${old.id}:recheck`, `${name} was given "recheck: false".`, task.source.place());
    // A first path restricts a task, except where it unlocks a protected file.
    const wider =
      old.paths?.length || (old.paths && before.protect?.length)
        ? task.paths.filter((each) => !isWithin(old.paths ?? [], each))
        : [];
    if (wider.length > 0)
      weakened(`${old.id}:paths`, `${name} has wider paths: ${some(wider)}.`, task.source.place());
    if (states[index] !== "cancelled" || old.state === "cancelled") continue;
    const reason = cancelReason(plan.tasks, task);
    const place = task.source.place("status");
    const change = `${old.id}:cancelled`;
    if (reason)
      found.push({
        ...diagnostic(
          "task-cancelled",
          "warning",
          `${name} was cancelled: ${clip(oneLine(reason), 300)}`,
          place,
        ),
        change,
      });
    else weakened(change, `${name} was cancelled without a reason.`, place);
  }
  return found;
}

const some = (items: readonly string[]) => listOf(items.map(quote), "and", 3);

function isWithin(paths: readonly string[], path: string): boolean {
  const isPattern = (each: string) => /[*?]/.test(each);
  return paths.some(
    (each) =>
      each === path ||
      (!isPattern(each) && covers(normalPath(each) ?? each, normalPath(path) ?? ".")),
  );
}

/** A warning for each task that no longer says all that it did. Text that is only added to a description is none. */
export function rewordingsSince(before: Goal, plan: Plan): Difference[] {
  const indexes = findAgain(before.tasks, plan);
  return before.tasks.flatMap((old, nth) => {
    const task = plan.tasks[indexes[nth] as number];
    if (!task) return [];
    const isRemark = plan.format?.idsFollowText && isRewording(old.title, task.title);
    const isRetitled = !isRemark && !hasTitle(task, old.title);
    const wording = old.description ? oneLine(wordingOf(task)) : "";
    const lost = old.description?.split("\n").find((line) => !wording.includes(line));
    if (!isRetitled && lost === undefined) return [];
    const what = isRetitled
      ? `is titled ${quote(task.title)}, and was ${quote(old.title)}`
      : `no longer says ${quote(lost)}`;
    const warning = diagnostic(
      "task-reworded",
      "warning",
      `${quote(old.id)} ${what}.`,
      task.source.place(),
    );
    return { ...warning, change: `${old.id}:reworded` };
  });
}

/** A warning for each doubt that was dismissed, since that can be all that made a plan done. */
export function dismissalsSince(before: Goal, plan: Plan): Difference[] {
  return plan.dismissed
    .filter((line) => before.dismissed?.includes(line) === false)
    .map((line) => ({
      ...diagnostic(
        "doubt-dismissed",
        "warning",
        `A comment now says that this is no open work: ${quote(line)}.`,
        startOf(plan.path),
      ),
      change: `${before.plan}:dismissed`,
    }));
}

function cancelReason(tasks: readonly Task[], task: Task | undefined): string | null {
  return task
    ? (task.state === "cancelled" && task.reason) || cancelReason(tasks, tasks[task.parent])
    : null;
}

/** A name accepts one change, such as `T-02:checks`, or every change to a task or plan, such as `T-02`. */
export function isAccepted(difference: Difference, name: string): boolean {
  return [difference.change, subjectOf(difference)].some(
    (each) => name === each || name === `${difference.path}#${each}`,
  );
}

/** The task, plan or file that a difference is about. */
export function subjectOf({ change }: Difference): string {
  return change.slice(0, change.lastIndexOf(":"));
}
