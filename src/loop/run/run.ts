import { ask } from "../../actions/ask.ts";
import { faultLines } from "../../checker/base/diagnostic.ts";
import { refused, usage } from "../../checker/base/errors.ts";
import { listOf } from "../../checker/base/words.ts";
import { requireWritable } from "../../checker/model/change.ts";
import { explain } from "../../checker/model/explain.ts";
import { type KnownTask, knownTasksOf } from "../../checker/model/identity.ts";
import type { Plan, Task, Verdict } from "../../checker/model/plan.ts";
import { progressOf } from "../../checker/model/progress.ts";
import { isClosed } from "../../checker/model/state.ts";
import {
  dropBaseline,
  keepBaseline,
  provingCall,
  startingBaseline,
  voidReceipts,
} from "../../guard/baseline.ts";
import { withAdvice } from "../../guard/difference.ts";
import type { Call } from "../../store/call.ts";
import type { Project } from "../../store/root.ts";
import { loadValid, scopeOf, selectTask, splitName } from "../../store/select.ts";
import { transact } from "../../store/transaction.ts";
import { env } from "../../system/environment.ts";
import type { Repository } from "../../system/repository.ts";
import { isArmed } from "../hook/loops.ts";
import { Branch } from "../jobs/branch.ts";
import { Scheduler } from "../jobs/scheduler.ts";
import { JobWorktree, strayWorkOf } from "../jobs/worktree.ts";
import { runPolicy, schedulerPolicy } from "../machine/policy.ts";
import { type LoopState, madeNoProgress } from "../machine/state.ts";
import {
  closingWarnings,
  isSettled,
  type LoopScope,
  pathsToWatch,
  planWarnings,
  type Situation,
} from "../situation.ts";
import type { RunOptions, RunSummary } from "../types.ts";
import { keyOf } from "./claims.ts";
import { Committer } from "./commit.ts";
import { Driver } from "./driver.ts";
import { RunEffects } from "./effects.ts";
import { type ResolvedRunOptions, resolveRunOptions } from "./options.ts";
import { clearKilledRuns } from "./orphans.ts";
import { Reporter } from "./reporter.ts";
import { asWorker, type Findings, Session } from "./session.ts";
import { SetAside } from "./set-aside.ts";
import { TaskFiles } from "./task-files.ts";
import { Watcher } from "./watcher.ts";

