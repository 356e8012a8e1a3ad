import type { Diagnostic } from "../checker/base/diagnostic.ts";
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
import type { Transaction } from "../store/transaction.ts";
import { transact } from "../store/transaction.ts";
import type { Exit } from "../system/processes.ts";
import { type CheckFailure, runTaskChecks } from "./checks.ts";
import { recordRegression, suspectFinder } from "./regression.ts";
import type { CheckOptions, Verification } from "./types.ts";

export interface VerifyOptions extends CheckOptions {
  reopen?: boolean | undefined;
  /** For a loop: picks the tasks that were marked done by hand. Each is finished or reopened. */
  settles?: (loaded: LoadedPlan, task: Task) => boolean;
}

/** What came of one done task's checks. */
export interface Recheck {
  loaded: LoadedPlan;
  task: Task;
  outcome: "passed" | "failed" | "unchecked" | "exempt";
  failure?: CheckFailure | undefined;
}

/**
 * Runs the checks of the done tasks that are wanted, an identical command once. It changes nothing.
 */
export async function recheckTasks(
  all: readonly LoadedPlan[],
  isWanted: (loaded: LoadedPlan, task: Task) => boolean,
  options: CheckOptions,
): Promise<Recheck[]> {
  const known = new Map<string, Exit>();
  const results: Recheck[] = [];
  for (const loaded of all) {
    const { states } = progressOf(loaded.plan.tasks);
    const wanted = loaded.plan.tasks.filter(
      (task, index) => states[index] === "done" && isWanted(loaded, task),
    );
    for (const task of wanted) results.push(await recheckTask(loaded, task, options, known));
  }
  return results;
}

async function recheckTask(
  loaded: LoadedPlan,
  task: Task,
  options: CheckOptions,
  known: Map<string, Exit>,
): Promise<Recheck> {
  const skipsOwn =
    !task.recheck &&
    !wasSeenToFail(loaded, task) &&
    readRecord("receipts", loaded, task.id)?.hash === proofHash(task);
  const failure = await runTaskChecks(loaded, task, { ...options, skipsOwn }, known);
  if (failure) return { loaded, task, outcome: "failed", failure };
  if (skipsOwn && loaded.plan.checks.length === 0) return { loaded, task, outcome: "exempt" };
  return { loaded, task, outcome: hasChecks(loaded.plan, task) ? "passed" : "unchecked" };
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
  const results = await recheckTasks(all, options.settles ?? isOwedBy(call), options);
  const ran = results.filter(({ outcome }) => outcome === "passed" || outcome === "failed");
  const diagnostics: Diagnostic[] = [];
  if (ran.length > 0) {
    const round: Round = {
      all,
      ran,
      blamed: new Set(options.settles ? ran : blamedOf(ran)),
      reported: new Set(),
      moment: momentOf(project, targets),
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
    const regression = { ...failure, since, reopens: options.reopen, isInLoop, moment };
    diagnostics.push(recordRegression(change, loaded, task, regression));
  }
  const planFailure = results.find(({ failure }) => failure?.isPlanWide)?.failure;
  if (planFailure) change.notePlanChecks(planFailure);
  if (options.reopen && loaded.plan.status === "closed") change.settleStatus();
  change.save();
  return diagnostics;
}

/** The task as it is now, if it is still done and has the checks that were run. */
function unchangedTask(loaded: LoadedPlan, checked: Task): Task | undefined {
  const task = taskIn(loaded, checked.id);
  return task?.state === "done" && proofHash(task) === proofHash(checked) ? task : undefined;
}

function recordPass(change: PlanChange, task: Task, { moment, options, blamed }: Round): void {
  change.prove(task, moment);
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

/**
 * The failures to record against their tasks. A failing check of the whole plan would reopen every
 * task, so only the task that was finished last is blamed, and none if a task's own check fails.
 */
function blamedOf(results: readonly Recheck[]): Recheck[] {
  const failed = results.filter(({ failure }) => failure);
  const own = failed.filter(({ failure }) => !failure?.isPlanWide);
  if (own.length > 0) return own;
  const timed = failed.map((result) => ({
    result,
    at: readRecord("receipts", result.loaded, result.task.id)?.at ?? "",
  }));
  const last = timed.sort((a, b) => compareText(a.at, b.at)).at(-1);
  return last ? [last.result] : [];
}

/** Tells the done tasks whose checks a caller has to run again: all but those that a loop trusts. */
export function isOwedBy(call: Call): (loaded: LoadedPlan, task: Task) => boolean {
  return (loaded, task) =>
    !call.trusts?.(loaded, task) ||
    wasSeenToFail(loaded, task) ||
    readRecord("receipts", loaded, task.id) !== undefined;
}
