import type { Hold } from "../model/decide.ts";
import type { Verdict } from "../model/plan.ts";
import type { State } from "../model/state.ts";
import type { Policy } from "./policy.ts";

export const MOST_IDLE_TURNS = 3;
export const TRIES = 2;
const MOST_OUTAGES = 3;
const MOST_SETBACKS = 10;

export type Ending = "done" | "blocked" | "cap" | "idle" | "invalid" | "waiting" | "agent-failed" | "no-work";

interface Attempt {
  failures: number;
  /** Whether its checks have been seen to fail, so that their passing proves something. Absent until they have run. */
  failedBefore?: boolean;
  /** How often it was finished without a turn. */
  finishes: number;
}

export const START = {
  iteration: 0,
  /** Turns in a row after which the fingerprint was the same. */
  idleTurns: 0,
  fingerprint: undefined as string | undefined,
  /** Looks in a row that found no work. */
  idleChecks: 0,
  mendTurns: 0,
  mailTurns: 0,
  outages: 0,
  setbacks: 0,
  waitingSince: undefined as number | undefined,
  hasBlocked: false,
  /** Whether every check has just passed on the tree as it is. */
  isRechecked: false,
  /** The task that the loop deals with now, and how far its turn has come. */
  task: undefined as string | undefined,
  turn: undefined as "running" | "ended" | "in-review" | undefined,
  attempts: {} as Readonly<Record<string, Attempt>>,
};
export type LoopState = Readonly<typeof START>;

/** What the files say. What the agent said is no part of it. */
export interface Look {
  kind: "look";
  now: number;
  verdict: Verdict;
  /** Whether the plan has errors, or was weakened. */
  hasFaults: boolean;
  hasCancellations: boolean;
  hasMail: boolean;
  /** `isMarked` is set for a task that was only marked done, and needs nothing but its checks. */
  next?: { action: string; task: string; isMarked?: boolean } | undefined;
  /** The task of the last turn as it is now, unless it is gone. */
  reviewed?:
    | {
        state: State;
        hasChecks: boolean;
        hasPlanChecks?: boolean;
        isRenamed: boolean;
        hold?: Hold["verdict"] | undefined;
      }
    | undefined;
  /** For a hook: a hash of the files, and whether the host has delivered its last event again. */
  fingerprint?: string | undefined;
  isRepeat?: boolean;
}

/** Each of the other observations is what came of an effect. A setback is an effect that the store refused. */
export type Observation =
  | Look
  | { kind: "claimed"; task: string }
  | { kind: "probed" | "checked" | "finished" | "rechecked"; passed: boolean }
  | { kind: "turn"; ending: "passed" | "failed" | "timed-out" | "aborted" | "not-started"; changed: boolean }
  | { kind: "setback" };

/**
 * `probe` runs a task's checks before its first turn, `check` after a turn, and `finish` marks it done if they pass.
 * `settle` runs those of all tasks that were marked done by hand, and `recheck` those of all that were ever proved.
 * Both reopen the tasks that fail.
 */
export type Effect =
  | { kind: "send"; prompt: "work" | "mend" | "mail" }
  | { kind: "claim" | "probe" | "check" | "finish" | "accept" | "retry" | "block" | "reopen" | "release" }
  | { kind: "settle" | "recheck" | "look" | "wait" | "poll" | "pause" }
  | { kind: "back-off"; ms: number }
  | { kind: "give-up"; cause: "setbacks" | "lost-proof" }
  | { kind: "stop"; ending: Ending };

export type Move = [state: LoopState, effect: Effect];

const stop = (state: LoopState, ending: Ending): Move => [state, { kind: "stop", ending }];
const attemptOf = ({ attempts, task = "" }: LoopState): Attempt => attempts[task] ?? { failures: 0, finishes: 0 };

function withAttempt(state: LoopState, changes: Partial<Attempt>): LoopState {
  return { ...state, attempts: { ...state.attempts, [state.task ?? ""]: { ...attemptOf(state), ...changes } } };
}

/** The whole policy of every loop. An effect that gives no observation of its own is followed by a look. */
export function advance(state: LoopState, seen: Observation, policy: Policy): Move {
  switch (seen.kind) {
    case "look":
      return afterLook(countTurn(state, seen, policy), seen, policy);
    case "claimed": {
      const claimed: LoopState = { ...state, task: seen.task, turn: "running" };
      return [
        claimed,
        attemptOf(claimed).failedBefore === undefined ? { kind: "probe" } : { kind: "send", prompt: "work" },
      ];
    }
    case "probed":
      return [withAttempt(state, { failedBefore: !seen.passed }), { kind: "send", prompt: "work" }];
    case "turn":
      return afterTurn(state, seen.ending === "not-started" || (seen.ending === "failed" && !seen.changed), policy);
    case "finished":
      if (seen.passed) return accept(state);
      return state.turn === "in-review" ? failTry(state, false) : [state, { kind: "reopen" }];
    case "rechecked":
      return [{ ...state, isRechecked: seen.passed }, { kind: "look" }];
    case "checked":
      return failTry(state, seen.passed);
    case "setback": {
      const setbacks = state.setbacks + 1;
      return [
        { ...state, setbacks },
        setbacks < MOST_SETBACKS ? { kind: "pause" } : { kind: "give-up", cause: "setbacks" },
      ];
    }
  }
}

