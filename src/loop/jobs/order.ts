import type { Plan, Task } from "../../checker/model/plan.ts";
import { progressOf } from "../../checker/model/progress.ts";
import { isClosed, type State } from "../../checker/model/state.ts";

const DEPENDS = /\(depends on ([^)]*)\)/i;

/** Whether a plan says nothing of what must come first, in a format whose tools go through it from the top. */
export function isInOrder({ format, tasks }: Plan): boolean {
  return format?.isImported === true && tasks.every(({ dependsOn }) => dependsOn.length === 0);
}

/**
 * The tasks that may not be begun beside the others yet. With `isOrdered`, that is all but the first open one and its
 * neighbours that are marked `[P]` with it or are of its `parallel_group`. `isParted` tells two tasks under different
 * headings. With `passesBlocked`, a blocked task holds up nothing.
 */
export function tasksOutOfTurn(
  plan: Plan,
  rules: { isOrdered: boolean; passesBlocked: boolean; isParted(a: Task, b: Task): boolean },
): Set<Task> {
  const { graph, states, ranks, openBelow, heldBack } = progressOf(plan.tasks);
  const taskAt = (index: number) => plan.tasks[index] as Task;
  const named = (task: Task) => DEPENDS.exec(task.title)?.[1]?.split(/[\s,]+/) ?? [];
  const waiting = new Set(
    plan.tasks.filter((task) =>
      named(task).some(
        (id) => id !== task.id && (states[graph.indexOf.get(id) ?? -1] ?? "done") !== "done",
      ),
    ),
  );
  if (!rules.isOrdered) return waiting;

  const all = [...plan.tasks.keys()]
    .filter((index) => graph.required[index] && !openBelow[index])
    .sort((a, b) => (ranks[a] as number) - (ranks[b] as number) || a - b);
  const isDue = (index: number) =>
    !isClosed(states[index] as State) &&
    !(rules.passesBlocked && (states[index] === "blocked" || heldBack[index]));
  // A task that names a later one gives way to it.
  const first = all.findIndex((index) => isDue(index) && !waiting.has(taskAt(index)));
  const goTogether = (a: Task, b: Task) => {
    const [group, other] = [a, b].map(({ source }) => source.data().parallel_group);
    return group
      ? group === other
      : [a, b].every(({ title }) => /(?:^|\s)\[P\]/.test(title)) && !rules.isParted(a, b);
  };
  let end = first + 1;
  while (
    first >= 0 &&
    end < all.length &&
    goTogether(taskAt(all[end - 1] as number), taskAt(all[end] as number))
  )
    end++;
  return new Set([...waiting, ...all.slice(end).map(taskAt)]);
}
