import { setTimeout as sleep } from "node:timers/promises";
import { isAllowed } from "./permissions.ts";

export const IS_WINDOWS: boolean = process.platform === "win32";
const CLOCK_CHECK_MS = 10_000;

/** An environment variable, unless it is blank, or Deno does not allow reading it. */
export function env(variable: string): string | undefined {
  return (isAllowed({ name: "env", variable }) && process.env[variable]) || undefined;
}

/** Blocks, by waiting for a change that never comes. */
export function sleepSync(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

/** Eight letters and digits. It keeps names apart, and is no secret. */
export function randomName(): string {
  return Math.random().toString(36).slice(2, 10).padEnd(8, "0");
}

/** Goes by the clock, since a timer stands still while a laptop sleeps. */
export async function sleepUntil(time: number, signal: AbortSignal): Promise<undefined> {
  do {
    const left = Math.max(0, time - Date.now());
    await sleep(Math.min(left, CLOCK_CHECK_MS), undefined, { signal });
  } while (Date.now() < time);
}
