import { type Dirent, lstatSync, readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { compareText, type Diagnostic } from "../checker/base/diagnostic.ts";
import { invalid } from "../checker/base/errors.ts";
import { LIMITS } from "../checker/base/limits.ts";
import type {
  FormatDefinition,
  PlanFile,
  Surroundings,
  TreeFormat,
} from "../checker/formats/definition.ts";
import { read } from "../checker/formats/read.ts";
import { unreadWorkIn } from "../checker/formats/unread.ts";
import { sleepSync } from "../system/environment.ts";
import {
  codeOf,
  readBytes,
  readIfPresent,
  realPath,
  statOf,
  textIfPresent,
  withFileErrors,
} from "../system/files.ts";
import { MARKDOWN, PLAN_FILE } from "./folder-files.ts";
import type { Target } from "./targets.ts";

/**
 * File systems keep time in ticks, so a folder that changed this recently may change again unseen.
 */
const TICK_MS = 25;
const PATIENCE_MS = 3000;

export interface TreeContents extends Pick<Surroundings, "strays" | "others"> {
  files: PlanFile[];
  /** The doubts about the other files of the tree that hold open work. */
  unread: Diagnostic[];
}

/**
 * Reads every task file. A file that moves between two folders while they are listed is seen twice
 * or not at all. So a listing counts when no folder changed meanwhile, or when it has each file
 * once and an open task.
 */
export function readTree(
  { file: tree, path: shown }: Target,
  format: FormatDefinition,
  { taskFolders, archives = [], ignored }: TreeFormat,
  allow: (file: string) => void,
): TreeContents {
  const cache = new Map<string, PlanFile>();
  const readOne = (name: string) => {
    const bytes = withFileErrors("read", `${shown}/${name}`, () =>
      readUnlessMoved(`${tree}/${name}`),
    );
    if (bytes) cache.set(name, readMember(shown, name, bytes, { format }));
    return cache.get(name);
  };
  const everSeen = new Set<string>();
  const deadline = Date.now() + PATIENCE_MS;
  for (let pass = 0; Date.now() < deadline || pass < 3; pass++) {
    const listed = withFileErrors("read", shown, () => listTree(tree, ignored, allow));
    if (listed.names.length > LIMITS.tasks)
      throw invalid(
        "limit-exceeded",
        `The tree has more than the limit of ${LIMITS.tasks} tasks.`,
        shown,
      );
    const inStatus = (name: string) => taskFolders.includes(name.slice(0, name.indexOf("/")));
    const names = listed.names.filter(inStatus);
    const files = names.flatMap((name) => cache.get(name) ?? readOne(name) ?? []);
    const fileNames = new Set(names.map((name) => basename(name)));
    for (const name of fileNames) everSeen.add(name);
    const hasEachOnce =
      pass > 1 && fileNames.size === names.length && fileNames.size === everSeen.size;
    const hasOpen = () => files.some(({ plan }) => plan.tasks[0]?.state !== "done");
    if (files.length === names.length && (listed.isSettled || (hasEachOnce && hasOpen()))) {
      const strays = listed.names.filter(
        (name) => !inStatus(name) && (name.includes("/") || hasFrontmatter(join(tree, name))),
      );
      const notes = [...listed.names, ...listed.others].filter(
        (name) => !inStatus(name) && !strays.includes(name) && PLAN_FILE.test(name),
      );
      const archived = () =>
        listArchives(tree, archives, allow).flatMap((name) => readOne(name) ?? []);
      return {
        files: [...neededAmong(archived, files), ...files],
        strays: strays.map((name) => `${shown}/${name}`),
        others: listed.others.filter(inStatus),
        unread: notes.flatMap((name) => workInNote(tree, shown, name)),
      };
    }
    if (pass > 1) sleepSync(2);
  }
  const message = `The files in ${shown} keep moving, so they cannot be read as one plan. Ask again.`;
  throw invalid("file-unreadable", message, shown);
}

/** A whole plan may lie in a tree, as `tasks/todo.md` does. */
function workInNote(tree: string, shown: string, name: string): Diagnostic[] {
  const bytes = readIfPresent(join(tree, name));
  const doubt = bytes && unreadWorkIn(read(`${shown}/${name}`, bytes));
  return doubt ? [doubt] : [];
}

function listArchives(
  tree: string,
  archives: readonly string[],
  allow: (file: string) => void,
): string[] {
  const walk = new TreeWalk(tree, /^\./, allow);
  for (const name of archives) if (statOf(join(tree, name))?.isDirectory()) walk.visit(`${name}/`);
  return sortedByFileName(walk.names);
}

/** The archived tasks that are done and that others depend on. The archive is read only if one is missing. */
function neededAmong(readArchive: () => PlanFile[], files: readonly PlanFile[]): PlanFile[] {
  const tasks = files.flatMap(({ plan }) => plan.tasks);
  const missing = new Set(tasks.flatMap(({ dependsOn }) => dependsOn));
  for (const { id } of tasks) missing.delete(id);
  if (missing.size === 0) return [];
  const needed = readArchive().filter(
    ({
      plan: {
        tasks: [task],
      },
    }) => task?.state === "done" && missing.delete(task.id),
  );
  // What such a task had waited for is over too.
  for (const task of needed.flatMap(({ plan }) => plan.tasks)) task.dependsOn = [];
  return needed;
}

function listTree(
  tree: string,
  ignored: RegExp,
  allow: (file: string) => void,
): { names: string[]; others: string[]; isSettled: boolean } {
  const began = Date.now();
  const walk = new TreeWalk(tree, ignored, allow);
  walk.visit("");
  // A time far ahead of the clock is skew, and no change.
  const isSettled = walk.folders.every((folder) => {
    const changed = statSync(folder).mtimeMs;
    return changed < began - TICK_MS || changed > Date.now() + 1000;
  });
  return { names: sortedByFileName(walk.names), others: walk.others.sort(), isSettled };
}

/** Finds a tree's Markdown files, also behind symbolic links. */
class TreeWalk {
  /** The files' paths from the top of the tree. */
  readonly names: string[] = [];
  /** The other files that are not hidden, less notes without frontmatter. */
  readonly others: string[] = [];
  readonly folders: string[] = [];
  readonly #tree: string;
  readonly #ignored: RegExp;
  readonly #allow: (file: string) => void;

  constructor(tree: string, ignored: RegExp, allow: (file: string) => void) {
    this.#tree = tree;
    this.#ignored = ignored;
    this.#allow = allow;
  }

  /** `prefix` is empty for the top, and else a path that ends in a slash. */
  visit(prefix: string): void {
    const folder = join(this.#tree, prefix);
    const isTop = prefix === "";
    if (!isTop && this.#isLinkToVisited(folder)) return;
    this.folders.push(folder);
    for (const entry of readdirSync(folder, { withFileTypes: true })) this.#take(prefix, entry);
  }

  #take(prefix: string, entry: Dirent): void {
    const folder = join(this.#tree, prefix);
    const name = prefix + entry.name;
    if (this.#ignored.test(entry.name) && (prefix === "" || entry.isFile())) {
      const mayBeTask = prefix !== "" && !entry.name.startsWith(".");
      if (mayBeTask && hasFrontmatter(join(folder, entry.name))) this.others.push(name);
    } else if (this.#isFolder(folder, entry)) {
      this.visit(`${name}/`);
    } else if (MARKDOWN.test(name)) {
      this.names.push(name);
    } else {
      this.others.push(name);
    }
  }

  #isLinkToVisited(folder: string): boolean {
    const isLink = lstatSync(folder.replace(/[\\/]$/, "")).isSymbolicLink();
    return isLink && this.folders.map(realPath).includes(realPath(folder));
  }

  #isFolder(parent: string, entry: Dirent): boolean {
    if (!entry.isSymbolicLink()) return entry.isDirectory();
    const link = join(parent, entry.name);
    this.#allow(link);
    return statOf(link)?.isDirectory() === true;
  }
}

/** A task keeps its place in the plan when its file moves to another folder. */
function sortedByFileName(paths: readonly string[]): string[] {
  return paths
    .map((path) => ({ path, name: path.slice(path.lastIndexOf("/") + 1) }))
    .sort((a, b) => compareText(a.name, b.name) || compareText(a.path, b.path))
    .map(({ path }) => path);
}

function readUnlessMoved(file: string): Uint8Array | undefined {
  try {
    return readBytes(file);
  } catch (error) {
    // A missing file has moved since the listing, unless it is a link to nothing.
    if (codeOf(error) === "ENOENT" && !lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink())
      return undefined;
    throw error;
  }
}

/** Reads one file of the plan at `path`. */
export function readMember(
  path: string,
  name: string,
  bytes: Uint8Array,
  options: Parameters<typeof read>[2],
): PlanFile {
  const taskFolder = name.split("/")[0] || undefined;
  return {
    ...read(name ? `${path}/${name}` : path, bytes, { ...options, taskFolder }),
    name,
    bytes,
  };
}

/** A file at the top of the tree without frontmatter is a note, and no stray task. */
function hasFrontmatter(file: string): boolean {
  return /^\s*---/.test(textIfPresent(file));
}