/** A hook learns of a turn only from the look after it. A repeated event takes back what the first one counted. */
function countTurn(state: LoopState, { fingerprint, isRepeat, next }: Look, policy: Policy): LoopState {
  if (policy.ownsAgent) return state;
  const uncounted = (count: number) => Math.max(0, count - (isRepeat ? 1 : 0));
  // The turn in which the loop was armed had no task yet, so it cannot be idle.
  const idleTurns =
    fingerprint === state.fingerprint ? state.idleTurns + (isRepeat || state.iteration === 0 ? 0 : 1) : 0;
  const iteration = policy.capIsPerTask && next?.task !== state.task ? 0 : uncounted(state.iteration);
  return { ...state, fingerprint, idleTurns, iteration, idleChecks: uncounted(state.idleChecks), task: next?.task };
}

function afterLook(before: LoopState, look: Look, policy: Policy): Move {
  const { verdict, next, now } = look;
  const turn = before.turn === "ended" ? before.turn : undefined;
  const state = { ...before, idleChecks: 0, waitingSince: undefined, turn, isRechecked: false };
  const spent =
    state.iteration >= policy.maxIterations ? "cap" : state.idleTurns >= MOST_IDLE_TURNS ? "idle" : undefined;
  const send = (prompt: "work" | "mend" | "mail", counts: Partial<LoopState> = {}): Move => [
    { ...state, ...counts, iteration: state.iteration + (policy.ownsAgent ? 0 : 1) },
    { kind: "send", prompt },
  ];

  if (look.hasFaults || verdict === "invalid") {
    if (spent || state.mendTurns >= policy.maxMendTurns) return stop(state, "invalid");
    return send("mend", { mendTurns: state.mendTurns + 1 });
  }
  if (state.turn === "ended") return review({ ...state, turn: "in-review" }, look);
  if (policy.ownsAgent && next && next.action !== "work")
    return withoutTurn({ ...state, task: next.task }, next.isMarked ? "settle" : "finish");
  if ((policy.stopsAtBlock && state.hasBlocked) || (policy.stopsAtCancellation && look.hasCancellations))
    return stop(state, "blocked");
  if (verdict === "ready") {
    if (spent) return stop(state, spent);
    return policy.ownsAgent ? [{ ...state, mendTurns: 0, mailTurns: 0 }, { kind: "claim" }] : send("work");
  }
  if (look.hasMail && !spent && state.mailTurns < policy.maxMailTurns)
    return send("mail", { mailTurns: state.mailTurns + 1 });
  if (policy.maxIdleChecks !== undefined) {
    if (look.hasMail && spent) return stop(state, spent);
    const idle = { ...state, idleChecks: before.idleChecks + 1 };
    return idle.idleChecks < policy.maxIdleChecks ? [idle, { kind: "poll" }] : stop(idle, "no-work");
  }
  if (verdict === "done" && !look.hasCancellations)
    return policy.ownsAgent && !before.isRechecked
      ? withoutTurn({ ...state, task: undefined }, "recheck")
      : stop(state, "done");
  if (verdict !== "waiting") return stop(state, "blocked");
  const { waitingSince = now } = before;
  return now - waitingSince >= policy.maxWait
    ? stop(state, "waiting")
    : [{ ...state, waitingSince, idleTurns: 0 }, { kind: "wait" }];
}

/** An outage is no turn, and no task is to blame for it. */
function afterTurn(state: LoopState, isOutage: boolean, { backoff }: Policy): Move {
  const turn = state.turn === "running" && !isOutage ? "ended" : state.turn;
  if (!isOutage) return [{ ...state, turn, outages: 0, iteration: state.iteration + 1 }, { kind: "look" }];
  const down = { ...state, outages: state.outages + 1 };
  return down.outages < MOST_OUTAGES
    ? [down, { kind: "back-off", ms: backoff * 2 ** state.outages }]
    : stop(down, "agent-failed");
}

function review(state: LoopState, { reviewed: task }: Look): Move {
  // Under a new id, a done task with checks has no receipt, so it comes up to be verified like any other.
  if (task?.isRenamed && task.state === "done" && !task.hasChecks && !task.hasPlanChecks) return accept(state);
  if (!task || task.isRenamed || task.hold || task.state === "blocked" || task.state === "cancelled") {
    const hasBlocked = state.hasBlocked || task?.state === "blocked" || task?.hold === "blocked";
    return [{ ...state, hasBlocked }, { kind: "release" }];
  }
  const mayFinish = task.state === "done" || (task.hasChecks && attemptOf(state).failedBefore);
  return [state, { kind: mayFinish ? "finish" : "check" }];
}

/** If the task is reopened later, it gets its tries anew. */
function accept(state: LoopState): Move {
  return [withAttempt({ ...state, setbacks: 0 }, { failures: 0, failedBefore: undefined }), { kind: "accept" }];
}

/** Proves done tasks, or closes the plan, which needs no agent. */
function withoutTurn(state: LoopState, kind: "finish" | "settle" | "recheck"): Move {
  const finishes = attemptOf(state).finishes + 1;
  // More finishes than turns could explain mean that something, such as another check, keeps removing the receipt.
  const isFutile = finishes > state.iteration + TRIES;
  return [withAttempt(state, { finishes }), isFutile ? { kind: "give-up", cause: "lost-proof" } : { kind }];
}

function failTry(state: LoopState, checksPassed: boolean): Move {
  const { failures, failedBefore } = attemptOf(state);
  const failed = withAttempt(state, { failures: failures + 1, failedBefore: failedBefore || !checksPassed });
  return failures + 1 < TRIES ? [failed, { kind: "retry" }] : [{ ...failed, hasBlocked: true }, { kind: "block" }];
}
