import { type SpawnSyncOptions, type SpawnSyncReturns, spawnSync } from "node:child_process";
import { closeSync } from "node:fs";
import { resolve } from "node:path";
import { hasBrokenPipes, unnamedFile } from "./broken-pipes.ts";
import { requirePermissionToRun } from "./permissions.ts";

/** Runs a short command of Loopfile's own, such as git, and blocks meanwhile. */
export function runSync(
  [program = "", ...args]: readonly string[],
  options: SpawnSyncOptions = {},
) {
  requirePermissionToRun(program);
  const [stdin] =
    options.input !== undefined && hasBrokenPipes() ? unnamedFile(options.input, "r") : [];
  try {
    return spawnSync(program, args, {
      ...options,
      ...(stdin !== undefined && { input: undefined, stdio: [stdin, "pipe", "pipe"] }),
      env: { ...process.env, PWD: resolve(String(options.cwd ?? ".")), ...options.env },
      maxBuffer: 2 ** 30,
    }) as SpawnSyncReturns<Buffer>;
  } finally {
    if (stdin !== undefined) closeSync(stdin);
  }
}
