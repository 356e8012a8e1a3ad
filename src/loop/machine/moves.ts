import type { Hold } from "../../checker/model/decide.ts";
import type { Verdict } from "../../checker/model/plan.ts";
import type { Ending, State } from "../../checker/model/state.ts";
import type { LoopState } from "./state.ts";

// What goes into the loop machine, and what comes out.

/** What the run has used up so far. Any observation may say it. */
export interface Spending {
  /** Whether a budget is used up. */
  isSpent?: boolean | undefined;
  /** With jobs: the turns of all of them together, the running ones too. */
  turnsOfAllJobs?: number | undefined;
  /** Whether `loop stop` has asked the run to end after its present task. */
  isStopAsked?: boolean | undefined;
}

/** The task of the last turn, as it is now. */
export interface ReviewedTask {
  state: State;
  hasChecks: boolean;
  hasPlanChecks?: boolean;
  isRenamed: boolean;
  hold?: Hold["verdict"] | undefined;
}

/** What the files say. What the agent said is no part of it. */
export interface Look extends Spending {
  kind: "look";
  now: number;
  verdict: Verdict;
  /** Whether the plan has errors, or was weakened. */
  hasFaults: boolean;
  hasCancellations: boolean;
  hasMail: boolean;
  /** Whether all that is left is for a person to accept finished tasks. */
  awaitsPerson?: boolean | undefined;
  /** `isMarked` is set for a task that was only marked done, and needs nothing but its checks. */
  next?: { action: string; task: string; isMarked?: boolean } | undefined;
  /** Absent when the task of the last turn is gone. */
  reviewed?: ReviewedTask | undefined;
  /** A task that was finished outside its own turn, and that the judge has not seen. */
  unjudged?: string | undefined;
  /** Whether the plan's own check failed before the last task began, and still does. */
  isPlanFailing?: boolean | undefined;
  /** For a hook: a hash of the files. */
  fingerprint?: string | undefined;
  /** For a hook: whether the host has delivered its last event again. */
  isRepeat?: boolean;
  /** For a hook: whether the agent waits for a command of its own, and so is not idle. */
  isWaiting?: boolean;
  /** For the scheduler of jobs: whether a task is ready and its turn has come. */
  canStartJob?: boolean;
  /** For the scheduler of jobs: whether another worker holds a task. */
  isHeld?: boolean;
  /** For the scheduler of jobs: whether every check has passed on the newest commit. */
  isTipRechecked?: boolean;
}

export interface TurnSeen extends Spending {
  kind: "turn";
  now?: number;
  ending: "passed" | "failed" | "timed-out" | "aborted" | "not-started";
  changed: boolean;
  /**
   * What the host says kept the agent from its work. It is left out when the task was closed or
   * blocked all the same.
   */
  fault?: { passes: boolean; isUnknown?: boolean; resetAt?: number | undefined } | undefined;
}

/** What an agent that was sent to write something, such as a plan, has written so far. */
export interface ResultSeen extends Spending {
  kind: "result";
  /** `none` before its first turn, and after a turn in which it could not work. */
  result: "none" | "faulty" | "sound";
}

export interface EndedJob {
  /** Absent for the job that only checks the finished tasks again. */
  task: string | undefined;
  ending: Ending;
  madeNoProgress: boolean;
  isPlanFailing?: boolean | undefined;
}

/** How the jobs of a run stand. */
export interface JobsSeen extends Spending {
  kind: "jobs";
  running: number;
  /** Those that have ended since the last such observation. */
  ended: readonly EndedJob[];
  /** Set after the effect `start-job`: whether a task could start. */
  hasStarted?: boolean | undefined;
}

/** What came of running checks. */
export interface ChecksSeen extends Spending {
  kind: "probed" | "checked" | "finished" | "rechecked";
  passed: boolean;
  /** Where one has failed: how many of the task's own checks pass. */
  passing?: number | undefined;
  /** For a recheck: how a check has failed that passed until a commit hook changed files. */
  brokenByHook?: string | undefined;
}

/**
 * What came of an effect. A setback is an effect that the store refused. A prompt is handed over when
 * the caller gives the turn itself, as with `step`.
 */
export type Observation =
  | Look
  | TurnSeen
  | ResultSeen
  | JobsSeen
  | (Spending & { kind: "claimed"; task: string })
  | ChecksSeen
  | (Spending & { kind: "judged"; passed: boolean })
  | (Spending & { kind: "setback" | "handed-over" });

export type Effect =
  | { kind: "look" }
  | { kind: "send"; prompt: "work" | "mend" | "mail" }
  /** Takes the next task, and gives it back unfinished. */
  | { kind: "claim" | "release" }
  /** Runs a task's checks: before its first turn, after a turn, and to mark it done. */
  | { kind: "probe" | "check" | "finish" }
  /** Asks the user's own command about a task whose checks have passed. */
  | { kind: "judge" }
  /** Records what became of the task. `carry-on` is for a turn that uses up no try. */
  | { kind: "accept" | "carry-on" | "retry" | "block" | "reopen" }
  /**
   * Runs the checks of all tasks that were marked done by hand, or of all that were ever proved.
   * Both reopen the tasks that fail.
   */
  | { kind: "settle" | "recheck" }
  /** Lets time pass: for other workers, for new tasks, and after a setback. */
  | { kind: "wait" | "poll" | "pause" }
  | { kind: "back-off"; ms: number }
  | { kind: "start-job" }
  /** Waits until a job ends. With `hasRoom`, only briefly: another run may free a task. */
  | { kind: "await-job"; hasRoom: boolean }
  | { kind: "give-up"; cause: "setbacks" | "lost-proof" }
  | { kind: "stop"; ending: Ending };

export type Move = [state: LoopState, effect: Effect];

export function stop(state: LoopState, ending: Ending): Move {
  return [state, { kind: "stop", ending }];
}
