import { join } from "node:path";
import { invalid, refused } from "../../checker/base/errors.ts";
import { listOf, oneLine } from "../../checker/base/words.ts";
import { merge, moveBranch } from "../../merge/landing.ts";
import { RunStop, type StartingBranch } from "../../snapshot/branch.ts";
import type { FileMark } from "../../snapshot/schema.ts";
import { isFormatterFile } from "../../store/formatter-files.ts";
import type { LoadedPlan } from "../../store/load.ts";
import { acceptancesFolderOf } from "../../store/reviews.ts";
import { type Project, settingsFile } from "../../store/root.ts";
import { sleepSync } from "../../system/environment.ts";
import { isInside, pathFrom, statOf } from "../../system/files.ts";
import {
  commitOf,
  fetchRef,
  git,
  gitWithHooks,
  isAncestor,
  isLostRace,
  pushAddressOf,
  statusLinesOf,
  tryGit,
} from "../../system/git.ts";
import {
  includeInSparseCheckout,
  inScratchWorktree,
  isSparse,
} from "../../system/git-checkouts.ts";
import { commitWithHooks, hooksOf } from "../../system/git-commit.ts";
import { changesBetween, pathsOf } from "../../system/git-trees.ts";
import { Lock } from "../../system/lock.ts";
import { headOf, type Repository } from "../../system/repository.ts";

const NETWORK_MS = 120_000;
const LOCK_PATIENCE_MS = 10_000;

/** The branch that a run's jobs land on: the one that is checked out, and with `--push` its namesake on a remote. */
export class Branch {
  readonly starting: StartingBranch;
  readonly repository: Repository;
  readonly top: string;
  readonly name: string;
  /** The folder of the user's hooks. */
  readonly hooks: string;
  readonly isSparse: boolean;
  /** What git ignored in the user's work tree when the run began. Nothing lands there. */
  ignored: string[] = [];
  /** What tells those files again, if a job takes one under another name. */
  marks: FileMark[] = [];
  readonly #project: Project;
  readonly #remote: { name: string; address: string } | undefined;

  constructor(project: Project, starting: StartingBranch, remote: string | undefined) {
    this.#project = project;
    this.starting = starting;
    this.repository = starting.repository;
    this.top = this.repository.top;
    this.name = starting.name ?? "";
    this.hooks = hooksOf(this.top);
    this.isSparse = isSparse(this.top);
    if (remote !== undefined)
      this.#remote = { name: remote, address: pushAddressOf(this.top, remote) };
    // The last landing of a run that was killed may still be under way.
    const deadline = Date.now() + LOCK_PATIENCE_MS;
    while (statOf(join(this.repository.directory, "index.lock")) && Date.now() < deadline)
      sleepSync(20);
  }

  /** Jobs start from the last commit and replace files in this work tree, so they would miss or endanger other changes. */
  requireClean(plans: readonly LoadedPlan[]): void {
    const planFiles = plans.map(({ real }) => real);
    const isNeeded = (path: string) =>
      [this.#project.own, ...planFiles].some((place) => isInside(place, join(this.top, path))) &&
      !path.includes(".loopfile/schemas/") &&
      !isFormatterFile(path) &&
      // The run commits what a person has accepted, as it does their changes to the plan.
      !isInside(acceptancesFolderOf(this.#project), join(this.top, path));
    const dirty = statusLinesOf(this.top, []).flatMap((line) => {
      const path = line.slice("XY ".length);
      return line.startsWith("??") && !isNeeded(path) ? [] : path;
    });
    const needed = [settingsFile(this.#project), ...planFiles]
      .filter(statOf)
      .map((file) => pathFrom(this.top, file));
    const ignored = needed.filter(
      (path) => !tryGit(this.top, ["cat-file", "-e", `HEAD:${path}`]).ok,
    );
    const paths = [...new Set([...dirty, ...ignored])];
    if (paths.length > 0)
      throw refused(
        "uncommitted",
        `--jobs starts each task from the last commit, which lacks your changes to ${listOf(paths, "and", 5)}. Commit or stash them.`,
      );
  }

  /** The newest commit of the user's own branch. */
  tip(): string {
    this.starting.requireUndisturbed();
    // A run with jobs does not begin on a branch that has no commit.
    return headOf(this.repository) as string;
  }

  /** With `--push`, takes in what the remote has gained. */
  async pull(signal: AbortSignal): Promise<void> {
    if (!this.#remote) return;
    const local = this.tip();
    const reach = (args: string[]) => git(this.top, args, { timeout: NETWORK_MS });
    const remote = fetchRef(this.top, this.#remote.address, `refs/heads/${this.name}`, reach);
    if (!remote || isAncestor(this.top, remote, local)) return;
    const isBehind = isAncestor(this.top, local, remote);
    this.#forward(local, isBehind ? remote : await this.#merged(local, remote, signal));
  }

  /** For a branch that has commits of its own, such as a person's change to the plan. */
  #merged(local: string, remote: string, signal: AbortSignal): Promise<string> {
    const subject = `Merge ${this.#remote?.name}/${this.name}`;
    return inScratchWorktree(this.top, local, async (scratch) => {
      const refusal =
        merge(scratch, remote)?.why ??
        (await commitWithHooks(scratch, subject, { signal, hooks: this.hooks }));
      signal.throwIfAborted();
      if (refusal)
        throw new RunStop(`${subject} yourself, and run again. It failed here: ${refusal}`);
      return git(scratch, ["rev-parse", "HEAD"]);
    });
  }

  /** Moves the branch from `tip` to a commit on top of it. False when another has moved it first. */
  async advance(tip: string, commit: string, signal: AbortSignal): Promise<boolean> {
    if (
      this.#remote &&
      (this.tip() !== tip || !(await this.#push(this.#remote.name, commit, signal)))
    )
      return false;
    return this.#forward(tip, commit);
  }

  async #push(remote: string, commit: string, signal: AbortSignal): Promise<boolean> {
    const { ending, how, output } = await gitWithHooks(
      this.top,
      ["push", "--porcelain", "--no-follow-tags", remote, `${commit}:refs/heads/${this.name}`],
      AbortSignal.any([signal, AbortSignal.timeout(NETWORK_MS)]),
    );
    signal.throwIfAborted();
    if (ending === "passed") return true;
    if (isLostRace(output)) return false;
    throw invalid("store-error", `The push to ${remote} failed: ${oneLine(output) || how}`);
  }

  /** The project's lock keeps a person's `add` from writing the plan while git does. */
  #forward(tip: string, commit: string): boolean {
    const lock = new Lock(join(this.#project.shared, "lock"));
    try {
      if (this.tip() !== tip) return false;
      const error = moveBranch(this.top, commit);
      if (error === undefined) {
        if (this.isSparse) includeInSparseCheckout(this.top, this.#added(tip, commit));
        return true;
      }
      if (commitOf(this.top, "HEAD") !== tip) return false;
      throw new InTheWay(
        `${this.name} cannot be moved forwards. No work is lost; clear the way, and run again. Git says: ${error}`,
      );
    } finally {
      lock.release();
    }
  }

  #added(tip: string, commit: string): string[] {
    return pathsOf(changesBetween(this.top, tip, commit).filter(({ after }) => after));
  }
}

/** A file in the user's work tree keeps the branch from moving. */
export class InTheWay extends RunStop {}
