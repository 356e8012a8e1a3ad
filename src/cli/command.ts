import type { Arguments } from "./arguments.ts";
import type { Syntax } from "./syntax.ts";

/** The parsing, the help, the completions and the reference page are all made from this. */
export interface Command extends Syntax {
  summary: string;
  details?: string;
  example: string;
  /** Gives the exit code. */
  run(args: Arguments): number | Promise<number>;
}

/** Commands that are loaded together. A name may stand for a family, as `team` does for `team send`. */
export interface Group {
  title: string;
  names: string[];
  load(): Promise<Readonly<Record<string, Command>>>;
}
