import type { Plan, Task } from "../model/plan.ts";
import type { State } from "../model/state.ts";
import type { Edit, Source } from "../syntax/source.ts";

/** A task to add. */
export interface NewTask {
  title: string;
  /** Without one, the next free id in the plan's own style. */
  id?: string | undefined;
  description?: string | undefined;
  priority?: string | number | undefined;
  dependsOn?: readonly string[] | undefined;
  checks?: readonly string[] | undefined;
  paths?: readonly string[] | undefined;
  assignee?: string | undefined;
}

/** How one file is changed. Whatever the edits cannot say, the store keeps beside the receipts. */
export interface Editor {
  setState(task: Task, state: State, reason: string | null): StateEdits;
  add(task: NewTask): Edit[];
  setStatus?(status: "active" | "closed"): Edit[];
}

export interface StateEdits {
  edits: Edit[];
  /** The state that the file says after the edits. */
  written: State;
  keepsReason: boolean;
}

/** One file as it was read. */
export interface Reading {
  plan: Plan;
  source: Source;
  /** Absent for state files, and for a file too broken to edit. */
  editor?: Editor;
}

export interface ReadOptions {
  /** The Task Master tag that must be read. */
  tag?: string | undefined;
  /** The Task Master tag that the project has selected. */
  currentTag?: () => string | undefined;
}
