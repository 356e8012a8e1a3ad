import { oneLine } from "../base/words.ts";
import type { Plan, PlanStatus, Task } from "../model/plan.ts";
import { PRIORITY_WORDS } from "../model/plan.ts";
import type { Progress } from "../model/progress.ts";
import { progressOf } from "../model/progress.ts";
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

/** The tasks of a plan as a list without subtasks, which gives the same verdict and the same next task. */
export function flatten({ tasks }: Plan, lose: Loss): FlatTask[] {
  const progress = progressOf(tasks);
  const { graph, states, underDone } = progress;
  const taskAt = (index: number) => tasks[index] as Task;
  const lineOf = (index: number): number[] =>
    index < 0 ? [] : [index, ...lineOf(taskAt(index).parent)];
  const awaited = tasks.map((): number[] => []);
  for (const index of tasks.keys()) {
    if (!graph.required[index] || states[index] === "cancelled") continue;
    // Open work holds up every ancestor, also above a parent that is marked done.
    const above = lineOf(index).slice(
      1,
      underDone[index] && states[index] !== "done" ? undefined : 2,
    );
    for (const ancestor of above) awaited[ancestor]?.push(index);
  }
  const priorities = prioritiesOf(tasks, progress);

  return tasks.map((task, index): FlatTask => {
    const { id, title, checks, recheck, paths, assignee, criteria } = task;
    const line = lineOf(index);
    const tangled = line.find((each) => graph.tangled[each]);
    const blocker = line.slice(1).find((each) => states[each] === "blocked");
    let [state, reason] = [states[index] as State, task.reason];
    if (state !== task.state) reason = "It lay under a cancelled task.";
    if (!isClosed(state) && state !== "blocked" && (tangled ?? blocker) !== undefined) {
      state = "blocked";
      reason =
        tangled === undefined
          ? `It lay under ${taskAt(blocker as number).id}, which is blocked.`
          : `${taskAt(tangled).id} had unknown or circular dependencies: ${taskAt(tangled).dependsOn.join(", ")}.`;
      lose("What held a task back is now a block on it", id);
    }
    if (state === "in_progress" && underDone[index]) {
      state = "todo";
      lose("A task in progress under a done one is todo, so that it still goes last", id);
    }
    if (graph.tangled[index])
      lose("The dependencies of a task with an unknown or circular one are dropped", id);
    if (task.parent >= 0) lose("A subtask is a task of its own, on which its parent depends", id);
    if (criteria.length > 0)
      lose("Criteria are part of the description, where a loop only warns of a change to them", id);
    const needs = line.flatMap((each) => (graph.tangled[each] ? [] : (graph.needs[each] ?? [])));
    const dependsOn = [...new Set([...needs, ...(awaited[index] ?? [])])].map(
      (each) => taskAt(each).id,
    );
    const own = task.source.description();
    const list = criteria.map((criterion) => `- ${oneLine(criterion)}`).join("\n");
    const description = [own === title ? "" : own, list && `It is done when:\n\n${list}`]
      .filter(Boolean)
      .join("\n\n");
    const optional = graph.required[index] === 0;
    const fields = {
      id,
      title,
      description,
      state,
      reason,
      dependsOn,
      checks,
      recheck,
      paths,
      assignee,
      optional,
    };
    return { ...fields, priority: priorities[index] };
  });
}

/** Priorities that give the order which ranks and parents gave. Words stay where they are enough. */
function prioritiesOf(tasks: readonly Task[], progress: Progress): FlatTask["priority"][] {
  const { ranks, underDone, underInProgress, states } = progress;
  const urgencyOf = (index: number) => {
    const isResumed = states[index] === "in_progress";
    // Tasks in progress go first in any format, and among themselves by rank alone.
    if (isResumed && !underDone[index]) return 1;
    return (isResumed ? -1 : underInProgress[index] ? 0 : 1) + (underDone[index] ? 3 : 0);
  };
  const keys = tasks.map((_, index) => [urgencyOf(index), ranks[index] as number] as const);
  const words = tasks.map((task) =>
    PRIORITY_WORDS.indexOf(String(topAncestorOf(tasks, task).source.data().priority).toLowerCase()),
  );
  if (
    keys.every(
      ([urgency, rank], index) =>
        urgency === 1 && rank === (words[index] === -1 ? 2 : words[index]),
    )
  )
    return words.map((nth) => PRIORITY_WORDS[nth]);
  const order = [
    ...new Set(
      keys.toSorted((a, b) => a[0] - b[0] || Number(a[1] > b[1]) - Number(a[1] < b[1])).map(String),
    ),
  ];
  const places = new Map(order.map((key, nth) => [key, nth + 1]));
  return keys.map((key) => (order.length > 1 ? places.get(String(key)) : undefined));
}

function topAncestorOf(tasks: readonly Task[], task: Task): Task {
  return task.parent < 0 ? task : topAncestorOf(tasks, tasks[task.parent] as Task);
}
