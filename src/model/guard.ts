import { type Diagnostic, diagnostic, startOf } from "./diagnostic.ts";
import { findAgain, knownTasksOf } from "./identity.ts";
import type { Plan, Task } from "./plan.ts";
import { progressOf } from "./progress.ts";
import type { State } from "./state.ts";
import { clip, listOf, oneLine, quote } from "./words.ts";

/** What a plan asks for, whatever its format: its tasks with their checks, criteria and dependencies. */
export type Goal = {
  plan: string;
  /** The tag that was read, in a file that has several. */
  tag?: string | undefined;
  archived: boolean;
  tasks: {
    id: string;
    title: string;
    state: State;
    required: boolean;
    checks: string[];
    criteria: string[];
    dependsOn: string[];
  }[];
};

/** A difference from the goal. `change` is the name by which a person accepts it. */
export interface Difference extends Diagnostic {
  change: string;
}

export function goalOf(key: string, plan: Plan): Goal {
  const { graph, states } = progressOf(plan.tasks);
  const tasks = knownTasksOf(plan).map((known, index) => {
    const { checks, criteria, dependsOn } = plan.tasks[index] as Task;
    return {
      ...known,
      state: states[index] as State,
      required: graph.required[index] === 1,
      checks: [...checks],
      criteria: [...criteria],
      dependsOn: [...dependsOn],
    };
  });
  return { plan: key, archived: plan.status === "archived", tasks, tag: plan.tag };
}

/** How a plan asks for less than its goal did: errors, and a warning for each task cancelled with a reason. */
export function compareGoal(before: Goal, plan: Plan | undefined, path: string): Difference[] {
  const found: Difference[] = [];
  const weakened = (change: string, what: string, place = startOf(path)) => {
    found.push({ ...diagnostic("weakened", "error", what, place), change });
  };
  if (!plan) weakened(`${before.plan}:removed`, "The plan was removed.");
  if (!plan) return found;
  if (plan.status === "archived" && !before.archived)
    weakened(`${before.plan}:archived`, "The plan was archived.", plan.statusPlace?.());

  const after = goalOf(before.plan, plan).tasks;
  const indexes = findAgain(before.tasks, plan);
  for (const [nth, old] of before.tasks.entries()) {
    const index = indexes[nth] as number;
    const [now, task] = [after[index], plan.tasks[index]];
    const name = quote(old.id);
    if (!now || !task) {
      const title = old.title === old.id ? "" : ` (${clip(oneLine(old.title), 60)})`;
      weakened(`${old.id}:removed`, `The task ${name}${title} was removed.`);
      continue;
    }
    if (old.required && !now.required)
      weakened(`${old.id}:optional`, `${name} was made optional.`, task.source.place());
    for (const key of ["checks", "criteria", "dependsOn"] as const) {
      const noun = key === "dependsOn" ? "dependencies" : key;
      const kept = new Set(now[key]);
      const lost = old[key].filter((item) => !kept.has(item)).map(quote);
      const what = `${name} has ${noun} dropped or changed: ${listOf(lost, "and", 3)}.`;
      if (lost.length > 0) weakened(`${old.id}:${noun}`, what, task.source.place());
    }
    if (now.state !== "cancelled" || old.state === "cancelled") continue;
    const reason = cancelReason(plan.tasks, task);
    const place = task.source.place("status");
    const change = `${old.id}:cancelled`;
    if (reason)
      found.push({
        ...diagnostic("task-cancelled", "warning", `${name} was cancelled: ${clip(oneLine(reason), 300)}`, place),
        change,
      });
    else weakened(change, `${name} was cancelled without a reason.`, place);
  }
  return found;
}

function cancelReason(tasks: readonly Task[], task: Task | undefined): string | null {
  return task ? (task.state === "cancelled" && task.reason) || cancelReason(tasks, tasks[task.parent]) : null;
}

/** A name accepts one change, such as `T-02:checks`, or every change to a task or plan, such as `T-02`. */
export function isAccepted({ change, path }: Difference, name: string): boolean {
  const subject = change.slice(0, change.lastIndexOf(":"));
  return [change, subject].some((each) => name === each || name === `${path}#${each}`);
}
