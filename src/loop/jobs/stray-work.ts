import { fileNameOf, listOf } from "../../checker/base/words.ts";
import { isClosed } from "../../checker/model/state.ts";
import type { LoadedPlan } from "../../store/load.ts";
import { git } from "../../system/git.ts";
import { keyOf } from "../run/claims.ts";
import type { Branch } from "./branch.ts";
import { KeptFiles } from "./kept-files.ts";
import { WORK_BRANCHES } from "./worktree.ts";

/** Names the work of jobs that has not landed, and that no message has named yet. */
export function strayWorkOf(branch: Branch, plans: readonly LoadedPlan[]): string[] {
  const query = ["--format=%(refname:strip=2)", `refs/heads/${WORK_BRANCHES}`];
  const branches = new Set(git(branch.top, ["for-each-ref", ...query]).split("\n"));
  const warnings: string[] = [];
  for (const loaded of plans) {
    for (const { id, state } of loaded.plan.tasks) {
      const name = fileNameOf(keyOf({ loaded, id }));
      if (isClosed(state) && branches.has(WORK_BRANCHES + name))
        warnings.push(
          `The branch ${WORK_BRANCHES + name} holds work that never landed, as its task was closed without it.`,
        );
      const kept = new KeptFiles(branch.repository, name);
      const { paths } = kept;
      if (paths.length === 0) continue;
      const folder = isClosed(state) ? kept.retire() : kept.folder;
      warnings.push(
        `${id} made ${listOf(paths, "and", 5)}, which no commit holds. That is kept in ${folder}`,
      );
    }
  }
  return warnings;
}
