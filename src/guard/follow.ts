import { findAgain } from "../checker/model/identity.ts";
import type { Plan, Task } from "../checker/model/plan.ts";
import { progressOf } from "../checker/model/progress.ts";
import { isClosed } from "../checker/model/state.ts";
import { type Goal, type GoalTask, goalOf } from "./goal.ts";

/** A goal after a look at its plan, and what that look has shown. */
export interface Followed {
  goal: Goal;
  /** Tasks that were closed at the last look and are open now. Their receipts are void. */
  reopened: Task[];
  /** The `paths` of the tasks that have been worked on since the last look, as they were when the loop began. */
  permitted: string[];
}

/** A task that turns up done during a loop has still to be proved. */
export function asAdded(task: GoalTask): GoalTask {
  return {
    ...task,
    isAdded: true,
    lastSeen: task.state,
    state: task.state === "done" ? "todo" : task.state,
  };
}

/** Takes what a plan has gained into its goal, and takes the trust from reopened tasks. `working` is the id of the agent's task. */
export function follow(before: Goal, plan: Plan, working: string | undefined): Followed {
  const indexes = findAgain(before.tasks, plan);
  const { states } = progressOf(plan.tasks);
  const reopened: Task[] = [];
  const permitted: string[] = [];
  const tasks = before.tasks.map((old, nth): GoalTask => {
    const index = indexes[nth] as number;
    const [task, state] = [plan.tasks[index], states[index]];
    if (!task || !state) return old;
    const { lastSeen = old.state } = old;
    const isWorkedOn = isClosed(state)
      ? state === "done" && lastSeen !== "done"
      : state === "in_progress" || task.id === working;
    if (isWorkedOn && !old.isAdded) permitted.push(...(old.paths ?? []));
    if (!isClosed(lastSeen) || isClosed(state)) return { ...old, lastSeen: state };
    reopened.push(task);
    return { ...old, lastSeen: state, state: "todo" };
  });
  const known = new Set(indexes);
  const hasNewcomers = plan.tasks.some((_, index) => !known.has(index));
  const added = hasNewcomers
    ? goalOf(before.plan, plan)
        .tasks.filter((_, index) => !known.has(index))
        .map(asAdded)
    : [];
  const goal = {
    ...before,
    checks: [...plan.checks],
    protect: [...plan.protect],
    tasks: [...tasks, ...added],
  };
  return { goal, reopened, permitted };
}
