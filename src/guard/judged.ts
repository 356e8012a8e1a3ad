import { findAgain } from "../checker/model/identity.ts";
import type { Plan, Task } from "../checker/model/plan.ts";
import { progressOf } from "../checker/model/progress.ts";
import { type Goal, lastStateOf } from "./goal.ts";

// An agent can finish any task, also outside that task's turn, and a run can be killed just after it
// has. So the goal says which done tasks a `--judge` has passed.

/** The goal of a loop that has a judge. What was done before the loop is not put to that. */
export function withJudge(goal: Goal): Goal {
  const tasks = goal.tasks.map((task) =>
    lastStateOf(task) === "done" ? { ...task, isJudged: true } : task,
  );
  return { ...goal, hasJudge: true, tasks };
}

/** The done tasks that the judge has yet to pass. */
export function unjudgedTasks(goal: Goal, plan: Plan): Task[] {
  if (!goal.hasJudge) return [];
  const indexes = findAgain(goal.tasks, plan);
  const judged = new Set(indexes.filter((_, nth) => goal.tasks[nth]?.isJudged));
  const { states } = progressOf(plan.tasks);
  return plan.tasks.filter((_, index) => states[index] === "done" && !judged.has(index));
}

export function asJudged(goal: Goal, plan: Plan, task: Task): Goal {
  const nth = findAgain(goal.tasks, plan).indexOf(plan.tasks.indexOf(task));
  const tasks = goal.tasks.map((each, at) => (at === nth ? { ...each, isJudged: true } : each));
  return { ...goal, tasks };
}
