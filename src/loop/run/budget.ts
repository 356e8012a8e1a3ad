import { plural } from "../../checker/base/words.ts";
import type { TurnUsage } from "../../hosts/usage.ts";
import type { RunSettings, Uncounted } from "../types.ts";

type Kind = "cost" | "tokens";
type Limits = Pick<RunSettings, "maxCost" | "maxTokens" | "jobs">;

/** One running turn's hold on the budget. */
export interface Allowance {
  isSet: boolean;
  /** In US dollars: the most that the turn may cost. */
  costLeft: number | undefined;
  /** Whether a budget is used up, with what the running turns have used so far. */
  isUsedUp(): boolean;
}

export const SHARE_USED_UP = "Its share of the budget is used up";

const FLAGS = { cost: "--max-cost", tokens: "--max-tokens" };
/** Hosts take no smaller budget, and would read the exponent in a smaller number wrongly. */
const LEAST_COST = 0.000001;

function amountOf({ cost, tokens }: TurnUsage, kind: Kind): number | undefined {
  return kind === "cost" ? cost : tokens && tokens.input + tokens.output;
}

function sumOf<Item>(items: readonly Item[], numberOf: (item: Item) => number): number {
  return items.reduce((sum, item) => sum + numberOf(item), 0);
}

function rounded(amount: number, kind: Kind): number {
  return kind === "cost" ? Number(amount.toFixed(9)) : Math.ceil(amount);
}

/**
 * Holds a run to `--max-cost` and `--max-tokens`. Nothing is taken as free: a step without a figure
 * counts as the average of those with one, and until there is such a step, no further turn is given.
 */
export class Budget {
  readonly #limits = new Map<Kind, number>();
  readonly #jobs: number;
  readonly #ended: TurnUsage[] = [];
  /** With the cost that each was allowed. */
  readonly #running = new Map<TurnUsage, number>();

  /** Once a share has been too small for a turn, each turn gets all that is left, and runs alone. */
  #isTight = false;
  #onClose: (() => void)[] = [];

  constructor({ maxCost, maxTokens, jobs = 1 }: Limits) {
    if (maxCost !== undefined) this.#limits.set("cost", maxCost);
    if (maxTokens !== undefined) this.#limits.set("tokens", maxTokens);
    this.#jobs = jobs;
  }

