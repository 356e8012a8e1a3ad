import type { Diagnostic, Place } from "../base/diagnostic.ts";
import type { State } from "./state.ts";

/** As much of a format as the model needs to know. */
export interface FormatRules {
  name: string;
  /** The format belongs to another tool, so a fault that cannot hide a task is only a warning. */
  isImported?: boolean;
  /** Tells the author of a plan without tasks how to write one. */
  whereTasksGo?: string;
  /** Ids are derived from each task's text, so they repeat with it and change with it. */
  idsFollowText?: boolean;
  /** Whether a task's id is only its position in a list. It is then recognised by its title. */
  goesByTitle?(task: Task): boolean;
  /**
   * For a plan that only its own tool may change: that tool's command for giving a task a state, or
   * for adding one.
   */
  ownCommand?(task: Task | null, state: State, planPath: string): string;
}

/** The answer to "is it done?". */
export type Verdict = "done" | "ready" | "invalid" | "blocked" | "waiting";

/** A plan's own status, where its format has one. */
export type PlanStatus = "active" | "closed" | "on-hold" | "archived";

/** The parts of a task that cost time to work out, and that few tasks are asked for. */
export interface TaskSource {
  /** Where the task, its id, its status or its nth dependency is written. */
  place(part?: "id" | "status" | number): Place;
  description(): string;
  /** Every key as written, the unknown ones too. */
  data(): Record<string, unknown>;
  /**
   * The title that the command of version 0.1 read, and so stored: it kept an en or em dash after
   * the id.
   */
  formerTitle?(): string;
  /** The offsets of all that is written about the task in its file, its subtasks too. */
  extent?(): { start: number; end: number };
  /**
   * Where ids may follow the text: whether this one was written as a label, and so should stand
   * only once.
   */
  isLabelled?: boolean;
  /** For a blocked task: whether its own tool ends the wait, without a person. */
  isPassingWait?: boolean;
}

export interface Task {
  /** Unique in its plan. */
  id: string;
  /** The id as it is written, where an earlier task has the same and `id` has a suffix. */
  repeatedId?: string;
  title: string;
  state: State;
  /** Smaller goes first. */
  rank: number;
  dependsOn: readonly string[];
  checks: readonly string[];
  /**
   * Whether something that is meant as a check could not be read. Such a task cannot be finished.
   */
  checksInDoubt: boolean;
  /**
   * False when its own checks are true only once, so that they are not run again after it is
   * finished.
   */
  recheck: boolean;
  criteria: readonly string[];
  paths: readonly string[];
  /** Patterns for the tests and protected files that it may change. */
  mayChange: readonly string[];
  /** The index of the parent, which stands earlier in the plan, or -1. */
  parent: number;
  assignee: string | null;
  optional: boolean;
  /** Why the task is blocked or cancelled. */
  reason: string | null;
  /**
   * What it waits for in other plans, in words, or null for nothing. Until those plans have been looked
   * for, it is undefined, and a task that names one is not ready.
   */
  outside: string | null | undefined;
  /** What the person who reopened it wants changed. */
  feedback?: string | undefined;
  source: TaskSource;
}

/** What a state file says in place of a list of tasks. */
export interface StateSummary {
  verdict: Exclude<Verdict, "invalid"> | null;
  action: string | null;
  task: Task | null;
  /** What a person or an agent should do about it. */
  advice: string[];
  /** The status view, a line each. */
  view: string[];
  /** The faults that depend on the time. */
  faults?: Diagnostic[];
}

/** A dependency on another plan, or on a task of one. */
export interface Link {
  /** The task that waits. Without one, the whole plan does. */
  from: Task | undefined;
  name: string;
  place: Place;
  plan: Plan;
  task: Task | undefined;
}

