import { ask } from "../../actions/ask.ts";
import { faultLines } from "../../checker/base/diagnostic.ts";
import { refused } from "../../checker/base/errors.ts";
import { listOf } from "../../checker/base/words.ts";
import { requireWritable } from "../../checker/model/change.ts";
import { explain } from "../../checker/model/explain.ts";
import { type KnownTask, knownTasksOf } from "../../checker/model/identity.ts";
import type { Plan, Task, Verdict } from "../../checker/model/plan.ts";
import { progressOf } from "../../checker/model/progress.ts";
import { isClosed } from "../../checker/model/state.ts";
import { keepBaseline, provingCall, startingBaseline, voidReceipts } from "../../guard/baseline.ts";
import { withAdvice } from "../../guard/difference.ts";
import type { StartingBranch } from "../../snapshot/branch.ts";
import type { Call } from "../../store/call.ts";
import type { LoadedPlan } from "../../store/load.ts";
import { loadValid, type Scope, scopeOf, selectTask, splitName } from "../../store/select.ts";
import { transact } from "../../store/transaction.ts";
import { attempt } from "../../system/files.ts";
import { JobsRun } from "../jobs/jobs-run.ts";
import { madeNoProgress } from "../machine/state.ts";
import { progressFinder } from "../saved-work.ts";
import {
  closingWarnings,
  type LoopScope,
  pathsToWatch,
  planWarnings,
  type Situation,
} from "../situation.ts";
import type { RunOptions, RunSummary } from "../types.ts";
import { editedBookkeeping } from "./edited-bookkeeping.ts";
import { startingBranchOf } from "./git-requirements.ts";
import { type ResolvedRunOptions, resolveRunOptions } from "./options.ts";
import { clearKilledRuns } from "./orphans.ts";
import { Reporter } from "./reporter.ts";
import { asWorker, type Findings, Session } from "./session.ts";
import type { WorkParts } from "./single-run.ts";
import { type RunWork, SingleRun } from "./single-run.ts";
import { Watcher } from "./watcher.ts";

/** Starts a fresh agent for each task, until the files say to stop. `resume` is the command that does the same again. */
export async function runLoop(
  given: readonly string[],
  caller: Call,
  asked: RunOptions,
  resume: string,
): Promise<RunSummary> {
  const call = asWorker(caller);
  const name = asked.task === undefined ? undefined : splitName(asked.task, given[0], call);
  const named = scopeOf(name?.paths.length ? name.paths : given, call);
  const { project } = named;
  const options = resolveRunOptions(asked, project);
  const branch = startingBranchOf(project, call, options);
  // An orphaned agent may still be writing to the plan.
  const killed = clearKilledRuns(project, call);
  const jobs = options.jobs && branch ? new JobsRun(project, branch, call, options) : undefined;
  const checkStart = (plans: LoadedPlan[]) => jobs?.requireClean(plans);
  const { scope, plans } = beginLoop(named, given, name?.id, call, options, checkStart);

  // Where git fails, saving the user's work fails too, and says why.
  const edited = (project.git && attempt(() => editedBookkeeping(project, plans, call))) ?? [];
  const keys = plans.map(({ key }) => key);
  const isProgress = progressFinder(project, plans, edited);
  const session = new Session({ project, keys, call, options, resume, killed, isProgress });
  const reporter = new Reporter(session.parts.history, scope.baseline);
  const watcher = new Watcher(scope, session.parts.history);
  const parts = { ...session.parts, watcher, reporter, plans };
  const work = jobs ? jobs.workWith(parts) : new SingleRun({ ...parts, branch, edited });
  const findings = await carryOut(work, session, parts, branch);
  return session.end(name ? { ...findings, task: name.id } : findings);
}

