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
  needs: number[][];
  unknown: Dependency[];
  /** Dependencies that lie on a cycle, grouped by cycle. */
  cycles: Dependency[][];
  /** 1 for a task with an unknown or circular dependency. */
  tangled: Uint8Array;
  required: Uint8Array;
}

/** A dependency on an id that more tasks share is never met; following it would take quadratic time. */
const MOST_NAMESAKES = 100;

const graphs = new WeakMap<readonly Task[], Graph>();

export function graphOf(tasks: readonly Task[]): Graph {
  let graph = graphs.get(tasks);
  if (!graph) {
    graph = link(tasks);
    graphs.set(tasks, graph);
  }
  return graph;
}

function link(tasks: readonly Task[]): Graph {
  const { indexOf, repeats, namesakes } = indexIds(tasks);
  const needs: number[][] = [];
  const unknown: Dependency[] = [];
  const tangled = new Uint8Array(tasks.length);
  let mayCycle = false;
  let anyOptional = false;

  for (let index = 0; index < tasks.length; index++) {
    const task = tasks[index] as Task;
    const targets: number[] = [];
    for (let nth = 0; nth < task.dependsOn.length; nth++) {
      const target = indexOf.get(task.dependsOn[nth] as string);
      if (target === undefined) {
        unknown.push({ task: index, nth });
        tangled[index] = 1;
        continue;
      }
      targets.push(target);
      // In doubt, a dependency on a repeated id waits for every task that has it.
      const others = repeats.length > 0 ? namesakes.get(target) : undefined;
      if (others && others.length >= MOST_NAMESAKES) tangled[index] = 1;
      else if (others) for (const other of others) targets.push(other);
      if (target >= index || others) mayCycle = true;
    }
    needs.push(targets);
    if (task.parent >= 0) mayCycle = true;
    if (task.optional) anyOptional = true;
  }

  const cycles = mayCycle ? findCycles(tasks, needs, indexOf, namesakes) : [];
  for (const cycle of cycles) for (const { task } of cycle) tangled[task] = 1;
  const required = anyOptional ? findRequired(tasks, needs) : new Uint8Array(tasks.length).fill(1);
  return { indexOf, repeats, needs, unknown, cycles, tangled, required };
}

/** Gives the nth task with one id the suffix `~n`, so that every task can be named. */
function indexIds(tasks: readonly Task[]) {
  const indexOf = new Map<string, number>();
  const repeats: Graph["repeats"] = [];
  for (let index = 0; index < tasks.length; index++) {
    const { id } = tasks[index] as Task;
    if (indexOf.has(id)) repeats.push({ task: index, id });
    else indexOf.set(id, index);
  }
  const namesakes = new Map<number, number[]>();
  const lastSuffix = new Map<string, number>();
  for (const { task, id } of repeats) {
    let suffix = (lastSuffix.get(id) ?? 1) + 1;
    while (indexOf.has(`${id}~${suffix}`)) suffix++;
    lastSuffix.set(id, suffix);
    (tasks[task] as Task).id = `${id}~${suffix}`;
    indexOf.set(`${id}~${suffix}`, task);
    const first = indexOf.get(id) as number;
    if (!namesakes.get(first)?.push(task)) namesakes.set(first, [task]);
  }
  return { indexOf, repeats, namesakes };
}

/**
 * Each task is two nodes, its start and its end. A start waits for the ends of the dependencies and the start of
 * the parent; an end waits for the start and the ends of the children.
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
      if (!cycles.get(cycle)?.push({ task, nth })) cycles.set(cycle, [{ task, nth }]);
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
