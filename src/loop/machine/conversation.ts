import { type Look, type Move, stop } from "./moves.ts";
import type { Policy } from "./policy.ts";
import { endOrWait, limitReached, readMail, send } from "./shared-rules.ts";
import type { LoopState } from "./state.ts";

// The rules of the loops that live in a host's conversation: the hook's, and a worker's.

/**
 * A hook learns of a turn only from the look after it. An event that is delivered again takes back
 * what its first delivery counted.
 */
export function countTurn(state: LoopState, look: Look, policy: Policy): LoopState {
  const takenBack = look.isRepeat ? 1 : 0;
  const task = look.next?.task;
  const startsCapAnew = policy.kind === "worker" && task !== state.task;
  return {
    ...state,
    task,
    fingerprint: look.fingerprint,
    idleTurns: idleTurnsAfter(state, look),
    iteration: startsCapAnew ? 0 : Math.max(0, state.iteration - takenBack),
    idleChecks: Math.max(0, state.idleChecks - takenBack),
  };
}

function idleTurnsAfter(state: LoopState, look: Look): number {
  if (look.fingerprint !== state.fingerprint) return 0;
  // The turn in which the loop was armed had no task yet, so it cannot be idle.
  const isExcused = look.isRepeat || look.isWaiting || state.iteration === 0;
  return isExcused ? state.idleTurns : state.idleTurns + 1;
}

export function afterLookOfHook(state: LoopState, look: Look, policy: Policy): Move {
  if (look.verdict === "ready") return workOrStop(state, look, policy);
  return readMail(state, look, policy) ?? endOrWait(state, look, policy);
}

/** A worker's plan is never done, since tasks may arrive. It ends when none has for a while. */
export function afterLookOfWorker(state: LoopState, look: Look, policy: Policy): Move {
  const busy = { ...state, idleChecks: 0 };
  if (look.verdict === "ready") return workOrStop(busy, look, policy);
  if (look.hasMail) {
    const limit = limitReached(busy, look, policy);
    return readMail(busy, look, policy) ?? stop(busy, limit ?? "no-work");
  }
  const idle = { ...state, idleChecks: state.idleChecks + 1 };
  if (idle.idleChecks >= (policy.maxIdleChecks ?? 0)) return stop(idle, "no-work");
  return [idle, { kind: "poll" }];
}

function workOrStop(state: LoopState, look: Look, policy: Policy): Move {
  const limit = limitReached(state, look, policy);
  return limit ? stop(state, limit) : send(state, "work", policy);
}
