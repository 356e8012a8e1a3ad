import { addToList } from "../base/lists.ts";
import { oneLine } from "../base/words.ts";
import type { Plan, PlanStatus, Task } from "../model/plan.ts";
import { PRIORITY_WORDS } from "../model/plan.ts";
import type { Progress } from "../model/progress.ts";
import { progressOf, selfAndAncestors } from "../model/progress.ts";
import type { State } from "../model/state.ts";
import { isClosed } from "../model/state.ts";

/** A task with no parent, whose fields alone say when it comes up. */
export interface FlatTask
  extends Pick<
    Task,
    | "id"
    | "title"
    | "state"
    | "reason"
    | "dependsOn"
    | "checks"
    | "recheck"
    | "paths"
    | "mayChange"
    | "assignee"
    | "optional"
  > {
  description: string;
  /** A word, or a place from 1 in which the smaller goes first. */
  priority: string | number | undefined;
}

export interface FlatPlan extends Pick<Plan, "checks" | "protect"> {
  id: string;
  title: string;
  introduction: string;
  status: PlanStatus;
  tasks: FlatTask[];
  /** Whether its texts are Markdown already. */
  isMarkdown: boolean;
}

/** Takes what could not be kept as it was, and the task that it is about. */
export type Loss = (what: string, id?: string) => void;

/**
 * The tasks of a plan as a list without subtasks, which gives the same verdict and the same next
 * task.
 */
export function flatten({ tasks }: Plan, lose: Loss): FlatTask[] {
  const progress = progressOf(tasks);
  const { graph } = progress;
  const awaited = awaitedDescendants(tasks, progress);
  const priorities = prioritiesOf(tasks, progress);
  return tasks.map((task, index): FlatTask => {
    const { id, title, checks, recheck, paths, mayChange, assignee } = task;
    const { state, reason } = flatState(tasks, progress, index, lose);
    if (graph.tangled[index])
      lose("The dependencies of a task with an unknown or circular one are dropped", id);
    if (task.parent >= 0) lose("A subtask is a task of its own, on which its parent depends", id);
    if (task.criteria.length > 0)
      lose("Criteria are part of the description, where a loop only warns of a change to them", id);
    const inherited = selfAndAncestors(tasks, index)
      .filter((each) => !graph.tangled[each])
      .flatMap((each) => graph.needs[each] ?? []);
    const needs = new Set([...inherited, ...(awaited.get(index) ?? [])]);
    return {
      id,
      title,
      description: descriptionWithCriteria(task),
      state,
      reason,
      dependsOn: [...needs].map((each) => (tasks[each] as Task).id),
      checks,
      recheck,
      paths,
      mayChange,
      assignee,
      optional: graph.required[index] === 0,
      priority: priorities[index],
    };
  });
}

/** By task, the descendants that it has to depend on once they are no longer below it. */
function awaitedDescendants(
  tasks: readonly Task[],
  { graph, states, underDone }: Progress,
): Map<number, number[]> {
  const awaited = new Map<number, number[]>();
  for (const index of tasks.keys()) {
    if (!graph.required[index] || states[index] === "cancelled") continue;
    const ancestors = selfAndAncestors(tasks, index).slice(1);
    // A parent that is marked done waits for nothing, so open work below it has to hold up the
    // others itself.
    const holdsUpAll = underDone[index] && states[index] !== "done";
    for (const ancestor of holdsUpAll ? ancestors : ancestors.slice(0, 1))
      addToList(awaited, ancestor, index);
  }
  return awaited;
}

/** The state that says by itself what the task's ancestors and dependencies made of it. */
function flatState(
  tasks: readonly Task[],
  progress: Progress,
  index: number,
  lose: Loss,
): Pick<FlatTask, "state" | "reason"> {
  const task = tasks[index] as Task;
  const state = progress.states[index] as State;
  if (state !== task.state) return { state, reason: "It lay under a cancelled task." };
  const hindrance =
    isClosed(state) || state === "blocked" ? undefined : whyHeldBack(tasks, progress, index);
  if (hindrance) {
    lose("What held a task back is now a block on it", task.id);
    return { state: "blocked", reason: hindrance };
  }
  if (state === "in_progress" && progress.underDone[index]) {
    lose("A task in progress under a done one is todo, so that it still goes last", task.id);
    return { state: "todo", reason: task.reason };
  }
  return { state, reason: task.reason };
}

/** What holds an open task back in a way that no dependency can say. */
function whyHeldBack(
  tasks: readonly Task[],
  { graph, states }: Progress,
  index: number,
): string | undefined {
  const family = selfAndAncestors(tasks, index);
  const tangled = tasks[family.find((each) => graph.tangled[each]) ?? -1];
  if (tangled)
    return `${tangled.id} had unknown or circular dependencies: ${tangled.dependsOn.join(", ")}.`;
  const blocker = tasks[family.find((each) => states[each] === "blocked") ?? -1];
  return blocker && `It lay under ${blocker.id}, which is blocked.`;
}

function descriptionWithCriteria({ source, title, criteria }: Task): string {
  const own = source.description();
  const list = criteria.map((criterion) => `- ${oneLine(criterion)}`).join("\n");
  return [own === title ? "" : own, list && `It is done when:\n\n${list}`]
    .filter(Boolean)
    .join("\n\n");
}

/** The groups in which tasks come up, whatever their ranks. The smaller goes first. */
const GROUP = {
  underInProgress: 0,
  usual: 1,
  inProgressUnderDone: 2,
  underInProgressAndDone: 3,
  underDone: 4,
};

function groupOf({ states, underDone, underInProgress }: Progress, index: number): number {
  // Tasks in progress go first in any format, and among themselves by rank alone.
  if (states[index] === "in_progress")
    return underDone[index] ? GROUP.inProgressUnderDone : GROUP.usual;
  if (underDone[index])
    return underInProgress[index] ? GROUP.underInProgressAndDone : GROUP.underDone;
  return underInProgress[index] ? GROUP.underInProgress : GROUP.usual;
}

/**
 * Priorities that give the order which ranks and parents gave. Words stay where they are enough.
 */
function prioritiesOf(tasks: readonly Task[], progress: Progress): FlatTask["priority"][] {
  const turns = tasks.map((task, index) => {
    const written = String(topAncestorOf(tasks, task).source.data().priority).toLowerCase();
    const word = PRIORITY_WORDS.find((each) => each === written);
    const group = groupOf(progress, index);
    const rank = progress.ranks[index] as number;
    return { word, group, rank, key: `${group} ${rank}` };
  });
  const wordsAreEnough = turns.every(
    ({ word, group, rank }) =>
      group === GROUP.usual && rank === PRIORITY_WORDS.indexOf(word ?? "medium"),
  );
  if (wordsAreEnough) return turns.map(({ word }) => word);

  // Two infinite ranks are equal, though their difference is no number.
  const inOrder = turns.toSorted(
    (a, b) => a.group - b.group || (a.rank === b.rank ? 0 : a.rank - b.rank),
  );
  const places = new Map<string, number>();
  for (const { key } of inOrder) if (!places.has(key)) places.set(key, places.size + 1);
  return turns.map(({ key }) => (places.size > 1 ? places.get(key) : undefined));
}

function topAncestorOf(tasks: readonly Task[], task: Task): Task {
  return task.parent < 0 ? task : topAncestorOf(tasks, tasks[task.parent] as Task);
}
