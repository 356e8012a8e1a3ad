import type { Answer } from "../../actions/ask.ts";
import { promptFor } from "../../actions/prompt.ts";
import type { Recheck } from "../../actions/recheck.ts";
import { invalid, LoopfileError } from "../../checker/base/errors.ts";
import { formatDuration } from "../../checker/base/time.ts";
import { clip, oneLine } from "../../checker/base/words.ts";
import { explain } from "../../checker/model/explain.ts";
import type { Ending } from "../../checker/model/state.ts";
import { RunStop } from "../../snapshot/branch.ts";
import { constraintsOn } from "../../store/constraints.ts";
import type { OpenTurn } from "../../store/step-schema.ts";
import { sleepUntil } from "../../system/environment.ts";
import type { Driver } from "../driver.ts";
import { withLauncher } from "../launcher.ts";
import type { ChecksSeen, Effect, Look, Observation, ReviewedTask } from "../machine/moves.ts";
import type { LoopState } from "../machine/state.ts";
import { promptOfKind } from "../prompts.ts";
import { assess, firstUnjudged, lookAt, planWarnings, type Situation } from "../situation.ts";
import {
  type Claim,
  Claims,
  findClaimed,
  keyOf,
  renewalIntervalOf,
  type Subject,
  subjectOf,
} from "./claims.ts";
import { clearKilledRuns } from "./orphans.ts";
import { Outcomes } from "./outcomes.ts";
import type { EffectParts } from "./parts.ts";
import { isStillFresh, markedFinder, Prover } from "./proving.ts";
import { hasEarlierWork, noteStart } from "./task-notes.ts";
import type { Turn } from "./turns.ts";

export const POLL_MS = 500;

/** A turn that the caller is to give, and what the next process needs in order to review it. */
export interface HandOver {
  prompt: string;
  kind: "work" | "mend" | "mail";
  turn: OpenTurn;
  claim: Claim | undefined;
  /** The last turn on the claimed task, while the plan has to be mended before that is reviewed. */
  taskTurn: Turn | undefined;
}

/** Carries out the loop machine's effects for a run or a job, through the parts that it is given. */
export class RunEffects {
  lastTurn: Turn | undefined;
  handOver: HandOver | undefined;
  readonly #parts: EffectParts;
  readonly #claims: Claims;
  readonly #prover: Prover;
  readonly #outcomes: Outcomes;
  /** What the last look saw, and what the step after it is about. */
  #seen!: { situation: Situation; subject: Subject };
  #lastSetback: unknown;
  #isWaiting = false;
  /** Whether the claimed task was left unfinished by an earlier run, which had changed files. */
  #hasEarlierWork = false;

