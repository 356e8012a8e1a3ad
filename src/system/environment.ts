import { setTimeout as sleep } from "node:timers/promises";

interface DenoGlobal {
  permissions: { querySync(request: { name: "env"; variable: string }): { state: string } };
}

/** An environment variable, unless it is blank. Deno would prompt for one that was not allowed, so that is asked first. */
export function env(variable: string): string | undefined {
  const deno = (globalThis as { Deno?: DenoGlobal }).Deno;
  if (deno && deno.permissions.querySync({ name: "env", variable }).state !== "granted") return undefined;
  return process.env[variable] || undefined;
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
