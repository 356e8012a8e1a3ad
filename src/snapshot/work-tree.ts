import { accessSync, constants } from "node:fs";
import { join } from "node:path";
import { isOwnState } from "../store/bookkeeping.ts";
import { outputFinder } from "../system/content-ids.ts";
import { attempt } from "../system/files.ts";
import { commitOf, gitBytes, MODE, tryGit } from "../system/git.ts";
import { submodulesOf } from "../system/git-checkouts.ts";
import { entryAt, fileAt, finderWithin, inputOf, recordsIn } from "../system/git-paths.ts";
import { type Status, statusOf, uncomparedPaths } from "../system/git-status.ts";
import { changesBetween, pathsOf, treeOf, treeWith, type Update } from "../system/git-trees.ts";
import { isTemporary } from "../system/lock.ts";
import { isRepositoryTop } from "../system/repository.ts";
import { dependencyFinder } from "./file-kinds.ts";
import { movedFinder } from "./file-marks.ts";
import type { FileMark } from "./schema.ts";

/** A larger file of the user's is not copied into git, which would take minutes and fill the disk. */
export const LARGEST_SAVED_BYTES = 100 * 2 ** 20;

/** A path that git does not ignore, and that a reading leaves out all the same. */
export interface Omission {
  path: string;
  kind: "ignored" | "moved" | "repository" | "dependencies" | "large" | "unreadable" | "output";
}

/** A work tree at one moment, as a tree in git's object store. */
export interface Reading {
  status: Status;
  /** HEAD's files with every change to them, and the untracked ones. */
  tree: string;
  omitted: Omission[];
  /** Repositories that a task has made, whose files were read like any others. */
  flattened: string[];
}

/** How a work tree stood when a task began, as far as a later reading needs it. */
export interface Earlier {
  head: string | null;
  tree: string;
  ignored: readonly string[];
  /** Those, and the user's other paths that the tree lacks. No later reading takes them in. */
  outside: readonly string[];
  /** Nor does it take the ignored files in under other names. */
  marks?: readonly FileMark[] | undefined;
}

/**
 * Reads a work tree into git's object store. It changes no file, no ref and not the index. Without
 * `earlier`, all that it finds is the user's.
 */
export function readWorkTree(top: string, earlier?: Earlier): Reading {
  return new WorkTreeReader(top, earlier).read();
}

/** The same with the changes that git was told to overlook. They are saved, but never committed. */
export function readAllOfWorkTree(top: string, earlier?: Earlier): Reading {
  return new WorkTreeReader(top, earlier).read(uncomparedPaths(top));
}

class WorkTreeReader {
  readonly #top: string;
  readonly #earlier: Earlier | undefined;
  readonly #status: Status;
  readonly #isOutside: (path: string) => boolean;
  readonly #wasIgnored: (path: string) => boolean;
  readonly #dependencyAround: (path: string) => string | undefined;
  readonly #isMoved: (path: string) => boolean;
  readonly #isOutput = outputFinder();
  readonly #updates: Update[] = [];
  readonly #files = new Set<string>();
  readonly #omitted = new Map<string, Omission["kind"]>();
  readonly #flattened: string[] = [];

  constructor(top: string, earlier: Earlier | undefined) {
    this.#top = top;
    this.#earlier = earlier;
    this.#status = statusOf(top);
    this.#isOutside = finderWithin(earlier?.outside ?? []);
    this.#wasIgnored = finderWithin(earlier?.ignored ?? []);
    this.#isMoved = movedFinder(top, earlier?.marks, earlier?.head);
    this.#dependencyAround = dependencyFinder(top);
  }

