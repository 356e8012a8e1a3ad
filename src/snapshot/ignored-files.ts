import { readdirSync, type Stats } from "node:fs";
import { isOwnState } from "../store/bookkeeping.ts";
import { attempt } from "../system/files.ts";
import { entryAt, fileAt, pathOfBytes } from "../system/git-paths.ts";
import { dependencyFinder } from "./file-kinds.ts";

/** The names in a folder below another. */
export function namesAt(top: string, path: string): string[] {
  const names = attempt(() => readdirSync(fileAt(top, path), { encoding: "buffer" })) ?? [];
  return names.map((name) => pathOfBytes(Buffer.from(name)));
}

/**
 * Walks ignored paths, less installed packages and Loopfile's own state. It goes into a folder if
 * `visit` says so, and there takes `mostPerFolder` names.
 */
export function walkIgnored(
  top: string,
  paths: readonly string[],
  visit: (path: string, stats: Stats) => boolean,
  mostPerFolder = Number.POSITIVE_INFINITY,
): void {
  const dependencyAround = dependencyFinder(top);
  const pending = [...paths];
  for (const path of pending) {
    const stats = isOwnState(`${path}/`) ? undefined : entryAt(top, path);
    if (!stats || (!stats.isFile() && dependencyAround(path))) continue;
    if (!visit(path, stats) || !stats.isDirectory()) continue;
    for (const name of namesAt(top, path).slice(0, mostPerFolder)) pending.push(`${path}/${name}`);
  }
}
