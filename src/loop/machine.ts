import type { Hold } from "../checker/model/decide.ts";
import type { Verdict } from "../checker/model/plan.ts";
import type { Ending, State } from "../checker/model/state.ts";
import type { Policy } from "./policy.ts";

export const MOST_IDLE_TURNS = 3;
export const TRIES = 2;
const MOST_OUTAGES = 3;
const MOST_SETBACKS = 10;
const LONGEST_BACKOFF_MS = 30 * 60_000;
/** Clocks differ, so the run comes back a little after a limit ends. */
const RESET_MARGIN_MS = 1000;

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
  downSince: undefined as number | undefined,
  /** The tasks of the last turns in a row that changed nothing. */
  barrenTasks: [] as readonly string[],
  setbacks: 0,
  waitingSince: undefined as number | undefined,
  hasBlocked: false,
  /** Whether it has been through with a task, for good or ill. */
  hasLeft: false,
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
  /** For a hook: whether the agent waits for a command of its own, so that a turn without a change is not idle. */
  isWaiting?: boolean;
  /** Whether a budget is used up. */
  isSpent?: boolean;
}

export interface TurnSeen {
  kind: "turn";
  now?: number;
  ending: "passed" | "failed" | "timed-out" | "aborted" | "not-started";
  changed: boolean;
  /** What the host says kept the agent from its work. It is left out when the task was closed or blocked all the same. */
  fault?: { passes: boolean; resetAt?: number | undefined } | undefined;
  isSpent?: boolean;
}

/** Each of the other observations is what came of an effect. A setback is an effect that the store refused. */
export type Observation =
  | Look
  | { kind: "claimed"; task: string }
  | { kind: "probed" | "checked" | "finished" | "rechecked"; passed: boolean }
  | TurnSeen
  | { kind: "setback" };

/**
 * `probe` runs a task's checks before its first turn, `check` after a turn, and `finish` marks it done if they pass.
 * `settle` runs those of all tasks that were marked done by hand, and `recheck` those of all that were ever proved.
 * Both reopen the tasks that fail.
 */
export type Effect =
  | { kind: "send"; prompt: "work" | "mend" | "mail" }
  | {
      kind:
        | "claim"
        | "probe"
        | "check"
        | "finish"
        | "accept"
        | "retry"
        | "block"
        | "reopen"
        | "release";
    }
  | { kind: "settle" | "recheck" | "look" | "wait" | "poll" | "pause" }
  | { kind: "back-off"; ms: number }
  | { kind: "give-up"; cause: "setbacks" | "lost-proof" }
  | { kind: "stop"; ending: Ending };

export type Move = [state: LoopState, effect: Effect];

const stop = (state: LoopState, ending: Ending): Move => [state, { kind: "stop", ending }];
const attemptOf = ({ attempts, task = "" }: LoopState): Attempt =>
  attempts[task] ?? { failures: 0, finishes: 0 };

function withAttempt(state: LoopState, changes: Partial<Attempt>): LoopState {
  return {
    ...state,
    attempts: { ...state.attempts, [state.task ?? ""]: { ...attemptOf(state), ...changes } },
  };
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
        attemptOf(claimed).failedBefore === undefined
          ? { kind: "probe" }
          : { kind: "send", prompt: "work" },
      ];
    }
    case "probed":
      return [withAttempt(state, { failedBefore: !seen.passed }), { kind: "send", prompt: "work" }];
    case "turn":
      return afterTurn(state, seen, policy);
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
function countTurn(
  state: LoopState,
  { fingerprint, isRepeat, isWaiting, next }: Look,
  policy: Policy,
): LoopState {
  if (policy.ownsAgent) return state;
  const uncounted = (count: number) => Math.max(0, count - (isRepeat ? 1 : 0));
  // The turn in which the loop was armed had no task yet, so it cannot be idle.
  const idleTurns =
    fingerprint === state.fingerprint
      ? state.idleTurns + (isRepeat || isWaiting || state.iteration === 0 ? 0 : 1)
      : 0;
  const iteration =
    policy.capIsPerTask && next?.task !== state.task ? 0 : uncounted(state.iteration);
  return {
    ...state,
    fingerprint,
    idleTurns,
    iteration,
    idleChecks: uncounted(state.idleChecks),
    task: next?.task,
  };
}

