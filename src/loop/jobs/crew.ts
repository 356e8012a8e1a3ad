import type { CheckFailure } from "../../actions/checks.ts";
import type { Ending } from "../../checker/model/state.ts";
import type { RunParts } from "../run/effects.ts";
import type { LoopScope } from "../situation.ts";
import type { Branch } from "./branch.ts";

/** What all jobs of a run share. */
export interface Crew {
  scope: LoopScope;
  parts: RunParts;
  branch: Branch;
  /** Lets one landing happen at a time. */
  inQueue<Result>(land: () => Promise<Result>): Promise<Result>;
  /** By task, why it was reopened, for its next prompt. */
  failures: Map<string, Setback>;
}

/** Why work did not land. `conflicts` are the files in which it was left out when it went back to the agent. */
export interface Setback extends CheckFailure {
  conflicts?: readonly string[];
}

/** `landed` names the tasks that its commit finished. `isRechecked`: every check has passed on that commit. */
export type JobResult = {
  ending: Ending;
  landed?: Achievement[];
  isRechecked?: boolean;
  wasBarren?: boolean;
  reason?: string;
};

export type Achievement = { id: string; title: string };
