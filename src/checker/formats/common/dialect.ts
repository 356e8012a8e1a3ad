import type { State } from "../../model/state.ts";

/** A format's own status words by state. The first is the one it writes by default. */
export type Dialect = Readonly<Record<State, readonly string[]>>;

export const USUAL_DIALECT: Dialect = {
  todo: ["pending"],
  in_progress: ["in_progress"],
  blocked: ["blocked"],
  done: ["done"],
  cancelled: ["cancelled"],
};
