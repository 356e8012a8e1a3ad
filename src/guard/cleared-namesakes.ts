import { knownTasksOf } from "../checker/model/identity.ts";
import type { Plan, Task } from "../checker/model/plan.ts";
import { isClosed } from "../checker/model/state.ts";
import type { GoalTask } from "./goal.ts";
import { asksForMore } from "./goal-differences.ts";
import { groupBy } from "./group-by.ts";

const withoutSuffix = (id: string) => id.replace(/~\d+$/, "");

/**
 * Tasks with one name go by their order, so when a ticked one is cleared away, the last seems to be
 * gone. Gives the old tasks less those cleared ones, with the others numbered as they are now.
 */
export function withoutClearedNamesakes(old: readonly GoalTask[], plan: Plan): GoalTask[] {
  const keys = knownTasksOf(plan).map(({ id }, index) => ({ id, task: plan.tasks[index] as Task }));
  const present = groupBy(keys, ({ id }) => [withoutSuffix(id)]);
  const cleared = new Set<GoalTask>();
  const newKeys = new Map<GoalTask, string>();
  for (const [name, namesakes] of groupBy(old, ({ id }) => [withoutSuffix(id)])) {
    const now = present.get(name) ?? [];
    if (now.length >= namesakes.length) continue;
    for (const task of clearedAmong(namesakes, now)) cleared.add(task);
    for (const [nth, task] of namesakes.filter((each) => !cleared.has(each)).entries())
      newKeys.set(task, now[nth]?.id ?? task.id);
  }
  return old
    .filter((task) => !cleared.has(task))
    .map((task) => ({ ...task, id: newKeys.get(task) ?? task.id }));
}

/** Only where an open task stands in its turn. With a ticked one there, an open one may be what is gone. */
function clearedAmong(old: readonly GoalTask[], now: readonly { task: Task }[]): GoalTask[] {
  const cleared: GoalTask[] = [];
  for (const [nth, task] of old.entries()) {
    if (old.length - cleared.length === now.length) break;
    const inItsTurn = now[nth - cleared.length]?.task;
    if (inItsTurn && !isClosed(inItsTurn.state) && !asksForMore(task)) cleared.push(task);
  }
  return cleared;
}
