import { diagnostic, type Place, startOf } from "../checker/base/diagnostic.ts";
import { clip, listOf, oneLine, quote, sentence } from "../checker/base/words.ts";
import { hasTitle, isRewording } from "../checker/model/identity.ts";
import { type Plan, replacementsOf, type Task } from "../checker/model/plan.ts";
import { progressOf } from "../checker/model/progress.ts";
import { isClosed } from "../checker/model/state.ts";
import type { Difference } from "./difference.ts";
import { deletedFrom } from "./doubted-text.ts";
import { liftingOf } from "./gates.ts";
import { type Goal, type GoalTask, wordingOf } from "./goal.ts";
import { Splits } from "./splits.ts";
import { findSuccessors } from "./successors.ts";
import { widerPaths } from "./wider-paths.ts";

/** A difference that does not say yet which plan it is in. */
type Found = Omit<Difference, "about">;

function within({ plan }: Goal, found: readonly Found[]): Difference[] {
  return found.map((each) => ({ ...each, about: plan }));
}

function weakened(change: string, message: string, place: Place): Found {
  return { ...diagnostic("weakened", "error", message, place), change };
}

function firstFew(items: readonly string[]): string {
  return listOf(items.map(quote), "and", 3);
}

/** How a plan asks for less than its goal. All are errors, except a cancellation with a reason. */
export function compareGoal(before: Goal, plan: Plan | undefined, path: string): Difference[] {
  if (!plan)
    return within(before, [
      weakened(`${before.plan}:removed`, "The plan was removed.", startOf(path)),
    ]);

  const found = planDifferences(before, plan, path);
  const progress = progressOf(plan.tasks);
  const { graph, states } = progress;
  const { indexes } = findSuccessors(before.tasks, plan);
  const splits = new Splits(before, plan, progress, new Set(indexes));
  for (const [nth, old] of before.tasks.entries()) {
    const index = indexes[nth] as number;
    const task = plan.tasks[index];
    if (!task) continue;
    if (old.required && !graph.required[index])
      found.push(weakenedTask(old, task, "optional", "was made optional"));
    found.push(...droppedRequirements(old, task, splits), ...loosenings(old, task, before));
    if (states[index] === "cancelled" && old.state !== "cancelled")
      found.push(cancellation(old, task, splits.causeOf(index), splits));
  }
  const removals = droppedTasks(before, plan, indexes).map((old) => removal(old, path));
  return within(before, [...removals, ...found]);
}

/** The tasks that are gone, less those that asked for nothing more and were only cleared away. */
function droppedTasks({ tasks }: Goal, plan: Plan, indexes: readonly number[]): GoalTask[] {
  // When an open task is deleted, a closed one can move up into its number, and so seem to be gone.
  const movedUp = new Set<string>();
  for (const [nth, old] of tasks.entries()) {
    const task = plan.tasks[indexes[nth] as number];
    if (!task || !isClosed(task.state)) continue;
    if (task.title !== old.title || !isClosed(old.state)) movedUp.add(task.title);
  }
  return tasks.filter(
    (old, nth) => indexes[nth] === -1 && (asksForMore(old) || movedUp.has(old.title)),
  );
}

/** A done task's checks still have to pass. */
export function asksForMore({ state, checks }: GoalTask): boolean {
  return state === "done" ? checks.length > 0 : state !== "cancelled";
}

/** The ways in which a task is less restricted than it was. */
function loosenings(old: GoalTask, task: Task, before: Goal): Found[] {
  const found: Found[] = [];
  if (old.recheck && !task.recheck)
    found.push(weakenedTask(old, task, "recheck", 'was given "recheck: false"'));
  const wider = widerPaths(old, task, before);
  if (wider.length > 0)
    found.push(weakenedTask(old, task, "paths", `has wider paths: ${firstFew(wider)}`));
  const leave = missingFrom(old.mayChange ?? [], task.mayChange);
  if (leave.length > 0)
    found.push(weakenedTask(old, task, "may_change", `may change more: ${firstFew(leave)}`));
  if (old.isGate && task.state !== "blocked") {
    const { change, message } = liftingOf(before.plan, old.id);
    found.push(weakened(change, message, task.source.place("status")));
  }
  return found;
}

/** The differences in what holds for the whole plan. */
function planDifferences(before: Goal, plan: Plan, path: string): Found[] {
  const found: Found[] = [];
  if (plan.status === "archived" && !before.archived) {
    const place = plan.statusPlace?.() ?? startOf(path);
    found.push(
      weakened(`${before.plan}:archived`, `The plan was ${plan.stage ?? "archived"}.`, place),
    );
  }
  const checks = before.checks.filter((check) => !plan.checks.includes(check));
  if (checks.length > 0) {
    const message = `Checks for the whole plan were dropped or changed: ${firstFew(checks)}.`;
    found.push(weakened(`${before.plan}:checks`, message, startOf(path)));
  }
  const awaited = missingFrom(
    (plan.dependsOn ?? []).map(({ name }) => name),
    before.dependsOn ?? [],
  );
  if (awaited.length > 0) {
    const message = `The plan no longer waits for ${firstFew(awaited)}.`;
    found.push(weakened(`${before.plan}:dependencies`, message, startOf(path)));
  }
  const patterns = lostProtections(before.protect, plan.protect);
  if (patterns.length > 0) {
    const message = `Protections were dropped or narrowed: ${firstFew(patterns)}.`;
    found.push(weakened(`${before.plan}:protect`, message, startOf(path)));
  }
  return found;
}

