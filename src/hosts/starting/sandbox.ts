import { delimiter, join } from "node:path";
import { usage } from "../../checker/base/errors.ts";
import { listOf, oneLine, sentence } from "../../checker/base/words.ts";
import { env, IS_WINDOWS } from "../../system/environment.ts";
import { statOf, textOf } from "../../system/files.ts";
import { runSync } from "../../system/run-sync.ts";

// What the hosts' sandboxes have in common. Some hosts go on unconfined when theirs cannot start,
// and others fail every command, so that is found out before the run begins.

/** A program that a sandbox needs on Linux. macOS has all that they need. */
export interface Need {
  program: string;
  /** The package that has it, in the usual distributions. */
  package: string;
  /** Arguments with which it shows that this machine lets it work. */
  trial?: readonly string[];
  /** Whether the host brings a copy of its own, for a machine that has none. */
  isOptional?: boolean;
}

const IN_NAMESPACES = ["--unshare-all", "--ro-bind", "/", "/", "--dev", "/dev"];
export const BUBBLEWRAP: Need = {
  program: "bwrap",
  package: "bubblewrap",
  trial: [...IN_NAMESPACES, "--proc", "/proc", "true"],
};
/** For a host that can also do without a /proc of its own, as it has to in some containers. */
export const OWN_BUBBLEWRAP: Need = {
  ...BUBBLEWRAP,
  trial: [...IN_NAMESPACES, "true"],
  isOptional: true,
};

/** A user's PATH often lacks these, where programs such as iptables are. */
const SYSTEM_FOLDERS = ["/usr/sbin", "/sbin"];

function placeOf(program: string): string | undefined {
  const folders = [...(env("PATH")?.split(delimiter) ?? []), ...SYSTEM_FOLDERS];
  return folders.map((folder) => join(folder, program)).find((file) => statOf(file)?.isFile());
}

export function cannotConfine(host: string, cause: string): Error {
  return usage(
    `${host}'s sandbox cannot start, so the run does not begin. ${cause} With --unconfined it runs without one, and may then write wherever you can.`,
  );
}

/** Throws unless a sandbox with these needs can start here. */
export function requireSandbox(host: string, needs: readonly Need[]): void {
  if (IS_WINDOWS) throw cannotConfine(host, "On Windows, run it in WSL.");
  if (process.platform !== "linux") return;
  const missing = needs.filter(({ program, isOptional }) => !isOptional && !placeOf(program));
  if (missing.length > 0) {
    const packages = [...new Set(missing.map((need) => need.package))];
    throw cannotConfine(host, `Install ${listOf(packages)}.`);
  }
  for (const need of needs) requireWorking(host, need);
}

function requireWorking(host: string, { program, trial }: Need): void {
  const file = placeOf(program);
  if (!file || !trial) return;
  const { status, stderr, error } = runSync([file, ...trial]);
  if (status === 0) return;
  const words = sentence(oneLine(error?.message ?? textOf(stderr)) || `It exited ${status}`);
  throw cannotConfine(
    host,
    `${program} fails here: ${words} It needs user namespaces, which containers and some systems withhold.`,
  );
}

/**
 * By default these tools keep a cache in the home folder, and fail if they cannot write to it. Those of
 * Yarn and Poetry hold the installed packages themselves, so they cannot be moved.
 */
const CACHE_VARIABLES = [
  "npm_config_cache",
  "BUN_INSTALL_CACHE_DIR",
  "PIP_CACHE_DIR",
  "UV_CACHE_DIR",
  "COMPOSER_CACHE_DIR",
  "GOCACHE",
];

/** The variables that move package managers' caches to where a confined agent can write. */
export function cachesIn(scratch: string): Record<string, string> {
  return Object.fromEntries(CACHE_VARIABLES.map((name) => [name, join(scratch, name)]));
}
