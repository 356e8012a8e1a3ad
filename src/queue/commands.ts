import { resolve } from "node:path";
import { LoopfileError, refused, requireValid, usage } from "../checker/base/errors.ts";
import { choose } from "../checker/base/suggest.ts";
import { timestamp } from "../checker/base/time.ts";
import type { QueueReport } from "../checker/formats/queue/report.ts";
import {
  type ActiveTask,
  DEFAULT_LOCK_MS,
  isLocked,
  lockNotice,
  type QueueState,
  stepOf,
} from "../checker/formats/queue/state.ts";
import { read } from "../checker/formats/read.ts";
import type { Call } from "../store/call.ts";
import { logLine } from "../store/log.ts";
import { randomName } from "../system/environment.ts";
import { readBytes, readIfPresent, statOf, withFileErrors } from "../system/files.ts";
import { maskSecrets } from "../system/secrets.ts";
import type { Writes } from "../system/writes.ts";
import { QueueFile } from "./file.ts";
import {
  EVENTS,
  type EventContext,
  enqueue,
  type QueueEvent,
  requireLegal,
  transition,
} from "./machine.ts";
import { requireManifestDone, skipDeliverable } from "./manifest.ts";
import { EMPTY_QUEUE } from "./write.ts";

export interface EventOptions {
  token?: string | undefined;
  manifest?: string | undefined;
  feedback?: string | undefined;
  /** For `skip-deliverable`: the id of an item in the manifest. */
  deliverable?: string | undefined;
}

/** The lock's holder is told what to do; anyone else, to wait. */
export function reportOn(
  { path }: QueueFile,
  state: QueueState,
  now: number,
  token?: string,
): QueueReport {
  const { lock, iteration, active, queue, completed } = state;
  const isHeld = lock !== null && isLocked(state, now);
  const waiting = { verdict: "waiting" as const, action: null, advice: [lockNotice(state)] };
  const step =
    isHeld && token !== tokenOf(lock) ? waiting : stepOf(state, path, isHeld ? token : undefined);
  return { version: 1, path, ...step, iteration, active, queue, completed };
}

/** A lock that was written by hand has no token, so its time is used as the token. */
function tokenOf(lock: NonNullable<QueueState["lock"]>): string {
  return lock.token ?? timestamp(lock.since);
}

function requireToken(state: QueueState, now: number, token: string | undefined): void {
  if (!state.lock || !isLocked(state, now) || token === tokenOf(state.lock)) return;
  const cause =
    token === undefined ? 'Pass the --token that "queue begin" gave' : "This token is not its own";
  throw refused("lock-held", `${lockNotice(state)} ${cause}.`);
}

function contextOf(queue: QueueFile, call: Call): EventContext {
  return { now: call.now(), logPathOf: (id) => `${queue.folderOf(id)}/log.md` };
}

function logTask(queue: QueueFile, writes: Writes, id: string, now: number, text: string): void {
  writes.append(queue.resolve(`${queue.folderOf(id)}/log.md`), logLine(now, text));
}

/** Adds a task. Its `position` is 0 if it became the active one. */
export function addToQueue(
  path: string | undefined,
  text: string,
  call: Call,
): QueueReport & { id: string; position: number } {
  if (text.trim() === "") throw usage("The description is empty. Say what is to be done.");
  const queue = new QueueFile(path, call);
  let id = "";
  const hasFolder = (each: string) => statOf(queue.resolve(queue.folderOf(each))) !== undefined;
  const state = queue.change((before, writes) => {
    const added = enqueue(before, text.trim(), contextOf(queue, call), hasFolder);
    id = added.id;
    queue.noteOrigin(writes, id);
    logTask(queue, writes, id, call.now(), `add: ${text}`);
    return { state: added.state, log: `add ${id}` };
  });
  return { ...reportOn(queue, state, call.now()), id, position: state.queue.length };
}

export function beginIteration(
  path: string | undefined,
  interval: number | undefined,
  call: Call,
  token = `t${randomName()}${randomName()}`,
): QueueReport & { token: string; tookOver: boolean } {
  const queue = new QueueFile(path, call);
  let tookOver = false;
  const state = queue.change((before) => {
    const now = call.now();
    if (isLocked(before, now))
      throw new LoopfileError("busy", "lock-held", reportOn(queue, before, now).advice.join(" "));
    tookOver = before.lock !== null;
    const lock = { since: now, expires: now + (interval ? 2 * interval : DEFAULT_LOCK_MS), token };
    const iteration = before.iteration + 1;
    return {
      state: { ...before, lock, iteration },
      log: `begin iteration ${iteration}${tookOver ? ", taking over an expired lock" : ""}`,
    };
  });
  return { ...reportOn(queue, state, call.now(), token), token, tookOver };
}

