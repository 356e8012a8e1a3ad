import { join } from "node:path";
import { dependencyFinder } from "../../snapshot/file-kinds.ts";
import { walkIgnored } from "../../snapshot/ignored-files.ts";
import { stillHeld, withNow } from "../../snapshot/lines.ts";
import type { Reading } from "../../snapshot/work-tree.ts";
import { commitTree, isAncestor, tryGit } from "../../system/git.ts";
import { submodulesOf } from "../../system/git-checkouts.ts";
import { entryAt, foldersAbove } from "../../system/git-paths.ts";
import { type Status, statusOf } from "../../system/git-status.ts";
import { changesBetween, pathsOf, reversed, treeOf, treeWith } from "../../system/git-trees.ts";
import { isRepositoryTop } from "../../system/repository.ts";

// Telling what a job's task has done from all else that lies in its worktree.

/**
 * The commit that a job's files differ from by the task's work alone. That is the one at its start,
 * unless the agent has moved HEAD. A commit that it has merged from the branch is not its work, and
 * nor is the absence of one that it has reset away.
 */
export function baseOfWork(folder: string, start: string, now: Reading, branch: string): string {
  const { head } = now.status;
  if (!head || head === start) return start;
  const mergeBase = (other: string) => tryGit(folder, ["merge-base", head, other]).text;
  const onBranch = mergeBase(`refs/heads/${branch}`);
  if (onBranch && isAncestor(folder, start, onBranch)) return onBranch;
  const fork = mergeBase(start);
  if (!fork || fork === start) return start;

  // "git reset --hard" takes a commit's changes out of the files, and "git commit --amend" does not.
  const rewound = changesBetween(folder, fork, start);
  const held = stillHeld(folder, withNow(rewound, changesBetween(folder, start, now.tree)));
  const gone = rewound.filter(({ path }) => !held.has(path));
  if (gone.length === 0) return start;
  const tree = treeWith(folder, treeOf(folder, start), reversed(gone));
  return commitTree(folder, tree, "The start of a job, less what its agent reset away", [start]);
}

/** The ignored paths of a worktree, and those of its submodules. */
export function ignoredIn(folder: string, status: Status): string[] {
  const inSubmodules = submodulesOf(folder).flatMap(({ path }) => {
    const inner = join(folder, path);
    if (!isRepositoryTop(inner)) return [];
    return ignoredIn(inner, statusOf(inner)).map((each) => `${path}/${each}`);
  });
  return [...status.ignored, ...inSubmodules];
}

/** By path, when each ignored file and folder was last changed. */
export type Inventory = ReadonlyMap<string, number>;

export function inventoryOf(folder: string, status: Status): Inventory {
  const inventory = new Map<string, number>();
  walkIgnored(folder, ignoredIn(folder, status), (path, { ctimeMs }) => {
    inventory.set(path, ctimeMs);
    return true;
  });
  return inventory;
}

/** The ignored paths that are new or changed since an inventory. */
export function ignoredSince(folder: string, status: Status, inventory: Inventory): string[] {
  const made: string[] = [];
  walkIgnored(folder, ignoredIn(folder, status), (path, stats) => {
    const isKnownFolder = stats.isDirectory() && inventory.has(path);
    if (!isKnownFolder && inventory.get(path) !== stats.ctimeMs) made.push(path);
    return isKnownFolder;
  });
  return made;
}

/** What differs from the index and is there, less installed packages. */
export function unsavedIn(folder: string, status: Status): string[] {
  const dependencyAround = dependencyFinder(folder);
  const changed = pathsOf(status.changed.filter(({ isGone }) => !isGone));
  const untracked = [...status.untracked, ...status.repositories];
  return [...changed, ...untracked.filter((path) => !dependencyAround(path))];
}

/** The git folders of repositories that were made around some files, which are committed without them. */
export function gitFoldersAround(folder: string, paths: readonly string[]): string[] {
  const submodules = new Set(pathsOf(submodulesOf(folder)));
  const folders = [...new Set(paths.flatMap(foldersAbove))].filter((each) => !submodules.has(each));
  return folders.map((each) => `${each}/.git`).filter((each) => entryAt(folder, each));
}
