import { usage } from "../../checker/base/errors.ts";
import { StartingBranch } from "../../snapshot/branch.ts";
import type { Call } from "../../store/call.ts";
import type { Project } from "../../store/root.ts";
import { commitOf, tryGit } from "../../system/git.ts";
import { requireRecentGit } from "../../system/git-version.ts";
import type { ResolvedRunOptions } from "./options.ts";

/**
 * The branch of a run that writes to git, or nothing for one that does not. Whatever would make that
 * fail after the agent's turn is refused now.
 */
export function startingBranchOf(
  project: Project,
  call: Call,
  options: ResolvedRunOptions,
): StartingBranch | undefined {
  const flags = {
    "--jobs": options.jobs,
    "--commit": options.commit,
    "--set-aside": options.setAside,
  };
  const flag = Object.entries(flags).find(([, isGiven]) => isGiven)?.[0];
  if (call.remote !== undefined) requireRecentGit("--remote");
  if (!flag || !project.git) return undefined;
  requireRecentGit(flag);
  const branch = new StartingBranch(project.git);
  if (flag === "--set-aside" || branch.obstacle) return branch;

  const { top } = project.git;
  if (!branch.name)
    throw usage(`${flag} commits on the current branch, and HEAD is on none. Check one out.`);
  if (options.jobs && !commitOf(top, "HEAD"))
    throw usage("--jobs starts each task from the last commit, and this branch has none.");
  if (!tryGit(top, ["var", "GIT_COMMITTER_IDENT"]).ok)
    throw usage(
      `${flag} commits, and git does not know who you are. Set user.name and user.email.`,
    );
  return branch;
}
