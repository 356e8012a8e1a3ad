import type { Ending } from "../../checker/model/state.ts";
import type { StartingBranch } from "../../snapshot/branch.ts";
import type { LoadedPlan } from "../../store/load.ts";
import { Driver } from "../driver.ts";
import { runPolicy } from "../machine/policy.ts";
import type { LoopState } from "../machine/state.ts";
import type { SavedWork } from "../saved-work.ts";
import type { Situation } from "../situation.ts";
import type { RunSummary } from "../types.ts";
import { type HandOver, RunEffects } from "./effects.ts";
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
  close(ending: RunSummary["ending"]): Promise<Situation>;
}

interface SingleRunParts extends WorkParts {
  /** With `--commit` or `--set-aside`. */
  branch: StartingBranch | undefined;
  edited: readonly string[];
  /** For `step`: whether a prompt is handed to the caller, who gives the turn. */
  handsOver?: boolean;
  /** For `step`: where its last call has left off. */
  earlier?: EarlierWork | undefined;
  /** The state to begin with. */
  state?: Partial<LoopState>;
}

export interface EarlierWork extends Omit<HandOver, "prompt" | "kind"> {
  reasons: readonly string[];
  hasFailed: boolean;
}

export class SingleRun implements RunWork {
  readonly driver: Driver;
  readonly #parts: SingleRunParts;
  #files: TaskFiles | undefined;
  #effects: RunEffects | undefined;
  /** The agent itself may have closed its turn, and may still be at work. So the baseline has to stay. */
  #isUnreviewed = false;

  constructor(parts: SingleRunParts) {
    this.#parts = parts;
    this.driver = new Driver(runPolicy(parts.options), parts.state ?? {}, parts.turns);
  }

  get reasons(): string[] {
    return [
      this.#effects?.planFailure ?? [],
      this.#parts.earlier?.reasons ?? [],
      this.#files?.committer?.failures ?? [],
      this.#files?.objection ?? [],
      this.#files?.notes ?? [],
    ].flat();
  }

  get warnings(): string[] {
    return [...(this.#files?.committer?.warnings ?? [])];
  }

  get hasFailed(): boolean {
    return Boolean(this.#parts.earlier?.hasFailed || this.#files?.committer?.failures.length);
  }

  /** Set once the work has stopped for a turn that the caller gives. */
  get handOver(): HandOver | undefined {
    return this.#effects?.handOver;
  }

  /** With `closesOnly`, a turn that was handed over is ended, and nothing is reviewed. */
  async drive(saved: SavedWork | undefined, closesOnly = false): Promise<Ending> {
    const { branch, earlier } = this.#parts;
    if (branch && saved)
      this.#files = new TaskFiles({ ...this.#parts, branch, ignored: saved.ignored });
    this.#effects = new RunEffects({ ...this.#parts, files: this.#files });
    const turn = earlier && this.#effects.takeBack(earlier, this.driver.state);
    await this.#files?.recover(earlier?.claim);
    if (!closesOnly) return this.#effects.driveWith(this.driver, turn);
    if (turn) this.driver.move(turn);
    this.#isUnreviewed = true;
    return "stopped";
  }

  /** In place of `close`, for work that another process goes on with. Gives what is edited now. */
  suspend(): readonly string[] {
    this.#files?.suspend();
    return this.#files?.edited ?? this.#parts.edited;
  }

  async close(ending: RunSummary["ending"]): Promise<Situation> {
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
      return watcher.close(ending, this.#isUnreviewed);
    } finally {
      this.#files?.close();
    }
  }
}
