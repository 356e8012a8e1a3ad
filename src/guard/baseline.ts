import { dirname } from "node:path";
import { LoopfileError } from "../checker/base/errors.ts";
import { listOf } from "../checker/base/words.ts";
import { knownAs, rememberedByIndex, sharedNameOf } from "../checker/model/identity.ts";
import type { Plan } from "../checker/model/plan.ts";
import { hasChecks, type Task } from "../checker/model/plan.ts";
import { isFinished } from "../checker/model/progress.ts";
import { isClosed } from "../checker/model/state.ts";
import type { Baseline, Beginning, Originals } from "../store/baseline-types.ts";
import type { Call } from "../store/call.ts";
import type { LoadedPlan } from "../store/load.ts";
import { failureFinder, receiptOf } from "../store/receipts.ts";
import { beforeMove, jsonBytes, recordFile } from "../store/records.ts";
import { reviewsOf } from "../store/reviews.ts";
import type { Project } from "../store/root.ts";
import { WorkTree } from "../store/work-tree.ts";
import { entriesOf, statOf } from "../system/files.ts";
import type { Writes } from "../system/writes.ts";
import { noteOfAccepted, withoutAccepted } from "./acceptances.ts";
import { amendedGoal, amendmentsOf, goalFileOf } from "./amendment-records.ts";
import { type Difference, splitAccepted, withAdvice } from "./difference.ts";
import { protectedBy, protectedChanges, protectionFaults } from "./file-goal.ts";
import { asAdded, follow, withSuccessors } from "./follow.ts";
import { type Goal, type GoalTask, goalOf, lastStateOf } from "./goal.ts";
import { compareGoal } from "./goal-differences.ts";
import { withJudge } from "./judged.ts";
import { ABSENT, continuedOriginals, originalsIn } from "./originals/record.ts";
import { copiesFolderOf } from "./originals/stored.ts";
import { shownFrom } from "./present-plans.ts";
import { historyFinder, signatureOf } from "./retired.ts";
import { fileRecordOf, readFileRecord, storedGoal } from "./stored-baseline.ts";

export type { Baseline };

export const NO_BASELINE: Baseline = {
  goals: [],
  files: { protected: {}, originals: { files: {}, earlier: [], since: "" } },
  notes: [],
};

/**
 * A plan's goal at the start of a loop. A done task that has a receipt is recorded as open.
 * Otherwise it would be trusted, and deleting its receipt would spare it the final check.
 */
function startingGoal(loaded: LoadedPlan): Goal {
  const goal = goalOf(loaded.key, loaded.plan);
  const tasks = goal.tasks.map((each, index): GoalTask => {
    const task = loaded.plan.tasks[index] as Task;
    const isProved =
      each.state === "done" &&
      task.recheck &&
      hasChecks(loaded.plan, task) &&
      receiptOf(loaded, task) !== undefined;
    return isProved ? { ...each, state: "todo", lastSeen: "done" } : each;
  });
  return { ...goal, tasks, lastAmendment: amendmentsOf(loaded).at(-1)?.id };
}

/** The baseline with people's changes to its plans. Without any, it is the very same object. */
export function amendedBaseline(baseline: Baseline, project: Project): Baseline {
  const results = baseline.goals.map((goal) => amendedGoal(goal, project));
  const notes = results.flatMap((result) => result.notes);
  if (notes.length === 0) return baseline;
  const goals = results.map((result) => result.goal);
  return { ...baseline, goals, notes: [...baseline.notes, ...notes] };
}

