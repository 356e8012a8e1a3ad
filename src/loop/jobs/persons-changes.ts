import { RunStop } from "../../snapshot/branch.ts";
import { commitChanges } from "../../snapshot/commit.ts";
import { readWorkTree } from "../../snapshot/work-tree.ts";
import { Bookkeeping } from "../../store/bookkeeping.ts";
import { PLAN_FILE } from "../../store/folder-files.ts";
import { targetsOf } from "../../store/targets.ts";
import { pathFrom } from "../../system/files.ts";
import { statusLinesOf } from "../../system/git.ts";
import { changesBetween, pathsOf, treeOf } from "../../system/git-trees.ts";
import { subjectLine } from "../run/committer.ts";
import type { Crew } from "./crew.ts";

// Jobs start from the last commit, and a landing replaces the plan. So a change that a person makes
// to the plan during the run, such as `add` or `cancel`, is committed for them.

/** The plans and their records, from the top. */
function placesOfPlans({ watcher, branch }: Crew): string[] {
  const { project, paths, call } = watcher.scope;
  const { plans } = new Bookkeeping(project, targetsOf(paths, call));
  const own = pathFrom(branch.top, project.own);
  return [...plans, `${own}/receipts`, `${own}/states`];
}

/** An editor's swap file in a folder of plans is no change to them. */
function changedPlanFiles(crew: Crew): string[] {
  const pathspecs = placesOfPlans(crew).map((path) => `:(literal)${path}`);
  const lines = statusLinesOf(crew.branch.top, ["--", ...pathspecs]);
  return lines.map((line) => line.slice("XY ".length)).filter((path) => PLAN_FILE.test(path));
}

export function hasPlanChanges(crew: Crew): boolean {
  return changedPlanFiles(crew).length > 0;
}

export async function commitPlanChanges(crew: Crew): Promise<void> {
  const { branch, watcher, reporter, signal } = crew;
  branch.starting.requireUndisturbed();
  const paths = changedPlanFiles(crew);
  if (paths.length === 0) return;
  const now = readWorkTree(branch.top);
  const { head, unmerged } = now.status;
  branch.starting.requireUndisturbed(unmerged);

  if (watcher.observe().faults.length > 0)
    throw new RunStop(
      "The plan was broken or weakened during the run. No work is lost.",
      "invalid",
    );
  const uncommitted = changesBetween(branch.top, treeOf(branch.top, head), now.tree);
  const changes = uncommitted.filter(({ path }) => paths.includes(path));
  if (changes.length === 0) return;
  const subject = subjectLine(crew.options.subject ?? "{title}", "plan", "Change the plan");
  const leftOut = pathsOf([...uncommitted, ...now.omitted]);
  const refusal = await commitChanges(branch.starting, head, changes, subject, { signal, leftOut });
  signal.throwIfAborted();
  if (refusal)
    throw new RunStop(
      `Your change to the plan could not be committed: ${refusal} Commit it, and run again.`,
    );
  reporter.note("Your change to the plan is committed, so that the jobs have it.");
}
