import { basename, dirname, join, relative, resolve } from "node:path";
import { env } from "../system/environment.ts";
import { readIfPresent, realPath, statOf, textOf, upFrom } from "../system/files.ts";

export interface Project {
  /** Without symbolic links. */
  root: string;
  /** This worktree's `.loopfile`: receipts, states, logs. */
  own: string;
  /** The main worktree's: the lock, leases and the journal. */
  shared: string;
  /** Found without running git, which reading must not do. */
  git: { top: string; directory: string; common: string } | undefined;
}

export function findRoot(folder: string): string | undefined {
  return upFrom(folder).find((each) => statOf(join(each, ".git")) || statOf(join(each, ".loopfile")));
}

/** The project that the caller works in. Where nothing marks a root, the working folder is one. */
export function projectOf({ cwd }: { cwd: string }): Project {
  return projectAt(findRoot(realPath(cwd)) ?? realPath(cwd), cwd);
}

export function projectAt(root: string, cwd: string): Project {
  const git = findGit(root);
  const override = env("LOOPFILE_DIR");
  if (override) return { root, git, own: resolve(cwd, override), shared: resolve(cwd, override) };
  const own = join(root, ".loopfile");
  if (!git || git.common === git.directory) return { root, git, own, shared: own };
  // The worktrees of a bare repository have no main one.
  const main = basename(git.common) === ".git" ? dirname(git.common) : git.common;
  return { root, git, own, shared: join(main, relative(git.top, root), ".loopfile") };
}

function findGit(root: string): Project["git"] {
  const top = upFrom(root).find((each) => statOf(join(each, ".git")));
  if (top === undefined) return undefined;
  const dotGit = join(top, ".git");
  if (statOf(dotGit)?.isDirectory()) return { top, directory: dotGit, common: dotGit };
  const directory = resolve(top, lineOf(dotGit).replace(/^gitdir: */, ""));
  return { top, directory, common: resolve(directory, lineOf(join(directory, "commondir"))) };
}

function lineOf(file: string): string {
  return textOf(readIfPresent(file) ?? new Uint8Array()).trim();
}

export function branchOf({ git }: Project): string | null {
  const head = git ? lineOf(join(git.directory, "HEAD")) : "";
  return head.startsWith("ref:") ? head.replace(/^ref: *(?:refs\/heads\/)?/, "") : head.slice(0, 12) || null;
}

export function hasLinkedWorktrees({ git }: Project): boolean {
  return git !== undefined && statOf(join(git.common, "worktrees")) !== undefined;
}

/** A detached commit, and any branch in a reftable repository, cannot be looked up here and count as existing. */
export function hasBranch({ git }: Project, name: string): boolean {
  if (!git || /^[0-9a-f]{12}$/.test(name) || statOf(join(git.common, "reftable"))) return true;
  return (
    statOf(join(git.common, "refs", "heads", name)) !== undefined ||
    `${lineOf(join(git.common, "packed-refs"))}\n`.includes(` refs/heads/${name}\n`)
  );
}

export function settingsFile({ own }: Project): string {
  return join(own, "settings.json");
}
