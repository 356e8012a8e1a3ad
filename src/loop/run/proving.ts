import type { Answer } from "../../actions/ask.ts";
import {
  CheckFailedError,
  type CheckFailure,
  runChecks,
  runTaskChecks,
} from "../../actions/checks.ts";
import { finishTask } from "../../actions/finish.ts";
import { planFailureBefore } from "../../actions/prompt.ts";
import type { CheckOptions } from "../../actions/types.ts";
import { type VerifyOptions, verifyTasks } from "../../actions/verify.ts";
import { LoopfileError } from "../../checker/base/errors.ts";
import type { Task } from "../../checker/model/plan.ts";
import type { Call } from "../../store/call.ts";
import { constraintsOn } from "../../store/constraints.ts";
import type { LoadedPlan } from "../../store/load.ts";
import { PlanChange } from "../../store/plan-change.ts";
import { factsOfFailing } from "../../store/progress-made.ts";
import { isFresh, momentOf, needsProof, receiptOf } from "../../store/receipts.ts";
import { readRecord } from "../../store/records.ts";
import { transact } from "../../store/transaction.ts";
import { WorkTree } from "../../store/work-tree.ts";
import type { Exit } from "../../system/processes.ts";
import type { ChecksSeen } from "../machine/moves.ts";
import type { LoopScope } from "../situation.ts";
import type { Claim, Subject } from "./claims.ts";
import { askJudge } from "./judge.ts";
import { conductOf, type Turn } from "./turns.ts";

type Tally = Pick<ChecksSeen, "passed" | "passing">;

/** Runs checks for a loop, and remembers why the last ones failed. */
export class Prover {
  /** Why the last `check` or `finish` failed, if it did. */
  failure: CheckFailure | undefined;
  /** `finish` writes its own failure to the plan's log. */
  #isFailureLogged = false;
  readonly #options: CheckOptions;

  constructor(options: CheckOptions) {
    this.#options = options;
  }

