import { type SpawnSyncOptions, type SpawnSyncReturns, spawnSync } from "node:child_process";
import { closeSync, openSync, unlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { env, randomName } from "./environment.ts";

/** A sandbox that forbids the network also breaks the socket pairs that Node uses as pipes. Files still work there. */
export function hasBrokenPipes(): boolean {
  return env("CODEX_SANDBOX_NETWORK_DISABLED") !== undefined;
}

/** A file without a name, opened once for each of `flags`. */
export function unnamedFile(content: string | NodeJS.ArrayBufferView, ...flags: string[]): number[] {
  const file = join(tmpdir(), `loopfile-${process.pid}-${randomName()}`);
  writeFileSync(file, content, { flag: "wx", mode: 0o600 });
  const descriptors = flags.map((flag) => openSync(file, flag));
  unlinkSync(file);
  return descriptors;
}

/** Runs a short command of Loopfile's own, such as git, and blocks meanwhile. */
export function runSync([program = "", ...args]: readonly string[], options: SpawnSyncOptions = {}) {
  const [stdin] = options.input !== undefined && hasBrokenPipes() ? unnamedFile(options.input, "r") : [];
  try {
    return spawnSync(program, args, {
      ...options,
      ...(stdin !== undefined && { input: undefined, stdio: [stdin, "pipe", "pipe"] }),
      env: { ...process.env, ...options.env },
      maxBuffer: 2 ** 30,
    }) as SpawnSyncReturns<Buffer>;
  } finally {
    if (stdin !== undefined) closeSync(stdin);
  }
}
