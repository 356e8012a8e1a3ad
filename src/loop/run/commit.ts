import { rmSync } from "node:fs";
import { join } from "node:path";
import { clip, fileNameOf, listOf, oneLine } from "../../checker/base/words.ts";
import { isLeftovers } from "../../generated/leftovers.js";
import { goalsAt } from "../../guard/at-commit.ts";
import { type Goal, goalOf } from "../../guard/goal.ts";
import { Bookkeeping } from "../../store/bookkeeping.ts";
import type { Call } from "../../store/call.ts";
import type { LoadedPlan } from "../../store/load.ts";
import { jsonBytes, readState } from "../../store/records.ts";
import type { Project } from "../../store/root.ts";
import type { Leftovers } from "../../store/schema.ts";
import { attempt, isInside, readIfPresent, statOf } from "../../system/files.ts";
import { changedPaths, commitOf, dirtyPaths, pathspecsOf, tryGit } from "../../system/git.ts";
import { commitWithHooks } from "../../system/git-commit.ts";
import { sha256 } from "../../system/hash.ts";
import { isTemporary, Lock } from "../../system/lock.ts";
import { withLock } from "../../system/writes.ts";

/** Commits each finished task with what changed while it was worked on, and nothing that was changed before. */
export class Committer {
  /** Commits that failed, in words. */
  readonly failures: string[] = [];
  /** What a commit has had to leave out, in words. */
  readonly warnings = new Set<string>();
  readonly #project: Project;
  readonly #top: string;
  readonly #bookkeeping: Bookkeeping;
  /** The user's own changes: what was changed when the run began, less Loopfile's records and logs. */
  readonly #users: Set<string>;
  #earlier: ReadonlySet<string>;

  constructor(project: Project, plans: readonly LoadedPlan[], call: Call) {
    this.#project = project;
    this.#top = project.git?.top ?? project.root;
    this.#bookkeeping = new Bookkeeping(project, plans);
    const unedited = withOnlyProgress(project, plans, call);
    const edited = plans.map(({ real }) => real).filter((file) => !unedited.includes(file));
    const isUsers = (path: string) => !this.#bookkeeping.has(path) || this.#isIn(edited, path);
    this.#users = new Set(dirtyPaths(this.#top).filter(isUsers));
    this.#earlier = this.#users;
  }

  /** Files that are changed already stay out of the task's commit, unless an earlier try at the same task left them so. */
  beginTask(key: string): void {
    const { files: left = {}, earlier } =
      readState<Leftovers>(this.#fileOf(key), isLeftovers) ?? {};
    const dirty = dirtyPaths(this.#top);
    const own = new Set(
      dirty.filter((path) =>
        earlier
          ? !earlier.includes(path)
          : left[path] !== undefined && left[path] === this.#hashOf(path),
      ),
    );
    for (const path of own) this.#users.delete(path);
    this.#earlier = new Set(
      dirty.filter(
        (path) => !own.has(path) && (this.#users.has(path) || !this.#bookkeeping.has(path)),
      ),
    );
    // A run that is killed cannot say what its task has changed, so it says now what the task has not.
    this.#note(key, { files: {}, earlier: [...this.#earlier] });
  }

  /** Notes what an unfinished task has changed, for the run that resumes it. */
  leaveTask(key: string): void {
    const paths = dirtyPaths(this.#top).filter((path) => !this.#earlier.has(path));
    const files = Object.fromEntries(paths.map((path) => [path, this.#hashOf(path)]));
    this.#note(key, { files });
  }

  #note(key: string, leftovers: Pick<Leftovers, "files" | "earlier">): void {
    withLock(this.#lock, (writes) =>
      writes.write(this.#fileOf(key), jsonBytes({ version: 1, ...leftovers })),
    );
  }

  /** Gives a sentence for the user. The lock keeps two runs from using git's index at once. */
  async commit(key: string, subject: string, signal: AbortSignal): Promise<string> {
    const lock = new Lock(this.#lock);
    try {
      const failures = this.failures.length;
      const news = await this.#commit(clip(oneLine(subject), 100), signal);
      if (this.failures.length === failures) rmSync(this.#fileOf(key), { force: true });
      return news;
    } finally {
      lock.release();
    }
  }

  async #commit(subject: string, signal: AbortSignal): Promise<string> {
    // Another run's temporary file would be gone by the time git adds it.
    const dirty = dirtyPaths(this.#top).filter((path) => !isTemporary(path));
    const paths = dirty.filter((path) => !this.#earlier.has(path));
    const kept = dirty.filter((path) => this.#earlier.has(path));
    const left = kept.length > 0 ? ` Left out, as changed before: ${listOf(kept, "and", 4)}.` : "";
    if (paths.length === 0) return `Nothing to commit.${left}`;
    const { flags, input } = pathspecsOf(paths);
    const onPaths = (...args: string[]) => tryGit(this.#top, [...args, ...flags], { input });
    // A path whose deletion is staged is unknown to "add", so the index starts from HEAD.
    onPaths("reset", "--quiet");
    onPaths("add", "--all");
    const staged = new Set(changedPaths(this.#top, "--cached"));
    for (const path of paths.filter(
      (each) => !staged.has(each) && statOf(join(this.#top, each, ".git")),
    ))
      this.warnings.add(
        `The work in ${path} is not committed, as that is a repository of its own. Commit it there.`,
      );
    if (!paths.some((path) => staged.has(path))) return `Nothing to commit.${left}`;
    const refused = await commitWithHooks(this.#top, subject, signal, { only: paths });
    // A hook that adds files again has added them to an index of its own.
    onPaths("reset", "--quiet");
    for (const path of kept.filter((each) => this.#bookkeeping.has(each)))
      this.warnings.add(`${path} had changes of yours, so its progress is not committed either.`);
    if (!refused) return `Committed.${left}`;
    const failure = `The commit "${subject}" failed, so ${listOf(paths, "and", 4)} stay uncommitted. ${refused}`;
    this.failures.push(failure);
    return failure;
  }

  get #lock(): string {
    return join(this.#project.own, "commit-lock");
  }

  #fileOf(key: string): string {
    return join(this.#project.own, "leftovers", `${fileNameOf(key)}.json`);
  }

  #hashOf(path: string): string {
    const file = join(this.#top, path);
    return statOf(file)?.isFile() ? sha256(readIfPresent(file) ?? "") : "";
  }

  #isIn(places: readonly string[], path: string): boolean {
    return places.some((place) => isInside(place, join(this.#top, path)));
  }
}

/** The plans that ask for just what they do at HEAD. A change of their statuses alone is not the user's own work. */
function withOnlyProgress(project: Project, plans: readonly LoadedPlan[], call: Call): string[] {
  const head = commitOf(project.root, "HEAD");
  const asked = ({ tasks, ...goal }: Goal) =>
    JSON.stringify([goal, tasks.map((task) => ({ ...task, state: null }))]);
  const files = plans.map(({ real }) => real);
  const atHead =
    (head && attempt(() => goalsAt(head, files, project, call).goals.map(asked))) || [];
  return plans.flatMap(({ key, plan, real }) =>
    atHead.includes(asked(goalOf(key, plan))) ? real : [],
  );
}
