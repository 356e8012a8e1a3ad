import { rmdirSync, unlinkSync } from "node:fs";
import type { Bookkeeping } from "../store/bookkeeping.ts";
import { isLog } from "../system/content-ids.ts";
import { attempt } from "../system/files.ts";
import { commitTree, MODE, refNameOf, retryWhileIndexIsLocked, tryGit } from "../system/git.ts";
import { entryAt, fileAt, finderWithin, foldersAbove, inputOf } from "../system/git-paths.ts";
import {
  type Change,
  changesBetween,
  isSameEntry,
  pathsOf,
  refreshIndex,
  reversed,
  treeOf,
  treeWith,
  updateIndex,
  withScratchIndex,
} from "../system/git-trees.ts";
import { pathsOfCommitsSince } from "./agents-commits.ts";
import type { StartingBranch } from "./branch.ts";
import { type Snapshot, takeSnapshot, UNINTERRUPTED } from "./snapshot.ts";
import { keepDifference } from "./way-back.ts";
import { type Reading, readWorkTree } from "./work-tree.ts";

const SET_ASIDE_REFS = "refs/loopfile/set-aside";
/** A `.gitignore` that is taken back may bring further files of the task to light. */
const MOST_ROUNDS = 3;

export interface SetAside {
  /** Where the changes are kept, if there were any. */
  ref: string | undefined;
  moved: string[];
  /** What the task may have changed, and what stays in the work tree all the same. */
  stayed: string[];
  /** The moved paths that the agent had committed. */
  committed: string[];
}

/**
 * Moves what a blocked task has changed to a ref, so that it cannot fail the next task. `agent` is
 * the mark that its agent's commits have in the reflog.
 */
export function setTaskAside(
  branch: StartingBranch,
  start: Snapshot,
  task: { name: string; agent: string; bookkeeping: Bookkeeping },
): SetAside {
  const { top } = branch.repository;
  const first = readWorkTree(top, start);
  branch.requireUndisturbed(first.status.unmerged);
  const commits = pathsOfCommitsSince(top, start.head, first.status.head, task.agent);
  const index = commitTree(top, takeSnapshot(top, first).staged, "The index", []);
  const moved = new Map<string, Change>();
  const stayed = new Set(pathsOf(first.omitted.filter(({ kind }) => kind !== "output")));
  let ref: string | undefined;

  for (let round = 0; round < MOST_ROUNDS; round++) {
    const now = round === 0 ? first : readWorkTree(top, start);
    const sorted = changesToMove(top, start, now, commits, task.bookkeeping);
    for (const path of sorted.stayed) stayed.add(path);
    const fresh = sorted.changes.filter(({ path }) => !moved.has(path));
    if (fresh.length === 0) break;
    for (const change of fresh) moved.set(change.path, change);

    const all = [...moved.values()];
    const from = treeWith(top, treeOf(top, start.head), reversed(all));
    const to = treeWith(top, from, all);
    ref ??= `${SET_ASIDE_REFS}/${refNameOf(task.name, commitTree(top, to, task.agent, []))}`;
    const subject = `${task.name}: set aside when it was blocked`;
    keepDifference(top, ref, { from, to, subject, parents: [first.status.head, index] });
    // Only now that the ref holds all of it is anything removed.
    for (const path of takeBack(top, fresh)) stayed.add(path);
  }
  if (ref) restoreIndex(top, start, first, commits.others);
  const paths = [...moved.keys()];
  const committed = paths.filter((path) => commits.agents.has(path));
  return { ref, moved: paths, stayed: [...stayed], committed };
}

/** Each change leads from what its file is to become again, to what it is now. */
function changesToMove(
  top: string,
  start: Snapshot,
  now: Reading,
  commits: { agents: Set<string>; others: Set<string> },
  bookkeeping: Bookkeeping,
): { changes: Change[]; stayed: string[] } {
  const users = new Set(pathsOf(changesBetween(top, treeOf(top, start.head), start.tree)));
  const uncommitted = changesBetween(top, treeOf(top, now.status.head), now.tree);
  const isOutside = finderWithin(start.outside);
  // A log that was there before may be the one that this run is writing to.
  const mayMove = ({ path, before, after }: Change) =>
    !bookkeeping.has(path) &&
    !isOutside(path) &&
    !(isLog(path) && users.has(path)) &&
    before?.mode !== MODE.repository &&
    after?.mode !== MODE.repository;

  const sinceStart = changesBetween(top, start.tree, now.tree);
  const changes = sinceStart.filter(({ path }) => !commits.others.has(path));
  // Where someone else has committed, the file goes back to that commit and no further.
  const isEntangled = (path: string) => users.has(path) || commits.agents.has(path);
  const changed = new Set(pathsOf(sinceStart));
  const onTop = uncommitted.filter(({ path }) => commits.others.has(path) && changed.has(path));
  changes.push(...onTop.filter(({ path }) => !isEntangled(path)));
  const stayed = [...pathsOf(onTop), ...commits.agents].filter(
    (path) => commits.others.has(path) && isEntangled(path) && changed.has(path),
  );
  return {
    changes: changes.filter(mayMove),
    stayed: stayed.filter((path) => !bookkeeping.has(path)),
  };
}

/** Undoes changes in the work tree. Gives the paths at which something else is in the way. */
function takeBack(top: string, changes: readonly Change[]): string[] {
  for (const { path } of changes.filter(({ after }) => after)) {
    attempt(() => unlinkSync(fileAt(top, path)));
    // Only an empty folder can be removed so. The run's own is needed for the next turn.
    for (const folder of foldersAbove(path).filter((each) => !isInUse(top, each)))
      attempt(() => rmdirSync(fileAt(top, folder)));
  }
  const inTheWay = changes.filter(({ path }) => entryAt(top, path));
  const restored = changes.filter((change) => change.before && !inTheWay.includes(change));
  withScratchIndex(top, treeOf(top, null), (options) => {
    updateIndex(top, reversed(restored), options);
    // Without --force, git overwrites nothing.
    tryGit(top, ["checkout-index", "-z", "--stdin"], {
      ...options,
      input: inputOf(pathsOf(restored)),
    });
  });
  return pathsOf([...inTheWay, ...restored.filter(({ path }) => !entryAt(top, path))]);
}

function isInUse(top: string, folder: string): boolean {
  return `${process.cwd()}/`.startsWith(`${top}/${folder}/`);
}

/** Unstages what was staged during the task, and stages again what the user had staged. */
function restoreIndex(top: string, start: Snapshot, now: Reading, others: Set<string>): void {
  const head = treeOf(top, now.status.head);
  const moved = new Set(pathsOf(changesBetween(top, treeOf(top, start.head), head)));
  const usersStaged = changesBetween(top, treeOf(top, start.head), start.staged);
  const unstaged = now.status.changed
    .filter(({ path, inHead, inIndex }) => !isSameEntry(inHead, inIndex) && !others.has(path))
    .map(({ path, inHead }) => ({ path, after: inHead }));
  retryWhileIndexIsLocked(() => {
    updateIndex(top, unstaged, UNINTERRUPTED);
    updateIndex(
      top,
      usersStaged.filter(({ path }) => !moved.has(path)),
      UNINTERRUPTED,
    );
  });
  refreshIndex(top);
}
