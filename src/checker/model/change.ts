import { refused } from "../base/errors.ts";
import { obstacleFinder } from "./explain.ts";
import type { Plan, Task } from "./plan.ts";
import type { Progress } from "./progress.ts";
import { progressOf } from "./progress.ts";
import { isClosed, type State } from "./state.ts";

export type Verb = "start" | "finish" | "block" | "cancel" | "reopen" | "release";

const TARGETS: Record<Verb, State> = {
  start: "in_progress",
  finish: "done",
  block: "blocked",
  cancel: "cancelled",
  reopen: "todo",
  release: "todo",
};

/**
 * The state that a verb leaves a task in. It refuses an illegal move; a repeat gives the state the
 * task has.
 */
export function stateAfter(plan: Plan, task: Task, verb: Verb): State {
  const target = TARGETS[verb];
  requireWritable(plan, task, target);
  if (verb === "release") return task.state === "in_progress" ? target : task.state;
  const progress = progressOf(plan.tasks);
  const index = progress.graph.indexOf.get(task.id) as number;
  const state = progress.states[index] as State;
  const cannot = (why: string) => refused("illegal-move", `Cannot ${verb} ${task.id}: ${why}.`);
  if (state !== task.state && verb !== "cancel")
    throw cannot("it lies under a cancelled task. Reopen that first");
  if (verb === "reopen" || (state === target && verb !== "start")) return target;
  if (needsReopening(state, verb)) {
    const reason = task.reason ? ` (${task.reason})` : "";
    throw cannot(`it is ${state}${reason}. Run "loopfile reopen" on it first`);
  }
  const hindrance = whyNotYet(plan, progress, index, verb);
  if (hindrance) throw cannot(hindrance);
  return target;
}

function needsReopening(state: State, verb: Verb): boolean {
  return isClosed(state) || (state === "blocked" && verb !== "cancel");
}

const RELATIONS = {
  dependency: "depends on",
  child: "waits for its subtask",
  ancestor: "lies under",
};

/**
 * What keeps an open task from being started or finished now. It can always be blocked or
 * cancelled.
 */
function whyNotYet(plan: Plan, progress: Progress, index: number, verb: Verb): string | undefined {
  if (verb === "block" || verb === "cancel") return undefined;
  if (plan.status === "on-hold" || plan.status === "archived")
    return 'its plan is on hold. Set the status to "active" first';
  const obstacle = obstacleFinder(plan.tasks, progress)(index);
  if (!obstacle) return undefined;
  if ("fault" in obstacle) return `it ${obstacle.fault}`;
  if (obstacle.how === "child" && verb === "start") return undefined;
  const other = `${plan.tasks[obstacle.task]?.id}, which is ${progress.states[obstacle.task]}`;
  return `it ${RELATIONS[obstacle.how]} ${other}`;
}

export function descendantsOf({ tasks }: Plan, task: Task): Task[] {
  const family = new Set([task]);
  for (const each of tasks) if (family.has(tasks[each.parent] as Task)) family.add(each);
  family.delete(task);
  return [...family];
}

/**
 * Refuses to change a plan that only its own tool may change. Without a task, the change is to add
 * one.
 */
export function requireWritable({ format, path }: Plan, task: Task | null, state: State): void {
  const command = format?.ownCommand?.(task, state, path);
  if (command)
    throw refused(
      "read-only",
      `${path} is an export, which its tool would overwrite. Run: ${command}`,
    );
}
