import type { Answer } from "../../actions/ask.ts";
import { changeTask } from "../../actions/change.ts";
import { promptFor } from "../../actions/prompt.ts";
import { invalid, LoopfileError } from "../../checker/base/errors.ts";
import { formatDuration } from "../../checker/base/time.ts";
import { clip, listOf, oneLine } from "../../checker/base/words.ts";
import type { Hold } from "../../checker/model/decide.ts";
import { explain } from "../../checker/model/explain.ts";
import type { Ending } from "../../checker/model/state.ts";
import { constraintsOn } from "../../store/constraints.ts";
import { sleepUntil } from "../../system/environment.ts";
import { withLauncher } from "../launcher.ts";
import type { Effect, Look, Observation, ReviewedTask } from "../machine/moves.ts";
import { type LoopState, madeNoProgress, TRIES } from "../machine/state.ts";
import { promptOfKind } from "../prompts.ts";
import { assess, lookAt, planWarnings, type Situation } from "../situation.ts";
import type { TaskOutcome } from "../types.ts";
import {
  type Claim,
  Claims,
  findClaimed,
  keyOf,
  renewalIntervalOf,
  type Subject,
  subjectOf,
} from "./claims.ts";
import type { Driver } from "./driver.ts";
import { clearKilledRuns } from "./orphans.ts";
import { isStillFresh, markedFinder, Prover } from "./proving.ts";
import { type Outcome, passedOrNone, type Reporter } from "./reporter.ts";
import type { RunParts } from "./session.ts";
import type { TaskFiles } from "./task-files.ts";
import type { Turn } from "./turns.ts";
import type { Watcher } from "./watcher.ts";

export const POLL_MS = 500;

export interface EffectParts extends RunParts {
  watcher: Watcher;
  reporter: Reporter;
  /** With `--commit` or `--set-aside`. */
  files?: TaskFiles | undefined;
  /** In a job: the name of its task. */
  jobName?: string;
}

/** One try at the claimed task. */
interface Try {
  prompt(): string;
  turn?: Turn;
  /** The task as the look after the turn found it, and what holds it now. */
  reviewed?: Claim;
  hold?: Hold | undefined;
}

/** Carries out the loop machine's effects for a run or a job, through the parts that it is given. */
export class RunEffects {
  lastTurn: Turn | undefined;
  readonly #parts: EffectParts;
  readonly #claims: Claims;
  readonly #prover: Prover;
  /** What the last look saw, and what the step after it is about. */
  #seen!: { situation: Situation; subject: Subject };
  #try: Try | undefined;
  #lastSetback: unknown;
  #isWaiting = false;