export interface Plan {
  path: string;
  /** Null when the file could not be read or recognised. */
  format: FormatRules | null;
  id: string | null;
  title: string | null;
  /**
   * What holds for all tasks, in a format that has a key for it. In Markdown it is the text above
   * the first task.
   */
  introduction?: string | null;
  /** The document that the plan was made from, as a path from the project root. */
  document?: string | null;
  status: PlanStatus | null;
  statusPlace?: () => Place;
  /** The ids or paths of the plans that have to be done first, each with its place. */
  dependsOn?: { name: string; place: Place }[];
  /** Of several plans, the smaller goes first. */
  priority?: { rank: number; isNumber: boolean };
  /** Where that says more than `status`. */
  stage?: "draft" | "cancelled";
  /** Set for a draft that was found beside other plans. Its errors are only warnings. */
  isExcused?: boolean | undefined;
  /** What it and its tasks wait for in other plans, once those have been looked for. */
  links?: Link[];
  tasks: Task[];
  /**
   * Checks that every task has to pass after its own, and whether any of them could not be read.
   */
  checks: readonly string[];
  checksInDoubt: boolean;
  /** Patterns for the files that a loop must not change. */
  protect: readonly string[];
  diagnostics: Diagnostic[];
  /**
   * Warnings about what may be open work. They become errors when they alone stand before `done`.
   */
  doubts: Diagnostic[];
  /** The lines whose doubts a comment has dismissed. */
  dismissed: string[];
  /** The lines that are still in doubt, and the whole text that they stand in. */
  doubted?: { lines: string[]; text: string };
  /**
   * In a file that holds several lists of tasks: the tag of the one that was read, and all tags.
   */
  tag?: string;
  tags?: string[];
  /** Whether its project has replaced the usual words for priorities. */
  hasOwnPriorities?: boolean;
  /** Maps a worker's or an assignee's name to the name they are compared by. */
  canonicalName?: (name: string) => string;
  /** Finds the id of the task that a person means, where ids can be written in several ways. */
  canonicalId?: (id: string) => string;
  /** Present for a state file, whose verdict depends on the time and not on a list of tasks. */
  summaryAt?: (now: number) => StateSummary;
}

export const NONE: readonly string[] = Object.freeze([]);

export function emptyPlan(
  path: string,
  format: FormatRules | null,
  diagnostics: Diagnostic[] = [],
): Plan {
  return {
    path,
    format,
    id: null,
    title: null,
    status: null,
    tasks: [],
    checks: NONE,
    checksInDoubt: false,
    protect: NONE,
    diagnostics,
    doubts: [],
    dismissed: [],
  };
}

/** Whether finishing the task takes any check: one of its own or of the plan, readable or not. */
export function hasChecks(plan: Plan, task: Task): boolean {
  return task.checks.length + plan.checks.length > 0 || task.checksInDoubt || plan.checksInDoubt;
}

/** Whether any of its checks has to hold again once other work has changed the code. */
export function isRechecked(plan: Plan, task: Task): boolean {
  return plan.checks.length > 0 || (task.recheck && task.checks.length > 0);
}

/** For a state file that can be shown, but cannot say whether work is done. */
export function viewOnly(view: string[]): StateSummary {
  return { verdict: null, action: null, task: null, advice: [], view };
}

export function newTask(id: string, title: string, state: State, source: TaskSource): Task {
  return {
    id,
    title,
    state,
    rank: 0,
    dependsOn: NONE,
    checks: NONE,
    checksInDoubt: false,
    recheck: true,
    criteria: NONE,
    paths: NONE,
    mayChange: NONE,
    parent: -1,
    assignee: null,
    optional: false,
    reason: null,
    outside: undefined,
    source,
  };
}

/** Each word's place is its rank. */
export const PRIORITY_WORDS = ["critical", "high", "medium", "low"];

const REPLACED = "Replaced by ";

export function replacedReason(ids: readonly string[]): string {
  return REPLACED + ids.join(", ");
}

/** The ids of the tasks that a task was split into. */
export function replacementsOf(task: Task | undefined): string[] {
  return task?.state === "cancelled" && task.reason?.startsWith(REPLACED)
    ? task.reason.slice(REPLACED.length).split(", ")
    : [];
}
