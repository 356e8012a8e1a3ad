import { formatDuration } from "../checker/base/time.ts";
import { totalOf } from "../loop/history/read.ts";
import { DEFAULT_MAX_ITERATIONS } from "../loop/machine/policy.ts";
import { DEFAULT_MAX_WAIT_MS } from "../loop/run/options.ts";
import type { RunOptions, RunSummary } from "../loop/types.ts";
import { sleepUntil } from "../system/environment.ts";

/** Adds up the runs that one run on a queue is made of, and holds them to its limits together. */
export class Tally {
  readonly limits: RunOptions;
  readonly #began = Date.now();
  readonly #runs: RunSummary[] = [];
  #waited = 0;
  #reasons: string[] = [];

  constructor(limits: RunOptions) {
    this.limits = limits;
  }

  add(run: RunSummary): RunSummary {
    this.#runs.push(run);
    // A run knows only what was left of a budget.
    this.#reasons = run.ending === "budget" ? run.reasons.slice(1) : run.reasons;
    return run;
  }

  get #iterations(): number {
    return this.#runs.reduce((sum, { iterations }) => sum + iterations, 0);
  }

  /** What the runs have estimated. Where one could not, nothing is known to be left. */
  #uncounted(kind: "cost" | "tokens"): number {
    let sum = 0;
    for (const { uncounted } of this.#runs)
      sum += uncounted?.[kind] === null ? Infinity : (uncounted?.[kind] ?? 0);
    return sum;
  }

  /** The limits for the next run. */
  get left(): Pick<RunOptions, "maxIterations" | "maxCost" | "maxTokens" | "maxTime"> {
    const { maxIterations = DEFAULT_MAX_ITERATIONS, maxCost, maxTokens, maxTime } = this.limits;
    const { cost = 0, tokens: { input = 0, output = 0 } = {} } = totalOf(this.#runs);
    const usedTokens = input + output + this.#uncounted("tokens");
    return {
      maxIterations: maxIterations - this.#iterations,
      ...(maxCost !== undefined && { maxCost: maxCost - cost - this.#uncounted("cost") }),
      ...(maxTokens !== undefined && { maxTokens: maxTokens - usedTokens }),
      ...(maxTime !== undefined && { maxTime: this.#began + maxTime - Date.now() }),
    };
  }

  get spent(): "cap" | "budget" | undefined {
    const { maxIterations = 0, ...budgets } = this.left;
    if (Object.values(budgets).some((left) => left !== undefined && left <= 0)) return "budget";
    return maxIterations <= 0 ? "cap" : undefined;
  }

  /** Tells whoever watches the run. It belongs to none of the histories of the runs. */
  note(message: string): void {
    this.limits.onEvent?.({ version: 1, at: new Date().toISOString(), type: "note", message });
  }

  /** Pauses for another's lock. Gives the ending once that has taken too long. */
  async wait(ms: number, cause: string): Promise<"waiting" | "budget" | undefined> {
    const { maxWait = DEFAULT_MAX_WAIT_MS, signal = new AbortController().signal } = this.limits;
    if (this.#waited >= maxWait) return "waiting";
    if (this.spent === "budget") return "budget";
    const message = `Waiting, for at most ${formatDuration(maxWait)}: ${cause}`;
    if (this.#waited === 0) this.note(message);
    this.#waited += ms;
    return sleepUntil(Date.now() + ms, signal);
  }

  summary(
    ending: RunSummary["ending"],
    worker: string,
    resume: string,
  ): Omit<RunSummary, "verdict"> {
    const runs = this.#runs;
    const last = runs.at(-1);
    return {
      version: 1,
      id: last?.id ?? "",
      ending,
      worker: last?.worker ?? worker,
      milliseconds: Date.now() - this.#began,
      resume,
      iterations: this.#iterations,
      finished: runs.flatMap(({ finished }) => finished),
      ...totalOf(runs),
      reasons: [...this.#reasons],
      warnings: [...new Set(runs.flatMap(({ warnings }) => warnings))],
      diagnostics: last?.diagnostics ?? [],
    };
  }
}
