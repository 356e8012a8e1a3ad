import { type Look, type Move, type ReviewedTask, type Spending, stop } from "./moves.ts";
import type { Policy } from "./policy.ts";
import { endOrWait, limitReached, readMail, send, withoutTurn } from "./shared-rules.ts";
import { attemptOf, type LoopState, madeNoProgress, TRIES, withAttempt } from "./state.ts";

// The rules of the loops that claim tasks and judge each turn themselves: a run, and a job.

export function afterLookOfRun(before: LoopState, look: Look, policy: Policy): Move {
  const state = { ...before, isRechecked: false };
  if (state.turn === "ended") return review({ ...state, turn: "in-review" }, look.reviewed);
  const { next } = look;
  if (next && next.action !== "work")
    return withoutTurn({ ...state, task: next.task }, next.isMarked ? "settle" : "finish");
  if (!policy.nonStop && (state.hasBlocked || look.hasCancellations)) return stop(state, "blocked");
  if (look.verdict === "ready") return claimOrStop(state, look, policy);

  const mail = readMail(state, look, policy);
  if (mail) return mail;
  if (look.verdict === "done" && !look.hasCancellations && !before.isRechecked)
    return withoutTurn({ ...state, task: undefined }, "recheck");
  return endOrWait(state, look, policy);
}

/** A job is a run that ends once it is through with its one task. */
export function afterLookOfJob(state: LoopState, look: Look, policy: Policy): Move {
  const hasBegun = state.task !== undefined;
  const isThrough = state.taskEnded || look.next?.task !== state.task;
  if (state.turn === "ended" || !hasBegun || !isThrough) return afterLookOfRun(state, look, policy);
  return stop(state, state.hasBlocked || look.hasCancellations ? "blocked" : "done");
}

function claimOrStop(state: LoopState, look: Look, policy: Policy): Move {
  if (madeNoProgress(state)) return stop(state, "blocked");
  const limit = limitReached(state, look, policy);
  if (limit) return stop(state, limit);
  return [{ ...state, mendTurns: 0, mailTurns: 0 }, { kind: "claim" }];
}

/** Before a task's first turn its checks are run, since their passing may prove nothing. */
export function afterClaim(state: LoopState, seen: Spending, policy: Policy): Move {
  if (attemptOf(state).failedBefore === undefined) return [state, { kind: "probe" }];
  // Since the last look, another job may have taken the last turn.
  const limit = limitReached(state, seen, policy);
  return limit ? stop(state, limit) : send({ ...state, turn: "running" }, "work", policy);
}

function review(state: LoopState, task: ReviewedTask | undefined): Move {
  // Under a new id, a done task with checks has no receipt, so it comes up to be verified like any
  // other. One without checks would never come up again.
  if (task?.isRenamed && task.state === "done" && !task.hasChecks && !task.hasPlanChecks)
    return accept(state);
  const isBlocked = task?.state === "blocked" || task?.hold === "blocked";
  if (!task || task.isRenamed || task.hold || isBlocked || task.state === "cancelled") {
    const hasBlocked = state.hasBlocked || isBlocked;
    return [{ ...state, hasBlocked, taskEnded: true }, { kind: "release" }];
  }
  const mayFinish = task.state === "done" || (task.hasChecks && attemptOf(state).failedBefore);
  return [state, { kind: mayFinish ? "finish" : "check" }];
}

export function afterFinish(state: LoopState, passed: boolean): Move {
  if (passed) return accept(state);
  return state.turn === "in-review" ? failTry(state, false) : [state, { kind: "reopen" }];
}

/** If the task is reopened later, it gets its tries anew. */
function accept(state: LoopState): Move {
  const accepted = { ...state, setbacks: 0, tasksWithoutProgress: [], taskEnded: true };
  return [withAttempt(accepted, { failures: 0, failedBefore: undefined }), { kind: "accept" }];
}

export function failTry(state: LoopState, checksPassed: boolean): Move {
  const attempt = attemptOf(state);
  const failures = attempt.failures + 1;
  const failedBefore = attempt.failedBefore || !checksPassed;
  const failed = withAttempt(state, { failures, failedBefore });
  if (failures < TRIES) return [failed, { kind: "retry" }];
  return [{ ...failed, hasBlocked: true }, { kind: "block" }];
}
