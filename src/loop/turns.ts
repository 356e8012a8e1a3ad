import { invalid, LoopfileError } from "../model/errors.ts";
import { isRewording } from "../model/guard.ts";
import type { Task } from "../model/plan.ts";
import { type Answer, briefOf, holderOf } from "../store/ask.ts";
import { changeTask, claimNext, renewLease } from "../store/change.ts";
import { type CheckFailure, type CheckOptions, runChecks } from "../store/checks.ts";
import { factsOf } from "../store/facts.ts";
import { finishTask } from "../store/finish.ts";
import { Live } from "../store/live.ts";
import { type Loaded, taskIn } from "../store/load.ts";
import { PlanChange } from "../store/plan-change.ts";
import { readRecord } from "../store/records.ts";
import { transact } from "../store/transaction.ts";
import type { Agent, Turn } from "./agent.ts";
import type { Committer } from "./commit.ts";
import type { RunOptions } from "./run.ts";
import type { Subject } from "./situation.ts";

const TRIES = 2;
const MOST_SETBACKS = 10;

interface Attempt {
  loaded: Loaded;
  id: string;
  failures: number;
  isHeld?: boolean;
  /** Whether its checks have been seen to fail, so that their passing proves something. */
  failedBefore: boolean;
  /** The last turn, until the files have been asked what came of it. */
  turn?: Turn | undefined;
}

/** A run's turns on tasks: it claims one, sets the agent on it, and lets the files say what came of that. */
export class Turns {
  readonly finished: { id: string; title: string }[] = [];
  /** Whether one of this run's tasks ended blocked. */
  hasBlocked = false;
  #current: Attempt | undefined;
  #setbacks = 0;
  readonly #settled = new Map<string, number>();
  readonly #attempts = new Map<string, Attempt>();
  readonly #subject: Subject;
  readonly #agent: Agent;
  readonly #options: RunOptions;
  readonly #committer: Committer | undefined;
  readonly #checks: CheckOptions;

  constructor(subject: Subject, agent: Agent, options: RunOptions, committer: Committer | undefined) {
    this.#subject = subject;
    this.#agent = agent;
    this.#options = options;
    this.#committer = committer;
    this.#checks = { timeout: options.checkTimeout, signal: options.signal, onProgress: options.onOutput };
  }

