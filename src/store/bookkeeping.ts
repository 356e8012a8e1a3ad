import { dirname, join } from "node:path";
import { FORMATS } from "../checker/formats/registry.ts";
import { isLog } from "../system/content-ids.ts";
import { isInside, pathFrom, realPath } from "../system/files.ts";
import { isWithin } from "../system/git.ts";
import { isTemporary } from "../system/lock.ts";
import type { Project } from "./root.ts";
import { ownFolderAbove, type Target } from "./targets.ts";

/** Many loops have their agent keep notes under this name. */
const PROGRESS_NOTES = /(?:^|[/-])progress\.(?:txt|md)$/;

/** The top of a project's work tree, from which git counts paths. Without git it is the root. */
export function topOfWorkTree({ git, root }: Project): string {
  return git?.top ?? root;
}

/** Whether a path from the top is one that only Loopfile writes, in whichever project. */
export function isOwnState(path: string): boolean {
  return `/${path}`.includes("/.loopfile/") || isTemporary(path);
}

/**
 * The files that record work, and are no part of it: plans, the logs of progress that are kept
 * beside them, and Loopfile's own state. Any task may change them. Paths count from the top of the work tree.
 */
export class Bookkeeping {
  /** The plans and their logs. A format's own folder stands for all that lies in it. */
  readonly plans: string[];
  /** The state folder, which LOOPFILE_DIR may have given another name. */
  readonly #stateFolder: string;

  constructor(project: Project, plans: readonly Pick<Target, "file" | "kind">[]) {
    const top = topOfWorkTree(project);
    const files = plans.flatMap(({ file, kind }) => [
      ownFolderAbove(file, kind) ?? file,
      ...logsBeside(file),
    ]);
    const inside = files.map(realPath).filter((file) => isInside(top, file));
    const paths = new Set(inside.map((file) => pathFrom(top, file)));
    paths.delete(".");
    this.plans = [...paths].sort();
    this.#stateFolder = pathFrom(top, realPath(project.own));
  }

  has(path: string): boolean {
    if (isOwnState(path) || isWithin(path, this.#stateFolder)) return true;
    return this.isPlan(path) || (PROGRESS_NOTES.test(path) && isLog(path));
  }

  isPlan(path: string): boolean {
    return this.plans.some((plan) => isWithin(path, plan));
  }
}

/** The plan is not read for this, so each log counts that a format of its kind of file may keep. */
function logsBeside(plan: string): string[] {
  if (!plan.endsWith(".json")) return [];
  return FORMATS.flatMap(({ logFile }) => (logFile ? join(dirname(plan), logFile) : []));
}
