import { listOf } from "../checker/base/words.ts";
import { isOwnState } from "../store/bookkeeping.ts";
import { commitOf, readBlobs } from "../system/git.ts";
import { entryAt, finderWithin } from "../system/git-paths.ts";
import { type Change, changesBetween, pathsOf, treeOf } from "../system/git-trees.ts";
import { dependencyFinder, looksLikeSecret } from "./file-kinds.ts";
import { movedFinder } from "./file-marks.ts";
import { stillHeld, withNow } from "./lines.ts";
import { type Snapshot, stashesOf } from "./snapshot.ts";
import type { Omission, Reading } from "./work-tree.ts";

/** Why a change that was made during a task is not committed with it. */
export type Cause = Exclude<Omission["kind"], "output"> | "secret" | "stash" | "users";

type Start = Pick<Snapshot, "head" | "tree" | "outside" | "marks" | "stashes">;

export interface HeldBack {
  path: string;
  cause: Cause;
}

/** What has changed since a task began, sorted into its work and the rest. */
export interface TaskWork {
  changes: Change[];
  heldBack: HeldBack[];
  /** Paths of its work that hold what a stash of the user's does, while that stash still exists. */
  likeAStash: string[];
}

/** Only the newest stashes are likely to be applied by accident. */
const MOST_STASHES_COMPARED = 3;
const MOST_NAMED = 5;

const CAUSES: Record<Cause, string> = {
  secret: "a new file that looks like a secret is held back, unless the task's paths name it",
  dependencies: "a folder of installed packages is held back",
  repository: "work in a repository of its own has to be committed there",
  ignored: "git ignored that when the task began",
  moved: "that is an ignored file of yours under another name",
  stash: "that holds work from a stash of yours",
  users: "that had uncommitted changes before the task began",
  large: "that is too large",
  unreadable: "that cannot be read",
};

/**
 * The one rule for what is a task's work: all that differs from the snapshot at its start, less what
 * must not be committed. `allowed` are the task's own paths, which let a secret-looking file through.
 */
export function taskWorkOf(
  top: string,
  start: Start,
  now: Reading,
  allowed: readonly string[],
): TaskWork {
  const all = changesBetween(top, start.tree, now.tree);
  const isOutside = finderWithin(start.outside);
  const isRepository = finderWithin(
    pathsOf(now.omitted.filter(({ kind }) => kind === "repository")),
  );
  const dependencyAround = dependencyFinder(top);
  const isMoved = movedFinder(top, start.marks, start.head);
  const stashed = stashedAmong(top, start, now.tree, all);
  const heldBack = new Map<string, Cause>();
  for (const { path, kind } of now.omitted) if (kind !== "output") heldBack.set(path, kind);

  const causeOf = ({ path, before, after }: Change): HeldBack | undefined => {
    if (isRepository(path)) return { path, cause: "repository" };
    if (stashed.taken.has(path)) return { path, cause: "stash" };
    return before || !after || isOwnState(path) ? undefined : causeForNewFile(path);
  };
  const causeForNewFile = (path: string): HeldBack | undefined => {
    if (isOutside(path)) return { path, cause: "ignored" };
    if (isMoved(path)) return { path, cause: "moved" };
    const dependencies = dependencyAround(path);
    if (dependencies) return { path: dependencies, cause: "dependencies" };
    const isSecret = !allowed.includes(path) && looksLikeSecret(top, path);
    return isSecret ? { path, cause: "secret" } : undefined;
  };
  const changes = all.filter((change) => {
    const held = causeOf(change);
    if (held) heldBack.set(held.path, held.cause);
    return !held;
  });
  return {
    changes,
    heldBack: [...heldBack].map(([path, cause]) => ({ path, cause })),
    likeAStash: pathsOf(changes).filter((path) => stashed.copied.has(path)),
  };
}

/** What the user had left uncommitted when a snapshot was taken. */
export function usersChangesIn(
  top: string,
  { head, tree }: Pick<Start, "head" | "tree">,
): Change[] {
  return changesBetween(top, treeOf(top, head), tree);
}

/** The paths that some changes add, and to which an uncommitted file of the user's has been moved. */
export function usersMovedAmong(
  top: string,
  users: readonly Change[],
  changes: readonly Change[],
): string[] {
  const gone = users.filter(({ path, after }) => after && !entryAt(top, path));
  const ids = new Set(gone.map(({ after }) => after?.id));
  const moved = changes.filter(({ before, after }) => !before && ids.has(after?.id));
  const blobs =
    moved.length > 0
      ? readBlobs(
          top,
          moved.map(({ after }) => after?.id ?? ""),
        )
      : [];
  // All empty files are alike.
  return pathsOf(moved.filter((_change, nth) => blobs[nth]?.length));
}

/** All worktrees share one list of stashes, so an agent's "git stash pop" can take the user's. */
export function stashedAmong(top: string, start: Start, tree: string, changes: readonly Change[]) {
  const found = { taken: new Set<string>(), copied: new Set<string>() };
  if (start.stashes.length === 0) return found;
  const present = new Set(stashesOf(top));
  const changed = new Set(pathsOf(changes));
  for (const [nth, stash] of start.stashes.entries()) {
    const isGone = !present.has(stash);
    if (!isGone && nth >= MOST_STASHES_COMPARED) continue;
    const paths = isGone ? found.taken : found.copied;
    for (const path of pathsHolding(top, stash, changed, tree)) paths.add(path);
  }
  return found;
}

/** Those of some paths whose files now hold what a stash changes in them. */
function pathsHolding(top: string, stash: string, paths: Set<string>, tree: string): string[] {
  return partsOfStash(top, stash).flatMap(({ from, to }) => {
    const drafts = changesBetween(top, from, to).filter(({ path }) => paths.has(path));
    const since = drafts.length > 0 ? changesBetween(top, to, tree) : [];
    return [...stillHeld(top, withNow(drafts, since))];
  });
}

/** A stash holds changes to tracked files, and with a third parent also untracked files. */
function partsOfStash(top: string, stash: string): { from: string; to: string }[] {
  const tracked = { from: `${stash}^`, to: stash };
  const untracked = commitOf(top, `${stash}^3`);
  return untracked ? [tracked, { from: treeOf(top, null), to: untracked }] : [tracked];
}

/** A sentence for each cause for which something of a task is not committed. */
export function heldBackWarnings(
  task: string,
  work: Pick<TaskWork, "heldBack" | "likeAStash">,
): string[] {
  const warnings = Object.entries(CAUSES).flatMap(([cause, why]) => {
    const paths = pathsOf(work.heldBack.filter((each) => each.cause === cause));
    if (paths.length === 0) return [];
    return `${task} is committed without ${listOf(paths, "and", MOST_NAMED)}: ${why}.`;
  });
  if (work.likeAStash.length > 0)
    warnings.push(
      `What ${task} wrote into ${listOf(work.likeAStash, "and", MOST_NAMED)} is also in a stash of yours, which its agent may have applied.`,
    );
  return warnings;
}
