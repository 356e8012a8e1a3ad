import { createHash } from "node:crypto";
import { fstatSync, lstatSync, readlinkSync, type Stats } from "node:fs";
import { join } from "node:path";
import { attempt, entriesOf, readBytes, statOf } from "./files.ts";
import { commitOf, dirtyPaths, git, MODE, namesIn, tryGit } from "./git.ts";
import type { Entry } from "./git-trees.ts";
import { sha256 } from "./hash.ts";

// A file's content id is the id that git gives it as a blob. It is the same before and after a
// commit, and in a clone.

export interface Content {
  /** By path from the top. */
  files: Map<string, Entry>;
  /** The files that this process prints into, which are logs whatever their names. */
  outputs: string[];
}

const UNLISTED_FOLDERS = new Set([".git", "node_modules"]);
/** Outside git, a larger file goes by its size and time, so that a folder of data stays cheap. */
const LARGEST_READ = 2 ** 20;
const PATHS_PER_CALL = 200;
const OWNER_MAY_EXECUTE = 0o100;

/**
 * A loop's own output is often kept in the project, and grows without any work. Among tests, such a
 * file is a fixture.
 */
export function isLog(path: string): boolean {
  return (
    /(?:\.log|\.out|progress\.(?:txt|md))$/.test(path) &&
    !/(?:^|\/)(?:tests?|__tests__|spec|fixtures|testdata)\//.test(path)
  );
}

/** Whether a file is this process's standard output or error. */
export function outputFinder(): (stats: Stats) => boolean {
  const outputs = [1, 2].flatMap((descriptor) => attempt(() => fstatSync(descriptor)) ?? []);
  return ({ ino, dev }) =>
    outputs.some((output) => output.isFile() && output.ino === ino && output.dev === dev);
}

/** The hash of what `git ls-files -z -t --stage` would print for some files. */
export function hashOf(files: Iterable<[path: string, entry: Entry]>): string {
  // Git sorts paths by their bytes.
  const sorted = [...files].sort(([a], [b]) => compareCodePoints(a, b));
  return sha256(sorted.map(([path, { mode, id }]) => `H ${mode} ${id} 0\t${path}\0`).join(""));
}

/** JavaScript compares UTF-16 units, which puts an emoji before some characters that precede it. */
function compareCodePoints(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a.charCodeAt(at) === b.charCodeAt(at)) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

function modeOf({ mode }: Stats): string {
  return mode & OWNER_MAY_EXECUTE ? MODE.program : MODE.file;
}

function blobId(bytes: Uint8Array): string {
  return createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}

interface Index {
  files: Map<string, Entry>;
  /** The paths whose files may differ from their entries. */
  unsure: Set<string>;
  /** Those that a sparse checkout leaves out. */
  skipped: Set<string>;
}

/**
 * One call lists the index, the changed files and the untracked ones. An untracked path has the tag
 * `?`. Each other line is `TAG MODE ID STAGE`, a tab, and the path; a changed file gets a second one.
 */
function readIndex(top: string): Index {
  const index: Index = { files: new Map(), unsure: new Set(), skipped: new Set() };
  const flags = ["-z", "-v", "--stage", "--modified", "--others", "--exclude-standard"];
  for (const line of namesIn(git(top, ["ls-files", ...flags]))) {
    if (line.startsWith("? ")) {
      index.unsure.add(line.slice("? ".length).replace(/\/$/, ""));
      continue;
    }
    const tab = line.indexOf("\t");
    const [tag, mode = "", id = ""] = line.slice(0, tab).split(" ");
    const path = line.slice(tab + 1);
    index.files.set(path, { mode, id });
    // Any other tag than H marks a change, a conflict, or a file that git was told not to compare.
    // This call does not look into a submodule.
    if (tag !== "H" || mode === MODE.repository) index.unsure.add(path);
    if (tag === "S" || tag === "s") index.skipped.add(path);
  }
  return index;
}

/**
 * The ids that git has given this process, each with its file's times and size then. A run without
 * `--commit` would otherwise hash all its earlier tasks' files again at every look.
 */
const knownIds = new Map<string, { stamp: string; id: string }>();
/** A file that was written this recently could be written again without its times changing. */
const COARSEST_CLOCK_MS = 2000;

function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
}

function idsOf(top: string, found: readonly [string, Stats][]): Map<string, string> {
  const ids = new Map<string, string>();
  for (const [path, stats] of found) {
    const known = knownIds.get(`${top}/${path}`);
    if (known?.stamp === stampOf(stats)) ids.set(path, known.id);
  }
  const settled = Date.now() - COARSEST_CLOCK_MS;
  const unknown = found.filter(([path]) => !ids.has(path));
  const hashed = hashFiles(
    top,
    unknown.map(([path]) => path),
  );
  for (const [path, stats] of unknown) {
    const id = hashed.get(path) as string;
    ids.set(path, id);
    if (stats.ctimeMs < settled) knownIds.set(`${top}/${path}`, { stamp: stampOf(stats), id });
  }
  return ids;
}

