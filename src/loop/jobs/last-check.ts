import { join } from "node:path";
import { isOwedBy, judgeRechecks, recheckTasks } from "../../actions/recheck.ts";
import { recordObjections } from "../../actions/verify.ts";
import { listOf } from "../../checker/base/words.ts";
import { dependencyFinder } from "../../snapshot/file-kinds.ts";
import { Bookkeeping } from "../../store/bookkeeping.ts";
import type { LoadedPlan } from "../../store/load.ts";
import { PlanChange } from "../../store/plan-change.ts";
import { loadValid } from "../../store/select.ts";
import { targetsOf } from "../../store/targets.ts";
import { transact } from "../../store/transaction.ts";
import { WorkTree } from "../../store/work-tree.ts";
import { submodulesOf } from "../../system/git-checkouts.ts";
import { statusOf } from "../../system/git-status.ts";
import { pathsOf } from "../../system/git-trees.ts";
import { isRepositoryTop } from "../../system/repository.ts";
import type { Crew } from "./crew.ts";

const MOST_NAMED = 4;

/**
 * Runs the checks of the finished tasks in the user's own work tree, which has other ignored files
 * than any job had. Gives the cause in words if one fails. It changes no file that is committed.
 */
export async function checkUsersTree(crew: Crew): Promise<string | undefined> {
  const { options, signal, watcher } = crew;
  const { paths, project, call, baseline } = watcher.scope;
  const plans = loadValid(targetsOf(paths, call), call);
  const checking = { timeout: options.checkTimeout, signal };
  const results = await recheckTasks(plans, isOwedBy(call), checking);
  const judged = results.map((each) => ({ ...each }));
  await judgeRechecks(judged, plans, baseline, new WorkTree(project), checking);
  // A failure on record outweighs the receipt, so "check-done" agrees with the run.
  transact(project, { ...call, remote: undefined }, (transaction) => {
    for (const { loaded, task, failure } of results) {
      const change = new PlanChange(transaction, loaded, call);
      if (failure) change.writeFailure(task, failure);
      else change.forget("failures", task);
    }
    // Each job has passed with the tests that it began with. Together they may not pass with the run's.
    for (const loaded of plans) {
      const own = judged.filter((each) => each.loaded === loaded);
      recordObjections(new PlanChange(transaction, loaded, call), own);
    }
  });
  const failure = results.find((each) => each.failure)?.failure;
  if (!failure) return undefined;
  const output = failure.output ? `\n${failure.output.split("\n").slice(-10).join("\n")}` : "";
  return `The checks passed in a job, but fail in your own work tree. ${failure.summary} ${likelyCause(crew, plans)}${output}`;
}

function likelyCause({ branch, options, watcher }: Crew, plans: readonly LoadedPlan[]): string {
  const status = statusOf(branch.top);
  const bookkeeping = new Bookkeeping(watcher.scope.project, plans);
  const changed = pathsOf(status.changed);
  const submodules = pathsOf(submodulesOf(branch.top));
  const outdated = submodules.filter(
    (path) => changed.includes(path) || !isRepositoryTop(join(branch.top, path)),
  );
  const users = [...changed, ...status.untracked].filter(
    (path) => !bookkeeping.has(path) && !submodules.includes(path),
  );
  const installed = status.ignored.filter(dependencyFinder(branch.top));
  const named = (paths: readonly string[]) => listOf(paths, "and", MOST_NAMED);

  const causes: string[] = [];
  if (options.setup)
    causes.push("what --setup makes is missing or out of date here, so run that command here too");
  else if (installed.length > 0)
    causes.push(
      `without --setup a job has no ${named(installed)} of its own and finds yours, which leads to the code as it was before the task. Give --setup a command that installs the packages`,
    );
  if (outdated.length > 0)
    causes.push(
      `the submodule ${named(outdated)} is not what the branch has, which "git submodule update --init" mends`,
    );
  if (users.length > 0) causes.push(`no job had your uncommitted ${named(users)}`);
  if (causes.length === 0)
    causes.push(
      "a check depends on an ignored file or on its folder, and a job without --setup has neither",
    );
  return `The likely cause: ${causes.join("; or ")}.`;
}
