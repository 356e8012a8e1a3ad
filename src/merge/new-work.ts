import { quote } from "../checker/base/words.ts";
import { findAgain, knownTasksOf } from "../checker/model/identity.ts";
import type { Plan, Task } from "../checker/model/plan.ts";
import { progressOf } from "../checker/model/progress.ts";
import { isClosed, type State } from "../checker/model/state.ts";
import type { Origins } from "./origins.ts";
import type { Sides } from "./sides.ts";

// What one side newly asks for must mean the same beside the other side's changes.

/** Says which work a side has added, reopened or made required, and the result would not ask for. */
export function findHiddenWork([base, ...sides]: Sides<Plan>, result: Plan): string | undefined {
  const oldWork = openWorkIn(base);
  const work = openWorkIn(result);
  for (const side of sides) {
    const fromBase = findAgain(knownTasksOf(base), side);
    const wasOpen = new Set([...oldWork].map((index) => fromBase[index]));
    const inResult = findAgain(knownTasksOf(side), result);
    for (const index of openWorkIn(side)) {
      const resultIndex = inResult[index] as number;
      const task = result.tasks[resultIndex];
      if (task && !wasOpen.has(index) && !isClosed(task.state) && !work.has(resultIndex))
        return `One side opens ${quote(task.id)}, and the other archives, cancels or makes optional what it stands in.`;
    }
    const hasNewDoubts = side.status !== "archived" && side.doubts.length > base.doubts.length;
    if (hasNewDoubts && result.status === "archived")
      return "One side adds what may be open work, and the other archives the plan.";
  }
  return undefined;
}

/** The indexes of the tasks that keep a plan from being done. */
function openWorkIn({ status, tasks }: Plan): Set<number> {
  if (status === "archived") return new Set();
  const { graph, states } = progressOf(tasks);
  const isOpen = (index: number) =>
    graph.required[index] === 1 && !isClosed(states[index] as State);
  return new Set([...tasks.keys()].filter(isOpen));
}

/** Says which new dependency of one side names an id that the other side has given to another task. */
export function findMisledDependency(
  [base, ours, theirs]: Sides<Plan>,
  [, ourOrigins, theirOrigins]: Sides<Origins>,
): string | undefined {
  const oldDependencies = new Map(base.tasks.map(({ id, dependsOn }) => [id, dependsOn]));
  const newDependenciesOf = ({ id, dependsOn }: Task) =>
    dependsOn.filter((each) => !oldDependencies.get(id)?.includes(each));
  const findIn = ({ tasks }: Plan, own: Origins, other: Origins) => {
    const renumbered = renumberedIds(other);
    for (const id of renumberedIds(own)) renumbered.delete(id);
    return tasks.flatMap(newDependenciesOf).find((id) => renumbered.has(id));
  };
  const id = findIn(ours, ourOrigins, theirOrigins) ?? findIn(theirs, theirOrigins, ourOrigins);
  if (id === undefined) return undefined;
  return `One side adds a dependency on ${quote(id)}, and the other gives that id to another task.`;
}

function renumberedIds(origins: Origins): Set<string> {
  const renumbered = [...origins].filter(([, { isRenumbered }]) => isRenumbered);
  return new Set(renumbered.map(([{ id }]) => id));
}
