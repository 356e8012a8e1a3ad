import { descendantsOf, stateAfter, type Verb } from "../model/change.ts";
import { refused, usage } from "../model/errors.ts";
import type { Task } from "../model/plan.ts";
import { isClosed, type State } from "../model/state.ts";
import { sentence } from "../model/words.ts";
import { type Answer, answerTo, holderOf, judge } from "./ask.ts";
import type { Call } from "./call.ts";
import { factsOf } from "./facts.ts";
import { type Loaded, loadAll } from "./load.ts";
import { expiryOf, PlanChange } from "./plan-change.ts";
import type { Change, ChangeOptions } from "./results.ts";
import { maskSecrets } from "./secrets.ts";
import { loadValid, scopeOf, select, splitName } from "./select.ts";
import { type Transaction, transact } from "./transaction.ts";

export function changeOf({ path }: Loaded, id: string, state: State, more: Partial<Change> = {}): Change {
  return { version: 1, changed: true, path, id, state, closedPlan: false, leaseExpires: null, ...more };
}

/** Refuses a change to tasks of which the runtime state keeps one from the caller. */
export function requireFree(
  { live }: Transaction,
  loaded: Loaded,
  tasks: readonly Task[],
  verb: Verb,
  call: Call,
): void {
  if (tasks.length === 0) return;
  const facts = factsOf(loaded, live, call);
  for (const task of tasks) {
    const hold = facts.hold(task);
    const applies =
      hold?.code === "lease-held" ||
      verb === "start" ||
      (verb === "finish" && (!isClosed(task.state) || hold?.code === "open-question"));
    if (!hold || !applies) continue;
    const way = hold.code === "lease-held" ? ' Wait, or take it away with "loopfile release --force".' : "";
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
    throw usage(`Say why, with --reason: a task is not ${verb === "block" ? "blocked" : "cancelled"} without one.`);
  const reason = needsReason ? maskSecrets(options.reason?.trim() ?? "") : null;
  const { id, paths } = splitName(name, path, call);
  const { targets, project } = scopeOf(paths, call);
  return transact(project, call, (transaction) => {
    const { loaded, task } = select(loadValid(targets, call), id);
    if (!task) throw usage(`${id} is the plan's id, which only "finish" takes. Name a task.`);
    const state = stateAfter(loaded.plan, task, verb);
    if (!options.force) requireFree(transaction, loaded, [task], verb, call);
    if (needsReason) requireFree(transaction, loaded, descendantsOf(loaded.plan, task), verb, call);
    if (verb === "start") return start(transaction, loaded, task, call, options.lease);

    const change = new PlanChange(transaction, loaded, call);
    const differs = state !== task.state || (needsReason && reason !== task.reason);
    if (verb === "reopen") change.forget("receipts", task);
    if (differs) change.setState(task, state, reason);
    const freed = !needsReason && change.dropLease(task);
    if (needsReason) change.conclude(task);
    const closedPlan = differs && (verb === "reopen" || verb === "cancel") && change.settleStatus();
    if (differs || freed) change.log(`${verb} ${task.id}${reason ? `: ${reason}` : ""}`);
    change.save();
    return changeOf(loaded, task.id, state, { changed: differs || freed, closedPlan });
  });
}

function start(transaction: Transaction, loaded: Loaded, task: Task, call: Call, lease: number | undefined): Change {
  const change = new PlanChange(transaction, loaded, call);
  const isRenewal = factsOf(loaded, transaction.live, call).own?.has(task.id) === true;
  // A done task is claimed to be verified, and stays done meanwhile.
  const begins = task.state === "todo";
  if (task.state !== "done" && task.checks.length > 0) change.forget("receipts", task);
  if (begins) change.setState(task, "in_progress", null);
  const leaseExpires = change.lease(task, lease);
  if (begins || !isRenewal) change.log(`start ${task.id}`);
  change.save();
  return changeOf(loaded, task.id, task.state, { changed: begins || !isRenewal, leaseExpires });
}

/** Picks the next task and starts it, in one step. The answer is that of `next`, with the task as it is now. */
export function claimNext(paths: readonly string[], call: Call, lease?: number): Answer {
  try {
    const { targets, project } = scopeOf(paths, call);
    return transact(project, call, (transaction) => {
      const answer = judge(loadAll(targets, call), call, transaction.live);
      const { step, judgements } = answer.decision;
      if (step?.plan.standing) throw usage('A queue is not claimed. Use "loopfile queue begin".');
      if (!step?.task) return answer;
      const { task } = step;
      start(transaction, holderOf(answer, step), task, call, lease);
      const progress = judgements.find(({ plan }) => plan === step.plan)?.progress;
      if (progress) progress.states[progress.graph.indexOf.get(task.id) as number] = task.state;
      return answer;
    });
  } catch (error) {
    return answerTo(error);
  }
}

/** Lets the caller's lease, if it still has it, run for `ms` from now; 0 ends it. The plan need not be readable. */
export function renewLease(loaded: Loaded, id: string, call: Call, ms: number): void {
  transact(loaded.project, call, ({ live }) => {
    const expires = expiryOf(call, ms);
    const renewed = live.leases.leases.map((lease) => {
      return lease.plan === loaded.key && lease.task === id && lease.worker === call.holder
        ? { ...lease, expires }
        : lease;
    });
    live.leases = { ...live.leases, leases: renewed };
  });
}
