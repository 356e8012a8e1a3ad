import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Diagnostic } from "../checker/base/diagnostic.ts";
import { LoopfileError } from "../checker/base/errors.ts";
import { listOf } from "../checker/base/words.ts";
import { readIfPlan } from "../checker/formats/recognise.ts";
import { FORMATS } from "../checker/formats/registry.ts";
import { differencesSince } from "../guard/compare.ts";
import { type Call, callOf } from "../store/call.ts";
import { PLAN_FILE } from "../store/discover.ts";
import { isLog } from "../system/content-ids.ts";
import { changedPaths, git, gitOnPaths, OWN_IDENTITY, readBlobs, tryGit } from "../system/git.ts";
import { type MergedPlan, mergePlans } from "./plans.ts";

// How work gets onto a branch, for `team integrate` and for `run --jobs`: it is combined with the tip in a worktree of
// its own, guarded and checked there, and only then does the branch move, and only forwards.

/** Why work cannot be combined, and the paths at fault. */
export interface Clash {
  paths: string[];
  why: string;
}

/**
 * Merges a commit into a worktree's index and files, and commits nothing. Plans are merged by task, and logs by keeping
 * the lines of both. With `squash`, the next commit has one parent.
 */
export function combine(
  folder: string,
  commit: string,
  { squash }: { squash: boolean },
): Clash | undefined {
  const base = git(folder, ["merge-base", "HEAD", commit]);
  const theirs = new Set(changedPaths(folder, base, commit));
  const both = changedPaths(folder, base, "HEAD").filter((path) => theirs.has(path));
  const how = squash ? ["--squash", "--ff"] : ["--no-commit", "--ff"];
  const merge = tryGit(
    folder,
    ["-c", "rerere.enabled=false", "merge", "--quiet", "--no-verify-signatures", ...how, commit],
    { env: OWN_IDENTITY },
  );
  const unmerged = new Set(merge.ok ? [] : changedPaths(folder, "--diff-filter=U"));
  if (!merge.ok && unmerged.size === 0) return { paths: [], why: merge.error };

  const candidates = both.filter((path) => isLog(path) || PLAN_FILE.test(path));
  const blobs =
    candidates.length > 0
      ? readBlobs(
          folder,
          candidates.flatMap((path) => [base, "HEAD", commit].map((each) => `${each}:${path}`)),
        )
      : [];
  const explained: string[] = [];
  const settled = candidates.filter((path, nth) => {
    const [old, mine, other] = blobs.slice(3 * nth, 3 * nth + 3);
    const merged = mine && other && mergeFile(path, old ?? new Uint8Array(), mine, other);
    if (!merged) return false;
    explained.push(...merged.conflicts.map((why) => `${path}: ${why}`));
    if (merged.conflicts.length > 0) return !unmerged.add(path);
    writeFileSync(join(folder, path), merged.bytes);
    unmerged.delete(path);
    return true;
  });
  gitOnPaths(folder, ["add", "--force"], settled);
  const paths = [...unmerged];
  return paths.length > 0
    ? {
        paths,
        why: [`${listOf(paths)} conflict${paths.length > 1 ? "" : "s"}.`, ...explained].join(" "),
      }
    : undefined;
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
export function differencesIn(
  cwd: string,
  commit: string,
  named: readonly string[],
  call?: Call,
): readonly Diagnostic[] {
  try {
    return differencesSince(commit, named, { ...(call ?? callOf()), cwd, remote: undefined })
      .differences;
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

/** Moves the checked-out branch forwards to a commit. Gives git's words if it cannot. */
export function moveBranch(top: string, commit: string): string | undefined {
  const { ok, error } = tryGit(
    top,
    [
      "merge",
      "--quiet",
      "--ff-only",
      "--no-squash",
      "--no-autostash",
      "--no-verify-signatures",
      commit,
    ],
    { detached: true },
  );
  return ok ? undefined : error;
}
