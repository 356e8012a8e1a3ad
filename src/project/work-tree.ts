import { dirname, join } from "node:path";
import { FORMATS } from "../formats/registry.ts";
import type { FileView } from "../model/file-guard.ts";
import { idsInFolder, idsInRepository, isLog } from "../system/content-ids.ts";
import { attempt, isInside, pathFrom, readBytes, realPath, textOf } from "../system/files.ts";
import { readBlobs, treeEntries } from "../system/git.ts";
import { sha256 } from "../system/hash.ts";
import type { Project } from "./root.ts";
import { ownFolderAbove, type Target } from "./targets.ts";

/** The content of a project's work tree, as it was when it was first asked for. */
export class WorkTree {
  readonly #project: Project;
  readonly #top: string;
  readonly #hashes = new Map<string, string>();
  #listed: Map<string, string> | undefined;

  constructor(project: Project) {
    this.#project = project;
    this.#top = project.git?.top ?? project.root;
  }

  get #ids(): Map<string, string> {
    this.#listed ??= (this.#project.git && attempt(() => idsInRepository(this.#top))) ?? idsInFolder(this.#top);
    return this.#listed;
  }

  /** The paths from the top that some plans and their logs take up. A format's own folder stands for all in it. */
  pathsOf(plans: readonly Pick<Target, "file" | "kind">[]): string[] {
    const files = plans.flatMap(({ file, kind }) => {
      const logs = FORMATS.flatMap(({ logFile }) =>
        logFile && file.endsWith(".json") ? join(dirname(file), logFile) : [],
      );
      return [ownFolderAbove(file, kind) ?? file, ...logs].map(realPath).filter((each) => isInside(this.#top, each));
    });
    return [...new Set(files.map((file) => pathFrom(this.#top, file)))].filter((path) => path !== ".").sort();
  }

  /** Whether a path from the top is Loopfile's own state, or is or lies in one of some paths. */
  #exclusion(without: readonly string[]): (path: string) => boolean {
    const literals = [pathFrom(this.#top, realPath(this.#project.own)), ...without].map((path) =>
      path.replace(/[^\w/]/g, "\\$&"),
    );
    const pattern = new RegExp(`(?:^|/)\\.loopfile/|^(?:${literals.join("|")})(?:/|$)`);
    return (path) => pattern.test(path);
  }

  /** A hash of all content, less logs, Loopfile's own state, and some paths from the top. */
  hash(without: readonly string[]): string {
    const key = without.join("\0");
    let hash = this.#hashes.get(key);
    if (hash === undefined) {
      const isLeftOut = this.#exclusion(without);
      const ids = this.#ids;
      const paths = [...ids.keys()].filter((path) => !isLeftOut(path) && !isLog(path)).sort();
      hash = sha256(paths.map((path) => `${ids.get(path)} ${path}\0`).join(""));
      this.#hashes.set(key, hash);
    }
    return hash;
  }

  /** The files below the project's root, less some plans: as they are now, or as they were at a commit. */
  view(plans: readonly Pick<Target, "file" | "kind">[], commit?: string): FileView {
    const { root } = this.#project;
    const prefix = root === this.#top ? "" : `${pathFrom(this.#top, root)}/`;
    const isLeftOut = this.#exclusion(this.pathsOf(plans));
    const all = commit ? treeEntries(this.#top, commit).map(({ name, hash }) => [name, hash] as const) : [...this.#ids];
    const own = all.filter(([path]) => path.startsWith(prefix) && !isLeftOut(path));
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
