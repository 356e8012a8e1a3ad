import { decideLoaded } from "../../actions/ask.ts";
import { Input } from "../../formats/common/input.ts";
import { FORMATS } from "../../formats/registry.ts";
import { canonicalNames } from "../../formats/task-folders/aliases.ts";
import { readWorkerLoop } from "../../formats/worker-loop/format.ts";
import { invalid } from "../../model/errors.ts";
import type { Call } from "../../project/call.ts";
import { atPlaces } from "../../project/discover.ts";
import { jsonBytes, readSettings } from "../../project/records.ts";
import { type Project, projectOf, settingsFile } from "../../project/root.ts";
import { loadValid, scopeOf } from "../../project/select.ts";
import { transact } from "../../state/transaction.ts";
import { sourceOf } from "../../syntax/source.ts";
import { isInside, readIfPresent, realPath } from "../../system/files.ts";
import { fileLockOf, withLock } from "../../system/writes.ts";
import { workerLoopFile } from "./places.ts";

export function treeOf({ root }: Project): string | undefined {
  return FORMATS.flatMap((format) => (format.tree && !format.isFallback ? atPlaces(root, format) : []))[0]?.file;
}

export function armWorker(
  paths: readonly string[],
  call: Call,
  given: { maxIterations: number | undefined; maxIdle: number; pollSeconds: number; session: string | undefined },
) {
  const usual = treeOf(projectOf(call));
  const { targets } = scopeOf(paths.length > 0 ? paths : [usual ?? []].flat(), call);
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
  };
  const file = workerLoopFile();
  withLock(fileLockOf(file), (writes) => writes.write(file, jsonBytes(state)));
  return state;
}

/** What the worker loop's file says, as far as it can be read. */
export function peekWorkerLoop(): { file: string; agent: string | null; tree: string | null } | undefined {
  const file = workerLoopFile();
  const bytes = readIfPresent(file);
  const fields = bytes && readWorkerLoop(new Input(sourceOf(file, bytes)))?.fields;
  return bytes && { file, agent: fields?.text("agent") ?? null, tree: fields?.text("tasks") ?? null };
}

/** The worker loop's file, unless it was started for another project. */
export function ownWorkerLoop({ root }: Project): string | undefined {
  const { file, tree } = peekWorkerLoop() ?? {};
  return !tree || isInside(root, tree) ? file : undefined;
}

/** With a name, only that worker's loop. */
export function disarmWorker(call: Call, name: string | undefined): boolean {
  const project = projectOf(call);
  const canonical = canonicalNames(readSettings(project).aliases);
  const isMeant = name === undefined || canonical(name) === canonical(peekWorkerLoop()?.agent ?? name);
  const file = isMeant ? ownWorkerLoop(project) : undefined;
  if (file) withLock(fileLockOf(file), (writes) => writes.remove(file));
  return file !== undefined;
}

/** Reads the project's setting that keeps every worker looping, after changing it if a value is given. */
export function alwaysLoop(call: Call, value?: boolean): boolean {
  const project = projectOf(call);
  if (value !== undefined) {
    transact(project, { ...call, remote: undefined }, ({ writes }) =>
      writes.write(settingsFile(project), jsonBytes({ ...readSettings(project), workerLoop: value })),
    );
  }
  return readSettings(project).workerLoop === true;
}
