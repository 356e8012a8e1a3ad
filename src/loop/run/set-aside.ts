import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { LoopfileError } from "../../checker/base/errors.ts";
import { listOf, oneLine, sentence } from "../../checker/base/words.ts";
import { Bookkeeping } from "../../store/bookkeeping.ts";
import type { LoadedPlan } from "../../store/load.ts";
import type { Project } from "../../store/root.ts";
import { isLog } from "../../system/content-ids.ts";
import { randomName } from "../../system/environment.ts";
import { attempt, statOf } from "../../system/files.ts";
import {
  commitOf,
  commitTree,
  type GitOptions,
  git,
  gitOnPaths,
  namesIn,
  refNameOf,
} from "../../system/git.ts";

/** The work tree and the index as they were when a task began. */
interface Before {
  key: string;
  head: string | null;
  tree: string;
  index: string;
  /** What git ignored then. It is the user's, even if the task stops ignoring it. */
  ignored: string[];
}

/** Moves what a blocked task has changed to a git ref, so that it cannot fail the next task. */
export class SetAside {
  /** What was set aside, and what could not be, in words. */
  readonly notes: string[] = [];
  /** Whether the last move has undone, in the work tree, what its task had committed. */
  hasUndoneCommits = false;
  readonly #top: string;
  readonly #indexFile: string;
  readonly #bookkeeping: Bookkeeping;
  #before: Before | undefined;

  constructor(project: Project, plans: readonly LoadedPlan[]) {
    this.#top = project.git?.top ?? project.root;
    this.#indexFile = join(project.git?.directory ?? "", "index");
    this.#bookkeeping = new Bookkeeping(project, plans);
  }

  beginTask(key: string): void {
    if (this.#before?.key === key) return;
    this.#before = attempt(() => ({
      key,
      head: commitOf(this.#top, "HEAD"),
      index: this.#withIndex((options) => git(this.#top, ["write-tree"], options)),
      tree: this.#withIndex((options) => this.#snapshot(options)),
      ignored: namesIn(
        git(this.#top, [
          "ls-files",
          "-z",
          "--others",
          "--ignored",
          "--exclude-standard",
          "--directory",
        ]),
      ),
    }));
  }

  /** Gives a sentence for the user, unless the task has changed nothing. */
  move(name: string, isAlone: boolean): string | undefined {
    const before = this.#before;
    this.#before = undefined;
    this.hasUndoneCommits = false;
    const left = (why: string) => `The changes of ${name} stay in the work tree: ${why}`;
    let note: string | undefined;
    try {
      if (!before) note = left("git could not record how it stood before.");
      else if (!isAlone) note = left("other workers are busy in it.");
      else note = this.#withIndex((options) => this.#move(name, before, options));
    } catch (error) {
      if (!(error instanceof LoopfileError)) throw error;
      note = left(error.message);
    }
    if (note) this.notes.push(note);
    return note;
  }

  #move(name: string, before: Before, options: GitOptions): string | undefined {
    const run = (args: string[]) => git(this.#top, args, options);
    const onPaths = (args: string[], paths: readonly string[], own = options) =>
      gitOnPaths(this.#top, args, paths, own);
    const changed = namesIn(
      run([
        "diff-tree",
        "-r",
        "-z",
        "--name-only",
        "--no-renames",
        "--ignore-submodules",
        before.tree,
        this.#snapshot(options),
      ]),
    );
    const isKept = (path: string) =>
      isLog(path) ||
      this.#bookkeeping.has(path) ||
      before.ignored.some((each) => `${path}/`.startsWith(each.replace(/\/?$/, "/")));
    const paths = changed.filter((path) => !isKept(path));
    if (paths.length === 0) return undefined;
    onPaths(["reset", "--quiet", before.tree], changed.filter(isKept));

    const base = commitTree(this.#top, before.tree, "The work tree before the task", [before.head]);
    const work = commitTree(
      this.#top,
      run(["write-tree"]),
      `${oneLine(name)}: set aside when it was blocked`,
      [base],
    );
    const ref = `refs/loopfile/set-aside/${refNameOf(name, work)}`;
    run(["update-ref", ref, work]);
    // Only now that the ref holds all of it is anything removed.
    const way = `To get them back: git show --binary ${ref} | git apply`;
    try {
      onPaths(["restore", "--worktree", `--source=${before.tree}`], paths);
      const head = commitOf(this.#top, "HEAD");
      this.hasUndoneCommits = head !== before.head;
      const staged = namesIn(
        git(this.#top, [
          "diff-index",
          "--cached",
          "-z",
          "--name-only",
          "--no-renames",
          before.index,
        ]),
      );
      onPaths(
        ["reset", "--quiet", (this.hasUndoneCommits && head) || before.index],
        this.hasUndoneCommits ? paths : staged,
        {},
      );
    } catch (error) {
      return `The changes of ${name} are saved, but may still be in the work tree: ${sentence((error as Error).message)} ${way}`;
    }
    const commits = this.hasUndoneCommits
      ? " What it had committed stays in the history, and is undone in the work tree."
      : "";
    return `The changes of ${name} (${listOf(paths, "and", 4)}) are set aside.${commits} ${way}`;
  }

  #snapshot(options: GitOptions): string {
    git(this.#top, ["add", "--all"], options);
    return git(this.#top, ["write-tree"], options);
  }

  /** Runs git on a copy of the index, so that what the user has staged stays so. */
  #withIndex<Result>(use: (options: GitOptions) => Result): Result {
    const copy = `${this.#indexFile}.loopfile-${randomName()}`;
    try {
      if (statOf(this.#indexFile)) cpSync(this.#indexFile, copy, { preserveTimestamps: true });
      return use({ env: { GIT_INDEX_FILE: copy } });
    } finally {
      rmSync(copy, { force: true });
    }
  }
}
