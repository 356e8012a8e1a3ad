import type { State } from "../checker/model/state.ts";

/**
 * How the plans, and the files that judge the work, stood when a loop began, with what has been
 * added since. A loop that leaves a plan weakened or unproved also leaves its baseline on disk,
 * so that the next loop does not take the weakened plan as its starting point.
 */
export interface Baseline {
  goals: readonly Goal[];
  files: FileGoal;
  /** Messages to show when the loop ends. */
  notes: readonly string[];
  /** Whether `files` is stored separately from that of an armed loop on other plans. */
  isApart?: boolean | undefined;
  /**
   * Whether the migration filled in parts of it from the present plans. It is not stored until
   * those plans are seen to have no faults, since a broken plan would fill in the wrong values.
   */
  isProvisional?: boolean | undefined;
}

/** What a plan asks for, whatever its format. */
export type Goal = {
  plan: string;
  /** The tag that was read, in a file that has several. */
  tag?: string | undefined;
  archived: boolean;
  checks: string[];
  protect: string[];
  dismissed: string[];
  /** The id of the newest amendment that has been applied to this goal. */
  lastAmendment?: string | undefined;
  /** Whether the loop has a `--judge`, which has to pass each task that is finished in it. */
  hasJudge?: boolean | undefined;
  tasks: GoalTask[];
};

export type GoalTask = {
  id: string;
  title: string;
  /** A task that is done here needs no proof from a loop. */
  state: State;
  required: boolean;
  checks: string[];
  criteria: string[];
  dependsOn: string[];
  description: string;
  paths: string[];
  recheck: boolean;
  /** Whether an agent may have written its `paths`, which then unlock no protected file. */
  isAdded?: boolean | undefined;
  /** Its state when the loop last read the plan. Before that first happens, `state` counts. */
  lastSeen?: State | undefined;
  /** With a judge: whether that has passed the task, or the task was done before the loop. */
  isJudged?: boolean | undefined;
};

/** How the files that judge the work stood at the start. */
export type FileGoal = {
  /** By path, each protected file's id; by `FILE#MEMBER`, each protected member's value. */
  protected: Record<string, string>;
  tests: Record<string, TestFile>;
  /** By `FILE#NAME`, the package scripts that checks run. */
  scripts: Record<string, string>;
};

/** As much of a test file as is needed to tell whether it was weakened. */
export type TestFile = {
  /** A hash of each line that asserts something. */
  assertions: string[];
  id: string;
  /** A hash of its text without the words, so that renaming an identifier does not change it. */
  shape: string;
  skips: number;
  /** How many of the skips have a condition. */
  conditionalSkips: number;
  /** How many lines run assertions over a table of cases. */
  tables: number;
};
