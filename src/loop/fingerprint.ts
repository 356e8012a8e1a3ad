import { fstatSync, lstatSync } from "node:fs";
import { join } from "node:path";
import { entriesOf, isInside, readBytes, realPath } from "../store/files.ts";
import { namesIn, tryGit } from "../store/git.ts";
import type { Loaded } from "../store/load.ts";
import { logFileOf } from "../store/log.ts";
import type { Project } from "../store/project.ts";
import { sha256 } from "../store/receipts.ts";

const MOST_FILES = 20_000;
const MOST_BYTES = 32 * 2 ** 20;
/** A loop's own output is often kept in the project, and grows without any work. */
const LOG_NAME = /(?:\.log|nohup\.out)$/;
const SKIPPED = new Set([".git", ".loopfile", "node_modules"]);

/** The files that Loopfile itself writes for some plans. */
function bookkeepingOf(project: Project, loaded: readonly Loaded[]): string[] {
  return [project.own, ...loaded.flatMap((each) => [each.file, logFileOf(each)])].map(realPath);
}

/** A hash that changes when the work tree does, the plans and their records aside. */
export function treeFingerprint(project: Project, loaded: readonly Loaded[]): string {
  const top = project.git?.top;
  const status = top
    ? tryGit(top, ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"], { timeout: 10_000 })
    : undefined;
  const inGit = top !== undefined && status?.ok === true;
  const files = inGit ? namesIn(status.text).map((entry) => join(top, entry.slice(3))) : filesUnder(project.root);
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
  return sha256([inGit ? tryGit(top, ["rev-parse", "HEAD^{tree}"]).text : "", ...marks.filter(Boolean)].join("\n"));
}

function filesUnder(root: string): string[] {
  const files: string[] = [];
  const folders = [root];
  for (const folder of folders) {
    if (files.length + folders.length > MOST_FILES) break;
    try {
      for (const entry of entriesOf(folder))
        if (!SKIPPED.has(entry.name)) (entry.isDirectory() ? folders : files).push(join(folder, entry.name));
    } catch {
      // What cannot be listed cannot show progress.
    }
  }
  return files;
}

/** The same with the plans: their text, and the states that records and receipts give them. */
export function fullFingerprint(project: Project, loaded: readonly Loaded[], next: string | undefined): string {
  const plans = loaded.map(
    ({ plan, document }) => `${sha256(document?.bytes ?? "")} ${plan.tasks.map(({ id, state }) => id + state)}`,
  );
  return sha256(`${treeFingerprint(project, loaded)} ${plans} ${next}`);
}
