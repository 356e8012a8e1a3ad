import type { Format } from "../checker/formats/registry.ts";
import type { NewTask } from "../checker/model/new-task.ts";
import type { Verdict } from "../checker/model/plan.ts";
import type { State } from "../checker/model/state.ts";
import type { TaskData, Validation } from "../checker/report.ts";
import type { GuardOptions } from "../guard/compare.ts";

// The options and results of the actions, as `loopfile/node` exports them and `--json` prints them.

export interface CheckOptions {
  /** For each check, in milliseconds. */
  timeout?: number | undefined;
  signal?: AbortSignal | undefined;
  /** Takes each command as it starts, its output, and how it ended. */
  onProgress?: ((text: string) => void) | undefined;
  /** Variables that the checks get in place of this process's own. */
  env?: Readonly<Record<string, string>> | undefined;
}

/** What `init` wrote. */
export interface Creation {
  version: 1;
  path: string;
  format: Format;
}

/** What `convert` wrote. */
export interface Conversion {
  version: 1;
  path: string;
  format: Format;
  tasks: number;
  /** The same as that of the old plan. */
  verdict: Verdict;
  /** What the new plan does not hold as the old one did, in words. */
  lost: string[];
}

/** What `show --json` prints. */
export interface TaskDetails {
  version: 1;
  task: TaskData;
  /** Its dependencies, those of its ancestors, and its subtasks. */
  waitsFor: RelatedTask[];
  /** Its dependents and its parent. */
  neededBy: RelatedTask[];
  /** What keeps it from being worked on or finished, in words. */
  obstacle: string | null;
  /** The checks for the whole plan, which it has to pass too. */
  planChecks: string[];
  lease: { worker: string; expires: string } | null;
  proof: {
    /**
     * `stale` checks passed on other files than the present ones. `outdated` ones have been changed
     * since.
     */
    status: "fresh" | "stale" | "outdated" | "none" | "no-checks";
    receipt: { at: string; worker: string; commit: string | null; failedBefore: boolean } | null;
  };
  failure: { at: string; summary: string; output: string } | null;
  /** Why it was reopened. */
  feedback: string | null;
}

export interface RelatedTask {
  id: string;
  title: string;
  state: State;
}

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
  /** For a finished task that a person has yet to accept: why. */
  awaits?: string;
}

/** What `add` or `edit` did. */
export interface Replanning extends Change {
  /** What the caller should know, in words. */
  notes: string[];
}

/** Where a new task goes. */
export interface Placing {
  /** The id of a task that has to wait for it. */
  before?: string | undefined;
  /**
   * The id of a task that it is one part of. That is cancelled, and its dependents wait for all its
   * parts.
   */
  replaces?: string | undefined;
}

/** New values for a task's fields. Null removes one. */
export type TaskChanges = {
  [Key in Exclude<keyof NewTask, "id">]?: NewTask[Key] | null | undefined;
};

/** What becomes of the checks, dependencies and paths that an edit gives. */
export type ListMode = "replace" | "append" | "remove";

export interface FinishOptions extends CheckOptions {
  /** A lesson for the progress log, which later prompts carry. */
  note?: string | undefined;
  /** Why the original tests had to change, or why nothing had to. */
  reason?: string | undefined;
}

export interface ChangeOptions {
  reason?: string | undefined;
  /** How long the lease lasts, in milliseconds. */
  lease?: number | undefined;
  /** Overrides another worker's lease. */
  force?: boolean | undefined;
}

export interface AuditOptions extends CheckOptions, Omit<GuardOptions, "strict"> {
  /** Runs the checks: here, with the tests of the base, and as the code was before each task. */
  verify?: boolean | undefined;
}

/** The size of a change, without plans and their records. */
export interface Size {
  files: number;
  added: number;
  removed: number;
}

/** What a person needs of a finished task to review it. */
export interface WorkFacts {
  commit?: string | undefined;
  size?: Size | undefined;
  /** What its agent said with `finish --note`. */
  note?: string | undefined;
}

/** What became of one task, or of a protected file or a whole plan that was weakened. */
export interface AuditRow extends WorkFacts {
  path: string;
  id: string;
  title: string;
  outcome:
    | "proven"
    | "checked"
    | "claimed"
    | "cancelled"
    | "weakened"
    | "regressed"
    | "blocked"
    | "open";
  /** Why, in words. */
  detail: string;
  /** Set when its checks passed on earlier code, and have not been run on the present one. */
  stale?: boolean;
}

/** What `audit --json` prints. It is valid when no row is weakened or regressed. */
export interface Audit extends Validation {
  /** The commit that was compared with. */
  base: string;
  tasks: AuditRow[];
  /** The names of the changes that were accepted. */
  accepted: string[];
}

/** What `verify --json` prints: the ids of the done tasks by what their checks did. */
export interface Verification extends Validation {
  passed: string[];
  failed: string[];
  /** Done tasks that have no checks. */
  unchecked: string[];
  /** Done tasks whose checks were not run again, since they have `recheck: false` and a receipt. */
  exempt: string[];
}

export interface Proposal {
  path: string;
  /**
   * `isUnchecked`: the task has no check that can fail, so it would be done on the agent's word.
   */
  tasks: {
    id: string;
    title: string;
    dependsOn: string[];
    checks: string[];
    isUnchecked: boolean;
  }[];
  /** The checks for the whole plan. */
  checks: string[];
}

/** What a check does before any work is done. A task's own should fail, and the plan's should pass. */
export interface TriedCheck {
  check: string;
  result: "fails" | "passes" | "cannot-fail" | "cannot-start" | "times-out";
  /** The end of what it printed. */
  output: string;
}

/** What `run --dry-run --json` prints. */
export interface DryRun {
  version: 1;
  /** False if a check cannot start, or a task is still the placeholder that `init` wrote. */
  isReady: boolean;
  /** The open tasks, in the order in which a run would take them. */
  tasks: {
    path: string;
    id: string;
    title: string;
    dependsOn: string[];
    isPlaceholder: boolean;
    checks: TriedCheck[];
  }[];
  planChecks: TriedCheck[];
  /** The tasks that a run would not get to, and why, in words. */
  unreached: string[];
}
