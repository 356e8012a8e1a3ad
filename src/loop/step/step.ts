import { rmSync } from "node:fs";
import { ask } from "../../actions/ask.ts";
import { answerBesideLoop } from "../../actions/loop-objections.ts";
import type { Verdict } from "../../checker/model/plan.ts";
import { refOf, reportOf } from "../../checker/report.ts";
import type { Call } from "../../store/call.ts";
import { projectOf } from "../../store/root.ts";
import { scopeOf, splitName } from "../../store/select.ts";
import type { StepLoop } from "../../store/step-schema.ts";
import { type StoredStep, stepsOf } from "../../store/steps.ts";
import { attempt } from "../../system/files.ts";
import { eventsIn } from "../history/read.ts";
import { concludeWork } from "../run/conclusion.ts";
import type { HandOver } from "../run/effects.ts";
import { Reporter } from "../run/reporter.ts";
import { Session } from "../run/session.ts";
import { SingleRun, type WorkParts } from "../run/single-run.ts";
import { Watcher } from "../run/watcher.ts";
import { progressFinder } from "../saved-work.ts";
import type { RunSummary, Step, StepOptions } from "../types.ts";
import { type Opening, openNewLoop, optionsToStore, reopenLoop } from "./opening.ts";
import {
  earlierWorkOf,
  findStep,
  fromRoot,
  lockSteps,
  projectOfStep,
  saveStep,
  taskInHandOf,
} from "./stored.ts";

// A loop on `step` is a run whose turns the caller gives. Each call makes the run again from its file,
// drives it up to the next turn, and puts it back.

const VERDICTS: Partial<Record<RunSummary["ending"], Verdict>> = {
  done: "done",
  invalid: "invalid",
  "agent-failed": "invalid",
  waiting: "waiting",
};

/** Reviews the last turn, and gives the next prompt or the loop's end. `resume` is the same call in words. */
export async function takeStep(
  paths: readonly string[],
  call: Call,
  asked: StepOptions,
  resume: string,
): Promise<Step> {
  const name = asked.task === undefined ? undefined : splitName(asked.task, paths[0], call);
  const given = name?.paths.length ? name.paths : paths;
  const project = projectOfStep(given, call);
  // A mistyped path is reported before the lock leaves a folder behind.
  if (stepsOf(project).length === 0) scopeOf(given, call);
  const lock = lockSteps(project, call.holder);
  try {
    const stored = findStep(project, given, call);
    if (!stored || stored.loop.end)
      return await new StepCall(openNewLoop(given, name?.id, call, asked, stored), resume).go();
    const step = new StepCall(reopenLoop(stored, project, call, asked), resume);
    const flags = attempt(() => JSON.stringify(optionsToStore(asked, project, call)));
    if (flags && flags !== JSON.stringify(stored.loop.options))
      step.note(
        'This loop keeps the flags that it began with. To change them, run "loopfile loop stop" first.',
      );
    return await step.go();
  } finally {
    lock.release();
  }
}

/** For `loop stop`: closes the open turns of the project, or of one worker. Gives whether there were any. */
export async function stopSteps(caller: Call, worker: string | undefined): Promise<boolean> {
  const project = projectOf(caller);
  const isMeant = ({ loop }: StoredStep) =>
    loop.end !== "stopped" && (worker ?? loop.worker) === loop.worker;
  const meant = stepsOf(project).filter(isMeant);
  for (const { file, loop } of meant) {
    const lock = lockSteps(project, loop.worker);
    try {
      const stored = stepsOf(project).find((each) => each.file === file && isMeant(each));
      const call = { ...caller, holder: loop.worker };
      if (stored?.loop.end) saveStep(file, undefined);
      else if (stored)
        await new StepCall(reopenLoop(stored, project, call, {}), "loopfile step").stop();
    } finally {
      lock.release();
    }
  }
  return meant.length > 0;
}

/** One call's part of a loop on `step`. */
class StepCall {
  readonly #opening: Opening;
  readonly #session: Session;
  readonly #parts: WorkParts;
  readonly #work: SingleRun;

