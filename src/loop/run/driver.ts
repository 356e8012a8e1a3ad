import type { Ending } from "../../checker/model/state.ts";
import { advance } from "../machine/advance.ts";
import type { Effect, Observation } from "../machine/moves.ts";
import type { Policy } from "../machine/policy.ts";
import { type LoopState, START } from "../machine/state.ts";
import type { Turns } from "./turns.ts";

/** What carries out the loop machine's effects, and tells it what came of them. */
export interface Shell {
  look(): Observation | Promise<Observation>;
  /** Gives nothing where a look should follow. */
  perform(effect: Effect, state: LoopState): Promise<Observation | undefined>;
}

/** Runs the loop machine in this process, until it says to stop. */
export class Driver {
  /** It can still be read after an interruption or an error. */
  state: LoopState;
  readonly #policy: Policy;
  readonly #turns: Turns;

  constructor(policy: Policy, turns: Turns, state = START) {
    this.#policy = policy;
    this.#turns = turns;
    this.state = state;
  }

  async drive(shell: Shell, first?: Observation): Promise<Ending> {
    let seen = first;
    for (;;) {
      seen ??= await shell.look();
      const [state, effect] = advance(
        this.state,
        { ...seen, ...this.#turns.spending },
        this.#policy,
      );
      this.state = state;
      if (effect.kind === "stop") return effect.ending;
      seen = await shell.perform(effect, state);
    }
  }
}
