import { join } from "node:path";
import { changeTask } from "../../actions/change.ts";
import { verifyTasks } from "../../actions/verify.ts";
import { faultLines, hasErrors } from "../../checker/base/diagnostic.ts";
import { LoopfileError } from "../../checker/base/errors.ts";
import { clip, listOf, sentence } from "../../checker/base/words.ts";
import { covers } from "../../checker/model/claims.ts";
import { faultsOf } from "../../checker/model/decide.ts";
import { findAgain } from "../../checker/model/identity.ts";
import type { Task } from "../../checker/model/plan.ts";
import { progressOf, progressTowards } from "../../checker/model/progress.ts";
import { isClosed } from "../../checker/model/state.ts";
import { combine, differencesIn } from "../../merge/landing.ts";
import { Bookkeeping } from "../../store/bookkeeping.ts";
import type { Call } from "../../store/call.ts";
import { claimedPaths } from "../../store/constraints.ts";
import { type LoadedPlan, loadAll } from "../../store/load.ts";
import { logFileOf } from "../../store/log.ts";
import { PlanChange } from "../../store/plan-change.ts";
import { needsProof } from "../../store/receipts.ts";
import { type Project, projectOf } from "../../store/root.ts";
import { loadValid, scopeOf } from "../../store/select.ts";
import { targetsOf } from "../../store/targets.ts";
import { transact } from "../../store/transaction.ts";
import { entriesOf, pathFrom, statOf } from "../../system/files.ts";
import { changedPaths, git, gitOnPaths, treeEntries, tryGit } from "../../system/git.ts";
import { commitWithHooks } from "../../system/git-commit.ts";
import { type Claim, findClaimed, keyOf } from "../run/claims.ts";
import { subjectLine } from "../run/task-files.ts";
import type { Crew, JobResult, Setback } from "./crew.ts";
import type { JobWorktree } from "./worktree.ts";

/** How often a landing starts over because another has moved the branch first. */
const MOST_RACES = 100;

/** Lands what one job has to give: its task's work, a block, or proof. */
export class Lander {
  readonly #crew: Crew;
  readonly #worktree: JobWorktree;
  readonly #paths: readonly string[];
  readonly #call: Call;
  readonly #project: Project;

  constructor(crew: Crew, worktree: JobWorktree, paths: readonly string[], call: Call) {
    this.#crew = crew;
    this.#worktree = worktree;
    this.#paths = paths;
    this.#call = call;
    this.#project = projectOf(call);
  }

  /** Puts saved work on top of the files. Where it conflicts, the files stay as they are, and it gives the cause. */
  bringBack(plans: readonly LoadedPlan[]): Setback | undefined {
    const { folder, work } = this.#worktree;
    const clash = work ? combine(folder, work, { squash: true }) : undefined;
    // A plan that the work has broken could not be worked on.
    const isBroken =
      work &&
      hasErrors(
        faultsOf(
          this.#load().map(({ plan }) => plan),
          { toleratesDoubts: true },
        ),
      );
    const dropped = [
      ...(clash?.paths ?? []),
      ...(isBroken ? plans.map(({ real }) => pathFrom(folder, real)) : []),
    ];
    const known = new Set(
      dropped.length > 0 ? treeEntries(folder, "HEAD").map(({ name }) => name) : [],
    );
    gitOnPaths(
      folder,
      ["rm", "--quiet", "--force", "--ignore-unmatch"],
      dropped.filter((path) => !known.has(path)),
    );
    gitOnPaths(
      folder,
      ["restore", "--source=HEAD", "--staged", "--worktree"],
      dropped.filter((path) => known.has(path)),
    );
    if (!clash) return undefined;
    const literal = clash.paths.slice(0, 50).map((path) => `:(literal)${path}`);
    return {
      summary: `Your work conflicts with what others have landed: ${clash.why} Those files now have their version, and the rest has yours. Make your change to them again. "git diff HEAD...${work}" shows it.`,
      output: clip(
        tryGit(folder, ["diff", "--no-color", "--no-ext-diff", `HEAD...${work}`, "--", ...literal])
          .text,
        2000,
      ),
      conflicts: clash.paths.filter((path) => !this.#isBookkeeping(path, plans)),
    };
  }

  /** `redo` are the files in which the work had to be made again. */
  landTask(claim: Claim, name: string, redo: readonly string[]): Promise<JobResult | Setback> {
    return this.#land<JobResult | Setback>(
      async (tip, before) => {
        if (findClaimed(claim, before)?.task?.state === "done")
          return { result: { ending: "no-work" } };
        const clash = combine(this.#worktree.folder, this.#worktree.work as string, {
          squash: true,
        });
        const summary =
          clash?.why ?? this.#heldBecause(claim, before, redo) ?? this.#weakenedBecause(tip);
        if (summary) return { result: { summary, output: "" } };
        const proved = await this.#prove(before, claim);
        return {
          result: proved,
          subject:
            "ending" in proved &&
            subjectLine(this.#crew.options.subject, name, claim.task?.title ?? ""),
        };
      },
      (summary) => ({ summary, output: "" }),
    );
  }