  constructor(opening: Opening, resume: string) {
    const { options, scope, plans, branch, edited, killed, state, earlier } = opening;
    const { project, call } = scope;
    const keys = plans.map(({ key }) => key);
    const isProgress = progressFinder(project, plans, edited);
    const start = { project, keys, call, options, resume, killed, isProgress, earlier };
    this.#opening = opening;
    this.#session = new Session({ kind: "step", ...start });
    const { history } = this.#session.parts;
    const reporter = new Reporter(history, scope.baseline);
    reporter.finished = earlier?.finished ?? [];
    this.#parts = { ...this.#session.parts, watcher: new Watcher(scope, history), reporter, plans };
    this.#work = new SingleRun({
      ...this.#parts,
      branch,
      edited,
      state,
      handsOver: true,
      earlier: earlier && earlierWorkOf(earlier, plans),
    });
  }

  note(message: string): void {
    this.#parts.reporter.note(message);
  }

  async go(): Promise<Step> {
    let handOver: HandOver | undefined;
    const driven = await this.#session.drive(async (saved) => {
      const ending = await this.#work.drive(saved);
      const next = this.#work.handOver;
      if (next && this.#opening.earlier) saved?.saveAgain(next.turn.number);
      handOver = next;
      return ending;
    });
    return handOver ? this.#suspend(handOver) : this.#end(driven);
  }

  async stop(): Promise<void> {
    await this.#end(await this.#session.drive((saved) => this.#work.drive(saved, true)));
  }

  #suspend(handOver: HandOver): Step {
    const { prompt, kind, turn, claim } = handOver;
    const edited = [...this.#work.suspend()];
    saveStep(this.#opening.file, { ...this.#record(), edited, turn, task: taskInHandOf(handOver) });
    const task = kind === "work" && claim ? refOf(claim.task) : null;
    return { ...this.#report(), verdict: "ready", action: kind, task, reasons: [], prompt };
  }

  async #end(driven: RunSummary["ending"]): Promise<Step> {
    const { file, branch, scope } = this.#opening;
    const findings = await concludeWork(driven, this.#work, this.#session, this.#parts, branch);
    const { focus } = scope.call;
    let summary: RunSummary | undefined;
    try {
      summary = await this.#session.end(focus ? { ...findings, task: focus.id } : findings);
    } finally {
      this.#keepEnding(file, findings.ending, summary?.reasons ?? ["It ended with an error."]);
    }
    this.#dropEmptyHistory();
    const { ending, reasons, diagnostics } = summary;
    const cap = `The loop has taken its ${this.#parts.options.maxIterations} turns.`;
    return {
      ...this.#report(),
      verdict: VERDICTS[ending] ?? "blocked",
      action: null,
      task: null,
      reasons: ending === "cap" ? [cap, ...reasons] : reasons,
      diagnostics,
      summary,
    };
  }

  /** The file stays only if a later call needs it: for the count of turns, or to keep `check-done` from saying done. */
  #keepEnding(file: string, ending: RunSummary["ending"], reasons: string[]): void {
    const record = { ...this.#record(), reasons };
    saveStep(file, { ...record, end: "stopped" });
    if (ending === "stopped") return;
    const { paths, call } = this.#parts.watcher.scope;
    const plain = {
      ...call,
      verified: false,
      trusts: undefined,
      isHistory: undefined,
      baseline: undefined,
      focus: undefined,
    };
    const readsAsDone = () => {
      const answer = ask(paths, plain);
      if (answer.decision.verdict !== "done") return false;
      return answerBesideLoop(answer, plain).decision.verdict === "done";
    };
    saveStep(file, ending !== "done" && readsAsDone() ? { ...record, end: "objected" } : undefined);
  }

  /** Asking again after the end is no loop, and must not hide the last one from `log`. */
  #dropEmptyHistory(): void {
    const { folder } = this.#parts.history;
    const isEmpty = !eventsIn(folder).some(({ type }) => type === "turn" || type === "outcome");
    if (isEmpty) rmSync(folder, { recursive: true, force: true });
  }

  #report() {
    const { paths, call } = this.#parts.watcher.scope;
    return reportOf(ask(paths, { ...call, verified: false }).decision);
  }

  #record(): StepLoop {
    const { given, stored, branch, edited } = this.#opening;
    const { watcher, reporter, options } = this.#parts;
    const { project, paths, call, baseline } = watcher.scope;
    const session = this.#session.suspend();
    return {
      version: 1,
      worker: call.holder,
      given,
      paths: fromRoot(project, paths, call),
      plans: baseline.goals.map(({ plan }) => plan),
      options: { ...stored },
      focus: call.focus,
      branch: branch?.name,
      ...session,
      cap: options.maxIterations,
      machine: { ...this.#work.driver.state },
      baseline: { ...baseline },
      edited: [...edited],
      finished: reporter.finished,
      reasons: this.#work.reasons,
      warnings: [...new Set([...session.warnings, ...this.#work.warnings])],
      hasFailed: this.#work.hasFailed,
    };
  }
}
