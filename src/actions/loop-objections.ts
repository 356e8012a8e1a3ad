import { listOf } from "../checker/base/words.ts";
import type { Hold } from "../checker/model/decide.ts";
import { isRechecked } from "../checker/model/plan.ts";
import { withoutAccepted } from "../guard/acceptances.ts";
import { type Baseline, provingCall } from "../guard/baseline.ts";
import { type Difference, withAdvice } from "../guard/difference.ts";
import { protectedChanges, protectionFaults } from "../guard/file-goal.ts";
import { follow } from "../guard/follow.ts";
import type { Goal } from "../guard/goal.ts";
import { compareGoal } from "../guard/goal-differences.ts";
import { unjudgedTasks } from "../guard/judged.ts";
import { shownFrom } from "../guard/present-plans.ts";
import { baselineOn } from "../guard/stored-baseline.ts";
import type { Call } from "../store/call.ts";
import type { LoadedPlan } from "../store/load.ts";
import { receiptOf } from "../store/receipts.ts";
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
  const plans = answer.loaded.filter(({ plan }) => !plan.summaryAt);
  const baseline = baselineOn(plans, call);
  const goalOf = ({ key }: LoadedPlan) => baseline?.goals.find(({ plan }) => plan === key);
  const origin = { since: baseline?.files.originals.since ?? "" };
  const inFiles = baseline ? changesToProtected(answer, baseline, call) : [];
  const objections = new Map(
    answer.loaded.map((loaded, nth) => {
      const goal = goalOf(loaded);
      const inPlan = goal ? compareGoal(goal, loaded.plan, loaded.path) : [];
      const all = [...inPlan, ...(nth === 0 ? inFiles : [])];
      const { open } = withoutAccepted(all, loaded.project, origin);
      loaded.plan.diagnostics.push(...open.map(withAdvice));
      return [loaded.plan, objectionTo(loaded, goal, open)];
    }),
  );
  const fresh = call.fresh || owesLastCheck(plans.filter(goalOf));
  const proving = askingForProof({ ...call, fresh }, baseline);
  return decideLoaded(answer.loaded, proving, undefined, objections);
}

/**
 * Whether a loop's tasks have never passed together, so that a later one may have broken an earlier one. A loop that
 * is interrupted just before its end leaves them so.
 */
function owesLastCheck(plans: readonly LoadedPlan[]): boolean {
  return plans.some((loaded) => {
    const { plan } = loaded;
    const rechecked = plan.tasks.filter((task) => task.state === "done" && isRechecked(plan, task));
    const trees = rechecked.flatMap((task) => receiptOf(loaded, task)?.tree.hash ?? []);
    return new Set(trees).size > 1;
  });
}

/** A task that was marked done during the loop needs its receipt. Plans without a goal are as they read. */
function askingForProof(call: Call, baseline: Baseline | undefined): Call {
  if (call.verified || !baseline) return { ...call, baseline };
  const proving = provingCall(call, baseline);
  const hasGoal = (key: string) => baseline.goals.some(({ plan }) => plan === key);
  return {
    ...proving,
    trusts: (loaded, task) => !hasGoal(loaded.key) || proving.trusts?.(loaded, task) === true,
  };
}

function changesToProtected(answer: Answer, { goals, files }: Baseline, call: Call): Difference[] {
  if (Object.keys(files.protected).length === 0) return [];
  const { project } = answer.loaded[0] as LoadedPlan;
  const permitted = answer.loaded.flatMap(({ key, plan }) => {
    const goal = goals.find((each) => each.plan === key);
    return goal ? follow(goal, plan, undefined).permitted : [];
  });
  const view = answer.workTreeOf(project).view(answer.loaded);
  const changes = protectedChanges(files.protected, view, permitted);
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
