import { isClosed } from "../../model/state.ts";
import { sharedKeys } from "../common/new-task.ts";
import type { FlatPlan, FlatTask, Loss } from "../flat-plan.ts";
import { DIALECT } from "./read.ts";

export function writeTaskLoop(plan: FlatPlan, lose: Loss): object {
  const { title, introduction, checks, protect } = plan;
  const isOnHold = plan.status === "on-hold" || plan.status === "archived";
  const last = plan.tasks.reduce(
    (most, { priority }) => (typeof priority === "number" ? Math.max(most, priority) : most),
    0,
  );
  const tasks = [...plan.tasks, ...closingTaskOf(plan, lose)].map((task) => {
    let { id, state, reason, priority } = task;
    if (task.optional && !isClosed(state)) {
      [state, reason] = ["cancelled", "It was optional."];
      lose('An optional task is skipped; "loopfile reopen" makes it required', id);
    }
    if (isOnHold && !isClosed(state) && state !== "blocked") {
      [state, reason] = ["blocked", "The plan was on hold."];
      lose("The plan was on hold, so its open tasks are blocked", id);
    }
    // Here the larger number goes first.
    if (typeof priority === "number") priority = last + 1 - priority;
    return {
      id,
      title: task.title,
      description: task.description || undefined,
      status: DIALECT[state][0],
      passes: state === "done",
      reason: (state === "blocked" || state === "cancelled") && reason ? reason : undefined,
      ...sharedKeys([], { ...task, priority, assignee: task.assignee ?? undefined }),
      recheck: task.recheck ? undefined : false,
    };
  });
  const rules = { ...sharedKeys([], { title, checks }), ...(protect.length > 0 && { protect }) };
  return { version: 1, title, description: introduction || undefined, ...rules, tasks };
}

/** A workplan whose tasks are all closed is not done before it is closed too. The format has no status to say that. */
function closingTaskOf({ id, status, tasks }: FlatPlan, lose: Loss): FlatTask[] {
  if (status === "closed" || tasks.some(({ state, optional }) => !optional && !isClosed(state)))
    return [];
  const own = tasks.some((task) => task.id === id) ? `close-${id}` : id;
  lose("The plan was not closed, so closing it is a task", own);
  const lists = { dependsOn: [], checks: [], paths: [] };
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
