import { join } from "node:path";
import { Input } from "../formats/input.ts";
import { readWorkerLoop } from "../formats/loop-states.ts";
import { sourceOf } from "../formats/read.ts";
import { canonicalNames } from "../formats/task-folders.ts";
import { invalid, requireValid } from "../model/errors.ts";
import { commandFor } from "../model/prompt.ts";
import { judge } from "../store/ask.ts";
import type { Call } from "../store/call.ts";
import { inUsualPlaces } from "../store/discover.ts";
import { sleepSync } from "../store/environment.ts";
import { isInside, readIfPresent, realPath, slashed, statOf } from "../store/files.ts";
import { type Project, projectAt } from "../store/project.ts";
import { fileNameOf, jsonBytes, readSettings, settingsFile } from "../store/records.ts";
import { loadValid, scopeOf } from "../store/select.ts";
import { fileLockOf, transact, withLock } from "../store/transaction.ts";
import { fullFingerprint } from "./fingerprint.ts";
import type { Reply, StopEvent } from "./hosts.ts";
import { workerLoopFile } from "./places.ts";
import { countIdle, DEFAULT_MAX_ITERATIONS, rule } from "./policy.ts";
import { farewell, HOOK_PATIENCE_MS, promptFor, recognise } from "./replies.ts";
import { assess } from "./situation.ts";

const LONGEST_POLL_MS = 20_000;

function treeOf({ root }: Project): string | undefined {
  return inUsualPlaces(root).find(({ kind }) => kind === "task-folders")?.file;
}

export function armWorker(
  paths: readonly string[],
  call: Call,
  given: { maxIterations: number | undefined; maxIdle: number; pollSeconds: number; session: string | undefined },
) {
  const usual = treeOf(projectAt(call.cwd, call.cwd));
  const { targets } = scopeOf(paths.length > 0 ? paths : [usual ?? []].flat(), call);
  const [loaded] = loadValid(targets, call, "no-tasks");
  if (!loaded?.taskFiles)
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
    task: judge([loaded], call).decision.step?.task?.id,
  };
  const file = workerLoopFile();
  withLock(fileLockOf(file), (writes) => ({ result: writes.write(file, jsonBytes(state)) }));
  return state;
}

/** What the worker loop's file says, as far as it can be read. */
export function peekWorkerLoop(): { file: string; agent: string | null; tree: string | null } | undefined {
  const file = workerLoopFile();
  const bytes = readIfPresent(file);
  const fields = bytes && readWorkerLoop(new Input(sourceOf(file, bytes).source)).file;
  return bytes && { file, agent: fields?.text("agent") ?? null, tree: fields?.text("tasks") ?? null };
}

/** The worker loop's file, unless it was started for another project. */
export function ownWorkerLoop({ root }: Project): string | undefined {
  const { file, tree } = peekWorkerLoop() ?? {};
  return !tree || isInside(root, tree) ? file : undefined;
}

/** With a name, only that worker's loop. */
export function disarmWorker(call: Call, name: string | undefined): boolean {
  const project = projectAt(call.cwd, call.cwd);
  const canonical = canonicalNames(readSettings(project).aliases);
  const isMeant = name === undefined || canonical(name) === canonical(peekWorkerLoop()?.agent ?? name);
  const file = isMeant ? ownWorkerLoop(project) : undefined;
  if (file) withLock(fileLockOf(file), (writes) => ({ result: writes.remove(file) }));
  return file !== undefined;
}

/** Reads the project's setting that keeps every worker looping, after changing it if a value is given. */
export function alwaysLoop(call: Call, value?: boolean): boolean {
  const project = projectAt(call.cwd, call.cwd);
  if (value !== undefined) {
    transact(project, { ...call, remote: undefined }, ({ writes }) =>
      writes.write(settingsFile(project), jsonBytes({ ...readSettings(project), workerLoop: value })),
    );
  }
  return readSettings(project).workerLoop === true;
}

/** Nothing when no worker loop applies to this conversation. */
export function replyWorker(event: StopEvent, project: Project, caller: Call): Reply | undefined {
  const bySetting =
    caller.worker && readSettings(project).workerLoop
      ? join(project.own, "workers", `${fileNameOf(caller.worker)}.json`)
      : undefined;
  for (const file of [ownWorkerLoop(project), bySetting]) {
    const reply = file && replyFrom(file, file === bySetting, event, project, caller);
    if (reply) return reply;
  }
  return undefined;
}

