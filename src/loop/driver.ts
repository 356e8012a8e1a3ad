import type { Ending } from "../checker/model/state.ts";
import { advance } from "./machine/advance.ts";
import type { Effect, Observation, Spending } from "./machine/moves.ts";
import type { Policy } from "./machine/policy.ts";
import { type LoopState, START } from "./machine/state.ts";

/** What carries out the loop machine's effects, and tells it what came of them. */
export interface Shell {
  look(): Observation | Promise<Observation>;
  /** Gives nothing where a look should follow. */
  perform(effect: Effect, state: LoopState): Promise<Observation | undefined>;
}

/**
 * The one way to run the loop machine. A run keeps its driver from start to end. The hook and `step`
 * make one for each call, from the state that they have stored, and store its state again.
 */
export class Driver {
  /** It can still be read after an interruption or an error. */
  state: LoopState;
  readonly #policy: Policy;
  readonly #meter: { readonly spending: Spending } | undefined;

  /** `meter` says what the loop has used up, for one that gives the turns itself. */
  constructor(policy: Policy, state: Partial<LoopState>, meter?: { readonly spending: Spending }) {
    this.#policy = policy;
    this.#meter = meter;
    this.state = { ...START, ...state };
  }

  /** Makes one move. */
  move(seen: Observation): Effect {
    const [state, effect] = advance(
      this.state,
      { ...seen, ...this.#meter?.spending },
      this.#policy,
    );
    this.state = state;
    return effect;
  }

  /** Makes moves until the machine says to stop. */
  async drive(shell: Shell, first?: Observation): Promise<Ending> {
    let seen = first;
    for (;;) {
      const effect = this.move(seen ?? (await shell.look()));
      if (effect.kind === "stop") return effect.ending;
      seen = await shell.perform(effect, this.state);
    }
  }
}
