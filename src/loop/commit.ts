import { join } from "node:path";
import type { Task } from "../model/plan.ts";
import { clip, listOf, oneLine } from "../model/words.ts";
import { isInside } from "../store/files.ts";
import { dirtyPaths, tryGit } from "../store/git.ts";

/** Commits each finished task with what changed while it was worked on, and nothing that was changed before. */
export class Committer {
  readonly #top: string;
  readonly #bookkeeping: readonly string[];
  readonly #users: ReadonlySet<string>;
  #earlier: ReadonlySet<string>;

  constructor(top: string, bookkeeping: readonly string[]) {
    this.#top = top;
    this.#bookkeeping = bookkeeping;
    this.#earlier = this.#users = new Set(dirtyPaths(top));
  }

  /** What an unfinished task left behind is no part of the next one. */
  beginTask(): void {
    const isBookkeeping = (path: string) => this.#bookkeeping.some((each) => isInside(each, join(this.#top, path)));
    this.#earlier = new Set(dirtyPaths(this.#top).filter((path) => this.#users.has(path) || !isBookkeeping(path)));
  }

  /** Gives what there is to tell the user. */
  commit({ id, title }: Pick<Task, "id" | "title">): string {
    const dirty = dirtyPaths(this.#top);
    const paths = dirty.filter((path) => !this.#earlier.has(path));
    const left =
      dirty.length > paths.length
        ? ` Left out, as changed before: ${listOf(
            dirty.filter((path) => this.#earlier.has(path)),
            "and",
            4,
          )}.`
        : "";
    if (paths.length === 0) return `Nothing to commit.${left}`;
    const onPaths = (...args: string[]) =>
      tryGit(this.#top, [...args, "--pathspec-from-file=-", "--pathspec-file-nul"], { input: paths.join("\0") });
    // A path whose deletion is staged is unknown to "add", so the index starts from HEAD.
    onPaths("reset", "--quiet");
    onPaths("add", "--all");
    const { ok, error, text } = onPaths("commit", "--quiet", "--only", "-m", clip(oneLine(`${id}: ${title}`), 100));
    if (!ok) onPaths("reset", "--quiet");
    return ok
      ? `Committed.${left}`
      : `The commit failed, and the changes stay in the work tree: ${error || oneLine(text)}`;
  }
}
