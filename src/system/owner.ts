import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { shortHash } from "../model/words.ts";
import { randomName } from "./environment.ts";
import { attempt, codeOf } from "./files.ts";

/** The fields of a process's status that follow its name. */
function statusOf(pid: number): string[] | undefined {
  return attempt(() => readFileSync(`/proc/${pid}/stat`, "latin1"))
    ?.replace(/^.*\) /s, "")
    .split(" ");
}

/** When a process started, which tells it from a later one with its id. `gone` for a zombie; 0 without /proc. */
export function startTimeOf(pid: number): string {
  const fields = statusOf(pid);
  return fields?.[0] === "Z" ? "gone" : (fields?.[19] ?? "0");
}

/** 0 where that is not known. */
export function parentOf(pid: number): number {
  return Number(statusOf(pid)?.[1] ?? 0);
}

/** Process ids mean something only on one host and in one container. */
function machine(): string {
  return shortHash(`${hostname()} ${attempt(() => readlinkSync("/proc/self/ns/pid"))}`);
}

/** A name that says which process made it. */
export function ownerName(): string {
  return `${process.pid}-${startTimeOf(process.pid)}-${machine()}-${randomName()}`;
}

/** Whether the process that a name stands for has ended. Nothing when it is another machine's, which cannot be asked. */
export function hasEnded(owner: string): boolean | undefined {
  const [pid, start, host] = owner.split("-");
  if (host !== machine()) return undefined;
  try {
    process.kill(Number(pid), 0);
  } catch (error) {
    if (codeOf(error) === "ESRCH") return true;
  }
  return ![start, "0"].includes(startTimeOf(Number(pid)));
}
