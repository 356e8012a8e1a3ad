import type { Validation } from "../model/report.ts";
import type { State } from "../model/state.ts";

/** What a change did; `--json` prints it. */
export interface Change {
  version: 1;
  /** False when everything was so already. */
  changed: boolean;
  path: string;
  /** The task's id, or the plan's when only that was closed. */
  id: string;
  state: State;
  /** Whether this change closed the plan too. */
  closedPlan: boolean;
  /** When the caller's lease on the task ends, if it has one now. */
  leaseExpires: string | null;
}

export interface ChangeOptions {
  reason?: string | undefined;
  /** How long the lease lasts, in milliseconds. */
  lease?: number | undefined;
  /** Overrides another worker's lease. */
  force?: boolean | undefined;
}

/** What `guard --json` prints. */
export interface Guarding extends Validation {
  /** The names of the changes that were accepted. */
  accepted: string[];
  /** The plans that the base has, and that were compared. */
  compared: string[];
}

/** What `verify --json` prints: the ids of the done tasks by what their checks did. */
export interface Verification extends Validation {
  passed: string[];
  failed: string[];
  /** Done tasks that have no checks. */
  unchecked: string[];
}
