import type { Ending } from "../../checker/model/state.ts";
import { type Look, type Move, type Spending, stop } from "./moves.ts";
import { isConversation, type Policy } from "./policy.ts";
import { attemptOf, type LoopState, MOST_IDLE_TURNS, withAttempt } from "./state.ts";

// The rules that every kind of loop follows.

/** A task may be proved without a turn this often, and once more for each turn. */
const SPARE_FINISHES = 2;

/** The limit that allows no further turn, if one is reached. */
export function limitReached(state: LoopState, seen: Spending, policy: Policy): Ending | undefined {
  if (seen.isSpent) return "budget";
  if (state.iteration >= policy.maxIterations) return "cap";
  if (state.idleTurns >= MOST_IDLE_TURNS) return "idle";
  return undefined;
}

/** A conversation's turn is counted when it is asked for, since nothing reports its end. */
export function send(state: LoopState, prompt: "work" | "mend" | "mail", policy: Policy): Move {
  const iteration = isConversation(policy) ? state.iteration + 1 : state.iteration;
  return [
    { ...state, iteration },
    { kind: "send", prompt },
  ];
}

/** For a plan that is broken or weakened. */
export function mendOrStop(state: LoopState, seen: Spending, policy: Policy): Move {
  const hasTurnsLeft = state.mendTurns < policy.maxMendTurns;
  if (!hasTurnsLeft || limitReached(state, seen, policy)) return stop(state, "invalid");
  return send({ ...state, mendTurns: state.mendTurns + 1 }, "mend", policy);
}

/** Sends the agent to its mail, if there is any and a turn is left for it. */
export function readMail(state: LoopState, look: Look, policy: Policy): Move | undefined {
  const hasTurnsLeft = state.mailTurns < policy.maxMailTurns;
  if (!look.hasMail || !hasTurnsLeft || limitReached(state, look, policy)) return undefined;
  return send({ ...state, mailTurns: state.mailTurns + 1 }, "mail", policy);
}

/** For a plan that has nothing to hand out now. A cancellation keeps it from being done. */
export function endOrWait(state: LoopState, look: Look, policy: Policy): Move {
  if (look.verdict === "done" && !look.hasCancellations) return stop(state, "done");
  if (look.verdict !== "waiting") return stop(state, "blocked");
  return waitForOthers(state, look, policy);
}

export function waitForOthers(state: LoopState, look: Look, policy: Policy): Move {
  if (look.isStopAsked) return stop(state, "stopped");
  const { now } = look;
  const waitingSince = state.waitingSince ?? now;
  if (now - waitingSince >= policy.maxWait) return stop(state, "waiting");
  return [{ ...state, waitingSince, idleTurns: 0 }, { kind: "wait" }];
}

/** Proves done tasks, or closes the plan, which needs no agent. */
export function withoutTurn(state: LoopState, kind: "finish" | "settle" | "recheck"): Move {
  const finishes = attemptOf(state).finishes + 1;
  const counted = withAttempt(state, { finishes });
  // More finishes than the turns could explain mean that something, such as another check, keeps
  // removing the receipt.
  if (finishes > state.iteration + SPARE_FINISHES)
    return [counted, { kind: "give-up", cause: "lost-proof" }];
  return [counted, { kind }];
}
