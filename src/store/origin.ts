import { basename, dirname, join, resolve } from "node:path";
import { invalid } from "../checker/base/errors.ts";
import { isOrigin } from "../generated/origin.js";
import { isInside, pathFrom, realPath, statOf } from "../system/files.ts";
import { jsonBytes, readState } from "./records.ts";
import type { Project } from "./root.ts";

/** The folder beside a queue's state file that has a folder for each task. */
export const QUEUE_TASKS_FOLDER = "workhorse-tasks";

export const originFileIn = (folder: string) => join(folder, "origin.json");

/**
 * For the folder of a queue's task: the root of the project that the task was added from, if that
 * was recorded.
 */
export function originOf(folder: string): string | undefined {
  if (basename(dirname(folder)) !== QUEUE_TASKS_FOLDER) return undefined;
  const file = originFileIn(folder);
  const origin = readState<{ project: string }>(file, isOrigin);
  const root = origin && realPath(resolve(folder, origin.project));
  if (root && !statOf(root))
    throw invalid(
      "store-error",
      `This task was added from ${root}, which is gone. Put the project's new path in ${file}.`,
      file,
    );
  return root;
}

/** A queue inside its project names it by a relative path, so that both can be moved or cloned. */
export function originBytes(folder: string, { root }: Project): Uint8Array {
  const real = realPath(folder);
  return jsonBytes({ version: 1, project: isInside(root, real) ? pathFrom(real, root) : root });
}
