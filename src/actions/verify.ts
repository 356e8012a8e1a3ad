import type { Diagnostic } from "../checker/base/diagnostic.ts";
import { byPlace, diagnostic, startOf } from "../checker/base/diagnostic.ts";
import type { Task } from "../checker/model/plan.ts";
import { validationOf } from "../checker/report.ts";
import { baselineOn } from "../guard/stored-baseline.ts";
import type { Call } from "../store/call.ts";
import { type LoadedPlan, taskIn } from "../store/load.ts";
import { PlanChange } from "../store/plan-change.ts";
import { type Moment, momentOf, planHashOf, proofHash } from "../store/receipts.ts";
import { WHOLE_PLAN } from "../store/records.ts";
import { loadValid, scopeOf } from "../store/select.ts";
import type { Target } from "../store/targets.ts";
import type { Transaction } from "../store/transaction.ts";
import { transact } from "../store/transaction.ts";
import { WorkTree } from "../store/work-tree.ts";
import { type Objection, reviewFor } from "./original-tests.ts";
import {
  blamedOf,
  isExempt,
  isOwedBy,
  judgeRechecks,
  type Recheck,
  recheckTasks,
} from "./recheck.ts";
import { recordRegression, suspectFinder } from "./regression.ts";
import { runSteadily, type SteadyResult } from "./steady-checks.ts";
import type { CheckOptions, Verification } from "./types.ts";

export interface VerifyOptions extends CheckOptions {
  reopen?: boolean | undefined;
  /** For a loop: picks the tasks that were marked done by hand. Each is finished or reopened. */
  settles?: (loaded: LoadedPlan, task: Task) => boolean;
  /** For a job's landing. Nobody else writes to its worktree, and its task has been judged there. */
  isLanding?: boolean;
}

/**
 * Runs the checks of done tasks again, and records what came of them. A loop's call leaves out the
 * tasks that it trusts.
 */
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
  const { result: results, tree, written } = await recheckSteadily(all, targets, call, options);
  const ran = results.filter(({ outcome }) => outcome === "passed" || outcome === "failed");
  const diagnostics: Diagnostic[] = [];
  if (ran.length > 0) {
    const moment = momentOf(project, targets, tree);
    const baseline = options.isLanding ? undefined : baselineOn(all, call);
    const tried =
      baseline && (await judgeRechecks(ran, all, baseline, tree, options, !options.settles));
    const blamed = new Set(options.settles ? ran : blamedOf(ran));
    const round: Round = {
      all,
      ran,
      blamed,
      reported: new Set(),
      moment,
      tried,
      written,
      call,
      options,
    };
    for (const checked of new Set(ran.map(({ loaded }) => loaded)))
      diagnostics.push(...transact(project, call, (each) => recordPlan(each, checked, round)));
    diagnostics.push(...unreportedFailure(round));
  }

  const nameOf = ({ loaded, task }: Recheck) =>
    all.length > 1 ? `${loaded.path}#${task.id}` : task.id;
  const named = (wanted: Recheck["outcome"]) =>
    results.filter(({ outcome }) => outcome === wanted).map(nameOf);
  const verification = {
    ...validationOf(diagnostics.sort(byPlace)),
    passed: named("passed"),
    failed: named("failed"),
    unchecked: named("unchecked"),
    exempt: named("exempt"),
  };
  return { results, verification };
}

async function recheckSteadily(
  all: readonly LoadedPlan[],
  targets: readonly Target[],
  call: Call,
  options: VerifyOptions,
): Promise<SteadyResult<Recheck[]>> {
  const loaded = all[0] as LoadedPlan;
  const start = new WorkTree(loaded.project);
  const run = () => recheckTasks(all, options.settles ?? isOwedBy(call), options);
  if (options.isLanding) return { result: await run(), tree: start };
  const { without } = momentOf(loaded.project, targets, start).tree;
  const ranOnceOnly = ({ loaded, task }: Recheck) => !task.recheck && !isExempt(loaded, task);
  const mayRunAgain = (results: Recheck[]) =>
    results.some(({ outcome }) => outcome === "passed") && !results.some(ranOnceOnly);
  return runSteadily({ loaded, start, without, run, mayRunAgain, options });
}

