import { addToList } from "../base/lists.ts";
import { cycleComponents } from "./cycles.ts";
import type { Task } from "./plan.ts";

export interface Dependency {
  task: number;
  /** The position in the task's `dependsOn`. */
  nth: number;
}

/** How the tasks of a plan refer to each other, by index. It does not depend on their states. */
export interface Graph {
  indexOf: Map<string, number>;
  /** Tasks whose id was taken already, and now carries a suffix. */
  repeats: { task: number; id: string }[];
  /** By task, the tasks that it depends on. */
  needs: number[][];
  unknown: Dependency[];
  /** Dependencies of the form `PLAN#ID` that no task of this plan meets. */
  foreign: Dependency[];
  /** Dependencies that lie on a cycle, grouped by cycle. */
  cycles: Dependency[][];
  /** 1 for a task with an unknown or circular dependency. */
  tangled: Uint8Array;
  /** 1 for a task that is not optional, or that such a task needs. */
  required: Uint8Array;
}

/**
 * A dependency on an id that more tasks share is never met; following it would take quadratic time.
 */
const MOST_NAMESAKES = 100;

/** An id such as `#12` names no plan. */
export function isForeignName(name: string): boolean {
  return name.indexOf("#", 1) > 0;
}

const graphs = new WeakMap<readonly Task[], Graph>();

/** The tasks' ids must be unique, as `disambiguateIds` makes them. */
export function graphOf(tasks: readonly Task[]): Graph {
  let graph = graphs.get(tasks);
  if (!graph) {
    graph = link(tasks);
    graphs.set(tasks, graph);
  }
  return graph;
}

function link(tasks: readonly Task[]): Graph {
  const graph: Graph = {
    indexOf: new Map(),
    repeats: [],
    needs: [],
    unknown: [],
    foreign: [],
    cycles: [],
    tangled: new Uint8Array(tasks.length),
    required: new Uint8Array(tasks.length).fill(1),
  };
  // Where each task refers only to earlier ones, as is usual, there is no cycle to look for.
  let mayCycle = false;
  let hasOptional = false;
  for (let index = 0; index < tasks.length; index++) {
    const { id, repeatedId, parent, optional } = tasks[index] as Task;
    if (repeatedId !== undefined) graph.repeats.push({ task: index, id: repeatedId });
    graph.indexOf.set(id, index);
    mayCycle ||= parent >= 0;
    hasOptional ||= optional;
  }
  const refersAhead = findNeeds(tasks, graph);
  const namesakes = namesakesOf(graph);
  if (namesakes.size > 0) waitForNamesakes(graph, namesakes);
  if (mayCycle || refersAhead || namesakes.size > 0)
    graph.cycles = findCycles(tasks, graph.needs, graph.indexOf, namesakes);
  for (const { task } of graph.cycles.flat()) graph.tangled[task] = 1;
  if (hasOptional) graph.required = findRequired(tasks, graph.needs);
  return graph;
}

/** Fills in `needs` and `unknown`. Gives whether any task depends on itself or on a later one. */
function findNeeds(tasks: readonly Task[], graph: Graph): boolean {
  const { indexOf, needs, unknown, foreign, tangled } = graph;
  let refersAhead = false;
  for (let task = 0; task < tasks.length; task++) {
    const { dependsOn } = tasks[task] as Task;
    // An array that grows by itself would take room for 16 more.
    const targets = new Array<number>(dependsOn.length);
    let known = 0;
    for (let nth = 0; nth < dependsOn.length; nth++) {
      const target = indexOf.get(dependsOn[nth] as string);
      if (target === undefined && isForeignName(dependsOn[nth] as string)) {
        foreign.push({ task, nth });
      } else if (target === undefined) {
        unknown.push({ task, nth });
        tangled[task] = 1;
      } else {
        targets[known++] = target;
        refersAhead ||= target >= task;
      }
    }
    needs.push(known === targets.length ? targets : targets.slice(0, known));
  }
  return refersAhead;
}

/** By the first task with an id, the later ones that repeat it. */
function namesakesOf({ repeats, indexOf }: Graph): Map<number, number[]> {
  const namesakes = new Map<number, number[]>();
  for (const { task, id } of repeats) addToList(namesakes, indexOf.get(id) ?? task, task);
  return namesakes;
}

/** It is in doubt which task a repeated id means, so a dependency on it waits for all of them. */
function waitForNamesakes(graph: Graph, namesakes: Map<number, number[]>): void {
  graph.needs = graph.needs.map((targets, task) =>
    targets.flatMap((target) => {
      const others = namesakes.get(target) ?? [];
      if (others.length < MOST_NAMESAKES) return [target, ...others];
      graph.tangled[task] = 1;
      return [target];
    }),
  );
}

/**
 * Each task is two nodes, its start and its end. A start waits for the ends of the dependencies and
 * the start of the parent; an end waits for the start and the ends of the children.
 */
function findCycles(
  tasks: readonly Task[],
  needs: number[][],
  indexOf: Map<string, number>,
  namesakes: Map<number, number[]>,
): Dependency[][] {
  if (needs.every((targets) => targets.length === 0)) return [];
  const start = (task: number) => 2 * task;
  const end = (task: number) => 2 * task + 1;
  const edges: number[][] = [];
  tasks.forEach(({ parent }, index) => {
    const waitsFor = (needs[index] as number[]).map(end);
    if (parent >= 0) {
      waitsFor.push(start(parent));
      edges[end(parent)]?.push(end(index));
    }
    edges.push(waitsFor, [start(index)]);
  });

  const component = cycleComponents(edges);
  const cycles = new Map<number, Dependency[]>();
  tasks.forEach(({ dependsOn }, task) => {
    const cycle = component[start(task)] as number;
    if (cycle < 0) return;
    dependsOn.forEach((id, nth) => {
      const target = indexOf.get(id);
      if (target === undefined) return;
      const candidates = [target, ...(namesakes.get(target)?.slice(0, MOST_NAMESAKES) ?? [])];
      if (!candidates.some((each) => component[end(each)] === cycle)) return;
      addToList(cycles, cycle, { task, nth });
    });
  });
  return [...cycles.values()];
}

function findRequired(tasks: readonly Task[], needs: number[][]): Uint8Array {
  const required = new Uint8Array(tasks.length);
  const reached = tasks.flatMap((task, index) => (task.optional ? [] : [index]));
  if (reached.length === 0) return required.fill(1);
  for (const index of reached) required[index] = 1;
  for (const index of reached) {
    for (const target of needs[index] as number[]) {
      if (!required[target]) reached.push(target);
      required[target] = 1;
    }
  }
  return required;
}
