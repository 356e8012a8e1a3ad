import { type Diagnostic, diagnostic } from "../checker/base/diagnostic.ts";
import { listOf } from "../checker/base/words.ts";
import type { Task } from "../checker/model/plan.ts";
import type { LoadedPlan } from "../store/load.ts";
import type { PlanChange } from "../store/plan-change.ts";
import { type Moment, proofHash, receiptOf } from "../store/receipts.ts";
import { readRecord } from "../store/records.ts";
import type { Receipt } from "../store/schema.ts";
import type { SharedState } from "../store/shared-state.ts";
import type { CheckFailure } from "./checks.ts";

const MOST_SUSPECTS = 20;

/** Finds the tasks that were finished after a task's checks last passed, by their receipts and by the order of outcomes. */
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
  reopens: boolean | undefined;
  isInLoop: boolean;
  moment: Moment;
}

/**
 * Takes a task's receipt away, and reopens it if that is asked for. A task that fails after the same other task a
 * second time is blocked instead, since mending each would break the other for ever.
 */
export function recordRegression(
  change: PlanChange,
  loaded: LoadedPlan,
  task: Task,
  regression: Regression,
): Diagnostic {
  const { summary, since, reopens, isInLoop, moment } = regression;
  const { id } = task;
  // With no other suspect a task is its own, unless a person may have changed the files.
  const isUnchanged = receiptOf(loaded, task)?.tree.hash === moment.tree.hash;
  const suspects = (isUnchanged || isInLoop) && since?.length === 0 ? [id] : (since ?? []);
  const earlier = readRecord("history", loaded, id)?.brokenBy ?? [];
  const rivals = reopens ? suspects.filter((each) => earlier.includes(each)) : [];
  const cause = rivals.includes(id)
    ? `${id} passes when it is finished, and fails when it is checked again. If its check is true only once, set "recheck: false".`
    : `${listOf([id, ...rivals])} keep breaking each other.`;
  const brokenBy =
    rivals.length > 0 ? [] : reopens ? [...new Set([...earlier, ...suspects])] : earlier;

  change.forget("receipts", task);
  change.writeFailure(task, regression, since);
  const failed = regression.isPlanWide ? {} : { failed: proofHash(task) };
  change.noteHistory(task, { ...failed, brokenBy: brokenBy.length > 0 ? brokenBy : undefined });
  const verb = rivals.length > 0 ? "block" : reopens ? "reopen" : "fail";
  change.log(`${verb} ${id}: ${summary}`);
  if (reopens) change.dropLease(task);
  if (verb === "block") change.setState(task, "blocked", `${cause} ${summary}`);
  if (verb === "reopen") change.setState(task, "todo", null);
  const news = {
    block: `was done, and is blocked. ${cause}`,
    reopen: since
      ? "was done, and is reopened."
      : "was marked done, but its checks fail. It is open again.",
    fail: "is done, but no longer passes.",
  };
  const finished =
    verb !== "block" && since?.length ? ` Finished since it passed: ${listOf(since)}.` : "";
  return diagnostic(
    "check-failed",
    "error",
    `${id} ${news[verb]} ${summary}${finished}`,
    task.source.place(),
  );
}
