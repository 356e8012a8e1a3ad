import { git, retryWhileIndexIsLocked } from "../system/git.ts";
import { copyCommit, isOnlyOn } from "../system/git-commit.ts";
import {
  changesBetween,
  refreshIndex,
  reversed,
  treeOf,
  treeWith,
  updateIndex,
} from "../system/git-trees.ts";
import type { StartingBranch } from "./branch.ts";
import { type Snapshot, UNINTERRUPTED } from "./snapshot.ts";
import { baseOf, type NewCommit } from "./stray-commits.ts";

/** Whether the last commits of the branch are all the agent's, and are on no other branch, tag or remote. */
export function mayMend(
  { name, repository }: StartingBranch,
  commits: readonly NewCommit[],
): boolean {
  const [first] = commits;
  if (!first || commits.some(({ maker }) => maker !== "agent")) return false;
  return isOnlyOn(repository.top, first.id, name);
}

/**
 * Makes the last commits of the branch again without their strays. No file of the work tree changes,
 * and the strays are staged as they were when the task began.
 */
export function mendCommits(
  branch: StartingBranch,
  start: Snapshot,
  commits: readonly NewCommit[],
  agent: string,
): void {
  const { top } = branch.repository;
  const [first] = commits as [NewCommit];
  const head = (commits.at(-1) as NewCommit).id;
  const strays = new Set(commits.flatMap((commit) => commit.strays));
  const straysAsIn = (tree: string, commit: string) =>
    reversed(changesBetween(top, tree, commit).filter(({ path }) => strays.has(path)));
  const base = baseOf(top, start, first.parent, first.maker);
  const copies: string[] = [];
  for (const { id } of commits) {
    const parent = copies.at(-1) ?? first.parent;
    const tree = treeWith(top, treeOf(top, id), straysAsIn(base, id));
    if (changesBetween(top, treeOf(top, parent), tree).length > 0)
      copies.push(copyCommit(top, id, tree, parent));
  }

  branch.requireUndisturbed();
  if (copies.length === 0)
    git(top, ["update-ref", ...(first.parent ? ["HEAD", first.parent] : ["-d", "HEAD"]), head]);
  for (const [nth, copy] of copies.entries())
    moveHeadToCopy(top, copies[nth - 1] ?? head, copy, agent);
  const staged = changesBetween(top, treeOf(top, start.head), start.staged);
  const unstaged = straysAsIn(base, head);
  retryWhileIndexIsLocked(() => {
    updateIndex(top, unstaged, UNINTERRUPTED);
    updateIndex(
      top,
      staged.filter(({ path }) => strays.has(path)),
      UNINTERRUPTED,
    );
  });
  refreshIndex(top);
}

/** The copy gets a line in the reflog under its maker's mark, which is what shows whose commit it is. */
export function moveHeadToCopy(top: string, head: string, copy: string, mark: string): void {
  const subject = git(top, ["log", "-1", "--no-show-signature", "--format=%s", copy, "--"]);
  git(top, ["update-ref", "-m", `${mark}: ${subject}`, "HEAD", copy, head], UNINTERRUPTED);
}
