import { usage } from "../checker/base/errors.ts";
import type { Call } from "../store/call.ts";
import { type LoadedPlan, loadAll } from "../store/load.ts";
import { expiryOf } from "../store/plan-change.ts";
import type { Lease } from "../store/schema.ts";
import { scopeOf } from "../store/select.ts";
import { transact } from "../store/transaction.ts";
import { type Answer, answerTo, decideLoaded, loadedPlanOf } from "./ask.ts";
import { startTask } from "./change.ts";

/**
 * Picks the next task and starts it, in one step. The answer is that of `next`, with the task as it
 * is now.
 */
export function claimNext(paths: readonly string[], call: Call, lease?: number): Answer {
  try {
    const { targets, project } = scopeOf(paths, call);
    return transact(project, call, (transaction) => {
      const answer = decideLoaded(loadAll(targets, call), call, transaction.shared);
      const { step, planDecisions } = answer.decision;
      if (step?.plan.summaryAt) throw usage('A queue is not claimed. Use "loopfile queue begin".');
      if (!step?.task || step.isRenewal) return answer;
      const { task } = step;
      startTask(transaction, loadedPlanOf(answer, step), task, call, lease);
      const progress = planDecisions.find(({ plan }) => plan === step.plan)?.progress;
      if (progress) progress.states[progress.graph.indexOf.get(task.id) as number] = task.state;
      return answer;
    });
  } catch (error) {
    return answerTo(error, call);
  }
}

/**
 * Lets the caller's lease, if it still has it, run for `ms` from now; 0 ends it. The plan need not
 * be readable.
 */
export function renewLease(loaded: LoadedPlan, id: string, call: Call, ms: number): void {
  transact(loaded.project, call, ({ shared }) => {
    const expires = expiryOf(call, ms);
    const isOwn = (lease: Lease) =>
      lease.plan === loaded.key && lease.task === id && lease.worker === call.holder;
    const renewed = shared.leases.leases.map((lease) =>
      isOwn(lease) ? { ...lease, expires } : lease,
    );
    shared.leases = { ...shared.leases, leases: renewed };
  });
}
