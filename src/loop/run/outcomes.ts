import { changeTask } from "../../actions/change.ts";
import { listOf } from "../../checker/base/words.ts";
import type { Hold } from "../../checker/model/decide.ts";
import { needsAcceptance, reviewOf } from "../../store/reviews.ts";
import { type LoopState, madeNoProgress } from "../machine/state.ts";
import type { TaskOutcome } from "../types.ts";
import { type Claim, type Claims, keyOf, type Subject } from "./claims.ts";
import type { EffectParts } from "./parts.ts";
import type { Prover } from "./proving.ts";
import { type Outcome, passedOrNone } from "./reporter.ts";
import { type Mark, noteEnd } from "./task-notes.ts";
import type { Turn } from "./turns.ts";

/** One try at the claimed task. */
export interface Try {
  /** Absent for one that an earlier process has begun. */
  prompt?(): string;
  turn?: Turn | undefined;
  /** The task as the look after the turn found it, and what holds it now. */
  reviewed?: Claim;
  hold?: Hold | undefined;
}

/** Records what has become of a task: in its plan, in its files and in the history. */
export class Outcomes {
  try: Try | undefined;
  /** Set once the plan's own check has outlasted a task. No later task could be finished either. */
  planFailure: string | undefined;
  /** The files as the task just finished has left them, until anything else happens. */
  lastEnd: Mark | undefined;
  readonly #parts: EffectParts;
  readonly #claims: Claims;
  readonly #prover: Prover;

  constructor(parts: EffectParts, claims: Claims, prover: Prover) {
    this.#parts = parts;
    this.#claims = claims;
    this.#prover = prover;
  }

  get #call() {
    return this.#parts.watcher.scope.call;
  }

  accept(subject: Subject): undefined {
    const { reporter, jobName } = this.#parts;
    this.#noteFinished([subject]);
    const review = reviewOf(subject.loaded, subject.id);
    const awaits = review && needsAcceptance(review) ? ", and awaits a person" : "";
    const message = `${reporter.nameOf(subject)} is ${subject.task ? "done" : "closed"}${awaits}.`;
    // The task of a job is done only once it has landed.
    if (!jobName)
      this.#report(subject, { outcome: "done", checks: passedOrNone(subject), message });
    if (this.#isClaimed(subject)) this.#claims.giveBackCurrent(this.#call);
  }

  /** For tasks that were marked done by hand, and whose checks have passed together. */
  acceptAll(passed: readonly Claim[]): undefined {
    const [first] = passed;
    if (!first) return;
    this.#noteFinished(passed);
    const names = listOf(passed.map((each) => this.#parts.reporter.nameOf(each)));
    const message = `${names} ${passed.length > 1 ? "are" : "is"} done.`;
    this.#report(first, { outcome: "done", checks: "passed", message });
  }

  #noteFinished(subjects: readonly Subject[]): void {
    const { reporter, files, jobName } = this.#parts;
    reporter.addFinished(subjects);
    files?.noteFinished(subjects);
    const [only, other] = subjects;
    if (jobName || !only?.task || other) return;
    const turnFiles = (this.#isClaimed(only) && this.try?.turn?.files) || [];
    const { facts, end } = noteEnd({ ...only, task: only.task }, turnFiles, this.#call);
    reporter.work(only, facts);
    this.lastEnd = files?.committer ? undefined : end;
  }

  carryOn(claim: Claim): undefined {
    this.#failTry(claim, "open", "More of its checks pass than before, so that uses up no try.");
  }

  retry(claim: Claim, state: LoopState): undefined {
    const outlook = madeNoProgress(state) ? "It stays open." : "It gets one more try.";
    this.#failTry(claim, "open", outlook);
  }

  async block(claim: Claim): Promise<undefined> {
    const cause = this.#failTry(claim, "blocked", "It is blocked.");
    const { tries } = this.#parts.options;
    const reason = `${tries} ${tries === 1 ? "try" : "tries"} failed. ${cause}`;
    changeTask("block", claim.id, claim.loaded.path, this.#call, { reason });
    await this.#leaveBlocked(claim);
  }

  /** Gives the cause in words. */
  #failTry(claim: Claim, outcome: TaskOutcome, outlook: string): string {
    const { scope } = this.#parts.watcher;
    if (claim.task.state === "done") changeTask("reopen", claim.id, claim.loaded.path, scope.call);
    const cause = this.#prover.recordFailedTry(claim, this.try?.turn as Turn, scope);
    const checks = this.#prover.failure ? "failed" : passedOrNone(claim);
    this.#report(claim, { outcome, checks, message: `${claim.id}: ${cause} ${outlook}` });
    return cause;
  }

  reopen(subject: Subject): undefined {
    changeTask("reopen", subject.id, subject.loaded.path, this.#call);
    const cause = this.#prover.failure?.summary ?? "";
    const message = `${subject.id} was marked done, but does not pass. ${cause} It is open again.`;
    this.#report(subject, { outcome: "reopened", checks: "failed", message });
  }

  /** For a task that the agent, a person or another worker has blocked, cancelled, renamed or taken. */
  async release(): Promise<undefined> {
    const claim = this.#claims.current;
    const { reviewed, hold } = this.try ?? {};
    if (!claim || reviewed?.id !== claim.id) {
      this.#claims.giveBackCurrent(this.#call);
      return;
    }
    const { id, state, reason } = reviewed.task;
    let outcome: TaskOutcome = state === "cancelled" ? state : "open";
    if (outcome === "open" && (state === "blocked" || hold?.verdict === "blocked"))
      outcome = "blocked";
    const why = hold?.why ?? (reason ? `is ${state}: ${reason}` : `is ${state}`);
    this.#report(claim, { outcome, message: `${id} ${why}` });
    if (outcome === "blocked") await this.#leaveBlocked(reviewed);
    else this.leaveUnfinished();
  }

  async #leaveBlocked(claim: Claim): Promise<void> {
    const { files, options } = this.#parts;
    const turn = this.try?.turn;
    if (turn) await files?.setAside(claim, turn.isAlone);
    this.leaveUnfinished();
    // Without --non-stop, the run ends here anyway.
    const failure = options.nonStop ? await this.#prover.lastingPlanFailure(claim) : undefined;
    this.planFailure =
      failure &&
      `The plan's own check failed before ${claim.id} began, and still does, so no task can be finished. ${failure.summary}`;
  }

  leaveUnfinished(): void {
    this.#claims.giveBackCurrent(this.#call);
    this.#parts.files?.leave();
  }

  #isClaimed(subject: Subject): boolean {
    const { current } = this.#claims;
    if (!current) return false;
    return subject === this.try?.reviewed || keyOf(subject) === keyOf(current);
  }

  /** Records what became of a task, with its last turn if the run has just given it one. */
  #report(subject: Subject, outcome: Outcome): void {
    const turn = this.#isClaimed(subject) ? this.try?.turn?.number : undefined;
    this.#parts.reporter.outcome(subject, { turn, ...outcome });
  }
}