  constructor(parts: EffectParts) {
    const { options, signal } = parts;
    this.#parts = parts;
    this.#claims = new Claims(options.lease);
    this.#prover = new Prover({
      timeout: options.checkTimeout,
      signal,
      onProgress: options.onOutput,
    });
    this.#outcomes = new Outcomes(parts, this.#claims, this.#prover);
  }

  get planFailure(): string | undefined {
    return this.#outcomes.planFailure;
  }

  /** Takes over from the process that has handed a turn over, and gives what came of that turn. */
  takeBack(
    { turn: open, claim, taskTurn }: Omit<HandOver, "prompt" | "kind">,
    state: LoopState,
  ): Observation {
    const isOnTask = state.turn === "running";
    const turn = this.#parts.turns.takeBack(this.#scope, open, isOnTask ? claim : undefined);
    if (claim) this.#claims.hold(claim);
    this.#outcomes.try = claim && { turn: isOnTask ? turn : taskTurn };
    return { kind: "turn", ...turn, now: Date.now() };
  }

  async driveWith(driver: Driver, first?: Observation): Promise<Ending> {
    const interval = renewalIntervalOf(this.#parts.options.lease);
    const renewal = setInterval(() => this.#renewLease(), interval);
    try {
      return await driver.drive(
        {
          look: () => this.#look(driver.state),
          perform: (effect, state) => this.#performOrNoteSetback(effect, state),
        },
        first,
      );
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
    this.#outcomes.leaveUnfinished();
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
    look.isPlanFailing = this.planFailure !== undefined;
    if (look.hasFaults) return look;
    if (state.turn === "ended") return { ...look, reviewed: this.#review(answer) };
    const isOnlyWorkLeft = !step || step.action === "work";
    const unjudged = isOnlyWorkLeft && firstUnjudged(this.#scope.baseline, answer.loaded);
    if (!unjudged) return look;
    this.#seen.subject = unjudged;
    return { ...look, unjudged: keyOf(unjudged) };
  }

  /** Finds the task of the last turn again, and makes it the subject of the next step. */
  #review(answer: Answer): ReviewedTask | undefined {
    const claim = this.#claims.current;
    const found = claim && findClaimed(claim, answer.loaded);
    const attempt = this.#outcomes.try;
    if (!found || !attempt) return undefined;
    const { loaded, task } = found;
    const isRenamed = task.id !== claim.id;
    const shared = answer.sharedStateOf(loaded.project);
    const hold = constraintsOn(loaded, shared, this.#scope.call).hold(task);
    // Only an open question holds a task that is done.
    const isHeld = !isRenamed && (task.state !== "done" || hold?.code === "open-question");
    this.#seen.subject = found;
    attempt.reviewed = found;
    attempt.hold = isHeld ? hold : undefined;
    return {
      state: task.state,
      hasChecks: task.checks.length > 0,
      hasPlanChecks: loaded.plan.checks.length > 0,
      isRenamed,
      hold: attempt.hold?.verdict,
    };
  }

  /** Another worker or the agent may have changed the files meanwhile. The next look then decides. */
  async #performOrNoteSetback(effect: Effect, state: LoopState): Promise<Observation | undefined> {
    if (effect.kind === "give-up")
      throw effect.cause === "setbacks" ? this.#lastSetback : lostProof(state.task);
    try {
      this.#parts.files?.requireUndisturbed();
      // The last task's commit waits for the last recheck, so that it holds the renewed receipts.
      if (effect.kind !== "recheck") await this.#parts.files?.commitFinished();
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
      if (effect.kind !== "accept") this.#outcomes.lastEnd = undefined;
    }
  }

  async #perform(effect: Effect, state: LoopState): Promise<Observation | undefined> {
    if (effect.kind === "look") return undefined;
    const { subject } = this.#seen;
    const claim = subject as Claim;
    switch (effect.kind) {
      case "claim":
        return this.#claimNext();
      case "send":
        return this.#send(effect.prompt);
      case "probe":
        return this.#probe(claim);
      case "check":
        return { kind: "checked", ...(await this.#prover.check(claim)) };
      case "finish":
        return { kind: "finished", ...(await this.#prover.finish(subject, this.#scope.call)) };
      case "judge":
        return { kind: "judged", passed: await this.#judge(subject) };
      case "recheck":
        return { kind: "rechecked", ...(await this.#recheck(state)) };
      case "settle":
        return this.#settle();
      case "accept":
        return this.#outcomes.accept(subject);
      case "carry-on":
        return this.#outcomes.carryOn(claim);
      case "retry":
        return this.#outcomes.retry(claim, state);
      case "block":
        return this.#outcomes.block(claim);
      case "reopen":
        return this.#outcomes.reopen(subject);
      case "release":
        return this.#outcomes.release();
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
    const { options, files, jobName } = this.#parts;
    const prompting = { ...call, commits: Boolean(options.commit || jobName) };
    this.#outcomes.try = {
      prompt: () => promptFor(answer, step, withLauncher(prompting, project)),
    };
    if (keyOf(claim) !== keyBefore) {
      files?.begin(claim);
      this.#hasEarlierWork = !jobName && hasEarlierWork(claim);
      if (!jobName) noteStart(claim, call, this.#outcomes.lastEnd);
    }
    // A task that is only to be verified has turned up since the last look. The next finds it too.
    return step.action === "work" ? { kind: "claimed", task: keyOf(claim) } : undefined;
  }

  /** The task begins after its checks, since what those write is none of its work. */
  async #probe(claim: Claim): Promise<Observation> {
    const tally = await this.#prover.probe(claim, this.#scope);
    if (!this.#hasEarlierWork) this.#parts.watcher.noteBegun(claim);
    return { kind: "probed", ...tally };
  }

  async #send(kind: "work" | "mend" | "mail"): Promise<Observation> {
    const { turns, reporter, jobName, handsOver } = this.#parts;
    const claim = kind === "work" ? this.#claims.current : undefined;
    const attempt = claim && this.#outcomes.try;
    const chore = kind === "mend" ? "Mend the plan" : "Read mail";
    const about = {
      task: jobName ?? (claim && reporter.nameOf(claim)),
      title: clip(oneLine(claim?.task.title ?? chore), 200),
    };
    const prompt = attempt?.prompt?.() ?? promptOfKind(kind, this.#seen.situation, this.#scope);
    if (handsOver) {
      const turn = turns.handOver(this.#scope, about, prompt, claim);
      const taskTurn = this.#outcomes.try?.turn;
      this.handOver = { prompt, kind, turn, claim: this.#claims.current, taskTurn };
      return { kind: "handed-over" };
    }
    const turn = await turns.take(this.#scope, about, prompt, claim);
    this.lastTurn = turn;
    if (attempt) attempt.turn = turn;
    return { kind: "turn", ...turn, now: Date.now() };
  }

  async #judge(subject: Subject): Promise<boolean> {
    const { options, watcher } = this.#parts;
    if (!subject.task) return true;
    // The run may have finished the task itself since the last look.
    const known = { ...subject, task: subject.task };
    const claim = findClaimed(known, this.observe().answer.loaded) ?? known;
    this.#seen.subject = claim;
    const attempt = this.#outcomes.try;
    if (attempt?.reviewed === subject) attempt.reviewed = claim;
    const passed = await this.#prover.judge(options.judge as string, claim, this.#scope);
    if (passed) watcher.noteJudged(claim);
    return passed;
  }

  async #settle(): Promise<undefined> {
    const isMarked = markedFinder(this.#seen.situation.answer, this.#scope.call);
    return this.#outcomes.acceptAll((await this.#verify(isMarked)).passed);
  }

  async #recheck(state: LoopState): Promise<Pick<ChecksSeen, "passed" | "brokenByHook">> {
    const { files } = this.#parts;
    const { passed, verification } = await this.#verify();
    if (!files?.committer) return { passed: verification.valid };
    if (passed.length > 0) files.noteRenewal();
    await files.commitFinished();
    if (!verification.valid) return { passed: false };
    // A hook that has rewritten files, as a formatter does, has made what no check has seen.
    if (!isStillFresh(passed, this.#scope)) {
      const again = await this.#verify();
      files.noteRenewal();
      await files.commitFinished({ hooks: null });
      if (!again.verification.valid)
        return { passed: false, brokenByHook: this.#blameHook(again.failed, state) };
    }
    await files.requireCommitPasses();
    return { passed: true };
  }

  /** The agent hears of it once. If the hook breaks the same check again, more turns would not help. */
  #blameHook(failed: readonly (Claim & Pick<Recheck, "failure">)[], state: LoopState): string {
    const summary = failed[0]?.failure?.summary ?? "";
    this.#prover.explainFailures(failed, "It passed until a commit hook changed it.", this.#scope);
    if (!state.brokenByHooks.includes(summary)) return summary;
    throw new RunStop(
      `A commit hook has twice changed work that passed its checks, so that the last commit fails them. ${summary} Mend the hook or the check, and run again.`,
    );
  }

  async #verify(settles?: Parameters<Prover["verify"]>[1]) {
    const result = await this.#prover.verify(this.#scope, settles);
    this.#parts.reporter.reopenings(result.verification.diagnostics);
    this.#parts.reporter.removeFinished(result.broken);
    return result;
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
}

/** `key` is the task's, if the proof was that of one. */
export function lostProof(key?: string): Error {
  const name = key ? key.slice(key.indexOf("#") + 1) : "The plan";
  const message = `${name} has been finished again and again, and its receipt or status does not stay.`;
  return invalid("store-error", `${message} Does a check remove .loopfile/?`);
}