  read(uncompared: readonly string[] = []): Reading {
    const status = this.#status;
    for (const path of uncompared)
      if (entryAt(this.#top, path)?.isDirectory() === false) this.#addFile(path);
    for (const { path, inHead, isGone, isRepository } of status.changed) {
      if (isGone) this.#updates.push({ path, after: null });
      else if (isRepository) this.#addRepository(path);
      else if (inHead) this.#addFile(path);
      else this.#addNewFile(path);
    }
    for (const path of status.untracked) this.#addNewFile(path);
    for (const path of status.repositories) this.#addRepository(path);
    this.#addCommittedRepositories();
    this.#addNewlyIgnored();
    const tree = treeWith(this.#top, treeOf(this.#top, status.head), this.#updates, [
      ...this.#files,
    ]);
    const omitted = [...this.#omitted].map(([path, kind]) => ({ path, kind }));
    return { status, tree, omitted, flattened: this.#flattened };
  }

  #addFile(path: string): void {
    const isLink = entryAt(this.#top, path)?.isSymbolicLink();
    const isReadable = () => {
      accessSync(fileAt(this.#top, path), constants.R_OK);
      return true;
    };
    if (isLink || attempt(isReadable)) this.#files.add(path);
    else if (entryAt(this.#top, path)) this.#omitted.set(path, "unreadable");
  }

  /** Git shows a path that was ignored earlier only if it was added by force, or a rule excepts it. */
  #isUsers(path: string): boolean {
    if (this.#wasIgnored(path)) this.#omitted.set(this.#dependencyAround(path) ?? path, "ignored");
    return this.#isOutside(path);
  }

  #addNewFile(path: string): void {
    if (this.#isUsers(path) || isTemporary(path)) return;
    const dependencies = this.#dependencyAround(path);
    const stats = dependencies ? undefined : entryAt(this.#top, path);
    if (dependencies) this.#omitted.set(dependencies, "dependencies");
    else if (!stats) return;
    else if (this.#isOutput(stats)) this.#omitted.set(path, "output");
    else if (this.#isMoved(path) && !this.#wasRead(path)) this.#omitted.set(path, "moved");
    else if (!this.#earlier && stats.size > LARGEST_SAVED_BYTES) this.#omitted.set(path, "large");
    else this.#addFile(path);
  }

  /** The user may have had a copy of an ignored file all along. */
  #wasRead(path: string): boolean {
    return tryGit(this.#top, ["cat-file", "-e", `${this.#earlier?.tree}:${path}`]).ok;
  }

  #addRepository(path: string): void {
    if (this.#isUsers(path) || isOwnState(path) || this.#flattened.includes(path)) return;
    const folder = join(this.#top, path);
    const dependencies = this.#dependencyAround(path);
    const isSubmodule = submodulesOf(this.#top).some((each) => each.path === path);
    if (dependencies) this.#omitted.set(dependencies, "dependencies");
    else if (!this.#earlier) this.#omitted.set(path, "repository");
    else if (isSubmodule) this.#addSubmodule(path);
    else if (tryGit(folder, ["remote"]).text === "") this.#flatten(path);
    else this.#omitted.set(path, "repository");
  }

  /** A commit can point to a submodule's state only if a clone can fetch that. */
  #addSubmodule(path: string): void {
    const folder = join(this.#top, path);
    const { changed, untracked, head } = statusOf(folder);
    if (changed.length + untracked.length > 0 || !head) this.#omitted.set(path, "repository");
    else if (!isPublished(folder, head)) this.#omitted.set(path, "repository");
    else this.#updates.push({ path, after: { mode: MODE.repository, id: head } });
  }

  /**
   * A scaffolder such as "cargo new" makes a repository of its folder. Git would commit that as a
   * bare pointer to a commit which exists nowhere else, so its files are taken instead.
   */
  #flatten(path: string): void {
    this.#flattened.push(path);
    this.#updates.push({ path, after: null });
    const flags = ["-z", "--cached", "--others", "--exclude-standard"];
    const names = recordsIn(gitBytes(join(this.#top, path), ["ls-files", ...flags]));
    const inner = names.map((name) => `${path}/${name.replace(/\/$/, "")}`);
    // The rules of the folders above hold for its files from now on.
    const isIgnored = finderWithin(ignoredAmong(this.#top, inner));
    for (const each of inner) {
      if (isIgnored(each)) continue;
      if (!entryAt(this.#top, each)?.isDirectory()) this.#addNewFile(each);
      else if (isRepositoryTop(join(this.#top, each))) this.#addRepository(each);
    }
  }

  /** The agent may have committed such a pointer already, and then git shows no change. */
  #addCommittedRepositories(): void {
    const { head } = this.#status;
    if (!this.#earlier || !head) return;
    const before = treeOf(this.#top, this.#earlier.head);
    for (const { path, after } of changesBetween(this.#top, before, treeOf(this.#top, head))) {
      const folder = join(this.#top, path);
      const isPointer = after?.mode === MODE.repository && isRepositoryTop(folder);
      if (isPointer && commitOf(folder, "HEAD") === after.id) this.#addRepository(path);
    }
  }

  /** A file that was read earlier is read again, even if a new rule now ignores it. */
  #addNewlyIgnored(): void {
    const earlier = this.#earlier;
    const ignored = this.#status.ignored.filter((path) => !this.#isOutside(path));
    if (!earlier || ignored.length === 0) return;
    const isIgnored = finderWithin(ignored);
    const users = changesBetween(this.#top, treeOf(this.#top, earlier.head), earlier.tree);
    for (const path of pathsOf(users.filter(({ before }) => !before))) {
      if (isIgnored(path) && entryAt(this.#top, path)?.isDirectory() === false) this.#addFile(path);
    }
  }
}

function isPublished(top: string, commit: string): boolean {
  const query = ["--count=1", "--contains", commit, "refs/remotes", "refs/tags"];
  return tryGit(top, ["for-each-ref", ...query]).text !== "";
}

/** Those of some paths that git's rules ignore, whether they are tracked or not. */
export function ignoredAmong(top: string, paths: readonly string[]): string[] {
  if (paths.length === 0) return [];
  // A name that starts with a colon would be taken for a pattern.
  const input = inputOf(paths.map((path) => `./${path}`));
  const { bytes } = tryGit(top, ["check-ignore", "--no-index", "-z", "--stdin"], { input });
  return recordsIn(bytes).map((path) => path.slice("./".length));
}
