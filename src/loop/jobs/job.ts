import { mkdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { changeTask } from "../../actions/change.ts";
import { MOST_LESSONS } from "../../actions/prompt-text.ts";
import { faultLines } from "../../checker/base/diagnostic.ts";
import { invalid } from "../../checker/base/errors.ts";
import { fileNameOf, listOf } from "../../checker/base/words.ts";
import { hasChecks } from "../../checker/model/plan.ts";
import { provingCall, startingBaseline } from "../../guard/baseline.ts";
import type { Call } from "../../store/call.ts";
import { type LoadedPlan, loadAll } from "../../store/load.ts";
import { lessonsOf } from "../../store/log.ts";
import { PlanChange } from "../../store/plan-change.ts";
import { projectOf } from "../../store/root.ts";
import { loadValid, scopeOf } from "../../store/select.ts";
import { prepareStateFolder, transact } from "../../store/transaction.ts";
import { isInside, pathFrom, realPath } from "../../system/files.ts";
import { dirtyPaths } from "../../system/git.ts";
import { runShell } from "../../system/shell.ts";
import { jobPolicy } from "../machine/policy.ts";
import { START, TRIES } from "../machine/state.ts";
import { type Claim, findClaimed, keyOf } from "../run/claims.ts";
import { Driver } from "../run/driver.ts";
import { RunEffects } from "../run/effects.ts";
import { Prover } from "../run/proving.ts";
import { Reporter } from "../run/reporter.ts";
import { Watcher } from "../run/watcher.ts";
import type { Crew, JobResult, Setback } from "./crew.ts";
import { Lander } from "./lander.ts";
import { JobWorktree } from "./worktree.ts";

const SETUP_MS = 3_600_000;

/** One task from its worktree to the branch. Without a task, it only proves and closes what is there. */
export class Job {
  readonly #crew: Crew;
  readonly #claim: Claim | undefined;
  readonly #name: string;
  readonly #worktree: JobWorktree;
  readonly #lander: Lander;
  readonly #call: Call;
  readonly #paths: string[];
  #tip: string;
  #failedBefore: boolean | undefined;
  #turn: number | undefined;

  constructor(crew: Crew, claim: Claim | undefined) {
    const { project, call, paths } = crew.watcher.scope;
    this.#crew = crew;
    this.#claim = claim;
    this.#name = claim ? crew.reporter.nameOf(claim) : "";
    this.#tip = crew.branch.tip();
    this.#worktree = JobWorktree.open(
      project,
      crew.branch,
      claim ? fileNameOf(keyOf(claim)) : "final-check",
      this.#tip,
    );
    const there = (path: string) =>
      join(this.#worktree.folder, pathFrom(crew.branch.top, realPath(path)));
    const cwd = there(isInside(project.root, realPath(call.cwd)) ? call.cwd : project.root);
    prepareStateFolder(join(there(project.root), ".loopfile"));
    mkdirSync(cwd, { recursive: true });
    this.#call = { ...call, cwd, remote: undefined, focus: undefined };
    this.#paths = paths.map((path) => pathFrom(cwd, there(resolve(call.cwd, path))));
    this.#lander = new Lander(crew, this.#worktree, this.#paths, this.#call);
  }

  async run(): Promise<JobResult> {
    try {
      await this.#setUp();
      return this.#claim
        ? await this.#carryOut(this.#claim)
        : await this.#crew.inQueue(() => this.#lander.landProof());
    } finally {
      this.#worktree.close();
    }
  }

  async #setUp(): Promise<void> {
    const { options, signal } = this.#crew;
    if (!options.setup) return;
    const { root } = projectOf(this.#call);
    const { ending, how, output } = await runShell({
      command: options.setup,
      cwd: root,
      env: { LOOPFILE_TASK: this.#claim?.id },
      timeout: SETUP_MS,
      signal,
    });
    signal.throwIfAborted();
    if (ending !== "passed")
      throw invalid(
        "store-error",
        `The --setup command ${how}, so no task can start. ${output}`.trim(),
      );
    const left = dirtyPaths(this.#worktree.folder);
    if (left.length > 0)
      throw invalid(
        "store-error",
        `The --setup command changes ${listOf(left, "and", 4)}, which would land with every task. Have git ignore that.`,
      );
  }

  async #carryOut(claim: Claim): Promise<JobResult> {
    const { history } = this.#crew;
    let setback = this.#crew.failures.get(keyOf(claim));
    for (let isRetry = false; ; isRetry = true) {
      const worked = await this.#work(claim, setback, isRetry);
      if (worked.ending === "blocked" || worked.ending === "invalid")
        return {
          madeNoProgress: worked.madeNoProgress === true,
          ...(await this.#block(claim, worked.reason ?? "")),
        };
      if (worked.ending !== "done") return { ending: worked.ending };
      const landed = await this.#crew.inQueue(() =>
        this.#lander.landTask(claim, this.#name, worked.conflicts ?? []),
      );
      const event = { type: "outcome", turn: this.#turn, task: this.#name } as const;
      if ("ending" in landed) {
        const checks = claim.task && hasChecks(claim.loaded.plan, claim.task) ? "passed" : "none";
        history.record({
          ...event,
          outcome: "done",
          checks,
          message: `${this.#name} is done, and is on ${this.#crew.branch.name}.`,
        });
        return landed;
      }
      const message = `${this.#name} did not land. ${landed.summary} ${isRetry ? "It is blocked." : "It gets one more try."}`;
      history.record({ ...event, outcome: isRetry ? "blocked" : "open", message });
      if (isRetry) return this.#block(claim, `Its work did not land. ${landed.summary}`);
      setback = {
        ...landed,
        summary: `Your work did not land, and is here again on top of what others have landed. ${landed.summary}`,
      };
      this.#tip = this.#crew.branch.tip();
      this.#worktree.reset(this.#tip);
    }
  }

  /** Runs the loop on the one task, on top of any work that was saved for it. */
  async #work(
    claim: Claim,
    given: Setback | undefined,
    isRetry: boolean,
  ): Promise<JobResult & Pick<Setback, "conflicts">> {
    const { options, signal, history, turns } = this.#crew;
    const { targets, project } = scopeOf(this.#paths, this.#call);
    const atTip = loadValid(targets, this.#call, "doubts");
    rmSync(join(project.own, "baselines"), { recursive: true, force: true });
    const baseline = startingBaseline(atTip, [], this.#call);
    const scope = {
      paths: this.#paths,
      project,
      baseline,
      call: provingCall(this.#call, baseline.goals),
    };
    const own = findClaimed(claim, atTip);
    if (!own?.task) return { ending: "no-work" };
    const prover = new Prover({ timeout: options.checkTimeout, signal });
    this.#failedBefore ??= !(await prover.probe(own, scope));

    const clash = this.#lander.bringBack(atTip);
    const setback = clash ?? given;
    const now = findClaimed(claim, loadAll(targets, this.#call));
    // A run that was stopped may have saved work that only has to land.
    if (now?.task?.state === "done" && !setback) return { ending: "done" };
    this.#worktree.note({ isUnsaved: true });
    const { loaded, id, task } = now?.task ? now : own;
    if (task?.state !== "todo") changeTask("reopen", id, loaded.path, this.#call);
    changeTask("start", id, loaded.path, this.#call);
    if (setback)
      transact(project, this.#call, (transaction) =>
        new PlanChange(transaction, loaded, this.#call).writeFailure(task, setback),
      );

    shareLessons(claim.loaded, loaded, this.#call);
    const effects = new RunEffects({
      options,
      signal,
      history,
      turns,
      watcher: new Watcher(scope, history),
      reporter: new Reporter(history, baseline),
      jobName: this.#name,
    });
    const attempt = {
      failures: isRetry ? TRIES - 1 : 0,
      finishes: 0,
      failedBefore: this.#failedBefore,
    };
    const attempts = { [keyOf({ loaded, id })]: attempt };
    const driver = new Driver(jobPolicy(options), turns, { ...START, attempts });
    const ending = await effects.driveWith(driver);
    this.#turn = effects.lastTurn?.number ?? this.#turn;
    shareLessons(loaded, claim.loaded, this.#call);
    const last = effects.observe();
    const after = findClaimed(claim, last.answer.loaded)?.task;
    const isUnfinished = ending === "done" && after?.state !== "done";
    const { step } = last.answer.decision;
    const marked = step?.action === "verify" && step.task?.id;
    const reason =
      faultLines([...last.faults, ...last.cancelled])[0] ??
      after?.reason ??
      (marked
        ? `The agent marked ${marked} done, which was not its task.`
        : "The agent left it so that it cannot be finished.");
    const madeNoProgress = driver.state.tasksWithoutProgress.length > 0;
    return {
      ending: isUnfinished ? "blocked" : ending,
      reason,
      madeNoProgress,
      conflicts: clash?.conflicts ?? [],
    };
  }

  async #block(claim: Claim, why: string): Promise<JobResult> {
    const reason = await this.#crew.inQueue(() => this.#lander.landBlock(claim, this.#name, why));
    return { ending: "blocked", ...(reason && { reason }) };
  }
}

/** A job's worktree has a log of its own, unless the format keeps that beside the plan, where it lands with the work. */
function shareLessons(from: LoadedPlan, to: LoadedPlan, call: Call): void {
  const lessons = from.format?.logFile ? [] : lessonsOf(from);
  if (lessons.length === 0) return;
  transact(to.project, call, (transaction) => {
    const change = new PlanChange(transaction, to, call);
    for (const lesson of lessons.slice(-MOST_LESSONS)) change.learn(lesson);
  });
}
