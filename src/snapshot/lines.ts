import { MODE, readBlobs } from "../system/git.ts";
import { type Change, type Entry, isSameEntry } from "../system/git-trees.ts";

/** A change that someone made to a file, and what that file is now. */
export interface ChangeAndNow extends Change {
  now: Entry | null;
}

/**
 * Those of some changes that their files still hold: they are the same, or have more than half of
 * the lines that the change added. So work that was built on or reformatted counts as still there.
 */
export function stillHeld(top: string, changes: readonly ChangeAndNow[]): Set<string> {
  const held = new Set<string>();
  const unsure: ChangeAndNow[] = [];
  for (const change of changes) {
    const { path, before, after, now } = change;
    if (isSameEntry(now, after)) held.add(path);
    else if (now && after && !isSameEntry(now, before)) unsure.push(change);
  }
  const versions = unsure.flatMap(({ before, after, now }) => [before, after, now]);
  const blobs = versions.length > 0 ? readBlobs(top, versions.map(blobNameOf)) : [];
  for (const [nth, { path }] of unsure.entries()) {
    const [before, after, now] = [0, 1, 2].map((each) => linesOf(blobs[3 * nth + each]));
    const added = [...(after ?? [])].filter((line) => !before?.has(line));
    const kept = added.filter((line) => now?.has(line));
    if (added.length === 0 || 2 * kept.length > added.length) held.add(path);
  }
  return held;
}

function blobNameOf(entry: Entry | null): string {
  return entry && entry.mode !== MODE.repository ? entry.id : "";
}

/** Without what a formatter changes. */
function linesOf(bytes: Uint8Array | undefined): Set<string> {
  const lines = Buffer.from(bytes ?? [])
    .toString("latin1")
    .split("\n");
  return new Set(lines.map((line) => line.replace(/[\s"',;]/g, "")).filter(Boolean));
}

/** Some changes, each with what its path is in a later tree. `since` leads from their result to that. */
export function withNow(changes: readonly Change[], since: readonly Change[]): ChangeAndNow[] {
  const later = new Map(since.map(({ path, after }) => [path, after]));
  return changes.map((change) => {
    const now = later.get(change.path);
    return { ...change, now: now === undefined ? change.after : now };
  });
}
