import { rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { loadedPlanOf } from "../../actions/ask.ts";
import { formatNamed } from "../../formats/registry.ts";
import { isArmedLoop } from "../../generated/armed-loop.js";
import type { Reply, StopEvent } from "../../hosts/host.ts";
import { LoopfileError, refused } from "../../model/errors.ts";
import { type Call, callOf } from "../../project/call.ts";
import { loadAll } from "../../project/load.ts";
import { jsonBytes, readState } from "../../project/records.ts";
import { type Project, projectOf } from "../../project/root.ts";
import type { ArmedLoop } from "../../project/schema.ts";
import { loadValid, scopeOf } from "../../project/select.ts";
import { prepareStateFolder } from "../../state/transaction.ts";
import { attempt, pathFrom, readBytes, realPath, statOf, textOf } from "../../system/files.ts";
import { fileLockOf, type Writes, withLock } from "../../system/writes.ts";
import {
  dropBaseline,
  keepBaseline,
  provingCall,
  startingBaseline,
  storedBaseline,
  storedGoal,
  voidReceipts,
} from "../baseline.ts";
import { fullFingerprint } from "../fingerprint.ts";
import { advance, START } from "../machine.ts";
import { hookPolicy } from "../policy.ts";
import { promptOfKind } from "../prompts.ts";
import { assess, isSettled, keepLook, type LoopScope, lookAt, pathsToWatch, type Situation } from "../situation.ts";
import { armedSignOf, loopFileOf } from "./places.ts";
import { detectRepeat, doneMessage, HOOK_PATIENCE_MS, stopMessage, warningsSection } from "./replies.ts";

export interface ArmOptions {
  maxIterations: number;
  session: string | undefined;
  promise: string;
  accept: readonly string[];
}

function locked<Result>(project: Project, body: (writes: Writes) => Result): Result {
  prepareStateFolder(project.own);
  return withLock(fileLockOf(loopFileOf(project)), body, HOOK_PATIENCE_MS);
}

export function readLoop(project: Project): ArmedLoop | undefined {
  return readState<ArmedLoop>(loopFileOf(project), isArmedLoop);
}

export function isArmed(project: Project): boolean {
  const loop = attempt(() => readLoop(project));
  return loop !== undefined && !loop.ended;
}

function loopScopeOf(
  loop: ArmedLoop,
  project: Project,
  call: Call,
  baseline = storedBaseline(project, loop.plans),
): LoopScope {
  const paths = loop.paths.map((path) => pathFrom(realPath(call.cwd), join(project.root, path)));
  const reading = { ...call, format: formatNamed(loop.format), tag: loop.tag, fresh: true };
  return { paths, project, baseline, call: provingCall(reading, baseline.goals) };
}

/** Writes the loop, or without one removes it. The sign is only an aid, and a sandbox may forbid writing it. */
function saveLoop(writes: Writes, project: Project, loop: ArmedLoop | undefined): void {
  if (loop) writes.write(loopFileOf(project), jsonBytes(loop));
  else writes.remove(loopFileOf(project));
  const sign = armedSignOf(project);
  attempt(() => {
    rmSync(sign, { force: true });
    if (loop && !loop.ended) writeFileSync(sign, loop.session ?? "", { flag: "wx" });
  });
}

/** The conversation, or "" for any, whose armed loop has lost its files. */
function ownerOfLostLoop(project: Project): string | undefined {
  return statOf(loopFileOf(project)) ? undefined : attempt(() => textOf(readBytes(armedSignOf(project))));
}

function workingOn({ answer }: Situation): string | undefined {
  const { step } = answer.decision;
  return step?.task && step.action === "work" ? `${loadedPlanOf(answer, step).key}#${step.task.id}` : undefined;
}

/** A call that trusts the tasks which the project's loop trusts. Without a loop it trusts none. */
export function loopCall(paths: readonly string[], call: Call): Call {
  const { targets, project } = scopeOf(paths, call);
  return provingCall(
    call,
    loadAll(targets, call).flatMap(({ key }) => storedGoal(project, key) ?? []),
  );
}

export function armLoop(paths: readonly string[], call: Call, { accept, session, ...options }: ArmOptions): ArmedLoop {
  const { targets, project } = scopeOf(paths, call);
  return locked(project, (writes) => {
    const loaded = loadValid(targets, call);
    const starting = startingBaseline(loaded, accept, call);
    const lost =
      ownerOfLostLoop(project) === undefined
        ? []
        : ["The files of the loop before this one were removed while it was armed."];
    const baseline = { ...starting, notes: [...starting.notes, ...lost] };
    const loop: ArmedLoop = {
      version: 1,
      paths: pathsToWatch(paths, loaded).map((path) => pathFrom(project.root, realPath(resolve(call.cwd, path)))),
      plans: baseline.goals.map(({ plan }) => plan),
      format: call.format?.name,
      tag: call.tag,
      session: session ?? null,
      ...options,
      iteration: 0,
      idleTurns: 0,
      fingerprint: "",
      startedAt: new Date(call.now()).toISOString(),
    };
    const situation = assess(loopScopeOf(loop, project, call, baseline));
    if (situation.verdict === "done")
      throw refused("already-done", "The plan is done already, so there is nothing to loop on.");
    loop.fingerprint = fullFingerprint(project, situation);
    loop.task = workingOn(situation);
    keepBaseline(writes, project, baseline);
    for (const each of loaded) voidReceipts(writes, each);
    saveLoop(writes, project, loop);
    return loop;
  });
}

/** Gives whether there was a loop. */
export function disarmLoop(call: Call): boolean {
  const project = projectOf(call);
  if (!statOf(loopFileOf(project)) && ownerOfLostLoop(project) === undefined) return false;
  return locked(project, (writes) => {
    saveLoop(writes, project, undefined);
    try {
      const loop = readLoop(project);
      const scope = loop && !loop.ended && loopScopeOf(loop, project, call);
      if (scope && isSettled(assess(scope, loop.task), scope.call)) dropBaseline(writes, project, scope.baseline);
    } catch (error) {
      // A damaged loop is stopped all the same.
      if (!(error instanceof LoopfileError)) throw error;
    }
    return true;
  });
}

/** Nothing when the loop has ended, or belongs to another conversation. */
export function replyArmed(event: StopEvent, project: Project, cwd: string): Reply | undefined {
  const call = callOf({ cwd });
  const isOwn = (loop: ArmedLoop | undefined) =>
    loop && !loop.ended && (loop.session === null || loop.session === event.session);
  const lostBy = ownerOfLostLoop(project);
  if (lostBy === "" || lostBy === event.session) {
    attempt(() => rmSync(armedSignOf(project)));
    const message = `Loopfile: the loop has ended, and the work may not be done. Its files in ${project.own} were removed, as "git clean -x" does. Check the plan with "loopfile guard", and start the loop again.`;
    return { keepWorking: false, message };
  }
  if (!isOwn(readLoop(project))) return undefined;
  return locked(project, (writes) => {
    const loop = readLoop(project);
    if (!loop || !isOwn(loop)) return undefined;
    const scope = loopScopeOf(loop, project, call);
    const situation = assess(scope, loop.task);
    const fingerprint = fullFingerprint(project, situation);
    const { isRepeat, lastTurn } = detectRepeat(event, fingerprint, loop.lastTurn, call.now());
    const look = { ...lookAt(situation, call.now()), fingerprint, isRepeat };
    const { iteration, idleTurns, maxIterations } = loop;
    const before = { ...START, iteration, idleTurns, fingerprint: loop.fingerprint };
    const [state, effect] = advance(before, look, hookPolicy(maxIterations));
    const save = (changes: Partial<ArmedLoop>) => {
      const seen = { session: loop.session ?? event.session, fingerprint, idleTurns: state.idleTurns, lastTurn };
      const plans = situation.baseline.goals.map(({ plan }) => plan);
      saveLoop(writes, project, { ...loop, ...seen, plans, ...changes });
    };

    if (effect.kind === "stop" && isSettled(situation, scope.call)) dropBaseline(writes, project, situation.baseline);
    else keepLook(writes, scope, situation);
    if (effect.kind === "send") {
      // A turn on mending the plan leaves the agent's task as it was.
      save({ iteration: state.iteration, task: effect.prompt === "mend" ? loop.task : workingOn(situation) });
      return {
        keepWorking: true,
        message: promptOfKind(effect.prompt, situation, scope.call) + warningsSection(situation),
      };
    }
    // A hook cannot wait for other workers, so it lets the agent stop and stays armed.
    const ending = effect.kind === "stop" ? effect.ending : "waiting";
    const message =
      ending === "done" ? doneMessage(situation, loop.promise) : stopMessage(ending, situation, maxIterations);
    save(effect.kind === "stop" ? { ended: message } : {});
    return { keepWorking: false, message };
  });
}
