import { usage } from "../../checker/base/errors.ts";
import { listOf } from "../../checker/base/words.ts";
import type { StartingBranch } from "../../snapshot/branch.ts";
import type { Call } from "../../store/call.ts";
import type { LoadedPlan } from "../../store/load.ts";
import type { Project } from "../../store/root.ts";
import { env } from "../../system/environment.ts";
import { pathFrom } from "../../system/files.ts";
import { addToSparseCheckout } from "../../system/git-checkouts.ts";
import { Driver } from "../driver.ts";
import { schedulerPolicy } from "../machine/policy.ts";
import type { ResolvedRunOptions } from "../run/options.ts";
import type { RunWork, WorkParts } from "../run/single-run.ts";
import { Branch } from "./branch.ts";
import { Scheduler } from "./scheduler.ts";
import { strayWorkOf } from "./stray-work.ts";
import { JobWorktree } from "./worktree.ts";

/** A run with `--jobs`. */
export class JobsRun {
  readonly #project: Project;
  readonly #branch: Branch;

  constructor(
    project: Project,
    starting: StartingBranch,
    { remote }: Call,
    { push }: ResolvedRunOptions,
  ) {
    if (push && remote === undefined) throw usage("--push needs --remote, to name where to.");
    if (env("LOOPFILE_DIR"))
      throw usage(
        "--jobs cannot be used with LOOPFILE_DIR, as each job needs a state folder of its own.",
      );
    this.#project = project;
    this.#branch = new Branch(project, starting, push ? remote : undefined);
  }

  requireClean(plans: readonly LoadedPlan[]): void {
    // In the middle of a merge, the run ends before its first step, and says why.
    if (!this.#branch.starting.obstacle) this.#branch.requireClean(plans);
  }

  workWith(parts: WorkParts): RunWork {
    const { watcher, reporter, options, turns } = parts;
    const branch = this.#branch;
    const warnings: string[] = [];
    const driver = new Driver(schedulerPolicy(options), {}, turns);
    const scheduler = new Scheduler({ ...parts, branch, warnings });
    return {
      driver,
      reasons: scheduler.reasons,
      warnings,
      hasFailed: false,
      drive: (saved) => {
        branch.starting.requireUndisturbed();
        branch.ignored = saved?.ignoredAtStart ?? [];
        branch.marks = saved?.marksAtStart ?? [];
        const widened = this.#includeStateFolder();
        if (widened.length > 0)
          reporter.note(
            `${listOf(widened)} is added to your sparse checkout, as the receipts land there.`,
          );
        warnings.push(...JobWorktree.recover(this.#project, branch));
        return scheduler.driveWith(driver);
      },
      close: async (ending) => {
        if (branch.starting.obstacle) return watcher.peek();
        const last = watcher.close(ending);
        warnings.push(...strayWorkOf(branch, last.answer.loaded));
        return last;
      },
    };
  }

  /** A receipt that has landed outside a sparse checkout would not be seen. */
  #includeStateFolder(): string[] {
    const { top, isSparse } = this.#branch;
    return isSparse ? addToSparseCheckout(top, [`${pathFrom(top, this.#project.own)}/`]) : [];
  }
}
