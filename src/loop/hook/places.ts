import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Project } from "../../project/root.ts";
import { env } from "../../system/environment.ts";

export function loopFileOf({ own }: Project): string {
  return join(own, "loop.json");
}

export function workerLoopFile(): string {
  return resolve(env("CLAUDE_LOCAL_DIR") ?? join(env("HOME") ?? homedir(), ".claude"), "forge-worker-loop.json");
}
