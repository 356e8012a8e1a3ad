import { type Graph, graphOf } from "./graph.ts";
import type { Task } from "./plan.ts";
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

export function progressOf(tasks: readonly Task[]): Progress {
  const graph = graphOf(tasks);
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
    let held = graph.tangled[index] === 1 || (parent >= 0 && (heldBack[parent] === 1 || states[parent] === "blocked"));
    for (let nth = 0; nth < needs.length && !held; nth++) held = states[needs[nth] as number] !== "done";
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
export function isWorkable({ graph, states, heldBack, openBelow }: Progress, index: number): boolean {
  const state = states[index];
  if (state !== "todo" && state !== "in_progress") return false;
  return graph.required[index] === 1 && !heldBack[index] && !openBelow[index];
}