  constructor(parts: EffectParts) {
    const { options, signal } = parts;
    this.#parts = parts;
    this.#claims = new Claims(options.lease);
    this.#prover = new Prover({
      timeout: options.checkTimeout,
      signal,
      onProgress: options.onOutput,
    });
  }

  async driveWith(driver: Driver): Promise<Ending> {
    const interval = renewalIntervalOf(this.#parts.options.lease);
    const renewal = setInterval(() => this.#renewLease(), interval);
    try {
      return await driver.drive({
        look: () => this.#look(driver.state),
        perform: (effect, state) => this.#performOrNoteSetback(effect, state),
      });
    } finally {
      clearInterval(renewal);
    }
  }

  observe(): Situation {
    return this.#parts.watcher.observe(this.#claimedKey);
  }

  /** Commits what is finished, and gives back every task that the run still holds. */
  async releaseAll(): Promise<void> {
    await this.#parts.files?.commitFinished();
    this.#leaveUnfinished();
    this.#claims.giveBackAll(this.#scope.call);
  }

  endLeases(): void {
    this.#claims.endLeases(this.#scope.call);
  }

  get #scope() {
    return this.#parts.watcher.scope;
  }

  get #claimedKey(): string | undefined {
    return this.#claims.current && keyOf(this.#claims.current);
  }

  #look(state: LoopState): Look {
    this.#parts.signal.throwIfAborted();
    this.#parts.files?.requireUndisturbed();
    const situation = this.observe();
    this.#parts.reporter.warn(planWarnings(situation));
    const { answer } = situation;
    const { step } = answer.decision;
    const subject = step ? subjectOf(answer, step) : this.#seen?.subject;
    this.#seen = { situation, subject };
    const look = lookAt(situation, Date.now(), (each) => keyOf(subjectOf(answer, each)));
    if (look.next && step?.task && step.action === "verify")
      look.next.isMarked = markedFinder(answer, this.#scope.call)(subject.loaded, step.task);
    if (state.turn === "ended" && !look.hasFaults) look.reviewed = this.#review(answer);
    return look;
  }

  /** Finds the task of the last turn again, and makes it the subject of the next step. */
  #review(answer: Answer): ReviewedTask | undefined {
    const claim = this.#claims.current;
    const found = claim && findClaimed(claim, answer.loaded);
    if (!found || !this.#try) return undefined;
    const { loaded, task } = found;
    const isRenamed = task.id !== claim.id;
    const shared = answer.sharedStateOf(loaded.project);
    const hold = constraintsOn(loaded, shared, this.#scope.call).hold(task);
    // Only an open question holds a task that is done.
    const isHeld = !isRenamed && (task.state !== "done" || hold?.code === "open-question");
    this.#seen.subject = found;
    this.#try.reviewed = found;
    this.#try.hold = isHeld ? hold : undefined;
    return {
      state: task.state,
      hasChecks: task.checks.length > 0,
      hasPlanChecks: loaded.plan.checks.length > 0,
      isRenamed,
      hold: this.#try.hold?.verdict,
    };
  }

  /** Another worker or the agent may have changed the files meanwhile. The next look then decides. */
  async #performOrNoteSetback(effect: Effect, state: LoopState): Promise<Observation | undefined> {
    if (effect.kind === "give-up")
      throw effect.cause === "setbacks" ? this.#lastSetback : lostProof(state.task);
    try {
      this.#parts.files?.requireUndisturbed();
      // The last task's commit waits for the last recheck, so that it holds the renewed receipts.
      if (this.#parts.files && effect.kind !== "recheck") await this.#parts.files.commitFinished();
      return await this.#perform(effect, state);
    } catch (error) {
      if (!(error instanceof LoopfileError)) throw error;
      const hasFaults = () => assess(this.#scope, this.#claimedKey).faults.length > 0;
      if (error.kind === "invalid" && !hasFaults()) throw error;
      this.#parts.reporter.note(error.message);
      this.#lastSetback = error;
      return { kind: "setback" };
    } finally {
      this.#isWaiting = effect.kind === "wait";
    }
  }

  async #perform(effect: Effect, state: LoopState): Promise<Observation | undefined> {
    const { subject } = this.#seen;
    const claim = subject as Claim;
    switch (effect.kind) {
      case "claim":
        return this.#claimNext();
      case "send":
        return this.#send(effect.prompt);
      case "probe":
        return { kind: "probed", passed: await this.#prover.probe(claim, this.#scope) };
      case "check":
        return { kind: "checked", passed: await this.#prover.check(claim) };
      case "finish":
        return { kind: "finished", passed: await this.#prover.finish(subject, this.#scope.call) };
      case "recheck":
        return { kind: "rechecked", passed: await this.#recheck() };
      case "settle":
        return this.#settle();
      case "accept":
        return this.#accept(subject);
      case "retry":
        return this.#retry(claim, state);
      case "block":
        return this.#block(claim);
      case "reopen":
        return this.#reopen(subject);
      case "release":
        return this.#release();
      case "back-off":
        return this.#parts.turns.backOff(this.lastTurn as Turn, effect.ms);
      case "wait":
        return this.#waitForOthers();
      case "pause":
        return sleepUntil(Date.now() + POLL_MS, this.#parts.signal);
      default:
        return undefined;
    }
  }

  #claimNext(): Observation | undefined {
    const { call, project } = this.#scope;
    const keyBefore = this.#claimedKey;
    const taken = this.#claims.takeNext(this.#scope);
    if (!taken) return undefined;
    const { claim, answer, step } = taken;
    this.#seen.subject = claim;
    this.#try = { prompt: () => promptFor(answer, step, withLauncher(call, project)) };
    if (keyOf(claim) !== keyBefore) this.#parts.files?.begin(claim);
    // A task that is only to be verified has turned up since the last look. The next finds it too.
    return step.action === "work" ? { kind: "claimed", task: keyOf(claim) } : undefined;
  }

  async #send(kind: "work" | "mend" | "mail"): Promise<Observation> {
    const { turns, reporter, jobName } = this.#parts;
    const claim = kind === "work" ? this.#claims.current : undefined;
    const attempt = claim && this.#try;
    const chore = kind === "mend" ? "Mend the plan" : "Read mail";
    const about = {
      task: jobName ?? (claim && reporter.nameOf(claim)),
      title: clip(oneLine(claim?.task.title ?? chore), 200),
    };
    const prompt = attempt?.prompt() ?? promptOfKind(kind, this.#seen.situation, this.#scope);
    const turn = await turns.take(this.#scope, about, prompt, claim);
    this.lastTurn = turn;
    if (attempt) attempt.turn = turn;
    return { kind: "turn", ...turn, now: Date.now() };
  }

  async #settle(): Promise<undefined> {
    const { reporter, files } = this.#parts;
    const { passed } = await this.#verify(
      markedFinder(this.#seen.situation.answer, this.#scope.call),
    );
    const [first] = passed;
    if (!first) return;
    reporter.addFinished(passed);
    files?.noteFinished(passed);
    const names = listOf(passed.map((each) => reporter.nameOf(each)));
    const message = `${names} ${passed.length > 1 ? "are" : "is"} done.`;
    this.#report(first, { outcome: "done", checks: "passed", message });
  }

  async #recheck(): Promise<boolean> {
    const { files } = this.#parts;
    let { passed, verification } = await this.#verify();
    if (!files?.committer) return verification.valid;
    if (passed.length > 0) files.noteRenewal();
    await files.commitFinished();
    // A hook that has rewritten files, as a formatter does, has made what no check has seen.
    if (verification.valid && !isStillFresh(passed, this.#scope)) {
      ({ verification } = await this.#verify());
      files.noteRenewal();
      await files.commitFinished({ hooks: null });
    }
    if (verification.valid) await files.requireCommitPasses();
    return verification.valid;
  }

  async #verify(settles?: Parameters<Prover["verify"]>[1]) {
    const result = await this.#prover.verify(this.#scope, settles);
    this.#parts.reporter.reopenings(result.verification.diagnostics);
    this.#parts.reporter.removeFinished(result.broken);
    return result;
  }

  #accept(subject: Subject): undefined {
    const { reporter, files, jobName } = this.#parts;
    reporter.addFinished([subject]);
    files?.noteFinished([subject]);
    const message = `${reporter.nameOf(subject)} is ${subject.task ? "done" : "closed"}.`;
    // The task of a job is done only once it has landed.
    if (!jobName)
      this.#report(subject, { outcome: "done", checks: passedOrNone(subject), message });
    if (this.#isClaimed(subject)) this.#claims.giveBackCurrent(this.#scope.call);
  }

  #retry(claim: Claim, state: LoopState): undefined {
    this.#failTry(
      claim,
      "open",
      madeNoProgress(state) ? "It stays open." : "It gets one more try.",
    );
  }

  async #block(claim: Claim): Promise<undefined> {
    const cause = this.#failTry(claim, "blocked", "It is blocked.");
    const reason = `${TRIES} tries failed. ${cause}`;
    changeTask("block", claim.id, claim.loaded.path, this.#scope.call, { reason });
    await this.#setAside();
    this.#leaveUnfinished();
  }

  /** Gives the cause in words. */
  #failTry(claim: Claim, outcome: TaskOutcome, outlook: string): string {
    const { call } = this.#scope;
    if (claim.task.state === "done") changeTask("reopen", claim.id, claim.loaded.path, call);
    const cause = this.#prover.recordFailedTry(claim, this.#try?.turn as Turn, this.#scope);
    const checks = this.#prover.failure ? "failed" : passedOrNone(claim);
    this.#report(claim, { outcome, checks, message: `${claim.id}: ${cause} ${outlook}` });
    return cause;
  }

  #reopen(subject: Subject): undefined {
    changeTask("reopen", subject.id, subject.loaded.path, this.#scope.call);
    const message = `${subject.id} was marked done, but its checks fail. It is open again.`;
    this.#report(subject, { outcome: "reopened", checks: "failed", message });
  }

  /** For a task that the agent or another worker has blocked, cancelled, renamed or taken. */
  async #release(): Promise<undefined> {
    const claim = this.#claims.current;
    const { reviewed, hold } = this.#try ?? {};
    if (!claim || reviewed?.id !== claim.id) {
      this.#claims.giveBackCurrent(this.#scope.call);
      return;
    }
    const { id, state, reason } = reviewed.task;
    let outcome: TaskOutcome = state === "cancelled" ? state : "open";
    if (outcome === "open" && (state === "blocked" || hold?.verdict === "blocked"))
      outcome = "blocked";
    const why = hold?.why ?? (reason ? `is ${state}: ${reason}` : `is ${state}`);
    this.#report(claim, { outcome, message: `${id} ${why}` });
    if (outcome === "blocked") await this.#setAside();
    this.#leaveUnfinished();
  }

  async #setAside(): Promise<void> {
    const claim = this.#claims.current;
    const turn = this.#try?.turn;
    if (claim && turn) await this.#parts.files?.setAside(claim, turn.isAlone);
  }

  #leaveUnfinished(): void {
    this.#claims.giveBackCurrent(this.#scope.call);
    this.#parts.files?.leave();
  }

  async #waitForOthers(): Promise<undefined> {
    const { reporter, options, signal } = this.#parts;
    const { project, call } = this.#scope;
    const cleared = clearKilledRuns(project, call);
    for (const { message } of cleared) reporter.note(message);
    if (cleared.length > 0) return;
    const [cause] = explain(this.#seen.situation.answer.decision.planDecisions);
    if (!this.#isWaiting)
      reporter.note(`Waiting, for at most ${formatDuration(options.maxWait)}: ${cause}`);
    // Each look at a remote is a round trip.
    await sleepUntil(Date.now() + (call.remote ? 10 * POLL_MS : POLL_MS), signal);
  }

  #renewLease(): void {
    try {
      this.#claims.renew(this.#scope.call);
    } catch (error) {
      const id = this.#claims.current?.id;
      this.#parts.reporter.note(
        `The lease on ${id} could not be renewed: ${(error as Error).message}`,
      );
    }
  }

  #isClaimed(subject: Subject): boolean {
    if (!this.#claims.current) return false;
    return subject === this.#try?.reviewed || keyOf(subject) === this.#claimedKey;
  }

  /** Records what became of a task, with its last turn if the run has just given it one. */
  #report(subject: Subject, outcome: Outcome): void {
    const turn = this.#isClaimed(subject) ? this.#try?.turn?.number : undefined;
    this.#parts.reporter.outcome(subject, { turn, ...outcome });
  }
}

/** `key` is the task's, if the proof was that of one. */
export function lostProof(key?: string): Error {
  const name = key ? key.slice(key.indexOf("#") + 1) : "The plan";
  const message = `${name} has been finished again and again, and its receipt or status does not stay.`;
  return invalid("store-error", `${message} Does a check remove .loopfile/?`);
}