/** Lets the lock with this token last for `ms` from now. */
export function renewLock(path: string, token: string, ms: number, call: Call): void {
  new QueueFile(path, call).change((before) => {
    const { lock } = before;
    return lock?.token === token
      ? { state: { ...before, lock: { ...lock, expires: call.now() + ms } } }
      : undefined;
  });
}

export function endIteration(
  path: string | undefined,
  token: string | undefined,
  call: Call,
): QueueReport {
  const queue = new QueueFile(path, call);
  const state = queue.change((before) => {
    requireToken(before, call.now(), token);
    const where = before.active ? `${before.active.id} is in ${before.active.phase}` : "idle";
    return before.lock
      ? { state: { ...before, lock: null }, log: `end iteration ${before.iteration}: ${where}` }
      : undefined;
  });
  return reportOn(queue, state, call.now());
}

export function sendEvent(
  path: string | undefined,
  name: string,
  options: EventOptions,
  call: Call,
): QueueReport {
  const event = choose("event", name, EVENTS);
  const queue = new QueueFile(path, call);
  const feedback = options.feedback?.trim() ? maskSecrets(options.feedback.trim()) : undefined;
  const state = queue.change((before, writes) => {
    requireToken(before, call.now(), options.token);
    requireLegal(before, event);
    requireOptions(event, options.manifest, feedback);
    const task = before.active;
    const news = task ? actOnManifest(queue, writes, task, event, options, call) : {};
    const context = { ...contextOf(queue, call), ...news, feedback: feedback ?? news.feedback };
    const after = transition(before, event, context);

    const id = (task ?? after.active)?.id ?? "";
    const what = options.deliverable ? `${event} ${options.deliverable}` : event;
    logTask(queue, writes, id, call.now(), feedback ? `${what}: ${feedback}` : what);
    return { state: after, log: `${what} on ${id}: ${phaseOrEndingOf(after, id)}` };
  });
  return reportOn(queue, state, call.now(), options.token);
}

function requireOptions(event: QueueEvent, manifest?: string, feedback?: string): void {
  if (event === "planned" && !manifest) throw usage('"planned" needs the plan: --manifest FILE.');
  if (event === "reject" && !feedback)
    throw usage('"reject" needs to say what to change: --feedback TEXT.');
}

/** Stores, checks or edits the task's manifest, as the event asks. Gives what the task records. */
function actOnManifest(
  queue: QueueFile,
  writes: Writes,
  task: ActiveTask,
  event: QueueEvent,
  { manifest, deliverable }: EventOptions,
  call: Call,
): Pick<EventContext, "manifest" | "feedback"> {
  switch (event) {
    case "planned":
    case "revise":
      return manifest ? { manifest: storeManifest(queue, writes, task, manifest, call) } : {};
    case "succeed":
      requireManifestDone(queue, task, call);
      return {};
    case "skip-deliverable":
      skipDeliverable(queue, task, deliverable, call);
      return { feedback: `Leave out ${deliverable ?? "the part that failed"}.` };
    default:
      return {};
  }
}

/** The phase of the task that an event was for, or how it ended if it is no longer active. */
function phaseOrEndingOf({ active, completed }: QueueState, id: string): unknown {
  return active?.id === id ? active.phase : completed.at(-1)?.status;
}

function storeManifest(
  queue: QueueFile,
  writes: Writes,
  { id }: ActiveTask,
  given: string,
  call: Call,
): EventContext["manifest"] {
  const bytes = withFileErrors("read", given, () => readBytes(resolve(call.cwd, given)));
  if (bytes.length === 0) throw usage(`The manifest ${given} is empty.`);
  const manifest_path = queue.manifestPathOf(id);
  writes.write(queue.resolve(manifest_path), bytes);
  queue.noteOrigin(writes, id);
  const { format, plan } = read(given, bytes);
  const { diagnostics, tasks } = plan;
  if (format === null && diagnostics[0]?.code !== "unknown-format") requireValid(diagnostics);
  const isProse = !format?.defaultPath || diagnostics.length + tasks.length === 0;
  return { manifest_path, manifest_format: isProse ? null : format.name };
}

/** Starts afresh. `copy` is where the old file went, if there was one. */
export function resetQueue(
  path: string | undefined,
  call: Call,
): QueueReport & { copy: string | null } {
  const queue = new QueueFile(path, call);
  const copy = queue.locked((writes) => {
    const old = readIfPresent(queue.file, 2 ** 30);
    const stamp = timestamp(call.now()).replace(/[-:]|\.\d+/g, "");
    let suffix = `.${stamp}.bak`;
    for (let nth = 2; statOf(queue.file + suffix); nth++) suffix = `.${stamp}-${nth}.bak`;
    if (old) writes.write(queue.file + suffix, old);
    writes.write(queue.file, Buffer.from(`${EMPTY_QUEUE}${logLine(call.now(), "reset")}\n`));
    return old ? queue.path + suffix : null;
  });
  return { ...reportOn(queue, queue.read().state, call.now()), copy };
}
