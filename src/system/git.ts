import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { invalid } from "../checker/base/errors.ts";
import { oneLine, quote } from "../checker/base/words.ts";
import { causeOf } from "./files.ts";
import { type Exit, runProcess } from "./processes.ts";
import { runSync } from "./run-sync.ts";

export interface GitOptions {
  input?: string | Uint8Array;
  env?: Record<string, string | undefined>;
  timeout?: number;
  /** Lets git finish even if this process, or its whole group, is killed. It then has no terminal. */
  detached?: boolean;
}

/** Git gives these to a hook. They would point every call at that hook's repository, whatever its folder. */
const INHERITED = ["DIR", "WORK_TREE", "INDEX_FILE", "PREFIX", "COMMON_DIR", "OBJECT_DIRECTORY"];
const PLAIN = {
  ...Object.fromEntries(INHERITED.map((name) => [`GIT_${name}`, undefined])),
  GIT_TERMINAL_PROMPT: "0",
};
/** For commits that are only Loopfile's own record, and must not fail for want of a name. */
export const OWN_IDENTITY = {
  GIT_AUTHOR_NAME: "Loopfile",
  GIT_AUTHOR_EMAIL: "loopfile@invalid",
  GIT_COMMITTER_NAME: "Loopfile",
  GIT_COMMITTER_EMAIL: "loopfile@invalid",
};

/** The kinds of entry in an index or a tree. */
export const MODE = { file: "100644", program: "100755", link: "120000", repository: "160000" };

export interface GitResult {
  ok: boolean;
  bytes: Buffer;
  /** Standard output, without its last line break. */
  readonly text: string;
  error: string;
}

const textOfOutput = (bytes: Buffer) => bytes.toString().replace(/\n$/, "");

export function tryGit(cwd: string, args: readonly string[], options: GitOptions = {}): GitResult {
  const env = { ...PLAIN, GIT_OPTIONAL_LOCKS: "0", LC_ALL: "C" };
  const result = runSync(["git", ...args], { ...options, cwd, env: { ...env, ...options.env } });
  const bytes = result.stdout ?? Buffer.alloc(0);
  const error = result.error
    ? `git could not run: ${causeOf(result.error)}`
    : oneLine(String(result.stderr));
  return {
    ok: result.status === 0,
    bytes,
    error,
    get text() {
      return textOfOutput(bytes);
    },
  };
}

/** Runs git for a command that runs the user's hooks. They get the user's environment, and end on `signal`. */
export function gitWithHooks(
  cwd: string,
  args: readonly string[],
  signal: AbortSignal,
  input?: string,
): Promise<Exit> {
  // A task's claims have ended by the time it is committed, so a hook must not hold the commit to them.
  return runProcess({
    command: ["git", ...args],
    cwd,
    env: { ...PLAIN, LOOPFILE_WORKER: undefined },
    input,
    signal,
  });
}

/** The arguments and the input that name exactly these paths. Git's flag for that would reach the user's hooks too. */
export function pathspecsOf(paths: readonly string[]): { flags: string[]; input: string } {
  return {
    flags: ["--pathspec-from-file=-", "--pathspec-file-nul"],
    input: paths.map((path) => `:(literal)${path}`).join("\0"),
  };
}

/** Runs a command on some paths, if there are any. */
export function gitOnPaths(
  cwd: string,
  args: readonly string[],
  paths: readonly string[],
  options?: GitOptions,
): void {
  const { flags, input } = pathspecsOf(paths);
  if (paths.length > 0) git(cwd, [...args, ...flags], { ...options, input });
}

/** Makes a commit that is only Loopfile's own record. It moves no ref, and runs no hook. */
export function commitTree(
  cwd: string,
  tree: string,
  message: string,
  parents: readonly (string | null)[],
): string {
  const flags = parents.flatMap((parent) => (parent ? ["-p", parent] : []));
  return git(cwd, ["commit-tree", "--no-gpg-sign", ...flags, "-m", message, tree], {
    env: OWN_IDENTITY,
  });
}

/** The last part of a ref that keeps a task's work. Any task's name makes a valid one. */
export function refNameOf(task: string, commit: string): string {
  return `${task.replace(/[^A-Za-z\d]+/g, "-").slice(0, 60)}-${commit.slice(0, 7)}`;
}

