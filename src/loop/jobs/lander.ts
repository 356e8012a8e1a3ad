import { join } from "node:path";
import { changeTask } from "../../actions/change.ts";
import { LoopfileError } from "../../checker/base/errors.ts";
import { listOf } from "../../checker/base/words.ts";
import { isClosed } from "../../checker/model/state.ts";
import { judgeKindOf } from "../../guard/originals/kinds.ts";
import { applyWork } from "../../merge/landing.ts";
import { Bookkeeping } from "../../store/bookkeeping.ts";
import type { LoadedPlan } from "../../store/load.ts";
import { logFileOf } from "../../store/log.ts";
import { entriesOf, pathFrom, statOf } from "../../system/files.ts";
import { git, gitOnPaths } from "../../system/git.ts";
import { includeInSparseCheckout } from "../../system/git-checkouts.ts";
import { commitWithHooks } from "../../system/git-commit.ts";
import { changesBetween, pathsOf } from "../../system/git-trees.ts";
import { type Claim, findClaimed } from "../run/claims.ts";
import { subjectLine } from "../run/committer.ts";
import { InTheWay } from "./branch.ts";
import type { Crew, JobResult, Setback } from "./crew.ts";
import { type JobScope, plansIn, prove, strayingOf, weakeningSince } from "./landing-checks.ts";
import { commitPlanChanges, hasPlanChanges } from "./persons-changes.ts";
import type { JobWorktree } from "./worktree.ts";

/** How often a landing starts over because another has moved the branch first. */
const MOST_RACES = 100;

/** What one landing is to do on the tip of the branch, where `before` are the plans. */
interface Landing {
  /** Stages the work. Gives a result if there is nothing to check or to commit. */
  stage(tip: string, before: LoadedPlan[]): Promise<JobResult | Setback | undefined>;
  check(before: LoadedPlan[]): Promise<JobResult | Setback>;
  subject: string;
}

/** Whether a task is still open for work in some plans. A person may have closed or blocked it. */
export function isStillWanted(claim: Claim, plans: readonly LoadedPlan[]): boolean {
  const state = findClaimed(claim, plans)?.task.state;
  return state !== undefined && !isClosed(state) && state !== "blocked";
}

/** Lands what one job has to give: its task's work, a block, or proof. One landing runs at a time. */
export class Lander {
  readonly #crew: Crew;
  readonly #worktree: JobWorktree;
  readonly #scope: JobScope;

  constructor(crew: Crew, worktree: JobWorktree, scope: JobScope) {
    this.#crew = crew;
    this.#worktree = worktree;
    this.#scope = scope;
  }

  /** Stages the saved work on top of the worktree's commit. */
  applyWork(): ReturnType<typeof applyWork> {
    const { folder, work } = this.#worktree;
    if (!work) return undefined;
    const clash = applyWork(folder, work);
    if (this.#crew.branch.isSparse) {
      const written = changesBetween(folder, `${work}^`, work).filter(({ after }) => after);
      includeInSparseCheckout(folder, pathsOf(written));
    }
    if (!clash) this.#worktree.checkOutSubmodules();
    return clash;
  }

  /**
   * `redo` are the files in which the work had to be made again. `setUp` makes again what the setup
   * had made, and gives the cause if that fails.
   */
  landTask(
    claim: Claim,
    redo: readonly string[],
    setUp: () => Promise<string | undefined>,
  ): Promise<JobResult | Setback> {
    const { options, reporter } = this.#crew;
    const scope = this.#scope;
    return this.#land({
      subject: subjectLine(options.subject, reporter.nameOf(claim), claim.task.title),
      stage: async (tip, before) => {
        if (!isStillWanted(claim, before)) return { ending: "no-work" };
        const { unmerged, hasMovedSetup } = this.#worktree.saved;
        if (unmerged.length > 0)
          return { summary: `It left a conflict in ${listOf(unmerged)} unresolved.`, output: "" };
        const summary =
          this.applyWork()?.why ??
          strayingOf(scope, claim, before, redo) ??
          weakeningSince(tip, scope, this.#crew) ??
          (hasMovedSetup ? await setUp() : undefined);
        return summary ? { summary, output: "" } : undefined;
      },
      check: (before) => prove(this.#crew, scope, before, claim),
    });
  }

