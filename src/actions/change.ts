import { refused, usage } from "../checker/base/errors.ts";
import { sentence } from "../checker/base/words.ts";
import { descendantsOf, requireWritable, stateAfter, type Verb } from "../checker/model/change.ts";
import { hasChecks, type Task } from "../checker/model/plan.ts";
import { isClosed, type State } from "../checker/model/state.ts";
import { amend, goalBeforeAmendment } from "../guard/amendment-records.ts";
import { type Call, RUN_PREFIX } from "../store/call.ts";
import { constraintsOn } from "../store/constraints.ts";
import type { LoadedPlan } from "../store/load.ts";
import { PlanChange } from "../store/plan-change.ts";
import { loadValid, scopeOf, selectTask, splitName } from "../store/select.ts";
import { type Transaction, transact } from "../store/transaction.ts";
import { maskSecrets } from "../system/secrets.ts";
import { followGates } from "./gates.ts";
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

/**
 * Refuses a change when a lease, an outcome, a question or a claim keeps one of the tasks from the
 * caller.
 */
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
  const reason = checkedReason(verb, options.reason);
  const { id, paths } = splitName(name, path, call);
  const { targets, project } = scopeOf(paths, call);
  return transact(project, call, (transaction) => {
    const { loaded, task } = selectTask(loadValid(targets, call, "doubts"), id);
    const state = stateAfter(loaded.plan, task, verb);
    const subtasks = needsReason(verb) ? descendantsOf(loaded.plan, task) : [];
    const family = [task, ...subtasks];
    followGates(transaction, loaded, family, verb, call);
    // A loop takes a person's block or cancellation in, like their other changes to what the plan asks for.
    const goal = needsReason(verb) ? goalBeforeAmendment(loaded, call) : undefined;
    // A person need not wait for the run that works on a task which they no longer want.
    const force = options.force || (goal && isHeldOnlyByRuns(transaction, loaded, family, call));
    if (!force && !isSentBack(task, verb, reason))
      requireFree(transaction, loaded, family, verb, call);
    if (verb === "start") return startTask(transaction, loaded, task, call, options.lease);

    const change = new PlanChange(transaction, loaded, call);
    if (force) dropLeases(change, subtasks);
    const result = move(change, verb, task, state, reason);
    if (goal) amend(transaction.writes, loaded, goal, logLineOf(verb, task, reason));
    return changeOf(loaded, task.id, state, result);
  });
}

/** Changes the state, logs that, and saves the plan. */
function move(
  change: PlanChange,
  verb: Verb,
  task: Task,
  state: State,
  reason: string | undefined,
): Pick<Change, "changed" | "closedPlan"> {
  const result = needsReason(verb)
    ? blockOrCancel(change, verb, task, state, reason ?? "")
    : reopenOrRelease(change, verb, task, state, reason);
  if (result.changed) change.log(logLineOf(verb, task, reason));
  change.save();
  return result;
}

function isHeldOnlyByRuns(
  { shared }: Transaction,
  { key }: LoadedPlan,
  tasks: readonly Task[],
  call: Call,
): boolean {
  return shared
    .liveLeases(call.now())
    .filter((lease) => lease.plan === key && tasks.some(({ id }) => id === lease.task))
    .every(({ worker }) => worker.startsWith(RUN_PREFIX));
}

/**
 * Whether a reviewer sends a task back. A worker that moves its task's file to review by hand keeps
 * its lease, and that must not stop the reviewer.
 */
function isSentBack(task: Task, verb: Verb, reason: string | undefined): boolean {
  return verb === "reopen" && reason !== undefined && task.state === "blocked";
}

function dropLeases(change: PlanChange, tasks: readonly Task[]): void {
  for (const task of tasks) change.dropLease(task);
}

function logLineOf(verb: Verb, { id }: Task, reason: string | undefined): string {
  return reason ? `${verb} ${id}: ${reason}` : `${verb} ${id}`;
}

function needsReason(verb: Verb): verb is "block" | "cancel" {
  return verb === "block" || verb === "cancel";
}

/** The reason as it will be stored. `reopen` may have one, and the other verbs ignore it. */
function checkedReason(verb: Verb, given: string | undefined): string | undefined {
  const reason = given?.trim();
  if (needsReason(verb) && !reason) {
    const state = verb === "block" ? "blocked" : "cancelled";
    throw usage(`Say why, with --reason: a task is not ${state} without one.`);
  }
  if (verb === "reopen" && reason === "")
    throw usage("The reason is empty. Say what to change, or leave it out.");
  return reason && (needsReason(verb) || verb === "reopen") ? maskSecrets(reason) : undefined;
}

function blockOrCancel(
  change: PlanChange,
  verb: Verb,
  task: Task,
  state: State,
  reason: string,
): Pick<Change, "changed" | "closedPlan"> {
  const changed = state !== task.state || reason !== task.reason;
  if (changed) change.setState(task, state, reason);
  change.conclude(task);
  return { changed, closedPlan: changed && verb === "cancel" && change.settleStatus() };
}

function reopenOrRelease(
  change: PlanChange,
  verb: Verb,
  task: Task,
  state: State,
  feedback: string | undefined,
): Pick<Change, "changed" | "closedPlan"> {
  const differs = state !== task.state || (feedback !== undefined && feedback !== task.feedback);
  task.feedback = feedback ?? task.feedback;
  if (verb === "reopen") change.forget("receipts", task);
  if (task.state === "blocked" && task.reason)
    change.noteHistory(task, { blockedFor: task.reason });
  if (differs) change.setState(task, state, null);
  const hadLease = change.dropLease(task);
  const closedPlan = differs && verb === "reopen" && change.settleStatus();
  return { changed: differs || hadLease, closedPlan };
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
  // A done task can be started too, in order to verify it. It stays done meanwhile.
  const begins = task.state === "todo";
  if (task.state !== "done" && hasChecks(loaded.plan, task)) change.forget("receipts", task);
  if (begins) change.setState(task, "in_progress", null);
  const leaseExpires = change.lease(task, lease);
  if (begins || !isRenewal) change.log(`start ${task.id}`);
  change.save();
  return changeOf(loaded, task.id, task.state, { changed: begins || !isRenewal, leaseExpires });
}
