import { spawnSync } from "node:child_process";

/** Gives git's output, or throws with git's own words. */
export function git(...args) {
  const { status, stdout, stderr, error } = spawnSync("git", args, {
    encoding: "utf8",
    maxBuffer: Number.POSITIVE_INFINITY,
    // Nobody is there to type a password.
    env: { ...process.env, GIT_TERMINAL_PROMPT: "0" },
  });
  if (status !== 0) throw new Error(error?.message ?? stderr.trim());
  return stdout.trimEnd();
}

/** Gives nothing where git fails. */
export function tryGit(...args) {
  try {
    return git(...args);
  } catch {
    return undefined;
  }
}
