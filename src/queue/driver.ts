import { changeTask } from "../actions/change.ts";
import { proposalOf } from "../actions/drafting.ts";
import { LoopfileError, usage } from "../checker/base/errors.ts";
import { clip, oneLine } from "../checker/base/words.ts";
import type { QueueReport } from "../checker/formats/queue/report.ts";
import {
  type ActiveTask,
  lockNotice,
  type QueueState,
  stageOf,
  stepOf,
} from "../checker/formats/queue/state.ts";
import { draftPlan } from "../loop/run/draft.ts";
import { type FileRequest, optionsOfPart, runFileRequest } from "../loop/run/file-request.ts";
import { withDefaults } from "../loop/run/options.ts";
import { runLoop } from "../loop/run/run.ts";
import { notify } from "../loop/run/session.ts";
import type { RunOptions, RunSummary } from "../loop/types.ts";
import type { Call } from "../store/call.ts";
import { type Project, projectOf } from "../store/root.ts";
import { loadValid } from "../store/select.ts";
import { projectOfPlanIn, targetsOf } from "../store/targets.ts";
import { attempt } from "../system/files.ts";
import { hasEnded, ownerName } from "../system/owner.ts";
import type { EventOptions } from "./commands.ts";
import { beginIteration, endIteration, renewLock, reportOn, sendEvent } from "./commands.ts";
import { QueueFile } from "./file.ts";
import type { QueueEvent } from "./machine.ts";
import { manifestOf } from "./manifest.ts";
import { Tally } from "./tally.ts";

/** A run's token names its process, so that the next one can tell when it was killed. */
const TOKEN_PREFIX = "run-";
/** The lock lasts twice this, and is renewed within it. */
const INTERVAL_MS = 60_000;
const POLL_MS = 500;
const ACTIVITIES: Readonly<Record<string, string>> = { plan: "Planning", retry: "Retrying" };

/** Takes a queue's tasks through their phases, each as runs of its own, until it is empty or a person is needed. */
export class QueueDriver {
  readonly #queue: QueueFile;
  readonly #call: Call;
  readonly #asked: RunOptions;
  readonly #resume: string;
  readonly #tally: Tally;
  #token: string | undefined;

  constructor(path: string, call: Call, asked: RunOptions, resume: string) {
    const unfit = (["task", "jobs", "push"] as const).find((key) => asked[key]);
    if (unfit) throw usage(`--${unfit} cannot be used on a queue. Use it on the task's manifest.`);
    this.#call = { ...call, format: undefined };
    this.#queue = new QueueFile(path, call);
    this.#asked = asked;
    this.#resume = resume;
    this.#tally = new Tally(withDefaults(asked, projectOf(call)));
  }

