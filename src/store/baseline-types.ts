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
  /** The names of the plans that it waits for, if any. */
  dependsOn?: string[] | undefined;
  dismissed: string[];
  /** The id of the newest amendment that has been applied to this goal. */
  lastAmendment?: string | undefined;
  /** Whether the loop has a `--judge`, which has to pass each task that is finished in it. */
  hasJudge?: boolean | undefined;
  /** The lines that were in doubt, each with how often the plan said that. */
  doubted?: { line: string; count: number }[] | undefined;
  /** Of the task that the loop's agent was last sent to. */
  began?: Beginning | undefined;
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
  mayChange?: string[] | undefined;
  recheck: boolean;
  /** Whether it is blocked, and only a person may lift that. */
  isGate?: boolean | undefined;
  /** Whether an agent may have written its `paths` and `mayChange`, which then unlock nothing. */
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
  originals: Originals;
  /** The signatures of the plans that were done when the loop began. They have no goal. */
  retired?: string[] | undefined;
};

/** The tests and the other files that judge tasks. Each has a mark: its mode and its content id. */
export type Originals = {
  /** By path, each file as it was when the present task began. */
  files: Record<string, string>;
  /**
   * For each finished task that added or changed some, the oldest first: their marks before that task.
   * The mark of a file that was absent is empty.
   */
  earlier: Record<string, string>[];
  /** One for each entry of `earlier`. */
  steps?: LoopStep[] | undefined;
  /** When the loop began. */
  since: string;
  /** Once the loop has ended: the files as it left them. */
  left?: Record<string, string> | undefined;
  /** Set while a finished task has left changes with which no check was tried. */
  isBehind?: boolean | undefined;
};

/** Whose change to the judges it was. Tasks are named `PLAN#ID`. */
export type LoopStep = {
  finished: string[];
  /** The tasks with `may_change` that had been finished before. */
  spent: string[];
};

/** How the work tree stood when a loop's agent was sent to a task. */
export type Beginning = {
  task: string;
  worker: string;
  tree: { hash: string; without: string[] };
};
