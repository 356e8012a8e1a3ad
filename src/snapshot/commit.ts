import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { listOf } from "../checker/base/words.ts";
import { randomName } from "../system/environment.ts";
import { statOf } from "../system/files.ts";
import { commitOf, git, retryWhileIndexIsLocked } from "../system/git.ts";
import {
  type CommitOptions,
  commitWithHooks,
  copyCommit,
  isOnlyOn,
  OWN_MARK,
} from "../system/git-commit.ts";
import { finderWithin } from "../system/git-paths.ts";
import {
  type Change,
  changesBetween,
  pathsOf,
  refreshIndex,
  reversed,
  treeOf,
  treeWith,
  type Update,
  updateIndex,
} from "../system/git-trees.ts";
import { RunStop, type StartingBranch } from "./branch.ts";
import { moveHeadToCopy } from "./mend-commits.ts";
import { UNINTERRUPTED } from "./snapshot.ts";

/**
 * Commits exactly some changes to `head` on the user's branch. All else that the user has staged or
 * changed stays as it is. Gives the words of git or of a hook if the commit is refused. `leftOut` are
 * the paths that a hook may not add either.
 */
export async function commitChanges(
  branch: StartingBranch,
  head: string | null,
  changes: readonly Change[],
  subject: string,
  options: Pick<CommitOptions, "signal" | "hooks"> & { leftOut: readonly string[] },
): Promise<string | undefined> {
  const { top, directory } = branch.repository;
  const stage = (updates: readonly Update[]) =>
    retryWhileIndexIsLocked(() => updateIndex(top, updates, UNINTERRUPTED));
  branch.requireUndisturbed();
  // If the run is killed just after the commit, the user's index must not lag behind it.
  stage(changes);

  // A copy of the index spares git reading every file again, and knows what a sparse checkout lacks.
  const indexFile = join(directory, `index.loopfile-${randomName()}`);
  const inCopy = { env: { GIT_INDEX_FILE: indexFile } };
  let refusal: string | undefined;
  try {
    const usersIndex = join(directory, "index");
    if (statOf(usersIndex)) cpSync(usersIndex, indexFile, { preserveTimestamps: true });
    git(top, ["read-tree", "--reset", treeOf(top, head)], inCopy);
    updateIndex(top, changes, inCopy);
    if (commitOf(top, "HEAD") !== head) throw movedMeanwhile();
    refusal = await commitWithHooks(top, subject, { ...options, indexFile });
  } finally {
    rmSync(indexFile, { force: true });
  }

  const commit = commitOf(top, "HEAD");
  if (commit === head) {
    stage(reversed(changes));
    return refusal ?? "A hook has taken it back.";
  }
  // The user may have committed as well, or the commit was made although its last hook was cut off.
  if (refusal) return refusal;
  requireOnTopOf(top, head, commit as string);
  // A hook may have added to the commit.
  const committed = changesBetween(top, treeOf(top, head), treeOf(top, commit));
  const isLeftOut = finderWithin(options.leftOut);
  const asked = new Set(pathsOf(changes));
  const isStray = ({ path }: Change) => !asked.has(path) && isLeftOut(path);
  takeOut(branch, commit as string, head, committed.filter(isStray));
  stage(committed.filter((change) => !isStray(change)));
  refreshIndex(top);
  return undefined;
}

/** For a hook that runs "git add -A". The commit is made again without what that has swept in. */
function takeOut(
  { name, repository: { top } }: StartingBranch,
  commit: string,
  parent: string | null,
  strays: readonly Change[],
): void {
  if (strays.length === 0) return;
  // A commit of someone else's may have slipped in below this one.
  if (!isOnlyOn(top, commit, name) || commitOf(top, `${commit}^`) !== parent)
    throw new RunStop(
      `A commit hook has added ${listOf(pathsOf(strays))} to the last commit, which is pushed or lies on another's. A run holds that back, so take it out of the history.`,
    );
  const copy = copyCommit(
    top,
    commit,
    treeWith(top, treeOf(top, commit), reversed(strays)),
    parent,
  );
  moveHeadToCopy(top, commit, copy, OWN_MARK);
}

/** If another commit slipped in just before git began, the new one has undone it, and is taken off. */
function requireOnTopOf(top: string, head: string | null, commit: string): void {
  const parent = commitOf(top, `${commit}^`);
  if (parent === head || !parent) return;
  const slippedIn = changesBetween(top, treeOf(top, head), treeOf(top, parent));
  const kept = new Set(changesBetween(top, treeOf(top, head), commit).map(({ path }) => path));
  if (slippedIn.every(({ path }) => kept.has(path))) return;
  git(top, ["update-ref", "HEAD", parent, commit], UNINTERRUPTED);
  throw movedMeanwhile();
}

function movedMeanwhile(): RunStop {
  return new RunStop(
    "The branch moved while a task was being committed. No work is lost; run again.",
  );
}
