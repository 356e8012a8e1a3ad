import { setTimeout as sleep } from "node:timers/promises";

type Permission = { name: "env"; variable: string } | { name: "run"; command: string };

interface DenoGlobal {
  permissions: { querySync(request: Permission): { state: string } };
}

export const IS_WINDOWS: boolean = process.platform === "win32";

/** Deno would prompt for what was not allowed, so that is asked first. */
export function isAllowed(permission: Permission): boolean {
  const deno = (globalThis as { Deno?: DenoGlobal }).Deno;
  return !deno || deno.permissions.querySync(permission).state === "granted";
}

/** An environment variable, unless it is blank. */
export function env(variable: string): string | undefined {
  return (isAllowed({ name: "env", variable }) && process.env[variable]) || undefined;
}

export function sleepSync(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

export function randomName(): string {
  return Math.random().toString(36).slice(2, 10).padEnd(8, "0");
}

/** Goes by the clock, since a timer stands still while a laptop sleeps. */
export async function sleepUntil(time: number, signal: AbortSignal): Promise<undefined> {
  do await sleep(Math.min(Math.max(0, time - Date.now()), 10_000), undefined, { signal });
  while (Date.now() < time);
}
