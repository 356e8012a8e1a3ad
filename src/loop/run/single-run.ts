import type { Ending } from "../../checker/model/state.ts";
import type { StartingBranch } from "../../snapshot/branch.ts";
import type { LoadedPlan } from "../../store/load.ts";
import { runPolicy } from "../machine/policy.ts";
import type { SavedWork } from "../saved-work.ts";
import type { Situation } from "../situation.ts";
import { Driver } from "./driver.ts";
import { RunEffects } from "./effects.ts";
import type { Reporter } from "./reporter.ts";
import type { RunParts } from "./session.ts";
import { TaskFiles } from "./task-files.ts";
import type { Watcher } from "./watcher.ts";

export interface WorkParts extends RunParts {
  watcher: Watcher;
  reporter: Reporter;
  /** As they were when the run began. */
  plans: readonly LoadedPlan[];
}

/** The work of a run: one agent at a time in the user's work tree, or jobs. */
export interface RunWork {
  readonly driver: Driver;
  /** What the summary is to say. */
  readonly reasons: readonly string[];
  readonly warnings: readonly string[];
  /** Whether something keeps the run from ending as done, although its plan is. */
  readonly hasFailed: boolean;
  /** `saved` is absent outside a repository. */
  drive(saved: SavedWork | undefined): Promise<Ending>;
  /** Gives back what the run holds, and gives how things then stand. */
  close(): Promise<Situation>;
}

interface SingleRunParts extends WorkParts {
  /** With `--commit` or `--set-aside`. */
  branch: StartingBranch | undefined;
  edited: readonly string[];
}

export class SingleRun implements RunWork {
  readonly driver: Driver;
  readonly #parts: SingleRunParts;
  #files: TaskFiles | undefined;
  #effects: RunEffects | undefined;

  constructor(parts: SingleRunParts) {
    this.#parts = parts;
    this.driver = new Driver(runPolicy(parts.options), parts.turns);
  }

  get reasons(): string[] {
    return [...(this.#files?.committer?.failures ?? []), ...(this.#files?.notes ?? [])];
  }

  get warnings(): string[] {
    return [...(this.#files?.committer?.warnings ?? [])];
  }

  get hasFailed(): boolean {
    return Boolean(this.#files?.committer?.failures.length);
  }

  async drive(saved: SavedWork | undefined): Promise<Ending> {
    const { branch } = this.#parts;
    if (branch && saved)
      this.#files = new TaskFiles({ ...this.#parts, branch, ignored: saved.ignored });
    this.#effects = new RunEffects({ ...this.#parts, files: this.#files });
    await this.#files?.recover();
    return this.#effects.driveWith(this.driver);
  }

  async close(): Promise<Situation> {
    const { branch, watcher } = this.#parts;
    try {
      if (branch?.obstacle) {
        // The plan in the work tree is not the run's now, so only the leases are ended.
        this.#effects?.endLeases();
        return watcher.peek();
      }
      // What the last task was permitted to change is taken in while it is still the run's.
      this.#effects?.observe();
      await this.#effects?.releaseAll();
      return watcher.close();
    } finally {
      this.#files?.close();
    }
  }
}
