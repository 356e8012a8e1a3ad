import { addTask } from "./actions/add.ts";
import { auditPlans } from "./actions/audit.ts";
import { changeTask } from "./actions/change.ts";
import { claimNext } from "./actions/claim.ts";
import { convertPlan } from "./actions/convert.ts";
import { draftingPrompt, requestFrom } from "./actions/drafting.ts";
import { dryRun } from "./actions/dry-run.ts";
import { editTask } from "./actions/edit.ts";
import { finishTask } from "./actions/finish.ts";
import { initPlan } from "./actions/init.ts";
import { promptFor } from "./actions/prompt.ts";
import { showTask } from "./actions/show.ts";
import type {
  Audit,
  AuditOptions,
  AuditRow,
  Change,
  ChangeOptions,
  CheckOptions,
  Conversion,
  Creation,
  DryRun,
  FinishOptions,
  ListMode,
  Placing,
  Proposal,
  Replanning,
  TaskChanges,
  TaskDetails,
  Verification,
} from "./actions/types.ts";
import { faultsAt } from "./actions/validate.ts";
import { askVerdict } from "./actions/verdict.ts";
import { verifyPlans } from "./actions/verify.ts";
import { withoutNulls } from "./checker/arguments.ts";
import { requireValid } from "./checker/base/errors.ts";
import { choose } from "./checker/base/suggest.ts";
import type { QueueReport } from "./checker/formats/queue/report.ts";
import type { NewTask } from "./checker/model/new-task.ts";
import {
  dataOf,
  type Report,
  reportOf,
  type TaskData,
  type Validation,
  validationOf,
} from "./checker/report.ts";
import type { Guarding, GuardOptions } from "./guard/compare.ts";
import { guardPlans } from "./guard/compare.ts";
import { perform } from "./library/perform.ts";
import {
  type LoggedRun,
  lastRunOf,
  projectOfHistory,
  readRun,
  runIdsOf,
} from "./loop/history/read.ts";
import { draftAndTry } from "./loop/run/draft.ts";
import { takeStep } from "./loop/step/step.ts";
import type {
  AgentFunction,
  AgentResult,
  AgentTurn,
  RunEvent,
  RunOptions,
  RunSummary,
  Step,
  StepOptions,
} from "./loop/types.ts";
import type { EventOptions } from "./queue/commands.ts";
import { addToQueue, beginIteration, endIteration, sendEvent } from "./queue/commands.ts";
import type { QueueEvent } from "./queue/machine.ts";
import { startRun } from "./run.ts";
import type { Options } from "./store/call.ts";
import { requireEveryPermission } from "./system/permissions.ts";
import { maskedCommand } from "./system/secrets.ts";

export { LoopfileError } from "./checker/base/errors.ts";
export type {
  AgentFunction,
  AgentResult,
  AgentTurn,
  Audit,
  AuditRow,
  Change,
  Conversion,
  DryRun,
  Guarding,
  ListMode,
  LoggedRun,
  NewTask,
  Options,
  Placing,
  Proposal,
  QueueEvent,
  QueueReport,
  Replanning,
  RunEvent,
  RunOptions,
  RunSummary,
  Step,
  StepOptions,
  TaskChanges,
  TaskDetails,
  Verification,
};

/** Files or folders. Without any: `LOOPFILE_PLAN`, else the usual places. */
export type Paths = string | readonly string[] | undefined;

function listed(paths: Paths): readonly string[] {
  return typeof paths === "string" ? [paths] : (paths ?? []);
}

/** Finds every problem in some plans. It throws when a folder holds none. */
export async function validate(
  paths?: Paths,
  options: Options & { strict?: boolean | undefined } = {},
): Promise<Validation> {
  return perform({ optional: { paths }, options }, (call, { strict }) =>
    validationOf(faultsAt(listed(paths), call).diagnostics, strict),
  );
}

/** Says whether the work is done, with leases, receipts and recorded states taken into account. */
export async function checkDone(paths?: Paths, options?: Options): Promise<Report> {
  return perform({ optional: { paths }, options }, (call) =>
    reportOf(askVerdict(listed(paths), call).decision),
  );
}

