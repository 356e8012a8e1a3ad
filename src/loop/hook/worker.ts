import { join } from "node:path";
import { decideLoaded } from "../../actions/ask.ts";
import { invalid } from "../../checker/base/errors.ts";
import { Input } from "../../checker/formats/common/input.ts";
import { FORMATS } from "../../checker/formats/registry.ts";
import { canonicalNames } from "../../checker/formats/task-folders/aliases.ts";
import { readWorkerLoop } from "../../checker/formats/worker-loop/format.ts";
import { sourceOf } from "../../checker/syntax/source.ts";
import type { Call } from "../../store/call.ts";
import { atPlaces } from "../../store/discover.ts";
import { newJsonBytes } from "../../store/new-json.ts";
import { jsonBytes, readSettings } from "../../store/records.ts";
import { type Project, projectOf, settingsFile } from "../../store/root.ts";
import { loadValid, scopeOf } from "../../store/select.ts";
import { transact } from "../../store/transaction.ts";
import { isInside, readIfPresent, realPath, statOf } from "../../system/files.ts";
import { fileLockOf, withLock } from "../../system/writes.ts";
import { newRunId } from "../history/recorder.ts";
import { saveWorkForHook } from "../saved-work.ts";
import { beginHookHistory, endHookHistory } from "./history.ts";
import { filesOf, moreWorkerLoopsFolder, workerLoopFile } from "./places.ts";

/** The project's task folders, if they are in a usual place. */
export function treeOf({ root }: Project): string | undefined {
  return FORMATS.flatMap((format) =>
    format.tree && !format.isFallback ? atPlaces(root, format) : [],
  )[0]?.file;
}

export function armWorker(
  paths: readonly string[],
  call: Call,
  given: {
    maxIterations: number | undefined;
    maxIdle: number;
    pollSeconds: number;
    session: string | undefined;
  },
) {
  const usualTree = treeOf(projectOf(call));
  const { targets } = scopeOf(paths.length === 0 && usualTree ? [usualTree] : paths, call);
  const [loaded] = loadValid(targets, call, "no-tasks");
  if (!loaded?.kind?.tree)
    throw invalid(
      "no-plan",
      "A worker loop works on task folders, such as tasks/pending/. Without --worker, a loop takes any plan.",
    );
  const state = {
    agent: call.holder,
    max_idle_checks: given.maxIdle,
    idle_count: 0,
    poll_interval: given.pollSeconds,
    started_at: new Date(call.now()).toISOString(),
    tasks: realPath(loaded.file),
    session_id: given.session,
    max_iterations: given.maxIterations,
    task: decideLoaded([loaded], call).decision.step?.task?.id,
    history: newRunId(),
  };
  const { project } = loaded;
  const canonical = canonicalNames(readSettings(project).aliases);
  const replaced = withLock(fileLockOf(workerLoopFile()), (writes) => {
    const same = ownWorkerLoops(project).find(
      ({ agent }) => canonical(agent ?? call.holder) === canonical(call.holder),
    );
    const freeFile = statOf(workerLoopFile())
      ? join(moreWorkerLoopsFolder(), `${state.history}.json`)
      : workerLoopFile();
    writes.write(same?.file ?? freeFile, jsonBytes(state));
    return same;
  });
  endHookHistory(project, replaced?.history, "replaced");
  beginHookHistory(project, state.history, [loaded.key], [loaded.key, "--worker", call.holder]);
  return { state, notes: saveWorkForHook(project, state.history) };
}

/**
 * The worker loops that were not started for another project, as far as their files can be read.
 */
export function ownWorkerLoops({ root }: Project) {
  return filesOf(workerLoopFile(), moreWorkerLoopsFolder()).flatMap((file) => {
    const bytes = readIfPresent(file);
    if (!bytes) return [];
    const fields = readWorkerLoop(new Input(sourceOf(file, bytes)))?.fields;
    const tree = fields?.text("tasks");
    if (tree && !isInside(root, tree)) return [];
    return {
      file,
      agent: fields?.text("agent"),
      session: fields?.text("session_id"),
      history: fields?.text("history"),
    };
  });
}

/** Stops worker loops: all, or only those that may belong to the given worker or conversation. */
export function disarmWorkers(
  call: Call,
  name: string | undefined,
  session: string | undefined,
): boolean {
  const project = projectOf(call);
  const canonical = canonicalNames(readSettings(project).aliases);
  const meant = ownWorkerLoops(project)
    .filter(({ agent }) => name === undefined || canonical(name) === canonical(agent ?? name))
    .filter((each) => !session || !each.session || each.session === session);
  for (const { file, history } of meant) {
    withLock(fileLockOf(file), (writes) => writes.remove(file));
    endHookHistory(project, history, "stopped");
  }
  return meant.length > 0;
}

/**
 * Reads the project's setting that keeps every worker looping, after changing it if a value is
 * given.
 */
export function alwaysLoop(call: Call, value?: boolean): boolean {
  const project = projectOf(call);
  if (value !== undefined) {
    transact(project, { ...call, remote: undefined }, ({ writes }) =>
      writes.write(
        settingsFile(project),
        newJsonBytes({ ...readSettings(project), workerLoop: value }, project),
      ),
    );
  }
  return readSettings(project).workerLoop === true;
}
