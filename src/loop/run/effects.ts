import { setTimeout as sleep } from "node:timers/promises";
import { type Answer, loadedPlanOf } from "../../actions/ask.ts";
import { changeTask } from "../../actions/change.ts";
import { CheckFailedError, type CheckFailure, runTaskChecks } from "../../actions/checks.ts";
import { claimNext, renewLease } from "../../actions/claim.ts";
import { finishTask } from "../../actions/finish.ts";
import { planFailureBefore, promptFor } from "../../actions/prompt.ts";
import { type VerifyOptions, verifyTasks } from "../../actions/verify.ts";
import type { CheckOptions } from "../../api/types.ts";
import type { Hold, NextStep } from "../../model/decide.ts";
import { faultLines } from "../../model/diagnostic.ts";
import { invalid, LoopfileError, requireValid } from "../../model/errors.ts";
import { explain } from "../../model/explain.ts";
import { findAgain, knownTasksOf } from "../../model/identity.ts";
import type { Task } from "../../model/plan.ts";
import { formatDuration } from "../../model/time.ts";
import { clip, listOf, oneLine } from "../../model/words.ts";
import { readRecord } from "../../project/records.ts";
import { constraintsOn } from "../../state/constraints.ts";
import { PlanChange } from "../../state/plan-change.ts";
import { transact } from "../../state/transaction.ts";
import { advance, type Effect, type Ending, type Look, type Observation, START, TRIES } from "../machine.ts";
import type { Policy } from "../policy.ts";
import { promptOfKind } from "../prompts.ts";
import { assess, keepLook, type LoopScope, lookAt, planWarnings, type Situation } from "../situation.ts";
import { Achievements, type CurrentTask } from "./achievements.ts";
import { type AgentOptions, type Claim, conductOf, describeOutage, type Turn, takeTurn } from "./agent.ts";
import type { Committer } from "./commit.ts";
import { giveBack, keyOf } from "./leases.ts";
import { markedFinder, probe } from "./proving.ts";
import { restoreIfLost } from "./sign.ts";

export interface RunOptions extends AgentOptions {
  maxIterations: number;
  nonStop: boolean;
  commit: boolean;
  accept: readonly string[];
  /** In milliseconds: a lease's life, each check's time-out, the longest wait for others, and the first back-off. */
  lease: number;
  checkTimeout: number | undefined;
  maxWait: number;
  backoff: number;
  /** Takes a line of progress. */
  say(line: string, tone?: "success" | "failure"): void;
}

const POLL_MS = 500;
const MOST_LINES = 20;

function currentTaskOf(answer: Answer, step: NextStep): CurrentTask {
  return { loaded: loadedPlanOf(answer, step), id: step.task?.id ?? step.plan.id ?? "", task: step.task };
}

/** Carries out the loop machine's effects for `run`, and tells it what came of them. It decides nothing. */
export class RunEffects {
  readonly achievements: Achievements;
  state = START;
  lastTurn: Turn | undefined;
  #situation!: Situation;
  #current!: CurrentTask;
  /** The task that the run works on, with its prompt; how its last turn ended; and what has become of it since. */
  #claim: (CurrentTask & { prompt(): string; turn?: Turn; reviewed?: CurrentTask; hold?: Hold }) | undefined;
  #failure: CheckFailure | undefined;
  #isFailureLogged = false;
  #setback: unknown;
  #isWaiting = false;

  readonly #warned = new Set<string>();
  readonly #held = new Map<string, Claim>();

  /** Its baseline follows the loop. */
  scope: LoopScope;
  readonly #options: RunOptions;
  readonly #committer: Committer | undefined;

  constructor(scope: LoopScope, options: RunOptions, committer: Committer | undefined) {
    this.scope = scope;
    this.#options = options;
    this.#committer = committer;
    this.achievements = new Achievements(scope.baseline, committer);
  }

