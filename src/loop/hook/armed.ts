import { join, resolve } from "node:path";
import { formatNamed } from "../../formats/registry.ts";
import { isArmedLoop } from "../../generated/armed-loop.js";
import type { Reply, StopEvent } from "../../hosts/host.ts";
import { LoopfileError, refused } from "../../model/errors.ts";
import { type Call, callOf } from "../../project/call.ts";
import { jsonBytes, readState } from "../../project/records.ts";
import { type Project, projectOf } from "../../project/root.ts";
import type { ArmedLoop } from "../../project/schema.ts";
import { loadValid, scopeOf } from "../../project/select.ts";
import { prepareStateFolder } from "../../state/transaction.ts";
import { attempt, pathFrom, realPath, statOf } from "../../system/files.ts";
import { fileLockOf, type Writes, withLock } from "../../system/writes.ts";
import { beginGoals, dropGoals, provingCall, startingGoals, storedGoals } from "../baseline.ts";
import { fullFingerprint } from "../fingerprint.ts";
import { advance, START } from "../machine.ts";
import { hookPolicy } from "../policy.ts";
import { promptOfKind } from "../prompts.ts";
import { assess, isSettled, lookAt, pathsToWatch, type Situation } from "../situation.ts";
import { loopFileOf } from "./places.ts";
import { detectRepeat, HOOK_PATIENCE_MS, stopMessage } from "./replies.ts";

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

function loopScopeOf(loop: ArmedLoop, project: Project, call: Call, goals = storedGoals(project, loop.plans)) {
  const paths = loop.paths.map((path) => pathFrom(realPath(call.cwd), join(project.root, path)));
  const reading = { ...call, format: formatNamed(loop.format), tag: loop.tag };
  return { paths, project, goals, call: provingCall(reading, goals) };
}

function fingerprintOf(project: Project, { answer, mail }: Situation): string {
  return fullFingerprint(project, answer.loaded, `${answer.decision.step?.task?.id} ${mail}`);
}

export function armLoop(paths: readonly string[], call: Call, { accept, session, ...options }: ArmOptions): ArmedLoop {
  const { targets, project } = scopeOf(paths, call);
  return locked(project, (writes) => {
    const loaded = loadValid(targets, call);
    const goals = startingGoals(loaded, accept);
    const loop: ArmedLoop = {
      version: 1,
      paths: pathsToWatch(paths, loaded).map((path) => pathFrom(project.root, realPath(resolve(call.cwd, path)))),
      plans: goals.map(({ plan }) => plan),
      format: call.format?.name,
      tag: call.tag,
      session: session ?? null,
      ...options,
      iteration: 0,
      idleTurns: 0,
      fingerprint: "",
      startedAt: new Date(call.now()).toISOString(),
    };
    const situation = assess(loopScopeOf(loop, project, call, goals));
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
      const scope = loop && !loop.ended && loopScopeOf(loop, project, call);
      if (scope && isSettled(assess(scope), scope.call)) dropGoals(writes, project, scope.goals);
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
  if (!isOwn(readLoop(project))) return undefined;
  return locked(project, (writes) => {
    const loop = readLoop(project);
    if (!loop || !isOwn(loop)) return undefined;
    const scope = loopScopeOf(loop, project, call);
    const situation = assess(scope);
    const fingerprint = fingerprintOf(project, situation);
    const { isRepeat, lastTurn } = detectRepeat(event, fingerprint, loop.lastTurn, call.now());
    const look = { ...lookAt(situation, call.now()), fingerprint, isRepeat };
    const { iteration, idleTurns, maxIterations } = loop;
    const before = { ...START, iteration, idleTurns, fingerprint: loop.fingerprint };
    const [state, effect] = advance(before, look, hookPolicy(maxIterations));
    const save = (changes: Partial<ArmedLoop>) => {
      const seen = { session: loop.session ?? event.session, fingerprint, idleTurns: state.idleTurns, lastTurn };
      writes.write(loopFileOf(project), jsonBytes({ ...loop, ...seen, ...changes }));
    };

    if (effect.kind === "send") {
      save({ iteration: state.iteration });
      return { keepWorking: true, message: promptOfKind(effect.prompt, situation, scope.call) };
    }
    // A hook cannot wait for other workers, so it lets the agent stop and stays armed.
    const ending = effect.kind === "stop" ? effect.ending : "waiting";
    const done = `Loopfile: the plan is done. <promise>${loop.promise}</promise>`;
    const message = ending === "done" ? done : stopMessage(ending, situation, maxIterations);
    save(effect.kind === "stop" ? { ended: message } : {});
    if (effect.kind === "stop" && isSettled(situation, scope.call)) dropGoals(writes, project, scope.goals);
    return { keepWorking: false, message };
  });
}
