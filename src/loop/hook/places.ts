import { homedir, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { shortHash } from "../../checker/base/words.ts";
import type { Project } from "../../store/root.ts";
import { env } from "../../system/environment.ts";
import { entriesOf, statOf } from "../../system/files.ts";

export function loopFileOf({ own }: Project): string {
  return join(own, "loop.json");
}

export function workerLoopFile(): string {
  return resolve(
    env("CLAUDE_LOCAL_DIR") ?? join(env("HOME") ?? homedir(), ".claude"),
    "forge-worker-loop.json",
  );
}

/**
 * A file that says that a loop is armed. It lies outside the work tree, so that it survives when
 * `git clean` removes the loop's own files, and the hook can report the loss.
 */
export function armedSignOf({ git, own }: Project): string {
  return join(git?.directory ?? env("TMPDIR") ?? tmpdir(), `loopfile-armed-${shortHash(own)}`);
}

/** The first loop is in `loop.json`, and any further ones are in this folder. */
export function moreLoopsFolderOf({ own }: Project): string {
  return join(own, "loops");
}

export function moreWorkerLoopsFolder(): string {
  return join(dirname(workerLoopFile()), "forge-worker-loops");
}

/** The first file, if it is there, and the JSON files in a folder. */
export function filesOf(first: string, folder: string): string[] {
  const more = entriesOf(folder).flatMap(({ name }) =>
    name.endsWith(".json") ? join(folder, name) : [],
  );
  return statOf(first) ? [first, ...more] : more;
}
