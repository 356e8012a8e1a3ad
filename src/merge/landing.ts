import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Diagnostic } from "../checker/base/diagnostic.ts";
import { LoopfileError } from "../checker/base/errors.ts";
import { listOf } from "../checker/base/words.ts";
import { readIfPlan } from "../checker/formats/recognise.ts";
import { FORMATS } from "../checker/formats/registry.ts";
import { weakeningsSince } from "../guard/compare.ts";
import { type Call, callOf } from "../store/call.ts";
import { PLAN_FILE } from "../store/folder-files.ts";
import { isLog } from "../system/content-ids.ts";
import { withFileErrors } from "../system/files.ts";
import {
  changedPaths,
  git,
  gitOnPaths,
  OWN_IDENTITY,
  readBlobs,
  retryWhileIndexIsLocked,
  tryGit,
} from "../system/git.ts";
import { type MergedPlan, mergePlans } from "./plans.ts";

// How work gets onto a branch, for `team integrate` and for `run --jobs`: it is combined with the tip in a worktree of
// its own, guarded and checked there, and only then does the branch move, and only forwards.

/** Why work cannot be combined, and the paths at fault. */
export interface Clash {
  paths: string[];
  why: string;
}

/** Merges a commit into a worktree's index and files, and commits nothing. */
export function merge(folder: string, commit: string): Clash | undefined {
  const base = git(folder, ["merge-base", "HEAD", commit]);
  const args = ["merge", "--quiet", "--no-verify-signatures", "--no-commit", "--ff", commit];
  return combine(folder, base, commit, args);
}

/**
 * Makes in a worktree's index and files the change that one commit made to its first parent. What
 * came before that parent stays out, so a commit that was dropped from the branch does not return.
 */
export function applyWork(folder: string, commit: string): Clash | undefined {
  return combine(folder, `${commit}^`, commit, [
    "cherry-pick",
    "--no-commit",
    "--mainline=1",
    commit,
  ]);
}

/** Git does the merging. Plans are then merged again by task, and logs by keeping the lines of both. */
function combine(folder: string, base: string, commit: string, args: string[]): Clash | undefined {
  const theirs = new Set(changedPaths(folder, base, commit));
  const both = changedPaths(folder, base, "HEAD").filter((path) => theirs.has(path));
  const result = tryGit(folder, args, { env: OWN_IDENTITY, settings: ["rerere.enabled=false"] });
  const unmerged = new Set(result.ok ? [] : changedPaths(folder, "--diff-filter=U"));
  if (!result.ok && unmerged.size === 0) return { paths: [], why: result.error };

  const candidates = both.filter((path) => isLog(path) || PLAN_FILE.test(path));
  const explained: string[] = [];
  const settled: string[] = [];
  for (const [path, merged] of mergeFiles(folder, candidates, [base, "HEAD", commit])) {
    explained.push(...merged.conflicts.map((why) => `${path}: ${why}`));
    if (merged.conflicts.length > 0) {
      unmerged.add(path);
    } else {
      const file = join(folder, path);
      withFileErrors("write", file, () => writeFileSync(file, merged.bytes));
      unmerged.delete(path);
      settled.push(path);
    }
  }
  gitOnPaths(folder, ["add", "--force"], settled);
  const paths = [...unmerged];
  if (paths.length === 0) return undefined;
  const headline = `${listOf(paths)} ${paths.length > 1 ? "conflict" : "conflicts"}.`;
  return { paths, why: [headline, ...explained].join(" ") };
}

/** By path, the merge of each file that is a plan or a log. `commits` are the base, ours and theirs. */
function mergeFiles(folder: string, paths: string[], commits: string[]): Map<string, MergedPlan> {
  const names = paths.flatMap((path) => commits.map((commit) => `${commit}:${path}`));
  const blobs = names.length > 0 ? readBlobs(folder, names) : [];
  const merges = new Map<string, MergedPlan>();
  for (const path of paths) {
    const [base = new Uint8Array(), ours, theirs] = blobs.splice(0, commits.length);
    const merged = ours && theirs && mergeFile(path, base, ours, theirs);
    if (merged) merges.set(path, merged);
  }
  return merges;
}

function mergeFile(
  path: string,
  base: Uint8Array,
  ours: Uint8Array,
  theirs: Uint8Array,
): MergedPlan | undefined {
  // A receipt is written anew whenever its checks pass.
  if (`/${path}`.includes("/.loopfile/receipts/")) return { bytes: ours, conflicts: [] };
  if (!isLog(path))
    return readIfPlan(path, base) ? mergePlans(path, [base, ours, theirs]) : undefined;
  const isAppended = Buffer.compare(theirs.subarray(0, base.length), base) === 0;
  return isAppended
    ? { bytes: Buffer.concat([ours, theirs.subarray(base.length)]), conflicts: [] }
    : undefined;
}

/** How a combined worktree asks for less than a commit did, or is broken, in some plans. */
export function weakeningsIn(
  cwd: string,
  commit: string,
  named: readonly string[],
  call?: Call,
): readonly Diagnostic[] {
  try {
    return weakeningsSince(commit, named, { ...(call ?? callOf()), cwd, remote: undefined });
  } catch (error) {
    if (!(error instanceof LoopfileError)) throw error;
    return error.code === "no-plan" ? [] : error.diagnostics;
  }
}

/** The plans of a commit that a worktree has changed, wherever they lie. Boxes in a file of another name are notes. */
export function changedPlansIn(folder: string, commit: string): string[] {
  const paths = changedPaths(folder, commit).filter((path) => PLAN_FILE.test(path));
  const blobs = readBlobs(
    folder,
    paths.map((path) => `${commit}:${path}`),
  );
  return paths.filter((path, nth) => {
    const { format, plan, input } = (blobs[nth] && readIfPlan(path, blobs[nth])) || {};
    const isUsual = FORMATS.some(({ names = [], likelyNames = [] }) =>
      [...names, ...likelyNames].includes(input?.name ?? ""),
    );
    return (
      plan?.tasks.length &&
      !plan.summaryAt &&
      (isUsual || !format?.isImported || format.syntax !== "markdown")
    );
  });
}

/**
 * Moves the checked-out branch forwards to a commit. Gives git's words if it cannot, as when that
 * would replace a file that is changed, untracked or ignored.
 */
export function moveBranch(top: string, commit: string): string | undefined {
  const flags = [
    "--ff-only",
    "--no-overwrite-ignore",
    "--no-squash",
    "--no-autostash",
    "--no-verify-signatures",
  ];
  try {
    // Git finishes this even if the caller is killed.
    retryWhileIndexIsLocked(() =>
      git(top, ["merge", "--quiet", ...flags, commit], { detached: true }),
    );
    return undefined;
  } catch (error) {
    if (!(error instanceof LoopfileError)) throw error;
    return error.message;
  }
}
