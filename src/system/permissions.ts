// Deno lets a program do only what its flags allow. On Node, everything here is allowed.
//
// Inside Loopfile a refusal stays the error that Deno throws, and no LoopfileError. Code that turns
// a failure into an answer, such as "there is no commit", therefore lets it pass. Each entry point
// then reports it, through `explainRefusal`.
import { usage } from "../checker/base/errors.ts";

export interface Permission {
  name: "read" | "write" | "env" | "sys" | "run" | "net" | "ffi" | "import";
  /** Each of these narrows it, as `--allow-write=.` does. */
  path?: string;
  variable?: string;
  command?: string | undefined;
}

interface DenoGlobal {
  permissions: { querySync(permission: Permission): { state: string } };
}

const deno = (globalThis as { Deno?: DenoGlobal }).Deno;
export const IS_DENO: boolean = deno !== undefined;

/** The name of Deno's error for a refusal. */
const REFUSAL = "NotCapable";
const FLAG = /--allow-[a-z]+/g;

/** Asking first keeps Deno from prompting. */
export function isAllowed(permission: Permission): boolean {
  return !deno || deno.permissions.querySync(permission).state === "granted";
}

/** Refuses as Deno would, but before anything is done, and names all that is missing at once. */
function requireAll(permissions: readonly Permission[]): void {
  const missing = permissions.filter((permission) => !isAllowed(permission));
  if (missing.length === 0) return;
  const flags = new Set(missing.map(({ name }) => `--allow-${name}`));
  throw refusalOf([...flags]);
}

function refusalOf(flags: readonly string[]): Error {
  return Object.assign(new Error(adviceOn(flags)), { name: REFUSAL });
}

/** A lock names its owner's host, and the environment says whether a person or an agent is calling. */
export function requirePermissionToChange(lockFolder: string): void {
  requireAll([{ name: "write", path: lockFolder }, { name: "env" }, { name: "sys" }]);
}

/**
 * Deno's `spawnSync` does not throw when it is refused: the program just seems to have failed. It also
 * refuses a program that `--allow-run=NAME` names, if the environment has a variable such as
 * `LD_LIBRARY_PATH`. So the flag has to be given without a list.
 */
export function requirePermissionToRun(program: string | undefined): void {
  requireAll([{ name: "env" }, { name: "run" }, { name: "run", command: program }]);
}

/** For work that must not stop halfway, such as a loop. */
export function requireEveryPermission(): void {
  const names = ["read", "write", "env", "sys", "run"] as const;
  requireAll(names.map((name) => ({ name })));
}

/** Whether another process lives, and who started it, is read in /proc. Deno keeps that behind `--allow-all`. */
export function mayInspectProcesses(): boolean {
  const names = ["read", "write", "env", "sys", "run", "net", "ffi", "import"] as const;
  return names.every((name) => isAllowed({ name }));
}

export function requirePermissionToInspectProcesses(): void {
  if (!mayInspectProcesses()) throw refusalOf(["--allow-all"]);
}

export function isRefusal(error: unknown): error is Error {
  return error instanceof Error && error.name === REFUSAL;
}

/** Whether only `--allow-all` would lift a refusal, as for the files in /proc. */
export function needsAllowAll(refusal: Error): boolean {
  return refusal.message.includes("--allow-all");
}

function adviceOn(flags: readonly string[]): string {
  return `Deno withholds a permission that this needs. Add ${flags.join(" ")} after "deno run".`;
}

/** A refusal as a LoopfileError that names the flags to add. Any other error is given back as it is. */
export function explainRefusal(error: unknown): unknown {
  if (!isRefusal(error)) return error;
  return usage(adviceOn(error.message.match(FLAG) ?? ["--allow-all"]));
}
