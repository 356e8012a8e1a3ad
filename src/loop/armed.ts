import { join, resolve } from "node:path";
import { isArmedLoop } from "../formats/generated/armed-loop.js";
import type { ArmedLoop } from "../formats/schemas/runtime.ts";
import { LoopfileError, refused } from "../model/errors.ts";
import { formatNamed } from "../model/plan.ts";
import type { Call } from "../store/call.ts";
import { realPath, slashed, statOf } from "../store/files.ts";
import { type Project, projectOf } from "../store/project.ts";
import { jsonBytes, readState } from "../store/records.ts";
import { loadValid, scopeOf } from "../store/select.ts";
import { fileLockOf, prepare, withLock } from "../store/transaction.ts";
import type { Writes } from "../store/writes.ts";
import { beginGoals, dropGoals, provingCall, startingGoals, storedGoals } from "./baseline.ts";
import { fullFingerprint } from "./fingerprint.ts";
import type { Reply, StopEvent } from "./hosts.ts";
import { loopFileOf } from "./places.ts";
import { rule } from "./policy.ts";
import { farewell, HOOK_PATIENCE_MS, promptFor, recognise } from "./replies.ts";
import { type Assessed, assess, isSettled, pathsToWatch, type Subject } from "./situation.ts";

export interface ArmOptions {
  maxIterations: number;
  session: string | undefined;
  promise: string;
  accept: readonly string[];
}

function locked<Result>(project: Project, body: (writes: Writes) => Result): Result {
  prepare(project.own);
  return withLock(fileLockOf(loopFileOf(project)), body, HOOK_PATIENCE_MS);
}

export function readLoop(project: Project): ArmedLoop | undefined {
  return readState<ArmedLoop>(loopFileOf(project), isArmedLoop);
}

export function isArmed(project: Project): boolean {
  try {
    const loop = readLoop(project);
    return loop !== undefined && !loop.ended;
  } catch (error) {
    if (error instanceof LoopfileError) return false;
    throw error;
  }
}

function subjectOf(loop: ArmedLoop, project: Project, call: Call, goals = storedGoals(project, loop.plans)): Subject {
  const paths = loop.paths.map((path) => slashed(realPath(call.cwd), join(project.root, path)));
  return {
    paths,
    project,
    goals,
    call: provingCall({ ...call, format: formatNamed(loop.format), tag: loop.tag }, goals),
  };
}

function fingerprintOf(project: Project, { answer, mail }: Assessed): string {
  return fullFingerprint(project, answer.loaded, `${answer.decision.step?.task?.id} ${mail}`);
}

export function armLoop(paths: readonly string[], call: Call, { accept, session, ...options }: ArmOptions): ArmedLoop {
  const { targets, project } = scopeOf(paths, call);
  return locked(project, (writes) => {
    const loaded = loadValid(targets, call);
    const goals = startingGoals(loaded, accept);
    const loop: ArmedLoop = {
      version: 1,
      paths: pathsToWatch(paths, loaded).map((path) => slashed(project.root, realPath(resolve(call.cwd, path)))),
      plans: goals.map(({ plan }) => plan),
      format: call.format,
      tag: call.tag,
      session: session ?? null,
      ...options,
      iteration: 0,
      idleTurns: 0,
      fingerprint: "",
      startedAt: new Date(call.now()).toISOString(),
    };
    const situation = assess(subjectOf(loop, project, call, goals));
    if (situation.verdict === "done")
      throw refused("already-done", "The plan is done already, so there is nothing to loop on.");
    loop.fingerprint = fingerprintOf(project, situation);
    beginGoals(writes, loaded, goals);
    writes.write(loopFileOf(project), jsonBytes(loop));
    return loop;
  });
}

/** Gives whether there was a loop. */
export function disarmLoop(call: Call): boolean {
  const project = projectOf(call);
  if (!statOf(loopFileOf(project))) return false;
  return locked(project, (writes) => {
    writes.remove(loopFileOf(project));
    try {
      const loop = readLoop(project);
      const subject = loop && !loop.ended && subjectOf(loop, project, call);
      if (subject && isSettled(assess(subject), subject.call)) dropGoals(writes, project, subject.goals);
    } catch (error) {
      // A damaged loop is stopped all the same.
      if (!(error instanceof LoopfileError)) throw error;
    }
    return true;
  });
}

/** Nothing when the loop has ended, or belongs to another conversation. */
export function replyArmed(event: StopEvent, project: Project, call: Call): Reply | undefined {
  const isOwn = (loop: ArmedLoop | undefined) =>
    loop && !loop.ended && (loop.session === null || loop.session === event.session);
  if (!isOwn(readLoop(project))) return undefined;
  return locked(project, (writes) => {
    const loop = readLoop(project);
    if (!loop || !isOwn(loop)) return undefined;
    const subject = subjectOf(loop, project, call);
    const situation = assess(subject);
    const fingerprint = fingerprintOf(project, situation);
    const { isRepeat, lastTurn } = recognise(event, fingerprint, loop.lastTurn, call.now());
    // The turn in which the loop was armed had no task yet, so it cannot be idle.
    const idleTurns =
      fingerprint !== loop.fingerprint ? 0 : loop.idleTurns + (isRepeat || loop.iteration === 0 ? 0 : 1);
    const iteration = Math.max(0, loop.iteration - (isRepeat ? 1 : 0));
    const ruling = rule(situation, { iteration, maxIterations: loop.maxIterations, idleTurns });
    const save = (changes: Partial<ArmedLoop>) => {
      writes.write(
        loopFileOf(project),
        jsonBytes({ ...loop, session: loop.session ?? event.session, fingerprint, idleTurns, lastTurn, ...changes }),
      );
    };

    if (ruling.next === "wait") {
      save({ idleTurns: 0 });
      return { keepWorking: false, message: farewell("waiting", situation, loop.maxIterations) };
    }
    if (ruling.next !== "stop") {
      save({ iteration: iteration + 1 });
      return { keepWorking: true, message: promptFor(ruling.next, situation, subject.call) };
    }
    const { ending } = ruling;
    const message =
      ending === "done"
        ? `Loopfile: the plan is done. <promise>${loop.promise}</promise>`
        : farewell(ending, situation, loop.maxIterations);
    save({ ended: message });
    if (isSettled(situation, subject.call)) dropGoals(writes, project, subject.goals);
    return { keepWorking: false, message };
  });
}
