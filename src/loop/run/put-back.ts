import { UNKNOWN_TREE_HASH } from "../../store/migration.ts";
import { PlanChange } from "../../store/plan-change.ts";
import { factsOfFailing } from "../../store/progress-made.ts";
import { momentOf, receiptOf } from "../../store/receipts.ts";
import { readRecord } from "../../store/records.ts";
import type { Transaction } from "../../store/transaction.ts";
import type { LoopScope, Situation } from "../situation.ts";

/**
 * "git checkout -- ." puts a plan back, and opens finished tasks whose work may still be there. Unlike
 * `reopen`, it leaves their receipts. Where such a task's checks went from failing to passing, that is
 * to count again, since no agent could change anything for it. Call this before the receipts are voided.
 */
export function creditPutBackTasks(
  transaction: Transaction,
  { project, call }: LoopScope,
  { reopened }: Situation,
): void {
  for (const [loaded, tasks] of reopened) {
    for (const task of tasks.filter((each) => receiptOf(loaded, each))) {
      const { failed, failedOn } = factsOfFailing(loaded, task, momentOf(project, [loaded]));
      if (!failed || !failedOn || readRecord("history", loaded, task.id)?.failed !== failed)
        continue;
      const change = new PlanChange(transaction, loaded, call);
      change.noteHistory(task, { failedOn: { ...failedOn, tree: UNKNOWN_TREE_HASH } });
    }
  }
}
