import type { Ending } from "../../checker/model/state.ts";

/** A hook's loop ends after this many turns in a row that changed nothing. */
export const MOST_IDLE_TURNS = 3;

/** What the loop remembers of one task. */
export interface Attempt {
  failures: number;
  /**
   * Whether its checks have been seen to fail, so that their passing proves something. Absent
   * until they have run.
   */
  failedBefore?: boolean | undefined;
  /** The most of its own checks that have passed together. */
  passing?: number | undefined;
  /** How often it was finished without a turn. */
  finishes: number;
}

/** All that the loop machine remembers between two moves. */
export interface LoopState {
  /** The turns that count against the cap. */
  readonly iteration: number;
  /** Turns in a row after which the fingerprint was the same. */
  readonly idleTurns: number;
  readonly fingerprint: string | undefined;
  /** Looks in a row that found no work. */
  readonly idleChecks: number;
  /** Turns on mending the plan, and on mail, since a task was last ready. */
  readonly mendTurns: number;
  readonly mailTurns: number;
  /** Turns in a row in which the agent could not work, and when the first of them ended. */
  readonly outages: number;
  readonly downSince: number | undefined;
  /** The tasks of the last turns in a row that changed nothing. */
  readonly tasksWithoutProgress: readonly string[];
  /** Effects in a row that the store refused. */
  readonly setbacks: number;
  readonly waitingSince: number | undefined;
  /** Whether one of the loop's own tasks has been blocked. */
  readonly hasBlocked: boolean;
  /** Whether the loop has finished a task, or given one back. */
  readonly taskEnded: boolean;
  /** Whether every check has just passed on the files as they are. */
  readonly isRechecked: boolean;
  /** How checks have failed on what a commit hook had made of work that passed them. */
  readonly brokenByHooks: readonly string[];
  /** The task that the loop deals with now, and how far its turn has come. */
  readonly task: string | undefined;
  readonly turn: "running" | "ended" | "in-review" | undefined;
  readonly attempts: Readonly<Record<string, Attempt>>;
  /** How many jobs have been started. */
  readonly jobsStarted: number;
  /** Set once a job has ended in a way that ends the run. The jobs in flight still finish. */
  readonly endingOfJobs: Ending | undefined;
}

export const START: LoopState = {
  iteration: 0,
  idleTurns: 0,
  fingerprint: undefined,
  idleChecks: 0,
  mendTurns: 0,
  mailTurns: 0,
  outages: 0,
  downSince: undefined,
  tasksWithoutProgress: [],
  setbacks: 0,
  waitingSince: undefined,
  hasBlocked: false,
  taskEnded: false,
  isRechecked: false,
  brokenByHooks: [],
  task: undefined,
  turn: undefined,
  attempts: {},
  jobsStarted: 0,
  endingOfJobs: undefined,
};

/** What is remembered of the current task. */
export function attemptOf({ attempts, task = "" }: LoopState): Attempt {
  return attempts[task] ?? { failures: 0, finishes: 0 };
}

export function withAttempt(state: LoopState, changes: Partial<Attempt>): LoopState {
  const attempt = { ...attemptOf(state), ...changes };
  return { ...state, attempts: { ...state.attempts, [state.task ?? ""]: attempt } };
}

/** When turns on two tasks in a row change nothing, the agent is at fault and the tasks are not. */
export function madeNoProgress({ tasksWithoutProgress }: LoopState): boolean {
  return tasksWithoutProgress.length > 1;
}
