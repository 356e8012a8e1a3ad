import { type Graph, graphOf } from "./graph.ts";
import { replacementsOf, type Task } from "./plan.ts";
import { isClosed, type State } from "./state.ts";

/** What the states of a plan's tasks mean for each other. Every array is by task index. */
export interface Progress {
  graph: Graph;
  /** The state that counts: under a cancelled ancestor, cancelled. */
  states: State[];
  /** 1 when a dependency of the task or of an ancestor is not done, or an ancestor is blocked. */
  heldBack: Uint8Array;
  /** 1 when a required descendant is open. */
  openBelow: Uint8Array;
  underDone: Uint8Array;
  underInProgress: Uint8Array;
  /** The top ancestor's rank. */
  ranks: Float64Array;
  /** How many required tasks are open. */
  open: number;
}

export function progressOf(tasks: readonly Task[], graph = graphOf(tasks)): Progress {
  const count = tasks.length;
  const states: State[] = [];
  const heldBack = new Uint8Array(count);
  const openBelow = new Uint8Array(count);
  const underDone = new Uint8Array(count);
  const underInProgress = new Uint8Array(count);
  const ranks = new Float64Array(count);
  let open = 0;

  for (let index = 0; index < count; index++) {
    const { parent, state, rank } = tasks[index] as Task;
    if (parent < 0) {
      states.push(state);
      ranks[index] = rank;
      continue;
    }
    const above = states[parent];
    states.push(above === "cancelled" ? above : state);
    ranks[index] = ranks[parent] as number;
    if (above === "done" || underDone[parent]) underDone[index] = 1;
    if (above === "in_progress" || underInProgress[parent]) underInProgress[index] = 1;
  }
  for (let index = 0; index < count; index++) {
    const { parent } = tasks[index] as Task;
    const needs = graph.needs[index] as number[];
    let held =
      graph.tangled[index] === 1 ||
      (parent >= 0 && (heldBack[parent] === 1 || states[parent] === "blocked"));
    for (let nth = 0; nth < needs.length && !held; nth++)
      held = states[needs[nth] as number] !== "done";
    if (held) heldBack[index] = 1;
  }
  for (let index = count - 1; index >= 0; index--) {
    const isOpen = graph.required[index] === 1 && !isClosed(states[index] as State);
    if (isOpen) open++;
    const { parent } = tasks[index] as Task;
    if (parent >= 0 && (isOpen || openBelow[index])) openBelow[parent] = 1;
  }
  return { graph, states, heldBack, openBelow, underDone, underInProgress, ranks, open };
}

/** Whether the plan itself lets work on the task begin. Leases and assignees are not the plan's to know. */
export function isWorkable(
  { graph, states, heldBack, openBelow }: Progress,
  index: number,
): boolean {
  const state = states[index];
  if (state !== "todo" && state !== "in_progress") return false;
  return graph.required[index] === 1 && !heldBack[index] && !openBelow[index];
}

/** The progress of a plan that asks only for one task, if that is there, and for what it needs. */
export function progressTowards(tasks: readonly Task[], goal = -1): Progress {
  if (goal < 0) return progressOf(tasks);
  const { graph, states, openBelow } = progressOf(tasks);
  const children = tasks.map((): number[] => []);
  for (const [index, { parent }] of tasks.entries()) children[parent]?.push(index);
  const wanted = new Set([goal]);
  for (const index of wanted) {
    for (const id of replacementsOf(tasks[index])) wanted.add(graph.indexOf.get(id) ?? index);
    if (isClosed(states[index] as State) && !openBelow[index]) continue;
    for (const child of children[index] ?? [])
      if (graph.required[child] || !graph.required[index]) wanted.add(child);
    for (let at = index; at >= 0; at = (tasks[at] as Task).parent)
      for (const need of graph.needs[at] ?? []) wanted.add(need);
  }
  return progressOf(tasks, {
    ...graph,
    required: Uint8Array.from(tasks, (_, index) => Number(wanted.has(index))),
  });
}

/** Whether a task is done, or was split into parts that are. */
export function isAchieved(
  tasks: readonly Task[],
  { states, graph }: Progress,
  index: number,
): boolean {
  const parts = replacementsOf(tasks[index]).map((id) => graph.indexOf.get(id) ?? -1);
  return (parts.length > 0 ? parts : [index]).every((each) => states[each] === "done");
}
