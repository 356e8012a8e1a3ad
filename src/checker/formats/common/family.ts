import { LIMITS } from "../../base/limits.ts";
import { NONE, type Task } from "../../model/plan.ts";

/**
 * For tools that rank a subtask by itself, and not by its parent: turns parents into dependencies. A task waits for
 * its children, and with `inherits`, for what its ancestors wait for. A child may wait for its parent instead.
 */
export function dependOnFamily(
  tasks: readonly Task[],
  parents: ReadonlyMap<Task, Task>,
  inherits: boolean,
): void {
  const own = new Map(tasks.map((task) => [task, task.dependsOn]));
  const added = new Map<Task, string[]>();
  const add = (task: Task, ids: readonly string[]) =>
    added.get(task)?.push(...ids) ?? added.set(task, [...ids]);
  for (const [child, parent] of parents) {
    if (!child.dependsOn.includes(parent.id) && child.state !== "cancelled")
      add(parent, [child.id]);
    const ancestors = new Set<Task>();
    for (
      let above = inherits ? parent : undefined;
      above && ancestors.size < LIMITS.nesting && !ancestors.has(above);
      above = parents.get(above)
    )
      ancestors.add(above);
    const isOutside = (id: string) =>
      ![...ancestors].some((above) => above.id === id) && id !== child.id;
    for (const above of ancestors) add(child, (own.get(above) ?? NONE).filter(isOutside));
  }
  for (const [task, ids] of added) task.dependsOn = [...new Set([...task.dependsOn, ...ids])];
}

/** Ranks tasks by several numbers, the first of which counts most. */
export function rankBy(tasks: readonly Task[], keysOf: (task: Task) => readonly number[]): void {
  const keyed = tasks.map((task) => ({ task, keys: keysOf(task) }));
  keyed.sort((a, b) => {
    const nth = a.keys.findIndex((key, at) => key !== b.keys[at]);
    return nth < 0
      ? a.keys.length - b.keys.length
      : (a.keys[nth] as number) - (b.keys[nth] ?? Number.NEGATIVE_INFINITY);
  });
  for (const [rank, { task }] of keyed.entries()) task.rank = rank;
}
