import { LIMITS } from "../../base/limits.ts";
import { addToList } from "../../base/lists.ts";
import type { Task } from "../../model/plan.ts";

/**
 * For tools that rank a subtask by itself, and not by its parent: turns parents into dependencies.
 * A task waits for its children, and with `inherits`, for what its ancestors wait for. A child may
 * wait for its parent instead.
 */
export function dependOnFamily(parents: ReadonlyMap<Task, Task>, inherits: boolean): void {
  const added = new Map<Task, string[]>();
  for (const [child, parent] of parents) {
    if (!child.dependsOn.includes(parent.id) && child.state !== "cancelled")
      addToList(added, parent, child.id);
    if (!inherits) continue;
    const ancestors = ancestorsOf(child, parents);
    const family = new Set([child, ...ancestors].map(({ id }) => id));
    for (const id of ancestors.flatMap(({ dependsOn }) => dependsOn)) {
      if (!family.has(id)) addToList(added, child, id);
    }
  }
  for (const [task, ids] of added) task.dependsOn = [...new Set([...task.dependsOn, ...ids])];
}

/** From the parent upwards. The files may name parents in a circle. */
function ancestorsOf(task: Task, parents: ReadonlyMap<Task, Task>): Task[] {
  const ancestors = new Set<Task>();
  let above = parents.get(task);
  while (above && ancestors.size < LIMITS.nesting && !ancestors.has(above)) {
    ancestors.add(above);
    above = parents.get(above);
  }
  return [...ancestors];
}

/** Ranks tasks by several numbers, the first of which counts most. */
export function rankBy(tasks: readonly Task[], keysOf: (task: Task) => readonly number[]): void {
  const keyed = tasks.map((task) => ({ task, keys: keysOf(task) }));
  keyed.sort((a, b) => compareKeys(a.keys, b.keys));
  for (const [rank, { task }] of keyed.entries()) task.rank = rank;
}

/** Where one list starts with the other, the shorter goes first. */
function compareKeys(a: readonly number[], b: readonly number[]): number {
  const nth = a.findIndex((key, at) => at < b.length && key !== b[at]);
  return nth < 0 ? a.length - b.length : (a[nth] as number) - (b[nth] as number);
}
