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

/** Says that a loop is armed. It lies outside the work tree, where `git clean` leaves it, so that a loss is noticed. */
export function armedSignOf({ git, own }: Project): string {
  return join(git?.directory ?? env("TMPDIR") ?? tmpdir(), `loopfile-armed-${shortHash(own)}`);
}

/** Loops beside the first. */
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
