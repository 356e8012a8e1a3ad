import { MOST_LESSONS } from "../../actions/prompt-text.ts";
import { hasErrors } from "../../checker/base/diagnostic.ts";
import { clip } from "../../checker/base/words.ts";
import { faultsOf } from "../../checker/model/decide.ts";
import { Bookkeeping } from "../../store/bookkeeping.ts";
import type { Call } from "../../store/call.ts";
import type { LoadedPlan } from "../../store/load.ts";
import { lessonsOf } from "../../store/log.ts";
import { PlanChange } from "../../store/plan-change.ts";
import { transact } from "../../store/transaction.ts";
import { pathFrom } from "../../system/files.ts";
import { gitOnPaths, treeEntries, tryGit } from "../../system/git.ts";
import type { Setback } from "./crew.ts";
import type { Lander } from "./lander.ts";
import { type JobScope, plansIn } from "./landing-checks.ts";
import type { JobWorktree } from "./worktree.ts";

// What a job's agent gets of the earlier tries at its task, and of the other tasks.

const MOST_CONFLICTS_SHOWN = 50;
const LONGEST_DIFF = 2000;

/** Puts saved work on top of the files. Where it conflicts, the files stay as they are, and it gives the cause. */
export function bringWorkBack(
  lander: Lander,
  { folder, work }: JobWorktree,
  scope: JobScope,
  plans: readonly LoadedPlan[],
): Setback | undefined {
  if (!work) return undefined;
  const clash = lander.applyWork();
  const faults = faultsOf(
    plansIn(scope).map(({ plan }) => plan),
    { toleratesDoubts: true },
  );
  // A plan that the work has broken could not be worked on.
  const brokenPlans = hasErrors(faults) ? plans.map(({ real }) => pathFrom(folder, real)) : [];
  restoreFromHead(folder, [...(clash?.paths ?? []), ...brokenPlans]);
  if (!clash) return undefined;

  const pathspecs = clash.paths.slice(0, MOST_CONFLICTS_SHOWN).map((path) => `:(literal)${path}`);
  const diff = tryGit(folder, [
    "diff",
    "--no-color",
    "--no-ext-diff",
    `${work}^`,
    work,
    "--",
    ...pathspecs,
  ]);
  const bookkeeping = new Bookkeeping(scope.project, plans);
  return {
    summary: `Your work conflicts with what others have landed: ${clash.why} Those files now have their version, and the rest has yours. Make your change to them again. "git diff ${work}~ ${work}" shows it.`,
    output: clip(diff.text, LONGEST_DIFF),
    conflicts: clash.paths.filter((path) => !bookkeeping.has(path)),
  };
}

function restoreFromHead(folder: string, paths: readonly string[]): void {
  if (paths.length === 0) return;
  const inHead = new Set(treeEntries(folder, "HEAD").map(({ name }) => name));
  const added = paths.filter((path) => !inHead.has(path));
  const changed = paths.filter((path) => inHead.has(path));
  gitOnPaths(folder, ["rm", "--quiet", "--force", "--ignore-unmatch"], added);
  gitOnPaths(folder, ["restore", "--source=HEAD", "--staged", "--worktree"], changed);
}

/** A job's worktree has a log of its own, unless the format keeps that beside the plan, where it lands with the work. */
export function shareLessons(from: LoadedPlan, to: LoadedPlan, call: Call): void {
  const lessons = from.format?.logFile ? [] : lessonsOf(from);
  if (lessons.length === 0) return;
  transact(to.project, call, (transaction) => {
    const change = new PlanChange(transaction, to, call);
    for (const lesson of lessons.slice(-MOST_LESSONS)) change.learn(lesson);
  });
}
