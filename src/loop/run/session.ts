import { join } from "node:path";
import { formatDuration } from "../../checker/base/time.ts";
import { clip, oneLine } from "../../checker/base/words.ts";
import type { Ending } from "../../checker/model/state.ts";
import { escapeInvisible } from "../../checker/syntax/data.ts";
import { agentMarkOf } from "../../snapshot/agents-commits.ts";
import { RunStop } from "../../snapshot/branch.ts";
import { lossesInTurn } from "../../snapshot/users-work.ts";
import { type Call, RUN_PREFIX } from "../../store/call.ts";
import { type Project, usesGit } from "../../store/root.ts";
import type { StepLoop } from "../../store/step-schema.ts";
import { randomName, sleepUntil } from "../../system/environment.ts";
import { attempt, isInside, pathFrom, realPath, statOf } from "../../system/files.ts";
import { runShell } from "../../system/shell.ts";
import { newRunId, pruneRuns, Recorder, runsFolderOf } from "../history/recorder.ts";
import { lossesOf, SavedWork } from "../saved-work.ts";
import type { RunSummary } from "../types.ts";
import { describeOutage } from "./agent.ts";
import { describeUncounted } from "./budget.ts";
import type { ResolvedRunOptions } from "./options.ts";
import { type KilledRun, RunningSign } from "./orphans.ts";
import { Turns } from "./turns.ts";

const NOTICE_TIMEOUT_MS = 60_000;

/** What every run is made of, beside its plans. */
export interface RunParts {
  /** The name of its history. */
  id: string;
  options: ResolvedRunOptions;
  signal: AbortSignal;
  history: Recorder;
  turns: Turns;
}

/** What the next process of a loop on `step` needs in order to go on with its session. */
export type SuspendedSession = Pick<
  StepLoop,
  "history" | "began" | "turns" | "unignored" | "warnings"
>;

export interface SessionStart {
  kind: "run" | "step";
  earlier?: SuspendedSession | undefined;
  project: Project;
  /** Those of its plans. */
  keys: string[];
  call: Call;
  options: ResolvedRunOptions;
  resume: string;
  /** The killed runs that were cleared up before it. */
  killed: readonly KilledRun[];
  /** Tells the paths whose uncommitted changes are no work of the user's. */
  isProgress(path: string): boolean;
}

/** What only the work itself can say of how it went. */
export type Findings = Omit<RunSummary, "version" | "id" | "worker" | "milliseconds" | "resume">;

/** The caller under a name of its own, unless it has one. */
export function asWorker(caller: Call): Call {
  const worker = caller.worker ?? `${RUN_PREFIX}${process.pid}-${randomName().slice(0, 4)}`;
  return { ...caller, worker, holder: worker };
}

/**
 * What every run has around its work: a history, a sign that it runs, a copy of the user's
 * uncommitted work, a clock, the agent's turns and a summary.
 */
export class Session {
  readonly parts: RunParts;
  readonly #start: SessionStart;
  readonly #began: number;
  readonly #clock = new AbortController();
  readonly #sign: RunningSign;
  readonly #warnings: string[] = [];
  #saved: SavedWork | undefined;
  /** What ended the work, or else the tidying up after it. */
  #error: unknown;
  #hasTidyingFailed = false;

  constructor(start: SessionStart) {
    const { project, call, options, kind, earlier } = start;
    this.#start = start;
    this.#began = earlier?.began ?? Date.now();
    this.#warnings.push(...(earlier?.warnings ?? []));
    if (!earlier) pruneRuns(project);
    const id = earlier?.history ?? newRunId();
    const history = new Recorder(join(runsFolderOf(project), id), options.onEvent);
    const signal = AbortSignal.any([
      this.#clock.signal,
      ...(options.signal ? [options.signal] : []),
    ]);
    this.#sign = new RunningSign(project, call.holder, history.folder);
    const turns = new Turns(options, history, this.#sign, signal, agentMarkOf(id));
    turns.begun = earlier?.turns ?? 0;
    this.parts = { id, options, signal, history, turns };
    if (!statOf(history.folder)) {
      this.#recordStart();
      history.wasLost = earlier !== undefined;
    }
    // Between two calls of `step` no process runs, and that is no sign of a kill.
    if (kind === "run") this.#sign.put();
  }

  #recordStart(): void {
    const { project, keys, call, resume, kind } = this.#start;
    const { id, options, history } = this.parts;
    history.record({
      type: "start",
      id,
      kind,
      paths: keys,
      agent: options.agent ?? options.words[0],
      owner: kind === "run" ? this.#sign.owner : undefined,
      cwd: pathFrom(project.root, realPath(call.cwd)),
      resume,
    });
    if (options.starter) history.record({ type: "note", message: options.starter.permissions });
  }

