import { type Diagnostic, diagnostic } from "../checker/base/diagnostic.ts";
import { listOf } from "../checker/base/words.ts";
import type { Task } from "../checker/model/plan.ts";
import type { LoadedPlan } from "../store/load.ts";
import type { PlanChange } from "../store/plan-change.ts";
import { type Moment, receiptOf } from "../store/receipts.ts";
import { readRecord } from "../store/records.ts";
import type { Receipt } from "../store/schema.ts";
import type { SharedState } from "../store/shared-state.ts";
import type { CheckFailure } from "./checks.ts";

const MOST_SUSPECTS = 20;

/**
 * Finds the tasks that may have broken a task: those that were finished after its checks last
 * passed. Receipts have times, and a task without one is found by the order of the outcomes.
 */
export function suspectFinder(
  loaded: LoadedPlan,
  all: readonly LoadedPlan[],
  shared: SharedState,
): (task: Task) => string[] {
  const nameOf = (plan: string, id: string) => (plan === loaded.key ? id : `${plan}#${id}`);
  const outcomes = shared.leases.outcomes.flatMap(({ plan, task, state }) =>
    state === "done" ? nameOf(plan, task) : [],
  );
  let receipts: Receipt[] | undefined;
  return ({ id }) => {
    receipts ??= all.flatMap((each) =>
      each.plan.tasks.flatMap((task) => readRecord("receipts", each, task.id) ?? []),
    );
    const own = readRecord("receipts", loaded, id);
    // Without a receipt it has failed before, and the suspects are still the same.
    if (!own) return readRecord("failures", loaded, id)?.since ?? [];
    const later = receipts
      .filter(({ at }) => at > own.at)
      .map(({ plan, task }) => nameOf(plan, task));
    const after = outcomes.includes(id) ? outcomes.slice(outcomes.indexOf(id) + 1) : [];
    return [...new Set([...after, ...later])].slice(-MOST_SUSPECTS);
  };
}

/** A done task's failure. `since` is absent for a task that was only marked done. */
interface Regression extends CheckFailure {
  since: string[] | undefined;
  /** Whether it has failed with earlier tests, and so is held to those that the loop first saw. */
  usesFirst: boolean | undefined;
  reopens: boolean | undefined;
  isInLoop: boolean;
  moment: Moment;
}

/**
 * Takes a task's receipt away, and reopens it if that is asked for. A task that fails after the
 * same other task a second time is blocked instead, since mending each would break the other for
 * ever.
 */
export function recordRegression(
  change: PlanChange,
  loaded: LoadedPlan,
  task: Task,
  regression: Regression,
): Diagnostic {
  const { summary, since, reopens } = regression;
  const { id } = task;
  const suspects = suspectsOf(loaded, task, regression);
  const earlier = readRecord("history", loaded, id)?.brokenBy ?? [];
  const repeaters = suspects.filter((each) => earlier.includes(each));
  const record = (verb: string, brokenBy: string[]) => {
    change.forget("receipts", task);
    change.writeFailure(task, regression, since);
    const usesFirst = regression.usesFirst || undefined;
    change.noteHistory(task, { usesFirst, brokenBy: brokenBy.length > 0 ? brokenBy : undefined });
    change.log(`${verb} ${id}: ${summary}`);
  };
  const error = (message: string) =>
    diagnostic("check-failed", "error", `${id} ${message}`, task.source.place());
  const finished = since?.length ? ` Finished since it passed: ${listOf(since)}.` : "";

  if (!reopens) {
    record("fail", earlier);
    return error(`is done, but no longer passes. ${summary}${finished}`);
  }
  change.dropLease(task);
  if (repeaters.length > 0) {
    const cause = causeOfRepeat(id, repeaters);
    record("block", []);
    change.setState(task, "blocked", `${cause} ${summary}`);
    return error(`was done, and is blocked. ${cause} ${summary}`);
  }
  record("reopen", [...new Set([...earlier, ...suspects])]);
  change.setState(task, "todo", null);
  const news = since
    ? "was done, and is reopened."
    : "was marked done, but its checks fail. It is open again.";
  return error(`${news} ${summary}${finished}`);
}

/**
 * The tasks to blame for a failure. If none was finished since, the task itself is blamed, but
 * only where no person can have broken it: in a loop, or while the files are unchanged.
 */
function suspectsOf(loaded: LoadedPlan, task: Task, regression: Regression): string[] {
  const { since, isInLoop, moment } = regression;
  if (since === undefined) return [];
  if (since.length > 0) return since;
  const isUnchanged = receiptOf(loaded, task)?.tree.hash === moment.tree.hash;
  return isInLoop || isUnchanged ? [task.id] : [];
}

function causeOfRepeat(id: string, repeaters: readonly string[]): string {
  return repeaters.includes(id)
    ? `${id} passes when it is finished, and fails when it is checked again. If its check is true only once, set "recheck: false".`
    : `${listOf([id, ...repeaters])} keep breaking each other.`;
}