/** One run of the checks, as its results are being recorded. */
interface Round {
  all: readonly LoadedPlan[];
  /** The results of the tasks for which a check was run. */
  ran: readonly Recheck[];
  /** The results whose failure is recorded against their task. */
  blamed: ReadonlySet<Recheck>;
  /** The summaries of the failures that have a diagnostic so far. */
  reported: Set<string>;
  moment: Moment;
  tried: string | undefined;
  written: string[] | undefined;
  call: Call;
  options: VerifyOptions;
}

/** Records one plan's results. Checks run outside the lock, so the plan is read again first. */
function recordPlan(transaction: Transaction, checked: LoadedPlan, round: Round): Diagnostic[] {
  const { call, options, moment } = round;
  const loaded = loadValid([checked], call, "doubts")[0] as LoadedPlan;
  const change = new PlanChange(transaction, loaded, call);
  const suspectsOf = suspectFinder(loaded, round.all, transaction.shared);
  const hasSameChecks = planHashOf(loaded.plan) === planHashOf(checked.plan);
  const results = round.ran.filter((each) => hasSameChecks && each.loaded === checked);
  const diagnostics: Diagnostic[] = [];
  for (const result of results) {
    const { failure } = result;
    const task = unchangedTask(loaded, result.task);
    if (task && !failure) recordPass(change, task, round);
    if (!task || !failure || !round.blamed.has(result)) continue;
    round.reported.add(failure.summary);
    const since = options.settles ? undefined : suspectsOf(task);
    const isInLoop = call.trusts !== undefined;
    const regression = {
      ...failure,
      // Another task's receipt may make the changes that it has failed with the next originals.
      usesFirst: result.objection !== undefined,
      since,
      reopens: options.reopen,
      isInLoop,
      moment,
    };
    diagnostics.push(recordRegression(change, loaded, task, regression));
  }
  const untried = results.filter(({ objection }) => objection?.cause === "no-copy");
  recordObjections(change, untried);
  const planFailure = results.find(({ failure }) => failure?.isPlanWide && !failure.cause)?.failure;
  if (planFailure) change.notePlanChecks(planFailure);
  if (round.written) change.noteHistory({ id: WHOLE_PLAN }, { written: round.written });
  if (options.reopen && loaded.plan.status === "closed") change.settleStatus();
  change.save();
  return diagnostics;
}

/** Has the tasks that are to blame for some objections await a person. */
export function recordObjections(change: PlanChange, results: readonly Recheck[]): void {
  const objected = results.map((each) => ({ ...each, failure: each.objection }));
  for (const each of blamedOf(objected))
    change.review(each.task, reviewFor(each, each.objection as Objection, undefined));
}

/** The task as it is now, if it is still done and has the checks that were run. */
function unchangedTask(loaded: LoadedPlan, checked: Task): Task | undefined {
  const task = taskIn(loaded, checked.id);
  return task?.state === "done" && proofHash(task) === proofHash(checked) ? task : undefined;
}

function recordPass(
  change: PlanChange,
  task: Task,
  { moment, tried, options, blamed }: Round,
): void {
  change.prove(task, moment, { tried });
  if (options.settles) {
    change.conclude(task);
    change.log(`finish ${task.id}: its checks passed`);
  } else if (blamed.size === 0) {
    // All tasks pass together, so none is breaking another any more.
    change.noteHistory(task, { brokenBy: undefined });
  }
}

/** A failure is reported even if no task is blamed for it, or its task has changed meanwhile. */
function unreportedFailure({ ran, reported }: Round): Diagnostic[] {
  for (const { loaded, failure } of ran)
    if (failure && !reported.has(failure.summary))
      return [diagnostic("check-failed", "error", failure.summary, startOf(loaded.path))];
  return [];
}
