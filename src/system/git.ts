import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { invalid } from "../model/errors.ts";
import { oneLine } from "../model/words.ts";
import { causeOf } from "./files.ts";
import { runSync } from "./processes.ts";

export interface GitOptions {
  input?: string | Uint8Array;
  env?: Record<string, string | undefined>;
  timeout?: number;
}

export interface GitResult {
  ok: boolean;
  bytes: Buffer;
  /** Standard output, without its last line break. */
  readonly text: string;
  error: string;
}

const textOfOutput = (bytes: Buffer) => bytes.toString().replace(/\n$/, "");

export function tryGit(cwd: string, args: readonly string[], options: GitOptions = {}): GitResult {
  const env = { GIT_TERMINAL_PROMPT: "0", GIT_LITERAL_PATHSPECS: "1", GIT_OPTIONAL_LOCKS: "0", LC_ALL: "C" };
  const result = runSync(["git", ...args], { ...options, cwd, env: { ...env, ...options.env } });
  const bytes = result.stdout ?? Buffer.alloc(0);
  const error = result.error ? `git could not run: ${causeOf(result.error)}` : oneLine(String(result.stderr));
  return {
    ok: result.status === 0,
    bytes,
    error,
    get text() {
      return textOfOutput(bytes);
    },
  };
}

export function gitBytes(cwd: string, args: readonly string[], options?: GitOptions): Buffer {
  const result = tryGit(cwd, args, options);
  if (!result.ok) throw invalid("store-error", `"git ${args[0]}" failed: ${result.error || oneLine(result.text)}`);
  return result.bytes;
}

export function git(cwd: string, args: readonly string[], options?: GitOptions): string {
  return textOfOutput(gitBytes(cwd, args, options));
}

/** The commit that a name stands for, or null. */
export function commitOf(cwd: string, name: string): string | null {
  const { ok, text } = tryGit(cwd, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{commit}`]);
  return ok ? text : null;
}

export function namesIn(output: string): string[] {
  return output.split("\0").filter(Boolean);
}

/** A line `XY PATH` for each file that differs from HEAD. X is about the index, and Y about the work tree. */
export function statusLinesOf(top: string, flags: readonly string[], options?: GitOptions): string[] {
  return namesIn(git(top, ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", ...flags], options));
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
    const [, kind, size] = /^[0-9a-f]+ (\w+) (\d+)\n$/.exec(bytes.toString("latin1", at, start)) ?? [];
    at = size === undefined ? start : start + Number(size) + 1;
    return kind === "blob" ? bytes.subarray(start, at - 1) : undefined;
  });
}

/** The files of a commit, by their paths from `cwd`. */
export function treeEntries(cwd: string, commit: string): { mode: string; hash: string; name: string }[] {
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
