import { resolve } from "node:path";
import { ask } from "../../actions/ask.ts";
import { NO_BASELINE } from "../../guard/baseline.ts";
import type { Call } from "../../store/call.ts";
import type { Project } from "../../store/root.ts";
import { pathFrom } from "../../system/files.ts";
import { Driver, type Shell } from "../driver.ts";
import { withLauncher } from "../launcher.ts";
import type { Effect, Observation } from "../machine/moves.ts";
import { runPolicy } from "../machine/policy.ts";
import { isOutage } from "../machine/turns.ts";
import { progressFinder } from "../saved-work.ts";
import type { LoopScope } from "../situation.ts";
import type { RunOptions, RunSummary } from "../types.ts";
import { resolveRunOptions, withDefaults } from "./options.ts";
import { clearKilledRuns } from "./orphans.ts";
import { asWorker, type RunParts, Session } from "./session.ts";
import type { Turn } from "./turns.ts";

/** Work for the agent that is no task of a plan, such as writing one. It is about one file. */
export interface FileRequest {
  title: string;
  /** The file, which the agent gets as `LOOPFILE_PLAN`. */
  path: string;
  prompt(program: string): string;
  /** What is wrong with the result, a line each. The agent is sent back to mend that. */
  faults(): string[];
}

/** The options for one part of a larger run, which uses no jobs and announces its own end. */
export function optionsOfPart(asked: RunOptions, project: Project): RunOptions {
  return {
    ...withDefaults(asked, project),
    noDefaults: true,
    jobs: undefined,
    setup: undefined,
    unordered: undefined,
    onEnd: "",
  };
}

/** Gives the agent turns until the result is sound. It ends as `invalid` if that stays faulty. */
export async function runFileRequest(
  request: FileRequest,
  project: Project,
  caller: Call,
  asked: RunOptions,
  resume: string,
): Promise<RunSummary> {
  // No task is finished, so there is nothing to commit or to set aside.
  const withoutTasks = { ...optionsOfPart(asked, project), commit: false, setAside: false };
  const options = resolveRunOptions(withoutTasks, project, caller.cwd);
  const call = withLauncher(asWorker(caller), project);
  const killed = clearKilledRuns(project, call);
  const key = pathFrom(project.root, resolve(call.cwd, request.path));
  const isProgress = progressFinder(project, [{ file: resolve(call.cwd, request.path) }], []);
  const session = new Session({
    kind: "run",
    project,
    keys: [key],
    call,
    options,
    resume,
    killed,
    isProgress,
  });

  const scope = { paths: [request.path], project, baseline: NO_BASELINE, call };
  const shell = new RequestShell(request, scope, session.parts);
  const driver = new Driver(runPolicy(options), {}, session.parts.turns);
  const ending = await session.drive(() => driver.drive(shell));
  const { verdict, diagnostics } = ask([request.path], call).decision;
  return session.end({
    ending,
    verdict,
    iterations: driver.state.iteration,
    finished: [],
    reasons: shell.faults,
    warnings: [],
    diagnostics,
  });
}

class RequestShell implements Shell {
  faults: string[] = [];
  readonly #request: FileRequest;
  readonly #scope: LoopScope;
  readonly #parts: RunParts;
  /** The last turn, until its result has been looked at. */
  #turn: Turn | undefined;

  constructor(request: FileRequest, scope: LoopScope, parts: RunParts) {
    this.#request = request;
    this.#scope = scope;
    this.#parts = parts;
  }

  look(): Observation {
    const turn = this.#turn;
    this.#turn = undefined;
    if (!turn || isOutage(turn)) return { kind: "result", result: "none" };
    this.faults = this.#request.faults();
    const [fault] = this.faults;
    this.#parts.history.record({
      type: "outcome",
      turn: turn.number,
      outcome: fault ? "open" : "done",
      message: `${this.#request.title}: ${fault ?? "done."}`,
    });
    return { kind: "result", result: fault ? "faulty" : "sound" };
  }

  async perform(effect: Effect): Promise<Observation | undefined> {
    const { turns } = this.#parts;
    if (effect.kind === "back-off") return turns.backOff(this.#turn as Turn, effect.ms);
    if (effect.kind !== "send") return undefined;
    const about = { task: undefined, title: this.#request.title };
    this.#turn = await turns.take(this.#scope, about, this.#prompt());
    return { kind: "turn", ...this.#turn, now: Date.now() };
  }

  #prompt(): string {
    const prompt = this.#request.prompt(this.#scope.call.program ?? "loopfile");
    if (this.faults.length === 0) return prompt;
    const list = this.faults.map((fault) => `- ${fault}`).join("\n");
    return `${prompt}\n## Your last try was sent back\n\nMend this:\n\n${list}\n`;
  }
}
