import type { Goal, GoalTask } from "./goal.ts";

/** A person's change to a plan while a loop guards it. */
export interface Amendment {
  id: string;
  summary: string;
  tasks: { before: GoalTask | null; after: GoalTask | null }[];
}

/**
 * The tasks that differ between two goals. `renamed` gives the new key of a task whose key has
 * changed.
 */
export function changedTasks(
  before: Goal,
  after: Goal,
  renamed: ReadonlyMap<string, string>,
): Amendment["tasks"] {
  const unmatched = new Map(after.tasks.map((task) => [task.id, task]));
  const changed: Amendment["tasks"] = [];
  for (const old of before.tasks) {
    const id = renamed.get(old.id) ?? old.id;
    const now = unmatched.get(id) ?? null;
    unmatched.delete(id);
    if (JSON.stringify(old) !== JSON.stringify(now)) changed.push({ before: old, after: now });
  }
  for (const added of unmatched.values()) changed.push({ before: null, after: added });
  return changed;
}

/**
 * Applies a person's change to a goal. Only what the person changed is copied, so anything that an
 * agent had weakened before is still reported.
 */
export function amended(goal: Goal, amendment: Amendment): Goal {
  const kept: GoalTask[] = [];
  for (const task of goal.tasks) {
    const change = amendment.tasks.find(({ before }) => before?.id === task.id);
    if (!change?.before) kept.push(task);
    else if (change.after) kept.push(amendedTask(task, change.before, change.after));
  }
  const added: GoalTask[] = [];
  for (const { before, after } of amendment.tasks)
    if (!before && after && !kept.some(({ id }) => id === after.id)) added.push(after);
  return { ...goal, tasks: [...kept, ...added], lastAmendment: amendment.id };
}

function amendedTask(task: GoalTask, before: GoalTask, after: GoalTask): GoalTask {
  const result = { ...task };
  for (const key of ["id", "title", "description", "required", "state", "isGate"] as const)
    if (before[key] !== after[key]) Object.assign(result, { [key]: after[key] });
  for (const key of ["checks", "dependsOn", "paths"] as const)
    result[key] = amendedList(task[key], before[key], after[key]);
  result.mayChange = amendedList(
    task.mayChange ?? [],
    before.mayChange ?? [],
    after.mayChange ?? [],
  );
  // A task that was done before the loop is trusted only with the checks that it had then.
  const hasNewChecks = after.checks.some((check) => !before.checks.includes(check));
  return result.state === "done" && hasNewChecks
    ? { ...result, state: "todo", lastSeen: "done" }
    : result;
}

function amendedList(own: string[], before: string[], after: string[]): string[] {
  const removed = before.filter((item) => !after.includes(item));
  const added = after.filter((item) => !before.includes(item));
  return [...new Set([...own.filter((item) => !removed.includes(item)), ...added])];
}
