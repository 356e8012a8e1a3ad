import { addToList } from "../base/lists.ts";
import type { Task } from "./plan.ts";

/**
 * The ids that a task cannot depend on without a cycle: its own, and those of all tasks that wait for
 * it. It goes by ids, so that it also works while the task itself cannot be read.
 */
export function idsWaitingFor(id: string, tasks: readonly Task[]): Set<string> {
  const waiters = new Map<string, string[]>();
  for (const task of tasks) {
    for (const needed of task.dependsOn) addToList(waiters, needed, task.id);
    const parent = tasks[task.parent];
    if (!parent) continue;
    // A parent waits for its children, and they wait for what it needs.
    addToList(waiters, task.id, parent.id);
    for (const needed of parent.dependsOn) addToList(waiters, needed, task.id);
    if (parent.id === id) addToList(waiters, id, task.id);
  }
  const found = new Set([id]);
  // The loop also visits what it adds.
  for (const each of found) for (const waiter of waiters.get(each) ?? []) found.add(waiter);
  return found;
}
