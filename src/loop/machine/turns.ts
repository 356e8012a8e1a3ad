import { type Move, stop, type TurnSeen } from "./moves.ts";
import type { Policy } from "./policy.ts";
import type { LoopState } from "./state.ts";

// What a loop that starts the agent makes of the way in which a turn ended.

/** Without a time to wait for, the run ends at this many outages in a row. */
const MOST_OUTAGES = 3;
const LONGEST_BACKOFF_MS = 30 * 60_000;
/** More doublings than this would overflow, and are far past the longest back-off. */
const MOST_DOUBLINGS = 40;
/** Clocks differ, so the run comes back a little after a limit ends. */
const RESET_MARGIN_MS = 1000;

/** A limit or an outage is no turn, and no task is to blame for it. */
export function isOutage({ ending, changed, fault }: Omit<TurnSeen, "kind">): boolean {
  return fault !== undefined || ending === "not-started" || (ending === "failed" && !changed);
}

export function afterTurn(state: LoopState, seen: TurnSeen, policy: Policy): Move {
  if (isOutage(seen)) return afterOutage(state, seen, policy);
  const wasOnTask = state.turn === "running";
  const unchanged = new Set(state.tasksWithoutProgress);
  if (wasOnTask) unchanged.add(state.task ?? "");
  const counted: LoopState = {
    ...state,
    outages: 0,
    downSince: undefined,
    iteration: seen.turnsOfAllJobs ?? state.iteration + 1,
    tasksWithoutProgress: seen.changed ? [] : [...unchanged],
    turn: wasOnTask ? "ended" : state.turn,
  };
  return [counted, { kind: "look" }];
}

function afterOutage(state: LoopState, seen: TurnSeen, policy: Policy): Move {
  // There is no use in waiting for a turn that the budget would not allow.
  if (seen.isSpent) return [state, { kind: "look" }];
  const { now = 0, fault } = seen;
  const downSince = state.downSince ?? now;
  const down = { ...state, downSince, outages: state.outages + 1 };
  if (fault?.passes === false) return stop(down, "agent-failed");

  const isLimit = fault !== undefined && !fault.isUnknown;
  const patience = isLimit ? policy.waitsForLimit : policy.waitsForOutage;
  const timeLeft = downSince + (patience ?? 0) - now;
  const untilReset = Math.max(0, (fault?.resetAt ?? now) - now);
  const goesByTries = !isLimit || patience === undefined;
  const hasTriesLeft = goesByTries && down.outages < MOST_OUTAGES;
  if (!hasTriesLeft && timeLeft <= untilReset) return stop(down, "agent-failed");
  if (untilReset > 0) return [down, { kind: "back-off", ms: untilReset + RESET_MARGIN_MS }];

  const doubled = policy.backoff * 2 ** Math.min(state.outages, MOST_DOUBLINGS);
  const backoff = Math.min(doubled, LONGEST_BACKOFF_MS);
  return [down, { kind: "back-off", ms: hasTriesLeft ? backoff : Math.min(backoff, timeLeft) }];
}
