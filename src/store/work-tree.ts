import { join } from "node:path";
import {
  type Content,
  contentOfFolder,
  contentOfRepository,
  hashOf,
  isLog,
} from "../system/content-ids.ts";
import { attempt, pathFrom, readBytes, statOf, textOf } from "../system/files.ts";
import { isWithin, readBlobs, treeEntries } from "../system/git.ts";
import type { Entry } from "../system/git-trees.ts";
import { ifGitIsInstalled } from "../system/git-version.ts";
import { Bookkeeping, isOwnState, topOfWorkTree } from "./bookkeeping.ts";
import type { Project } from "./root.ts";
import type { Target } from "./targets.ts";

/** A project's files at one moment. Paths count from its root. */
export interface FileView {
  /** By path, an id of the file's content. */
  ids: ReadonlyMap<string, string>;
  modeOf(path: string): string | undefined;
  texts(paths: readonly string[]): string[];
}

/** The content of a project's work tree, as it was when it was first asked for. */
export class WorkTree {
  readonly #project: Project;
  readonly #top: string;
  readonly #hashes = new Map<string, string>();
  #listed: Content | undefined;

  constructor(project: Project) {
    this.#project = project;
    this.#top = topOfWorkTree(project);
  }

  get #content(): Content {
    // A run without `--commit` leaves a receipt for each task, and none of them counts.
    if (this.#project.git)
      this.#listed ??= ifGitIsInstalled(() => contentOfRepository(this.#top, isOwnState));
    this.#listed ??= contentOfFolder(this.#top);
    return this.#listed;
  }

  /** The paths that this process prints into. */
  get outputs(): readonly string[] {
    return this.#content.outputs;
  }

  /** The paths from the top that some plans and their logs take up. A format's own folder stands for all in it. */
  pathsOf(plans: readonly Pick<Target, "file" | "kind">[]): string[] {
    return new Bookkeeping(this.#project, plans).plans;
  }

  /** Tells the files that count: all but logs, bookkeeping, and what lies in some paths from the top. */
  #countingFiles(without: readonly string[]): (path: string) => boolean {
    const bookkeeping = new Bookkeeping(this.#project, []);
    return (path) =>
      !isLog(path) && !bookkeeping.has(path) && !without.some((each) => isWithin(path, each));
  }

  #entries(without: readonly string[]): [path: string, entry: Entry][] {
    const counts = this.#countingFiles(without);
    return [...this.#content.files].filter(([path]) => counts(path));
  }

  /** The paths whose files were written after a time. */
  writtenSince(time: number, without: readonly string[]): string[] {
    const paths = this.#entries(without).map(([path]) => path);
    return paths.filter((path) => (statOf(join(this.#top, path))?.mtimeMs ?? 0) > time).sort();
  }

  /** By path from the top, how the files that count differ from those of an earlier moment. */
  changesSince(
    earlier: WorkTree,
    without: readonly string[],
  ): Map<string, "added" | "changed" | "removed"> {
    const old = new Map(earlier.#entries(without));
    const changes = new Map<string, "added" | "changed" | "removed">();
    for (const [path, { id, mode }] of this.#entries(without)) {
      const before = old.get(path);
      old.delete(path);
      if (!before) changes.set(path, "added");
      else if (before.id !== id || before.mode !== mode) changes.set(path, "changed");
    }
    for (const path of old.keys()) changes.set(path, "removed");
    return changes;
  }

  /** A hash of all content, less logs, Loopfile's own state, and some paths from the top. */
  hash(without: readonly string[]): string {
    const key = without.join("\0");
    let hash = this.#hashes.get(key);
    if (hash === undefined) {
      hash = hashOf(this.#entries(without));
      this.#hashes.set(key, hash);
    }
    return hash;
  }

  /** The files below the project's root, less some plans: as they are now, or as they were at a commit. */
  view(plans: readonly Pick<Target, "file" | "kind">[], commit?: string): FileView {
    const { root } = this.#project;
    const prefix = root === this.#top ? "" : `${pathFrom(this.#top, root)}/`;
    const counts = this.#countingFiles(this.pathsOf(plans));
    const all: (readonly [string, Entry])[] = commit
      ? treeEntries(this.#top, commit).map(({ name, hash, mode }) => [name, { id: hash, mode }])
      : [...this.#content.files];
    const own = all.filter(([path]) => path.startsWith(prefix) && counts(path));
    own.sort(([a], [b]) => (a < b ? -1 : 1));
    const ids = new Map(own.map(([path, { id }]) => [path.slice(prefix.length), id]));
    const entries = new Map(own);
    const bytesOf = (paths: readonly string[]) =>
      commit && paths.length > 0
        ? readBlobs(
            root,
            paths.map((path) => ids.get(path) ?? "none"),
          )
        : paths.map((path) => attempt(() => readBytes(join(root, path))));
    return {
      ids,
      modeOf: (path) => entries.get(prefix + path)?.mode,
      texts: (paths) => bytesOf(paths).map((bytes) => (bytes ? textOf(bytes) : "")),
    };
  }
}
