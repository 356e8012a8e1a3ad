import type { Verdict } from "../../model/plan.ts";
import type { ActiveTask, Entry } from "./state.ts";

/** A queue after a command; `--json` prints it. */
export interface QueueReport {
  version: 1;
  path: string;
  verdict: Verdict;
  action: string | null;
  /** What to do or decide next, with the commands for it. */
  advice: string[];
  iteration: number;
  active: ActiveTask | null;
  queue: readonly Entry[];
  completed: readonly Entry[];
}
