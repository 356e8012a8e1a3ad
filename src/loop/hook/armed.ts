import { join, resolve } from "node:path";
import { refused } from "../../checker/base/errors.ts";
import type { Baseline } from "../../guard/baseline.ts";
import { keepBaseline, provingCall, startingBaseline, voidReceipts } from "../../guard/baseline.ts";
import { baselineOn } from "../../guard/stored-baseline.ts";
import type { Call } from "../../store/call.ts";
import type { LoadedPlan } from "../../store/load.ts";
import { loadAll } from "../../store/load.ts";
import type { Project } from "../../store/root.ts";
import { projectOf } from "../../store/root.ts";
import type { ArmedLoop } from "../../store/schema.ts";
import { loadValid, scopeOf } from "../../store/select.ts";
import { attempt, pathFrom, realPath } from "../../system/files.ts";
import type { Writes } from "../../system/writes.ts";
import { withCaller } from "../caller.ts";
import { fullFingerprint } from "../fingerprint.ts";
import { newRunId } from "../history/recorder.ts";
import { withNextBegun } from "../keeping.ts";
import { saveWorkForHook } from "../saved-work.ts";
import { assess, pathsToWatch } from "../situation.ts";
import { endHookHistory, historyOfLoop } from "./history.ts";
import {
  armedLoops,
  leaveLoop,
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
  return provingCall(call, baselineOn(loadAll(scopeOf(paths, call).targets, call), call));
}

/** Gives the loop, and whether it takes the place of one that was still armed. */
export function armLoop(
  paths: readonly string[],
  call: Call,
  { accept, session, ...options }: ArmOptions,
): { loop: ArmedLoop; isReplacing: boolean; notes: string[] } {
  const { targets, project } = scopeOf(paths, call);
  const { loop, replaced } = lockLoops(project, (writes) => {
    const loaded = loadValid(targets, call);
    const plans = loaded.map(({ key }) => key);
    const armed = armedLoops(project);
    const replaced = loopToReplace(armed, plans, session);
    const others = armed.filter((each) => each !== replaced);
    const ownLoop = replaced && isAgent(loaded, call) ? replaced.loop : undefined;
    if (ownLoop && accept.length > 0)
      throw refused(
        "needs-person",
        "A loop's agent cannot accept a change. A person has to pass --accept, in a terminal of their own.",
      );
    const baseline = baselineBeside(others, loaded, accept, project, call);
    const loop: ArmedLoop = {
      version: 1,
      paths: pathsToWatch(paths, loaded, baseline).map((path) =>
        pathFrom(project.root, realPath(resolve(call.cwd, path))),
      ),
      plans: baseline.goals.map(({ plan }) => plan),
      format: call.format?.name,
      tag: call.tag,
      session: session ?? null,
      ...options,
      // Otherwise an agent that starts its loop again in each turn would never reach the cap.
      iteration: ownLoop && !ownLoop.isOwnerDown ? ownLoop.iteration : 0,
      idleTurns: 0,
      fingerprint: "",
      startedAt: new Date(call.now()).toISOString(),
      history: newRunId(),
    };
    const scope = loopScopeOf(loop, project, call, baseline);
    const situation = assess(scope);
    if (situation.verdict === "done")
      throw refused("already-done", "The plan is done already, so there is nothing to loop on.");
    loop.fingerprint = fullFingerprint(project, situation);
    loop.task = workingOn(situation);
    keepBaseline(writes, project, withNextBegun({ ...situation, baseline }, scope).baseline);
    for (const each of loaded) voidReceipts(writes, each);
    saveNewLoop(writes, project, loop, others);
    return { loop, replaced };
  });
  if (replaced) endHookHistory(project, historyOfLoop(project, replaced.loop), "replaced");
  historyOfLoop(project, loop);
  const notes = saveWorkForHook(project, loop.history);
  return { loop, isReplacing: replaced !== undefined, notes };
}

function isAgent(plans: readonly LoadedPlan[], call: Call): boolean {
  const { isPerson } = withCaller(call);
  return plans.some((plan) => isPerson?.(plan) === false);
}

/**
 * A new loop replaces the caller's own. Failing that it replaces one on the same plan, but a
 * conversation may not replace the loop of another that is still at work. A person may.
 */
function loopToReplace(
  armed: readonly StoredLoop[],
  plans: string[],
  session: string | undefined,
): StoredLoop | undefined {
  const isPerson = session === undefined;
  const isReplaceable = ({ loop }: StoredLoop) =>
    sharesPlan(loop, { plans }) && (isPerson || loop.session === null || loop.isOwnerDown);
  return armed.find(({ loop }) => loop.session === (session ?? null)) ?? armed.find(isReplaceable);
}

/** The baseline of a new loop, beside the `others` that stay armed. */
function baselineBeside(
  others: readonly StoredLoop[],
  loaded: readonly LoadedPlan[],
  accept: readonly string[],
  project: Project,
  call: Call,
): Baseline {
  const plans = loaded.map(({ key }) => key);
  const isApart = others.length > 0 && !others.some(({ loop }) => sharesPlan(loop, { plans }));
  const baseline = startingBaseline(loaded, accept, call, { isApart });
  if (ownersOfLostLoops(project).length === 0) return baseline;
  const note = "The files of the loop before this one were removed while it was armed.";
  return { ...baseline, notes: [...baseline.notes, note] };
}

/** Stores a new loop, and removes the files of all loops but the `others` that stay armed. */
function saveNewLoop(
  writes: Writes,
  project: Project,
  loop: ArmedLoop,
  others: readonly StoredLoop[],
): void {
  const taken = others.map(({ file }) => file);
  const file = taken.includes(loopFileOf(project))
    ? join(moreLoopsFolderOf(project), `${loop.history}.json`)
    : loopFileOf(project);
  const changes = new Map<string, ArmedLoop | undefined>();
  for (const old of loopFilesOf(project)) if (!taken.includes(old)) changes.set(old, undefined);
  changes.set(file, loop);
  saveLoops(writes, project, changes);
}

/** Stops the loop of one conversation, or without one all. Gives whether there was any. */
export function disarmLoops(call: Call, session: string | undefined): boolean {
  const project = projectOf(call);
  if (loopFilesOf(project).length + ownersOfLostLoops(project).length === 0) return false;
  const { stopped, hasChanged } = lockLoops(project, (writes) => {
    const armed = armedLoops(project);
    const stopped = armed.filter(
      ({ loop }) => session === undefined || loop.session === session || loop.session === null,
    );
    const spared = armed.filter((each) => !stopped.includes(each));
    const files = loopFilesOf(project).filter((file) => !spared.some((each) => each.file === file));
    for (const { loop } of stopped) {
      // A loop whose baseline or plan cannot be read is stopped too, but its baseline stays.
      attempt(() => leaveStopped(writes, loop, spared, project, call));
    }
    saveLoops(writes, project, new Map(files.map((file) => [file, undefined])));
    return { stopped, hasChanged: files.length > 0 || spared.length === 0 };
  });
  for (const { loop } of stopped) endHookHistory(project, historyOfLoop(project, loop), "stopped");
  return hasChanged;
}

function leaveStopped(
  writes: Writes,
  loop: ArmedLoop,
  stillArmed: readonly StoredLoop[],
  project: Project,
  call: Call,
): void {
  const scope = loopScopeOf(loop, project, call);
  leaveLoop(writes, loop, stillArmed, assess(scope, loop.task), scope);
}