async function carryOut(
  work: RunWork,
  session: Session,
  { watcher, reporter, turns }: WorkParts,
  branch: StartingBranch | undefined,
): Promise<Findings> {
  const driven = await session.drive((saved) => work.drive(saved));
  const last = await session.tidyUp(() => work.close());
  const ending = session.ending(driven === "done" && work.hasFailed ? "blocked" : driven);
  const isObstructed = branch?.obstacle !== undefined;
  const findings = findingsOf(ending, last ?? watcher.peek(), watcher.scope, isObstructed);
  if (ending === "blocked" && madeNoProgress(work.driver.state))
    findings.reasons.unshift(
      "Turns on two tasks in a row changed nothing, so the agent may not be working. The rest is left open.",
    );
  return {
    ...findings,
    iterations: turns.spending.turnsOfAllJobs ?? work.driver.state.iteration,
    finished: reporter.finished,
    reasons: [...findings.reasons, ...work.reasons],
    warnings: [...findings.warnings, ...work.warnings],
  };
}

/** Reads the plans, and keeps the baseline that the run holds them to. `only` is the id of `--task`. */
function beginLoop(
  { targets, project }: Scope,
  given: readonly string[],
  only: string | undefined,
  call: Call,
  options: ResolvedRunOptions,
  checkStart: (plans: LoadedPlan[]) => void,
): { scope: LoopScope; plans: LoadedPlan[] } {
  return transact(project, call, ({ writes }) => {
    const all = loadValid(targets, call);
    const chosen = only === undefined ? undefined : selectTask(all, only);
    const plans = chosen ? [chosen.loaded] : all;
    for (const { plan } of plans) {
      const open = plan.tasks.find(({ state }) => !isClosed(state));
      requireWritable(plan, open ?? null, "in_progress");
    }
    const focus = chosen && focusOn(chosen.loaded.plan, chosen.task);
    checkStart(plans);
    const baseline = startingBaseline(plans, options.accept, call);
    keepBaseline(writes, project, baseline);
    // A job does that in its own worktree.
    if (!options.jobs) for (const each of plans) voidReceipts(writes, each);
    const paths = focus ? plans.map(({ path }) => path) : pathsToWatch(given, plans);
    const proving = provingCall({ ...call, focus }, baseline.goals);
    return { scope: { paths, project, baseline, call: proving }, plans };
  });
}

function focusOn(plan: Plan, task: Task): KnownTask {
  const index = plan.tasks.indexOf(task);
  if (progressOf(plan.tasks).states[index] === "cancelled")
    throw refused(
      "illegal-move",
      `Cannot run ${task.id}: it is cancelled. Run "loopfile reopen" on it first.`,
    );
  return knownTasksOf(plan)[index] as KnownTask;
}

/** With `isObstructed` the work tree is not the run's any more, and its plan says nothing of the run. */
function findingsOf(
  ending: RunSummary["ending"],
  last: Situation,
  scope: LoopScope,
  isObstructed: boolean,
): Omit<Findings, "iterations" | "finished"> {
  if (isObstructed)
    return { ending, verdict: "blocked", reasons: [], warnings: [], diagnostics: [] };
  const advised = [...last.errors, ...[...last.weakened, ...last.cancelled].map(withAdvice)];
  // A run on one task may end as done, but the verdict is always that of the whole plan.
  const { verdict } = scope.call.focus
    ? ask(scope.paths, { ...scope.call, focus: undefined }).decision
    : last;
  const reasons = faultLines(advised);
  if (last.mail.length > 0)
    reasons.push(`Mail that asks for action is not acknowledged: ${listOf(last.mail)}`);
  reasons.push(...explain(last.answer.decision.planDecisions));
  return {
    ending,
    verdict: guardedVerdict(verdict, last),
    reasons,
    warnings: closingWarnings(last),
    diagnostics: [...advised, ...planWarnings(last), ...last.warnings()],
  };
}

/** The plan's own verdict does not know what it asked for when the loop began. */
function guardedVerdict(verdict: Verdict, { faults, cancelled }: Situation): Verdict {
  if (faults.length > 0) return "invalid";
  return verdict === "done" && cancelled.length > 0 ? "blocked" : verdict;
}
