import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt, statOf } from "../system/files.ts";
import type { Repository } from "../system/repository.ts";

// A run that is killed cannot say what its task had changed by then. So it keeps saying that it
// lives, and the next run takes only what was written before that stopped for the task's work.

const INTERVAL_MS = 200;
/** The run may have lived until just before its next beat, and a busy machine delays that. */
const MARGIN_MS = 2 * INTERVAL_MS;

function fileOf({ directory }: Repository, owner: string): string {
  return join(directory, "loopfile", "heartbeats", owner);
}

/** Gives the function that stops it. */
export function startHeartbeat(repository: Repository, owner: string): () => void {
  const file = fileOf(repository, owner);
  mkdirSync(dirname(file), { recursive: true });
  const beat = () => attempt(() => writeFileSync(file, ""));
  beat();
  const timer = setInterval(beat, INTERVAL_MS).unref();
  return () => clearInterval(timer);
}

/** The time by which a run had ended, on the clock that dates the files. */
export function endOfRun(repository: Repository, owner: string): number | undefined {
  const lastBeat = statOf(fileOf(repository, owner))?.mtimeMs;
  return lastBeat === undefined ? undefined : lastBeat + MARGIN_MS;
}

export function removeHeartbeat(repository: Repository, owner: string): void {
  rmSync(fileOf(repository, owner), { force: true });
}