  async run(): Promise<RunSummary> {
    const call = this.#call;
    const { path } = this.#queue;
    const renew = () =>
      attempt(() => this.#token && renewLock(path, this.#token, 2 * INTERVAL_MS, call));
    const renewal = setInterval(renew, INTERVAL_MS / 2);
    let ending: RunSummary["ending"] | undefined;
    let error: unknown;
    try {
      while (!ending) ending = await this.#step();
    } catch (thrown) {
      ending = this.#asked.signal?.aborted ? "interrupted" : "error";
      error = thrown;
    } finally {
      clearInterval(renewal);
      if (this.#token) attempt(() => endIteration(path, this.#token, call));
    }
    const { state } = this.#queue.read();
    const queue = reportOn(this.#queue, state, call.now());
    const manifest =
      state.active && stageOf(state) === "APPROVAL"
        ? manifestOf(this.#queue, state.active, call)
        : undefined;
    const proposal = manifest && attempt(() => proposalOf(manifest.file, manifest.call));
    const summary = {
      ...this.#tally.summary(ending, call.holder, this.#resume),
      verdict: queue.verdict,
      queue,
      ...(proposal && { proposal }),
    };
    if (ending === "error") summary.reasons.unshift((error as Error).message);
    await notify(this.#tally.limits.onEnd, summary, call.cwd);
    if (ending === "error") throw error;
    return summary;
  }

  /** Does what the present stage asks for. Gives the ending, if the run ends there. */
  async #step(): Promise<RunSummary["ending"] | undefined> {
    this.#asked.signal?.throwIfAborted();
    const { state } = this.#queue.read();
    const { verdict, action } = reportOn(this.#queue, state, this.#call.now(), this.#token);
    if (verdict === "done" || verdict === "blocked") return verdict;
    if (verdict === "waiting") return this.#awaitLock(state);
    if (!this.#token) {
      this.#token = this.#lock();
      return undefined;
    }
    if (action === "dequeue" || action === "archive") {
      this.#send(action);
      return undefined;
    }
    const spent = this.#tally.spent;
    if (spent) return spent;
    const task = state.active as ActiveTask;
    const project = this.#projectOf(task);
    const call = { ...this.#call, cwd: project.root };
    const options = { ...optionsOfPart(this.#asked, project), ...this.#tally.left };
    const doing = ACTIVITIES[action ?? ""] ?? "Carrying out";
    this.#tally.note(`${doing} ${task.id}, in ${project.root}`);
    if (action === "plan") return this.#plan(task, call, options);
    const manifest = manifestOf(this.#queue, task, call);
    return manifest
      ? this.#execute(manifest.file, { ...call, format: manifest.call.format }, options)
      : this.#executeProse(task, call, options);
  }

  /** Waits for the holder of the queue's lock, or frees the lock of a run that was killed. */
  async #awaitLock(state: QueueState): Promise<RunSummary["ending"] | undefined> {
    const token = state.lock?.token ?? "";
    const wasKilled = token.startsWith(TOKEN_PREFIX) && hasEnded(token.slice(TOKEN_PREFIX.length));
    if (!wasKilled) return this.#tally.wait(POLL_MS, lockNotice(state));
    endIteration(this.#queue.path, token, this.#call);
    return undefined;
  }

  /** Nothing when another has just taken it. */
  #lock(): string | undefined {
    try {
      return beginIteration(this.#queue.path, INTERVAL_MS, this.#call, TOKEN_PREFIX + ownerName())
        .token;
    } catch (error) {
      if (error instanceof LoopfileError && error.kind === "busy") return undefined;
      throw error;
    }
  }

  /** A task that was queued by hand or by another tool belongs to the caller's project. */
  #projectOf({ id }: ActiveTask): Project {
    this.#queue.locked((writes) => this.#queue.noteOrigin(writes, id));
    return projectOfPlanIn(this.#queue.resolve(this.#queue.folderOf(id)), this.#call.cwd);
  }

  async #plan(
    task: ActiveTask,
    call: Call,
    options: RunOptions,
  ): Promise<RunSummary["ending"] | undefined> {
    const path = this.#queue.resolve(this.#queue.manifestPathOf(task.id));
    const request = { path, text: task.description, feedback: task.feedback };
    const { ending } = this.#tally.add(await draftPlan(request, call, options, this.#resume));
    if (ending !== "done") return ending;
    this.#send("planned", { manifest: path });
    return undefined;
  }

  async #execute(
    file: string,
    call: Call,
    options: RunOptions,
  ): Promise<RunSummary["ending"] | undefined> {
    const blocked = () =>
      loadValid(targetsOf([file], call), call, "doubts").flatMap(({ plan }) =>
        plan.tasks.filter(({ state }) => state === "blocked"),
      );
    const earlier = blocked().map(({ id }) => id);
    const { ending, reasons, diagnostics } = this.#tally.add(
      await runLoop([file], call, options, this.#resume),
    );
    if (ending === "done") {
      this.#send("succeed");
      return undefined;
    }
    const failed = ending === "blocked" ? blocked().filter(({ id }) => !earlier.includes(id)) : [];
    // Another try cannot make up for a cancellation, which only a person can accept.
    const isCancelled = diagnostics.some(({ code }) => code === "task-cancelled");
    if (ending !== "blocked" || isCancelled) return ending;
    const { verdict } = this.#send("fail", { feedback: reasons.join("\n") });
    // What was blocked when a person approved the plan stays so.
    if (verdict === "ready")
      for (const { id, reason } of failed)
        changeTask("reopen", id, file, call, { reason: reason ?? undefined });
    return undefined;
  }

  /** A manifest that is no plan has no tasks and no checks, so the agent reports how it went. */
  async #executeProse(
    task: ActiveTask,
    call: Call,
    options: RunOptions,
  ): Promise<RunSummary["ending"] | undefined> {
    const { state } = this.#queue.read();
    const advice = stepOf(state, this.#queue.file, this.#token).advice.join("\n");
    const request: FileRequest = {
      title: clip(oneLine(task.description), 200),
      path: this.#queue.manifestOf(task),
      prompt: (program) => `${advice.replace(/^ {2}loopfile /gm, () => `  ${program} `)}\n`,
      faults: () => [],
    };
    const project = this.#projectOf(task);
    const { ending } = this.#tally.add(
      await runFileRequest(request, project, call, options, this.#resume),
    );
    const now = this.#queue.read().state.active;
    if (ending === "done" && now?.phase === task.phase && now.retries === task.retries)
      this.#send("fail", { feedback: "The agent did not report." });
    return ending === "done" ? undefined : ending;
  }

  #send(event: QueueEvent, options: EventOptions = {}): QueueReport {
    const before = this.#queue.read().state.active;
    const report = sendEvent(
      this.#queue.path,
      event,
      { ...options, token: this.#token },
      this.#call,
    );
    if (event === "archive") this.#tally.note(`${before?.id} is complete, and archived.`);
    return report;
  }
}
