import type { Diagnostic } from "./base/diagnostic.ts";
import type { Format } from "./formats/registry.ts";
import type { Decision, PlanDecision } from "./model/decide.ts";
import { explain } from "./model/explain.ts";
import type { Plan, Task, Verdict } from "./model/plan.ts";
import type { State } from "./model/state.ts";

/** How many tasks there are in each state, subtasks and optional tasks included. */
export type Counts = Record<State | "total", number>;

/** Names a task and says where it is written. */
export interface TaskRef {
  id: string;
  title: string;
  path: string;
  line: number;
}

/** A task in full. */
export interface TaskData extends TaskRef {
  description: string;
  state: State;
  /** Smaller goes first. Null for a task that goes last for want of a priority. */
  rank: number | null;
  dependsOn: string[];
  /** Shell commands that have to pass. */
  checks: string[];
  /** Present, as false, when they are not run again once the task is done. */
  recheck?: false;
  /** Acceptance criteria in words. */
  criteria: string[];
  paths: string[];
  /** Present if there are any: patterns for the tests and protected files that it may change. */
  mayChange?: string[];
  /** The parent's id. */
  parent: string | null;
  assignee: string | null;
  optional: boolean;
  /** Why the task is blocked or cancelled. */
  reason: string | null;
  /** Every key as written, the unknown ones too. */
  data: Record<string, unknown>;
}

/** The answer to both questions; `check-done --json` and `next --json` print it. */
export interface Report {
  version: 1;
  verdict: Verdict;
  counts: Counts;
  /** `work`, `verify`, `close-plan` or a queue's action; null when there is nothing to do. */
  action: string | null;
  task: TaskRef | null;
  plans: { path: string; format: Format | null; verdict: Verdict }[];
  /** When the verdict is `blocked` or `waiting`: who waits for what, in words. */
  reasons: string[];
  diagnostics: Diagnostic[];
}

/** The faults of one or more files; `validate --json` prints it. */
export interface Validation {
  version: 1;
  valid: boolean;
  diagnostics: Diagnostic[];
}

export function validationOf(diagnostics: Diagnostic[], strict = false): Validation {
  return {
    version: 1,
    valid: !diagnostics.some((found) => strict || found.severity === "error"),
    diagnostics,
  };
}

export function countsOf(planDecisions: readonly PlanDecision[]): Counts {
  const counts = { total: 0, todo: 0, in_progress: 0, blocked: 0, done: 0, cancelled: 0 };
  for (const { progress } of planDecisions) {
    counts.total += progress.states.length;
    for (let index = 0; index < progress.states.length; index++)
      counts[progress.states[index] as State]++;
  }
  return counts;
}

export function fileOf({ path, format }: Plan): { path: string; format: Format | null } {
  return { path, format: (format?.name as Format | undefined) ?? null };
}

export function refOf(task: Task): TaskRef {
  const { path, line } = task.source.place();
  return { id: task.id, title: task.title, path, line };
}

export function dataOf(plan: Plan, task: Task): TaskData {
  return {
    ...refOf(task),
    description: task.source.description(),
    state: task.state,
    rank: Number.isFinite(task.rank) ? task.rank : null,
    dependsOn: [...task.dependsOn],
    checks: [...task.checks],
    ...(task.recheck ? {} : { recheck: false }),
    criteria: [...task.criteria],
    paths: [...task.paths],
    ...(task.mayChange.length > 0 && { mayChange: [...task.mayChange] }),
    parent: plan.tasks[task.parent]?.id ?? null,
    assignee: task.assignee,
    optional: task.optional,
    reason: task.reason,
    data: task.source.data(),
  };
}

export function reportOf({ verdict, step, planDecisions, diagnostics }: Decision): Report {
  return {
    version: 1,
    verdict,
    counts: countsOf(planDecisions),
    action: step?.action ?? null,
    task: step?.task ? refOf(step.task) : null,
    plans: planDecisions.map(({ plan, verdict }) => ({ ...fileOf(plan), verdict })),
    reasons: verdict === "blocked" || verdict === "waiting" ? explain(planDecisions) : [],
    diagnostics,
  };
}
