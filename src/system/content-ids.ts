import { createHash } from "node:crypto";
import { fstatSync, lstatSync, readlinkSync, type Stats } from "node:fs";
import { join } from "node:path";
import { attempt, entriesOf, readBytes, statOf } from "./files.ts";
import { commitOf, dirtyPaths, git, gitBytes, statusLinesOf, tryGit } from "./git.ts";
import { entryOf, idIn, Listing, modeIn } from "./listing.ts";

// A file's content id is the id that git gives it as a blob. It is the same before and after a commit, and in a clone.

export interface Content {
  listing: Listing;
  /** The files that this process prints into, which are logs whatever their names. */
  outputs: string[];
}

const UNLISTED_FOLDERS = new Set([".git", "node_modules"]);
/** Outside git, a larger file goes by its size and time, so that a folder of data stays cheap. */
const LARGEST_READ = 2 ** 20;
const PATHS_PER_CALL = 200;
const MODE = { file: "100644", program: "100755", link: "120000", repository: "160000" };

const modeOf = ({ mode }: Stats) => (mode & 0o100 ? MODE.program : MODE.file);

/** A loop's own output is often kept in the project, and grows without any work. Among tests, such a file is a fixture. */
export function isLog(path: string): boolean {
  return (
    /(?:\.log|\.out|progress\.(?:txt|md))$/.test(path) &&
    !/(?:^|\/)(?:tests?|__tests__|spec|fixtures|testdata)\//.test(path)
  );
}

function blobId(bytes: Uint8Array): string {
  return createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}

function outputFinder(): (stats: Stats) => boolean {
  const outputs = [1, 2].flatMap((descriptor) => attempt(() => fstatSync(descriptor)) ?? []);
  return ({ ino, dev }) =>
    outputs.some((output) => output.isFile() && output.ino === ino && output.dev === dev);
}

/** Git's index, and the paths whose files may differ from it. */
function readIndex(top: string): { listing: Listing; unsure: Set<string> } {
  const changed = statusLinesOf(top, ["--ignore-submodules=none"]).flatMap((line) =>
    line[1] === " " ? [] : line.slice(3).replace(/\/$/, ""),
  );
  const listing = new Listing(gitBytes(top, ["ls-files", "-z", "-v", "--stage"]));
  // These tags mark the files that git was told not to compare.
  const overlooked = listing.pathsMatching(/\0[hsS] /g);
  return { listing, unsure: new Set([...changed, ...overlooked]) };
}

/** Git does the hashing, since it alone knows the filters and line ends that a commit would apply. */
function idsOf(top: string, paths: readonly string[]): string[] {
  const hashAll = (some: string[]) =>
    attempt(() => git(top, ["hash-object", "--", ...some]).split("\n"));
  return Array.from({ length: Math.ceil(paths.length / PATHS_PER_CALL) }).flatMap((_, nth) => {
    const some = paths.slice(nth * PATHS_PER_CALL, (nth + 1) * PATHS_PER_CALL);
    return hashAll(some) ?? some.map((path) => hashAll([path])?.[0] ?? "unreadable");
  });
}

/** The tracked and unignored files. It writes nothing, not even to git's index. */
export function contentOfRepository(top: string): Content {
  const { listing, unsure } = readIndex(top);

  const found = new Map(
    [...unsure].map((path) => [path, attempt(() => lstatSync(join(top, path)))]),
  );
  const files = [...found].flatMap(([path, stats]) =>
    stats?.isFile() && !isLog(path) ? path : [],
  );
  const ids = new Map(idsOf(top, files).map((id, nth) => [files[nth], id]));
  let keepsModes: boolean | undefined;

  const renew = (path: string, old: string) => {
    const [file, stats] = [join(top, path), found.get(path)];
    const kept = old && entryOf(modeIn(old), idIn(old), path);
    // A sparse checkout leaves files out by design.
    if (!stats) return /^s/i.test(old) ? kept : "";
    if (stats.isSymbolicLink())
      return entryOf(
        MODE.link,
        git(top, ["hash-object", "--stdin"], { input: readlinkSync(file, "buffer") }),
        path,
      );
    if (stats.isDirectory() && statOf(join(file, ".git")))
      return entryOf(MODE.repository, idOfRepository(file), path);
    // An empty folder is a submodule that is not checked out.
    if (stats.isDirectory())
      return modeIn(old) === MODE.repository && entriesOf(file).length === 0 ? kept : "";
    const [id, oldMode] = [ids.get(path), modeIn(old) === MODE.program ? MODE.program : MODE.file];
    if (modeOf(stats) !== oldMode)
      keepsModes ??= tryGit(top, ["config", "--bool", "core.fileMode"]).text !== "false";
    return id ? entryOf(keepsModes ? modeOf(stats) : oldMode, id, path) : kept;
  };
  for (const path of unsure) listing.changes.set(path, renew(path, listing.listed(path)));
  const isOutput = outputFinder();
  const outputs = [...found].flatMap(([path, stats]) => (stats && isOutput(stats) ? path : []));
  return { listing, outputs };
}

/** A repository inside another goes by its commit, and by its content too while that differs. */
function idOfRepository(top: string): string {
  const commit = commitOf(top, "HEAD") ?? "";
  return dirtyPaths(top).every(isLog)
    ? commit
    : `${commit}+${contentOfRepository(top).listing.hash()}`;
}

/** The same for a folder that is no repository. */
export function contentOfFolder(root: string): Content {
  const listing = new Listing();
  const outputs: string[] = [];
  const isOutput = outputFinder();
  const folders = [""];
  for (const folder of folders) {
    for (const { name } of attempt(() => entriesOf(join(root, folder))) ?? []) {
      const [path, file] = [folder + name, join(root, folder, name)];
      const stats = UNLISTED_FOLDERS.has(name) ? undefined : attempt(() => lstatSync(file));
      if (stats?.isDirectory()) folders.push(`${path}/`);
      else if (stats?.isSymbolicLink())
        listing.changes.set(path, entryOf(MODE.link, blobId(readlinkSync(file, "buffer")), path));
      else if (stats?.isFile() && !isLog(path)) {
        const bytes = stats.size <= LARGEST_READ ? attempt(() => readBytes(file)) : undefined;
        listing.changes.set(
          path,
          entryOf(modeOf(stats), bytes ? blobId(bytes) : `${stats.size}@${stats.mtimeMs}`, path),
        );
        if (isOutput(stats)) outputs.push(path);
      }
    }
  }
  return { listing, outputs };
}
