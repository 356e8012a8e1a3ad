import { type Answer, loadedPlanOf } from "../../actions/ask.ts";
import { changeTask } from "../../actions/change.ts";
import { CheckFailedError, type CheckFailure, runTaskChecks } from "../../actions/checks.ts";
import { claimNext, renewLease } from "../../actions/claim.ts";
import { finishTask } from "../../actions/finish.ts";
import { planFailureBefore, promptFor } from "../../actions/prompt.ts";
import type { CheckOptions } from "../../actions/types.ts";
import { type VerifyOptions, verifyTasks } from "../../actions/verify.ts";
import { faultLines } from "../../checker/base/diagnostic.ts";
import { invalid, LoopfileError, requireValid } from "../../checker/base/errors.ts";
import { formatDuration } from "../../checker/base/time.ts";
import { clip, listOf, oneLine } from "../../checker/base/words.ts";
import type { Hold, NextStep } from "../../checker/model/decide.ts";
import { explain } from "../../checker/model/explain.ts";
import { hasChecks, type Task } from "../../checker/model/plan.ts";
import type { Ending } from "../../checker/model/state.ts";
import { keepBaseline } from "../../guard/baseline.ts";
import { constraintsOn } from "../../store/constraints.ts";
import { PlanChange } from "../../store/plan-change.ts";
import { readRecord } from "../../store/records.ts";
import { transact } from "../../store/transaction.ts";
import { sleepUntil } from "../../system/environment.ts";
import { attempt } from "../../system/files.ts";
import type { Recorder } from "../history/recorder.ts";
import { withLauncher } from "../launcher.ts";
import {
  advance,
  type Effect,
  isBarren,
  type Look,
  type LoopState,
  type Observation,
  START,
  TRIES,
} from "../machine.ts";
import type { Policy } from "../policy.ts";
import { promptOfKind } from "../prompts.ts";
import {
  assess,
  keepLook,
  type LoopScope,
  lookAt,
  planWarnings,
  type Situation,
} from "../situation.ts";
import type { TaskOutcome } from "../types.ts";
import { Achievements, type CurrentTask, findClaimed } from "./achievements.ts";
import type { Committer } from "./commit.ts";
import { giveBack, keyOf, renewalIntervalOf } from "./leases.ts";
import type { ResolvedRunOptions } from "./options.ts";
import { clearKilledRuns } from "./orphans.ts";
import { markedFinder, probe } from "./proving.ts";
import type { SetAside } from "./set-aside.ts";
import { type Claim, conductOf, type Turn, type Turns } from "./turns.ts";

/** What a run is made of, beside its plans. */
export interface RunParts {
  options: ResolvedRunOptions;
  signal: AbortSignal;
  history: Recorder;
  turns: Turns;
  committer?: Committer | undefined;
  setAside?: SetAside | undefined;
  /** In a job: the name of its task. */
  jobName?: string;
}

const POLL_MS = 500;
const MOST_LINES = 20;
/** How long the hooks of a commit may take once the run has been told to end. */
const LAST_COMMIT_MS = 5000;

function currentTaskOf(answer: Answer, step: NextStep): CurrentTask {
  return {
    loaded: loadedPlanOf(answer, step),
    id: step.task?.id ?? step.plan.id ?? "",
    task: step.task,
  };
}

/** Carries out the loop machine's effects for `run`, and tells it what came of them. It decides nothing. */
export class RunEffects {
  readonly achievements: Achievements;
  state: LoopState = START;
  lastTurn: Turn | undefined;
  #situation!: Situation;
  #current!: CurrentTask;
  /** The task that the run works on, with its prompt; how its last turn ended; and what has become of it since. */
  #claim:
    | (CurrentTask & { prompt(): string; turn?: Turn; reviewed?: CurrentTask; hold?: Hold })
    | undefined;
  #failure: CheckFailure | undefined;
  #isFailureLogged = false;
  #setback: unknown;
  #isWaiting = false;

  readonly #warned = new Set<string>();
  readonly #held = new Map<string, Claim>();