/** Starts a fresh agent for each task, until the files say to stop. `resume` is the command that does the same again. */
export async function runLoop(
  given: readonly string[],
  caller: Call,
  asked: RunOptions,
  resume: string,
): Promise<RunSummary> {
  const named = asWorker(caller);
  const name = asked.task === undefined ? undefined : splitName(asked.task, given[0], named);
  const { targets, project } = scopeOf(name?.paths.length ? name.paths : given, named);
  const options = resolveRunOptions(asked, project);
  // An orphaned agent may still be writing to the plan.
  const cleared = clearKilledRuns(project, named);
  const branch = options.jobs ? openBranch(project, named, options) : undefined;
  const { baseline, loaded, focus } = transact(project, named, ({ writes }) => {
    const all = loadValid(targets, named);
    const only = name && selectTask(all, name.id);
    const loaded = only ? [only.loaded] : all;
    for (const { plan } of loaded)
      requireWritable(
        plan,
        plan.tasks.find(({ state }) => !isClosed(state)) ?? null,
        "in_progress",
      );
    const focus = only && focusOn(only.loaded.plan, only.task);
    branch?.requireClean(project, loaded);
    const baseline = startingBaseline(loaded, options.accept, named);
    keepBaseline(writes, project, baseline);
    // A job does that in its own worktree.
    if (!branch) for (const each of loaded) voidReceipts(writes, each);
    return { baseline, loaded, focus };
  });
  const paths = focus ? loaded.map(({ path }) => path) : pathsToWatch(given, loaded);
  const scope = {
    paths,
    project,
    baseline,
    call: provingCall({ ...named, focus }, baseline.goals),
  };

  const committer = options.commit && !branch ? new Committer(project, loaded, named) : undefined;
  const setAside = options.setAside && !branch ? new SetAside(project, loaded) : undefined;
  const session = new Session(
    project,
    loaded.map(({ key }) => key),
    named,
    options,
    resume,
  );
  const { history, turns } = session.parts;
  const reporter = new Reporter(history, baseline);
  const watcher = new Watcher(scope, history);
  const files = new TaskFiles(session.parts, reporter, committer, setAside);
  const effects = new RunEffects({ ...session.parts, watcher, reporter, files });
  const scheduler = branch && new Scheduler({ ...session.parts, watcher, reporter, branch });
  const driver = new Driver(scheduler ? schedulerPolicy(options) : runPolicy(options), turns);
  for (const message of cleared) reporter.note(message);

  const ending = await session.drive(() => (scheduler ?? effects).driveWith(driver));
  const last = await close(effects, watcher);
  const findings = findingsOf(
    ending === "done" && committer?.failures.length ? "blocked" : ending,
    last,
    watcher.scope,
    driver.state,
  );
  findings.finished = reporter.finished;
  if (scheduler) findings.iterations = turns.count;
  findings.reasons.push(
    ...(committer?.failures ?? []),
    ...(scheduler?.reasons ?? []),
    ...(setAside?.notes ?? []),
  );
  findings.warnings.push(...(committer?.warnings ?? []));
  const claims = last.answer.loaded.flatMap((each) =>
    each.plan.tasks.map(({ id }) => keyOf({ loaded: each, id })),
  );
  if (branch && ending === "done" && !focus) findings.warnings.push(...strayWorkOf(branch, claims));
  return session.end({ ...findings, ...(name && { task: name.id }) });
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

function openBranch(project: Project, { remote }: Call, { push }: ResolvedRunOptions): Branch {
  if (push && remote === undefined) throw usage("--push needs --remote, to name where to.");
  if (env("LOOPFILE_DIR"))
    throw usage(
      "--jobs cannot be used with LOOPFILE_DIR, as each job needs a state folder of its own.",
    );
  const branch = new Branch(project.git as Repository, push ? remote : undefined);
  JobWorktree.recover(project, branch);
  return branch;
}

/** Gives back the run's tasks, and gives how things then stand. */
async function close(effects: RunEffects, watcher: Watcher): Promise<Situation> {
  // What the last task was permitted to change is taken in while it is still the run's.
  effects.observe();
  await effects.releaseAll();
  const last = effects.observe();
  const { project, call, baseline } = watcher.scope;
  // An armed stop hook is held to the same baseline.
  const isOver = isSettled(last, call) && !isArmed(project);
  transact(project, { ...call, remote: undefined }, ({ writes }) =>
    (isOver ? dropBaseline : keepBaseline)(writes, project, baseline),
  );
  return last;
}

function findingsOf(
  ending: RunSummary["ending"],
  last: Situation,
  scope: LoopScope,
  state: LoopState,
): Findings {
  const advised = [...last.errors, ...[...last.weakened, ...last.cancelled].map(withAdvice)];
  // A run on one task may end as done, but the verdict is always that of the whole plan.
  const { verdict } = scope.call.focus
    ? ask(scope.paths, { ...scope.call, focus: undefined }).decision
    : last;
  const reasons = faultLines(advised);
  if (ending === "blocked" && madeNoProgress(state))
    reasons.unshift(
      "Turns on two tasks in a row changed nothing, so the agent may not be working. The rest is left open.",
    );
  if (last.mail.length > 0)
    reasons.push(`Mail that asks for action is not acknowledged: ${listOf(last.mail)}`);
  reasons.push(...explain(last.answer.decision.planDecisions));
  return {
    ending,
    verdict: guardedVerdict(verdict, last),
    iterations: state.iteration,
    finished: [],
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
