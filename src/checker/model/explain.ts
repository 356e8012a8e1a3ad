import { clip, oneLine } from "../base/words.ts";
import type { PlanDecision } from "./decide.ts";
import type { Graph } from "./graph.ts";
import { isForeignName } from "./graph.ts";
import { waitOfPlan } from "./links.ts";
import type { Task } from "./plan.ts";
import { isOnHold, isWorkable, type Progress, selfAndAncestors } from "./progress.ts";
import { isClosed, type State } from "./state.ts";

/** Why a task cannot be worked on. */
export interface Stuck {
  path: string;
  id: string;
  /**
   * The ids from this task to the one that is the cause. A long chain keeps its first ids and its
   * last.
   */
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
    for (const at of selfAndAncestors(tasks, index)) {
      if (at !== index && states[at] === "blocked") return { task: at, how: "ancestor" };
      const fault = faultOf(tasks, graph, at, at !== index);
      if (fault) return { fault };
      const unmet = graph.needs[at]?.find((target) => states[target] !== "done");
      if (unmet !== undefined) return { task: unmet, how: "dependency" };
    }
    const child = openChild.get(index);
    return child === undefined ? undefined : { task: child, how: "child" };
  };
}

/** What holds a task up, other than a task of its own plan. */
function faultOf(
  tasks: readonly Task[],
  graph: Graph,
  index: number,
  isAncestor: boolean,
): string | undefined {
  if (graph.tangled[index]) return describeTangle(tasks[index] as Task, graph, isAncestor);
  const { outside, dependsOn } = tasks[index] as Task;
  if (outside !== undefined) return outside ?? undefined;
  const foreign = graph.foreign.find(({ task }) => task === index);
  return foreign && `depends on ${dependsOn[foreign.nth]}, whose plan was not read`;
}

function describeTangle({ id, dependsOn }: Task, graph: Graph, isAncestor: boolean): string {
  const unknown = dependsOn.find((each) => !graph.indexOf.has(each) && !isForeignName(each));
  const fault = unknown
    ? `depends on ${unknown}, which does not exist`
    : "has a circular or ambiguous dependency";
  return isAncestor ? `is under ${id}, which ${fault}` : fault;
}

/** Every open task that cannot move until a person or another worker acts, causes first. */
export function stuckTasks(decided: PlanDecision): Stuck[] {
  const { graph, states } = decided.progress;
  const causes = new Causes(decided);
  const stuck = states.flatMap((state, index) => {
    const isWanted = decided.holds.has(index) || (graph.required[index] && !isClosed(state));
    return (isWanted && causes.of(index)) || [];
  });
  return stuck.sort((a, b) => a.chain.length - b.chain.length);
}

/**
 * Follows obstacles to their cause. It does so in a loop and once for each task, since chains can
 * be very long.
 */
class Causes {
  readonly #decided: PlanDecision;
  readonly #obstacleOf: (index: number) => Obstacle | undefined;
  /** By task. Null when its chain ends at work that can be done now. */
  readonly #known = new Map<number, Stuck | null>();

  constructor(decided: PlanDecision) {
    this.#decided = decided;
    this.#obstacleOf = obstacleFinder(decided.plan.tasks, decided.progress);
  }

  of(index: number): Stuck | null {
    const trail: number[] = [];
    let at = index;
    while (!this.#known.has(at)) {
      const obstacle = this.#nextObstacle(at);
      if (obstacle && "task" in obstacle) {
        // This ends the walk, should it come here again.
        this.#known.set(at, null);
        trail.push(at);
        at = obstacle.task;
      } else {
        this.#known.set(at, obstacle ? this.#stuck(at, [], obstacle.fault) : null);
      }
    }
    let stuck = this.#known.get(at);
    if (!stuck) return null;
    for (const waiting of trail.reverse()) {
      stuck = this.#stuck(waiting, stuck.chain, stuck.why);
      this.#known.set(waiting, stuck);
    }
    return stuck;
  }

  #nextObstacle(index: number): Obstacle | undefined {
    const fault = this.#ownCause(index);
    if (fault) return { fault };
    return isWorkable(this.#decided.progress, index) ? undefined : this.#obstacleOf(index);
  }

  #ownCause(index: number): string | undefined {
    const { plan, progress, holds } = this.#decided;
    const { reason } = plan.tasks[index] as Task;
    const because = reason ? `: ${clip(oneLine(reason), 300)}` : "";
    const state = progress.states[index];
    if (state === "blocked") return `is blocked${because}`;
    if (state === "cancelled") return `was cancelled${because}; reopen it or drop the dependency`;
    return holds.get(index)?.why;
  }

  #stuck(index: number, chainBelow: readonly string[], why: string): Stuck {
    const { path, tasks } = this.#decided.plan;
    const { id } = tasks[index] as Task;
    const chain = [id, ...chainBelow];
    if (chain.length <= LONGEST_CHAIN) return { path, id, chain, why };
    return {
      path,
      id,
      chain: [...chain.slice(0, LONGEST_CHAIN - 2), "…", ...chain.slice(-1)],
      why,
    };
  }
}

export function describeStuck({ chain, why }: Stuck): string {
  return `${chain.join(" → ")}${chain.length > 1 ? ", which" : ""} ${why}`;
}

const MOST_EXPLAINED = 20;

/** Who waits for what, a line each. */
export function explain(planDecisions: readonly PlanDecision[], most = MOST_EXPLAINED): string[] {
  const lines = planDecisions.flatMap((decided) => explainPlan(decided, planDecisions.length > 1));
  if (lines.length <= most) return lines;
  return [...lines.slice(0, most), `and ${lines.length - most} more`];
}

function explainPlan(decided: PlanDecision, isOneOfSeveral: boolean): string[] {
  const { plan, summary, verdict } = decided;
  if (verdict === "invalid") return [];
  if (summary) return verdict === "blocked" || verdict === "waiting" ? summary.advice : [];
  if (isOnHold(plan)) {
    const status = plan.status === "archived" ? (plan.stage ?? "archived") : "on hold";
    return [`${plan.path} is ${status}; set its status to "active" to run it`];
  }
  const awaited = decided.progress.open > 0 ? waitOfPlan(plan) : undefined;
  if (awaited) return [`${plan.path} ${awaited}`];
  const prefix = isOneOfSeveral ? `${plan.path}#` : "";
  const awaiting = (decided.awaiting?.lines ?? []).map((line) => prefix + line);
  if (decided.objection) return [`${plan.path} ${decided.objection.why}`, ...awaiting];
  return [...stuckTasks(decided).map((stuck) => prefix + describeStuck(stuck)), ...awaiting];
}
