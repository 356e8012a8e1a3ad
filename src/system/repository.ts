import { basename, dirname, join, resolve } from "node:path";
import { attempt, statOf, textIfPresent, upFrom } from "./files.ts";
import { commitOf, currentBranch } from "./git.ts";

// Where a repository keeps what. Reading a plan must not run git, so this much is read from its
// files.

export interface Repository {
  /** The top of this work tree. */
  top: string;
  /** Git's folder for this work tree, and the one that all its worktrees share. */
  directory: string;
  common: string;
}

function lineOf(file: string): string {
  return textIfPresent(file).trim();
}

/** A sandbox may leave an empty `.git` folder behind, which is none. */
export function isRepositoryTop(folder: string): boolean {
  const stats = statOf(join(folder, ".git"));
  return (
    stats !== undefined &&
    (!stats.isDirectory() || statOf(join(folder, ".git", "HEAD")) !== undefined)
  );
}

export function repositoryOf(folder: string): Repository | undefined {
  const top = upFrom(folder).find(isRepositoryTop);
  if (top === undefined) return undefined;
  const dotGit = join(top, ".git");
  if (statOf(dotGit)?.isDirectory()) return { top, directory: dotGit, common: dotGit };
  const directory = resolve(top, lineOf(dotGit).replace(/^gitdir: */, ""));
  return { top, directory, common: resolve(directory, lineOf(join(directory, "commondir"))) };
}

export function hasLinkedWorktrees(repository: Repository | undefined): boolean {
  return repository !== undefined && statOf(join(repository.common, "worktrees")) !== undefined;
}

/**
 * The folder that all worktrees can find: the main one, or git's own where git does not record
 * that.
 */
export function meetingPlaceOf(repository: Repository): string {
  const { top, directory, common } = repository;
  if (directory === common && (common === join(top, ".git") || !hasLinkedWorktrees(repository)))
    return top;
  // A submodule's git folder lies in its superproject, and names its work tree.
  const named = /^\s*worktree\s*=\s*"?(.*?)"?\s*$/m.exec(lineOf(join(common, "config")))?.[1];
  if (named) return resolve(common, named);
  return basename(common) === ".git" ? dirname(common) : common;
}

/** Only git can read a reftable. Its HEAD file names this branch instead. */
const IN_REFTABLE = ".invalid";
const SHORT_ID_LENGTH = 12;

/** The branch that is checked out, or the start of the commit's id where there is none. */
export function branchOf(repository: Repository | undefined): string | null {
  if (!repository) return null;
  const head = lineOf(join(repository.directory, "HEAD"));
  if (!head.startsWith("ref:")) return head.slice(0, SHORT_ID_LENGTH) || null;
  const name = head.replace(/^ref: *(?:refs\/heads\/)?/, "");
  if (name !== IN_REFTABLE) return name;
  return (
    attempt(
      () =>
        currentBranch(repository.top) ??
        commitOf(repository.top, "HEAD")?.slice(0, SHORT_ID_LENGTH),
    ) ?? name
  );
}

function isDetached(branch: string): boolean {
  return branch.length === SHORT_ID_LENGTH && /^[0-9a-f]+$/.test(branch);
}

/** What cannot be looked up counts as existing. */
export function hasBranch(repository: Repository | undefined, name: string): boolean {
  if (!repository || isDetached(name) || name === IN_REFTABLE) return true;
  return hasRef(repository, `refs/heads/${name}`);
}

export function hasRef({ top, common }: Repository, ref: string): boolean {
  if (statOf(join(common, "reftable"))) return attempt(() => commitOf(top, ref)) !== null;
  return (
    statOf(join(common, ref)) !== undefined ||
    `${lineOf(join(common, "packed-refs"))}\n`.includes(` ${ref}\n`)
  );
}

/**
 * The commit that is checked out, or null on a branch without one. Jobs ask this many times for each
 * task, so git is started only if no file holds the id.
 */
export function headOf({ top, directory, common }: Repository): string | null {
  const head = lineOf(join(directory, "HEAD"));
  const id = head.startsWith("ref: ") ? lineOf(join(common, head.slice("ref: ".length))) : head;
  return /^[0-9a-f]{40,}$/.test(id) ? id : commitOf(top, "HEAD");
}

/** The newest commit of a worker: that of its branch or, if it had none, of its worktree. */
export function commitOfWorkspace(top: string, branch: string, folder: string): string | null {
  const isOwnWorktree =
    isDetached(branch) &&
    statOf(folder) &&
    repositoryOf(folder)?.common === repositoryOf(top)?.common;
  return isOwnWorktree ? commitOf(folder, "HEAD") : commitOf(top, `refs/heads/${branch}`);
}
