import { lstatSync, readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { Findings } from "../formats/findings.ts";
import { Input } from "../formats/input.ts";
import { sourceOf } from "../formats/read.ts";
import type { Reading } from "../formats/reading.ts";
import { readTaskFile, STATE_BY_FOLDER } from "../formats/task-folders.ts";
import { invalid } from "../model/errors.ts";
import { LIMITS } from "../model/limits.ts";
import { sleepSync } from "./environment.ts";
import { codeOf, readBytes, readIfPresent, realPath, statOf, textOf, touching } from "./files.ts";

export interface TaskFile extends Reading {
  /** From the tree, as in `pending/a.md`. */
  name: string;
  bytes: Uint8Array;
}

const NO_TASKS = /^(?:\.|readme\.md$|templates?$|archived?$|cancell?ed$)/i;
/** File systems keep time in ticks, so a folder that changed this recently may change again unseen. */
const TICK_MS = 25;
const PATIENCE_MS = 3000;

/**
 * Reads every task file. A file that moves between two folders while they are listed is seen twice or not at all,
 * so a listing counts only when no folder changed under it, or when it is whole and cannot be mistaken for done.
 */
export function readTaskTree(
  tree: string,
  shown: string,
  allow: (file: string) => void,
): { files: TaskFile[]; strays: string[] } {
  const cache = new Map<string, TaskFile>();
  const everSeen = new Set<string>();
  const deadline = Date.now() + PATIENCE_MS;
  for (let pass = 0; Date.now() < deadline || pass < 3; pass++) {
    const listed = touching("read", shown, () => listTree(tree, allow));
    if (listed.names.length > LIMITS.tasks)
      throw invalid("limit-exceeded", `The tree has more than the limit of ${LIMITS.tasks} tasks.`, shown);
    const inStatus = (name: string) => STATE_BY_FOLDER.has(name.slice(0, name.indexOf("/")));
    const names = listed.names.filter(inStatus);
    const files = names.flatMap((name) => cache.get(name) ?? readOne(tree, shown, name, cache) ?? []);
    const leaves = new Set(names.map((name) => basename(name)));
    for (const leaf of leaves) everSeen.add(leaf);
    const isWhole = pass > 1 && leaves.size === names.length && leaves.size === everSeen.size;
    const hasOpen = () => files.some(({ plan }) => plan.tasks[0]?.state !== "done");
    if (files.length === names.length && (listed.isSettled || (isWhole && hasOpen()))) {
      return {
        files,
        strays: listed.names
          .filter((name) => !inStatus(name) && (name.includes("/") || hasFrontmatter(join(tree, name))))
          .map((name) => `${shown}/${name}`),
      };
    }
    if (pass > 1) sleepSync(2);
  }
  throw invalid(
    "file-unreadable",
    `The files in ${shown} keep moving, so they cannot be read as one plan. Ask again.`,
    shown,
  );
}

function listTree(tree: string, allow: (file: string) => void): { names: string[]; isSettled: boolean } {
  const began = Date.now();
  const names: string[] = [];
  const folders: string[] = [];
  const walk = (prefix: string, depth: number) => {
    const folder = join(tree, prefix);
    if (
      depth > 0 &&
      lstatSync(folder.replace(/[\\/]$/, "")).isSymbolicLink() &&
      folders.map(realPath).includes(realPath(folder))
    )
      return;
    folders.push(folder);
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      if (NO_TASKS.test(entry.name) && (depth === 0 || entry.isFile())) continue;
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

function readOne(tree: string, shown: string, name: string, cache: Map<string, TaskFile>): TaskFile | undefined {
  const path = `${shown}/${name}`;
  const bytes = touching("read", path, () => {
    try {
      return readBytes(`${tree}/${name}`);
    } catch (error) {
      // It has moved since the listing, unless it is a link to nothing.
      if (codeOf(error) === "ENOENT" && !lstatSync(`${tree}/${name}`, { throwIfNoEntry: false })?.isSymbolicLink())
        return undefined;
      throw error;
    }
  });
  if (!bytes) return undefined;
  const { source, fault } = sourceOf(path, bytes);
  const findings = fault && new Findings(source, "task-folders");
  findings?.faults([fault]);
  const file = { ...(findings ?? readTaskFile(new Input(source), name.slice(0, name.indexOf("/")))), name, bytes };
  cache.set(name, file);
  return file;
}

/** Beside the folders lie notes too. */
function hasFrontmatter(file: string): boolean {
  return /^\s*---/.test(textOf(readIfPresent(file) ?? new Uint8Array()));
}
