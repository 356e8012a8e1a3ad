import { join, resolve } from "node:path";
import { refused } from "../../checker/base/errors.ts";
import {
  dropBaseline,
  keepBaseline,
  provingCall,
  startingBaseline,
  storedGoal,
  voidReceipts,
} from "../../guard/baseline.ts";
import type { Call } from "../../store/call.ts";
import { loadAll } from "../../store/load.ts";
import { projectOf } from "../../store/root.ts";
import type { ArmedLoop } from "../../store/schema.ts";
import { loadValid, scopeOf } from "../../store/select.ts";
import { attempt, pathFrom, realPath } from "../../system/files.ts";
import { fullFingerprint } from "../fingerprint.ts";
import { newRunId } from "../history/recorder.ts";
import { assess, isSettled, pathsToWatch } from "../situation.ts";
import { beginHookHistory, endHookHistory } from "./history.ts";
import {
  armedLoops,
  lockLoops,
  loopFilesOf,
  loopScopeOf,
  ownersOfLostLoops,
  type StoredLoop,
  saveLoops,
  sharesPlan,
  workingOn,
} from "./loops.ts";
import { loopFileOf, moreLoopsFolderOf } from "./places.ts";

export interface ArmOptions {
  maxIterations: number;
  session: string | undefined;
  promise: string;
  accept: readonly string[];
}

/** A call that trusts the tasks which the project's loop trusts. Without a loop it trusts none. */
export function loopCall(paths: readonly string[], call: Call): Call {
  const { targets, project } = scopeOf(paths, call);
  return provingCall(
    call,
    loadAll(targets, call).flatMap(({ key }) => storedGoal(project, key) ?? []),
  );
}

/** Gives the loop, and whether it takes the place of one that was still armed. */
export function armLoop(
  paths: readonly string[],
  call: Call,
  { accept, session, ...options }: ArmOptions,
): { loop: ArmedLoop; isReplacing: boolean } {
  const { targets, project } = scopeOf(paths, call);
  const { loop, replaced } = lockLoops(project, (writes) => {
    const loaded = loadValid(targets, call);
    const plans = loaded.map(({ key }) => key);
    const armed = armedLoops(project);
    // A loop that a conversation is known to work in ends only when that one, or a person, arms its plan again.
    const isFree = ({ loop }: StoredLoop) =>
      sharesPlan(loop, { plans }) &&
      (session === undefined || loop.session === null || loop.isOwnerDown);
    const replaced =
      armed.find(({ loop }) => loop.session === (session ?? null)) ?? armed.find(isFree);
    const others = armed.filter((each) => each !== replaced);
    const isApart = others.length > 0 && !others.some(({ loop }) => sharesPlan(loop, { plans }));
    const starting = startingBaseline(loaded, accept, call, isApart);
    const lost =
      ownersOfLostLoops(project).length > 0
        ? ["The files of the loop before this one were removed while it was armed."]
        : [];
    const baseline = { ...starting, notes: [...starting.notes, ...lost] };
    const loop: ArmedLoop = {
      version: 1,
      paths: pathsToWatch(paths, loaded).map((path) =>
        pathFrom(project.root, realPath(resolve(call.cwd, path))),
      ),
      plans,
      format: call.format?.name,
      tag: call.tag,
      session: session ?? null,
      ...options,
      iteration: 0,
      idleTurns: 0,
      fingerprint: "",
      startedAt: new Date(call.now()).toISOString(),
      history: newRunId(),
    };
    const situation = assess(loopScopeOf(loop, project, call, baseline));
    if (situation.verdict === "done")
      throw refused("already-done", "The plan is done already, so there is nothing to loop on.");
    loop.fingerprint = fullFingerprint(project, situation);
    loop.task = workingOn(situation);
    keepBaseline(writes, project, baseline);
    for (const each of loaded) voidReceipts(writes, each);
    const isTaken = (file: string) => others.some((each) => each.file === file);
    const file = isTaken(loopFileOf(project))
      ? join(moreLoopsFolderOf(project), `${loop.history}.json`)
      : loopFileOf(project);
    const gone = loopFilesOf(project).flatMap((each) =>
      isTaken(each) || each === file ? [] : [[each, undefined] as const],
    );
    saveLoops(writes, project, new Map([...gone, [file, loop]]));
    return { loop, replaced };
  });
  endHookHistory(project, replaced?.loop.history, "replaced");
  const flags = [
    ...(loop.format ? ["--format", loop.format] : []),
    ...(loop.tag ? ["--tag", loop.tag] : []),
    "--max-iterations",
    String(loop.maxIterations),
  ];
  beginHookHistory(project, loop.history as string, loop.plans, [...loop.paths, ...flags]);
  return { loop, isReplacing: replaced !== undefined };
}

/** Stops the loop of one conversation, or without one all. Gives whether there was any. */
export function disarmLoops(call: Call, session: string | undefined): boolean {
  const project = projectOf(call);
  if (loopFilesOf(project).length + ownersOfLostLoops(project).length === 0) return false;
  const stopped = lockLoops(project, (writes) => {
    const armed = armedLoops(project);
    const isMeant = ({ loop }: StoredLoop) =>
      session === undefined || loop.session === session || loop.session === null;
    const spared = armed.filter((each) => !isMeant(each));
    const files = loopFilesOf(project).filter((file) => !spared.some((each) => each.file === file));
    for (const { loop } of armed.filter(isMeant)) {
      // A damaged loop is stopped all the same.
      const scope = attempt(() => loopScopeOf(loop, project, call));
      const isShared = spared.some((other) => sharesPlan(other.loop, loop));
      if (scope && !isShared && attempt(() => isSettled(assess(scope, loop.task), scope.call)))
        dropBaseline(writes, project, scope.baseline);
    }
    saveLoops(writes, project, new Map(files.map((file) => [file, undefined])));
    return files.length > 0 || spared.length === 0 ? armed.filter(isMeant) : undefined;
  });
  for (const { loop } of stopped ?? []) endHookHistory(project, loop.history, "stopped");
  return stopped !== undefined;
}