  /**
   * Runs a task's checks and the plan's before its first turn, and records which fail. Gives whether
   * its own passed. The plan's are spared when they have passed on this very content.
   */
  async probe(
    claim: Claim,
    { project, call }: Pick<LoopScope, "project" | "call">,
  ): Promise<Tally> {
    const { loaded, task } = claim;
    const { plan } = loaded;
    const silently = { ...this.#options, onProgress: undefined };
    const tree = new WorkTree(project);
    const isFreshlyDone = (each: Task) =>
      each.state === "done" && isFresh(receiptOf(loaded, each), tree);
    // Tasks are mostly finished in the plan's order, so the search starts at its end.
    const planPasses = plan.checks.length === 0 || plan.tasks.findLast(isFreshlyDone);
    const known = new Map<string, Exit>();
    const ownFailure = await runChecks(task.checks, project.root, silently, known);
    const planFailure = planPasses
      ? undefined
      : await runChecks(plan.checks, project.root, silently, known);
    if (ownFailure || plan.checks.length > 0) {
      const fails = task.checks.length > 0 ? ownFailure : planFailure;
      const failing = fails && factsOfFailing(loaded, task, momentOf(project, [loaded]));
      transact(project, { ...call, remote: undefined }, (transaction) => {
        const change = new PlanChange(transaction, loaded, call);
        if (failing) change.noteHistory(task, failing);
        change.notePlanChecks(planFailure);
      });
    }
    return { passed: !ownFailure, passing: await this.#countPassing(claim, ownFailure) };
  }

  /** How many of a task's own checks pass. Those after the one that has failed are run for this. */
  async #countPassing({ loaded, task }: Claim, failure: CheckFailure | undefined): Promise<number> {
    if (!failure || (failure.isPlanWide && failure.index !== undefined)) return task.checks.length;
    if (failure.index === undefined) return 0;
    const silently = { ...this.#options, onProgress: undefined };
    let passing = failure.index;
    for (const check of task.checks.slice(failure.index + 1))
      if (!(await runChecks([check], loaded.project.root, silently))) passing++;
    return passing;
  }

  /** Runs the checks of a task that the agent has left open. Only its own count for the answer. */
  async check(claim: Claim): Promise<Tally> {
    this.failure = await runTaskChecks(claim.loaded, claim.task, this.#options);
    this.#isFailureLogged = false;
    const passed = !this.failure || this.failure.isPlanWide === true;
    return { passed, passing: await this.#countPassing(claim, this.failure) };
  }

  /** Gives whether the judge agrees. */
  async judge(command: string, claim: Claim, { project, call }: LoopScope): Promise<boolean> {
    const failure = await askJudge(command, claim, this.#options);
    this.failure = failure;
    this.#isFailureLogged = false;
    if (!failure) return true;
    transact(project, call, (transaction) =>
      new PlanChange(transaction, claim.loaded, call).writeFailure(claim.task, failure),
    );
    return false;
  }

  /** How the plan's own checks fail, if they did before the task began and still do. */
  async lastingPlanFailure({ loaded, task }: Claim): Promise<CheckFailure | undefined> {
    if (!planFailureBefore(loaded, task)) return undefined;
    const silently = { ...this.#options, onProgress: undefined };
    return runChecks(loaded.plan.checks, loaded.project.root, silently);
  }

  /** It does not pass when the task could not be finished for a cause that the agent can mend. */
  async finish(subject: Subject, call: Call): Promise<Tally> {
    const { id, loaded, task } = subject;
    try {
      await finishTask(id, loaded.path, call, this.#options);
      return { passed: true };
    } catch (error) {
      const isRefusal = error instanceof LoopfileError && error.kind === "refused";
      if (!isRefusal || error.code === "lease-held") throw error;
      this.failure =
        error instanceof CheckFailedError ? error.failure : { summary: error.message, output: "" };
      this.#isFailureLogged = true;
      const passing = task ? await this.#countPassing({ ...subject, task }, this.failure) : 0;
      return { passed: false, passing };
    }
  }

  /** Runs the checks of done tasks again, and reopens those that fail. */
  async verify({ paths, call }: LoopScope, settles?: VerifyOptions["settles"]) {
    const options = { ...this.#options, reopen: true, settles };
    const { results, verification } = await verifyTasks(paths, call, options);
    const all = results.map((each) => ({ ...each, id: each.task.id }));
    return {
      passed: all.filter(({ outcome }) => outcome === "passed"),
      broken: all.filter(({ failure }) => failure && !failure.isPlanWide),
      failed: all.filter(({ failure }) => failure),
      verification,
    };
  }

  /** Adds a cause to the failures on record, for the tasks' next prompts. */
  explainFailures(failed: readonly Claim[], cause: string, { project, call }: LoopScope): void {
    transact(project, call, (transaction) => {
      for (const { loaded, id, task } of failed) {
        const record = readRecord("failures", loaded, id);
        if (!record) continue;
        const failure = { ...record, summary: `${cause} ${record.summary}` };
        new PlanChange(transaction, loaded, call).writeFailure(task, failure, record.since);
      }
    });
  }

  /** Keeps why a try has failed for the task's next prompt, and gives that in words. */
  recordFailedTry({ loaded, id, task }: Claim, turn: Turn, { project, call }: LoopScope): string {
    const { failure } = this;
    const recorded = readRecord("failures", loaded, id);
    // The checks pass, but the agent's own `finish` was refused for another cause.
    const told = failure ?? (recorded?.cause ? recorded : undefined);
    const sentences = [`The agent ${conductOf(turn, task)}.`];
    if (told) sentences.push(told.summary);
    else if (turn.ending === "passed" && task.checks.length > 0 && task.state !== "done")
      sentences.push('Its checks did not fail before it began, so only "finish" can mark it done.');
    if (failure?.isPlanWide && planFailureBefore(loaded, task)?.summary === failure.summary)
      sentences.push("It failed before this task began.");
    const summary = sentences.join(" ");
    const output = told?.output || (turn.ending === "passed" ? "" : turn.output);
    transact(project, call, (transaction) => {
      const change = new PlanChange(transaction, loaded, call);
      change.writeFailure(task, { summary, output }, recorded?.since);
      if (failure?.isPlanWide && !failure.cause) change.notePlanChecks(failure, task);
      if (!this.#isFailureLogged) change.log(`fail ${id}: ${summary}`);
    });
    return summary;
  }
}

/** Tells the done tasks that lack only proof: nothing holds them, so they are checked together. */
export function markedFinder(
  answer: Answer,
  call: Call,
): (loaded: LoadedPlan, task: Task) => boolean {
  const holds = new Map(
    answer.loaded.map((each) => [
      each.key,
      constraintsOn(each, answer.sharedStateOf(each.project), call).hold,
    ]),
  );
  return (loaded, task) => needsProof(loaded, task, call) && !holds.get(loaded.key)?.(task);
}

/** Whether the files are still those on which some tasks' checks have just passed together. */
export function isStillFresh([first]: readonly Claim[], { project }: LoopScope): boolean {
  return !first || isFresh(receiptOf(first.loaded, first.task), new WorkTree(project));
}