function afterLook(before: LoopState, look: Look, policy: Policy): Move {
  const { verdict, next, now } = look;
  const turn = before.turn === "ended" ? before.turn : undefined;
  const state = { ...before, idleChecks: 0, waitingSince: undefined, turn, isRechecked: false };
  const spent = look.isSpent
    ? "budget"
    : state.iteration >= policy.maxIterations
      ? "cap"
      : state.idleTurns >= MOST_IDLE_TURNS
        ? "idle"
        : undefined;
  const send = (prompt: "work" | "mend" | "mail", counts: Partial<LoopState> = {}): Move => [
    { ...state, ...counts, iteration: state.iteration + (policy.ownsAgent ? 0 : 1) },
    { kind: "send", prompt },
  ];

  if (look.hasFaults || verdict === "invalid") {
    if (spent || state.mendTurns >= policy.maxMendTurns) return stop(state, "invalid");
    return send("mend", { mendTurns: state.mendTurns + 1 });
  }
  if (state.turn === "ended") return review({ ...state, turn: "in-review" }, look);
  if (policy.isJob && state.task !== undefined && (state.hasLeft || next?.task !== state.task))
    return stop(state, state.hasBlocked || look.hasCancellations ? "blocked" : "done");
  if (policy.ownsAgent && next && next.action !== "work")
    return withoutTurn({ ...state, task: next.task }, next.isMarked ? "settle" : "finish");
  if (
    (policy.stopsAtBlock && state.hasBlocked) ||
    (policy.stopsAtCancellation && look.hasCancellations)
  )
    return stop(state, "blocked");
  if (verdict === "ready") {
    if (isBarren(state)) return stop(state, "blocked");
    if (spent) return stop(state, spent);
    return policy.ownsAgent
      ? [{ ...state, mendTurns: 0, mailTurns: 0 }, { kind: "claim" }]
      : send("work");
  }
  if (look.hasMail && !spent && state.mailTurns < policy.maxMailTurns)
    return send("mail", { mailTurns: state.mailTurns + 1 });
  if (policy.maxIdleChecks !== undefined) {
    if (look.hasMail && spent) return stop(state, spent);
    const idle = { ...state, idleChecks: before.idleChecks + 1 };
    return idle.idleChecks < policy.maxIdleChecks
      ? [idle, { kind: "poll" }]
      : stop(idle, "no-work");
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

/** Turns on two tasks in a row that change nothing are the agent's fault, and not the tasks'. */
export function isBarren({ barrenTasks }: LoopState): boolean {
  return barrenTasks.length > 1;
}

/** A limit or an outage is no turn, and no task is to blame for it. */
export function isOutage({ ending, changed, fault }: Omit<TurnSeen, "kind">): boolean {
  return fault !== undefined || ending === "not-started" || (ending === "failed" && !changed);
}

function afterTurn(state: LoopState, seen: TurnSeen, policy: Policy): Move {
  const { now = 0, changed, fault, isSpent } = seen;
  if (!isOutage(seen)) {
    const worked = state.turn === "running" ? [state.task ?? ""] : [];
    const barrenTasks = changed ? [] : [...new Set([...state.barrenTasks, ...worked])];
    const counts = {
      outages: 0,
      downSince: undefined,
      iteration: state.iteration + 1,
      barrenTasks,
    };
    return [
      { ...state, ...counts, turn: state.turn === "running" ? "ended" : state.turn },
      { kind: "look" },
    ];
  }
  if (isSpent) return [state, { kind: "look" }];
  const { downSince = now } = state;
  const down = { ...state, downSince, outages: state.outages + 1 };
  const patience = fault ? policy.waitsForLimit : policy.waitsForOutage;
  const left = downSince + (patience ?? 0) - now;
  const untilReset = (fault?.resetAt ?? now) - now;
  const hasTries = down.outages < MOST_OUTAGES && (!fault || patience === undefined);
  if (fault?.passes === false || (!hasTries && left <= Math.max(0, untilReset)))
    return stop(down, "agent-failed");
  const backoff = Math.min(
    policy.backoff * 2 ** Math.min(state.outages, 40),
    LONGEST_BACKOFF_MS,
    hasTries ? Number.POSITIVE_INFINITY : left,
  );
  return [down, { kind: "back-off", ms: untilReset > 0 ? untilReset + RESET_MARGIN_MS : backoff }];
}

function review(state: LoopState, { reviewed: task }: Look): Move {
  // Under a new id, a done task with checks has no receipt, so it comes up to be verified like any other.
  if (task?.isRenamed && task.state === "done" && !task.hasChecks && !task.hasPlanChecks)
    return accept(state);
  if (
    !task ||
    task.isRenamed ||
    task.hold ||
    task.state === "blocked" ||
    task.state === "cancelled"
  ) {
    const hasBlocked = state.hasBlocked || task?.state === "blocked" || task?.hold === "blocked";
    return [{ ...state, hasBlocked, hasLeft: true }, { kind: "release" }];
  }
  const mayFinish = task.state === "done" || (task.hasChecks && attemptOf(state).failedBefore);
  return [state, { kind: mayFinish ? "finish" : "check" }];
}

/** If the task is reopened later, it gets its tries anew. */
function accept(state: LoopState): Move {
  return [
    withAttempt(
      { ...state, setbacks: 0, barrenTasks: [], hasLeft: true },
      { failures: 0, failedBefore: undefined },
    ),
    { kind: "accept" },
  ];
}

/** Proves done tasks, or closes the plan, which needs no agent. */
function withoutTurn(state: LoopState, kind: "finish" | "settle" | "recheck"): Move {
  const finishes = attemptOf(state).finishes + 1;
  // More finishes than turns could explain mean that something, such as another check, keeps removing the receipt.
  const isFutile = finishes > state.iteration + TRIES;
  return [
    withAttempt(state, { finishes }),
    isFutile ? { kind: "give-up", cause: "lost-proof" } : { kind },
  ];
}

function failTry(state: LoopState, checksPassed: boolean): Move {
  const { failures, failedBefore } = attemptOf(state);
  const failed = withAttempt(state, {
    failures: failures + 1,
    failedBefore: failedBefore || !checksPassed,
  });
  return failures + 1 < TRIES
    ? [failed, { kind: "retry" }]
    : [{ ...failed, hasBlocked: true }, { kind: "block" }];
}