  async work(): Promise<void> {
    const { paths, call, project } = this.#subject;
    const answer = claimNext(paths, call, this.#options.lease);
    const { step, verdict, diagnostics } = answer.decision;
    if (verdict === "invalid")
      throw new LoopfileError("invalid", diagnostics[0]?.code ?? "", diagnostics[0]?.message ?? "", diagnostics);
    if (!step?.task) return;
    const { task } = step;
    const loaded = holderOf(answer, step);
    const key = keyOf(loaded, task.id);
    const known = this.#attempts.get(key);
    const attempt = known ?? { loaded, id: task.id, failures: 0, failedBefore: false };
    this.#attempts.set(key, attempt);
    if (attempt !== this.#current) this.#committer?.beginTask(key);
    attempt.loaded = loaded;
    this.#current = attempt;
    attempt.isHeld = true;
    // It turned up since the last look, and `settle` deals with it.
    if (step.action === "verify") return;

    await this.#holding(attempt, async () => {
      if (!known)
        attempt.failedBefore =
          (await runChecks(task.checks, project.root, { ...this.#checks, onProgress: undefined })) !== undefined;
      attempt.turn = await this.#agent.turn(
        `${this.#nameOf(loaded, task.id)}: ${task.title}`,
        briefOf(answer, step, call),
        attempt,
      );
    });
  }

  /** Does what needs no agent: judges the last turn, checks tasks that were marked done by hand, closes the plan. */
  async settle(answer: Answer): Promise<boolean> {
    const attempt = this.#current;
    const { step } = answer.decision;
    if (attempt?.turn) {
      const { turn } = attempt;
      attempt.turn = undefined;
      const loaded = answer.loaded.find(({ key }) => key === attempt.loaded.key);
      const task = loaded && successorOf(attempt, loaded);
      if (task?.id === attempt.id) await this.#holding(attempt, () => this.#judge(attempt, task, turn));
      else this.#judgeRenamed(attempt, task);
      return true;
    }
    if (!step || step.action === "work") return false;
    const loaded = holderOf(answer, step);
    const id = step.task?.id ?? step.plan.id ?? "";
    // Something, such as another task's check, keeps removing the proof.
    const times = (this.#settled.get(keyOf(loaded, id)) ?? 0) + 1;
    this.#settled.set(keyOf(loaded, id), times);
    if (times > this.#agent.turns + TRIES)
      throw invalid(
        "store-error",
        `${id} has been finished again and again, and its receipt or status does not stay. Does a check remove .loopfile/?`,
      );
    const failure = await this.#finish(loaded, id);
    if (failure) this.#reopen(loaded, id);
    else this.#succeed(loaded, step.task);
    return true;
  }

  async #judge(attempt: Attempt, task: Task, turn: Turn): Promise<void> {
    const { loaded, id } = attempt;
    const { project, call } = this.#subject;
    const hold = factsOf(loaded, new Live(project, call.remote), call).hold(task);
    if (
      task.state === "blocked" ||
      task.state === "cancelled" ||
      (hold && (task.state !== "done" || hold.code === "open-question"))
    ) {
      this.hasBlocked ||= task.state === "blocked" || hold?.verdict === "blocked";
      this.#options.say(`${id} ${hold?.why ?? `is ${task.state}${task.reason ? `: ${task.reason}` : ""}`}`);
      this.#giveBack(attempt);
      return this.#committer?.leaveTask(keyOf(loaded, id));
    }
    const mayFinish = task.state === "done" || (attempt.failedBefore && task.checks.length > 0);
    const failure = mayFinish
      ? await this.#finish(loaded, id)
      : await runChecks(task.checks, project.root, this.#checks);
    if (mayFinish && !failure) return this.#succeed(loaded, task);

    attempt.failedBefore ||= failure !== undefined;
    const summary = `The agent ${conductOf(turn, task)}.${failure ? ` ${failure.summary}` : ""}`;
    if (task.state === "done") changeTask("reopen", id, loaded.path, call);
    transact(project, call, (transaction) => {
      const change = new PlanChange(transaction, loaded, call);
      change.writeFailure(task, { summary, output: failure?.output || (turn.ending === "passed" ? "" : turn.output) });
      if (!mayFinish) change.log(`fail ${id}: ${summary}`);
    });
    const isLast = ++attempt.failures >= TRIES;
    this.#options.say(`✗ ${id}: ${summary} ${isLast ? "It is blocked." : "It gets one more try."}`);
    if (!isLast) return;
    changeTask("block", id, loaded.path, call, { reason: `${TRIES} tries failed. ${summary}` });
    this.hasBlocked = true;
    this.#giveBack(attempt);
    this.#committer?.leaveTask(keyOf(loaded, id));
  }

  /** Under its new id it is like any other task: one that is done and has checks is verified next. */
  #judgeRenamed(attempt: Attempt, task: Task | undefined): void {
    this.#giveBack(attempt);
    this.hasBlocked ||= task?.state === "blocked";
    if (task?.state === "done" && task.checks.length === 0) this.#succeed(attempt.loaded, task);
  }

  /** Gives the failure, when the task could not be finished for a cause that the agent can mend. */
  async #finish(loaded: Loaded, id: string): Promise<CheckFailure | undefined> {
    try {
      await finishTask(id, loaded.path, this.#subject.call, this.#checks);
      return undefined;
    } catch (error) {
      if (!(error instanceof LoopfileError) || error.kind !== "refused" || error.code === "lease-held") throw error;
      return (
        (error.code === "check-failed" && readRecord("failures", loaded, id)) || { summary: error.message, output: "" }
      );
    }
  }

  #reopen(loaded: Loaded, id: string): void {
    changeTask("reopen", id, loaded.path, this.#subject.call);
    this.#options.say(`✗ ${id} was marked done, but its checks fail. It is open again.`);
  }

  /** Without a task, the plan was closed. */
  #succeed(loaded: Loaded, task: Task | null): void {
    const { id, title } = task ?? { id: loaded.plan.id ?? "", title: "Close the plan" };
    const name = this.#nameOf(loaded, id);
    if (task && !this.finished.some((each) => each.id === name && each.title === title))
      this.finished.push({ id: name, title });
    if (this.#current?.id === id) this.#giveBack(this.#current);
    this.#setbacks = 0;
    const committed = this.#committer?.commit(keyOf(loaded, id), `${name}: ${title}`);
    this.#options.say(`✓ ${name} is ${task ? "done" : "closed"}.${committed ? ` ${committed}` : ""}`);
  }

  #nameOf({ key, path }: Loaded, id: string): string {
    return this.#subject.goals.every(({ plan }) => plan === key) ? id : `${path}#${id}`;
  }

  async #holding({ loaded, id }: Attempt, action: () => Promise<void>): Promise<void> {
    const { lease, say } = this.#options;
    const renew = () => {
      try {
        renewLease(loaded, id, this.#subject.call, lease);
      } catch (error) {
        say(`The lease on ${id} could not be renewed: ${(error as Error).message}`);
      }
    };
    const timer = setInterval(renew, Math.min(lease / 3, 600_000));
    await action().finally(() => clearInterval(timer));
  }

  /** Gives whether there have been too many in a row to go on. */
  noteSetback(error: LoopfileError): boolean {
    this.#options.say(error.message);
    return ++this.#setbacks >= MOST_SETBACKS;
  }

  /** Gives back every task that the run still holds, so that a later run can take it. */
  release(): void {
    const last = this.#current;
    for (const attempt of this.#attempts.values()) if (attempt.isHeld) this.#giveBack(attempt);
    if (last) this.#committer?.leaveTask(keyOf(last.loaded, last.id));
  }

  #giveBack(attempt: Attempt): void {
    const { loaded, id } = attempt;
    const { call } = this.#subject;
    this.#current = undefined;
    attempt.isHeld = false;
    try {
      const { leases } = new Live(loaded.project, call.remote).leases;
      if (leases.some(({ task, worker }) => task === id && worker === call.holder))
        changeTask("release", id, loaded.path, call);
    } catch (error) {
      if (!(error instanceof LoopfileError)) throw error;
      renewLease(loaded, id, call, 0);
    }
  }
}

function keyOf({ key }: Loaded, id: string): string {
  return `${key}#${id}`;
}

/** The task as it is after a turn. Its id changes with a remark on a checklist's item, or a story put above one without an id. */
function successorOf({ loaded: before, id }: Attempt, after: Loaded): Task | undefined {
  const title = taskIn(before, id)?.title ?? "";
  const same = taskIn(after, id);
  if (same && (same.title === title || after.plan.format !== "stories" || same.source.data().id !== undefined))
    return same;
  return after.plan.tasks.find((task) => isRewording(title, task.title));
}

function conductOf({ ending, how, changed }: Turn, { state, source }: Task): string {
  if (ending !== "passed") return how;
  if (state === "done") return "marked it done";
  if (source.data().passes === true) return 'set "passes", but left "status" open';
  return changed ? "left it open" : "changed nothing";
}
