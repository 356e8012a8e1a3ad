export interface Tokens {
  /** With those that were read from a cache or written to it. */
  input: number;
  output: number;
}

/**
 * How much of a turn one kind of figure covers, in steps. A step is something that the model said,
 * or a tool that it called.
 */
export class Coverage {
  covered = 0;
  #missed = 0;
  /** The steps since the last figure. */
  #recent = 0;

  /** The steps that no figure covers. */
  get uncovered(): number {
    return this.#missed + this.#recent;
  }

  addStep(): void {
    this.#recent++;
  }

  /** A figure has come for the recent steps. */
  coverRecent(): void {
    this.covered += this.#recent;
    this.#recent = 0;
  }

  /** No figure will come for the recent steps. */
  missRecent(): void {
    this.#missed += Math.max(1, this.#recent);
    this.#recent = 0;
  }
}

/** What a turn has used, as far as its agent has said, and how much that leaves out. */
export class TurnUsage {
  tokens: Tokens | undefined;
  cost: number | undefined;
  steps = 0;
  readonly coverage = { tokens: new Coverage(), cost: new Coverage() };
  /** Whether work of an unknown size has gone uncounted, such as a subagent's. */
  hasUnseenWork = false;

  addStep(): void {
    this.steps++;
    this.coverage.tokens.addStep();
    this.coverage.cost.addStep();
  }

  /** For a turn that has shown no step. It counts as one, in each kind that it has no figure for. */
  addUnseenStep(): void {
    if (!this.tokens) this.coverage.tokens.missRecent();
    if (this.cost === undefined) this.coverage.cost.missRecent();
  }

  /** The counts are as a host gave them, so some may be missing. */
  addTokens(input: readonly unknown[], output: readonly unknown[]): void {
    if (![...input, ...output].some((count) => typeof count === "number")) return;
    const sum = (counts: readonly unknown[]) =>
      counts.reduce<number>((total, count) => total + (Number(count) || 0), 0);
    this.tokens = {
      input: sum([this.tokens?.input, ...input]),
      output: sum([this.tokens?.output, ...output]),
    };
    this.coverage.tokens.coverRecent();
  }

  addCost(dollars: number): void {
    this.cost = (this.cost ?? 0) + dollars;
    this.coverage.cost.coverRecent();
  }

  /** Hosts give the cost 0 for a model whose price they do not know, so that is no figure. */
  addHostsCost(dollars: unknown): void {
    if (typeof dollars === "number" && dollars > 0) this.addCost(dollars);
    else if (this.tokens?.input) this.coverage.cost.missRecent();
  }
}
