import { validationOf } from "../api/report.ts";
import type { CheckOptions, Verification } from "../api/types.ts";
import { byPlace, type Diagnostic, diagnostic } from "../model/diagnostic.ts";
import { progressOf } from "../model/progress.ts";
import type { Call } from "../project/call.ts";
import { type LoadedPlan, taskIn } from "../project/load.ts";
import { loadValid, scopeOf } from "../project/select.ts";
import { PlanChange } from "../state/plan-change.ts";
import { lacksReceipt, proofHash } from "../state/receipts.ts";
import { transact } from "../state/transaction.ts";
import type { Exit } from "../system/processes.ts";
import { type CheckFailure, runChecks } from "./checks.ts";
import { doubtAbout, headOf } from "./finish.ts";

/** Runs the checks of done tasks again, an identical command once. */
export async function verifyPlans(
  paths: readonly string[],
  call: Call,
  options: CheckOptions & { reopen?: boolean | undefined } = {},
): Promise<Verification> {
  const { targets, project } = scopeOf(paths, call);
  const all = loadValid(targets, call);
  const known = new Map<string, Exit>();
  const commit = headOf(project);
  const diagnostics: Diagnostic[] = [];
  const lists = { passed: [] as string[], failed: [] as string[], unchecked: [] as string[] };

  for (const loaded of all) {
    const { tasks } = loaded.plan;
    const { states } = progressOf(tasks);
    const results = new Map<string, { hash: string; failure: CheckFailure | undefined }>();
    for (const task of tasks.filter((_, index) => states[index] === "done")) {
      const failure = task.checksInDoubt
        ? { summary: doubtAbout(task), output: "" }
        : await runChecks(task.checks, project.root, options, known);
      lists[failure ? "failed" : task.checks.length > 0 ? "passed" : "unchecked"].push(
        all.length > 1 ? `${loaded.path}#${task.id}` : task.id,
      );
      if (task.checks.length > 0) results.set(task.id, { hash: proofHash(task), failure });
      const message = `${task.id} ${options.reopen ? "was done, and is reopened" : "is done, but no longer passes"}. ${failure?.summary}`;
      if (failure) diagnostics.push(diagnostic("check-failed", "error", message, task.source.place()));
    }
    if (results.size === 0) continue;

    transact(project, call, (transaction) => {
      const fresh = loadValid([loaded], call)[0] as LoadedPlan;
      const change = new PlanChange(transaction, fresh, call);
      for (const [id, { hash, failure }] of results) {
        const task = taskIn(fresh, id);
        if (task?.state !== "done" || proofHash(task) !== hash) continue;
        if (!failure) {
          if (lacksReceipt(fresh, task)) change.writeReceipt(task, commit);
          change.forget("failures", task);
          continue;
        }
        change.forget("receipts", task);
        change.writeFailure(task, failure);
        change.log(`${options.reopen ? "reopen" : "fail"} ${id}: ${failure.summary}`);
        if (!options.reopen) continue;
        change.setState(task, "todo", null);
        change.dropLease(task);
      }
      if (options.reopen && fresh.plan.status === "closed") change.settleStatus();
      change.save();
    });
  }
  return { ...validationOf(diagnostics.sort(byPlace)), ...lists };
}
