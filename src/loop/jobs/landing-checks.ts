import { join } from "node:path";
import type { Recheck } from "../../actions/recheck.ts";
import { verifyTasks } from "../../actions/verify.ts";
import { type Diagnostic, faultLines } from "../../checker/base/diagnostic.ts";
import { listOf } from "../../checker/base/words.ts";
import { covers } from "../../checker/model/claims.ts";
import { findAgain } from "../../checker/model/identity.ts";
import type { Task } from "../../checker/model/plan.ts";
import { progressOf, progressTowards } from "../../checker/model/progress.ts";
import { subjectOf } from "../../guard/difference.ts";
import { weakeningsIn } from "../../merge/landing.ts";
import { Bookkeeping } from "../../store/bookkeeping.ts";
import type { Call } from "../../store/call.ts";
import { claimedPaths } from "../../store/constraints.ts";
import { type LoadedPlan, loadAll } from "../../store/load.ts";
import { PlanChange } from "../../store/plan-change.ts";
import { needsProof } from "../../store/receipts.ts";
import type { Project } from "../../store/root.ts";
import { loadValid, scopeOf } from "../../store/select.ts";
import { targetsOf } from "../../store/targets.ts";
import { transact } from "../../store/transaction.ts";
import { pathFrom } from "../../system/files.ts";
import { changedPaths } from "../../system/git.ts";
import { type Claim, findClaimed, keyOf } from "../run/claims.ts";
import type { Crew, JobResult, Setback } from "./crew.ts";

// What a job's work has to pass on top of the branch before it may land.

/** The plans as a job's worktree has them. */
export interface JobScope {
  /** The top of the worktree. */
  folder: string;
  project: Project;
  paths: readonly string[];
  call: Call;
}

export function plansIn({ paths, call }: JobScope): LoadedPlan[] {
  return loadAll(targetsOf(paths, call), call);
}

/** Why the staged work strays from its task. `redo` are the files in which it had to be made again. */
export function strayingOf(
  scope: JobScope,
  { task }: Claim,
  plans: readonly LoadedPlan[],
  redo: readonly string[],
): string | undefined {
  const { folder, project } = scope;
  const allowed = claimedPaths(task).map((path) => pathFrom(folder, join(project.root, path)));
  if (allowed.length + redo.length === 0) return undefined;
  const bookkeeping = new Bookkeeping(project, plans);
  const changed = changedPaths(folder, "--cached").filter((path) => !bookkeeping.has(path));
  const isAllowed = (path: string) => allowed.some((claim) => covers(claim, path.normalize("NFC")));
  const outside = allowed.length > 0 ? changed.filter((path) => !isAllowed(path)) : [];
  if (outside.length > 0) return `It changes ${listOf(outside)}, outside the task's paths.`;
  const lost = redo.filter((path) => !changed.includes(path));
  if (lost.length > 0) return `Its change to ${listOf(lost)} conflicted, and was not made again.`;
  return undefined;
}

/** A protected file counts only if it was there when the run began. */
export function weakeningSince(
  tip: string,
  { paths, call }: JobScope,
  crew: Crew,
): string | undefined {
  const ofRun = crew.watcher.scope.baseline.files.protected;
  const counts = ({ change = "" }: Diagnostic & { change?: string }) =>
    !change.endsWith(":protected") || subjectOf({ change }) in ofRun;
  return faultLines(weakeningsIn(call.cwd, tip, paths, call).filter(counts))[0];
}

/**
 * Checks the tasks that the files newly call done, which `before` did not. Once none is open it
 * checks them all, and reopens what fails.
 */
export async function prove(
  crew: Crew,
  scope: JobScope,
  before: readonly LoadedPlan[],
  claim: Claim | undefined,
): Promise<JobResult | Setback> {
  const { options, signal, reporter, watcher } = crew;
  const { trusts, focus } = watcher.scope.call;
  const call = { ...scope.call, trusts } as Call;
  const checking = { timeout: options.checkTimeout, signal, reopen: true, isLanding: true };
  const own = claim && findClaimed(claim, plansIn(scope));
  if (claim && own?.task.state !== "done")
    return { summary: "The task is not done in it.", output: "" };
  const keyOfResult = ({ loaded, task }: Recheck) => keyOf({ loaded, id: task.id });
  const isOwn = (result: Recheck) => own !== undefined && keyOfResult(result) === keyOf(own);

  const wasDone = doneIn(before);
  // The judge has seen only the job's own task.
  const other = options.hasJudge && own && otherFinishedTask(scope, own, wasDone);
  if (other) return { summary: `It marks ${other} done, which is not its task.`, output: "" };
  const settles = (loaded: LoadedPlan, task: Task) =>
    !wasDone.has(keyOf({ loaded, id: task.id })) || needsProof(loaded, task, call);
  const settled = await verifyTasks(scope.paths, call, { ...checking, settles });
  const ownFailure = settled.results.find(isOwn)?.failure;
  if (ownFailure) return ownFailure;

  const isLast = plansIn(scope).every(
    ({ plan }) => progressTowards(plan.tasks, focus && findAgain([focus], plan)[0]).open === 0,
  );
  const final = isLast ? await verifyTasks(scope.paths, call, checking) : undefined;
  const finalResults = final?.results ?? [];
  for (const result of [...settled.results, ...finalResults])
    if (result.failure) crew.failures.set(keyOfResult(result), result.failure);
  const broken = finalResults.find(
    (each) => each.failure && (each.failure.isPlanWide || isOwn(each)),
  );
  if (broken?.failure && claim) return broken.failure;

  reporter.reopenings([
    ...settled.verification.diagnostics,
    ...(final?.verification.diagnostics ?? []),
  ]);
  if (final) closeFinishedPlans(scope, call);
  const landed = settled.results.flatMap(({ loaded, task, failure }) =>
    failure ? [] : { loaded, id: task.id, task },
  );
  return { ending: "done", landed, isRechecked: final?.verification.valid === true };
}

function otherFinishedTask(scope: JobScope, own: Claim, wasDone: Set<string>): string | undefined {
  return [...doneIn(plansIn(scope))].find((key) => !wasDone.has(key) && key !== keyOf(own));
}

function doneIn(plans: readonly LoadedPlan[]): Set<string> {
  const keys = plans.flatMap((loaded) =>
    loaded.plan.tasks.flatMap(({ id, state }) => (state === "done" ? keyOf({ loaded, id }) : [])),
  );
  return new Set(keys);
}

function closeFinishedPlans(scope: JobScope, call: Call): void {
  for (const { plan, path } of plansIn(scope)) {
    if (plan.status !== "active" || progressOf(plan.tasks).open > 0) continue;
    const { targets, project } = scopeOf([path], call);
    transact(project, call, (transaction) => {
      const loaded = loadValid(targets, call, "doubts")[0] as LoadedPlan;
      const change = new PlanChange(transaction, loaded, call);
      change.settleStatus();
      change.save();
    });
  }
}
