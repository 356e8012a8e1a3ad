import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  entriesOf,
  isInside,
  pathFrom,
  realPath,
  statOf,
  upFrom,
  withFileErrors,
} from "../../system/files.ts";

const PACKAGES = "node_modules";

/**
 * A job's worktree lies inside the user's, so its imports find the packages that are installed there.
 * But in a workspace, some of those are links to the user's own code, as it was before the task. This
 * gives the job links of its own, to its own copy of that code.
 */
export function linkWorkspacePackages(top: string, root: string, worktree: string): void {
  for (const folder of upFrom(root).filter((each) => isInside(top, each))) {
    for (const link of linksIn(join(folder, PACKAGES))) {
      const target = realPath(link);
      const code = pathFrom(top, target);
      if (!isInside(top, target) || code.split("/").includes(PACKAGES)) continue;
      const ownLink = join(worktree, pathFrom(top, link));
      if (statOf(ownLink) || !statOf(join(worktree, code))) continue;
      withFileErrors("write", ownLink, () => {
        mkdirSync(dirname(ownLink), { recursive: true });
        symlinkSync(join(worktree, code), ownLink, "junction");
      });
    }
  }
}

/** A package may lie in the folder of its scope, such as `@shop`. */
function linksIn(folder: string): string[] {
  return entriesOf(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isSymbolicLink()) return path;
    return entry.name.startsWith("@") ? linksIn(path) : [];
  });
}
