import { withAdvice } from "../../actions/guard.ts";
import { requireWritable } from "../../model/change.ts";
import { type Diagnostic, faultLines } from "../../model/diagnostic.ts";
import { usage } from "../../model/errors.ts";
import { explain } from "../../model/explain.ts";
import type { Verdict } from "../../model/plan.ts";
import { isClosed } from "../../model/state.ts";
import { listOf } from "../../model/words.ts";
import { type Call, RUN_PREFIX } from "../../project/call.ts";
import { loadValid, scopeOf } from "../../project/select.ts";
import { transact } from "../../state/transaction.ts";
import { randomName } from "../../system/environment.ts";
import { dropBaseline, keepBaseline, provingCall, startingBaseline, voidReceipts } from "../baseline.ts";
import { isArmed } from "../hook/armed.ts";
import type { Ending } from "../machine.ts";
import { runPolicy } from "../policy.ts";
import { closingWarnings, isSettled, pathsToWatch, planWarnings, type Situation } from "../situation.ts";
import { describeOutage, type Turn } from "./agent.ts";
import { Committer } from "./commit.ts";
import { RunEffects, type RunOptions } from "./effects.ts";
import { runSignOf } from "./sign.ts";

/** What `run --json` prints. */
export interface RunSummary {
  version: 1;
  ending: Ending | "interrupted";
  /** The plan's, as it is now. */
  verdict: Verdict;
  worker: string;
  iterations: number;
  finished: { id: string; title: string }[];
  /** What stopped the run, and what is stuck. */
  reasons: string[];
  /** What a person should know even if the plan is done: weakened tests, reworded tasks, accepted changes. */
  warnings: string[];
  diagnostics: Diagnostic[];
  milliseconds: number;
}

/** Starts a fresh agent for each task, until the files say to stop. */
export async function runLoop(given: readonly string[], caller: Call, options: RunOptions): Promise<RunSummary> {
  const began = Date.now();
  const worker = caller.worker ?? `${RUN_PREFIX}${process.pid}-${randomName().slice(0, 4)}`;
  const named = { ...caller, worker, holder: worker };
  const { targets, project } = scopeOf(given, named);
  if (options.commit && !project.git) throw usage("--commit needs a git repository, and this project is none.");
  const { baseline, loaded } = transact(project, named, ({ writes }) => {
    const loaded = loadValid(targets, named);
    for (const { plan } of loaded)
      requireWritable(plan, plan.tasks.find(({ state }) => !isClosed(state)) ?? null, "in_progress");
    const baseline = startingBaseline(loaded, options.accept, named);
    keepBaseline(writes, project, baseline);
    for (const each of loaded) voidReceipts(writes, each);
    writes.write(runSignOf(project, named), new Uint8Array());
    return { baseline, loaded };
  });
  const scope = { paths: pathsToWatch(given, loaded), project, baseline, call: provingCall(named, baseline.goals) };
  const committer = options.commit ? new Committer(project, loaded) : undefined;
  const effects = new RunEffects(scope, options, committer);

  let ending: RunSummary["ending"];
  let last: Situation;
  try {
    ending = await effects.drive(runPolicy(options));
  } catch (error) {
    if (!options.signal.aborted) throw error;
    ending = "interrupted";
  } finally {
    // What the last task was permitted to change is taken in while it is still the run's.
    effects.observe();
    effects.releaseAll();
    last = effects.observe();
    // An armed stop hook is held to the same baseline.
    const isOver = isSettled(last, effects.scope.call) && !isArmed(project);
    transact(project, { ...named, remote: undefined }, ({ writes }) => {
      (isOver ? dropBaseline : keepBaseline)(writes, project, effects.scope.baseline);
      writes.remove(runSignOf(project, named));
    });
  }

  const advised = [...last.errors, ...[...last.weakened, ...last.cancelled].map(withAdvice)];
  const verdict = last.verdict === "done" && last.cancelled.length > 0 ? "blocked" : last.verdict;
  return {
    version: 1,
    ending,
    verdict: last.faults.length > 0 ? "invalid" : verdict,
    worker,
    iterations: effects.state.iteration,
    finished: effects.achievements.finished,
    reasons: [
      ...(ending === "agent-failed" ? [describeOutage(options, effects.lastTurn as Turn)] : []),
      ...faultLines(advised),
      ...(committer?.failures ?? []),
      ...(last.mail.length > 0 ? [`Mail that asks for action is not acknowledged: ${listOf(last.mail)}`] : []),
      ...explain(last.answer.decision.planDecisions),
    ],
    warnings: closingWarnings(last),
    diagnostics: [...advised, ...planWarnings(last), ...last.warnings()],
    milliseconds: Date.now() - began,
  };
}