function replyFrom(
  file: string,
  isBySetting: boolean,
  event: StopEvent,
  project: Project,
  caller: Call,
): Reply | undefined {
  const read = () => {
    const bytes = readIfPresent(file) ?? (isBySetting ? jsonBytes({ agent: caller.holder }) : undefined);
    if (!bytes) return undefined;
    const { plan, source, loop, file: fields } = readWorkerLoop(new Input(sourceOf(file, bytes).source));
    if (!fields?.text("tasks") && !treeOf(project)) return undefined;
    requireValid(plan.diagnostics);
    const owner = isBySetting ? null : fields?.text("session_id");
    return loop && fields && (!owner || owner === event.session) ? { source, loop, fields } : undefined;
  };
  const first = read();
  const tree = first && (first.fields.text("tasks") ?? treeOf(project));
  if (!first || !tree || !statOf(tree)) return undefined;
  const { agent, pollSeconds, idleCount, maxIdleChecks } = first.loop;
  // Tasks come and go, so only the one that the worker was sent to has to be proved.
  const trusts = (_plan: string, { id }: { id: string }) => id !== first.fields.text("task");
  const call: Call = { ...caller, worker: agent, holder: agent, assignee: agent, verified: true, trusts };
  const look = () => {
    const found = assess({ paths: [slashed(realPath(call.cwd), tree)], project, goals: [], call });
    // A tree that is empty for now is a worker's usual wait, and no fault.
    return found.faults.length > 0 && found.faults.every(({ code }) => code === "no-tasks")
      ? { ...found, faults: [], verdict: "waiting" as const }
      : found;
  };
  let situation = look();
  const hasWork = () => situation.verdict === "ready" || situation.faults.length + situation.mail.length > 0;
  const { canonicalName = String } = situation.answer.loaded[0]?.plan ?? {};
  if (caller.worker && canonicalName(caller.worker) !== canonicalName(agent)) return undefined;
  if (!hasWork() && idleCount + 1 < maxIdleChecks) {
    sleepSync(Math.min(pollSeconds * 1000, LONGEST_POLL_MS));
    situation = look();
  }

  const decide = (save: (bytes: Uint8Array | undefined) => void): Reply | undefined => {
    const { source, loop, fields } = read() ?? {};
    if (!source || !loop || !fields) return undefined;
    const { task, plan } = situation.answer.decision.step ?? {};
    const fingerprint = hasWork()
      ? fullFingerprint(project, situation.answer.loaded, String(situation.mail))
      : undefined;
    const { isRepeat, lastTurn } = recognise(
      event,
      fingerprint,
      fields.text("last_turn"),
      call.now() - (hasWork() ? 0 : pollSeconds * 1000),
    );
    const stalled =
      fingerprint === fields.text("fingerprint") ? Number(fields.values.stalled_turns ?? 0) + (isRepeat ? 0 : 1) : 0;
    const turns =
      hasWork() && (task?.id ?? null) === fields.text("task")
        ? Number(fields.values.task_turns ?? 0) - (isRepeat ? 1 : 0)
        : 0;
    const maxIterations = Number(fields.values.max_iterations ?? DEFAULT_MAX_ITERATIONS);
    const ruling = rule(situation, { iteration: turns, maxIterations, idleTurns: stalled });
    const idle = countIdle(loop.idleCount - (isRepeat && loop.idleCount > 0 ? 1 : 0), loop.maxIdleChecks, hasWork());
    if (idle.mayStop || (hasWork() && (ruling.next === "stop" || ruling.next === "wait"))) {
      save(undefined);
      const message = idle.mayStop
        ? `Loopfile: ${agent} found no work in ${idle.idleCount} checks, and stops.`
        : farewell(
            ruling.next === "stop" && ruling.ending !== "done" ? ruling.ending : "idle",
            situation,
            maxIterations,
          );
      return { keepWorking: false, message };
    }
    const session_id = isBySetting ? undefined : (event.session ?? undefined);
    save(
      source.editedBytes(
        fields.document.update([], {
          idle_count: idle.idleCount,
          session_id,
          task: task?.id,
          task_turns: hasWork() ? turns + 1 : 0,
          stalled_turns: stalled,
          fingerprint,
          last_turn: lastTurn,
        }),
      ),
    );
    if (ruling.next === "stop" || ruling.next === "wait") {
      return {
        keepWorking: true,
        message: `There is no task for ${agent} yet (check ${idle.idleCount} of ${loop.maxIdleChecks}). Change nothing, and stop again to check once more.`,
      };
    }
    const claim =
      ruling.next === "work" && task && plan && task.state !== "done"
        ? `\nBefore you begin, take the task:\n\n    ${commandFor("start", task.id, plan.path, ["--worker", agent])}\n`
        : "";
    return { keepWorking: true, message: promptFor(ruling.next, situation, call) + claim };
  };
  return withLock(
    fileLockOf(file),
    (writes) => ({ result: decide((bytes) => (bytes ? writes.write(file, bytes) : writes.remove(file))) }),
    HOOK_PATIENCE_MS,
  );
}
