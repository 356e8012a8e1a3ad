import { mkdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { changeTask } from "../../actions/change.ts";
import { faultLines } from "../../checker/base/diagnostic.ts";
import { invalid } from "../../checker/base/errors.ts";
import { fileNameOf, listOf, sentence } from "../../checker/base/words.ts";
import {
  type Baseline,
  keepBaseline,
  provingCall,
  startingBaseline,
} from "../../guard/baseline.ts";
import { isBuildOutput } from "../../snapshot/file-kinds.ts";
import { heldBackWarnings } from "../../snapshot/task-work.ts";
import { Bookkeeping } from "../../store/bookkeeping.ts";
import type { LoadedPlan } from "../../store/load.ts";
import { PlanChange } from "../../store/plan-change.ts";
import { WHOLE_PLAN } from "../../store/records.ts";
import { projectOf } from "../../store/root.ts";
import { loadValid } from "../../store/select.ts";
import { targetsOf } from "../../store/targets.ts";
import { prepareStateFolder, transact } from "../../store/transaction.ts";
import { isInside, pathFrom, realPath, statOf } from "../../system/files.ts";
import { finderWithin } from "../../system/git-paths.ts";
import { changesBetween, pathsOf } from "../../system/git-trees.ts";
import { runShell } from "../../system/shell.ts";
import { Driver } from "../driver.ts";
import { begunAt } from "../keeping.ts";
import { jobPolicy } from "../machine/policy.ts";
import type { Attempt } from "../machine/state.ts";
import { type Claim, findClaimed, keyOf } from "../run/claims.ts";
import { RunEffects } from "../run/effects.ts";
import { Prover } from "../run/proving.ts";
import { passedOrNone, Reporter } from "../run/reporter.ts";
import { pathsFromTop } from "../run/task-files.ts";
import { noteFacts, noteLanding, noteStart, shareNotes } from "../run/task-notes.ts";
import { Watcher } from "../run/watcher.ts";
import type { LoopScope, Situation } from "../situation.ts";
import type { Crew, JobResult, Setback } from "./crew.ts";
import { isStillWanted, Lander } from "./lander.ts";
import { type JobScope, plansIn } from "./landing-checks.ts";
import { bringWorkBack, shareLessons } from "./resume.ts";
import { linkWorkspacePackages } from "./workspace-links.ts";
import { JobWorktree } from "./worktree.ts";

const SETUP_MS = 3_600_000;
const MOST_NAMED = 5;

/** One task from its worktree to the branch. Without a task, it only proves and closes what is there. */
export class Job {
  readonly #crew: Crew;
  readonly #claim: Claim | undefined;
  readonly #name: string;
  readonly #worktree: JobWorktree;
  readonly #scope: JobScope;
  readonly #lander: Lander;
  /** The commit that the agent works on. */
  #start: string;
  /** How the task's checks stood before its first turn. */
  #probed: Pick<Attempt, "failedBefore" | "passing"> | undefined;
  #lastTurn: number | undefined;

  constructor(crew: Crew, claim: Claim | undefined) {
    const { branch, watcher, reporter } = crew;
    const { project, call, paths } = watcher.scope;
    this.#crew = crew;
    this.#claim = claim;
    this.#name = claim ? reporter.nameOf(claim) : "";
    this.#start = branch.tip();
    const name = claim ? fileNameOf(keyOf(claim)) : "final-check";
    const taskPaths = claim ? pathsFromTop(branch.top, claim) : [];
    this.#worktree = JobWorktree.open(project, branch, name, this.#start, taskPaths);

    const { folder } = this.#worktree;
    const inWorktree = (path: string) => join(folder, pathFrom(branch.top, realPath(path)));
    const cwd = inWorktree(isInside(project.root, realPath(call.cwd)) ? call.cwd : project.root);
    prepareStateFolder(join(inWorktree(project.root), ".loopfile"));
    mkdirSync(cwd, { recursive: true });
    this.#scope = {
      folder,
      project: projectOf({ cwd }),
      paths: paths.map((path) => pathFrom(cwd, inWorktree(resolve(call.cwd, path)))),
      call: { ...call, cwd, remote: undefined, focus: undefined, baseline: undefined },
    };
    this.#lander = new Lander(crew, this.#worktree, this.#scope);
  }

  async run(): Promise<JobResult> {
    try {
      await this.#prepare();
      if (this.#claim) return await this.#carryOut(this.#claim);
      return await this.#crew.inQueue(() => this.#lander.landProof());
    } finally {
      this.#worktree.close();
    }
  }

  async #prepare(): Promise<void> {
    const { options, branch } = this.#crew;
    this.#worktree.checkOutSubmodules();
    if (!options.setup)
      linkWorkspacePackages(
        branch.top,
        this.#crew.watcher.scope.project.root,
        this.#worktree.folder,
      );
    // Only these two put other files into a new worktree.
    if (!options.setup && !statOf(join(branch.hooks, "post-checkout"))) return;
    const failure = await this.#runSetup();
    if (failure) throw invalid("store-error", `No task can start. ${failure}`);
    const { changed, untracked, repositories } = this.#worktree.noteSetUp();
    const left = [...pathsOf(changed), ...untracked, ...repositories];
    if (options.setup && left.length > 0)
      throw invalid(
        "store-error",
        `The --setup command changes ${listOf(left, "and", MOST_NAMED)}, which would land with every task. Have git ignore that.`,
      );
  }

  /** Gives the cause if it fails. */
  async #runSetup(): Promise<string | undefined> {
    const { options, signal } = this.#crew;
    if (!options.setup) return undefined;
    const { ending, how, output } = await runShell({
      command: options.setup,
      cwd: this.#scope.project.root,
      env: { LOOPFILE_TASK: this.#claim?.id },
      timeout: SETUP_MS,
      signal,
    });
    signal.throwIfAborted();
    return ending === "passed" ? undefined : `The --setup command ${how}. ${output}`.trim();
  }

  async #setUpAgain(): Promise<string | undefined> {
    const failure = await this.#runSetup();
    this.#worktree.noteSetUp();
    return failure;
  }

  /** Work that does not land goes back to the agent once. */
  async #carryOut(claim: Claim): Promise<JobResult> {
    const first = await this.#workAndLand(claim, this.#crew.failures.get(keyOf(claim)), false);
    if ("ending" in first) return first;
    this.#reportSetback(claim, first, "open", "It gets one more try.");
    this.#start = this.#crew.branch.tip();
    this.#worktree.reset(this.#start);

    const summary = `Your work did not land, and is here again on top of what others have landed. ${first.summary}`;
    const second = await this.#workAndLand(claim, { ...first, summary }, true);
    if ("ending" in second) return second;
    this.#reportSetback(claim, second, "blocked", "It is blocked.");
    return this.#block(claim, `Its work did not land. ${second.summary}`);
  }

  async #workAndLand(
    claim: Claim,
    setback: Setback | undefined,
    isRetry: boolean,
  ): Promise<JobResult | Setback> {
    const {
      ending,
      reason = "",
      madeNoProgress,
      planFailure,
      conflicts = [],
    } = await this.#work(claim, setback, isRetry);
    if (ending === "blocked" || ending === "invalid")
      return { madeNoProgress, planFailure, ...(await this.#block(claim, reason)) };
    if (ending === "no-work") return this.#withdraw(claim);
    if (ending !== "done") return { ending };

    // This needs no place in the queue, so other jobs can land meanwhile.
    this.#worktree.save();
    const landed = await this.#crew.inQueue(() =>
      this.#lander.landTask(claim, conflicts, () => this.#setUpAgain()),
    );
    if (!("ending" in landed)) return this.#withKeptFiles(landed);
    if (landed.ending === "no-work") return this.#withdraw(claim);
    this.#reportLanding(claim, landed.commit);
    return landed;
  }

  /** Runs the loop on the one task, on top of any work that was saved for it. */
  async #work(
    claim: Claim,
    given: Setback | undefined,
    isRetry: boolean,
  ): Promise<JobResult & Pick<Setback, "conflicts">> {
    const { options, signal } = this.#crew;
    const { paths, project, call } = this.#scope;
    const atStart = loadValid(targetsOf(paths, call), call, "doubts");
    const own = findClaimed(claim, atStart);
    if (!own || !isStillWanted(claim, atStart)) return { ending: "no-work" };
    rmSync(join(project.own, "baselines"), { recursive: true, force: true });
    if (!this.#probed) {
      const prover = new Prover({ timeout: options.checkTimeout, signal });
      const { passed, passing } = await prover.probe(own, { project, call });
      this.#probed = { failedBefore: !passed, passing };
    }
    const baseline = this.#baselineFor(own, atStart);
    const scope = { paths, project, baseline, call: provingCall(call, baseline) };
    if (options.hasJudge) {
      // After a setback the task begins anew, on what others have landed.
      noteFacts(own.loaded, WHOLE_PLAN, { start: undefined }, call);
      noteStart(own, call);
    }

    const clash = bringWorkBack(this.#lander, this.#worktree, this.#scope, atStart);
    const setback = clash ?? given;
    const resumed = findClaimed(claim, plansIn(this.#scope)) ?? own;
    // A run that was stopped may have saved work that only has to land, unless a judge has to see it.
    if (resumed.task.state === "done" && !setback && !options.hasJudge) return { ending: "done" };
    this.#worktree.beginWork(this.#start);
    this.#startTask(resumed, setback);
    shareLessons(claim.loaded, resumed.loaded, call);
    shareNotes(claim, resumed, call);
    const result = await this.#loop(resumed, scope, isRetry);
    shareLessons(resumed.loaded, claim.loaded, call);
    return { ...result, conflicts: clash?.conflicts ?? [] };
  }

  /** As in a plain run, only the files that were there when the run began are protected. */
  #baselineFor(own: Claim, plans: readonly LoadedPlan[]): Baseline {
    const { project, call } = this.#scope;
    const { isHistory } = this.#crew.watcher.scope.call;
    const fresh = startingBaseline(plans, [], call, {
      mayRetire: (loaded) => isHistory?.(loaded) === true,
    });
    const ofRun = this.#crew.watcher.scope.baseline.files.protected;
    const marks = Object.entries(fresh.files.protected).filter(([name]) => name in ofRun);
    const files = { ...fresh.files, protected: Object.fromEntries(marks) };
    const baseline = begunAt(own, { project, call, baseline: { ...fresh, files } });
    transact(project, call, ({ writes }) => keepBaseline(writes, project, baseline));
    return baseline;
  }

  #startTask({ loaded, id, task }: Claim, setback: Setback | undefined): void {
    const { project, call } = this.#scope;
    if (task.state !== "todo") changeTask("reopen", id, loaded.path, call);
    changeTask("start", id, loaded.path, call);
    if (!setback) return;
    transact(project, call, (transaction) =>
      new PlanChange(transaction, loaded, call).writeFailure(task, setback),
    );
  }

  async #loop(claim: Claim, scope: LoopScope, isRetry: boolean): Promise<JobResult> {
    const { history, turns, options } = this.#crew;
    const effects = new RunEffects({
      ...this.#crew,
      watcher: new Watcher(scope, history),
      reporter: new Reporter(history, scope.baseline),
      jobName: this.#name,
    });
    // Work that goes back after a landing gets one turn. All its checks have passed already.
    const lastTry = { failures: options.tries - 1, passing: claim.task.checks.length };
    const attempt = { failures: 0, finishes: 0, ...this.#probed, ...(isRetry && lastTry) };
    const driver = new Driver(jobPolicy(options), { attempts: { [keyOf(claim)]: attempt } }, turns);
    const ending = await effects.driveWith(driver);
    this.#lastTurn = effects.lastTurn?.number ?? this.#lastTurn;

    const last = effects.observe();
    const task = findClaimed(claim, last.answer.loaded)?.task;
    return {
      ending: ending === "done" && task?.state !== "done" ? "blocked" : ending,
      reason:
        faultLines([...last.faults, ...last.cancelled])[0] ?? task?.reason ?? whyUnfinished(last),
      madeNoProgress: driver.state.tasksWithoutProgress.length > 0,
      planFailure: effects.planFailure,
    };
  }

  async #block(claim: Claim, why: string): Promise<JobResult> {
    const reason = [sentence(why), ...this.#keepUnlanded(claim)].join(" ");
    const result = await this.#crew.inQueue(() => this.#lander.landBlock(claim, reason));
    noteFacts(claim.loaded, claim.id, { blockedFor: reason }, this.#crew.watcher.scope.call);
    // A person has closed the task meanwhile, so its plan cannot say where the work is.
    if (result.ending === "no-work")
      this.#crew.warnings.push(`${this.#name} did not land. ${reason}`);
    return result;
  }

  /** For a task that a person has cancelled, blocked or finished while its job ran. */
  #withdraw(claim: Claim): JobResult {
    const state = findClaimed(claim, plansIn(this.#scope))?.task.state ?? "gone";
    const places = this.#keepUnlanded(claim);
    const message = [
      `${this.#name} is ${state} on ${this.#crew.branch.name}, so its work does not land.`,
      ...places,
    ].join(" ");
    if (places.length > 0) this.#crew.warnings.push(message);
    return { ending: "no-work" };
  }

  /** Puts work that will not land where it stays, and says where. */
  #keepUnlanded(claim: Claim): string[] {
    const worktree = this.#worktree;
    worktree.save();
    const { work, folder, kept } = worktree;
    // Paths from the top are the same in the user's work tree as in the job's.
    const bookkeeping = new Bookkeeping(claim.loaded.project, [claim.loaded]);
    const changed = work ? pathsOf(changesBetween(folder, `${work}^`, work)) : [];
    const places: string[] = [];
    if (changed.some((path) => !bookkeeping.has(path))) {
      const savedWork = worktree.keepWork(this.#name);
      noteFacts(claim.loaded, claim.id, { savedWork }, this.#crew.watcher.scope.call);
      places.push(`Its work is on the branch ${savedWork}.`);
    }
    worktree.dropWork();
    const { paths } = kept;
    const retired = kept.retire();
    if (retired)
      places.push(
        `It also made ${listOf(paths, "and", MOST_NAMED)}, kept in ${pathFrom(this.#crew.branch.top, retired)}.`,
      );
    return places;
  }

  /** Checks that fail at a landing may have passed before only with files that no commit holds. */
  #withKeptFiles(setback: Setback): Setback {
    const { paths } = this.#worktree.kept;
    if (paths.length === 0) return setback;
    const hint = `The commit is checked without ${listOf(paths, "and", MOST_NAMED)}, as ignored files, secrets and work in other repositories do not land.`;
    return { ...setback, summary: `${setback.summary} ${hint}` };
  }

  #reportSetback(
    claim: Claim,
    { summary }: Setback,
    outcome: "open" | "blocked",
    outlook: string,
  ): void {
    const message = `${this.#name} did not land. ${summary} ${outlook}`;
    this.#crew.reporter.outcome(claim, { turn: this.#lastTurn, outcome, message });
  }

  #reportLanding(claim: Claim, commit: string | undefined): void {
    const { reporter, branch, warnings, watcher } = this.#crew;
    const { kept, folder, saved } = this.#worktree;
    const message = `${this.#name} is done, and is on ${branch.name}.`;
    reporter.outcome(claim, {
      turn: this.#lastTurn,
      outcome: "done",
      checks: passedOrNone(claim),
      message,
    });
    if (commit) reporter.work(claim, noteLanding(claim, commit, watcher.scope.call));
    warnings.push(...heldBackWarnings(this.#name, saved));

    const unique = kept.dropWhatIsRemade(folder);
    const note = kept.retireLanded(this.#name);
    if (!note) return;
    // What lies where the user has a build of their own is kept too, but is no cause for a warning.
    const isInUsersBuild = finderWithin(branch.ignored.filter(isBuildOutput));
    if (unique.every(isInUsersBuild)) reporter.note(note);
    else warnings.push(note);
  }
}

function whyUnfinished({ answer }: Situation): string {
  const { step } = answer.decision;
  if (step?.action === "verify" && step.task)
    return `The agent marked ${step.task.id} done, which was not its task.`;
  return "The agent left it so that it cannot be finished.";
}
