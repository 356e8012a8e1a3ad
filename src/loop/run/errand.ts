import { resolve } from "node:path";
import { ask } from "../../actions/ask.ts";
import type { Ending } from "../../checker/model/state.ts";
import { NO_BASELINE } from "../../guard/baseline.ts";
import type { Call } from "../../store/call.ts";
import type { Project } from "../../store/root.ts";
import { pathFrom } from "../../system/files.ts";
import { withLauncher } from "../launcher.ts";
import { advance, type LoopState, START } from "../machine.ts";
import { runPolicy } from "../policy.ts";
import type { RunOptions, RunSummary } from "../types.ts";
import { type ResolvedRunOptions, resolveRunOptions, withDefaults } from "./options.ts";
import { clearKilledRuns } from "./orphans.ts";
import { asWorker, Session } from "./session.ts";

/** Work for the agent that is no task of a plan, such as writing one. */
export interface Errand {
  title: string;
  /** The file that the agent gets as `LOOPFILE_PLAN`. */
  path: string;
  prompt(program: string): string;
  /** What is wrong with the result, a line each. The agent is sent back to mend that. */
  faults(): string[];
}

/** Runs an errand as a loop that has only its result to mend. It ends as `invalid` if that stays wrong. */
export async function runErrand(
  errand: Errand,
  project: Project,
  caller: Call,
  options: ResolvedRunOptions,
  resume: string,
): Promise<RunSummary> {
  const call = withLauncher(asWorker(caller), project);
  const scope = { paths: [errand.path], project, baseline: NO_BASELINE, call };
  const cleared = clearKilledRuns(project, call);
  const session = new Session(
    project,
    [pathFrom(project.root, resolve(call.cwd, errand.path))],
    call,
    options,
    resume,
  );
  const { turns, history } = session.parts;
  for (const message of cleared) history.record({ type: "note", message });
  const policy = runPolicy(options);
  let state: LoopState = START;
  let faults: string[] = [];

  const take = async (): Promise<Ending | undefined> => {
    const list = faults.map((fault) => `- ${fault}`).join("\n");
    const prompt =
      errand.prompt(call.program ?? "loopfile") +
      (list && `\n## Your last try was sent back\n\nMend this:\n\n${list}\n`);
    for (;;) {
      if (turns.spent) return "budget";
      const turn = await turns.take(scope, { task: undefined, title: errand.title }, prompt);
      const [next, effect] = advance(state, { kind: "turn", ...turn, now: Date.now() }, policy);
      state = next;
      if (effect.kind === "stop") return effect.ending;
      if (effect.kind !== "back-off") return undefined;
      await turns.backOff(turn, effect.ms);
    }
  };
  const ending = await session.drive(async () => {
    for (;;) {
      const stopped = await take();
      if (stopped) return stopped;
      faults = errand.faults();
      const message =
        faults.length > 0 ? `${errand.title}: ${faults[0]}` : `${errand.title}: done.`;
      history.record({
        type: "outcome",
        turn: turns.last?.number,
        outcome: faults.length > 0 ? "open" : "done",
        message,
      });
      if (faults.length === 0) return "done";
      const signs = { hasFaults: true, hasCancellations: false, hasMail: false };
      const [next, effect] = advance(
        state,
        { kind: "look", now: Date.now(), verdict: "invalid", ...signs },
        policy,
      );
      state = next;
      if (effect.kind === "stop") return effect.ending;
    }
  });
  const { verdict, diagnostics } = ask([errand.path], call).decision;
  return session.end({
    ending,
    verdict,
    iterations: state.iteration,
    finished: [],
    reasons: faults,
    warnings: [],
    diagnostics,
  });
}

/** An errand finishes no task, so the defaults that are about tasks do not apply. */
export function errandOptions(asked: RunOptions, project: Project): ResolvedRunOptions {
  const options = {
    ...withDefaults(asked, project),
    commit: false,
    setAside: false,
    onEnd: "",
    noDefaults: true,
  };
  return resolveRunOptions(
    { ...options, jobs: undefined, setup: undefined, unordered: undefined },
    project,
  );
}
