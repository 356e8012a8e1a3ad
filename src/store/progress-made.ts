import type { Plan, Task } from "../checker/model/plan.ts";
import type { Baseline, Beginning } from "./baseline-types.ts";
import { UNKNOWN_TREE_HASH } from "./migration.ts";
import { isFresh, type Moment, planHashOf, proofHash, receiptOf } from "./receipts.ts";
import { readRecord } from "./records.ts";
import { reviewOf } from "./reviews.ts";
import type { PlanKey } from "./root.ts";
import type { HistoryFacts } from "./schema.ts";
import type { WorkTree } from "./work-tree.ts";

// What shows that work was done on a task: a file that has changed, or a check that failed and passes.

type PlanOnDisk = PlanKey & { plan: Plan };

/** A task without checks of its own goes by the plan's. */
function hashOfChecks({ plan }: PlanOnDisk, task: Task): string | undefined {
  return task.checks.length > 0 ? proofHash(task) : planHashOf(plan);
}

function countOthersDone({ plan }: PlanOnDisk, task: Task): number {
  return plan.tasks.filter((each) => each !== task && each.state === "done").length;
}

/** For the history of a task whose checks fail before its own work. */
export function factsOfFailing(loaded: PlanOnDisk, task: Task, { tree }: Moment): HistoryFacts {
  const failedOn = { tree: tree.hash, done: countOthersDone(loaded, task) };
  return { failed: hashOfChecks(loaded, task), failedOn };
}

/** The history of a task whose present checks have been seen to fail. */
function failingOf(loaded: PlanOnDisk, task: Task): HistoryFacts | undefined {
  const history = readRecord("history", loaded, task.id);
  return history?.failed && history.failed === hashOfChecks(loaded, task) ? history : undefined;
}

/** The content on which the checks failed, unless a task that was finished since may have mended them. */
function contentOfFailing(loaded: PlanOnDisk, task: Task): string | undefined {
  const { failed, failedOn } = failingOf(loaded, task) ?? {};
  // Earlier releases did not record the content.
  if (failed && failedOn === undefined) return UNKNOWN_TREE_HASH;
  return failedOn?.done === countOthersDone(loaded, task) ? failedOn.tree : undefined;
}

/** Whether the task's own work has made its checks pass. Files that git ignores are no such work. */
export function hasMadeChecksPass(loaded: PlanOnDisk, task: Task, { tree }: Moment): boolean {
  const content = contentOfFailing(loaded, task);
  return content !== undefined && content !== tree.hash;
}

export function beginningIn(
  baseline: Baseline | undefined,
  { key }: PlanKey,
): Beginning | undefined {
  return baseline?.goals.find(({ plan }) => plan === key)?.began;
}

/** Such a task has had its work. What broke it may have been mended in another task's turn. */
function wasReopenedForFailing(loaded: PlanOnDisk, task: Task): boolean {
  if (task.state !== "done") return readRecord("failures", loaded, task.id)?.since !== undefined;
  const wasBroken = readRecord("history", loaded, task.id)?.brokenBy !== undefined;
  return wasBroken && receiptOf(loaded, task) !== undefined;
}

/**
 * Whether nothing shows work on a task since a loop's agent began. A task with subtasks is done by
 * those, and one whose agent has said why is done on its word.
 */
export function showsNoWork(
  loaded: PlanOnDisk,
  task: Task,
  began: Beginning,
  tree: WorkTree,
): boolean {
  const { tasks } = loaded.plan;
  const index = tasks.indexOf(task);
  if (contentOfFailing(loaded, task) || tasks.some(({ parent }) => parent === index)) return false;
  if (wasReopenedForFailing(loaded, task)) return false;
  // A receipt uses up the record of how things stood when the checks failed.
  const hasTurned = failingOf(loaded, task) && receiptOf(loaded, task);
  if (task.state === "done" && (hasTurned || reviewOf(loaded, task.id))) return false;
  return isFresh(began, tree);
}
