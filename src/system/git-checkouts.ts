import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { realPath, statOf } from "./files.ts";
import { git, namesIn, tryGit } from "./git.ts";
import { entryAt } from "./git-paths.ts";
import { isRepositoryTop } from "./repository.ts";

// Making a second checkout look like the user's own.

/** Runs something in a checkout of a commit, which is removed again. */
export async function inScratchWorktree<Result>(
  top: string,
  commit: string,
  use: (folder: string) => Promise<Result>,
): Promise<Result> {
  const scratch = realPath(mkdtempSync(join(tmpdir(), "loopfile-worktree-")));
  try {
    git(top, ["worktree", "add", "--quiet", "--detach", scratch, commit]);
    checkOutSubmodules(scratch, top);
    return await use(scratch);
  } finally {
    tryGit(top, ["worktree", "remove", "--force", "--force", scratch]);
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** The submodules that a work tree's `.gitmodules` names. */
export function submodulesOf(top: string): { name: string; path: string }[] {
  if (!statOf(join(top, ".gitmodules"))) return [];
  const query = ["--file", ".gitmodules", "-z", "--get-regexp", "^submodule\\..*\\.path$"];
  return namesIn(tryGit(top, ["config", ...query]).text).map((record) => {
    const fields = /^submodule\.(?<name>.*)\.path\n(?<path>.*)$/s.exec(record)?.groups;
    return { name: fields?.name ?? "", path: fields?.path ?? "" };
  });
}

/**
 * Checks out in a new worktree the submodules that the user's work tree has checked out. They are
 * cloned from there, which needs no network and finds commits that were never pushed.
 */
export function checkOutSubmodules(worktree: string, usersTree: string): void {
  for (const { name, path } of submodulesOf(worktree)) {
    const source = join(usersTree, path);
    const target = join(worktree, path);
    if (!isRepositoryTop(source) || !statOf(target)) continue;
    const isNew = !isRepositoryTop(target);
    const settings = [
      `submodule.${name}.url=${source}`,
      `submodule.${name}.active=true`,
      "protocol.file.allow=always",
    ];
    const update = ["submodule", "--quiet", "update", "--checkout", "--", path];
    const { ok } = tryGit(worktree, update, { settings });
    const address = tryGit(source, ["remote", "get-url", "origin"]).text;
    if (isNew && address && isRepositoryTop(target))
      git(target, ["remote", "set-url", "origin", address]);
    // The user's copy lacks the commit, so it is fetched from where that copy came from.
    if (!ok) git(worktree, update, { settings });
    checkOutSubmodules(target, source);
  }
}

export function isSparse(top: string): boolean {
  return tryGit(top, ["config", "--bool", "core.sparseCheckout"]).text === "true";
}

/** Widens a sparse checkout to those of some files that it leaves out. */
export function includeInSparseCheckout(top: string, files: readonly string[]): void {
  addToSparseCheckout(
    top,
    files.filter((file) => !entryAt(top, file)),
  );
}

/** Adds files, and folders with a slash at their end. Gives those that were not listed yet. */
export function addToSparseCheckout(top: string, paths: readonly string[]): string[] {
  if (paths.length === 0) return [];
  const isCone = tryGit(top, ["config", "--bool", "core.sparseCheckoutCone"]).text === "true";
  const folderOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf("/")));
  // A cone is made of whole folders, and always has the files at the top.
  const wanted = isCone ? paths.map(folderOf).filter(Boolean) : paths.map((path) => `/${path}`);
  const listed = new Set(git(top, ["sparse-checkout", "list"]).split("\n"));
  const added = [...new Set(wanted)].filter((each) => !listed.has(each));
  if (added.length > 0)
    git(top, ["sparse-checkout", "add", "--stdin"], { input: added.join("\n") });
  return added;
}