/** The task to work on now, with its brief, or null. Null does not mean done. It throws on an invalid plan. */
export async function nextTask(
  paths?: Paths,
  options?: Options,
): Promise<(TaskData & { prompt: string }) | null> {
  return perform({ optional: { paths }, options }, (call) => {
    const answer = askVerdict(listed(paths), call);
    const { step, diagnostics } = answer.decision;
    requireValid(diagnostics);
    return step?.task
      ? { ...dataOf(step.plan, step.task), prompt: promptFor(answer, step, call) }
      : null;
  });
}

/** All about one task: what it waits for, what waits for it, its proof and its last failure. */
export async function show(id: string, path?: string, options?: Options): Promise<TaskDetails> {
  return perform({ required: { id }, optional: { path }, options }, (call) =>
    showTask(id, path, call),
  );
}

/** Picks the next task and starts it, in one step. */
export async function claim(
  paths?: Paths,
  options: Options & Pick<ChangeOptions, "lease"> = {},
): Promise<Report> {
  return perform({ optional: { paths }, options }, (call, { lease }) =>
    reportOf(claimNext(listed(paths), call, lease).decision),
  );
}

/** Writes a starter plan. */
export async function init(
  path?: string,
  options: Options & { title?: string | undefined } = {},
): Promise<Creation> {
  return perform({ optional: { path }, options }, (call, { title }) => initPlan(path, call, title));
}

/** The prompt for cutting the document `from` into a plan at `path`. It writes nothing. */
export async function planningPrompt(
  from: string,
  path?: string,
  options?: Options,
): Promise<string> {
  return perform({ required: { from }, optional: { path }, options }, (call) =>
    draftingPrompt(requestFrom(from, path, call)),
  );
}

/** Has an agent cut the document `from` into a plan at `path`. If that is valid, the summary has its `proposal`. */
export async function initFrom(
  from: string,
  path: string | undefined,
  options: Options & RunOptions,
): Promise<RunSummary> {
  return perform({ required: { from }, optional: { path }, options }, (call, given) => {
    requireEveryPermission();
    const resume = maskedCommand(["loopfile", "init", "--from", from]);
    return draftAndTry(requestFrom(from, path, call), call, given, resume);
  });
}

/** Adds a task. */
export async function add(
  task: NewTask,
  path?: string,
  options?: Options & Placing,
): Promise<Replanning> {
  return perform(
    { required: { task, "task.title": task?.title }, optional: { path }, options },
    (call, placing) => addTask(withoutNulls(task), path, call, placing),
  );
}

/** Sets fields of a task, and removes those that are null. `lists` says what becomes of the lists that are given. */
export async function edit(
  id: string,
  changes: TaskChanges,
  path?: string,
  options: Options & { lists?: ListMode | undefined } = {},
): Promise<Replanning> {
  return perform({ required: { id, changes }, optional: { path }, options }, (call, { lists }) =>
    editTask(id, path, call, changes, lists),
  );
}

/** Writes any plan as a workplan (`.md`) or a task-loop (`.json`), with the same verdict and next task. */
export async function convert(from: string, to: string, options?: Options): Promise<Conversion> {
  return perform({ required: { from, to }, options }, (call) => convertPlan(from, to, call));
}

function change(
  verb: Parameters<typeof changeTask>[0],
  id: string,
  path: string | undefined,
  options: (Options & ChangeOptions) | undefined,
): Promise<Change> {
  return perform(
    { required: { id }, optional: { path }, options },
    (call, { reason, lease, force }) =>
      changeTask(verb, id, path, call, { reason, lease, force: verb === "release" && force }),
  );
}

/** Marks a task as in progress, and takes or renews its lease. */
export async function start(
  id: string,
  path?: string,
  options: Options & Pick<ChangeOptions, "lease"> = {},
): Promise<Change> {
  return change("start", id, path, options);
}

/** Runs a task's checks and marks it done. It throws `check-failed` when one fails. */
export async function finish(
  id: string,
  path?: string,
  options: Options & FinishOptions = {},
): Promise<Change> {
  return perform({ required: { id }, optional: { path }, options }, (call, given) =>
    finishTask(id, path, call, given),
  );
}

/** Marks a task as needing a person. */
export async function block(
  id: string,
  path: string | undefined,
  options: Options & { reason: string },
): Promise<Change> {
  return change("block", id, path, options);
}

/** Closes a task without doing it. */
export async function cancel(
  id: string,
  path: string | undefined,
  options: Options & { reason: string },
): Promise<Change> {
  return change("cancel", id, path, options);
}

