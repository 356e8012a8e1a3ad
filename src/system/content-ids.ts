import { createHash } from "node:crypto";
import { fstatSync, lstatSync, readlinkSync, type Stats } from "node:fs";
import { join } from "node:path";
import { attempt, entriesOf, readBytes, statOf } from "./files.ts";
import { commitOf, dirtyPaths, git, namesIn } from "./git.ts";
import { sha256 } from "./hash.ts";

// A file's content id is the id that git gives it as a blob. It is the same before and after a commit, and in a clone.

/** A loop's own output is often kept in the project, and grows without any work. */
const LOG_NAME = /(?:\.log|nohup\.out|progress\.txt)$/;
const UNLISTED_FOLDERS = new Set([".git", "node_modules"]);
/** Outside git, a larger file goes by its size and time, so that a folder of data stays cheap. */
const LARGEST_READ = 2 ** 20;
const PATHS_PER_CALL = 200;
const SUBMODULE = "160000";

export function isLog(path: string): boolean {
  return LOG_NAME.test(path);
}

function blobId(bytes: Uint8Array, length = 40): string {
  return createHash(length > 40 ? "sha256" : "sha1")
    .update(`blob ${bytes.length}\0`)
    .update(bytes)
    .digest("hex");
}

/** Tells the files that this process prints into, which are logs whatever their names. */
function outputFinder(): (stats: Stats) => boolean {
  const outputs = [1, 2].flatMap((descriptor) => attempt(() => fstatSync(descriptor)) ?? []);
  return ({ ino, dev }) => outputs.some((output) => output.isFile() && output.ino === ino && output.dev === dev);
}

/** By path from the top, the content id of each tracked or unignored file. It writes nothing, not even to git's index. */
export function idsInRepository(top: string): Map<string, string> {
  const listing = git(top, ["ls-files", "-z", "-v", "--stage", "--modified", "--others", "--exclude-standard"]);
  const ids = new Map<string, string>();
  const unsure = new Set<string>();
  let length = 40;
  for (const entry of namesIn(listing)) {
    // An entry is "? PATH", or "TAG MODE ID STAGE<tab>PATH". Only the tag H says that git has compared the file.
    const tab = entry[0] === "?" ? 1 : entry.indexOf("\t");
    const path = entry.slice(tab + 1);
    if (tab > 1) ids.set(path, entry.slice(9, tab - 2));
    if (tab > 1) length = tab - 11;
    const isAbsentByDesign = entry[0] === "S" && !statOf(join(top, path));
    if ((entry[0] !== "H" && !isAbsentByDesign) || entry.startsWith(SUBMODULE, 2)) unsure.add(path.replace(/\/$/, ""));
  }
  const isOutput = outputFinder();
  const files: string[] = [];
  for (const path of unsure) {
    const file = join(top, path);
    const stats = attempt(() => lstatSync(file));
    if (stats?.isDirectory() && statOf(join(file, ".git"))) ids.set(path, idOfRepository(file));
    else if (stats?.isSymbolicLink()) ids.set(path, blobId(readlinkSync(file, "buffer"), length));
    else if (stats?.isFile() && !isOutput(stats) && (ids.has(path) || !isLog(path))) files.push(path);
    // An empty folder is a submodule that is not checked out.
    else if (!stats?.isDirectory() || entriesOf(file).length > 0) ids.delete(path);
  }
  // Git does the hashing, since it alone knows the filters and line ends that a commit would apply.
  for (let from = 0; from < files.length; from += PATHS_PER_CALL) {
    const some = files.slice(from, from + PATHS_PER_CALL);
    const hashAll = (paths: string[]) => attempt(() => git(top, ["hash-object", "--", ...paths]).split("\n"));
    const hashes = hashAll(some) ?? some.map((path) => hashAll([path])?.[0] ?? "unreadable");
    for (const [nth, path] of some.entries()) ids.set(path, hashes[nth] as string);
  }
  return ids;
}

/** A repository inside another goes by its commit, and by its content too while that differs. */
function idOfRepository(top: string): string {
  const commit = commitOf(top, "HEAD") ?? "";
  return dirtyPaths(top).every(isLog) ? commit : `${commit}+${sha256([...idsInRepository(top)].sort().join("\0"))}`;
}

/** The same for a folder that is no repository. */
export function idsInFolder(root: string): Map<string, string> {
  const ids = new Map<string, string>();
  const isOutput = outputFinder();
  const folders = [""];
  for (const folder of folders) {
    for (const { name } of attempt(() => entriesOf(join(root, folder))) ?? []) {
      const [path, file] = [folder + name, join(root, folder, name)];
      const stats = UNLISTED_FOLDERS.has(name) ? undefined : attempt(() => lstatSync(file));
      if (stats?.isDirectory()) folders.push(`${path}/`);
      else if (stats?.isSymbolicLink()) ids.set(path, blobId(readlinkSync(file, "buffer")));
      else if (stats?.isFile() && !isOutput(stats) && !isLog(path)) {
        const bytes = stats.size <= LARGEST_READ ? attempt(() => readBytes(file)) : undefined;
        ids.set(path, bytes ? blobId(bytes) : `${stats.size} ${stats.mtimeMs}`);
      }
    }
  }
  return ids;
}
