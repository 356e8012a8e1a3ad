import type { Goal, GoalTask } from "./goal.ts";

/** A person's change to a plan while a loop guards it. */
export interface Amendment {
  id: string;
  summary: string;
  tasks: { before: GoalTask | null; after: GoalTask | null }[];
}

/** The tasks that differ between two goals. `renamed` gives the new key of a task whose key has changed. */
export function changedTasks(
  before: Goal,
  after: Goal,
  renamed: ReadonlyMap<string, string>,
): Amendment["tasks"] {
  const left = new Map(after.tasks.map((task) => [task.id, task]));
  const changed = before.tasks.flatMap((old) => {
    const id = renamed.get(old.id) ?? old.id;
    const now = left.get(id) ?? null;
    left.delete(id);
    return JSON.stringify(old) === JSON.stringify(now) ? [] : { before: old, after: now };
  });
  return [...changed, ...[...left.values()].map((task) => ({ before: null, after: task }))];
}

/** Takes only the difference into the goal, so that what an agent had weakened before stays weakened. */
export function amended(goal: Goal, amendment: Amendment): Goal {
  const kept = goal.tasks.flatMap((task) => {
    const change = amendment.tasks.find(({ before }) => before?.id === task.id);
    if (!change?.before) return task;
    return change.after ? amendedTask(task, change.before, change.after) : [];
  });
  const added = amendment.tasks.flatMap(({ before, after }) =>
    !before && after && !kept.some(({ id }) => id === after.id) ? after : [],
  );
  return { ...goal, tasks: [...kept, ...added], lastAmendment: amendment.id };
}

function amendedTask(task: GoalTask, before: GoalTask, after: GoalTask): GoalTask {
  const result = { ...task };
  for (const key of ["id", "title", "description", "required", "state"] as const)
    if (before[key] !== after[key]) Object.assign(result, { [key]: after[key] });
  for (const key of ["checks", "dependsOn", "paths"] as const) {
    const [was = [], is = [], own = []] = [before[key], after[key], task[key]];
    const stays = (item: string) => is.includes(item) || !was.includes(item);
    result[key] = [...new Set([...own.filter(stays), ...is.filter((item) => !was.includes(item))])];
  }
  // A task that was done before the loop is trusted only with the checks that it had then.
  const hasNewChecks = after.checks.some((check) => !before.checks.includes(check));
  return result.state === "done" && hasNewChecks
    ? { ...result, state: "todo", lastSeen: "done" }
    : result;
}