  landProof(): Promise<JobResult> {
    return this.#land<JobResult>(
      async (_tip, before) => {
        const proved = await this.#prove(before, undefined);
        return {
          result: "ending" in proved ? proved : { ending: "blocked", reason: proved.summary },
          subject: "Check the finished tasks again",
        };
      },
      (reason) => ({ ending: "blocked", reason }),
    );
  }

  /** Lands the task as blocked, without its work. Gives the cause in words if that cannot be committed. */
  landBlock(claim: Claim, name: string, why: string): Promise<string | undefined> {
    const worktree = this.#worktree;
    worktree.save();
    const changed = worktree.work
      ? changedPaths(worktree.folder, `${this.#crew.branch.tip()}...${worktree.work}`)
      : [];
    const plans = changed.length > 0 ? this.#load() : [];
    const hasWork = changed.some((path) => !this.#isBookkeeping(path, plans));
    const reason = hasWork
      ? `${sentence(why)} Its work is on the branch ${worktree.keepWork(name)}.`
      : why;
    worktree.dropWork();
    return this.#land<string | undefined>(
      async (_tip, before) => {
        const own = findClaimed(claim, before);
        if (!own?.task || isClosed(own.task.state)) return { result: undefined };
        changeTask("block", own.id, own.loaded.path, this.#call, { reason, force: true });
        return { result: undefined, subject: `Block ${name}` };
      },
      (failure) => `${name} is blocked: ${reason} That is not recorded. ${failure}`,
    );
  }

  /** Prepares a commit on the tip and moves the branch to it, anew each time that another is first. No subject, no commit. */
  async #land<Result>(
    prepare: (
      tip: string,
      before: LoadedPlan[],
    ) => Promise<{ result: Result; subject?: string | false }>,
    refusal: (why: string) => Result,
  ): Promise<Result> {
    const { branch, signal } = this.#crew;
    const worktree = this.#worktree;
    const { folder } = worktree;
    for (let races = 0; races < MOST_RACES; races++) {
      signal.throwIfAborted();
      const tip = branch.tip();
      worktree.reset(tip);
      const before = this.#load();
      const { result, subject } = await prepare(tip, before);
      if (!subject) return result;
      // What the checks have left lying about is no part of the work.
      const records = ["receipts", "states"].map((name) => join(this.#project.own, name));
      const logs = before.filter(({ format }) => format?.logFile).map(logFileOf);
      const own = [
        ...records.filter((path) => entriesOf(path).length > 0),
        ...before.map(({ real }) => real),
        ...logs,
      ].filter(statOf);
      gitOnPaths(
        folder,
        ["add", "--all", "--force"],
        own.map((path) => pathFrom(folder, path)),
      );
      if (tryGit(folder, ["diff", "--cached", "--quiet"]).ok) return result;
      const refused = await commitWithHooks(folder, subject, signal);
      signal.throwIfAborted();
      if (refused) return refusal(`Its commit was refused: ${refused}`);
      const commit = git(folder, ["rev-parse", "HEAD"]);
      worktree.note({ landing: commit });
      if (!(await branch.advance(tip, commit, signal))) continue;
      worktree.dropWork();
      return result;
    }
    throw new LoopfileError(
      "busy",
      "contention",
      `Others moved ${branch.name} first ${MOST_RACES} times in a row. No work is lost; run again.`,
    );
  }

  #load(): LoadedPlan[] {
    return loadAll(targetsOf(this.#paths, this.#call), this.#call);
  }

  #isBookkeeping(path: string, plans: readonly LoadedPlan[]): boolean {
    return new Bookkeeping(this.#project, plans).has(path);
  }

  #heldBecause(
    { task }: Claim,
    plans: readonly LoadedPlan[],
    redo: readonly string[],
  ): string | undefined {
    const { folder } = this.#worktree;
    const allowed = claimedPaths(task).map((path) =>
      pathFrom(folder, join(this.#project.root, path)),
    );
    if (allowed.length + redo.length === 0) return undefined;
    const changed = changedPaths(folder, "--cached").filter(
      (path) => !this.#isBookkeeping(path, plans),
    );
    const outside =
      allowed.length > 0
        ? changed.filter((path) => !allowed.some((claim) => covers(claim, path.normalize("NFC"))))
        : [];
    if (outside.length > 0) return `It changes ${listOf(outside)}, outside the task's paths.`;
    const lost = redo.filter((path) => !changed.includes(path));
    return lost.length > 0
      ? `Its change to ${listOf(lost)} conflicted, and was not made again.`
      : undefined;
  }

  #weakenedBecause(tip: string): string | undefined {
    const found = differencesIn(this.#call.cwd, tip, this.#paths, this.#call);
    return faultLines(
      found.filter(({ severity, code }) => severity === "error" || code === "task-cancelled"),
    )[0];
  }

  /** Checks the tasks that the files newly call done. Once none is open it checks them all, and reopens what fails. */
  async #prove(
    before: readonly LoadedPlan[],
    claim: Claim | undefined,
  ): Promise<JobResult | Setback> {
    const { options, signal, reporter } = this.#crew;
    const call = { ...this.#call, trusts: this.#crew.watcher.scope.call.trusts } as Call;
    const checking = { timeout: options.checkTimeout, signal, reopen: true };
    const wasDone = new Set(
      before.flatMap((loaded) =>
        loaded.plan.tasks.flatMap(({ id, state }) =>
          state === "done" ? keyOf({ loaded, id }) : [],
        ),
      ),
    );
    const isNew = (loaded: LoadedPlan, task: Task) => !wasDone.has(keyOf({ loaded, id: task.id }));
    const own = claim && findClaimed(claim, this.#load());
    if (claim && own?.task?.state !== "done")
      return { summary: "The task is not done in it.", output: "" };
    const settled = await verifyTasks(this.#paths, call, {
      ...checking,
      settles: (loaded, task) => isNew(loaded, task) || needsProof(loaded, task, call),
    });
    const failure = settled.results.find(
      ({ loaded, task }) => own && keyOf({ loaded, id: task.id }) === keyOf(own),
    )?.failure;
    if (failure) return failure;

    const { focus } = this.#crew.watcher.scope.call;
    const isLast = this.#load().every(
      ({ plan }) => progressTowards(plan.tasks, focus && findAgain([focus], plan)[0]).open === 0,
    );
    const final = isLast ? await verifyTasks(this.#paths, call, checking) : undefined;
    for (const { loaded, task, failure } of [...settled.results, ...(final?.results ?? [])])
      if (failure) this.#crew.failures.set(keyOf({ loaded, id: task.id }), failure);
    const broken = final?.results.find(
      (each) => each.failure && (each.failure.isPlanWide || (own && each.task.id === own.id)),
    )?.failure;
    if (broken && claim) return broken;
    reporter.reopenings([
      ...settled.verification.diagnostics,
      ...(final?.verification.diagnostics ?? []),
    ]);
    for (const { plan, path } of final ? this.#load() : [])
      if (plan.status === "active" && progressOf(plan.tasks).open === 0) closeByPath(path, call);
    const landed = settled.results.flatMap(({ loaded, task, failure }) =>
      failure ? [] : { loaded, id: task.id, task },
    );
    return { ending: "done", landed, isRechecked: final?.verification.valid === true };
  }
}

function closeByPath(path: string, call: Call): void {
  const { targets, project } = scopeOf([path], call);
  transact(project, call, (transaction) => {
    const change = new PlanChange(
      transaction,
      loadValid(targets, call, "doubts")[0] as LoadedPlan,
      call,
    );
    change.settleStatus();
    change.save();
  });
}