/** The baseline of a new loop. It throws if an earlier loop left changes that are not accepted. */
export function startingBaseline(
  all: readonly LoadedPlan[],
  accept: readonly string[],
  call: Call,
  { isApart = false, hasJudge = false, mayRetire = (_loaded: LoadedPlan): boolean => true } = {},
): Baseline {
  const { project } = all[0] as LoadedPlan;
  const retired = all.filter((loaded) => mayRetire(loaded) && isRetired(loaded));
  const live = all.filter((loaded) => !retired.includes(loaded));
  const firstPlan = live[0]?.key;
  const earlier = readFileRecord(project, fileRecordOf(project, firstPlan, isApart));
  const notes = [...(earlier?.notes ?? [])];
  const acceptOrThrow = (differences: readonly Difference[], paths: readonly string[]) => {
    const since = earlier?.files.originals.since ?? "";
    const { accepted, open } = withoutAccepted(differences, project, { since });
    notes.push(...noteOfAccepted(accepted), ...requireAccepted(open, accept, paths));
  };
  const permitted: string[] = [];
  const goals: Goal[] = [];
  for (const loaded of live) {
    const { plan, path } = loaded;
    const stored = storedGoal(project, loaded);
    const fresh = hasJudge ? withJudge(startingGoal(loaded)) : startingGoal(loaded);
    if (!stored) {
      goals.push(fresh);
      continue;
    }
    const { goal: old, notes: amendmentNotes } = amendedGoal(stored, project);
    notes.push(...amendmentNotes);
    acceptOrThrow(compareGoal(old, plan, path), [path]);
    permitted.push(...follow(old, plan, undefined).permitted);
    goals.push(continuedGoal(fresh, withSuccessors(old, plan), plan));
  }

  const view = new WorkTree(project).view(all);
  const changes = protectedChanges(earlier?.files.protected ?? {}, view, permitted);
  acceptOrThrow(
    protectionFaults(changes, shownFrom(project, call)),
    all.map(({ path }) => path),
  );
  const originals = earlier
    ? continuedOriginals(project, earlier.files.originals, view)
    : originalsIn(project, view, call.now());
  takeBackRejected(originals.files, live);
  const signatures = retired.length > 0 ? retired.map(({ plan }) => signatureOf(plan)) : undefined;
  return {
    goals,
    files: { protected: protectedBy(goals, view), originals, retired: signatures },
    notes,
    isApart,
  };
}

/** A plan that an earlier loop has left unsettled, or whose checks are on record as failing, is not done. */
function isRetired(loaded: LoadedPlan): boolean {
  if (!isFinished(loaded.plan) || statOf(goalFileOf(loaded.project, loaded.key))) return false;
  return !loaded.plan.tasks.some(failureFinder(loaded));
}

/** What a task had changed before a person sent it back is no original, so its agent can put that back. */
function takeBackRejected(marks: Record<string, string>, plans: readonly LoadedPlan[]): void {
  const rejected = plans.flatMap(reviewsOf).filter(({ task }) => !isClosed(task.state));
  for (const { path, before, after } of rejected.flatMap(({ review }) => review.files)) {
    if ((marks[path] ?? ABSENT) !== after) continue;
    if (before === ABSENT) delete marks[path];
    else marks[path] = before;
  }
}

/**
 * Throws unless every difference is accepted, by its own name or by the path of one of the plans.
 * Gives a note of what was accepted, if anything was.
 */
function requireAccepted(
  differences: readonly Difference[],
  accept: readonly string[],
  planPaths: readonly string[],
): string[] {
  const acceptsAll = planPaths.some((path) => accept.includes(path));
  const names = acceptsAll ? differences.map(({ change }) => change) : accept;
  const { accepted, open } = splitAccepted(differences, names);
  const worst = open.find(({ severity }) => severity === "error") ?? open[0];
  if (worst) {
    const message = `${worst.path} was changed during an earlier loop. Restore it, or accept every change with --accept ${planPaths[0]}`;
    const kind = worst.severity === "error" ? "invalid" : "refused";
    throw new LoopfileError(kind, worst.code, message, open.map(withAdvice));
  }
  return accepted.length > 0 ? [`Accepted with --accept: ${listOf(accepted)}.`] : [];
}

/**
 * A new loop's goal, with what the earlier loop knew: which tasks still need proof, which were
 * added during that loop, and how each was worded.
 */
function continuedGoal(now: Goal, earlier: Goal, plan: Plan): Goal {
  const earlierTasks = rememberedByIndex(earlier.tasks, plan);
  const tasks = now.tasks.map((fresh, index): GoalTask => {
    const before = earlierTasks.get(index);
    const lastSeen = lastStateOf(fresh);
    const owesJudge = earlier.hasJudge && !before?.isJudged;
    const task = owesJudge ? { ...fresh, isJudged: undefined } : fresh;
    if (!before) return { ...asAdded(task), lastSeen };
    const state = task.state === "done" && before.state !== "done" ? "todo" : task.state;
    const { isAdded, title, description } = before;
    return { ...task, state, lastSeen, isAdded, title, description };
  });
  return { ...now, tasks, began: earlier.began, doubted: earlier.doubted };
}

