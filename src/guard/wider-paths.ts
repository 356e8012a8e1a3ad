import { covers, normalPath } from "../checker/model/claims.ts";
import type { Task } from "../checker/model/plan.ts";
import type { Goal, GoalTask } from "./goal.ts";

/** The paths that the task may edit now, and could not before. */
export function widerPaths(old: GoalTask, task: Task, before: Goal): string[] {
  // A task without paths may edit anything, so its first path only restricts it. That is not so
  // in a plan that protects files: there a path unlocks the protected files that it names.
  if (old.paths.length === 0 && before.protect.length === 0) return [];
  return task.paths.filter((path) => !old.paths.some((allowed) => allows(allowed, path)));
}

function allows(allowed: string, path: string): boolean {
  if (allowed === path) return true;
  const isPattern = /[*?]/.test(allowed);
  return !isPattern && covers(normalPath(allowed) ?? allowed, normalPath(path) ?? ".");
}
