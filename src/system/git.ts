import { invalid, type LoopfileError } from "../checker/base/errors.ts";
import { oneLine, quote } from "../checker/base/words.ts";
import { sleepSync } from "./environment.ts";
import { causeOf } from "./files.ts";
import { type Exit, runProcess } from "./processes.ts";
import { runSync } from "./run-sync.ts";

export interface GitOptions {
  input?: string | Uint8Array;
  env?: Record<string, string | undefined>;
  /** Each is `NAME=VALUE`, and holds for this call only. */
  settings?: readonly string[];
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
  /** Null if git did not run to its end. */
  exit: number | null;
  bytes: Buffer;
  /** Standard output, without its last line break. */
  readonly text: string;
  error: string;
}

const MOST_TRIES = 20;
const PAUSE_MS = 100;

const textOfOutput = (bytes: Buffer) => bytes.toString().replace(/\n$/, "");

let isTurnedOff = false;

/** From now on, this process acts as on a machine without git. */
export function doWithoutGit(): void {
  isTurnedOff = true;
}

export function tryGit(cwd: string, args: readonly string[], options: GitOptions = {}): GitResult {
  if (isTurnedOff)
    return {
      ok: false,
      exit: null,
      bytes: Buffer.alloc(0),
      text: "",
      error: "git is not used here",
    };
  const env = { ...PLAIN, GIT_OPTIONAL_LOCKS: "0", LC_ALL: "C" };
  const settings = (options.settings ?? []).flatMap((setting) => ["-c", setting]);
  const result = runSync(["git", ...settings, ...args], {
    ...options,
    cwd,
    env: { ...env, ...options.env },
  });
  const bytes = result.stdout ?? Buffer.alloc(0);
  // Git may fail before it has read its input. Its own words then say more than the broken pipe.
  const complaint = oneLine(String(result.stderr ?? ""));
  const error =
    result.error && !complaint ? `git could not run: ${causeOf(result.error)}` : complaint;
  return {
    ok: result.status === 0,
    exit: result.status,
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
  env: Record<string, string | undefined> = {},
): Promise<Exit> {
  // A task's claims have ended by the time it is committed, so a hook must not hold the commit to them.
  return runProcess({
    command: ["git", ...args],
    cwd,
    env: { ...PLAIN, LOOPFILE_WORKER: undefined, ...env },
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
  const unique = new Set(parents.flatMap((parent) => parent || []));
  const flags = [...unique].flatMap((parent) => ["-p", parent]);
  const options = {
    env: OWN_IDENTITY,
    input: `${message}\n`,
    settings: ["i18n.commitEncoding=UTF-8"],
  };
  return git(cwd, ["commit-tree", "--no-gpg-sign", ...flags, tree], options);
}

/** The last part of a ref that keeps a task's work. Any task's name makes a valid one. */
export function refNameOf(task: string, commit: string): string {
  return `${task.replace(/[^A-Za-z\d]+/g, "-").slice(0, 60)}-${commit.slice(0, 7)}`;
}

export function currentBranch(cwd: string): string | undefined {
  return lookUp(cwd, ["symbolic-ref", "--quiet", "HEAD"])?.replace(/^refs\/heads\//, "");
}

/** For a question to which git says "there is none" by exit 1. Any other failure is an error, in git's words. */
function lookUp(cwd: string, args: readonly string[]): string | undefined {
  const result = tryGit(cwd, args);
  if (result.exit === 1) return undefined;
  if (!result.ok) throw failureOf(args, result);
  return result.text;
}

function failureOf(args: readonly string[], { error, text }: GitResult): LoopfileError {
  return invalid("store-error", `"git ${args[0]}" failed: ${error || oneLine(text)}`);
}

/** An editor's own look at the repository holds the index for a moment. */
export function retryWhileIndexIsLocked(action: () => void): void {
  for (let tries = 1; ; tries++) {
    try {
      action();
      return;
    } catch (error) {
      if (tries === MOST_TRIES || !(error as Error).message.includes("index.lock")) throw error;
      sleepSync(PAUSE_MS);
    }
  }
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
  if (!result.ok) throw failureOf(args, result);
  return result.bytes;
}

export function git(cwd: string, args: readonly string[], options?: GitOptions): string {
  return textOfOutput(gitBytes(cwd, args, options));
}

/** The commit that a name stands for, or null. */
export function commitOf(cwd: string, name: string): string | null {
  const flags = ["--verify", "--quiet", "--end-of-options"];
  return lookUp(cwd, ["rev-parse", ...flags, `${name}^{commit}`]) ?? null;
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