  /**
   * Begins a turn. Its `usage` is read again as the agent adds to it. It waits while the running turns
   * may need all that is left. `openTasks` is the most that could run at once.
   */
  async open(usage: TurnUsage, openTasks: number): Promise<Allowance> {
    while (this.#running.size > 0 && (this.#isTight || this.#shareOfCost(1) === LEAST_COST))
      await new Promise<void>((closed) => this.#onClose.push(closed));
    const costLeft = this.#shareOfCost(this.#isTight ? 1 : Math.min(this.#jobs, openTasks));
    this.#running.set(usage, costLeft ?? 0);
    const isUsedUp = () => [...this.#limits].some(([kind, most]) => this.#usedNow(kind) >= most);
    return { isSet: this.#limits.size > 0, costLeft, isUsedUp };
  }

  close(usage: TurnUsage): void {
    const share = this.#running.get(usage);
    if (share && (usage.cost ?? 0) >= share) this.#isTight = true;
    this.#running.delete(usage);
    this.#ended.push(usage);
    for (const closed of this.#onClose.splice(0)) closed();
  }

  /** Why no further turn may start, in words. */
  get spent(): string | undefined {
    for (const [kind, most] of this.#limits) {
      const estimate = this.#estimate(kind);
      if (estimate === undefined) return this.#whyUnknown(kind);
      const used = rounded(this.#usedNow(kind), kind);
      if (used < most) continue;
      const about = used > rounded(this.#reported(kind), kind) ? "about " : "";
      return kind === "cost"
        ? `The run has cost ${about}$${used}, and --max-cost is $${most}.`
        : `The run has used ${about}${used} tokens, and --max-tokens is ${most}.`;
    }
    return undefined;
  }

  /** What the budgets have counted beyond the agent's own figures. */
  get uncounted(): Uncounted | undefined {
    const kinds = [...this.#limits.keys()];
    const turns = this.#ended.filter((usage) => kinds.some((kind) => isPartial(usage, kind)));
    if (turns.length === 0) return undefined;
    const uncounted: Uncounted = { turns: turns.length };
    for (const kind of kinds) uncounted[kind] = this.#estimate(kind) ?? null;
    return uncounted;
  }

  /** Jobs share what is left, so that together they cannot spend more. */
  #shareOfCost(turnsAtOnce: number): number | undefined {
    const most = this.#limits.get("cost");
    if (most === undefined) return undefined;
    const spent = sumOf(this.#ended, ({ cost = 0 }) => cost) + (this.#estimate("cost") ?? 0);
    const promised = sumOf([...this.#running.values()], (cost) => cost);
    const share = (most - spent - promised) / Math.max(1, turnsAtOnce - this.#running.size);
    return Math.max(LEAST_COST, rounded(share, "cost"));
  }

  #reported(kind: Kind): number {
    return sumOf([...this.#ended, ...this.#running.keys()], (usage) => amountOf(usage, kind) ?? 0);
  }

  /** A running turn's cost is not estimated: a host either gives it as it goes, or keeps to its share. */
  #usedNow(kind: Kind): number {
    const running = kind === "tokens" ? [...this.#running.keys()] : [];
    const stepsAhead = sumOf(running, ({ coverage }) => coverage[kind].uncovered);
    const ahead = stepsAhead * (this.#averageStep(kind) ?? 0);
    return this.#reported(kind) + (this.#estimate(kind) ?? 0) + ahead;
  }

  #averageStep(kind: Kind): number | undefined {
    const counted = this.#ended.filter((usage) => (amountOf(usage, kind) ?? 0) > 0);
    if (counted.length === 0) return undefined;
    const steps = sumOf(counted, ({ coverage }) => Math.max(1, coverage[kind].covered));
    return sumOf(counted, (usage) => amountOf(usage, kind) ?? 0) / steps;
  }

  /** What the ended turns have used beyond their figures. Nothing if there is no telling. */
  #estimate(kind: Kind): number | undefined {
    if (this.#ended.some(({ hasUnseenWork }) => hasUnseenWork)) return undefined;
    const steps = sumOf(this.#ended, ({ coverage }) => coverage[kind].uncovered);
    if (steps === 0) return 0;
    const average = this.#averageStep(kind);
    return average === undefined ? undefined : rounded(steps * average, kind);
  }

  #whyUnknown(kind: Kind): string {
    const cannot = `${FLAGS[kind]} cannot be kept, so the run stops:`;
    if (this.#ended.some(({ hasUnseenWork }) => hasUnseenWork))
      return `${cannot} the agent does not say what its subagents use.`;
    const what = kind === "cost" ? "what a turn cost" : "how many tokens a turn used";
    const hasOnlyTokens = kind === "cost" && this.#averageStep("tokens") !== undefined;
    const advice = hasOnlyTokens ? " For a model without a known price, use --max-tokens." : "";
    return `${cannot} the agent did not say ${what}, and no other turn gives an estimate.${advice}`;
  }
}

function isPartial({ coverage, hasUnseenWork }: TurnUsage, kind: Kind): boolean {
  return hasUnseenWork || coverage[kind].uncovered > 0;
}

/** The warning for a run whose budget had to do without some figures. */
export function describeUncounted({ turns, cost, tokens }: Uncounted): string {
  const missed = `The agent did not say all that ${plural(turns, "turn")} used`;
  if (cost === null || tokens === null) return `${missed}, and that could not be estimated.`;
  const amounts = [cost ? `$${cost}` : [], tokens ? `${tokens} tokens` : []].flat();
  return `${missed}. The budget counts that as ${amounts.join(" and ")}, going by the rest.`;
}