/** Makes a task todo again, and removes its receipt. A `reason` reaches its next prompt. */
export async function reopen(
  id: string,
  path?: string,
  options?: Options & Pick<ChangeOptions, "reason">,
): Promise<Change> {
  return change("reopen", id, path, options);
}

/** Gives up a task's lease; with `force`, another worker's. */
export async function release(
  id: string,
  path?: string,
  options: Options & Pick<ChangeOptions, "force"> = {},
): Promise<Change> {
  return change("release", id, path, options);
}

/** Runs the checks of done tasks again. */
export async function verify(
  paths?: Paths,
  options: Options & CheckOptions & { reopen?: boolean | undefined } = {},
): Promise<Verification> {
  return perform({ optional: { paths }, options }, (call, given) =>
    verifyPlans(listed(paths), call, given),
  );
}

/** Says whether plans ask for less than they did at the commit `base`. */
export async function guard(paths: Paths, options: Options & GuardOptions): Promise<Guarding> {
  return perform(
    { required: { "options.base": options?.base }, optional: { paths }, options },
    (call, given) => guardPlans(listed(paths), call, given),
  );
}

/** Says what became of each task since the commit `base`. With `verify`, it runs their checks. */
export async function audit(paths: Paths, options: Options & AuditOptions): Promise<Audit> {
  return perform(
    { required: { "options.base": options?.base }, optional: { paths }, options },
    (call, given) => auditPlans(listed(paths), call, given),
  );
}

/** Only tries the checks of the open tasks, in their order. */
export async function run(
  paths: Paths,
  options: Options & RunOptions & { dryRun: true },
): Promise<DryRun>;
/** Gives an agent a turn on each task until the plan or the queue is done, or something stops it. `ending` says which. */
export async function run(paths: Paths, options: Options & RunOptions): Promise<RunSummary>;
export async function run(
  paths: Paths,
  options: Options & RunOptions & { dryRun?: boolean },
): Promise<RunSummary | DryRun> {
  return perform({ optional: { paths }, options }, (call, given): Promise<RunSummary | DryRun> => {
    requireEveryPermission();
    const { task, checkTimeout: timeout, signal } = given;
    return given.dryRun
      ? dryRun(listed(paths), call, { task, timeout, signal })
      : startRun(listed(paths), call, given);
  });
}

/** Reviews the last turn. It gives the `prompt` of the next one, or else the `summary` of the loop. */
export async function step(paths?: Paths, options: Options & StepOptions = {}): Promise<Step> {
  return perform({ optional: { paths }, options }, (call, given) => {
    requireEveryPermission();
    const resume = maskedCommand(["loopfile", "step", ...listed(paths)]);
    return takeStep(listed(paths), call, given, resume);
  });
}

/** What the last loop did, or the one with the id `run`. Null if none has been recorded. */
export async function log(
  paths?: Paths,
  options: Options & { run?: string | undefined } = {},
): Promise<LoggedRun | null> {
  return perform({ optional: { paths }, options }, (call, given) => {
    const project = projectOfHistory(listed(paths), call);
    if (given.run === undefined) return lastRunOf(project) ?? null;
    return readRun(project, choose("run", given.run, runIdsOf(project))) ?? null;
  });
}

/** The commands of the phased queue. Each takes the path of the state file first. */
export const queue = {
  add: async (
    state: string,
    description: string,
    options?: Options,
  ): Promise<QueueReport & { id: string; position: number }> =>
    perform({ required: { description }, optional: { state }, options }, (call) =>
      addToQueue(state, description, call),
    ),
  /** `interval` is the loop's, in milliseconds. */
  begin: async (
    state: string,
    options: Options & { interval?: number | undefined } = {},
  ): Promise<QueueReport & { token: string; tookOver: boolean }> => {
    return perform({ optional: { state }, options }, (call, { interval }) =>
      beginIteration(state, interval, call),
    );
  },
  event: async (
    state: string,
    event: QueueEvent,
    options: Options & EventOptions = {},
  ): Promise<QueueReport> => {
    return perform({ required: { event }, optional: { state }, options }, (call, given) =>
      sendEvent(state, event, given, call),
    );
  },
  end: async (
    state: string,
    options: Options & Pick<EventOptions, "token"> = {},
  ): Promise<QueueReport> => {
    return perform({ optional: { state }, options }, (call, { token }) =>
      endIteration(state, token, call),
    );
  },
};
