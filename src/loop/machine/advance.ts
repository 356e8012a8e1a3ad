import { afterLookOfHook, afterLookOfWorker, countTurn } from "./conversation.ts";
import { afterJobs, afterLookOfScheduler } from "./jobs.ts";
import {
  type ChecksSeen,
  type Look,
  type Move,
  type Observation,
  type ResultSeen,
  stop,
} from "./moves.ts";
import { isConversation, type Policy } from "./policy.ts";
import { limitReached, mendOrStop, send } from "./shared-rules.ts";
import { type LoopState, withAttempt } from "./state.ts";
import {
  afterCheck,
  afterClaim,
  afterFinish,
  afterJudge,
  afterLookOfJob,
  afterLookOfRun,
} from "./tasks.ts";
import { afterTurn } from "./turns.ts";

const MOST_SETBACKS = 10;

const AFTER_LOOK = {
  hook: afterLookOfHook,
  worker: afterLookOfWorker,
  run: afterLookOfRun,
  job: afterLookOfJob,
  scheduler: afterLookOfScheduler,
};

/**
 * The loop machine: every decision of every loop. It takes what was seen, and says what to do. An
 * effect that gives no observation of its own is followed by a look.
 */
export function advance(before: LoopState, seen: Observation, policy: Policy): Move {
  // Jobs share one cap.
  const state = { ...before, iteration: seen.turnsOfAllJobs ?? before.iteration };
  switch (seen.kind) {
    case "look":
      return afterLook(state, seen, policy);
    case "claimed":
      return afterClaim({ ...state, task: seen.task }, seen, policy);
    case "probed": {
      const probed = withAttempt(state, { failedBefore: !seen.passed, passing: seen.passing });
      return afterClaim(probed, seen, policy);
    }
    case "handed-over":
      // The loop goes on from this state once it is told that the turn has ended.
      return stop(state, "waiting");
    case "turn":
      return afterTurn(state, seen, policy);
    case "finished":
      return afterFinish(state, seen, policy);
    case "checked":
      return afterCheck(state, seen, policy);
    case "judged":
      return afterJudge(state, seen.passed, policy);
    case "rechecked":
      return afterRecheck(state, seen);
    case "jobs":
      return afterJobs(state, seen, policy);
    case "result":
      return afterResult(state, seen, policy);
    case "setback":
      return afterSetback(state);
  }
}

/** A broken or weakened plan is mended first in every loop. The rest depends on its kind. */
function afterLook(before: LoopState, look: Look, policy: Policy): Move {
  const counted = isConversation(policy) ? countTurn(before, look, policy) : before;
  // A turn that has ended is reviewed once the plan is sound. Any other is over.
  const state: LoopState = { ...counted, turn: counted.turn === "ended" ? "ended" : undefined };
  const [next, effect] =
    look.hasFaults || look.verdict === "invalid"
      ? mendOrStop({ ...state, idleChecks: 0, isRechecked: false }, look, policy)
      : AFTER_LOOK[policy.kind](state, look, policy);
  // The longest wait counts from when the loop last had something to do.
  return [effect.kind === "wait" ? next : { ...next, waitingSince: undefined }, effect];
}

/** For an agent that writes something, such as a plan, and is sent back while that is faulty. */
function afterResult(state: LoopState, seen: ResultSeen, policy: Policy): Move {
  if (seen.result === "sound") return stop(state, "done");
  if (seen.isSpent) return stop(state, "budget");
  if (seen.result === "faulty") return mendOrStop(state, seen, policy);
  const limit = seen.isStopAsked ? "stopped" : limitReached(state, seen, policy);
  return limit ? stop(state, limit) : send(state, "work", policy);
}

function afterRecheck(state: LoopState, { passed, brokenByHook }: ChecksSeen): Move {
  const brokenByHooks = [state.brokenByHooks, brokenByHook ?? []].flat();
  return [{ ...state, isRechecked: passed, brokenByHooks }, { kind: "look" }];
}

function afterSetback(before: LoopState): Move {
  const state = { ...before, setbacks: before.setbacks + 1 };
  if (state.setbacks < MOST_SETBACKS) return [state, { kind: "pause" }];
  return [state, { kind: "give-up", cause: "setbacks" }];
}