  suspend(): SuspendedSession {
    const { id, turns } = this.parts;
    return {
      history: id,
      began: this.#began,
      turns: turns.begun,
      unignored: this.#saved?.ignored.knownBefore ?? [],
      warnings: [...new Set(this.#warnings)],
    };
  }

  /** Does the work until it ends, is interrupted or runs out of time. An error is kept for `end` to throw. */
  async drive(
    work: (saved: SavedWork | undefined) => Promise<Ending>,
  ): Promise<RunSummary["ending"]> {
    const { options, signal } = this.parts;
    const over = new AbortController();
    if (options.maxTime !== undefined)
      sleepUntil(this.#began + options.maxTime, AbortSignal.any([signal, over.signal])).then(
        () => this.#clock.abort(),
        () => {},
      );
    try {
      this.#saveUsersWork();
      return await work(this.#saved);
    } catch (error) {
      this.#error = error;
      if (options.signal?.aborted) return "interrupted";
      if (this.#clock.signal.aborted) return "budget";
      return error instanceof RunStop ? error.ending : "error";
    } finally {
      over.abort();
      this.parts.turns.removeScratch();
    }
  }

  #saveUsersWork(): void {
    const { project, killed, isProgress, earlier } = this.#start;
    const { id, history } = this.parts;
    for (const run of killed) {
      history.record({ type: "note", message: run.message });
      if (isInside(project.own, run.folder))
        this.#warnings.push(...lossesOf(project, run.id, isProgress));
    }
    if (!project.git) return;
    if (!usesGit(project)) {
      this.#warnings.push("Git is not installed, so your uncommitted work was not saved first.");
      return;
    }
    this.#saved = new SavedWork(project, project.git, id, earlier?.unignored);
    for (const message of this.#saved.notes) history.record({ type: "note", message });
    if (earlier) this.#reportLossesIn(project.git.top, earlier.turns);
  }

  /** For a turn of `step`. This comes before the loop itself sets anything aside. */
  #reportLossesIn(top: string, turn: number): void {
    const { id, history } = this.parts;
    const losses = attempt(() => lossesInTurn(top, id, turn, this.#start.isProgress)) ?? [];
    for (const { message, isDiscarded } of losses) {
      history.record({ type: "note", message });
      if (isDiscarded) this.#warnings.push(message);
    }
  }

  /** Runs what follows the work. A failure in it, as on a full disk, must not keep the run from its end. */
  async tidyUp<Result>(action: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await action();
    } catch (error) {
      this.#error ??= error;
      this.#hasTidyingFailed = true;
      return undefined;
    }
  }

  /** How the run ends, given how its work did. */
  ending(driven: RunSummary["ending"]): RunSummary["ending"] {
    if (!this.#hasTidyingFailed || driven === "interrupted" || driven === "budget") return driven;
    return this.#error instanceof RunStop ? this.#error.ending : "error";
  }

  async end(findings: Findings): Promise<RunSummary> {
    const { project, call, resume, isProgress } = this.#start;
    const { id, options, history, turns } = this.parts;
    const { ending } = findings;
    const cause = this.#causeOf(ending);
    const reasons = cause
      ? [cause, ...findings.reasons.filter((each) => each !== cause)]
      : findings.reasons;
    const ofUsersWork = [
      ...this.#warnings,
      ...(this.#saved ? lossesOf(project, id, isProgress, turns.lastEnd) : []),
      ...(this.#saved?.release() ?? []),
    ];
    // A run that ends with an error prints no summary.
    if (ending === "error")
      for (const message of ofUsersWork) history.record({ type: "note", message });
    const warnings = [...new Set([...ofUsersWork, ...findings.warnings])];
    if (history.failure) warnings.push(history.failure);
    const { uncounted } = turns.budget;
    if (uncounted) warnings.push(describeUncounted(uncounted));
    const facts = { id, worker: call.holder, milliseconds: Date.now() - this.#began, resume };
    const summary: RunSummary = {
      version: 1,
      ...facts,
      ...findings,
      ...turns.usage,
      ...(uncounted && { uncounted }),
      reasons,
      warnings,
    };
    history.record({ type: "end", ending, reasons, warnings });
    this.#sign.removeUnlessLeasing(call);
    await notify(options.onEnd, summary, call.cwd);
    if (ending === "error") throw this.#error;
    return summary;
  }

  #causeOf(ending: RunSummary["ending"]): string | undefined {
    const { options, turns } = this.parts;
    if (ending === "error" || this.#error instanceof RunStop) return (this.#error as Error).message;
    if (ending === "budget")
      return (
        turns.whySpent ??
        `The run has reached --max-time, which is ${formatDuration(options.maxTime ?? 0)}.`
      );
    const outage = ending === "agent-failed" ? turns.lastOutage : undefined;
    if (!outage) return undefined;
    const wouldPass = outage.fault?.passes && !outage.fault.isUnknown;
    const advice = wouldPass ? " A longer --retry-for would wait for it." : "";
    return describeOutage(options, outage) + advice;
  }
}

/** Runs `--on-end`, and adds a warning to the summary if that fails. */
export async function notify(
  command: string | undefined,
  summary: RunSummary,
  cwd: string,
): Promise<void> {
  if (!command) return;
  const input = `${escapeInvisible(JSON.stringify(summary))}\n`;
  const { ending, how, output } = await runShell({
    command,
    cwd,
    input,
    timeout: NOTICE_TIMEOUT_MS,
  });
  if (ending === "passed") return;
  const detail = output ? `: ${clip(oneLine(output), 300)}` : ".";
  summary.warnings.push(`The --on-end command ${how}${detail}`);
}
