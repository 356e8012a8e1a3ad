import {
  type ChecksSeen,
  type Look,
  type Move,
  type ReviewedTask,
  type Spending,
  stop,
} from "./moves.ts";
import { DEFAULT_TRIES, type Policy } from "./policy.ts";
import { endOrWait, limitReached, readMail, send, withoutTurn } from "./shared-rules.ts";
import { attemptOf, type LoopState, madeNoProgress, withAttempt } from "./state.ts";

// The rules of the loops that claim tasks and judge each turn themselves: a run, and a job.

export function afterLookOfRun(before: LoopState, look: Look, policy: Policy): Move {
  const state = { ...before, isRechecked: false };
  if (state.turn === "ended") return review({ ...state, turn: "in-review" }, look.reviewed, policy);
  const { next } = look;
  if (next && next.action !== "work") {
    // The judge is asked about one task at a time.
    const kind = next.isMarked && !policy.hasJudge ? "settle" : "finish";
    return withoutTurn({ ...state, task: next.task }, kind);
  }
  if (look.unjudged) return [{ ...state, task: look.unjudged }, { kind: "judge" }];
  if (!policy.nonStop && (state.hasBlocked || look.hasCancellations)) return stop(state, "blocked");
  if (look.verdict === "ready") return claimOrStop(state, look, policy);

  const mail = readMail(state, look, policy);
  if (mail) return mail;
  const isOver = look.verdict === "done" || look.awaitsPerson;
  if (isOver && !look.hasCancellations && !before.isRechecked)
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
  if (madeNoProgress(state) || look.isPlanFailing) return stop(state, "blocked");
  const isAmidTask = look.next?.task === state.task && state.outages === 0;
  if (look.isStopAsked && !isAmidTask) return stop(state, "stopped");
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

function review(state: LoopState, task: ReviewedTask | undefined, policy: Policy): Move {
  // Under a new id, a done task with checks has no receipt, so it comes up to be verified like any
  // other. One without checks would never come up again.
  if (task?.isRenamed && task.state === "done" && !task.hasChecks && !task.hasPlanChecks)
    return judgeOrAccept(state, policy);
  const isBlocked = task?.state === "blocked" || task?.hold === "blocked";
  if (!task || task.isRenamed || task.hold || isBlocked || task.state === "cancelled") {
    const hasBlocked = state.hasBlocked || isBlocked;
    return [{ ...state, hasBlocked, taskEnded: true }, { kind: "release" }];
  }
  const mayFinish = task.state === "done" || (task.hasChecks && attemptOf(state).failedBefore);
  return [state, { kind: mayFinish ? "finish" : "check" }];
}

export function afterFinish(state: LoopState, seen: ChecksSeen, policy: Policy): Move {
  if (seen.passed) return judgeOrAccept(state, policy);
  return state.turn === "in-review" ? afterCheck(state, seen, policy) : [state, { kind: "reopen" }];
}

function judgeOrAccept(state: LoopState, policy: Policy): Move {
  return policy.hasJudge ? [state, { kind: "judge" }] : accept(state);
}

export function afterJudge(state: LoopState, passed: boolean, policy: Policy): Move {
  if (passed) return accept(state);
  return state.turn === "in-review" ? failTry(state, policy) : [state, { kind: "reopen" }];
}

/** If the task is reopened later, it gets its tries anew. */
function accept(state: LoopState): Move {
  const accepted = { ...state, setbacks: 0, tasksWithoutProgress: [], taskEnded: true };
  const fresh = { failures: 0, failedBefore: undefined, passing: undefined };
  return [withAttempt(accepted, fresh), { kind: "accept" }];
}

/**
 * For a turn that has left its task unfinished. One after which more checks pass than ever before uses
 * up no try. That can happen only as often as the task has checks.
 */
export function afterCheck(before: LoopState, seen: ChecksSeen, policy: Policy): Move {
  const attempt = attemptOf(before);
  const state = withAttempt(before, { failedBefore: attempt.failedBefore || !seen.passed });
  const { passing = 0 } = seen;
  if (passing <= (attempt.passing ?? passing)) return failTry(state, policy);
  return [withAttempt(state, { passing }), { kind: "carry-on" }];
}

function failTry(state: LoopState, { tries = DEFAULT_TRIES }: Policy): Move {
  const failures = attemptOf(state).failures + 1;
  const failed = withAttempt(state, { failures });
  if (failures < tries) return [failed, { kind: "retry" }];
  return [{ ...failed, hasBlocked: true }, { kind: "block" }];
}
