import { join } from "node:path";
import { withAdvice } from "../../actions/guard.ts";
import type { RunOptions, RunSummary } from "../../api/run.ts";
import { requireWritable } from "../../model/change.ts";
import { faultLines } from "../../model/diagnostic.ts";
import { usage } from "../../model/errors.ts";
import { explain } from "../../model/explain.ts";
import { isClosed } from "../../model/state.ts";
import { formatDuration } from "../../model/time.ts";
import { clip, listOf, oneLine } from "../../model/words.ts";
import { type Call, RUN_PREFIX } from "../../project/call.ts";
import type { Project } from "../../project/root.ts";
import { loadValid, scopeOf } from "../../project/select.ts";
import { transact } from "../../state/transaction.ts";
import { escapeInvisible } from "../../syntax/data.ts";
import { env, randomName, sleepUntil } from "../../system/environment.ts";
import { pathFrom, realPath } from "../../system/files.ts";
import { runProcess } from "../../system/processes.ts";
import type { Repository } from "../../system/repository.ts";
import { maskedCommand } from "../../system/secrets.ts";
import { dropBaseline, keepBaseline, provingCall, startingBaseline, voidReceipts } from "../baseline.ts";
import { newRunId, pruneRuns, Recorder, runsFolderOf } from "../history/recorder.ts";
import { isArmed } from "../hook/loops.ts";
import { Branch } from "../jobs/branch.ts";
import { Scheduler, strayWorkOf } from "../jobs/scheduler.ts";
import { JobWorktree } from "../jobs/worktree.ts";
import { isBarren } from "../machine.ts";
import { runPolicy } from "../policy.ts";
import { closingWarnings, isSettled, pathsToWatch, planWarnings, type Situation } from "../situation.ts";
import { describeOutage } from "./agent.ts";
import { Committer } from "./commit.ts";
import { RunEffects, type RunParts } from "./effects.ts";
import { keyOf } from "./leases.ts";
import { type RunPlan, settle } from "./options.ts";
import { clearKilledRuns, RunningSign } from "./orphans.ts";
import { SetAside } from "./set-aside.ts";
import { Turns } from "./turns.ts";

const NOTICE_TIMEOUT_MS = 60_000;

/** Starts a fresh agent for each task, until the files say to stop. `resume` is the command that does the same again. */
export async function runLoop(
  given: readonly string[],
  caller: Call,
  asked: RunOptions,
  resume = commandLike(given, asked),
): Promise<RunSummary> {
  const began = Date.now();
  const worker = caller.worker ?? `${RUN_PREFIX}${process.pid}-${randomName().slice(0, 4)}`;
  const named = { ...caller, worker, holder: worker };
  const { targets, project } = scopeOf(given, named);
  const options = settle(asked, project);
  // An orphaned agent may still be writing to the plan.
  const cleared = clearKilledRuns(project, named);
  const branch = options.jobs ? openBranch(project, named, options) : undefined;
  const { baseline, loaded } = transact(project, named, ({ writes }) => {
    const loaded = loadValid(targets, named);
    for (const { plan } of loaded)
      requireWritable(plan, plan.tasks.find(({ state }) => !isClosed(state)) ?? null, "in_progress");
    branch?.requireClean(project, loaded);
    const baseline = startingBaseline(loaded, options.accept, named);
    keepBaseline(writes, project, baseline);
    // A job does that in its own worktree.
    if (!branch) for (const each of loaded) voidReceipts(writes, each);
    return { baseline, loaded };
  });
  const scope = { paths: pathsToWatch(given, loaded), project, baseline, call: provingCall(named, baseline.goals) };

  pruneRuns(project);
  const id = newRunId();
  const history = new Recorder(join(runsFolderOf(project), id), options.onEvent);
  const sign = new RunningSign(project, worker, history.folder);
  const clock = new AbortController();
  const signal = AbortSignal.any([clock.signal, ...(options.signal ? [options.signal] : [])]);
  const turns = new Turns(options, history, sign, signal);
  const committer = options.commit && !branch ? new Committer(project, loaded, named) : undefined;
  const setAside = options.setAside && !branch ? new SetAside(project, loaded) : undefined;
  const parts = { options, signal, history, turns, committer, setAside };
  const effects = new RunEffects(scope, parts);
  const scheduler = branch && new Scheduler(effects, parts, branch);
  const [paths, cwd] = [loaded.map(({ key }) => key), pathFrom(project.root, realPath(named.cwd))];
  history.record({
    type: "start",
    id,
    kind: "run",
    paths,
    agent: options.agent ?? options.words[0],
    owner: sign.owner,
    cwd,
    resume,
  });
  for (const message of cleared) history.record({ type: "note", message });
  sign.put();
  if (options.maxTime !== undefined)
    sleepUntil(began + options.maxTime, signal).then(
      () => clock.abort(),
      () => {},
    );

  let ending: RunSummary["ending"];
  let error: unknown;
  try {
    ending = await (scheduler ? scheduler.drive() : effects.drive(runPolicy(options)));
  } catch (thrown) {
    ending = options.signal?.aborted ? "interrupted" : clock.signal.aborted ? "budget" : "error";
    error = thrown;
  }
  const last = await close(effects).finally(() => clock.abort());
  if (ending === "done" && committer?.failures.length) ending = "blocked";
  const facts = {
    version: 1 as const,
    id,
    ending,
    worker,
    milliseconds: Date.now() - began,
    resume,
  };
  const summary = { ...facts, ...findingsOf(ending, last, effects, parts, scheduler) };
  if (branch && ending === "done")
    summary.warnings.push(
      ...strayWorkOf(
        branch,
        last.answer.loaded.flatMap((each) => each.plan.tasks.map(({ id }) => keyOf({ loaded: each, id }))),
      ),
    );
  if (ending === "error") summary.reasons.unshift((error as Error).message);
  history.record({ type: "end", ending, reasons: summary.reasons, warnings: summary.warnings });
  sign.remove();
  if (options.onEnd) summary.warnings.push(...(await notify(options.onEnd, summary, named.cwd)));
  if (ending === "error") throw error;
  return summary;
}

