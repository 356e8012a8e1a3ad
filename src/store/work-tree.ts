import { dirname, join } from "node:path";
import { FORMATS } from "../checker/formats/registry.ts";
import {
  type Content,
  contentOfFolder,
  contentOfRepository,
  isLog,
} from "../system/content-ids.ts";
import {
  attempt,
  isInside,
  pathFrom,
  readBytes,
  realPath,
  statOf,
  textOf,
} from "../system/files.ts";
import { readBlobs, treeEntries } from "../system/git.ts";
import { idIn, pathIn } from "../system/listing.ts";
import type { Project } from "./root.ts";
import { ownFolderAbove, type Target } from "./targets.ts";

/** A project's files at one moment. Paths count from its root. */
export interface FileView {
  /** By path, an id of the file's content. */
  ids: ReadonlyMap<string, string>;
  texts(paths: readonly string[]): string[];
}

/** Every log and state file has one of these in its entry. */
const SIGNS = /\.lo(?:g\0|opfile\/)|\.out\0|progress\./g;

function isLeftOut(path: string, roots: readonly string[]): boolean {
  return (
    isLog(path) ||
    `/${path}`.includes("/.loopfile/") ||
    roots.some((root) => `${path}/`.startsWith(`${root}/`))
  );
}

/** The content of a project's work tree, as it was when it was first asked for. */
export class WorkTree {
  readonly #project: Project;
  readonly #top: string;
  readonly #hashes = new Map<string, string>();
  #listed: Content | undefined;

  constructor(project: Project) {
    this.#project = project;
    this.#top = project.git?.top ?? project.root;
  }

  get #content(): Content {
    this.#listed ??=
      (this.#project.git && attempt(() => contentOfRepository(this.#top))) ??
      contentOfFolder(this.#top);
    return this.#listed;
  }

  /** The paths that this process prints into. */
  get outputs(): readonly string[] {
    return this.#content.outputs;
  }

  /** The paths from the top that some plans and their logs take up. A format's own folder stands for all in it. */
  pathsOf(plans: readonly Pick<Target, "file" | "kind">[]): string[] {
    const files = plans.flatMap(({ file, kind }) => {
      const logs = FORMATS.flatMap(({ logFile }) =>
        logFile && file.endsWith(".json") ? join(dirname(file), logFile) : [],
      );
      return [ownFolderAbove(file, kind) ?? file, ...logs]
        .map(realPath)
        .filter((each) => isInside(this.#top, each));
    });
    return [...new Set(files.map((file) => pathFrom(this.#top, file)))]
      .filter((path) => path !== ".")
      .sort();
  }

  /** Some paths from the top, with Loopfile's own folder, which may go by another name. */
  #withOwn(paths: readonly string[]): string[] {
    return [pathFrom(this.#top, realPath(this.#project.own)), ...paths].filter(Boolean);
  }

  /** The files that do not count: logs, Loopfile's own state, and all in some paths from the top. */
  #leftOut(without: readonly string[]): string[] {
    const { listing } = this.#content;
    const roots = this.#withOwn(without);
    const suspects = [
      ...listing.changes.keys(),
      ...listing.pathsMatching(SIGNS),
      ...roots.flatMap((root) => listing.pathsFrom(root)),
    ];
    return suspects.filter((path) => isLeftOut(path, roots));
  }

  /** The paths whose files were written after a time. */
  writtenSince(time: number, without: readonly string[]): string[] {
    return this.#content.listing
      .entries(this.#leftOut(without))
      .map(pathIn)
      .filter((path) => (statOf(join(this.#top, path))?.mtimeMs ?? 0) > time);
  }

  /** A hash of all content, less logs, Loopfile's own state, and some paths from the top. */
  hash(without: readonly string[]): string {
    const key = without.join("\0");
    let hash = this.#hashes.get(key);
    if (hash === undefined) {
      hash = this.#content.listing.hash(this.#leftOut(without));
      this.#hashes.set(key, hash);
    }
    return hash;
  }

  /** The files below the project's root, less some plans: as they are now, or as they were at a commit. */
  view(plans: readonly Pick<Target, "file" | "kind">[], commit?: string): FileView {
    const { root } = this.#project;
    const prefix = root === this.#top ? "" : `${pathFrom(this.#top, root)}/`;
    const roots = this.#withOwn(this.pathsOf(plans));
    const all = commit
      ? treeEntries(this.#top, commit).map(({ name, hash }) => [name, hash] as const)
      : this.#content.listing.entries().map((entry) => [pathIn(entry), idIn(entry)] as const);
    const own = all.filter(([path]) => path.startsWith(prefix) && !isLeftOut(path, roots));
    const ids = new Map(own.map(([path, id]) => [path.slice(prefix.length), id]));
    const bytesOf = (paths: readonly string[]) =>
      commit && paths.length > 0
        ? readBlobs(
            root,
            paths.map((path) => ids.get(path) ?? "none"),
          )
        : paths.map((path) => attempt(() => readBytes(join(root, path))));
    return { ids, texts: (paths) => bytesOf(paths).map((bytes) => (bytes ? textOf(bytes) : "")) };
  }
}