/** Stores a baseline. The parts that are the same in `before`, which is stored, are skipped. */
export function keepBaseline(
  writes: Writes,
  project: Project,
  baseline: Baseline,
  before?: Baseline,
): void {
  if (baseline.isProvisional) return;
  const stored = before?.isProvisional ? undefined : before;
  const isSame = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);
  for (const goal of baseline.goals) {
    const old = stored?.goals.find(({ plan }) => plan === goal.plan);
    if (!isSame(goal, old))
      writes.write(goalFileOf(project, goal.plan), jsonBytes({ version: 1, goal }));
  }
  const file = fileRecordOf(project, baseline.goals[0]?.plan, baseline.isApart);
  const recordOf = ({ files, notes }: Baseline) => ({ version: 1, ...files, notes });
  const isStored = stored && statOf(file) && isSame(recordOf(baseline), recordOf(stored));
  if (!isStored) writes.write(file, jsonBytes(recordOf(baseline)));
}

/**
 * For a loop that has ended and left nothing weakened. `left` are its originals, if the next loop still
 * needs them: an unfinished task may have changed tests, and those must not become its starting point.
 */
export function dropBaseline(
  writes: Writes,
  project: Project,
  { goals }: Baseline,
  left: Originals | undefined,
): void {
  for (const { plan } of goals) writes.remove(goalFileOf(project, plan));
  const file = fileRecordOf(project, goals[0]?.plan);
  if (left) {
    writes.write(file, jsonBytes({ version: 1, protected: {}, originals: left, notes: [] }));
    return;
  }
  writes.remove(file);
  const records = entriesOf(dirname(file)).filter(({ name }) => name.startsWith("files."));
  if (records.length <= 1) writes.remove(copiesFolderOf(project));
}

/** The baseline once a loop's agent is sent to a task. A task that it goes on with keeps its start. */
export function withBeginning(
  baseline: Baseline,
  key: string,
  { task, worker }: Omit<Beginning, "tree">,
  treeNow: () => Beginning["tree"],
): Baseline {
  const goals = baseline.goals.map((goal) => {
    const { plan, began } = goal;
    if (plan !== key) return goal;
    return {
      ...goal,
      began: { task, worker, tree: began?.task === task ? began.tree : treeNow() },
    };
  });
  return { ...baseline, goals };
}

/**
 * Removes the receipts of open tasks. Otherwise one would prove a task that is only marked done.
 */
export function voidReceipts(
  writes: Writes,
  loaded: LoadedPlan,
  tasks: readonly Task[] = loaded.plan.tasks,
): void {
  for (const task of tasks)
    if (task.state !== "done" && hasChecks(loaded.plan, task))
      for (const plan of [loaded, beforeMove(loaded) ?? []].flat())
        writes.remove(recordFile("receipts", plan, task.id));
}

/**
 * A call for which done tasks need receipts. It trusts only a task that was done before the loop
 * began, and that still has the checks that it had then.
 */
export function provingCall(call: Call, baseline: Baseline | undefined): Call {
  const goals = baseline?.goals ?? [];
  const keyOf = (plan: string, name: string, checks: readonly string[]) =>
    JSON.stringify([plan, name, checks]);
  const done = new Set<string>();
  const open = new Set<string>();
  for (const { plan, tasks } of goals) {
    for (const task of tasks) {
      const key = keyOf(plan, sharedNameOf(task), task.checks);
      if (task.state === "done") done.add(key);
      else open.add(key);
    }
  }
  const isHistory = historyFinder(baseline?.files.retired, goals);
  const trusts: Call["trusts"] = ({ key, plan }, task) => {
    if (isHistory({ key, plan })) return true;
    const own = keyOf(key, sharedNameOf(knownAs(plan, task)), task.checks);
    return done.has(own) && !open.has(own);
  };
  return { ...call, tag: call.tag ?? goals[0]?.tag, verified: true, trusts, isHistory, baseline };
}