  async drive(policy: Policy): Promise<Ending> {
    const renewal = setInterval(() => this.#renewLease(), Math.min(this.#options.lease / 3, 600_000));
    try {
      for (let seen: Observation | undefined; ; ) {
        const [state, effect] = advance(this.state, seen ?? this.#look(), policy);
        this.state = state;
        if (effect.kind === "stop") return effect.ending;
        if (effect.kind === "give-up") throw effect.cause === "setbacks" ? this.#setback : this.#lostProof();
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
      (error.kind === "invalid" && assess(this.scope, this.#claim && keyOf(this.#claim)).faults.length === 0)
    )
      throw error;
    this.#options.say(error.message);
    this.#setback = error;
    return { kind: "setback" };
  }

  #lostProof(): Error {
    const message = `${this.state.task ? this.#current.id : "The plan"} has been finished again and again, and its receipt or status does not stay.`;
    return invalid("store-error", `${message} Does a check remove .loopfile/?`);
  }

  /** Assesses the files, and takes what has been added into the baseline. */
  observe(): Situation {
    this.scope = restoreIfLost(this.scope);
    const { project, call } = this.scope;
    const situation = assess(this.scope, this.#claim && keyOf(this.#claim));
    this.scope = transact(project, { ...call, remote: undefined }, ({ writes }) =>
      keepLook(writes, this.scope, situation),
    );
    return situation;
  }

  #look(): Look {
    this.#options.signal.throwIfAborted();
    this.#situation = this.observe();
    const { answer } = this.#situation;
    const news = planWarnings(this.#situation).filter(({ path, message }) => !this.#warned.has(path + message));
    for (const { path, message } of news) this.#warned.add(path + message);
    for (const line of faultLines(news)) this.#options.say(`Warning: ${line}`);
    const { step } = answer.decision;
    if (step) this.#current = currentTaskOf(answer, step);
    const look = lookAt(this.#situation, Date.now(), (each) => keyOf(currentTaskOf(answer, each)));
    if (look.next && step?.task && step.action === "verify")
      look.next.isMarked = markedFinder(answer, this.scope.call)(this.#current.loaded, step.task);
    return this.state.turn === "ended" && !look.hasFaults ? { ...look, reviewed: this.#review(answer) } : look;
  }

  #review(answer: Answer): Look["reviewed"] {
    const claim = this.#claim;
    const loaded = answer.loaded.find(({ key }) => key === claim?.loaded.key);
    if (!claim?.task || !loaded) return undefined;
    const { plan } = claim.loaded;
    const task = loaded.plan.tasks[findAgain(knownTasksOf(plan), loaded.plan)[plan.tasks.indexOf(claim.task)] ?? -1];
    if (!task) return undefined;
    this.#current = claim.reviewed = { loaded, id: task.id, task };
    const isRenamed = task.id !== claim.id;
    const hold = constraintsOn(loaded, answer.sharedStateOf(loaded.project), this.scope.call).hold(task);
    // Only an open question holds a task that is done.
    claim.hold = isRenamed || (task.state === "done" && hold?.code !== "open-question") ? undefined : hold;
    return {
      state: task.state,
      hasChecks: task.checks.length > 0,
      hasPlanChecks: loaded.plan.checks.length > 0,
      isRenamed,
      hold: claim.hold?.verdict,
    };
  }

  async #perform(effect: Effect): Promise<Observation | undefined> {
    const { say, signal } = this.#options;
    const pause = (ms: number) => sleep(ms, undefined, { signal });
    const wasWaiting = this.#isWaiting;
    this.#isWaiting = effect.kind === "wait";
    if (effect.kind !== "recheck") this.#commit();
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
        return void say(`${this.#current.id} was marked done, but its checks fail. It is open again.`, "failure");
      case "release":
        return this.#release();
      case "back-off":
        say(`${describeOutage(this.#options, this.lastTurn as Turn)} Trying again in ${formatDuration(effect.ms)}.`);
        return pause(effect.ms);
      case "wait": {
        const [cause] = explain(this.#situation.answer.decision.planDecisions);
        if (!wasWaiting) say(`Waiting, for at most ${formatDuration(this.#options.maxWait)}: ${cause}`);
        return pause(this.scope.call.remote ? 10 * POLL_MS : POLL_MS);
      }
      default:
        return effect.kind === "pause" ? pause(POLL_MS) : undefined;
    }
  }

  #claimNext(): Observation | undefined {
    const { paths, call } = this.scope;
    const answer = claimNext(paths, call, this.#options.lease);
    const { step, diagnostics } = answer.decision;
    requireValid(diagnostics);
    if (!step?.task) return undefined;
    this.#current = currentTaskOf(answer, step);
    const key = keyOf(this.#current);
    if (!this.#claim || keyOf(this.#claim) !== key) this.#committer?.beginTask(key);
    this.#claim = { ...this.#current, prompt: () => promptFor(answer, step, call) };
    this.#held.set(key, this.#claim);
    // A task that is only to be verified has turned up since the last look. The next look finds it too.
    return step.action === "work" ? { kind: "claimed", task: key } : undefined;
  }

  async #send(kind: "work" | "mend" | "mail"): Promise<Observation> {
    const claim = kind === "work" ? this.#claim : undefined;
    const chore = kind === "mend" ? "Mend the plan" : "Read mail";
    const label = claim ? `${this.achievements.nameOf(claim)}: ${claim.task?.title}` : chore;
    this.#options.say(`[${this.state.iteration + 1}/${this.#options.maxIterations}] ${clip(oneLine(label), 200)}`);
    const prompt = claim?.prompt() ?? promptOfKind(kind, this.#situation, this.scope.call);
    this.lastTurn = await takeTurn(this.scope, this.#options, prompt, claim);
    if (claim) claim.turn = this.lastTurn;
    return { kind: "turn", ...this.lastTurn };
  }

  get #checking(): CheckOptions {
    const { checkTimeout: timeout, signal, onOutput: onProgress } = this.#options;
    return { timeout, signal, onProgress };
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
      this.#options.say(
        `${listOf(this.achievements.add(first, ...others))} ${others.length > 0 ? "are" : "is"} done.`,
        "success",
      );
  }

  async #recheck(): Promise<boolean> {
    const { passed, valid } = await this.#verify(undefined);
    if (passed.length > 0) this.achievements.noteRenewal();
    this.#commit();
    return valid;
  }

  /** Reopens the tasks that fail. */
  async #verify(settles: VerifyOptions["settles"]): Promise<{ passed: CurrentTask[]; valid: boolean }> {
    const options = { ...this.#checking, reopen: true, settles };
    const { results, verification } = await verifyTasks(this.scope.paths, this.scope.call, options);
    for (const { message } of verification.diagnostics.slice(0, MOST_LINES)) this.#options.say(message, "failure");
    const tasks = results.map((each) => ({ ...each, id: each.task.id }));
    this.achievements.remove(tasks.filter(({ failure }) => failure && !failure.isPlanWide));
    return { passed: tasks.filter(({ outcome }) => outcome === "passed"), valid: verification.valid };
  }

  #commit(): void {
    const news = this.achievements.commit();
    if (news) this.#options.say(news);
  }

  /** False when the task could not be finished for a cause that the agent can mend. */
  async #finish(): Promise<boolean> {
    try {
      await finishTask(this.#current.id, this.#current.loaded.path, this.scope.call, this.#checking);
      return true;
    } catch (error) {
      if (!(error instanceof LoopfileError) || error.kind !== "refused" || error.code === "lease-held") throw error;
      this.#failure = error instanceof CheckFailedError ? error.failure : { summary: error.message, output: "" };
      this.#isFailureLogged = true;
      return false;
    }
  }

  #accept(): undefined {
    const current = this.#current;
    const [id] = this.achievements.add(current);
    const claim = this.#claim;
    if (claim && (claim.reviewed === current || keyOf(claim) === keyOf(current))) this.#giveBack(claim);

    this.#options.say(`${id} is ${current.task ? "done" : "closed"}.`, "success");
  }

  #failTry(isLast: boolean): undefined {
    const { project, call } = this.scope;
    const { loaded, id, task } = this.#current as CurrentTask & { task: Task };
    const turn = this.#claim?.turn as Turn;
    const isOld = this.#failure?.isPlanWide && planFailureBefore(loaded, task)?.summary === this.#failure.summary;
    const cause = this.#failure ? ` ${this.#failure.summary}${isOld ? " It failed before this task began." : ""}` : "";
    const summary = `The agent ${conductOf(turn, task)}.${cause}`;
    const output = this.#failure?.output || (turn.ending === "passed" ? "" : turn.output);
    if (task.state === "done") this.#change("reopen");
    transact(project, call, (transaction) => {
      const change = new PlanChange(transaction, loaded, call);
      change.writeFailure(task, { summary, output }, readRecord("failures", loaded, id)?.since);
      if (this.#failure?.isPlanWide) change.notePlanChecks(this.#failure, task);
      if (!this.#isFailureLogged) change.log(`fail ${id}: ${summary}`);
    });
    this.#options.say(`${id}: ${summary} ${isLast ? "It is blocked." : "It gets one more try."}`, "failure");
    if (!isLast) return;
    this.#change("block", `${TRIES} tries failed. ${summary}`);
    this.#leave();
  }

  #release(): undefined {
    const claim = this.#claim;
    const task = claim?.reviewed?.id === claim?.id ? claim?.reviewed?.task : undefined;
    // A task that goes by another id now has no use for a note of leftovers under its old one.
    if (!task) return void (claim && this.#giveBack(claim));
    this.#options.say(`${task.id} ${claim?.hold?.why ?? `is ${task.state}${task.reason ? `: ${task.reason}` : ""}`}`);
    this.#leave();
  }

  #change(verb: "reopen" | "block", reason?: string): void {
    changeTask(verb, this.#current.id, this.#current.loaded.path, this.scope.call, { reason });
  }

  #renewLease(): void {
    const claim = this.#claim;
    try {
      if (claim) renewLease(claim.loaded, claim.id, this.scope.call, this.#options.lease);
    } catch (error) {
      this.#options.say(`The lease on ${claim?.id} could not be renewed: ${(error as Error).message}`);
    }
  }

  /** Gives back every task that the run still holds, so that a later run can take it. */
  releaseAll(): void {
    this.#commit();
    this.#leave();
    for (const claim of this.#held.values()) this.#giveBack(claim);
  }

  /** Gives the current task back unfinished. */
  #leave(): void {
    const claim = this.#claim;
    if (claim) this.#giveBack(claim);
    if (claim) this.#committer?.leaveTask(keyOf(claim));
  }

  #giveBack(claim: Claim): void {
    this.#claim = undefined;
    this.#held.delete(keyOf(claim));
    giveBack(claim, this.scope.call);
  }
}
