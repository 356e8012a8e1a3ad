import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { randomName } from "../system/environment.ts";
import { statOf } from "../system/files.ts";
import { commitOf, git, retryWhileIndexIsLocked } from "../system/git.ts";
import { type CommitOptions, commitWithHooks } from "../system/git-commit.ts";
import {
  type Change,
  changesBetween,
  refreshIndex,
  reversed,
  treeOf,
  type Update,
  updateIndex,
} from "../system/git-trees.ts";
import { RunStop, type StartingBranch } from "./branch.ts";
import { UNINTERRUPTED } from "./snapshot.ts";

/**
 * Commits exactly some changes to `head` on the user's branch. All else that the user has staged or
 * changed stays as it is. Gives the words of git or of a hook if the commit is refused.
 */
export async function commitChanges(
  branch: StartingBranch,
  head: string | null,
  changes: readonly Change[],
  subject: string,
  options: Pick<CommitOptions, "signal" | "hooks">,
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
  stage(changesBetween(top, treeOf(top, head), treeOf(top, commit)));
  refreshIndex(top);
  return undefined;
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