function openBranch(project: Project, { remote }: Call, { push }: RunPlan): Branch {
  if (push && remote === undefined) throw usage("--push needs --remote, to name where to.");
  if (env("LOOPFILE_DIR"))
    throw usage("--jobs cannot be used with LOOPFILE_DIR, as each job needs a state folder of its own.");
  const branch = new Branch(project.git as Repository, push ? remote : undefined);
  JobWorktree.recover(project, branch);
  return branch;
}

function commandLike(paths: readonly string[], { agent, command = [] }: RunOptions): string {
  const words = [...paths, ...(agent ? ["--agent", agent] : []), ...(command.length > 0 ? ["--", ...command] : [])];
  return maskedCommand(["loopfile", "run", ...words]);
}

/** Gives back the run's tasks, and gives how things then stand. */
async function close(effects: RunEffects): Promise<Situation> {
  // What the last task was permitted to change is taken in while it is still the run's.
  effects.observe();
  await effects.releaseAll();
  const last = effects.observe();
  const { project, call, baseline } = effects.scope;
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
  { state, achievements }: RunEffects,
  parts: RunParts,
  scheduler: Scheduler | undefined,
) {
  const { turns, history, committer, setAside } = parts;
  const advised = [...last.errors, ...[...last.weakened, ...last.cancelled].map(withAdvice)];
  const verdict = last.verdict === "done" && last.cancelled.length > 0 ? "blocked" : last.verdict;
  return {
    verdict: last.faults.length > 0 ? ("invalid" as const) : verdict,
    iterations: scheduler ? turns.count : state.iteration,
    finished: (scheduler ?? achievements).finished,
    ...turns.usage,
    reasons: [
      ...[causeOfEnding(ending, scheduler ? scheduler.barrenTasks > 1 : isBarren(state), parts) ?? []].flat(),
      ...faultLines(advised),
      ...(committer?.failures ?? []),
      ...(scheduler?.reasons ?? []),
      ...(last.mail.length > 0 ? [`Mail that asks for action is not acknowledged: ${listOf(last.mail)}`] : []),
      ...explain(last.answer.decision.planDecisions),
      ...(setAside?.notes ?? []),
    ],
    warnings: [
      ...closingWarnings(last),
      ...(committer?.warnings ?? []),
      ...[history.failure ?? [], turns.uncounted ?? []].flat(),
    ],
    diagnostics: [...advised, ...planWarnings(last), ...last.warnings()],
  };
}

function causeOfEnding(
  ending: RunSummary["ending"],
  wasBarren: boolean,
  { options, turns }: RunParts,
): string | undefined {
  if (ending === "budget")
    return turns.spent ?? `The run has reached --max-time, which is ${formatDuration(options.maxTime ?? 0)}.`;
  if (ending === "agent-failed" && turns.lastOutage)
    return (
      describeOutage(options, turns.lastOutage) +
      (turns.lastOutage.fault?.passes ? " A longer --retry-for would wait for it." : "")
    );
  return ending === "blocked" && wasBarren
    ? "Turns on two tasks in a row changed nothing, so the agent may not be working. The rest is left open."
    : undefined;
}

/** Gives a warning if the command fails. */
async function notify(command: string, summary: RunSummary, cwd: string): Promise<string[]> {
  const { ending, how, output } = await runProcess({
    command,
    cwd,
    input: `${escapeInvisible(JSON.stringify(summary))}\n`,
    timeout: NOTICE_TIMEOUT_MS,
  });
  return ending === "passed" ? [] : [`The --on-end command ${how}${output ? `: ${clip(oneLine(output), 300)}` : "."}`];
}