  async landProof(): Promise<JobResult> {
    const result = await this.#land({
      subject: "Check the finished tasks again",
      stage: async () => undefined,
      check: (before) => prove(this.#crew, this.#scope, before, undefined),
    });
    return "ending" in result ? result : { ending: "blocked", reason: result.summary };
  }

  /** Lands the task as blocked, without its work. */
  async landBlock(claim: Claim, reason: string): Promise<JobResult> {
    const name = this.#crew.reporter.nameOf(claim);
    const result = await this.#land({
      subject: `Block ${name}`,
      stage: async (_tip, before) => {
        const own = findClaimed(claim, before);
        if (!own || !isStillWanted(claim, before)) return { ending: "no-work" };
        changeTask("block", own.id, own.loaded.path, this.#scope.call, { reason, force: true });
        return undefined;
      },
      check: async () => ({ ending: "blocked" }),
    });
    if ("ending" in result) return result;
    return {
      ending: "blocked",
      reason: `${name} is blocked: ${reason} That is not recorded. ${result.summary}`,
    };
  }

  /** Prepares a commit on the tip and moves the branch to it, anew each time that another is first. */
  async #land(landing: Landing): Promise<JobResult | Setback> {
    const { branch, signal } = this.#crew;
    for (let races = 0; races < MOST_RACES; races++) {
      signal.throwIfAborted();
      // A person's change to the plan is noticed just before the branch moves, and ends that try.
      if (races > 0) await commitPlanChanges(this.#crew);
      await branch.pull(signal);
      const tip = branch.tip();
      this.#worktree.reset(tip);
      const before = plansIn(this.#scope);
      const early = await landing.stage(tip, before);
      if (early) return early;
      const { result, commit } = await this.#checkAndCommit(landing, before);
      if (!commit) return withRecheckedCommit(result, tip);
      this.#worktree.note({ landing: commit });
      if (!(await this.#advance(tip, commit))) continue;
      this.#worktree.dropWork();
      this.#noteJudges(tip, commit, before, result);
      return withRecheckedCommit("ending" in result ? { ...result, commit } : result, commit);
    }
    const message = `Others moved ${branch.name} first ${MOST_RACES} times in a row. No work is lost; run again.`;
    throw new LoopfileError("busy", "contention", message);
  }

  #noteJudges(
    tip: string,
    commit: string,
    before: LoadedPlan[],
    result: JobResult | Setback,
  ): void {
    const { folder, project } = this.#scope;
    const bookkeeping = new Bookkeeping(project, before);
    const isJudge = (path: string) => judgeKindOf(path) !== undefined && !bookkeeping.has(path);
    const landed = ("ending" in result && result.landed) || [];
    if (pathsOf(changesBetween(folder, tip, commit)).some(isJudge))
      this.#crew.watcher.noteLandedJudges(before, landed);
  }

  async #advance(tip: string, commit: string): Promise<boolean> {
    const { branch, signal } = this.#crew;
    // A person who has changed the plan during the checks may have cancelled this very task.
    if (hasPlanChanges(this.#crew)) return false;
    try {
      return await branch.advance(tip, commit, signal);
    } catch (error) {
      if (error instanceof InTheWay && hasPlanChanges(this.#crew)) return false;
      throw error;
    }
  }

  /** Gives no commit if the checks or a hook refuse the work, or there is nothing to commit. */
  async #checkAndCommit(
    landing: Landing,
    before: LoadedPlan[],
  ): Promise<{ result: JobResult | Setback; commit?: string }> {
    const { branch, signal } = this.#crew;
    const { folder } = this.#worktree;
    let result = await landing.check(before);
    if (!("ending" in result)) return { result };
    this.#stageRecords(before);
    const checked = git(folder, ["write-tree"]);
    const idsOfHead = () => git(folder, ["rev-parse", "HEAD", "HEAD^{tree}"]).split("\n");
    if (checked === idsOfHead()[1]) return { result };

    const refusal = await commitWithHooks(folder, landing.subject, { signal, hooks: branch.hooks });
    signal.throwIfAborted();
    if (refusal) return { result: { summary: `Its commit was refused: ${refusal}`, output: "" } };
    const [commit = "", tree = ""] = idsOfHead();
    const bookkeeping = new Bookkeeping(this.#scope.project, before);
    if (changesBetween(folder, checked, tree).every(({ path }) => bookkeeping.has(path)))
      return { result, commit };

    // A hook has rewritten files, as a formatter does, so what it made is checked in turn.
    this.#worktree.reset(commit);
    result = await landing.check(before);
    if (!("ending" in result))
      return { result: { ...result, summary: `A commit hook has changed it. ${result.summary}` } };
    this.#stageRecords(before);
    const failure = await commitWithHooks(folder, landing.subject, {
      signal,
      hooks: null,
      amends: true,
    });
    signal.throwIfAborted();
    if (failure) return { result: { summary: `Its commit was refused: ${failure}`, output: "" } };
    return { result, commit: git(folder, ["rev-parse", "HEAD"]) };
  }

  /** Only the plans and their records: what the checks have left lying about is no part of the work. */
  #stageRecords(plans: readonly LoadedPlan[]): void {
    const { folder, project } = this.#scope;
    const records = ["receipts", "states"].map((name) => join(project.own, name));
    const files = [
      ...records.filter((path) => entriesOf(path).length > 0),
      ...plans.map(({ real }) => real),
      ...plans.filter(({ format }) => format?.logFile).map(logFileOf),
    ];
    const paths = files.filter(statOf).map((path) => pathFrom(folder, path));
    gitOnPaths(folder, ["add", "--all", "--force"], paths);
  }
}

function withRecheckedCommit(result: JobResult | Setback, commit: string): JobResult | Setback {
  return "ending" in result && result.isRechecked ? { ...result, recheckedCommit: commit } : result;
}
