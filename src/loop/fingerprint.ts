import { fstatSync, lstatSync } from "node:fs";
import { join } from "node:path";
import { fileIn, type LoadedPlan } from "../project/load.ts";
import { logFileOf } from "../project/log.ts";
import type { Project } from "../project/root.ts";
import { attempt, entriesOf, isInside, readBytes, realPath } from "../system/files.ts";
import { dirtyPaths, tryGit } from "../system/git.ts";
import { sha256 } from "../system/hash.ts";

const MOST_FILES = 20_000;
const MOST_BYTES = 32 * 2 ** 20;
/** A loop's own output is often kept in the project, and grows without any work. */
const LOG_NAME = /(?:\.log|nohup\.out)$/;
const SKIPPED = new Set([".git", ".loopfile", "node_modules"]);

/** The files that Loopfile itself writes for some plans. */
function bookkeepingOf(project: Project, loaded: readonly LoadedPlan[]): string[] {
  return [project.own, ...loaded.flatMap((each) => [each.file, logFileOf(each)])].map(realPath);
}

/** A hash that changes when the work tree does, the plans and their records aside. */
export function treeFingerprint(project: Project, loaded: readonly LoadedPlan[]): string {
  const top = project.git?.top;
  const dirty = top && attempt(() => dirtyPaths(top, { timeout: 10_000 }).map((path) => join(top, path)));
  const files = dirty || filesUnder(project.root);
  const ignored = bookkeepingOf(project, loaded);
  const outputs = [1, 2].flatMap((descriptor) => (fstatSync(descriptor).isFile() ? fstatSync(descriptor).ino : []));
  let budget = MOST_BYTES;
  const marks = files
    .slice(0, MOST_FILES)
    .filter((file) => !ignored.some((each) => isInside(each, file)))
    .map((file) => {
      try {
        const stats = lstatSync(file);
        if (LOG_NAME.test(file) || outputs.includes(stats.ino)) return "";
        const isCheap = stats.isFile() && stats.size < budget;
        if (isCheap) budget -= stats.size + 4096;
        return `${file} ${isCheap ? sha256(readBytes(file)) : `${stats.size} ${stats.mtimeMs}`}`;
      } catch {
        return `${file} gone`;
      }
    });
  return sha256([dirty ? tryGit(top, ["rev-parse", "HEAD^{tree}"]).text : "", ...marks.filter(Boolean)].join("\n"));
}

function filesUnder(root: string): string[] {
  const files: string[] = [];
  const folders = [root];
  for (const folder of folders) {
    if (files.length + folders.length > MOST_FILES) break;
    for (const entry of attempt(() => entriesOf(folder)) ?? [])
      if (!SKIPPED.has(entry.name)) (entry.isDirectory() ? folders : files).push(join(folder, entry.name));
  }
  return files;
}

/** A hash that also changes with the plans: with their text, their states, and what is to be done next. */
export function fullFingerprint(project: Project, loaded: readonly LoadedPlan[], next: string | undefined): string {
  const plans = loaded.map(
    (each) => `${sha256(fileIn(each)?.bytes ?? "")} ${each.plan.tasks.map(({ id, state }) => id + state)}`,
  );
  return sha256(`${treeFingerprint(project, loaded)} ${plans} ${next}`);
}