/** The patterns that were dropped, and the exceptions that were added. */
function lostProtections(before: readonly string[], now: readonly string[]): string[] {
  if (before.length === 0) return [];
  const isException = (pattern: string) => pattern.startsWith("!");
  const wholeFolders = now
    .filter((pattern) => pattern === "**" || pattern.endsWith("/**"))
    .map((pattern) => pattern.slice(0, -"**".length));
  const isKept = (pattern: string) =>
    now.includes(pattern) || wholeFolders.some((folder) => pattern.startsWith(folder));
  const dropped = before.filter((pattern) => !isException(pattern) && !isKept(pattern));
  const excepted = now.filter((pattern) => isException(pattern) && !before.includes(pattern));
  return [...dropped, ...excepted];
}

function weakenedTask(old: GoalTask, task: Task, kind: string, what: string): Found {
  return weakened(`${old.id}:${kind}`, `${quote(old.id)} ${what}.`, task.source.place());
}

function removal(old: GoalTask, path: string): Found {
  const title = old.title === old.id ? "" : ` (${clip(oneLine(old.title), 60)})`;
  const message = `The task ${quote(old.id)}${title} was removed.`;
  return weakened(`${old.id}:removed`, message, startOf(path));
}

function droppedRequirements(old: GoalTask, task: Task, splits: Splits): Found[] {
  const dropped = {
    checks: missingFrom(task.checks, old.checks),
    criteria: missingFrom(task.criteria, old.criteria),
    dependencies: missingFrom(task.dependsOn, old.dependsOn).filter(
      (id) => !splits.waitsForPartsOf(task, id),
    ),
  };
  return Object.entries(dropped)
    .filter(([, items]) => items.length > 0)
    .map(([noun, items]) =>
      weakenedTask(old, task, noun, `has ${noun} dropped or changed: ${firstFew(items)}`),
    );
}

/** Those of `items` that `list` does not have. */
function missingFrom(list: readonly string[], items: readonly string[]): string[] {
  const present = new Set(list);
  return items.filter((item) => !present.has(item));
}

/** `cause` is the task that gives the reason: this one, or an ancestor. */
function cancellation(old: GoalTask, task: Task, cause: Task | undefined, splits: Splits): Found {
  const change = `${old.id}:cancelled`;
  const place = task.source.place("status");
  if (!cause?.reason)
    return weakened(change, `${quote(old.id)} was cancelled without a reason.`, place);
  const message = `${quote(old.id)} was cancelled: ${clip(oneLine(cause.reason), 300)}`;
  const warning = { ...diagnostic("task-cancelled", "warning", message, place), change };
  if (replacementsOf(cause).length === 0) return warning;
  const shortfall = splits.shortfallOf(old, task, cause);
  if (shortfall) return { ...warning, message: `${sentence(message)} ${shortfall}` };
  return { ...warning, isFullSplit: true };
}

/** A warning for each task that no longer says all that it did. Adding text is allowed. */
export function rewordingsSince(before: Goal, plan: Plan): Difference[] {
  const { indexes } = findSuccessors(before.tasks, plan);
  const found: Difference[] = [];
  for (const [nth, old] of before.tasks.entries()) {
    const task = plan.tasks[indexes[nth] as number];
    const what = task && describeRewording(old, task, plan);
    if (!task || !what) continue;
    const message = `${quote(old.id)} ${what}.`;
    const warning = diagnostic("task-reworded", "warning", message, task.source.place());
    found.push({ ...warning, change: `${old.id}:reworded`, about: before.plan });
  }
  return found;
}

function describeRewording(old: GoalTask, task: Task, plan: Plan): string | undefined {
  const isRemark = plan.format?.idsFollowText && isRewording(old.title, task.title);
  if (!isRemark && !hasTitle(task, old.title))
    return `is titled ${quote(task.title)}, and was ${quote(old.title)}`;
  if (old.description === "") return undefined;
  const wording = oneLine(wordingOf(task));
  const lost = old.description.split("\n").find((line) => !wording.includes(line));
  return lost === undefined ? undefined : `no longer says ${quote(lost)}`;
}

/** A warning for each doubt that was dismissed or deleted, since that alone can make a plan done. */
export function dismissalsSince(before: Goal, plan: Plan, text: string): Difference[] {
  const dismissed = missingFrom(before.dismissed, plan.dismissed).map(
    (line) => `A comment now says that this is no open work: ${quote(line)}.`,
  );
  const deleted = deletedFrom(before, text).map(
    (line) => `Text that may be open work was deleted: ${quote(line)}.`,
  );
  return [...dismissed, ...deleted].map((message) => {
    const warning = diagnostic("doubt-dismissed", "warning", message, startOf(plan.path));
    return { ...warning, change: `${before.plan}:dismissed`, about: before.plan };
  });
}
