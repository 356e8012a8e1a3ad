import { join } from "node:path";
import { listOf, shellWord } from "../checker/base/words.ts";
import { isOwnState } from "../store/bookkeeping.ts";
import { attempt } from "../system/files.ts";
import { commitOf, git, isAncestor } from "../system/git.ts";
import { entryAt } from "../system/git-paths.ts";
import {
  type Change,
  changesBetween,
  isSameEntry,
  pathsOf,
  treeOf,
  treeWith,
} from "../system/git-trees.ts";
import { isRepositoryTop } from "../system/repository.ts";
import { dependencyFinder, isBuildOutput } from "./file-kinds.ts";
import { movedFinder } from "./file-marks.ts";
import { stillHeld, withNow } from "./lines.ts";
import { lostIgnoredFiles } from "./overwritten.ts";
import {
  deleteRef,
  type Snapshot,
  savedSnapshots,
  saveSnapshot,
  stashesOf,
  TASK_REFS,
  takeSnapshot,
} from "./snapshot.ts";
import { usersChangesIn } from "./task-work.ts";
import { keepDifference, wayBack } from "./way-back.ts";
import { LARGEST_SAVED_BYTES, readAllOfWorkTree } from "./work-tree.ts";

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
  const reading = readAllOfWorkTree(top);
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
 * `isProgress` tells the paths whose changes were only the record of a plan's progress. After the time
 * `lastTurnEnd`, no agent has run.
 */
export function lossesSince(
  top: string,
  id: string,
  isProgress: (path: string) => boolean,
  lastTurnEnd?: number,
): string[] {
  const ref = `${SAVED_REFS}/${id}`;
  const start = savedSnapshots(top, ref).get(ref);
  if (!start) return [];
  const users = usersChangesIn(top, start);
  const losses = [
    ...wipedFiles(
      top,
      ref,
      start,
      users.filter(({ path }) => !isProgress(path)),
    ),
    ...droppedCommits(top, ref, start),
    ...droppedStashes(top, start),
    ...lostOutside(top, start, lastTurnEnd),
    ...repositoriesIn(top, start).flatMap((path) =>
      lossesSince(join(top, path), id, () => false, lastTurnEnd),
    ),
  ];
  const holdsNothing = users.length === 0 && start.staged === treeOf(top, start.head);
  if (holdsNothing && losses.length === 0) deleteRef(top, ref);
  return losses;
}

/**
 * Saves the work tree again before a later turn of a loop that has handed control back. Nothing says
 * whether the user or the agent has changed it since.
 */
export function saveBeforeTurn(top: string, id: string, turn: number): void {
  const reading = readAllOfWorkTree(top);
  const firstRef = `${SAVED_REFS}/${id}`;
  const first = savedSnapshots(top, firstRef).get(firstRef);
  // Git gets no copy of an ignored file, whatever its name is by now.
  const isMoved = movedFinder(top, first?.marks, first?.head);
  const moved = reading.status.untracked.filter(isMoved).map((path) => ({ path, after: null }));
  const snapshot = takeSnapshot(top, { ...reading, tree: treeWith(top, reading.tree, moved) });
  saveSnapshot(top, refOfTurn(id, turn), `The work tree before turn ${turn} of a loop`, snapshot);
  for (const path of repositoriesIn(top, snapshot))
    attempt(() => saveBeforeTurn(join(top, path), id, turn));
}

function refOfTurn(id: string, turn: number): string {
  return `${SAVED_REFS}/${id}-turn-${turn}`;
}

/**
 * Says what such a turn has wiped, less what the loop's end will name. `isDiscarded` is false if the
 * files were only written anew, as an agent does with its own earlier try.
 */
export function lossesInTurn(
  top: string,
  id: string,
  turn: number,
  isProgress: (path: string) => boolean,
): { message: string; isDiscarded: boolean }[] {
  const ref = refOfTurn(id, turn);
  const snapshots = savedSnapshots(top, `${SAVED_REFS}/${id}*`);
  const start = snapshots.get(ref);
  if (!start) return [];
  const first = snapshots.get(`${SAVED_REFS}/${id}`)?.tree ?? treeOf(top, start.head);
  const isNewer = new Set(pathsOf(changesBetween(top, first, start.tree)));
  const newer = usersChangesIn(top, start).filter(
    ({ path }) => isNewer.has(path) && !isProgress(path),
  );
  const inner = repositoriesIn(top, start).flatMap((path) =>
    lossesInTurn(join(top, path), id, turn, () => false),
  );
  if (newer.length === 0) deleteRef(top, ref);
  const wiped = keepWiped(top, ref, start, newer);
  if (!wiped) return inner;
  const message = `Turn ${turn} wiped uncommitted changes to ${named(wiped.paths)}, which may be yours. ${wiped.wayBack}`;
  return [{ message, isDiscarded: wiped.isDiscarded }, ...inner];
}

function wipedFiles(top: string, ref: string, start: Snapshot, users: readonly Change[]): string[] {
  const wiped = keepWiped(top, ref, start, users);
  if (!wiped) return [];
  return [
    `Your uncommitted changes to ${named(wiped.paths)} were wiped during the loop. ${wiped.wayBack}`,
  ];
}

/** Keeps those of some changes that are gone under a ref. `isDiscarded`: a file is removed, or as git had it. */
function keepWiped(
  top: string,
  ref: string,
  start: Snapshot,
  users: readonly Change[],
): { paths: string[]; wayBack: string; isDiscarded: boolean } | undefined {
  // A deletion that was undone has lost nothing.
  const written = users.filter(({ after }) => after);
  if (written.length === 0) return undefined;
  const now = readAllOfWorkTree(top, start);
  const since = changesBetween(top, start.tree, now.tree);
  const held = stillHeld(top, withNow(written, since));
  const moved = new Set(since.map(({ after }) => after?.id));
  const wiped = written.filter(({ path, after }) => !held.has(path) && !moved.has(after?.id));
  if (wiped.length === 0) return undefined;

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
  const isDiscarded = withNow(wiped, since).some(
    ({ before, now }) => !now || isSameEntry(before, now),
  );
  return { paths: pathsOf(wiped), wayBack: wayBack(top, wipedRef), isDiscarded };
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

function lostOutside(top: string, start: Snapshot, lastTurnEnd: number | undefined): string[] {
  const dependencyAround = dependencyFinder(top);
  const gone = start.outside.filter(
    (path) => !entryAt(top, path) && !dependencyAround(path) && !isBuildOutput(path),
  );
  const { removed, overwritten } = lostIgnoredFiles(top, start, lastTurnEnd);
  return Object.entries({ removed: [...gone, ...removed], overwritten })
    .filter(([, paths]) => paths.length > 0)
    .map(
      ([how, paths]) =>
        `These were ${how} during the loop, and git has no copy of them: ${named(paths)}.`,
    );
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
