import { join } from "node:path";
import { isLeftovers } from "../../generated/leftovers.js";
import { clip, fileNameOf, listOf, oneLine } from "../../model/words.ts";
import type { LoadedPlan } from "../../project/load.ts";
import { logFileOf } from "../../project/log.ts";
import { jsonBytes, readState } from "../../project/records.ts";
import type { Project } from "../../project/root.ts";
import type { Leftovers } from "../../project/schema.ts";
import { isInside, readIfPresent, realPath, statOf } from "../../system/files.ts";
import { dirtyPaths, tryGit } from "../../system/git.ts";
import { sha256 } from "../../system/hash.ts";
import { isTemporary } from "../../system/lock.ts";
import { withLock } from "../../system/writes.ts";

/** Commits each finished task with what changed while it was worked on, and nothing that was changed before. */
export class Committer {
  /** Commits that failed, in words. */
  readonly failures: string[] = [];
  readonly #project: Project;
  readonly #top: string;
  readonly #bookkeeping: readonly string[];
  /** The user's own changes: what was changed when the run began, less Loopfile's records and logs. */
  readonly #users: Set<string>;
  #earlier: ReadonlySet<string>;

  constructor(project: Project, plans: readonly LoadedPlan[]) {
    const records = [project.own, ...plans.map(logFileOf)].map(realPath);
    this.#project = project;
    this.#top = project.git?.top ?? project.root;
    this.#bookkeeping = [...plans.map(({ real }) => real), ...records];
    this.#earlier = this.#users = new Set(dirtyPaths(this.#top).filter((path) => !this.#isIn(records, path)));
  }

  /** Files that are changed already stay out of the task's commit, unless an earlier try at the same task left them so. */
  beginTask(key: string): void {
    const left = readState<Leftovers>(this.#fileOf(key), isLeftovers)?.files ?? {};
    const dirty = dirtyPaths(this.#top);
    const own = new Set(dirty.filter((path) => left[path] !== undefined && left[path] === this.#hashOf(path)));
    for (const path of own) this.#users.delete(path);
    this.#earlier = new Set(
      dirty.filter((path) => !own.has(path) && (this.#users.has(path) || !this.#isIn(this.#bookkeeping, path))),
    );
  }

  /** Notes what an unfinished task has changed, for the run that resumes it. */
  leaveTask(key: string): void {
    const paths = dirtyPaths(this.#top).filter((path) => !this.#earlier.has(path));
    const files = Object.fromEntries(paths.map((path) => [path, this.#hashOf(path)]));
    withLock(this.#lock, (writes) =>
      writes.write(this.#fileOf(key), jsonBytes({ version: 1, files } satisfies Leftovers)),
    );
  }

  /** Gives a sentence for the user. The lock keeps two runs from using git's index at once. */
  commit(key: string, subject: string): string {
    return withLock(this.#lock, (writes) => {
      writes.remove(this.#fileOf(key));
      return this.#commit(clip(oneLine(subject), 100));
    });
  }

  #commit(subject: string): string {
    // Another run's temporary file would be gone by the time git adds it.
    const dirty = dirtyPaths(this.#top).filter((path) => !isTemporary(path));
    const paths = dirty.filter((path) => !this.#earlier.has(path));
    const kept = dirty.filter((path) => this.#earlier.has(path));
    const left = kept.length > 0 ? ` Left out, as changed before: ${listOf(kept, "and", 4)}.` : "";
    if (paths.length === 0) return `Nothing to commit.${left}`;
    // The task's claims have ended by now, so a hook must not hold this commit to them.
    const options = { input: paths.join("\0"), env: { LOOPFILE_WORKER: undefined } };
    const onPaths = (...args: string[]) =>
      tryGit(this.#top, [...args, "--pathspec-from-file=-", "--pathspec-file-nul"], options);
    // A path whose deletion is staged is unknown to "add", so the index starts from HEAD.
    onPaths("reset", "--quiet");
    onPaths("add", "--all");
    const { ok, error, text } = onPaths("commit", "--quiet", "--only", "-m", subject);
    if (ok) return `Committed.${left}`;
    onPaths("reset", "--quiet");
    const failure =
      `The commit "${subject}" failed, so ${listOf(paths, "and", 4)} stay uncommitted. ${error || oneLine(text)}`.trim();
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
