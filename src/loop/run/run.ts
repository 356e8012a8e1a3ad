import type { Call } from "../../store/call.ts";
import type { LoadedPlan } from "../../store/load.ts";
import { scopeOf, splitName } from "../../store/select.ts";
import { attempt } from "../../system/files.ts";
import { JobsRun } from "../jobs/jobs-run.ts";
import { progressFinder } from "../saved-work.ts";
import type { RunOptions, RunSummary } from "../types.ts";
import { beginLoop, withCap } from "./beginning.ts";
import { concludeWork } from "./conclusion.ts";
import { editedBookkeeping } from "./edited-bookkeeping.ts";
import { startingBranchOf } from "./git-requirements.ts";
import { resolveRunOptions } from "./options.ts";
import { clearKilledRuns } from "./orphans.ts";
import { Reporter } from "./reporter.ts";
import { asWorker, Session } from "./session.ts";
import { SingleRun } from "./single-run.ts";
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
  const resolved = resolveRunOptions(asked, project, call.cwd);
  const branch = startingBranchOf(project, call, resolved);
  // An orphaned agent may still be writing to the plan.
  const killed = clearKilledRuns(project, call);
  const jobs = resolved.jobs && branch ? new JobsRun(project, branch, call, resolved) : undefined;
  const checkStart = (plans: LoadedPlan[]) => jobs?.requireClean(plans);
  const { scope, plans } = beginLoop(named, given, name?.id, call, resolved, checkStart);
  const options = withCap(resolved, plans);

  // Where git fails, saving the user's work fails too, and says why.
  const edited = (project.git && attempt(() => editedBookkeeping(project, plans, call))) ?? [];
  const keys = plans.map(({ key }) => key);
  const isProgress = progressFinder(project, plans, edited);
  const session = new Session({
    kind: "run",
    project,
    keys,
    call,
    options,
    resume,
    killed,
    isProgress,
  });
  const reporter = new Reporter(session.parts.history, scope.baseline);
  const watcher = new Watcher(scope, session.parts.history);
  const parts = { ...session.parts, watcher, reporter, plans };
  const work = jobs ? jobs.workWith(parts) : new SingleRun({ ...parts, branch, edited });
  const driven = await session.drive((saved) => work.drive(saved));
  const findings = await concludeWork(driven, work, session, parts, branch);
  return session.end(name ? { ...findings, task: name.id } : findings);
}
