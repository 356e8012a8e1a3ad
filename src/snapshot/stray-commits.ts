import { git, isAncestor } from "../system/git.ts";
import { finderWithin } from "../system/git-paths.ts";
import { type Change, changesBetween, pathsOf, treeOf } from "../system/git-trees.ts";
import { type Maker, makersOfCommits } from "./agents-commits.ts";
import { dependencyFinder, looksLikeSecret } from "./file-kinds.ts";
import { movedFinder } from "./file-marks.ts";
import { stillHeld } from "./lines.ts";
import type { Snapshot } from "./snapshot.ts";
import { stashedAmong, usersChangesIn, usersMovedAmong } from "./task-work.ts";

// An agent's own "git add -A" commits what a run would hold back. This finds such commits.

/** A commit on the branch that is newer than a task's start. */
export interface NewCommit {
  id: string;
  parent: string | null;
  /** Absent for a merge, and for a commit that was fetched. */
  maker: Maker | undefined;
  /** What it brings into the history, although that is no work of the task's. */
  strays: string[];
  /** Whether it holds the user's own work and no more, as a commit of theirs would. */
  isOnlyUsers: boolean;
}

export interface TaskInQuestion {
  /** The mark that its agent's commits have in the reflog. */
  agent: string;
  /** Its own paths, which it may commit whatever they look like. */
  paths: readonly string[];
  isBookkeeping(path: string): boolean;
}

/** The commits from a task's start to `head`, the oldest first. */
export function commitsSince(
  top: string,
  start: Snapshot,
  head: string,
  task: TaskInQuestion,
): NewCommit[] {
  const range = [head, ...(start.head ? [`^${start.head}`] : [])];
  const lines = git(top, ["rev-list", "--reverse", "--first-parent", "--parents", ...range, "--"]);
  const makers = makersOfCommits(top, task.agent);
  const users = usersChangesIn(top, start);
  const isUnfit = unfitFinder(top, start, task.paths);
  const commits: NewCommit[] = [];
  for (const line of lines.split("\n").filter(Boolean)) {
    const [id = "", parent = null, merged] = line.split(" ");
    const maker = merged ? undefined : makers.get(id);
    // After an amend, the commit also holds what the user had committed before the task.
    const changes = changesBetween(top, baseOf(top, start, parent, maker), id).filter(
      ({ path }) => maker !== "loopfile" && !task.isBookkeeping(path),
    );
    const usersPaths = usersWorkIn(top, users, changes, task.paths);
    for (const path of stashedAmong(top, start, id, changes).taken) usersPaths.add(path);
    const added = pathsOf(changes.filter(({ before }) => !before));
    const unfit = added.filter((path) => (maker || usersPaths.has(path)) && isUnfit(path));
    const strays = [...new Set([...usersPaths, ...unfit])].sort();
    const isOnlyUsers = unfit.length === 0 && changes.every(({ path }) => usersPaths.has(path));
    commits.push({ id, parent, maker, strays, isOnlyUsers });
  }
  return commits;
}

/** The tree against which a commit that was made here has added something. */
export function baseOf(
  top: string,
  start: Snapshot,
  parent: string | null,
  maker: Maker | undefined,
): string {
  const followsStart = !maker || !start.head || (parent && isAncestor(top, start.head, parent));
  return treeOf(top, followsStart ? parent : start.head);
}

/** Those of a commit's changes that bring in what the user had left uncommitted. */
function usersWorkIn(
  top: string,
  users: readonly Change[],
  changes: readonly Change[],
  allowed: readonly string[],
): Set<string> {
  const byPath = new Map(changes.map((change) => [change.path, change]));
  const heldOn = (side: "before" | "after") =>
    stillHeld(
      top,
      users.flatMap((own) => {
        const change = byPath.get(own.path);
        return change ? { ...own, now: change[side] } : [];
      }),
    );
  const heldBefore = heldOn("before");
  const inPlace = [...heldOn("after")].filter((path) => !heldBefore.has(path));
  const moved = usersMovedAmong(top, users, changes).filter((path) => !allowed.includes(path));
  return new Set([...inPlace, ...moved]);
}

/** Tells the new files that no task may commit. */
function unfitFinder(
  top: string,
  start: Snapshot,
  allowed: readonly string[],
): (path: string) => boolean {
  const isOutside = finderWithin(start.outside);
  const isMoved = movedFinder(top, start.marks, start.head);
  const dependencyAround = dependencyFinder(top);
  return (path) => {
    if (isOutside(path) || isMoved(path) || dependencyAround(path)) return true;
    return !allowed.includes(path) && looksLikeSecret(top, path);
  };
}
