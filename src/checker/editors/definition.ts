import type { Input } from "../formats/common/input.ts";
import type { FormatDefinition } from "../formats/definition.ts";
import type { NewTask, TaskKey } from "../model/new-task.ts";
import type { Task } from "../model/plan.ts";
import type { State } from "../model/state.ts";
import type { Mapping } from "../syntax/data.ts";
import type { Span } from "../syntax/fault.ts";
import type { Edit } from "../syntax/source.ts";
import type { FlatPlan, Loss } from "./flat-plan.ts";

/** How plans of one format are changed and made. `Layout` is what the format's reader gives. */
export interface FormatEditing<Layout extends object = object> {
  format: FormatDefinition<string, Layout>;
  editor(layout: Layout): Editor;
  /** For a format that `convert` writes. */
  write?: Writer;
  /** For a format that `init` writes, which has a `defaultPath`. */
  starter?: Starter;
  hints?: EditorHints;
}

/** Gives a whole plan, as text or as data for a JSON file. */
export type Writer = (plan: FlatPlan, lose: Loss) => string | object;

/** The first content of a plan. */
export interface Starter {
  /** For a plan that is a folder: the file in it that is written. */
  fileInTree?: string;
  /** Gives text, or data for a JSON file. */
  render(title: string, $schema: string): string | object;
}

/** What the language server offers beyond the keys of the format's schema. */
export interface EditorHints {
  /**
   * For tasks that are YAML blocks under headings: their schema, where they are, and a snippet for
   * a new one.
   */
  taskBlocks?: {
    schema: string;
    find(input: Input): Span[];
    snippet(tasks: readonly Task[]): string;
  };
  /** The marks that a box may hold, with their meanings. */
  boxes?: Readonly<Record<string, string>>;
}

/** A new value for one field of a task. No value, or an empty list, removes it. */
export type Setting =
  | { key: "title"; value: string }
  | { key: "description" | "assignee"; value: string | undefined }
  | { key: "priority"; value: string | number | undefined }
  | { key: "dependsOn" | "checks" | "paths" | "mayChange"; value: readonly string[] };

/** In a tree, an edit names its file, which is created if it is not there. */
export type PlanEdit =
  (Edit & { file?: string }) | { file: string; moveTo: string } | { file: string; isRemoved: true };

/** Says how a plan is changed, and writes nothing itself. */
export interface Editor {
  /** `lease` is the lease on the task, with the keys that `leaseKeys` gave it. */
  setState(task: Task, state: State, reason: string | null, lease?: Mapping): StateEdits;
  /** The fields that a task can have here, and that `set` takes. */
  keys: readonly TaskKey[];
  /** Where the format has an order of its own, the task goes before `before`. */
  add(task: NewTask, before?: Task): PlanEdit[];
  set?(task: Task, setting: Setting): PlanEdit[];
  /** For a format with a starter, whose placeholder is the only task that is ever removed. */
  remove?(task: Task): PlanEdit[];
  setStatus?(status: "active" | "closed"): PlanEdit[];
  /** For a format that `init --from` writes: names the document that the plan was made from. */
  setDocument?(path: string): PlanEdit[];
  /** What a lease should remember of a task that is about to be started. */
  leaseKeys?(task: Task): Mapping;
}

export interface StateEdits {
  edits: PlanEdit[];
  /**
   * The state that the files say after the edits. Where that is not the one asked for, a record
   * holds the rest.
   */
  written: State;
  keepsReason: boolean;
}
