import type { FormatRules, Plan } from "../model/plan.ts";
import type { DataDocument, Path } from "../syntax/data.ts";
import type { Source } from "../syntax/source.ts";
import type { Input } from "./common/input.ts";

/**
 * How one format is found and read. `Layout` is what its reader has learnt about where things stand
 * in the files. Only the format's editor, in `editors/`, looks into that.
 */
export interface FormatDefinition<Name extends string = string, Layout extends object = object>
  extends FormatRules {
  name: Name;
  syntax: "markdown" | "json" | "jsonl" | "yaml";
  /**
   * The published schema of the file or its frontmatter, if that has another name than the format.
   */
  schema?: string;

  /** File names, in lower case, that hint at this format. */
  names?: readonly string[];
  /**
   * A folder name that hints at it. With `ownsFolder`, every Markdown file in there is meant as a
   * plan.
   */
  folderName?: string;
  ownsFolder?: boolean;
  /**
   * Paths from a project's folder at which a file is a plan, however broken. `*` is any one name.
   */
  places?: readonly string[];
  /** File names that are also used for notes, so that the content has to show a plan. */
  likelyNames?: readonly string[];
  /** Further paths to try, by their content, in a folder that was named. */
  nestedPlaces?: readonly string[];
  /**
   * Discovery takes it only where it finds no other format, so that a project keeps the plan it
   * had.
   */
  isFallback?: boolean;
  /** Once it is finished, it is passed over beside a plan of another format. */
  isOftenLeftOver?: boolean;
  /** Whether prose with numbered headings reads as this format, though it may be no plan. */
  readsProse?: boolean;
  /**
   * In a named folder, a file with one of its `names` is the plan, and the files beside it are not.
   */
  speaksForFolder?: boolean;
  /**
   * For a plan's path from the project's root: the folder in which its tool archives it, and its
   * path in there.
   */
  archiveOf?(
    path: string,
  ): { folder: string; isEntry(name: string): boolean; file: string } | undefined;
  /** Where a new plan goes, for a format that has a starter. */
  defaultPath?: string;
  /** A log beside the plan, in place of the one in `.loopfile/`. */
  logFile?: string;

  /**
   * Whether the content shows this format. `hint` says whose format the file's name or folder
   * suggests.
   */
  detect?(input: Input, hint: "own" | "other" | undefined): boolean;
  /**
   * Whether the content is enough, in a file whose name suggests this format, to rule out the
   * others.
   */
  confirmsHint?(input: Input): boolean;
  /**
   * Whether a file that was detected, but that nobody named, is meant as a plan. By default it is.
   */
  isIntendedAsPlan?(input: Input): boolean;

  /** Fills in `input.plan`, and never throws. A file that cannot be edited has no layout. */
  read(input: Input, options: ReadOptions): Layout | undefined;
  /** For a plan that is a folder with a file for each task. */
  tree?: TreeFormat<Layout>;
}

export interface TreeFormat<Layout extends object = object> {
  /** The usual names of the tree's own folder. */
  folderNames: readonly string[];
  /** If set, a tree needs one of those names, and a file whose path from its top matches this. */
  sign?: RegExp;
  /** A file at a project's top that may name the tree's folder, which then needs no name or sign. */
  configuration?: { file: string; folderIn(text: string): string | undefined };
  /** The subfolders that hold tasks. */
  taskFolders: readonly string[];
  /** Folders at the top whose tasks are read only if they are done, and another depends on them. */
  archives?: readonly string[];
  /** Names of files, and of folders at the top, that are not looked at. */
  ignored: RegExp;
  /** Makes one plan of the task files. */
  join(plan: Plan, files: readonly PlanFile[], surroundings: Surroundings): Layout;
}

export interface Surroundings {
  /** The paths of Markdown files outside the task folders. */
  strays: readonly string[];
  /** The files in task folders that were not read, by their paths from the top of the tree. */
  others: readonly string[];
  aliases: Aliases | undefined;
  /** The file that names the tree's folder, by its path from the top of the tree. */
  configuredBy?: string | undefined;
  /** Reads another file, by its path from the top of the tree. */
  readBeside(path: string): string | undefined;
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
  /** For `editorOf`. */
  layout?: object | undefined;
}

export interface PlanFile extends Reading {
  /**
   * The path from the top of a tree, as in `pending/a.md`. It is empty for a plan that is one file.
   */
  name: string;
  bytes: Uint8Array;
}

/** By worker, its other names. */
export type Aliases = Readonly<Record<string, readonly string[]>>;

/** The layout of a plan whose tasks are in a list or a mapping of a JSON or YAML document. */
export interface ListLayout<Document extends DataDocument = DataDocument> {
  plan: Plan;
  document: Document;
  /** Where a new task goes. */
  list: Path;
}

/** The layout of a plan that is a folder. */
export interface TreeLayout {
  plan: Plan;
  files: readonly PlanFile[];
}
