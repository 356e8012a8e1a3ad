import { addTask } from "./actions/add.ts";
import { ask } from "./actions/ask.ts";
import { auditPlans } from "./actions/audit.ts";
import { changeTask } from "./actions/change.ts";
import { claimNext } from "./actions/claim.ts";
import { finishTask } from "./actions/finish.ts";
import { guardPlans } from "./actions/guard.ts";
import { initPlan } from "./actions/init.ts";
import { promptFor } from "./actions/prompt.ts";
import { addToQueue, beginIteration, endIteration, sendEvent } from "./actions/queue.ts";
import { faultsAt } from "./actions/validate.ts";
import { verifyPlans } from "./actions/verify.ts";
import { dataOf, type Report, reportOf, type TaskData, type Validation, validationOf } from "./api/report.ts";
import type { RunEvent, RunOptions, RunSummary } from "./api/run.ts";
import type {
  Audit,
  AuditOptions,
  AuditRow,
  Change,
  ChangeOptions,
  CheckOptions,
  Creation,
  EventOptions,
  Guarding,
  GuardOptions,
  Options,
  QueueReport,
  Verification,
} from "./api/types.ts";
import type { NewTask } from "./formats/definition.ts";
import type { QueueEvent } from "./formats/queue/machine.ts";
import { runLoop } from "./loop/run/run.ts";
import { requireValid } from "./model/errors.ts";
import { callOf } from "./project/call.ts";

export { LoopfileError } from "./model/errors.ts";
export type {
  Audit,
  AuditRow,
  Change,
  Guarding,
  NewTask,
  Options,
  QueueEvent,
  QueueReport,
  RunEvent,
  RunOptions,
  RunSummary,
  Verification,
};

/** Files or folders. Without any: `LOOPFILE_PLAN`, else the usual places. */
export type Paths = string | readonly string[] | undefined;

const listed = (paths: Paths) => (typeof paths === "string" ? [paths] : (paths ?? []));

/** Finds every problem in some plans. It throws when a folder holds none. */
export async function validate(
  paths?: Paths,
  options: Options & { strict?: boolean | undefined } = {},
): Promise<Validation> {
  return validationOf(faultsAt(listed(paths), callOf(options)).diagnostics, options.strict);
}

/** Says whether the work is done, with leases, receipts and recorded states taken into account. */
export async function checkDone(paths?: Paths, options?: Options): Promise<Report> {
  return reportOf(ask(listed(paths), callOf(options)).decision);
}

/** The task to work on now, with its brief, or null. Null does not mean done. It throws on an invalid plan. */
export async function nextTask(paths?: Paths, options?: Options): Promise<(TaskData & { prompt: string }) | null> {
  const call = callOf(options);
  const answer = ask(listed(paths), call);
  const { step, diagnostics } = answer.decision;
  requireValid(diagnostics);
  return step?.task ? { ...dataOf(step.plan, step.task), prompt: promptFor(answer, step, call) } : null;
}

/** Picks the next task and starts it, in one step. */
export async function claim(paths?: Paths, options: Options & Pick<ChangeOptions, "lease"> = {}): Promise<Report> {
  return reportOf(claimNext(listed(paths), callOf(options), options.lease).decision);
}

/** Writes a starter plan. */
export async function init(path?: string, options: Options & { title?: string | undefined } = {}): Promise<Creation> {
  return initPlan(path, callOf(options), options.title);
}

/** Adds a task. */
export async function add(task: NewTask, path?: string, options?: Options): Promise<Change> {
  return addTask(task, path, callOf(options));
}

/** Marks a task as in progress, and takes or renews its lease. */
export async function start(
  id: string,
  path?: string,
  options: Options & Pick<ChangeOptions, "lease"> = {},
): Promise<Change> {
  return changeTask("start", id, path, callOf(options), { lease: options.lease });
}

/** Runs a task's checks and marks it done. It throws `check-failed` when one fails. */
export async function finish(id: string, path?: string, options: Options & CheckOptions = {}): Promise<Change> {
  return finishTask(id, path, callOf(options), options);
}

/** Marks a task as needing a person. */
export async function block(
  id: string,
  path: string | undefined,
  options: Options & { reason: string },
): Promise<Change> {
  return changeTask("block", id, path, callOf(options), { reason: options.reason });
}

/** Closes a task without doing it. */
export async function cancel(
  id: string,
  path: string | undefined,
  options: Options & { reason: string },
): Promise<Change> {
  return changeTask("cancel", id, path, callOf(options), { reason: options.reason });
}

/** Makes a task todo again, and removes its receipt. */
export async function reopen(id: string, path?: string, options?: Options): Promise<Change> {
  return changeTask("reopen", id, path, callOf(options));
}

/** Gives up a task's lease; with `force`, another worker's. */
export async function release(
  id: string,
  path?: string,
  options: Options & Pick<ChangeOptions, "force"> = {},
): Promise<Change> {
  return changeTask("release", id, path, callOf(options), { force: options.force });
}

/** Runs the checks of done tasks again. */
export async function verify(
  paths?: Paths,
  options: Options & CheckOptions & { reopen?: boolean | undefined } = {},
): Promise<Verification> {
  return verifyPlans(listed(paths), callOf(options), options);
}

/** Says whether plans ask for less than they did at the commit `base`. */
export async function guard(paths: Paths, options: Options & GuardOptions): Promise<Guarding> {
  return guardPlans(listed(paths), callOf(options), options);
}

/** Says what became of each task since the commit `base`. With `verify`, it runs their checks. */
export async function audit(paths: Paths, options: Options & AuditOptions): Promise<Audit> {
  return auditPlans(listed(paths), callOf(options), options);
}

/** Starts a fresh agent for each task until the plan is done, or something stops it. The summary's `ending` says which. */
export async function run(paths: Paths, options: Options & RunOptions): Promise<RunSummary> {
  return runLoop(listed(paths), callOf(options), options);
}

/** The commands of the phased queue. Each takes the path of the state file first. */
export const queue = {
  add: async (
    state: string,
    description: string,
    options?: Options,
  ): Promise<QueueReport & { id: string; position: number }> => addToQueue(state, description, callOf(options)),
  /** `interval` is the loop's, in milliseconds. */
  begin: async (
    state: string,
    options: Options & { interval?: number | undefined } = {},
  ): Promise<QueueReport & { token: string; tookOver: boolean }> =>
    beginIteration(state, options.interval, callOf(options)),
  event: async (state: string, event: QueueEvent, options: Options & EventOptions = {}): Promise<QueueReport> =>
    sendEvent(state, event, options, callOf(options)),
  end: async (state: string, options: Options & Pick<EventOptions, "token"> = {}): Promise<QueueReport> =>
    endIteration(state, options.token, callOf(options)),
};
