import type { Ending } from "../../checker/model/state.ts";
import { type EndedJob, type JobsSeen, type Look, type Move, stop } from "./moves.ts";
import type { Policy } from "./policy.ts";
import { endOrWait, limitReached, waitForOthers, withoutTurn } from "./shared-rules.ts";
import { type LoopState, madeNoProgress } from "./state.ts";

// The rules of the scheduler, which keeps several jobs going. It looks at the plan only when no
// job runs, since a look takes time in which no job could land.

/** The endings of a job that end the run. Where jobs end differently, the first of these counts. */
const RUN_ENDINGS: readonly Ending[] = [
  "agent-failed",
  "invalid",
  "blocked",
  "budget",
  "cap",
  "stopped",
];

export function afterJobs(before: LoopState, seen: JobsSeen, policy: Policy): Move {
  let state = before;
  for (const job of seen.ended) state = withEndedJob(state, job, policy);
  if (seen.hasStarted)
    state = { ...state, jobsStarted: state.jobsStarted + 1, waitingSince: undefined };

  // Jobs beyond the cap would race the earlier tasks for the turns, so they go one at a time.
  const lanes = state.jobsStarted < policy.maxIterations ? (policy.jobs ?? 1) : 1;
  const isStopping =
    state.endingOfJobs !== undefined || seen.isStopAsked || limitReached(state, seen, policy);
  const hasRoom = !isStopping && seen.running < lanes;
  const foundNoTask = seen.hasStarted === false && seen.ended.length === 0;
  if (hasRoom && !foundNoTask) return [state, { kind: "start-job" }];
  if (seen.running > 0) return [state, { kind: "await-job", hasRoom }];
  return [state, { kind: "look" }];
}

function withEndedJob(before: LoopState, job: EndedJob, policy: Policy): LoopState {
  let state = before;
  if (job.ending === "done" || job.ending === "blocked") {
    const unchanged = [...state.tasksWithoutProgress, job.task ?? ""];
    state = { ...state, tasksWithoutProgress: job.madeNoProgress ? unchanged : [] };
  }
  const goesOnPastBlock =
    policy.nonStop && job.task !== undefined && !job.isPlanFailing && !madeNoProgress(state);
  if (job.ending === "blocked" && goesOnPastBlock) return state;
  const endings = [state.endingOfJobs, job.ending];
  return { ...state, endingOfJobs: RUN_ENDINGS.find((ending) => endings.includes(ending)) };
}

/** No job runs, and none could start. */
export function afterLookOfScheduler(state: LoopState, look: Look, policy: Policy): Move {
  if (state.endingOfJobs) return stop(state, state.endingOfJobs);
  const { verdict, next } = look;
  const needsAgent = verdict === "waiting" || next?.action === "work";
  const limit = look.isStopAsked ? "stopped" : limitReached(state, look, policy);
  if (needsAgent && limit) return stop(state, limit);
  if (look.canStartJob && !limit) return [state, { kind: "start-job" }];
  if (look.isHeld && verdict !== "done") return waitForOthers(state, look, policy);
  // The task is ready by the plan, but its turn has not come, or its block could not be recorded.
  if (next?.action === "work") return stop(state, "blocked");
  const isOver = verdict === "done" || look.awaitsPerson;
  if (verdict === "ready" || (isOver && !look.isTipRechecked)) return withoutTurn(state, "recheck");
  return endOrWait(state, look, policy);
}
