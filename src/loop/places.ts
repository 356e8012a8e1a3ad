import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { env } from "../store/environment.ts";
import type { Project } from "../store/project.ts";

export function loopFileOf({ own }: Project): string {
  return join(own, "loop.json");
}

export function workerLoopFile(): string {
  return resolve(env("CLAUDE_LOCAL_DIR") ?? join(env("HOME") ?? homedir(), ".claude"), "forge-worker-loop.json");
}
