import { clip, oneLine } from "../base/words.ts";
import type { PlanDecision } from "./decide.ts";
import type { Task } from "./plan.ts";
import { isWorkable, type Progress } from "./progress.ts";
import { isClosed, type State } from "./state.ts";

/** Why a task cannot be worked on. */
export interface Stuck {
  path: string;
  id: string;
  /** The ids from this task to the one that is the cause. A long chain keeps its first ids and its last. */
  chain: string[];
  /** What is the matter with the last task of the chain. */
  why: string;
}

const LONGEST_CHAIN = 6;

/** What is directly in a task's way: another task, or a fault of its own. */
export type Obstacle =
  { task: number; how: "dependency" | "child" | "ancestor" } | { fault: string };

export function obstacleFinder(
  tasks: readonly Task[],
  progress: Progress,
): (index: number) => Obstacle | undefined {
  const { graph, states, openBelow } = progress;
  const openChild = new Map<number, number>();
  tasks.forEach(({ parent }, index) => {
    const isOpen = openBelow[index] || (graph.required[index] && !isClosed(states[index] as State));
    if (isOpen && !openChild.has(parent)) openChild.set(parent, index);
  });
  return (index) => {
    for (let at = index; at >= 0; at = (tasks[at] as Task).parent) {
      if (at !== index && states[at] === "blocked") return { task: at, how: "ancestor" };
      if (graph.tangled[at]) {
        const { id, dependsOn } = tasks[at] as Task;
        const unknown = dependsOn.find((each) => !graph.indexOf.has(each));
        const owner = at === index ? "" : `is under ${id}, which `;
        const fault = unknown
          ? `depends on ${unknown}, which does not exist`
          : "has a circular or ambiguous dependency";
        return { fault: owner + fault };
      }
      const unmet = graph.needs[at]?.find((target) => states[target] !== "done");
      if (unmet !== undefined) return { task: unmet, how: "dependency" };
    }
    const child = openChild.get(index);
    return child === undefined ? undefined : { task: child, how: "child" };
  };
}

/** Every open task that cannot move until a person or another worker acts, causes first. */
export function stuckTasks({ plan, progress, holds }: PlanDecision): Stuck[] {
  const { tasks, path } = plan;
  const { graph, states } = progress;
  const obstacleOf = obstacleFinder(tasks, progress);
  // By task: the chain and its cause, or null when the chain ends at work that can be done now.
  const known = new Map<number, Stuck | null>();

  const ownCause = (index: number): string | undefined => {
    const { reason } = tasks[index] as Task;
    const because = reason ? `: ${clip(oneLine(reason), 300)}` : "";
    if (states[index] === "blocked") return `is blocked${because}`;
    if (states[index] === "cancelled")
      return `was cancelled${because}; reopen it or drop the dependency`;
    return holds.get(index)?.why;
  };

  const trace = (from: number) => {
    const trail: number[] = [];
    let at = from;
    while (!known.has(at)) {
      const cause = ownCause(at);
      const obstacle = cause || isWorkable(progress, at) ? undefined : obstacleOf(at);
      known.set(at, null);
      if (obstacle && "task" in obstacle) {
        trail.push(at);
        at = obstacle.task;
        continue;
      }
      const why = cause ?? obstacle?.fault;
      const { id } = tasks[at] as Task;
      if (why) known.set(at, { path, id, chain: [id], why });
    }
    let below = known.get(at);
    for (const index of trail.reverse()) {
      if (!below) break;
      const { id } = tasks[index] as Task;
      const chain = [id, ...below.chain];
      if (chain.length > LONGEST_CHAIN)
        chain.splice(LONGEST_CHAIN - 2, chain.length - LONGEST_CHAIN + 1, "…");
      below = { path, id, chain, why: below.why };
      known.set(index, below);
    }
    return known.get(from);
  };

  const stuck: Stuck[] = [];
  states.forEach((state, index) => {
    const found =
      holds.has(index) || (graph.required[index] && !isClosed(state)) ? trace(index) : null;
    if (found) stuck.push(found);
  });
  return stuck.sort((a, b) => a.chain.length - b.chain.length);
}

export function describeStuck({ chain, why }: Stuck): string {
  return `${chain.join(" → ")}${chain.length > 1 ? ", which" : ""} ${why}`;
}

const MOST_EXPLAINED = 20;

/** Who waits for what, a line each. */
export function explain(planDecisions: readonly PlanDecision[], most = MOST_EXPLAINED): string[] {
  const lines = planDecisions.flatMap((decided) => {
    const { plan, summary, verdict } = decided;
    if (verdict === "invalid") return [];
    if (summary) return verdict === "blocked" || verdict === "waiting" ? summary.advice : [];
    if (plan.status === "on-hold" || plan.status === "archived") {
      return [
        `${plan.path} is ${plan.status === "archived" ? "archived" : "on hold"}; set its status to "active" to run it`,
      ];
    }
    const prefix = planDecisions.length > 1 ? `${plan.path}#` : "";
    return stuckTasks(decided).map((stuck) => prefix + describeStuck(stuck));
  });
  if (lines.length <= most) return lines;
  return [...lines.slice(0, most), `and ${lines.length - most} more`];
}
