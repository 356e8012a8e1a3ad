import { join } from "node:path";
import type { Fields } from "../formats/fields.ts";
import { Input } from "../formats/input.ts";
import { readWorkerLoop, type WorkerLoop } from "../formats/loop-states.ts";
import { sourceOf } from "../formats/read.ts";
import { canonicalNames } from "../formats/task-folders.ts";
import { requireValid } from "../model/errors.ts";
import { commandFor } from "../model/prompt.ts";
import { plural } from "../model/words.ts";
import type { Call } from "../store/call.ts";
import { sleepSync } from "../store/environment.ts";
import { readIfPresent, realPath, slashed, statOf } from "../store/files.ts";
import type { Project } from "../store/project.ts";
import { fileNameOf, jsonBytes, readSettings } from "../store/records.ts";
import { fileLockOf, withLock } from "../store/transaction.ts";
import type { Writes } from "../store/writes.ts";
import type { Scalar } from "../syntax/data.ts";
import { fullFingerprint } from "./fingerprint.ts";
import type { Reply, StopEvent } from "./hosts.ts";
import { countIdle, DEFAULT_MAX_ITERATIONS, rule } from "./policy.ts";
import { farewell, HOOK_PATIENCE_MS, promptFor, recognise } from "./replies.ts";
import { type Assessed, assess } from "./situation.ts";
import { ownWorkerLoop, treeOf } from "./worker.ts";

const LONGEST_POLL_MS = 20_000;

interface WorkerFile {
  loop: WorkerLoop;
  fields: Fields;
  tree: string;
}

const hasWork = ({ verdict, faults, mail }: Assessed) => verdict === "ready" || faults.length + mail.length > 0;

/** Nothing when no worker loop applies to this conversation. */
export function replyWorker(event: StopEvent, project: Project, caller: Call): Reply | undefined {
  const armed = ownWorkerLoop(project);
  const reply = armed && replyFrom(armed, undefined, event, project, caller);
  if (reply || !caller.worker || !readSettings(project).workerLoop) return reply || undefined;
  // Under the project's setting, a loop belongs to whichever conversation has the worker's name.
  const file = join(project.own, "workers", `${fileNameOf(caller.worker)}.json`);
  return replyFrom(file, jsonBytes({ agent: caller.worker }), { ...event, session: null }, project, caller);
}

function readOwn(
  file: string,
  fresh: Uint8Array | undefined,
  { session }: StopEvent,
  project: Project,
): WorkerFile | undefined {
  const bytes = readIfPresent(file) ?? fresh;
  if (!bytes) return undefined;
  const { plan, loop, file: fields } = readWorkerLoop(new Input(sourceOf(file, bytes).source));
  const tree = fields?.text("tasks") ?? treeOf(project);
  if (!tree || !statOf(tree)) return undefined;
  requireValid(plan.diagnostics);
  return loop && fields && (fields.text("session_id") ?? session) === session ? { loop, fields, tree } : undefined;
}

function look(tree: string, project: Project, call: Call): Assessed {
  const found = assess({ paths: [slashed(realPath(call.cwd), tree)], project, goals: [], call });
  // A tree that is empty for now is a worker's usual wait, and no fault.
  const isEmpty = found.faults.length > 0 && found.faults.every(({ code }) => code === "no-tasks");
  return isEmpty ? { ...found, faults: [], verdict: "waiting" } : found;
}

function replyFrom(
  file: string,
  fresh: Uint8Array | undefined,
  event: StopEvent,
  project: Project,
  caller: Call,
): Reply | undefined {
  const first = readOwn(file, fresh, event, project);
  if (!first) return undefined;
  const { agent, pollSeconds, idleCount, maxIdleChecks } = first.loop;
  const canonical = canonicalNames(readSettings(project).aliases);
  if (canonical(caller.worker ?? agent) !== canonical(agent)) return undefined;
  // Tasks come and go, so only the one that the worker was sent to has to be proved.
  const trusts = (_plan: string, { id }: { id: string }) => id !== first.fields.text("task");
  const arrived = caller.now();
  const call: Call = { ...caller, worker: agent, holder: agent, assignee: agent, verified: true, trusts };
  let situation = look(first.tree, project, call);
  if (!hasWork(situation) && idleCount + 1 < maxIdleChecks) {
    sleepSync(Math.min(pollSeconds * 1000, LONGEST_POLL_MS));
    situation = look(first.tree, project, call);
  }
  const fingerprint = hasWork(situation)
    ? fullFingerprint(project, situation.answer.loaded, String(situation.mail))
    : undefined;

  const save = (writes: Writes) => {
    const own = readOwn(file, fresh, event, project);
    if (!own) return undefined;
    const { isRepeat, lastTurn } = recognise(event, fingerprint, own.fields.text("last_turn"), arrived);
    const { reply, counts } = takeTurn(own, situation, fingerprint, isRepeat, call);
    const { document, findings } = own.fields;
    const keys = { ...counts, session_id: event.session ?? undefined, fingerprint, last_turn: lastTurn };
    if (reply.keepWorking) writes.write(file, findings.source.editedBytes(document.update([], keys)));
    else writes.remove(file);
    return reply;
  };
  return withLock(fileLockOf(file), save, HOOK_PATIENCE_MS);
}

/** The reply to one stop, and the loop's counts after it. A repeated event is counted as the one before it was. */
function takeTurn(
  { loop, fields }: WorkerFile,
  situation: Assessed,
  fingerprint: string | undefined,
  isRepeat: boolean,
  call: Call,
): { reply: Reply; counts: Record<string, Scalar | undefined> } {
  const { agent, maxIdleChecks } = loop;
  const before = (count: unknown) => Math.max(0, Number(count ?? 0) - Number(isRepeat));
  const { idleCount, mayStop } = countIdle(before(loop.idleCount), maxIdleChecks, hasWork(situation));
  if (!hasWork(situation)) {
    const message = mayStop
      ? `Loopfile: ${agent} found no work in ${plural(idleCount, "check")}, and stops.`
      : `There is no task for ${agent} yet (check ${idleCount} of ${maxIdleChecks}). Change nothing, and stop again to check once more.`;
    return { reply: { keepWorking: !mayStop, message }, counts: { idle_count: idleCount, task: undefined } };
  }

  const { task, plan } = situation.answer.decision.step ?? {};
  const idleTurns =
    fingerprint === fields.text("fingerprint") ? Number(fields.values.stalled_turns ?? 0) + Number(!isRepeat) : 0;
  const iteration = (task?.id ?? null) === fields.text("task") ? before(fields.values.task_turns) : 0;
  const maxIterations = Number(fields.values.max_iterations ?? DEFAULT_MAX_ITERATIONS);
  const ruling = rule(situation, { iteration, maxIterations, idleTurns });
  const counts = { idle_count: idleCount, task: task?.id, task_turns: iteration + 1, stalled_turns: idleTurns };
  if (ruling.next === "stop" || ruling.next === "wait") {
    const ending = ruling.next === "stop" && ruling.ending !== "done" ? ruling.ending : "idle";
    return { reply: { keepWorking: false, message: farewell(ending, situation, maxIterations) }, counts };
  }
  const start = plan && task && task.state !== "done" && commandFor("start", task.id, plan.path, ["--worker", agent]);
  const message =
    promptFor(ruling.next, situation, call) + (start ? `\nBefore you begin, take the task:\n\n    ${start}\n` : "");
  return { reply: { keepWorking: true, message }, counts };
}