  /** Its baseline follows the loop. */
  scope: LoopScope;
  readonly #parts: RunParts;

  constructor(scope: LoopScope, parts: RunParts) {
    this.scope = scope;
    this.#parts = parts;
    this.achievements = new Achievements(scope.baseline, parts.committer, parts.options.subject);
  }

  #note(message: string): void {
    this.#parts.history.record({ type: "note", message });
  }

  /** Records what became of a task, with its last turn if the run has just given it one. */
  #report(
    subject: Claim,
    outcome: TaskOutcome,
    message: string,
    checks?: "passed" | "failed" | "none",
  ): void {
    const claim = this.#claim;
    const turn =
      claim && (claim.reviewed === subject || keyOf(claim) === keyOf(subject))
        ? claim.turn?.number
        : undefined;
    this.#parts.history.record({
      type: "outcome",
      turn,
      task: this.achievements.nameOf(subject),
      outcome,
      checks,
      message,
    });
  }

  async drive(policy: Policy): Promise<Ending> {
    const renewal = setInterval(
      () => this.#renewLease(),
      renewalIntervalOf(this.#parts.options.lease),
    );
    try {
      for (let seen: Observation | undefined; ; ) {
        const [state, effect] = advance(this.state, seen ?? this.#look(), policy);
        this.state = state;
        if (effect.kind === "stop") return effect.ending;
        if (effect.kind === "give-up")
          throw effect.cause === "setbacks" ? this.#setback : this.#lostProof();
        seen = await this.#perform(effect).catch((error) => this.#noteSetback(error));
      }
    } finally {
      clearInterval(renewal);
    }
  }

  /** Another worker or the agent may have changed the files meanwhile. The next look then decides. */
  #noteSetback(error: unknown): Observation {
    if (
      !(error instanceof LoopfileError) ||
      (error.kind === "invalid" &&
        assess(this.scope, this.#claim && keyOf(this.#claim)).faults.length === 0)
    )
      throw error;
    this.#note(error.message);
    this.#setback = error;
    return { kind: "setback" };
  }

  #lostProof(): Error {
    const message = `${this.state.task ? this.#current.id : "The plan"} has been finished again and again, and its receipt or status does not stay.`;
    return invalid("store-error", `${message} Does a check remove .loopfile/?`);
  }

  /** Assesses the files, and takes what has been added into the baseline. */
  observe(): Situation {
    this.#restoreIfLost();
    const { project, call } = this.scope;
    const situation = assess(this.scope, this.#claim && keyOf(this.#claim));
    this.scope = transact(project, { ...call, remote: undefined }, ({ writes }) =>
      keepLook(writes, this.scope, situation),
    );
    return situation;
  }

  /** If the run's files have been removed, writes them again from memory, with a note of the loss. */
  #restoreIfLost(): void {
    const { history } = this.#parts;
    attempt(() => history.restore());
    if (!history.wasLost) return;
    history.wasLost = false;
    const { project, call, baseline: old } = this.scope;
    const note = `The loop's files in ${project.own} were removed during the run, with any receipts that were not committed.`;
    const baseline = { ...old, notes: [...new Set([...old.notes, note])] };
    transact(project, { ...call, remote: undefined }, ({ writes }) =>
      keepBaseline(writes, project, baseline),
    );
    this.scope = { ...this.scope, baseline };
  }

  #look(): Look {
    this.#parts.signal.throwIfAborted();
    this.#situation = this.observe();
    const { answer } = this.#situation;
    const news = planWarnings(this.#situation).filter(
      ({ path, message }) => !this.#warned.has(path + message),
    );
    for (const { path, message } of news) this.#warned.add(path + message);
    for (const line of faultLines(news)) this.#note(`Warning: ${line}`);
    const { step } = answer.decision;
    if (step) this.#current = currentTaskOf(answer, step);
    const look = lookAt(this.#situation, Date.now(), (each) => keyOf(currentTaskOf(answer, each)));
    look.isSpent = this.#parts.turns.spent !== undefined;
    if (look.next && step?.task && step.action === "verify")
      look.next.isMarked = markedFinder(answer, this.scope.call)(this.#current.loaded, step.task);
    return this.state.turn === "ended" && !look.hasFaults
      ? { ...look, reviewed: this.#review(answer) }
      : look;
  }

  #review(answer: Answer): Look["reviewed"] {
    const claim = this.#claim;
    const found = claim && findClaimed(claim, answer.loaded);
    if (!claim || !found?.task) return undefined;
    const { loaded, task } = found;
    this.#current = claim.reviewed = found;
    const isRenamed = task.id !== claim.id;
    const hold = constraintsOn(loaded, answer.sharedStateOf(loaded.project), this.scope.call).hold(
      task,
    );
    // Only an open question holds a task that is done.
    claim.hold =
      isRenamed || (task.state === "done" && hold?.code !== "open-question") ? undefined : hold;
    return {
      state: task.state,
      hasChecks: task.checks.length > 0,
      hasPlanChecks: loaded.plan.checks.length > 0,
      isRenamed,
      hold: claim.hold?.verdict,
    };
  }

  async #perform(effect: Effect): Promise<Observation | undefined> {
    const { signal } = this.#parts;
    const pause = (ms: number) => sleepUntil(Date.now() + ms, signal);
    const wasWaiting = this.#isWaiting;
    this.#isWaiting = effect.kind === "wait";
    if (effect.kind !== "recheck") await this.#commit();
    switch (effect.kind) {
      case "claim":
        return this.#claimNext();
      case "send":
        return this.#send(effect.prompt);
      case "probe":
        return {
          kind: "probed",
          passed: await probe(this.#current as Claim & { task: Task }, this.scope, {
            ...this.#checking,
            onProgress: undefined,
          }),
        };
      case "check":
        return { kind: "checked", passed: await this.#check() };
      case "settle":
        return this.#settle();
      case "recheck":
        return { kind: "rechecked", passed: await this.#recheck() };
      case "finish":
        return { kind: "finished", passed: await this.#finish() };
      case "accept":
        return this.#accept();
      case "retry":
      case "block":
        return this.#failTry(effect.kind === "block");
      case "reopen":
        this.#change("reopen");
        return void this.#report(
          this.#current,
          "reopened",
          `${this.#current.id} was marked done, but its checks fail. It is open again.`,
          "failed",
        );
      case "release":
        return this.#release();
      case "back-off":
        return this.#parts.turns.backOff(this.lastTurn as Turn, effect.ms);
      case "wait": {
        const cleared = clearKilledRuns(this.scope.project, this.scope.call);
        for (const message of cleared) this.#note(message);
        if (cleared.length > 0) return undefined;
        const [cause] = explain(this.#situation.answer.decision.planDecisions);
        if (!wasWaiting)
          this.#note(
            `Waiting, for at most ${formatDuration(this.#parts.options.maxWait)}: ${cause}`,
          );
        return pause(this.scope.call.remote ? 10 * POLL_MS : POLL_MS);
      }
      default:
        return effect.kind === "pause" ? pause(POLL_MS) : undefined;
    }
  }

  #claimNext(): Observation | undefined {
    const { paths, call } = this.scope;
    const answer = claimNext(paths, call, this.#parts.options.lease);
    const { step, diagnostics } = answer.decision;
    requireValid(diagnostics);
    if (!step?.task) return undefined;
    this.#current = currentTaskOf(answer, step);
    const key = keyOf(this.#current);
    if (!this.#claim || keyOf(this.#claim) !== key) this.#parts.committer?.beginTask(key);
    this.#claim = {
      ...this.#current,
      prompt: () => promptFor(answer, step, withLauncher(call, this.scope.project)),
    };
    this.#held.set(key, this.#claim);
    // A task that is only to be verified has turned up since the last look. The next look finds it too.
    return step.action === "work" ? { kind: "claimed", task: key } : undefined;
  }

  async #send(kind: "work" | "mend" | "mail"): Promise<Observation> {
    const claim = kind === "work" ? this.#claim : undefined;
    const chore = kind === "mend" ? "Mend the plan" : "Read mail";
    const subject = {
      task: this.#parts.jobName ?? (claim && this.achievements.nameOf(claim)),
      title: clip(oneLine(claim?.task?.title ?? chore), 200),
    };
    const { turns, setAside } = this.#parts;
    // Another job may have used up what was left.
    if (turns.spent) return { kind: "turn", ending: "not-started", changed: false, isSpent: true };
    if (claim) setAside?.beginTask(keyOf(claim));
    const turn = await turns.take(
      this.scope,
      subject,
      claim?.prompt() ?? promptOfKind(kind, this.#situation, this.scope),
      claim,
    );
    this.lastTurn = turn;
    if (claim) claim.turn = turn;
    return { kind: "turn", ...turn, now: Date.now(), isSpent: turns.spent !== undefined };
  }

  get #checking(): CheckOptions {
    const { options, signal } = this.#parts;
    return { timeout: options.checkTimeout, signal, onProgress: options.onOutput };
  }

  /** Gives whether the task's own checks pass. */
  async #check(): Promise<boolean> {
    const { loaded, task } = this.#current;
    this.#failure = await runTaskChecks(loaded, task as Task, this.#checking);
    this.#isFailureLogged = false;
    return !this.#failure || this.#failure.isPlanWide === true;
  }

  async #settle(): Promise<undefined> {
    const { passed } = await this.#verify(markedFinder(this.#situation.answer, this.scope.call));
    const [first, ...others] = passed;
    if (first)
      this.#report(
        first,
        "done",
        `${listOf(this.achievements.add(first, ...others))} ${others.length > 0 ? "are" : "is"} done.`,
        "passed",
      );
  }

  async #recheck(): Promise<boolean> {
    const { passed, valid } = await this.#verify(undefined);
    if (passed.length > 0) this.achievements.noteRenewal();
    await this.#commit();
    return valid;
  }

  /** Reopens the tasks that fail. */
  async #verify(
    settles: VerifyOptions["settles"],
  ): Promise<{ passed: CurrentTask[]; valid: boolean }> {
    const options = { ...this.#checking, reopen: true, settles };
    const { results, verification } = await verifyTasks(this.scope.paths, this.scope.call, options);
    for (const { message } of verification.diagnostics.slice(0, MOST_LINES))
      this.#parts.history.record({
        type: "outcome",
        outcome: "reopened",
        checks: "failed",
        message,
      });
    const tasks = results.map((each) => ({ ...each, id: each.task.id }));
    this.achievements.remove(tasks.filter(({ failure }) => failure && !failure.isPlanWide));
    return {
      passed: tasks.filter(({ outcome }) => outcome === "passed"),
      valid: verification.valid,
    };
  }

  async #commit(signal = this.#parts.signal): Promise<void> {
    const news = await this.achievements.commit(signal);
    if (news) this.#note(news);
  }

  /** False when the task could not be finished for a cause that the agent can mend. */
  async #finish(): Promise<boolean> {
    try {
      await finishTask(
        this.#current.id,
        this.#current.loaded.path,
        this.scope.call,
        this.#checking,
      );
      return true;
    } catch (error) {
      if (
        !(error instanceof LoopfileError) ||
        error.kind !== "refused" ||
        error.code === "lease-held"
      )
        throw error;
      this.#failure =
        error instanceof CheckFailedError ? error.failure : { summary: error.message, output: "" };
      this.#isFailureLogged = true;
      return false;
    }
  }

  #accept(): undefined {
    const current = this.#current;
    const [id] = this.achievements.add(current);
    const checks = current.task && hasChecks(current.loaded.plan, current.task) ? "passed" : "none";
    // The task of a job is done only once it has landed.
    if (!this.#parts.jobName)
      this.#report(current, "done", `${id} is ${current.task ? "done" : "closed"}.`, checks);
    const claim = this.#claim;
    if (claim && (claim.reviewed === current || keyOf(claim) === keyOf(current)))
      this.#giveBack(claim);
  }

  async #failTry(isLast: boolean): Promise<undefined> {
    const { project, call } = this.scope;
    const { loaded, id, task } = this.#current as CurrentTask & { task: Task };
    const turn = this.#claim?.turn as Turn;
    const isOld =
      this.#failure?.isPlanWide &&
      planFailureBefore(loaded, task)?.summary === this.#failure.summary;
    const cause = this.#failure
      ? ` ${this.#failure.summary}${isOld ? " It failed before this task began." : ""}`
      : "";
    const summary = `The agent ${conductOf(turn, task)}.${cause}`;
    const output = this.#failure?.output || (turn.ending === "passed" ? "" : turn.output);
    if (task.state === "done") this.#change("reopen");
    transact(project, call, (transaction) => {
      const change = new PlanChange(transaction, loaded, call);
      change.writeFailure(task, { summary, output }, readRecord("failures", loaded, id)?.since);
      if (this.#failure?.isPlanWide) change.notePlanChecks(this.#failure, task);
      if (!this.#isFailureLogged) change.log(`fail ${id}: ${summary}`);
    });
    const checks = this.#failure ? "failed" : hasChecks(loaded.plan, task) ? "passed" : "none";
    const outlook = isLast
      ? "It is blocked."
      : isBarren(this.state)
        ? "It stays open."
        : "It gets one more try.";
    this.#report(
      this.#current,
      isLast ? "blocked" : "open",
      `${id}: ${summary} ${outlook}`,
      checks,
    );
    if (!isLast) return;
    this.#change("block", `${TRIES} tries failed. ${summary}`);
    await this.#setAside();
    this.#leave();
  }

  async #setAside(): Promise<void> {
    const claim = this.#claim;
    const note =
      claim?.turn &&
      this.#parts.setAside?.move(this.achievements.nameOf(claim), claim.turn.isAlone);
    if (note) this.#note(note);
    const { setAside, committer } = this.#parts;
    if (note && setAside?.hasUndoneCommits && committer)
      this.#note(await committer.commit(keyOf(claim), `Set ${claim.id} aside`, this.#parts.signal));
  }

  async #release(): Promise<undefined> {
    const claim = this.#claim;
    const task = claim?.reviewed?.id === claim?.id ? claim?.reviewed?.task : undefined;
    // A task that goes by another id now has no use for a note of leftovers under its old one.
    if (!task) return void (claim && this.#giveBack(claim));
    const outcome =
      task.state === "cancelled"
        ? task.state
        : task.state === "blocked" || claim?.hold?.verdict === "blocked"
          ? "blocked"
          : "open";
    this.#report(
      claim as Claim,
      outcome,
      `${task.id} ${claim?.hold?.why ?? `is ${task.state}${task.reason ? `: ${task.reason}` : ""}`}`,
    );
    if (outcome === "blocked") await this.#setAside();
    this.#leave();
  }

  #change(verb: "reopen" | "block", reason?: string): void {
    changeTask(verb, this.#current.id, this.#current.loaded.path, this.scope.call, { reason });
  }

  #renewLease(): void {
    const claim = this.#claim;
    try {
      if (claim) renewLease(claim.loaded, claim.id, this.scope.call, this.#parts.options.lease);
    } catch (error) {
      this.#note(`The lease on ${claim?.id} could not be renewed: ${(error as Error).message}`);
    }
  }

  /** Gives back every task that the run still holds, so that a later run can take it. */
  async releaseAll(): Promise<void> {
    await this.#commit(
      this.#parts.signal.aborted ? AbortSignal.timeout(LAST_COMMIT_MS) : undefined,
    );
    this.#leave();
    for (const claim of this.#held.values()) this.#giveBack(claim);
  }

  /** Gives the current task back unfinished. */
  #leave(): void {
    const claim = this.#claim;
    if (claim) this.#giveBack(claim);
    if (claim) this.#parts.committer?.leaveTask(keyOf(claim));
  }

  #giveBack(claim: Claim): void {
    this.#claim = undefined;
    this.#held.delete(keyOf(claim));
    giveBack(claim, this.scope.call);
  }
}
