import { TASK_LOOP_DIALECT } from "../../formats/task-loop/read.ts";
import { isClosed } from "../../model/state.ts";
import { sharedKeys } from "../common/new-task.ts";
import type { FlatPlan, FlatTask, Loss } from "../flat-plan.ts";

export function writeTaskLoop(plan: FlatPlan, lose: Loss): object {
  const { title, introduction, checks, protect } = plan;
  const isOnHold = plan.status === "on-hold" || plan.status === "archived";
  const last = plan.tasks.reduce(
    (most, { priority }) => (typeof priority === "number" ? Math.max(most, priority) : most),
    0,
  );
  const tasks = [...plan.tasks, ...closingTaskOf(plan, lose)].map((task) =>
    itemOf({ ...task, ...sayableState(task, isOnHold, lose) }, last),
  );
  const rules = { ...sharedKeys([], { title, checks }), ...(protect.length > 0 && { protect }) };
  return { version: 1, title, description: introduction || undefined, ...rules, tasks };
}

/**
 * The format has neither optional tasks nor a plan on hold, so the task's state has to say both.
 */
function sayableState(
  { id, state, reason, optional }: FlatTask,
  isOnHold: boolean,
  lose: Loss,
): Pick<FlatTask, "state" | "reason"> {
  if (optional && !isClosed(state)) {
    lose('An optional task is skipped; "loopfile reopen" makes it required', id);
    return { state: "cancelled", reason: "It was optional." };
  }
  if (isOnHold && !isClosed(state) && state !== "blocked") {
    lose("The plan was on hold, so its open tasks are blocked", id);
    return { state: "blocked", reason: "The plan was on hold." };
  }
  return { state, reason };
}

function itemOf(task: FlatTask, lastPriority: number): object {
  const { id, title, state, reason } = task;
  // Here the larger number goes first.
  const priority =
    typeof task.priority === "number" ? lastPriority + 1 - task.priority : task.priority;
  const takesReason = state === "blocked" || state === "cancelled";
  return {
    id,
    title,
    description: task.description || undefined,
    status: TASK_LOOP_DIALECT[state][0],
    passes: state === "done",
    reason: takesReason && reason ? reason : undefined,
    ...sharedKeys([], { ...task, priority, assignee: task.assignee ?? undefined }),
    recheck: task.recheck ? undefined : false,
  };
}

/**
 * A workplan whose tasks are all closed is not done before it is closed too. The format has no
 * status to say that.
 */
function closingTaskOf({ id, status, tasks }: FlatPlan, lose: Loss): FlatTask[] {
  if (status === "closed" || tasks.some(({ state, optional }) => !optional && !isClosed(state)))
    return [];
  const own = tasks.some((task) => task.id === id) ? `close-${id}` : id;
  lose("The plan was not closed, so closing it is a task", own);
  const lists = { dependsOn: [], checks: [], paths: [], mayChange: [] };
  const blanks = { description: "", reason: null, assignee: null, priority: undefined };
  return [
    {
      id: own,
      title: "Close the plan",
      state: "todo",
      recheck: true,
      optional: false,
      ...lists,
      ...blanks,
    },
  ];
}
