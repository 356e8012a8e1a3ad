import { LoopfileError } from "../checker/base/errors.ts";
import { listOf } from "../checker/base/words.ts";
import { IgnoredPaths } from "../snapshot/ignored.ts";
import type { FileMark } from "../snapshot/schema.ts";
import { lossesSince, saveBeforeTurn, saveUsersWork } from "../snapshot/users-work.ts";
import { Bookkeeping } from "../store/bookkeeping.ts";
import type { Project } from "../store/root.ts";
import type { Target } from "../store/targets.ts";
import { attempt } from "../system/files.ts";
import { finderWithin } from "../system/git-paths.ts";
import { isGitInstalled } from "../system/git-version.ts";
import type { Repository } from "../system/repository.ts";
import { oldestKeptTime } from "./history/recorder.ts";
import type { Situation } from "./situation.ts";

/** Tells the paths whose uncommitted changes are only a record of progress, and no work of the user's. */
export function progressFinder(
  project: Project,
  plans: readonly Pick<Target, "file" | "kind">[],
  edited: readonly string[],
): (path: string) => boolean {
  const bookkeeping = new Bookkeeping(project, plans);
  const isEdited = finderWithin(edited);
  return (path) => bookkeeping.has(path) && !isEdited(path);
}

/** No turn begins if the user's work cannot be saved. */
function requireSaved<Result>(save: () => Result): Result {
  try {
    return save();
  } catch (error) {
    if (!(error instanceof LoopfileError)) throw error;
    const message = `Your uncommitted work cannot be saved, so no agent is started. ${error.message}`;
    throw new LoopfileError(error.kind, error.code, message);
  }
}

/**
 * The same for a loop of the hook, which gives its notes. Its conversation goes on whether or not the
 * loop is armed, and its host's sandbox may forbid writing to git, so a failure is only a note.
 */
export function saveWorkForHook(project: Project, id: string): string[] {
  if (!project.git || !isGitInstalled()) return [];
  try {
    return saveUsersWork(project.git.top, id, oldestKeptTime(project)).notes;
  } catch (error) {
    if (!(error instanceof LoopfileError)) throw error;
    return [`Your uncommitted work could not be saved. ${error.message}`];
  }
}

/** For the end of a loop of the hook: the situation, with what was wiped among its closing warnings. */
export function withLosses(situation: Situation, project: Project, id: string): Situation {
  const losses = lossesOf(project, id, progressFinder(project, situation.answer.loaded, []));
  const { baseline } = situation;
  return { ...situation, baseline: { ...baseline, notes: [...losses, ...baseline.notes] } };
}

/** What a loop's agent has wiped of the work that was saved, a sentence each. */
export function lossesOf(
  project: Project,
  id: string,
  isProgress: (path: string) => boolean,
  lastTurnEnd?: number,
): string[] {
  if (!project.git) return [];
  try {
    return lossesSince(project.git.top, id, isProgress, lastTurnEnd);
  } catch (error) {
    if (!(error instanceof LoopfileError)) throw error;
    if (!isGitInstalled()) return [];
    return [`Whether your uncommitted work is still there could not be checked. ${error.message}`];
  }
}

/** The user's files for as long as one run lasts: what is uncommitted is saved, and what is ignored stays so. */
export class SavedWork {
  readonly ignored: IgnoredPaths;
  /** What git ignored when the work was saved. */
  readonly ignoredAtStart: string[] = [];
  readonly marksAtStart: FileMark[] = [];
  readonly notes: string[] = [];
  readonly #top: string;
  readonly #id: string;

  /** With `unignored`, an earlier process of the loop has saved the work. */
  constructor(project: Project, repository: Repository, id: string, unignored?: readonly string[]) {
    this.ignored = new IgnoredPaths(repository, unignored);
    this.#top = repository.top;
    this.#id = id;
    if (unignored) return;
    const { snapshot, notes } = requireSaved(() =>
      saveUsersWork(repository.top, id, oldestKeptTime(project)),
    );
    this.ignoredAtStart = snapshot.ignored;
    this.marksAtStart = snapshot.marks ?? [];
    this.notes = notes;
    this.ignored.add(snapshot.ignored);
  }

  /** For `step`. Between two of its calls, the user may have worked for any length of time. */
  saveAgain(turn: number): void {
    requireSaved(() => saveBeforeTurn(this.#top, this.#id, turn));
  }

  /** Gives a warning if the run has left files unignored that were ignored before it. */
  release(): string[] {
    const exposed = attempt(() => this.ignored.release()) ?? [];
    if (exposed.length === 0) return [];
    return [
      `Git no longer ignores ${listOf(exposed, "and", 5)}. Loopfile commits none of that, but "git add" now would.`,
    ];
  }
}
