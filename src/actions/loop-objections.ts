import { listOf } from "../checker/base/words.ts";
import type { Hold } from "../checker/model/decide.ts";
import { amendedGoal, provingCall } from "../guard/baseline.ts";
import { type Difference, withAdvice } from "../guard/difference.ts";
import { protectedChanges, protectionFaults } from "../guard/file-goal.ts";
import { follow } from "../guard/follow.ts";
import type { Goal } from "../guard/goal.ts";
import { compareGoal } from "../guard/goal-differences.ts";
import { unjudgedTasks } from "../guard/judged.ts";
import { shownFrom } from "../guard/present-plans.ts";
import { fileRecordOf, readFileRecord, storedGoal } from "../guard/stored-baseline.ts";
import type { Call } from "../store/call.ts";
import type { LoadedPlan } from "../store/load.ts";
import { stepsOf } from "../store/steps.ts";
import { type Answer, answerTo, decideLoaded } from "./ask.ts";

/** Decides again on plans that read as done, with what a loop's baseline and `step` know of them. */
export function answerBesideLoop(answer: Answer, call: Call): Answer {
  try {
    return decideAgain(answer, call);
  } catch (error) {
    return answerTo(error, call);
  }
}

function decideAgain(answer: Answer, call: Call): Answer {
  const goals = new Map<LoadedPlan, Goal>();
  for (const loaded of answer.loaded) {
    const stored = loaded.plan.summaryAt ? undefined : storedGoal(loaded.project, loaded);
    if (stored) goals.set(loaded, amendedGoal(stored, loaded.project).goal);
  }
  const inFiles = changesToProtected(answer, goals, call);
  const objections = new Map(
    answer.loaded.map((loaded, nth) => {
      const goal = goals.get(loaded);
      const inPlan = goal ? compareGoal(goal, loaded.plan, loaded.path) : [];
      const differences = [...inPlan, ...(nth === 0 ? inFiles : [])].map(withAdvice);
      loaded.plan.diagnostics.push(...differences);
      return [loaded.plan, objectionTo(loaded, goal, differences)];
    }),
  );
  return decideLoaded(
    answer.loaded,
    askingForProof(call, [...goals.values()]),
    undefined,
    objections,
  );
}

/** A task that was marked done during the loop needs its receipt. Plans without a goal are as they read. */
function askingForProof(call: Call, goals: readonly Goal[]): Call {
  if (call.verified || goals.length === 0) return call;
  const proving = provingCall(call, goals);
  const hasGoal = (key: string) => goals.some(({ plan }) => plan === key);
  return {
    ...proving,
    trusts: (loaded, task) => !hasGoal(loaded.key) || proving.trusts?.(loaded, task) === true,
  };
}

function changesToProtected(
  answer: Answer,
  goals: ReadonlyMap<LoadedPlan, Goal>,
  call: Call,
): Difference[] {
  const [first] = goals.keys();
  if (!first || [...goals.values()].every(({ protect }) => protect.length === 0)) return [];
  const { project, key } = first;
  const stored = readFileRecord(fileRecordOf(project, key));
  if (!stored) return [];
  const permitted = [...goals].flatMap(
    ([{ plan }, goal]) => follow(goal, plan, undefined).permitted,
  );
  const files = answer.workTreeOf(project).view(answer.loaded);
  const changes = protectedChanges(stored.files, files, permitted);
  return protectionFaults(changes, shownFrom(project, call));
}

function objectionTo(
  { plan, project, key }: LoadedPlan,
  goal: Goal | undefined,
  differences: readonly Difference[],
): Hold | undefined {
  // Any other difference is an error, and makes the plan invalid.
  if (differences.length > 0)
    return { verdict: "blocked", why: "has tasks that were cancelled during a loop" };
  const step = stepsOf(project).find(
    ({ loop }) => loop.plans.includes(key) && loop.end !== "stopped",
  )?.loop;
  if (step?.end)
    return {
      verdict: "blocked",
      why: `has not ended as done under "loopfile step". ${step.reasons.join(" ")} Run that again, or "loopfile loop stop" to drop this.`,
    };
  if (step)
    return {
      verdict: "waiting",
      why: 'has an open turn, which "loopfile step" reviews, or "loopfile loop stop" closes',
    };
  const unjudged = (goal ? unjudgedTasks(goal, plan) : []).map(({ id }) => id);
  if (unjudged.length === 0) return undefined;
  return {
    verdict: "blocked",
    why: `has ${listOf(unjudged, "and", 5)} done, which the loop's --judge has not passed; run the loop again`,
  };
}
