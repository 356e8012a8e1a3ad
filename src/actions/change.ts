import { refused, usage } from "../checker/base/errors.ts";
import { sentence } from "../checker/base/words.ts";
import { descendantsOf, requireWritable, stateAfter, type Verb } from "../checker/model/change.ts";
import { hasChecks, type Task } from "../checker/model/plan.ts";
import { isClosed, type State } from "../checker/model/state.ts";
import type { Call } from "../store/call.ts";
import { constraintsOn } from "../store/constraints.ts";
import type { LoadedPlan } from "../store/load.ts";
import { PlanChange } from "../store/plan-change.ts";
import { loadValid, scopeOf, selectTask, splitName } from "../store/select.ts";
import { type Transaction, transact } from "../store/transaction.ts";
import { maskSecrets } from "../system/secrets.ts";
import type { Change, ChangeOptions } from "./types.ts";

export function changeOf(
  { path }: LoadedPlan,
  id: string,
  state: State,
  more: Partial<Change> = {},
): Change {
  return {
    version: 1,
    changed: true,
    path,
    id,
    state,
    closedPlan: false,
    leaseExpires: null,
    ...more,
  };
}

/** Refuses a change when a lease, an outcome, a question or a claim keeps one of the tasks from the caller. */
export function requireFree(
  { shared }: Transaction,
  loaded: LoadedPlan,
  tasks: readonly Task[],
  verb: Verb,
  call: Call,
): void {
  if (tasks.length === 0) return;
  const constraints = constraintsOn(loaded, shared, call);
  for (const task of tasks) {
    const hold = constraints.hold(task);
    const applies =
      hold?.code === "lease-held" ||
      verb === "start" ||
      (verb === "finish" && (!isClosed(task.state) || hold?.code === "open-question"));
    if (!hold || !applies) continue;
    const way =
      hold.code === "lease-held" ? ' Wait, or take it away with "loopfile release --force".' : "";
    throw refused(hold.code, `Cannot ${verb} ${task.id}: it ${sentence(hold.why)}${way}`);
  }
}

/** Every change to a task's state but `finish`, which runs checks. */
export function changeTask(
  verb: Exclude<Verb, "finish">,
  name: string,
  path: string | undefined,
  call: Call,
  options: ChangeOptions = {},
): Change {
  const needsReason = verb === "block" || verb === "cancel";
  if (needsReason && !options.reason?.trim())
    throw usage(
      `Say why, with --reason: a task is not ${verb === "block" ? "blocked" : "cancelled"} without one.`,
    );
  if (verb === "reopen" && options.reason?.trim() === "")
    throw usage("The reason is empty. Say what to change, or leave it out.");
  const feedback =
    verb === "reopen" && options.reason ? maskSecrets(options.reason.trim()) : undefined;
  const reason = needsReason ? maskSecrets(options.reason?.trim() ?? "") : null;
  const { id, paths } = splitName(name, path, call);
  const { targets, project } = scopeOf(paths, call);
  return transact(project, call, (transaction) => {
    const { loaded, task } = selectTask(loadValid(targets, call, "doubts"), id);
    const state = stateAfter(loaded.plan, task, verb);
    const below = needsReason ? descendantsOf(loaded.plan, task) : [];
    // A worker that hands its file in for review by hand keeps its lease, which must not hold up the verdict.
    const isVerdict = feedback !== undefined && task.state === "blocked";
    if (!options.force && !isVerdict)
      requireFree(transaction, loaded, [task, ...below], verb, call);
    if (verb === "start") return startTask(transaction, loaded, task, call, options.lease);

    const change = new PlanChange(transaction, loaded, call);
    const differs =
      state !== task.state ||
      (needsReason && reason !== task.reason) ||
      (!!feedback && feedback !== task.feedback);
    task.feedback = feedback ?? task.feedback;
    for (const each of options.force ? below : []) change.dropLease(each);
    if (verb === "reopen") change.forget("receipts", task);
    if (differs) change.setState(task, state, reason);
    const freed = !needsReason && change.dropLease(task);
    if (needsReason) change.conclude(task);
    const closedPlan = differs && (verb === "reopen" || verb === "cancel") && change.settleStatus();
    if (differs || freed)
      change.log(`${verb} ${task.id}${(reason ?? feedback) ? `: ${reason ?? feedback}` : ""}`);
    change.save();
    return changeOf(loaded, task.id, state, { changed: differs || freed, closedPlan });
  });
}

export function startTask(
  transaction: Transaction,
  loaded: LoadedPlan,
  task: Task,
  call: Call,
  lease: number | undefined,
): Change {
  requireWritable(loaded.plan, task, "in_progress");
  const change = new PlanChange(transaction, loaded, call);
  const isRenewal = constraintsOn(loaded, transaction.shared, call).own?.has(task.id) === true;
  // A done task is claimed to be verified, and stays done meanwhile.
  const begins = task.state === "todo";
  if (task.state !== "done" && hasChecks(loaded.plan, task)) change.forget("receipts", task);
  if (begins) change.setState(task, "in_progress", null);
  const leaseExpires = change.lease(task, lease);
  if (begins || !isRenewal) change.log(`start ${task.id}`);
  change.save();
  return changeOf(loaded, task.id, task.state, { changed: begins || !isRenewal, leaseExpires });
}
