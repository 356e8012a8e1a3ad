import { compareText } from "../checker/base/diagnostic.ts";
import { hasChecks, type Task } from "../checker/model/plan.ts";
import { progressOf } from "../checker/model/progress.ts";
import { yardsticksOfLoop } from "../guard/originals/yardstick.ts";
import type { Baseline } from "../store/baseline-types.ts";
import type { Call } from "../store/call.ts";
import type { LoadedPlan } from "../store/load.ts";
import { proofHash, wasSeenToFail } from "../store/receipts.ts";
import { readRecord } from "../store/records.ts";
import type { WorkTree } from "../store/work-tree.ts";
import type { Exit } from "../system/processes.ts";
import { type CheckFailure, runTaskChecks } from "./checks.ts";
import { judgeByOriginals, type Objection, withWayOn } from "./original-tests.ts";
import type { CheckOptions } from "./types.ts";

// Runs the checks of done tasks again. Nothing here changes a record.

/** What came of one done task's checks. */
export interface Recheck {
  loaded: LoadedPlan;
  task: Task;
  outcome: "passed" | "failed" | "unchecked" | "exempt";
  failure?: CheckFailure | undefined;
  /** Set if it does not pass with the tests as they were, or that could not be tried. */
  objection?: Objection | undefined;
}

/**
 * Runs the checks of the done tasks that are wanted, an identical command once. It changes nothing.
 */
export async function recheckTasks(
  all: readonly LoadedPlan[],
  isWanted: (loaded: LoadedPlan, task: Task) => boolean,
  options: CheckOptions,
): Promise<Recheck[]> {
  const known = new Map<string, Exit>();
  const results: Recheck[] = [];
  for (const loaded of all) {
    const { states } = progressOf(loaded.plan.tasks);
    const wanted = loaded.plan.tasks.filter(
      (task, index) => states[index] === "done" && isWanted(loaded, task),
    );
    for (const task of wanted) results.push(await recheckTask(loaded, task, options, known));
  }
  return results;
}

/** Whether a task's own checks are true only once, and have passed. */
export function isExempt(loaded: LoadedPlan, task: Task): boolean {
  if (task.recheck || wasSeenToFail(loaded, task)) return false;
  return readRecord("receipts", loaded, task.id)?.hash === proofHash(task);
}

async function recheckTask(
  loaded: LoadedPlan,
  task: Task,
  options: CheckOptions,
  known: Map<string, Exit>,
): Promise<Recheck> {
  const skipsOwn = isExempt(loaded, task);
  const failure = await runTaskChecks(loaded, task, { ...options, skipsOwn }, known);
  if (failure) return { loaded, task, outcome: "failed", failure };
  if (skipsOwn && loaded.plan.checks.length === 0) return { loaded, task, outcome: "exempt" };
  return { loaded, task, outcome: hasChecks(loaded.plan, task) ? "passed" : "unchecked" };
}

/**
 * Holds the tasks that have passed to a loop's original tests, and notes in their results what came of
 * that. Gives the hash of the changes that were tried.
 */
export async function judgeRechecks(
  results: readonly Recheck[],
  plans: readonly LoadedPlan[],
  baseline: Baseline,
  tree: WorkTree,
  options: CheckOptions,
  fromFirst = true,
): Promise<string | undefined> {
  const tasks = results.filter(({ outcome }) => outcome === "passed");
  const yardsticks = yardsticksOfLoop(baseline, plans, tree, fromFirst);
  const { objections, tried } = await judgeByOriginals({ yardsticks, plans, tree, tasks, options });
  for (const result of tasks) {
    result.objection = objections.get(result.task);
    if (result.objection?.cause !== "tests") continue;
    result.outcome = "failed";
    result.failure = withWayOn(result.objection);
  }
  return tried;
}

/**
 * The failures to record against their tasks. A failing check of the whole plan would reopen every
 * task, so only the task that was finished last is blamed, and none if a task's own check fails.
 */
export function blamedOf(results: readonly Recheck[]): Recheck[] {
  const failed = results.filter(({ failure }) => failure);
  const own = failed.filter(({ failure }) => !failure?.isPlanWide);
  if (own.length > 0) return own;
  const timed = failed.map((result) => ({
    result,
    at: readRecord("receipts", result.loaded, result.task.id)?.at ?? "",
  }));
  const last = timed.sort((a, b) => compareText(a.at, b.at)).at(-1);
  return last ? [last.result] : [];
}

/** Tells the done tasks whose checks a caller has to run again: all but those that a loop trusts. */
export function isOwedBy(call: Call): (loaded: LoadedPlan, task: Task) => boolean {
  return (loaded, task) => {
    if (wasSeenToFail(loaded, task)) return true;
    if (call.isHistory?.(loaded)) return false;
    return !call.trusts?.(loaded, task) || readRecord("receipts", loaded, task.id) !== undefined;
  };
}
