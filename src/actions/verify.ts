import { byPlace, compareText, diagnostic, startOf } from "../checker/base/diagnostic.ts";
import { hasChecks, type Task } from "../checker/model/plan.ts";
import { progressOf } from "../checker/model/progress.ts";
import { validationOf } from "../checker/report.ts";
import type { Call } from "../store/call.ts";
import { type LoadedPlan, taskIn } from "../store/load.ts";
import { PlanChange } from "../store/plan-change.ts";
import { type Moment, momentOf, planHashOf, proofHash, wasSeenToFail } from "../store/receipts.ts";
import { readRecord } from "../store/records.ts";
import { loadValid, scopeOf } from "../store/select.ts";
import { transact } from "../store/transaction.ts";
import type { Exit } from "../system/processes.ts";
import { type CheckFailure, runTaskChecks } from "./checks.ts";
import { recordRegression, suspectFinder } from "./regression.ts";
import type { CheckOptions, Verification } from "./types.ts";

export interface VerifyOptions extends CheckOptions {
  reopen?: boolean | undefined;
  /** For a loop: only these tasks, which were marked done by hand and are now finished or reopened one and all. */
  settles?: (loaded: LoadedPlan, task: Task) => boolean;
}

/** What came of one done task's checks. */
export interface Recheck {
  loaded: LoadedPlan;
  task: Task;
  outcome: "passed" | "failed" | "unchecked" | "exempt";
  failure?: CheckFailure | undefined;
}

/** Runs the checks of the done tasks that are wanted, an identical command once. It changes nothing. */
export async function recheckTasks(
  all: readonly LoadedPlan[],
  isWanted: (loaded: LoadedPlan, task: Task) => boolean,
  options: CheckOptions,
): Promise<Recheck[]> {
  const known = new Map<string, Exit>();
  const results: Recheck[] = [];
  for (const loaded of all) {
    const { plan } = loaded;
    const { states } = progressOf(plan.tasks);
    for (const task of plan.tasks.filter(
      (each, index) => states[index] === "done" && isWanted(loaded, each),
    )) {
      const skipsOwn =
        !task.recheck &&
        !wasSeenToFail(loaded, task) &&
        readRecord("receipts", loaded, task.id)?.hash === proofHash(task);
      const failure = await runTaskChecks(loaded, task, { ...options, skipsOwn }, known);
      const isExempt = skipsOwn && plan.checks.length === 0;
      const outcome = failure
        ? "failed"
        : isExempt
          ? "exempt"
          : hasChecks(plan, task)
            ? "passed"
            : "unchecked";
      results.push({ loaded, task, outcome, failure });
    }
  }
  return results;
}

/** Runs the checks of done tasks again, and records what came of them. A loop's call leaves out the tasks that it trusts. */
export async function verifyPlans(
  paths: readonly string[],
  call: Call,
  options: VerifyOptions = {},
): Promise<Verification> {
  return (await verifyTasks(paths, call, options)).verification;
}

export async function verifyTasks(paths: readonly string[], call: Call, options: VerifyOptions) {
  const { targets, project } = scopeOf(paths, call);
  const all = options.settles ? loadValid(targets, call, "doubts") : loadValid(targets, call);
  const isOwed = (loaded: LoadedPlan, task: Task) =>
    !call.trusts?.(loaded, task) ||
    wasSeenToFail(loaded, task) ||
    readRecord("receipts", loaded, task.id) !== undefined;
  const results = await recheckTasks(all, options.settles ?? isOwed, options);
  const ran = results.filter(({ outcome }) => outcome === "passed" || outcome === "failed");
  const moment = ran.length > 0 ? momentOf(project, targets) : undefined;
  const blamed = new Set(options.settles ? ran : blamedOf(ran));
  const reported = new Set<string>();
  const diagnostics = [...new Set(ran.map(({ loaded }) => loaded))].flatMap((before) =>
    transact(project, call, (transaction) => {
      const loaded = loadValid([before], call, "doubts")[0] as LoadedPlan;
      const change = new PlanChange(transaction, loaded, call);
      const suspectsOf = suspectFinder(loaded, all, transaction.shared);
      const own =
        planHashOf(loaded.plan) === planHashOf(before.plan)
          ? ran.filter((each) => each.loaded === before)
          : [];
      const found = own.flatMap((result) => {
        const { failure } = result;
        const task = taskIn(loaded, result.task.id);
        if (task?.state !== "done" || proofHash(task) !== proofHash(result.task)) return [];
        if (!failure) {
          change.prove(task, moment as Moment);
          if (options.settles) change.conclude(task);
          if (options.settles) change.log(`finish ${task.id}: its checks passed`);
          else if (blamed.size === 0) change.noteHistory(task, { brokenBy: undefined });
          return [];
        }
        if (!blamed.has(result)) return [];
        reported.add(failure.summary);
        const since = options.settles ? undefined : suspectsOf(task);
        return recordRegression(change, loaded, task, {
          ...failure,
          since,
          reopens: options.reopen,
          isInLoop: call.trusts !== undefined,
          moment: moment as Moment,
        });
      });
      const planFailure = own.find(({ failure }) => failure?.isPlanWide)?.failure;
      if (planFailure) change.notePlanChecks(planFailure);
      if (options.reopen && loaded.plan.status === "closed") change.settleStatus();
      change.save();
      return found;
    }),
  );
  // A failure is reported even where no task takes the blame for it, or its task has changed meanwhile.
  const unreported = ran.find(({ failure }) => failure && !reported.has(failure.summary));
  if (unreported?.failure)
    diagnostics.push(
      diagnostic(
        "check-failed",
        "error",
        unreported.failure.summary,
        startOf(unreported.loaded.path),
      ),
    );

  const named = (wanted: Recheck["outcome"]) =>
    results.flatMap(({ loaded, task, outcome }) =>
      outcome !== wanted ? [] : all.length > 1 ? `${loaded.path}#${task.id}` : task.id,
    );
  const lists = {
    passed: named("passed"),
    failed: named("failed"),
    unchecked: named("unchecked"),
    exempt: named("exempt"),
  };
  return { results, verification: { ...validationOf(diagnostics.sort(byPlace)), ...lists } };
}

/** A failing check for the whole plan would reopen every task. It is laid on the one that was finished last instead. */
function blamedOf(results: readonly Recheck[]): Recheck[] {
  const failed = results.filter(({ failure }) => failure);
  const own = failed.filter(({ failure }) => !failure?.isPlanWide);
  if (own.length > 0) return own;
  const timed = failed.map((each) => ({
    each,
    at: readRecord("receipts", each.loaded, each.task.id)?.at ?? "",
  }));
  return timed
    .sort((a, b) => compareText(a.at, b.at))
    .slice(-1)
    .map(({ each }) => each);
}
