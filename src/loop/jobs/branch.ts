import { join } from "node:path";
import { invalid, refused, usage } from "../../checker/base/errors.ts";
import { listOf, oneLine } from "../../checker/base/words.ts";
import { moveBranch } from "../../merge/landing.ts";
import type { LoadedPlan } from "../../store/load.ts";
import { type Project, settingsFile } from "../../store/root.ts";
import { sleepSync } from "../../system/environment.ts";
import { isInside, pathFrom, statOf } from "../../system/files.ts";
import {
  commitOf,
  currentBranch,
  fetchRef,
  git,
  gitWithHooks,
  isAncestor,
  isLostRace,
  pushAddressOf,
  statusLinesOf,
  tryGit,
} from "../../system/git.ts";
import { branchOf, type Repository } from "../../system/repository.ts";

const NETWORK_MS = 120_000;
const LOCK_PATIENCE_MS = 10_000;

/** The branch that a run's jobs land on: the one that is checked out, and with `--push` its namesake on a remote. */
export class Branch {
  readonly top: string;
  readonly name: string;
  readonly #repository: Repository;
  readonly #remote: { name: string; address: string } | undefined;

  constructor(repository: Repository, remote: string | undefined) {
    this.top = repository.top;
    this.#repository = repository;
    const name = currentBranch(this.top);
    if (!name || !commitOf(this.top, "HEAD"))
      throw usage(
        "--jobs lands work on the current branch, so it needs one with a commit. Check one out.",
      );
    const identity = tryGit(this.top, ["var", "GIT_COMMITTER_IDENT"]);
    if (!identity.ok)
      throw usage(
        "--jobs commits, and git does not know who you are. Set user.name and user.email.",
      );
    this.name = name;
    this.#remote =
      remote === undefined ? undefined : { name: remote, address: pushAddressOf(this.top, remote) };
    // The last landing of a run that was killed may still be under way.
    const deadline = Date.now() + LOCK_PATIENCE_MS;
    while (statOf(join(repository.directory, "index.lock")) && Date.now() < deadline) sleepSync(20);
  }

  /** Jobs start from the last commit and replace files in this work tree, so they would miss or endanger other changes. */
  requireClean(project: Project, plans: readonly LoadedPlan[]): void {
    const own = [project.own, ...plans.map(({ real }) => real)];
    const isOwn = (path: string) =>
      own.some((place) => isInside(place, join(this.top, path))) &&
      !path.includes(".loopfile/schemas/");
    const dirty = statusLinesOf(this.top, []).flatMap((line) =>
      line.startsWith("??") && !isOwn(line.slice(3)) ? [] : line.slice(3),
    );
    const needed = [settingsFile(project), ...plans.map(({ real }) => real)]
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

  /** Takes in what the remote has gained, and gives the newest commit. */
  tip(): string {
    if (branchOf(this.#repository) !== this.name)
      throw invalid(
        "store-error",
        `${this.name} is no longer checked out, so nothing can land on it. Check it out, and run again.`,
      );
    const local = git(this.top, ["rev-parse", "HEAD"]);
    const reach = (args: string[]) => git(this.top, args, { timeout: NETWORK_MS });
    const remote =
      this.#remote && fetchRef(this.top, this.#remote.address, `refs/heads/${this.name}`, reach);
    if (!remote || isAncestor(this.top, remote, local)) return local;
    this.#forward(remote);
    return remote;
  }

  /** Moves the branch from `tip` to a commit on top of it. False when another has moved it first. */
  async advance(tip: string, commit: string, signal: AbortSignal): Promise<boolean> {
    if (branchOf(this.#repository) !== this.name || commitOf(this.top, "HEAD") !== tip)
      return false;
    if (this.#remote) {
      const refspec = `${commit}:refs/heads/${this.name}`;
      const { ending, how, output } = await gitWithHooks(
        this.top,
        ["push", "--porcelain", "--no-follow-tags", this.#remote.name, refspec],
        AbortSignal.any([signal, AbortSignal.timeout(NETWORK_MS)]),
      );
      signal.throwIfAborted();
      if (ending !== "passed" && isLostRace(output)) return false;
      if (ending !== "passed")
        throw invalid(
          "store-error",
          `The push to ${this.#remote.name} failed: ${oneLine(output) || how}`,
        );
    }
    this.#forward(commit);
    return true;
  }

  #forward(commit: string): void {
    let error = moveBranch(this.top, commit);
    // An editor's own look at the repository holds the index for a moment.
    for (let tries = 0; error?.includes("index.lock") && tries < 20; tries++) {
      sleepSync(100);
      error = moveBranch(this.top, commit);
    }
    if (error !== undefined)
      throw invalid(
        "store-error",
        `${this.name} cannot be moved forwards. No work is lost; clear the way, and run again. Git says: ${error}`,
      );
  }
}
