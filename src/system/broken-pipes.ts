import { openSync, unlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { env, randomName } from "./environment.ts";

/** A sandbox that forbids the network also breaks the socket pairs that Node uses as pipes. Files still work there. */
export function hasBrokenPipes(): boolean {
  return env("CODEX_SANDBOX_NETWORK_DISABLED") !== undefined;
}

/** A file without a name, opened once for each of `flags`. */
export function unnamedFile(
  content: string | NodeJS.ArrayBufferView,
  ...flags: string[]
): number[] {
  const file = join(tmpdir(), `loopfile-${process.pid}-${randomName()}`);
  writeFileSync(file, content, { flag: "wx", mode: 0o600 });
  const descriptors = flags.map((flag) => openSync(file, flag));
  unlinkSync(file);
  return descriptors;
}
