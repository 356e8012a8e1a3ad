import type { Task } from "../model/plan.ts";
import { type PlanKey, readRecord } from "../project/records.ts";
import { sha256 } from "../system/hash.ts";

/** Each text goes in with its length, so that no two lists hash alike and no JSON writer's habits matter. */
export function proofHash({ checks, criteria }: Pick<Task, "checks" | "criteria">): string {
  const lines = (kind: string, texts: readonly string[]) =>
    texts.map((text) => `${kind} ${Buffer.byteLength(text)}\n${text}\n`).join("");
  return sha256(lines("check", checks) + lines("criterion", criteria));
}

/** Whether the task has checks that have not been seen to pass as they are written now. */
export function lacksReceipt(plan: PlanKey, task: Task): boolean {
  return (
    task.checksInDoubt || (task.checks.length > 0 && readRecord("receipts", plan, task.id)?.hash !== proofHash(task))
  );
}
