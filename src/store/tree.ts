import { lstatSync, readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { invalid } from "../checker/base/errors.ts";
import { LIMITS } from "../checker/base/limits.ts";
import type { FormatDefinition, PlanFile, TreeFormat } from "../checker/formats/definition.ts";
import { read } from "../checker/formats/read.ts";
import { sleepSync } from "../system/environment.ts";
import {
  codeOf,
  readBytes,
  realPath,
  statOf,
  textIfPresent,
  withFileErrors,
} from "../system/files.ts";
import type { Target } from "./targets.ts";

/** File systems keep time in ticks, so a folder that changed this recently may change again unseen. */
const TICK_MS = 25;
const PATIENCE_MS = 3000;

/**
 * Reads every task file. A file that moves between two folders while they are listed is seen twice or not at all.
 * So a listing counts when no folder changed meanwhile, or when it has each file once and an open task.
 */
export function readTree(
  { file: tree, path: shown }: Target,
  format: FormatDefinition,
  { taskFolders, ignored }: TreeFormat,
  allow: (file: string) => void,
): { files: PlanFile[]; strays: string[] } {
  const cache = new Map<string, PlanFile>();
  const readOne = (name: string) => {
    const bytes = withFileErrors("read", `${shown}/${name}`, () =>
      readUnlessMoved(`${tree}/${name}`),
    );
    return bytes && cache.set(name, readMember(shown, name, bytes, { format })).get(name);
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
    const leaves = new Set(names.map((name) => basename(name)));
    for (const leaf of leaves) everSeen.add(leaf);
    const isWhole = pass > 1 && leaves.size === names.length && leaves.size === everSeen.size;
    const hasOpen = () => files.some(({ plan }) => plan.tasks[0]?.state !== "done");
    if (files.length === names.length && (listed.isSettled || (isWhole && hasOpen()))) {
      const strays = listed.names.filter(
        (name) => !inStatus(name) && (name.includes("/") || hasFrontmatter(join(tree, name))),
      );
      return { files, strays: strays.map((name) => `${shown}/${name}`) };
    }
    if (pass > 1) sleepSync(2);
  }
  const message = `The files in ${shown} keep moving, so they cannot be read as one plan. Ask again.`;
  throw invalid("file-unreadable", message, shown);
}

function listTree(
  tree: string,
  ignored: RegExp,
  allow: (file: string) => void,
): { names: string[]; isSettled: boolean } {
  const began = Date.now();
  const names: string[] = [];
  const folders: string[] = [];
  const walk = (prefix: string, depth: number) => {
    const folder = join(tree, prefix);
    const isLinked = depth > 0 && lstatSync(folder.replace(/[\\/]$/, "")).isSymbolicLink();
    if (isLinked && folders.map(realPath).includes(realPath(folder))) return;
    folders.push(folder);
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      if (ignored.test(entry.name) && (depth === 0 || entry.isFile())) continue;
      const isLink = entry.isSymbolicLink();
      if (isLink) allow(join(folder, entry.name));
      if (entry.isDirectory() || (isLink && statOf(join(folder, entry.name))?.isDirectory()))
        walk(`${prefix}${entry.name}/`, depth + 1);
      else if (/\.(?:md|markdown)$/i.test(entry.name)) names.push(prefix + entry.name);
    }
  };
  walk("", 0);
  // A time far ahead of the clock is skew, and no change.
  const isSettled = folders.every((folder) => {
    const changed = statSync(folder).mtimeMs;
    return changed < began - TICK_MS || changed > Date.now() + 1000;
  });
  const leaf = (name: string) => name.slice(name.lastIndexOf("/") + 1);
  const keyed = names.map((name) => `${leaf(name)}\0${name}`).sort();
  return { names: keyed.map((key) => key.slice(key.indexOf("\0") + 1)), isSettled };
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