/** Git does the hashing, since it alone knows the filters and line ends that a commit would apply. */
function hashFiles(top: string, paths: readonly string[]): Map<string, string> {
  const hashAll = (some: string[]) =>
    attempt(() => git(top, ["hash-object", "--", ...some]).split("\n"));
  const ids = new Map<string, string>();
  for (let from = 0; from < paths.length; from += PATHS_PER_CALL) {
    const some = paths.slice(from, from + PATHS_PER_CALL);
    const together = hashAll(some);
    for (const [nth, path] of some.entries())
      ids.set(path, together?.[nth] ?? hashAll([path])?.[0] ?? "unreadable");
  }
  return ids;
}

/**
 * The tracked and unignored files. It writes nothing, not even to git's index. A path that `isUnwanted` is
 * not looked at, so its entry may be missing or old.
 */
export function contentOfRepository(top: string, isUnwanted = (_path: string) => false): Content {
  const { files, unsure, skipped } = readIndex(top);
  const present = new Map<string, Stats>();
  for (const path of unsure) {
    if (isUnwanted(path)) continue;
    const stats = attempt(() => lstatSync(join(top, path)));
    if (stats) present.set(path, stats);
    else if (!skipped.has(path)) files.delete(path);
  }

  updateFiles(
    top,
    [...present].filter(([path, stats]) => stats.isFile() && !isLog(path)),
    files,
  );
  for (const [path, stats] of present) {
    if (stats.isSymbolicLink()) files.set(path, entryOfLink(top, path));
    if (stats.isDirectory()) updateFolder(top, path, files);
  }

  const isOutput = outputFinder();
  const outputs = [...present].flatMap(([path, stats]) => (isOutput(stats) ? path : []));
  return { files, outputs };
}

function updateFiles(top: string, found: [string, Stats][], files: Map<string, Entry>): void {
  const ids = idsOf(top, found);
  let tracksModes: boolean | undefined;
  for (const [path, stats] of found) {
    const oldMode = files.get(path)?.mode === MODE.program ? MODE.program : MODE.file;
    if (modeOf(stats) !== oldMode)
      tracksModes ??= tryGit(top, ["config", "--bool", "core.fileMode"]).text !== "false";
    files.set(path, { mode: tracksModes ? modeOf(stats) : oldMode, id: ids.get(path) as string });
  }
}

function entryOfLink(top: string, path: string): Entry {
  const input = readlinkSync(join(top, path), "buffer");
  return { mode: MODE.link, id: git(top, ["hash-object", "--stdin"], { input }) };
}

/** For a folder in the place of an entry: a repository, or else what has replaced a file. */
function updateFolder(top: string, path: string, files: Map<string, Entry>): void {
  const folder = join(top, path);
  if (statOf(join(folder, ".git"))) {
    files.set(path, { mode: MODE.repository, id: idOfRepository(folder) });
    return;
  }
  const isAbsentSubmodule =
    files.get(path)?.mode === MODE.repository && entriesOf(folder).length === 0;
  if (!isAbsentSubmodule) files.delete(path);
}

/** A repository inside another goes by its commit, and by its content too while that differs. */
function idOfRepository(top: string): string {
  const commit = commitOf(top, "HEAD") ?? "";
  if (dirtyPaths(top).every(isLog)) return commit;
  return `${commit}+${hashOf(contentOfRepository(top).files)}`;
}

/** The same for a folder that is no repository. */
export function contentOfFolder(root: string): Content {
  const content: Content = { files: new Map(), outputs: [] };
  const isOutput = outputFinder();
  const visit = (path: string) => {
    const file = join(root, path);
    const stats = attempt(() => lstatSync(file));
    if (stats?.isDirectory()) visitFolder(`${path}/`);
    if (stats?.isSymbolicLink())
      content.files.set(path, { mode: MODE.link, id: blobId(readlinkSync(file, "buffer")) });
    if (!stats?.isFile() || isLog(path)) return;
    content.files.set(path, entryOfFile(file, stats));
    if (isOutput(stats)) content.outputs.push(path);
  };
  const visitFolder = (prefix: string) => {
    for (const { name } of attempt(() => entriesOf(join(root, prefix))) ?? [])
      if (!UNLISTED_FOLDERS.has(name)) visit(prefix + name);
  };
  visitFolder("");
  return content;
}

function entryOfFile(file: string, stats: Stats): Entry {
  const bytes = stats.size <= LARGEST_READ ? attempt(() => readBytes(file)) : undefined;
  return { mode: modeOf(stats), id: bytes ? blobId(bytes) : `${stats.size}@${stats.mtimeMs}` };
}
