import { join } from "node:path";
import { commandFor } from "../../actions/prompt-text.ts";
import { requireValid } from "../../checker/base/errors.ts";
import { fileNameOf, plural } from "../../checker/base/words.ts";
import { documentEditor } from "../../checker/editors/syntax/document.ts";
import type { Fields } from "../../checker/formats/common/fields.ts";
import { Input } from "../../checker/formats/common/input.ts";
import { canonicalNames } from "../../checker/formats/task-folders/aliases.ts";
import { readWorkerLoop, type WorkerLoop } from "../../checker/formats/worker-loop/format.ts";
import { sourceOf } from "../../checker/syntax/source.ts";
import { NO_BASELINE } from "../../guard/baseline.ts";
import type { HookEvent, Reply } from "../../hosts/host.ts";
import { type Call, callOf } from "../../store/call.ts";
import { jsonBytes, readSettings } from "../../store/records.ts";
import type { Project } from "../../store/root.ts";
import { sleepSync } from "../../system/environment.ts";
import { pathFrom, readIfPresent, realPath, statOf } from "../../system/files.ts";
import { fileLockOf, type Writes, withLock } from "../../system/writes.ts";
import { Driver } from "../driver.ts";
import { fullFingerprint } from "../fingerprint.ts";
import { newRunId } from "../history/recorder.ts";
import { withLauncher } from "../launcher.ts";
import type { Look, Move } from "../machine/moves.ts";
import { DEFAULT_MAX_ITERATIONS, workerPolicy } from "../machine/policy.ts";
import type { LoopState } from "../machine/state.ts";
import { promptOfKind } from "../prompts.ts";
import { lossesOf, progressFinder, saveWorkForHook } from "../saved-work.ts";
import { assess, type LoopScope, lookAt, type Situation } from "../situation.ts";
import { beginHookHistory, endHookHistory, recordStop } from "./history.ts";
import { detectRepeat, HOOK_PATIENCE_MS, reasonsIn, stopMessage } from "./replies.ts";
import { ownWorkerLoops, treeOf } from "./worker.ts";

const LONGEST_POLL_MS = 20_000;
const CHECKS_PER_TOOL_USE = 5;

interface WorkerFile {
  loop: WorkerLoop;
  fields: Fields;
  tree: string;
}

/** Nothing when no worker loop applies to this conversation. */
export function replyWorker(event: HookEvent, project: Project, cwd: string): Reply | undefined {
  const caller = callOf({ cwd });
  // A conversation's own loop goes before one that it could take.
  const armed = ownWorkerLoops(project).sort(
    (a, b) => Number(b.session === event.session) - Number(a.session === event.session),
  );
  for (const { file } of armed) {
    const reply = replyFrom(file, undefined, event, project, caller);
    if (reply) return reply;
  }
  if (!caller.worker || !readSettings(project).workerLoop) return undefined;
  // Under the project's setting, a loop belongs to whichever conversation has the worker's name.
  const file = join(project.own, "workers", `${fileNameOf(caller.worker)}.json`);
  return replyFrom(
    file,
    jsonBytes({ agent: caller.worker }),
    { ...event, session: null },
    project,
    caller,
  );
}

/** The loop in a file, if it is this conversation's. `initial` stands in for a missing file. */
function readOwn(
  file: string,
  initial: Uint8Array | undefined,
  { session }: HookEvent,
  project: Project,
): WorkerFile | undefined {
  const bytes = readIfPresent(file) ?? initial;
  if (!bytes) return undefined;
  const input = new Input(sourceOf(file, bytes));
  const { loop, fields } = readWorkerLoop(input) ?? {};
  const tree = fields?.text("tasks") ?? treeOf(project);
  if (!tree || !statOf(tree)) return undefined;
  requireValid(input.plan.diagnostics);
  return loop && fields && (fields.text("session_id") ?? session) === session
    ? { loop, fields, tree }
    : undefined;
}

function assessTree(tree: string, project: Project, call: Call): Situation {
  const found = assess({
    paths: [pathFrom(realPath(call.cwd), tree)],
    project,
    baseline: NO_BASELINE,
    call,
  });
  // A tree that is empty for now is a worker's usual wait, and no fault.
  const isEmpty = found.faults.length > 0 && found.faults.every(({ code }) => code === "no-tasks");
  return isEmpty ? { ...found, faults: [], verdict: "waiting" } : found;
}

