import { isLog } from "../system/content-ids.ts";
import { entryAt, foldersAbove } from "../system/git-paths.ts";
import { digester, smallFileAt } from "./file-marks.ts";
import type { FileMark } from "./schema.ts";
import type { Snapshot } from "./snapshot.ts";

/**
 * The ignored files of a snapshot whose content is gone. Builds and tests rewrite such files all the
 * time, so unless one looks like a secret, it counts only if it is text, and lies where nothing was
 * written after the time `lastTurnEnd`, when only checks ran. Without that time, only secrets count.
 */
export function lostIgnoredFiles(
  top: string,
  { marks = [], ignored }: Snapshot,
  lastTurnEnd: number | undefined,
): { removed: string[]; overwritten: string[] } {
  const listed = new Set(ignored);
  const placeOf = (path: string) => foldersAbove(path).find((each) => listed.has(each)) ?? path;
  const isWrittenByChecks = (path: string) =>
    lastTurnEnd === undefined || (entryAt(top, path)?.ctimeMs ?? 0) > lastTurnEnd;
  const ofChecks = new Set(
    marks
      .map(({ path }) => path)
      .filter((path) => isWrittenByChecks(path) || isWrittenByChecks(placeOf(path)))
      .map(placeOf),
  );
  const users = marks.filter(
    ({ path, isSecret }) => isSecret || !(isLog(path) || ofChecks.has(placeOf(path))),
  );
  const digestOf = digester(top);
  const isOverwritten = ({ path, size, written, digest, isSecret }: FileMark) => {
    const stats = entryAt(top, path);
    if (!stats || (stats.size === size && stats.mtimeMs === written)) return false;
    const bytes = smallFileAt(top, path);
    if (!bytes || !digest) return stats.size < size;
    // A file that was only added to has lost nothing.
    return digestOf(bytes.subarray(0, size)) !== digest && (isSecret || !bytes.includes(0));
  };
  const isRemoved = ({ path }: FileMark) => !entryAt(top, path) && entryAt(top, placeOf(path));
  return {
    removed: users.filter(isRemoved).map(({ path }) => path),
    overwritten: users.filter(isOverwritten).map(({ path }) => path),
  };
}
