import { oneLine } from "../checker/base/words.ts";
import { knownTasksOf } from "../checker/model/identity.ts";
import type { Plan, Task } from "../checker/model/plan.ts";
import { progressOf } from "../checker/model/progress.ts";
import type { State } from "../checker/model/state.ts";
import type { Goal, GoalTask } from "../store/baseline-types.ts";
import { doubtedIn } from "./doubted-text.ts";
import { isGate } from "./gates.ts";

export type { Goal, GoalTask };

/** The marks of a quote, heading, list item or checkbox at the start of a line. */
const LINE_MARKS = /^[\s>#]*(?:(?:[-+*]|\d+[.)]) +(?:\[.\] )?)?/;
const INLINE_MARKS = /[*_~`\\]/g;

export function goalOf(key: string, plan: Plan): Goal {
  const { graph, states } = progressOf(plan.tasks);
  const tasks = knownTasksOf(plan).map((known, index): GoalTask => {
    const task = plan.tasks[index] as Task;
    return {
      ...known,
      state: states[index] as State,
      required: graph.required[index] === 1,
      checks: [...task.checks],
      criteria: [...task.criteria],
      dependsOn: [...task.dependsOn],
      description: wordingOf(task),
      paths: [...task.paths],
      mayChange: task.mayChange.length > 0 ? [...task.mayChange] : undefined,
      recheck: task.recheck,
      isGate: isGate(task) || undefined,
    };
  });
  return {
    plan: key,
    archived: plan.status === "archived",
    checks: [...plan.checks],
    protect: [...plan.protect],
    dependsOn: plan.dependsOn?.map(({ name }) => name),
    dismissed: [...plan.dismissed],
    doubted: doubtedIn(plan),
    tasks,
    tag: plan.tag,
  };
}

/**
 * The part of a task's description that must not change. Notes are left out, because agents
 * rewrite them as they work, and so are Markdown marks, which only show progress or layout.
 */
export function wordingOf({ source }: Task): string {
  const written = source.data().notes ?? "";
  const notes = Array.isArray(written) ? written.join("\n") : String(written);
  return source
    .description()
    .split("\n")
    .filter((line) => !notes.includes(line.trim()))
    .map((line) => oneLine(line.replace(LINE_MARKS, "").replace(INLINE_MARKS, "")))
    .filter(Boolean)
    .join("\n");
}

/** The task's state when the loop last read the plan. */
export function lastStateOf(task: GoalTask): State {
  return task.lastSeen ?? task.state;
}

/** The patterns for the protected files that a task may change. */
export function unlockedBy({ paths, mayChange = [] }: GoalTask): string[] {
  return [...paths, ...mayChange];
}
