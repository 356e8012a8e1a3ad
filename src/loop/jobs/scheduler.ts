import { renewLease } from "../../actions/claim.ts";
import { formatDuration } from "../../checker/base/time.ts";
import { listOf } from "../../checker/base/words.ts";
import { type Ending, isClosed } from "../../checker/model/state.ts";
import { RunStop } from "../../snapshot/branch.ts";
import { loadAll } from "../../store/load.ts";
import { PlanChange } from "../../store/plan-change.ts";
import type { SharedState } from "../../store/shared-state.ts";
import { targetsOf } from "../../store/targets.ts";
import { transact } from "../../store/transaction.ts";
import { sleepUntil } from "../../system/environment.ts";
import { attempt } from "../../system/files.ts";
import type { Driver } from "../driver.ts";
import type { Effect, EndedJob, JobsSeen, Look, Observation } from "../machine/moves.ts";
import { type Claim, findClaimed, keyOf, renewalIntervalOf } from "../run/claims.ts";
import { lostProof, POLL_MS } from "../run/effects.ts";
import { clearKilledRuns } from "../run/orphans.ts";
import { lookAt } from "../situation.ts";
import type { Crew } from "./crew.ts";
import { Job } from "./job.ts";
import { checkUsersTree } from "./last-check.ts";
import { isInOrder } from "./order.ts";
import { commitPlanChanges, hasPlanChanges } from "./persons-changes.ts";
import { pickTask } from "./picker.ts";

interface RunningJob {
  claim: Claim;
  ended: Promise<void>;
}

/** Carries out the loop machine's effects for `run --jobs`: it starts jobs, and says how they end. */
export class Scheduler {
  readonly reasons: string[] = [];
  readonly #crew: Crew;
  readonly #running = new Set<RunningJob>();
  /** Jobs that have ended, until the machine has been told. */
  #ended: EndedJob[] = [];
  /** Tasks whose block could not be recorded. */
  readonly #givenUp = new Set<string>();
  readonly #abandon = new AbortController();
  /** The first error of a job. It ends the run once the jobs in flight have ended. */
  #error: unknown;
  #landings: Promise<unknown> = Promise.resolve();
  /** The commits on which every check has passed: in a job, and then in the user's own work tree. */
  #recheckedInJob: string | undefined;
  #rechecked: string | undefined;
  #isWaiting = false;

