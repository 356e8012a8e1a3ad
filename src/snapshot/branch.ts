import { join } from "node:path";
import { listOf } from "../checker/base/words.ts";
import type { Ending } from "../checker/model/state.ts";
import { statOf } from "../system/files.ts";
import { currentBranch } from "../system/git.ts";
import { branchOf, type Repository } from "../system/repository.ts";

/** Ends a run early and in order. Its message becomes the first of the summary's reasons. */
export class RunStop extends Error {
  readonly ending: Ending;

  constructor(message: string, ending: Ending = "blocked") {
    super(message);
    this.ending = ending;
  }
}

/** By the file that git keeps meanwhile, what is under way. */
const OPERATIONS = {
  "rebase-merge": "A rebase",
  "rebase-apply": "A rebase",
  MERGE_HEAD: "A merge",
  CHERRY_PICK_HEAD: "A cherry-pick",
  REVERT_HEAD: "A revert",
};

export function operationUnderWay({ directory }: Repository): string | undefined {
  return Object.entries(OPERATIONS).find(([file]) => statOf(join(directory, file)))?.[1];
}

/** The branch that a run began on. The run writes to git only while the user leaves it so. */
export class StartingBranch {
  /** Absent where HEAD was on no branch. */
  readonly name: string | undefined;
  readonly repository: Repository;

  /** `earlier` is for a loop that an earlier process has begun. */
  constructor(repository: Repository, earlier?: { name: string | undefined }) {
    this.repository = repository;
    this.name = earlier ? earlier.name : currentBranch(repository.top);
  }

  /** Why the run must leave the repository alone now, if it must. */
  get obstacle(): string | undefined {
    const operation = operationUnderWay(this.repository);
    if (operation) return `${operation} is under way. Finish or abort it, and run again.`;
    // Reading git's own file spares a process for the usual answer.
    if (branchOf(this.repository) === this.name) return undefined;
    const now = currentBranch(this.repository.top);
    if (now === this.name) return undefined;
    const began = this.name ?? "a detached HEAD";
    const place = now ? `${now} is checked out` : "HEAD is detached";
    return `The run began on ${began}, but now ${place}. Check out the branch to go on with, and run again.`;
  }

  /** `unmerged` are the paths with a conflict, where the caller has looked. */
  requireUndisturbed(unmerged: readonly string[] = []): void {
    const conflict = `There is a conflict in ${listOf(unmerged)}. Resolve it, and run again.`;
    const obstacle = this.obstacle ?? (unmerged.length > 0 ? conflict : undefined);
    if (obstacle) throw new RunStop(`${obstacle} The run has stopped, and no work is lost.`);
  }
}
