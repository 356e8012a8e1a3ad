import { join } from "node:path";
import { listOf, shellWord } from "../checker/base/words.ts";
import { isOwnState } from "../store/bookkeeping.ts";
import { attempt } from "../system/files.ts";
import { commitOf, git, isAncestor } from "../system/git.ts";
import { entryAt } from "../system/git-paths.ts";
import { type Change, changesBetween, pathsOf, treeOf, treeWith } from "../system/git-trees.ts";
import { isRepositoryTop } from "../system/repository.ts";
import { dependencyFinder, isBuildOutput } from "./file-kinds.ts";
import { stillHeld, withNow } from "./lines.ts";
import {
  deleteRef,
  type Snapshot,
  savedSnapshots,
  saveSnapshot,
  stashesOf,
  TASK_REFS,
  takeSnapshot,
} from "./snapshot.ts";
import { keepDifference, wayBack } from "./way-back.ts";
import { LARGEST_SAVED_BYTES, readWorkTree } from "./work-tree.ts";

// The user's uncommitted work is saved before a loop's first turn, and looked for again at its end.

const SAVED_REFS = "refs/loopfile/saved";
const MOST_NAMED = 5;

const named = (paths: readonly string[]) => listOf(paths, "and", MOST_NAMED);

/**
 * Saves a work tree under the loop's id, and removes what was saved before the time `oldest`. Each
 * repository inside it keeps its own work.
 */
export function saveUsersWork(
  top: string,
  id: string,
  oldest: number,
): { snapshot: Snapshot; notes: string[] } {
  pruneSnapshots(top, oldest);
  const reading = readWorkTree(top);
  const snapshot = takeSnapshot(top, reading);
  const ref = `${SAVED_REFS}/${id}`;
  saveSnapshot(top, ref, "The work tree when a loop began", snapshot);

  const notes: string[] = [];
  const uncommitted = pathsOf(
    changesBetween(top, treeOf(top, snapshot.head), snapshot.tree),
  ).filter((path) => !isOwnState(path));
  if (uncommitted.length > 0)
    notes.push(`Your uncommitted changes to ${named(uncommitted)} are saved in ${ref}.`);
  const unsaved = reading.omitted.filter(({ kind }) => kind === "large" || kind === "unreadable");
  if (unsaved.length > 0)
    notes.push(
      `There is no copy of ${named(pathsOf(unsaved))}: a file has to be readable, and at most ${LARGEST_SAVED_BYTES / 2 ** 20} MiB.`,
    );
  for (const path of repositoriesIn(top, snapshot)) {
    const inner = attempt(() => saveUsersWork(join(top, path), id, oldest).notes) ?? [];
    notes.push(...inner.map((note) => `In ${path}: ${note}`));
  }
  return { snapshot, notes };
}

function repositoriesIn(top: string, { outside, ignored }: Snapshot): string[] {
  const isIgnored = new Set(ignored);
  return outside.filter((path) => !isIgnored.has(path) && isRepositoryTop(join(top, path)));
}

/**
 * Says what of the work that was saved under a loop's id is gone now, and how to get it back.
 * `isProgress` tells the paths whose changes were only the record of a plan's progress.
 */
export function lossesSince(
  top: string,
  id: string,
  isProgress: (path: string) => boolean,
): string[] {
  const ref = `${SAVED_REFS}/${id}`;
  const start = savedSnapshots(top, ref).get(ref);
  if (!start) return [];
  const users = changesBetween(top, treeOf(top, start.head), start.tree);
  const losses = [
    ...wipedFiles(
      top,
      ref,
      start,
      users.filter(({ path }) => !isProgress(path)),
    ),
    ...droppedCommits(top, ref, start),
    ...droppedStashes(top, start),
    ...removedOutside(top, start),
    ...repositoriesIn(top, start).flatMap((path) => lossesSince(join(top, path), id, () => false)),
  ];
  const holdsNothing = users.length === 0 && start.staged === treeOf(top, start.head);
  if (holdsNothing && losses.length === 0) deleteRef(top, ref);
  return losses;
}

function wipedFiles(top: string, ref: string, start: Snapshot, users: readonly Change[]): string[] {
  // A deletion that was undone has lost nothing.
  const written = users.filter(({ after }) => after);
  if (written.length === 0) return [];
  const now = readWorkTree(top, start);
  const since = changesBetween(top, start.tree, now.tree);
  const held = stillHeld(top, withNow(written, since));
  const moved = new Set(since.map(({ after }) => after?.id));
  const wiped = written.filter(({ path, after }) => !held.has(path) && !moved.has(after?.id));
  if (wiped.length === 0) return [];

  const wipedRef = `${ref}-wiped`;
  // Only the wiped paths are kept as they are now. The rest may hold a secret that a task has made.
  const changed = new Set(pathsOf(wiped));
  const withoutWork = treeWith(
    top,
    start.tree,
    since.filter(({ path }) => changed.has(path)),
  );
  keepDifference(top, wipedRef, {
    from: withoutWork,
    to: start.tree,
    subject: "Uncommitted work that a loop's agent wiped",
    parents: [start.head],
  });
  return [
    `Your uncommitted changes to ${named(pathsOf(wiped))} were wiped during the loop. ${wayBack(top, wipedRef)}`,
  ];
}

function droppedCommits(top: string, ref: string, { head }: Snapshot): string[] {
  if (!head || isAncestor(top, head, commitOf(top, "HEAD") ?? head)) return [];
  const query = ["--count=1", "--contains", head, "refs/heads", "refs/remotes", "refs/tags"];
  if (git(top, ["for-each-ref", ...query]) !== "") return [];
  return [
    `The loop began at the commit ${head.slice(0, 12)}, which is on no branch any more. ${ref} keeps it. To get it back: git -C ${shellWord(top)} branch restored ${head}`,
  ];
}

function droppedStashes(top: string, { stashes }: Snapshot): string[] {
  const present = new Set(stashes.length > 0 ? stashesOf(top) : []);
  return stashes
    .filter((stash) => !present.has(stash))
    .map(
      (stash) =>
        `A stash of yours was popped or dropped during the loop. To get it back: git -C ${shellWord(top)} stash store -m restored ${stash}`,
    );
}

function removedOutside(top: string, { outside }: Snapshot): string[] {
  const dependencyAround = dependencyFinder(top);
  const gone = outside.filter(
    (path) => !entryAt(top, path) && !dependencyAround(path) && !isBuildOutput(path),
  );
  if (gone.length === 0) return [];
  return [`These were removed during the loop, and git has no copy of them: ${named(gone)}.`];
}

/** Removes the saved work, and the starts of unfinished tasks, that are older than a time. */
function pruneSnapshots(top: string, oldest: number): void {
  const format = "--format=%(committerdate:unix) %(refname)";
  const lines = git(top, ["for-each-ref", format, SAVED_REFS, TASK_REFS]).split("\n");
  for (const line of lines.filter(Boolean)) {
    const [seconds, ref = ""] = line.split(" ");
    if (Number(seconds) * 1000 < oldest) deleteRef(top, ref);
  }
}
