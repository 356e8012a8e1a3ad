import { isSnapshot } from "../generated/snapshot.js";
import { isOwnState } from "../store/bookkeeping.ts";
import { attempt } from "../system/files.ts";
import { commitTree, git, tryGit } from "../system/git.ts";
import { isSameEntry, pathsOf, treeOf, treeWith } from "../system/git-trees.ts";
import { marksOf } from "./file-marks.ts";
import type { FileMark, SnapshotRecord, TaskOfSnapshot } from "./schema.ts";
import { type Reading, readWorkTree } from "./work-tree.ts";

/**
 * How a work tree and its branch stood at one moment. All that it holds is the user's, so whatever
 * differs from it later is what a task has done.
 */
export interface Snapshot {
  head: string | null;
  /** The tracked files and the untracked ones, and then the same as the index has them. */
  tree: string;
  staged: string;
  /** What git ignored, and with that all else that was there and that `tree` lacks. */
  ignored: string[];
  outside: string[];
  /** Absent in a snapshot of an earlier release. */
  marks?: FileMark[] | undefined;
  /** The stashes' commits, the newest first. */
  stashes: string[];
  takenAt: number;
  task?: TaskOfSnapshot | undefined;
}

/** Git finishes these even if the run is killed, so that it leaves no lock behind. */
export const UNINTERRUPTED = { detached: true };

/** The starts of tasks that are not committed yet. */
export const TASK_REFS = "refs/loopfile/tasks";

export function takeSnapshot(top: string, reading: Reading = readWorkTree(top)): Snapshot {
  const { status, tree, omitted } = reading;
  const stagedChanges = status.changed
    .filter(({ inHead, inIndex }) => !isSameEntry(inHead, inIndex))
    .map(({ path, inIndex }) => ({ path, after: inIndex }));
  const ignored = status.ignored.filter((path) => !isOwnState(`${path}/`));
  return {
    head: status.head,
    tree,
    staged: treeWith(top, treeOf(top, status.head), stagedChanges),
    ignored,
    outside: [...ignored, ...pathsOf(omitted)],
    marks: marksOf(top, ignored),
    stashes: stashesOf(top),
    takenAt: Date.now(),
  };
}

export function stashesOf(top: string): string[] {
  const flags = ["--walk-reflogs", "--ignore-missing", "refs/stash", "--"];
  return tryGit(top, ["rev-list", ...flags])
    .text.split("\n")
    .filter(Boolean);
}

/**
 * Keeps a snapshot as a commit under a ref. Its tree is the work tree's, and its parents keep the
 * branch, the index, the stashes and a task's changes from being collected as garbage.
 */
export function saveSnapshot(top: string, ref: string, subject: string, snapshot: Snapshot): void {
  const { tree, ...facts } = snapshot;
  const { head, staged, stashes, task } = snapshot;
  const parents = [head, ...stashes];
  if (staged !== treeOf(top, head)) parents.push(commitTree(top, staged, "The index", [head]));
  if (task?.left) parents.push(commitTree(top, task.left.tree, "The task's changes", [head]));
  const record: SnapshotRecord = { version: 1, ...facts };
  const commit = commitTree(top, tree, `${subject}\n\n${JSON.stringify(record)}`, parents);
  git(top, ["update-ref", ref, commit], UNINTERRUPTED);
}

/** The snapshots under a ref, or under all refs in a folder of refs. Damaged ones are passed over. */
export function savedSnapshots(top: string, refs: string): Map<string, Snapshot> {
  const format = "--format=%(refname) %(tree) %(contents:body)";
  const found = new Map<string, Snapshot>();
  for (const line of git(top, ["for-each-ref", format, refs]).split("\n")) {
    const {
      ref,
      tree = "",
      json = "",
    } = /^(?<ref>\S+) (?<tree>\w+) (?<json>.*)/s.exec(line)?.groups ?? {};
    const record: unknown = attempt(() => JSON.parse(json));
    if (ref && isSnapshot(record)) found.set(ref, { ...(record as SnapshotRecord), tree });
  }
  return found;
}

export function deleteRef(top: string, ref: string): void {
  git(top, ["update-ref", "-d", ref], UNINTERRUPTED);
}
