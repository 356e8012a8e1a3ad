import type { Diagnostic, Place } from "./diagnostic.ts";
import { usage } from "./errors.ts";
import type { State } from "./state.ts";
import { didYouMean, nearest } from "./suggest.ts";
import { listOf, quote } from "./words.ts";

export const PLAN_FORMATS = ["workplan", "task-loop", "stories", "taskmaster", "checklist", "task-folders"] as const;
export const FORMATS = [...PLAN_FORMATS, "queue", "worker-loop", "ralph-loop", "team-journal"] as const;

/** The name of a file format. Later versions add formats. */
export type Format = (typeof FORMATS)[number];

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
}

export interface Task {
  id: string;
  title: string;
  state: State;
  /** Smaller goes first. */
  rank: number;
  dependsOn: readonly string[];
  checks: readonly string[];
  /** Whether something that is meant as a check could not be read. Such a task cannot be finished. */
  checksInDoubt: boolean;
  criteria: readonly string[];
  paths: readonly string[];
  /** The index of the parent, which stands earlier in the plan, or -1. */
  parent: number;
  assignee: string | null;
  optional: boolean;
  /** Why the task is blocked or cancelled. */
  reason: string | null;
  source: TaskSource;
}

/** What a state file says in place of a list of tasks. */
export interface Standing {
  verdict: Exclude<Verdict, "invalid"> | null;
  action: string | null;
  task: Task | null;
  /** What a person or an agent should do about it. */
  advice: string[];
  /** The status view, a line each. */
  view: string[];
  /** A fault that depends on the time. */
  fault?: Diagnostic;
}

export interface Plan {
  path: string;
  /** Null when the file could not be read or recognised. */
  format: Format | null;
  id: string | null;
  title: string | null;
  status: PlanStatus | null;
  statusPlace?: () => Place;
  tasks: Task[];
  diagnostics: Diagnostic[];
  /** The Task Master tag that was read. */
  tag?: string;
  /** Maps a worker's or an assignee's name to the name they are compared by. */
  canonicalName?: (name: string) => string;
  standing?: (now: number) => Standing;
}

export const NONE: readonly string[] = Object.freeze([]);

export function emptyPlan(path: string, format: Format | null, diagnostics: Diagnostic[] = []): Plan {
  return { path, format, id: null, title: null, status: null, tasks: [], diagnostics };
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
    criteria: NONE,
    paths: NONE,
    parent: -1,
    assignee: null,
    optional: false,
    reason: null,
    source,
  };
}

/** Formats that belong to other tools, where a fault that cannot hide a task is only a warning. */
export function isImported(format: Format | null): boolean {
  return format === "stories" || format === "taskmaster" || format === "checklist" || format === "ralph-loop";
}

export function formatNamed(name: string | undefined): Format | undefined {
  const format = FORMATS.find((each) => each === name);
  if (format || name === undefined) return format;
  throw usage(
    `The format ${quote(name)} is unknown. Expected ${listOf(FORMATS, "or")}.${didYouMean(nearest(name, FORMATS))}`,
  );
}