export function currentBranch(cwd: string): string | undefined {
  return (
    tryGit(cwd, ["symbolic-ref", "--quiet", "HEAD"]).text.replace(/^refs\/heads\//, "") || undefined
  );
}

export function isAncestor(cwd: string, older: string, newer: string): boolean {
  return older === newer || tryGit(cwd, ["merge-base", "--is-ancestor", older, newer]).ok;
}

export function changedPaths(cwd: string, ...args: string[]): string[] {
  return namesIn(git(cwd, ["diff", "--name-only", "--no-renames", "--no-relative", "-z", ...args]));
}

/**
 * The address that a remote is pushed to, which is where what was pushed has to be read from too. Only a configured
 * remote is taken: an address can name a program for git to run.
 */
export function pushAddressOf(top: string, name: string): string {
  const { ok, text } = tryGit(top, ["remote", "get-url", "--push", "--all", "--", name]);
  if (!ok)
    throw invalid(
      "store-error",
      `This repository has no remote ${quote(name)}. "git remote" lists them.`,
    );
  if (text.includes("\n"))
    throw invalid(
      "store-error",
      `The remote ${quote(name)} pushes to several addresses, which cannot agree on who was first. Use a remote with one.`,
    );
  return text;
}

/** Whether a push was refused only because another was first. */
export function isLostRace(output: string): boolean {
  return /stale info|fetch first|non-fast-forward|cannot lock ref|failed to update ref|failed to lock|incorrect old value|reference already exists/.test(
    output,
  );
}

export function gitBytes(cwd: string, args: readonly string[], options?: GitOptions): Buffer {
  const result = tryGit(cwd, args, options);
  if (!result.ok)
    throw invalid(
      "store-error",
      `"git ${args[0]}" failed: ${result.error || oneLine(result.text)}`,
    );
  return result.bytes;
}

export function git(cwd: string, args: readonly string[], options?: GitOptions): string {
  return textOfOutput(gitBytes(cwd, args, options));
}

/** The commit that a name stands for, or null. */
export function commitOf(cwd: string, name: string): string | null {
  const { ok, text } = tryGit(cwd, [
    "rev-parse",
    "--verify",
    "--quiet",
    "--end-of-options",
    `${name}^{commit}`,
  ]);
  return ok ? text : null;
}

export function namesIn(output: string): string[] {
  return output.split("\0").filter(Boolean);
}

/** A line `XY PATH` for each file that differs from HEAD. X is about the index, and Y about the work tree. */
export function statusLinesOf(
  top: string,
  flags: readonly string[],
  options?: GitOptions,
): string[] {
  return namesIn(
    git(
      top,
      ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", ...flags],
      options,
    ),
  );
}

/** Paths from the top of the work tree that differ from HEAD: staged, changed or new. */
export function dirtyPaths(top: string, options?: GitOptions): string[] {
  return statusLinesOf(top, [], options).map((entry) => entry.slice(3));
}

/** Reads many blobs, named `COMMIT:PATH` or by hash, with one process. */
export function readBlobs(cwd: string, names: readonly string[]): (Uint8Array | undefined)[] {
  const input = names.map((name) => `${name}\n`).join("");
  const bytes = gitBytes(cwd, ["cat-file", "--batch"], { input });
  let at = 0;
  return names.map(() => {
    const start = bytes.indexOf(10, at) + 1;
    const [, kind, size] =
      /^[0-9a-f]+ (\w+) (\d+)\n$/.exec(bytes.toString("latin1", at, start)) ?? [];
    at = size === undefined ? start : start + Number(size) + 1;
    return kind === "blob" ? bytes.subarray(start, at - 1) : undefined;
  });
}

/** The files of a commit, by their paths from `cwd`. */
export function treeEntries(
  cwd: string,
  commit: string,
): { mode: string; hash: string; name: string }[] {
  return namesIn(git(cwd, ["ls-tree", "-r", "-z", commit])).flatMap((entry) => {
    const [, mode = "", hash = "", name] = /^(\d+) blob (\w+)\t(.*)$/s.exec(entry) ?? [];
    return name ? { mode, hash, name } : [];
  });
}

/** Runs something in a checkout of a commit, which is removed again. */
export async function inScratchWorktree<Result>(
  top: string,
  commit: string,
  use: (folder: string) => Promise<Result>,
): Promise<Result> {
  const scratch = mkdtempSync(join(tmpdir(), "loopfile-worktree-"));
  try {
    git(top, ["worktree", "add", "--quiet", "--detach", scratch, commit]);
    return await use(scratch);
  } finally {
    tryGit(top, ["worktree", "remove", "--force", scratch]);
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** The commit of a remote's ref, which is fetched into the object store alone. Nothing while there is no such ref. */
export function fetchRef(
  top: string,
  address: string,
  ref: string,
  reach: (args: string[]) => string,
): string | undefined {
  const commit = /^[0-9a-f]+/.exec(reach(["ls-remote", "--", address, ref]))?.[0];
  const only = [
    "--no-tags",
    "--no-write-fetch-head",
    "--no-auto-gc",
    "--no-recurse-submodules",
    "--refmap=",
  ];
  if (commit && !tryGit(top, ["cat-file", "-e", `${commit}^{tree}`]).ok)
    reach(["fetch", "--quiet", ...only, "--", address, ref]);
  return commit;
}

/** Whether a path, as git writes it, is another one or lies below it. */
export function isWithin(path: string, folder: string): boolean {
  return path.startsWith(folder) && (path.length === folder.length || path[folder.length] === "/");
}
