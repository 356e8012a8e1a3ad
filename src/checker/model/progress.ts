import { hasErrors } from "../base/diagnostic.ts";
import { type Graph, graphOf } from "./graph.ts";
import { type Plan, replacementsOf, type Task } from "./plan.ts";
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
  const progress: Progress = {
    graph,
    states: [],
    heldBack: new Uint8Array(count),
    openBelow: new Uint8Array(count),
    underDone: new Uint8Array(count),
    underInProgress: new Uint8Array(count),
    ranks: new Float64Array(count),
    open: 0,
  };
  inheritFromParents(tasks, progress);
  markHeldBack(tasks, progress);
  progress.open = markOpenWork(tasks, progress);
  return progress;
}

/** A parent stands before its children, so one pass from the top is enough. */
function inheritFromParents(tasks: readonly Task[], progress: Progress): void {
  const { states, ranks, underDone, underInProgress } = progress;
  for (let index = 0; index < tasks.length; index++) {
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
}

function markHeldBack(tasks: readonly Task[], { graph, states, heldBack }: Progress): void {
  for (const { task } of graph.foreign) if (tasks[task]?.outside === undefined) heldBack[task] = 1;
  for (let index = 0; index < tasks.length; index++) {
    const { parent, outside } = tasks[index] as Task;
    const needs = graph.needs[index] as number[];
    const isParentHeld = parent >= 0 && (heldBack[parent] === 1 || states[parent] === "blocked");
    let isHeld = isParentHeld || graph.tangled[index] === 1 || Boolean(outside);
    for (let nth = 0; nth < needs.length && !isHeld; nth++)
      isHeld = states[needs[nth] as number] !== "done";
    if (isHeld) heldBack[index] = 1;
  }
}

/** Fills in `openBelow`, from the bottom. Gives the number of required tasks that are open. */
function markOpenWork(tasks: readonly Task[], { graph, states, openBelow }: Progress): number {
  let open = 0;
  for (let index = tasks.length - 1; index >= 0; index--) {
    const isOpen = graph.required[index] === 1 && !isClosed(states[index] as State);
    if (isOpen) open++;
    const { parent } = tasks[index] as Task;
    if (parent >= 0 && (isOpen || openBelow[index])) openBelow[parent] = 1;
  }
  return open;
}

/** The indexes of a task and of its ancestors, from the task upwards. */
export function selfAndAncestors(tasks: readonly Task[], index: number): number[] {
  const indexes: number[] = [];
  for (let at = index; at >= 0; at = (tasks[at] as Task).parent) indexes.push(at);
  return indexes;
}

/**
 * Whether the plan itself lets work on the task begin. Leases and assignees are not the plan's to
 * know.
 */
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
  const neededBy = (index: number): number[] => {
    const parts = replacementsOf(tasks[index]).map((id) => graph.indexOf.get(id) ?? index);
    if (isClosed(states[index] as State) && !openBelow[index]) return parts;
    // An optional goal needs its children although they are optional too.
    const subtasks = (children[index] ?? []).filter(
      (child) => graph.required[child] || !graph.required[index],
    );
    const dependencies = selfAndAncestors(tasks, index).flatMap((each) => graph.needs[each] ?? []);
    return [...parts, ...subtasks, ...dependencies];
  };
  // The loop also visits what it adds.
  const wanted = new Set([goal]);
  for (const index of wanted) for (const needed of neededBy(index)) wanted.add(needed);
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

/** Whether a plan is done by what it says itself. An archived one is, once its tasks are closed. */
export function isFinished(plan: Plan): boolean {
  const { status, tasks, doubts, diagnostics } = plan;
  if (status === "active" || status === "on-hold" || tasks.length === 0) return false;
  if (plan.stage === "cancelled") return false;
  return doubts.length === 0 && !hasErrors(diagnostics) && progressOf(tasks).open === 0;
}

export function isOnHold(plan: Plan): boolean {
  return plan.status === "on-hold" || (plan.status === "archived" && !isFinished(plan));
}
