import type { CheckFailure } from "../../actions/checks.ts";
import type { Ending } from "../../checker/model/state.ts";
import type { Claim } from "../run/claims.ts";
import type { Reporter } from "../run/reporter.ts";
import type { RunParts } from "../run/session.ts";
import type { Watcher } from "../run/watcher.ts";
import type { Branch } from "./branch.ts";

/** What all jobs of a run share. */
export interface Crew extends RunParts {
  /** Of the plans in the user's own work tree. */
  watcher: Watcher;
  reporter: Reporter;
  branch: Branch;
  /** For the run's summary. */
  warnings: string[];
  /** Lets one landing happen at a time. */
  inQueue<Result>(land: () => Promise<Result>): Promise<Result>;
  /** By task, why it was reopened, for its next prompt. */
  failures: Map<string, Setback>;
}

/** Why work did not land. */
export interface Setback extends CheckFailure {
  /** The files in which the work was left out when it went back to the agent. */
  conflicts?: readonly string[];
}

export interface JobResult {
  ending: Ending;
  /** The tasks that its commit finished. */
  landed?: Claim[];
  /** The commit that it has put on the branch. */
  commit?: string;
  /** Whether every check has passed on its files. */
  isRechecked?: boolean;
  /** The commit with those files, once it is on the branch. */
  recheckedCommit?: string;
  /** Set if the plan's own check failed before its task began, and still does. */
  planFailure?: string | undefined;
  /** Whether its turns changed nothing. */
  madeNoProgress?: boolean;
  reason?: string;
}