  constructor(parts: Omit<Crew, "inQueue" | "failures">) {
    this.#crew = {
      ...parts,
      signal: AbortSignal.any([parts.signal, this.#abandon.signal]),
      inQueue: (land) => this.#inQueue(land),
      failures: new Map(),
    };
  }

  async driveWith(driver: Driver): Promise<Ending> {
    this.#noteOrder();
    const interval = renewalIntervalOf(this.#crew.options.lease);
    const renewal = setInterval(() => this.#renewLeases(), interval);
    const shell = { look: () => this.#look(), perform: (effect: Effect) => this.#perform(effect) };
    try {
      return await driver.drive(shell, this.#jobs());
    } catch (error) {
      this.#abandon.abort();
      throw error;
    } finally {
      await this.#allEnded();
      clearInterval(renewal);
    }
  }

  get #claims(): Claim[] {
    return [...this.#running].map(({ claim }) => claim);
  }

  #allEnded(): Promise<unknown> {
    return Promise.all([...this.#running].map(({ ended }) => ended));
  }

  #inQueue<Result>(land: () => Promise<Result>): Promise<Result> {
    const landed = this.#landings.then(land);
    this.#landings = landed.catch(() => {});
    return landed;
  }

  #noteOrder(): void {
    const { options, watcher, reporter } = this.#crew;
    if (options.unordered || options.jobs === 1) return;
    const ordered = watcher.observe().answer.loaded.filter(({ plan }) => isInOrder(plan));
    if (ordered.length === 0) return;
    reporter.note(
      `${listOf(ordered.map(({ path }) => path))} states no dependencies, so it runs in order, except for tasks marked [P] or of one parallel_group. --unordered lifts that.`,
    );
  }

  #jobs(hasStarted?: boolean): JobsSeen {
    const ended = this.#ended;
    this.#ended = [];
    return { kind: "jobs", running: this.#running.size, ended, hasStarted };
  }

  async #look(): Promise<Look> {
    const { branch, watcher, signal } = this.#crew;
    await this.#takeInPlanChanges();
    await branch.pull(signal);
    const tip = branch.tip();
    const situation = watcher.observe();
    const { answer } = situation;
    const holds = answer.decision.planDecisions.flatMap(({ holds }) => [...holds.values()]);
    const look = lookAt(situation, Date.now());
    const shared = () => answer.sharedStateOf(watcher.scope.project);
    return {
      ...look,
      canStartJob: look.next?.action === "work" && this.#pick(shared()) !== undefined,
      isHeld: holds.some(({ verdict }) => verdict === "waiting"),
      isTipRechecked: this.#rechecked === tip,
    };
  }

  async #perform(effect: Effect): Promise<Observation | undefined> {
    this.#crew.signal.throwIfAborted();
    if (this.#error !== undefined) {
      await this.#allEnded();
      throw this.#error;
    }
    switch (effect.kind) {
      case "start-job":
        return this.#jobs(await this.#startTask());
      case "recheck":
        await this.#recheck();
        return this.#jobs();
      case "await-job":
        await this.#awaitJob(effect.hasRoom);
        return this.#jobs();
      case "wait":
        return this.#waitForOthers();
      case "give-up":
        throw lostProof();
      default:
        return undefined;
    }
  }

  /** Runs every check on the newest commit: in a job, unless the last landing has, and then here. */
  async #recheck(): Promise<void> {
    const { branch } = this.#crew;
    if (this.#recheckedInJob !== branch.tip()) await this.#runJob(undefined);
    const tip = branch.tip();
    if (this.#recheckedInJob !== tip) return;
    const failure = await checkUsersTree(this.#crew);
    if (failure) throw new RunStop(failure);
    this.#rechecked = tip;
  }

  /** Only a change waits for the landing that is under way. */
  async #takeInPlanChanges(): Promise<void> {
    if (hasPlanChanges(this.#crew)) await this.#inQueue(() => commitPlanChanges(this.#crew));
  }

  async #awaitJob(hasRoom: boolean): Promise<void> {
    const endings = [...this.#running].map(({ ended }) => ended);
    const woken = new AbortController();
    const signal = AbortSignal.any([this.#crew.signal, woken.signal]);
    if (hasRoom) endings.push(sleepUntil(Date.now() + 4 * POLL_MS, signal).catch(() => {}));
    if (this.#ended.length === 0 && this.#running.size > 0) await Promise.race(endings);
    woken.abort();
  }

  async #waitForOthers(): Promise<undefined> {
    const { reporter, options, watcher, signal } = this.#crew;
    if (!this.#isWaiting)
      reporter.note(`Waiting, for at most ${formatDuration(options.maxWait)}, for other workers.`);
    this.#isWaiting = true;
    for (const { message } of clearKilledRuns(watcher.scope.project, watcher.scope.call))
      reporter.note(message);
    await sleepUntil(Date.now() + POLL_MS, signal);
  }

  #pick(shared: SharedState): Claim | undefined {
    const { unordered, nonStop } = this.#crew.options;
    const rules = { unordered, nonStop, running: this.#claims, givenUp: this.#givenUp };
    return pickTask(this.#crew.watcher.scope, shared, rules);
  }

  /** Takes only a lease on the task. The plan itself changes when the task lands. */
  async #startTask(): Promise<boolean> {
    const { watcher, options, branch, signal } = this.#crew;
    const { project, call } = watcher.scope;
    await this.#takeInPlanChanges();
    if (options.push) await this.#inQueue(() => branch.pull(signal));
    const claim = transact(project, call, (transaction) => {
      const picked = this.#pick(transaction.shared);
      if (picked)
        new PlanChange(transaction, picked.loaded, call).lease(picked.task, options.lease);
      return picked;
    });
    if (!claim) return false;
    this.#isWaiting = false;
    this.#start(claim);
    // The job that has just started gets its turn before the next one is prepared.
    await sleepUntil(0, signal);
    return true;
  }

  #start(claim: Claim): void {
    const ended = this.#runJob(claim).catch((error) => {
      this.#error ??= error;
    });
    const job: RunningJob = { claim, ended: ended.then(() => void this.#running.delete(job)) };
    this.#running.add(job);
  }

  async #runJob(claim: Claim | undefined): Promise<void> {
    try {
      const result = await new Job(this.#crew, claim).run();
      const { ending, landed = [], madeNoProgress = false, reason, planFailure } = result;
      this.#recheckedInJob = result.recheckedCommit ?? this.#recheckedInJob;
      this.#crew.reporter.addFinished(landed);
      if (reason) this.reasons.push(reason);
      if (reason && claim) this.#givenUp.add(keyOf(claim));
      if (planFailure) this.reasons.push(planFailure);
      const isPlanFailing = planFailure !== undefined;
      this.#ended.push({ task: claim && keyOf(claim), ending, madeNoProgress, isPlanFailing });
    } finally {
      if (claim) this.#release(claim);
    }
  }

  #release(claim: Claim): void {
    const { paths, project, call } = this.#crew.watcher.scope;
    // Without --push, other machines never see the commit, so they are told what became of the task.
    const mustTell = call.remote !== undefined && !this.#crew.options.push;
    const now = mustTell ? findClaimed(claim, loadAll(targetsOf(paths, call), call)) : undefined;
    transact(project, call, (transaction) => {
      const change = new PlanChange(transaction, claim.loaded, call);
      if (now && (isClosed(now.task.state) || now.task.state === "blocked"))
        change.conclude(now.task);
      else change.dropLease(claim.task);
    });
  }

  #renewLeases(): void {
    const { watcher, options } = this.#crew;
    for (const { loaded, id } of this.#claims)
      attempt(() => renewLease(loaded, id, watcher.scope.call, options.lease));
  }
}
