import type { FormatRules, Plan, Task } from "../model/plan.ts";
import type { State } from "../model/state.ts";
import type { Mapping } from "../syntax/data.ts";
import type { Span } from "../syntax/fault.ts";
import type { Edit, Source } from "../syntax/source.ts";
import type { Input } from "./common/input.ts";
import type { FlatPlan, Loss } from "./flat-plan.ts";

/** All that Loopfile knows about one format. */
export interface FormatDefinition<Name extends string = string> extends FormatRules {
  name: Name;
  syntax: "markdown" | "json" | "jsonl" | "yaml";
  /** The published schema of the file or its frontmatter, if that has another name than the format. */
  schema?: string;

  /** File names, in lower case, that hint at this format. */
  names?: readonly string[];
  /** A folder name that hints at it. With `ownsFolder`, every Markdown file in there is meant as a plan. */
  folderName?: string;
  ownsFolder?: boolean;
  /** Paths from a project's folder at which a file is a plan, however broken. `*` is any one name. */
  places?: readonly string[];
  /** File names that are also used for notes, so that the content has to show a plan. */
  likelyNames?: readonly string[];
  /** Further paths to try, by their content, in a folder that was named. */
  nestedPlaces?: readonly string[];
  /** Discovery takes it only where it finds no other format, so that a project keeps the plan it had. */
  isFallback?: boolean;
  /** In a named folder, a file with one of its `names` is the plan, and the files beside it are not. */
  speaksForFolder?: boolean;
  /** For a plan's path from the project's root: the folder in which its tool archives it, and its path in there. */
  archiveOf?(
    path: string,
  ): { folder: string; isEntry(name: string): boolean; file: string } | undefined;
  /** A log beside the plan, in place of the one in `.loopfile/`. */
  logFile?: string;

  /** Whether the content shows this format. `hint` says whose format the file's name or folder suggests. */
  detect?(input: Input, hint: "own" | "other" | undefined): boolean;
  /** Whether the content is enough, in a file whose name suggests this format, to rule out the others. */
  confirmsHint?(input: Input): boolean;
  /** Whether a file that was detected, but that nobody named, is meant as a plan. By default it is. */
  isIntendedAsPlan?(input: Input): boolean;

  /** Fills in `input.plan`, and never throws. Gives no editor for a state file, or for one too broken to edit. */
  read(input: Input, options: ReadOptions): Editor | undefined;
  /** For a plan that is a folder with a file for each task. */
  tree?: TreeFormat;
  /** For a format that `convert` writes: a whole plan, as text or as data for a JSON file. */
  write?(plan: FlatPlan, lose: Loss): string | object;
  /** What `init` writes: text, or data for a JSON file. `keys` has `protect`, where it holds that. State files have none. */
  starter?: {
    path: string;
    fileInTree?: string;
    holdsProtect?: boolean;
    render(title: string, $schema: string, keys: Mapping): string | object;
  };
  hints?: EditorHints;
}

export interface TreeFormat {
  /** The usual names of the tree's own folder. */
  folderNames: readonly string[];
  /** If set, a tree needs one of those names, and a file whose path from its top matches this. */
  sign?: RegExp;
  /** The subfolders that hold tasks. */
  taskFolders: readonly string[];
  /** Names of files, and of folders at the top, that are not looked at. */
  ignored: RegExp;
  /** Makes one plan of the task files. */
  join(plan: Plan, files: readonly PlanFile[], surroundings: Surroundings): Editor;
}

export interface Surroundings {
  /** The paths of Markdown files outside the task folders. */
  strays: readonly string[];
  aliases: Aliases | undefined;
  /** Reads another file, by its path from the top of the tree. */
  readBeside(path: string): string | undefined;
}

/** What the language server offers beyond the keys of the format's schema. */
export interface EditorHints {
  /** For tasks that are YAML blocks under headings: their schema, where they are, and a snippet for a new one. */
  taskBlocks?: {
    schema: string;
    find(input: Input): Span[];
    snippet(tasks: readonly Task[]): string;
  };
  /** The marks that a box may hold, with their meanings. */
  boxes?: Readonly<Record<string, string>>;
}

export interface ReadOptions {
  /** The tag that must be read. */
  tag?: string | undefined;
  /** Reads another file, by its path from the plan's folder. */
  readBeside?(path: string): string | undefined;
  /** The time, for a task that is put off until a date. */
  now?: (() => number) | undefined;
  /** For a file of a tree: the task folder that it lies in. */
  taskFolder?: string | undefined;
}

/** One file as it was read. */
export interface Reading {
  format: FormatDefinition | null;
  plan: Plan;
  source: Source;
  editor?: Editor | undefined;
}

export interface PlanFile extends Reading {
  /** The path from the top of a tree, as in `pending/a.md`. It is empty for a plan that is one file. */
  name: string;
  bytes: Uint8Array;
}

/** By worker, its other names. */
export type Aliases = Readonly<Record<string, readonly string[]>>;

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

export type TaskKey = Exclude<keyof NewTask, "id">;

/** A new value for one field of a task. No value, or an empty list, removes it. */
export type Setting =
  | { key: "title"; value: string }
  | { key: "description" | "assignee"; value: string | undefined }
  | { key: "priority"; value: string | number | undefined }
  | { key: "dependsOn" | "checks" | "paths"; value: readonly string[] };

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
  /** What a lease should remember of a task that is about to be started. */
  leaseKeys?(task: Task): Mapping;
}

export interface StateEdits {
  edits: PlanEdit[];
  /** The state that the files say after the edits. Where that is not the one asked for, a record holds the rest. */
  written: State;
  keepsReason: boolean;
}
