import { readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { shortHash } from "../checker/base/words.ts";
import { randomName } from "./environment.ts";
import { attempt, codeOf } from "./files.ts";
import { isAllowed } from "./permissions.ts";
import { statusOf } from "./process-table.ts";

export const UNKNOWN_START = "0";
let ownStart: string | undefined;

/** When a process started, which tells it from a later one with the same id. */
export function startTimeOf(pid: number): string {
  return statusOf(pid)?.start ?? UNKNOWN_START;
}

/** Process ids mean something only on one host and in one container. */
function machine(): string {
  return shortHash(`${hostname()} ${attempt(() => readlinkSync("/proc/self/ns/pid"))}`);
}

/** A name that says which process made it. */
export function ownerName(): string {
  ownStart ??= startTimeOf(process.pid);
  return `${process.pid}-${ownStart}-${machine()}-${randomName()}`;
}

/**
 * Whether the process that a name stands for has ended. Gives nothing if that cannot be known: the
 * process is on another machine, or Deno does not allow asking.
 */
export function hasEnded(owner: string): boolean | undefined {
  const [pid, start, host] = owner.split("-");
  const mayAsk = isAllowed({ name: "run" }) && isAllowed({ name: "sys" });
  if (!mayAsk || host !== machine()) return undefined;
  try {
    process.kill(Number(pid), 0);
  } catch (error) {
    if (codeOf(error) === "ESRCH") return true;
  }
  if (start === UNKNOWN_START) return false;
  // Some process has that id, but it may be a later one.
  const presentStart = startTimeOf(Number(pid));
  return presentStart !== UNKNOWN_START && presentStart !== start;
}
