import { join } from "node:path";
import { formatDuration } from "../../checker/base/time.ts";
import { clip, oneLine } from "../../checker/base/words.ts";
import type { Ending } from "../../checker/model/state.ts";
import { escapeInvisible } from "../../checker/syntax/data.ts";
import { type Call, RUN_PREFIX } from "../../store/call.ts";
import type { Project } from "../../store/root.ts";
import { randomName, sleepUntil } from "../../system/environment.ts";
import { pathFrom, realPath } from "../../system/files.ts";
import { runShell } from "../../system/shell.ts";
import { newRunId, pruneRuns, Recorder, runsFolderOf } from "../history/recorder.ts";
import type { RunSummary } from "../types.ts";
import { describeOutage } from "./agent.ts";
import type { ResolvedRunOptions } from "./options.ts";
import { RunningSign } from "./orphans.ts";
import { Turns } from "./turns.ts";

const NOTICE_TIMEOUT_MS = 60_000;

/** What every run is made of, beside its plans. */
export interface RunParts {
  options: ResolvedRunOptions;
  signal: AbortSignal;
  history: Recorder;
  turns: Turns;
}

/** What only the work itself can say of how it went. */
export type Findings = Omit<RunSummary, "version" | "id" | "worker" | "milliseconds" | "resume">;

/** The caller under a name of its own, unless it has one. */
export function asWorker(caller: Call): Call {
  const worker = caller.worker ?? `${RUN_PREFIX}${process.pid}-${randomName().slice(0, 4)}`;
  return { ...caller, worker, holder: worker };
}

/** What every run has around its work: a history, a sign that it runs, a clock, the agent's turns and a summary. */
export class Session {
  readonly parts: RunParts;
  readonly #began = Date.now();
  readonly #id = newRunId();
  readonly #clock = new AbortController();
  readonly #sign: RunningSign;
  readonly #call: Call;
  readonly #resume: string;
  #error: unknown;

  /** `paths` are the keys of its plans. */
  constructor(
    project: Project,
    paths: string[],
    call: Call,
    options: ResolvedRunOptions,
    resume: string,
  ) {
    pruneRuns(project);
    const history = new Recorder(join(runsFolderOf(project), this.#id), options.onEvent);
    const signal = AbortSignal.any([
      this.#clock.signal,
      ...(options.signal ? [options.signal] : []),
    ]);
    this.#call = call;
    this.#resume = resume;
    this.#sign = new RunningSign(project, call.holder, history.folder);
    this.parts = {
      options,
      signal,
      history,
      turns: new Turns(options, history, this.#sign, signal),
    };
    const [agent, cwd] = [
      options.agent ?? options.words[0],
      pathFrom(project.root, realPath(call.cwd)),
    ];
    history.record({
      type: "start",
      id: this.#id,
      kind: "run",
      paths,
      agent,
      owner: this.#sign.owner,
      cwd,
      resume,
    });
    this.#sign.put();
  }

  /** Does the work until it ends, is interrupted or runs out of time. An error is kept for `end` to throw. */
  async drive(work: () => Promise<Ending>): Promise<RunSummary["ending"]> {
    const { options, signal } = this.parts;
    const over = new AbortController();
    if (options.maxTime !== undefined)
      sleepUntil(this.#began + options.maxTime, AbortSignal.any([signal, over.signal])).then(
        () => this.#clock.abort(),
        () => {},
      );
    try {
      return await work();
    } catch (error) {
      this.#error = error;
      if (options.signal?.aborted) return "interrupted";
      return this.#clock.signal.aborted ? "budget" : "error";
    } finally {
      over.abort();
    }
  }

  async end(findings: Findings): Promise<RunSummary> {
    const { options, history, turns } = this.parts;
    const { ending } = findings;
    const cause = this.#causeOf(ending);
    const reasons = cause ? [cause, ...findings.reasons] : findings.reasons;
    const warnings = [...findings.warnings];
    if (history.failure) warnings.push(history.failure);
    if (turns.uncounted) warnings.push(turns.uncounted);
    const facts = {
      id: this.#id,
      worker: this.#call.holder,
      milliseconds: Date.now() - this.#began,
      resume: this.#resume,
    };
    const summary: RunSummary = {
      version: 1,
      ...facts,
      ...findings,
      ...turns.usage,
      reasons,
      warnings,
    };
    history.record({ type: "end", ending, reasons, warnings });
    this.#sign.remove();
    await notify(options.onEnd, summary, this.#call.cwd);
    if (ending === "error") throw this.#error;
    return summary;
  }

  #causeOf(ending: RunSummary["ending"]): string | undefined {
    const { options, turns } = this.parts;
    if (ending === "error") return (this.#error as Error).message;
    if (ending === "budget")
      return (
        turns.spent ??
        `The run has reached --max-time, which is ${formatDuration(options.maxTime ?? 0)}.`
      );
    const outage = ending === "agent-failed" ? turns.lastOutage : undefined;
    return (
      outage &&
      describeOutage(options, outage) +
        (outage.fault?.passes ? " A longer --retry-for would wait for it." : "")
    );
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
  if (ending !== "passed")
    summary.warnings.push(
      `The --on-end command ${how}${output ? `: ${clip(oneLine(output), 300)}` : "."}`,
    );
}