function replyFrom(
  file: string,
  initial: Uint8Array | undefined,
  event: HookEvent,
  project: Project,
  caller: Call,
): Reply | undefined {
  const first = readOwn(file, initial, event, project);
  if (!first) return undefined;
  const { agent, pollSeconds } = first.loop;
  const canonical = canonicalNames(readSettings(project).aliases);
  if (canonical(caller.worker ?? agent) !== canonical(agent)) return undefined;
  const arrived = caller.now();
  const call = workerCallOf(first, caller);
  let situation = assessTree(first.tree, project, call);
  const [, firstEffect] = moveOf(first, lookAt(situation, arrived));
  if (firstEffect.kind === "poll") {
    sleepSync(Math.min(pollSeconds * 1000, LONGEST_POLL_MS));
    situation = assessTree(first.tree, project, call);
  }
  const hasWork =
    situation.verdict === "ready" || situation.faults.length + situation.mail.length > 0;
  const fingerprint = hasWork ? fullFingerprint(project, situation) : undefined;

  const decideAndSave = (writes: Writes) => {
    // The file may have changed during the pause, so it is read again under the lock.
    const own = readOwn(file, initial, event, project);
    if (!own) return undefined;
    const { isRepeat, lastTurn } = detectRepeat(event, fingerprint, own.fields.text("last_turn"));
    const { isWaiting } = event;
    const move = moveOf(own, { ...lookAt(situation, arrived), fingerprint, isRepeat, isWaiting });
    const [state, effect] = move;
    const reply = replyTo(move, own, situation, { call, project });
    const history = own.fields.text("history") ?? newRunId();
    const more = {
      session_id: event.session ?? undefined,
      fingerprint,
      last_turn: lastTurn,
      history,
    };
    if (reply.keepWorking) writes.write(file, updatedBytes(own, state, more));
    else writes.remove(file);
    return { reply, effect, isRepeat, history, isNew: !own.fields.text("history") };
  };
  const saved = withLock(fileLockOf(file), decideAndSave, HOOK_PATIENCE_MS);
  if (!saved || saved.isRepeat) return saved?.reply;

  const { reply, effect, history, isNew } = saved;
  const tree = pathFrom(project.root, first.tree);
  if (isNew) {
    beginHookHistory(project, history, [tree], [tree, "--worker", agent]);
    saveWorkForHook(project, history);
  }
  const prompt = effect.kind === "send" ? reply.message : undefined;
  recordStop({ project, call }, history, event, situation, prompt);
  if (effect.kind !== "stop") return reply;
  const losses = lossesOf(project, history, progressFinder(project, [{ file: first.tree }], []));
  endHookHistory(project, history, effect.ending, reasonsIn(situation), losses);
  return { ...reply, message: [reply.message, ...losses].join("\n") };
}

function workerCallOf({ loop, fields }: WorkerFile, caller: Call): Call {
  const { agent } = loop;
  // Tasks come and go, so only the one that the worker was sent to has to be proved.
  const trusts: Call["trusts"] = (_plan, { id }) => id !== fields.text("task");
  return { ...caller, worker: agent, holder: agent, assignee: agent, verified: true, trusts };
}

/** The loop's file with the machine's state, and `more` keys, written into it. */
function updatedBytes(
  { fields }: WorkerFile,
  state: LoopState,
  more: Record<string, string | undefined>,
): Uint8Array {
  const keys = {
    idle_count: state.idleChecks,
    task: state.task,
    task_turns: state.iteration,
    stalled_turns: state.idleTurns,
    ...more,
  };
  return fields.findings.source.editedBytes(documentEditor(fields.document).update([], keys));
}

const capOf = ({ fields }: WorkerFile) =>
  Number(fields.values.max_iterations ?? DEFAULT_MAX_ITERATIONS);

function moveOf(own: WorkerFile, look: Look): Move {
  const { loop, fields } = own;
  const driver = new Driver(workerPolicy(capOf(own), loop.maxIdleChecks), {
    idleChecks: loop.idleCount,
    task: fields.text("task") ?? undefined,
    iteration: Number(fields.values.task_turns ?? 0),
    idleTurns: Number(fields.values.stalled_turns ?? 0),
    fingerprint: fields.text("fingerprint") ?? undefined,
  });
  const effect = driver.move(look);
  return [driver.state, effect];
}

function replyTo(
  [{ idleChecks }, effect]: Move,
  own: WorkerFile,
  situation: Situation,
  scope: Pick<LoopScope, "call" | "project">,
): Reply {
  const { agent, maxIdleChecks } = own.loop;
  if (effect.kind === "stop") {
    const noWork = `Loopfile: ${agent} found no work in ${plural(idleChecks, "check")}, and stops.`;
    const message =
      effect.ending === "no-work" ? noWork : stopMessage(effect.ending, situation, capOf(own));
    return { keepWorking: false, message };
  }
  if (effect.kind !== "send") {
    // Claude Code gives up after 8 blocks in a row without the use of a tool.
    const useTool = idleChecks % CHECKS_PER_TOOL_USE === 0 ? ' First run "sleep 1".' : "";
    const message = `There is no task for ${agent} yet (check ${idleChecks} of ${maxIdleChecks}). Change nothing, and stop again to check once more.${useTool}`;
    return { keepWorking: true, message };
  }
  const advice = adviceToTakeTask(situation, agent, scope);
  return { keepWorking: true, message: promptOfKind(effect.prompt, situation, scope) + advice };
}

/**
 * The hook claims nothing, so the worker is told to start its task. A done one is only verified.
 */
function adviceToTakeTask(
  { answer }: Situation,
  agent: string,
  { call, project }: Pick<LoopScope, "call" | "project">,
): string {
  const { step } = answer.decision;
  if (!step?.task || step.task.state === "done") return "";
  const { program } = withLauncher(call, project);
  const start = commandFor("start", [step.task.id, step.plan.path], ["--worker", agent], program);
  return `\nBefore you begin, take the task:\n\n    ${start}\n`;
}
