import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { formatDuration } from "../model/time.ts";
import { clip, oneLine } from "../model/words.ts";
import { ask } from "../store/ask.ts";
import type { Loaded } from "../store/load.ts";
import { type Exit, runProcess } from "../store/process-tree.ts";
import { treeFingerprint } from "./fingerprint.ts";
import type { Subject } from "./situation.ts";

export interface AgentOptions {
  command: readonly string[];
  /** In milliseconds: for each turn, and before the first retry of an agent that is down. */
  timeout: number | undefined;
  backoff: number;
  maxIterations: number;
  signal: AbortSignal;
  /** Takes a line of progress. */
  say(line: string): void;
  onOutput(text: string): void;
}

export type Turn = Exit & { changed: boolean };

const MOST_OUTAGES = 3;

/** The user's agent command: a fresh process for each turn. */
export class Agent {
  /** Turns taken. An outage is none. */
  turns = 0;
  lastOutage = "";
  #outages = 0;
  readonly #subject: Subject;
  readonly #options: AgentOptions;

  constructor(subject: Subject, options: AgentOptions) {
    this.#subject = subject;
    this.#options = options;
  }

  get isDown(): boolean {
    return this.#outages >= MOST_OUTAGES;
  }

  /** Gives how the turn ended and whether it changed anything; nothing after an outage, which no task is to blame for. */
  async turn(label: string, prompt: string, on?: { loaded: Loaded; id: string }): Promise<Turn | undefined> {
    const { command, timeout, backoff, maxIterations, signal, say, onOutput } = this.#options;
    const { call, paths } = this.#subject;
    const takesArgument = command.slice(1).some((word) => word.includes("{prompt}"));
    const before = this.#fingerprint(on);
    say(`[${this.turns + 1}/${maxIterations}] ${clip(oneLine(label), 200)}`);
    const exit = await runProcess({
      command: command.map((word, nth) =>
        nth > 0 ? word.replaceAll("{prompt}", () => prompt.replaceAll("\0", "")) : word,
      ),
      input: takesArgument ? undefined : prompt,
      cwd: call.cwd,
      env: {
        LOOPFILE_PLAN: on?.loaded.file ?? resolve(call.cwd, paths[0] ?? ""),
        LOOPFILE_TASK: on?.id ?? "",
        LOOPFILE_WORKER: call.holder,
        LOOPFILE_REMOTE: call.remote,
        LOOPFILE_RUN: "1",
      },
      timeout,
      signal,
      onOutput,
    });
    signal.throwIfAborted();
    const after = this.#fingerprint(on);
    // Beside other workers, nobody can say whose a change to the work tree is.
    const changed =
      before.plan !== after.plan ||
      (before.tree !== after.tree && (exit.ending === "passed" || (before.isAlone && after.isAlone)));
    if (exit.ending !== "not-started" && (exit.ending !== "failed" || changed)) {
      this.#outages = 0;
      this.turns++;
      return { ...exit, changed };
    }
    const lastLine = clip(oneLine(exit.output.split("\n").at(-1) ?? ""), 300);
    this.lastOutage = `The agent (${command[0]}) ${exit.how}${exit.ending === "failed" ? " and changed nothing" : ""}${lastLine ? `: ${lastLine}` : "."}`;
    const pause = backoff * 2 ** this.#outages++;
    say(this.isDown ? this.lastOutage : `${this.lastOutage} Trying again in ${formatDuration(pause)}.`);
    if (!this.isDown) await sleep(pause, undefined, { signal });
    return undefined;
  }

  /** Of the plan, only its soundness and the turn's own task count: other workers change the rest. */
  #fingerprint(on: { loaded: Loaded; id: string } | undefined): { tree: string; plan: string; isAlone: boolean } {
    const { project, paths, call } = this.#subject;
    const { loaded, decision } = ask(paths, { ...call, remote: undefined, verified: false });
    const { tasks = [] } = loaded.find(({ key }) => key === on?.loaded.key)?.plan ?? {};
    const task = tasks.find(({ id }) => id === on?.id);
    const plan = JSON.stringify([task?.state, task?.checks, tasks.length, decision.verdict === "invalid"]);
    const isAlone = decision.judgements.every(
      ({ plan, holds }) => ![...holds.keys()].some((index) => plan.tasks[index]?.state === "in_progress"),
    );
    return { tree: treeFingerprint(project, loaded), plan, isAlone };
  }
}
