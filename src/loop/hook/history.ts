import { basename, join } from "node:path";
import type { Answer } from "../../actions/ask.ts";
import { clip, shellWord } from "../../checker/base/words.ts";
import type { Task } from "../../checker/model/plan.ts";
import { hasChecks } from "../../checker/model/plan.ts";
import type { HookEvent } from "../../hosts/host.ts";
import type { Call } from "../../store/call.ts";
import { taskIn } from "../../store/load.ts";
import { needsProof } from "../../store/receipts.ts";
import { readRecord } from "../../store/records.ts";
import type { Project } from "../../store/root.ts";
import type { ArmedLoop } from "../../store/schema.ts";
import { statOf } from "../../system/files.ts";
import { programForPrompts } from "../../system/package-files.ts";
import { maskSecrets } from "../../system/secrets.ts";
import { eventsIn } from "../history/read.ts";
import { eventsFileIn, pruneRuns, Recorder, runsFolderOf } from "../history/recorder.ts";
import type { LoopScope, Situation } from "../situation.ts";
import type { RunEvent, TaskOutcome } from "../types.ts";

type TurnEvent = Extract<RunEvent, { type: "turn" }>;

const recorderOf = (project: Project, id: string) =>
  new Recorder(join(runsFolderOf(project), basename(id)));

/** Begins the history of a loop of the hook. `words` are those of its `loop start`. */
export function beginHookHistory(
  project: Project,
  id: string,
  paths: string[],
  words: readonly string[],
): void {
  pruneRuns(project);
  const resume = `${programForPrompts() ?? "loopfile"} loop start ${words.map(shellWord).join(" ")}`;
  recorderOf(project, id).record({ type: "start", id, kind: "hook", paths, cwd: ".", resume });
}

/** Gives the id of an armed loop's history, after beginning that if it does not exist. */
export function historyOfLoop(project: Project, loop: ArmedLoop): string {
  if (statOf(eventsFileIn(recorderOf(project, loop.history).folder))) return loop.history;
  const words = [...loop.paths];
  if (loop.format) words.push("--format", loop.format);
  if (loop.tag) words.push("--tag", loop.tag);
  words.push("--max-iterations", String(loop.maxIterations));
  beginHookHistory(project, loop.history, loop.plans, words);
  return loop.history;
}

export function endHookHistory(
  project: Project,
  id: string | null | undefined,
  ending: string,
  reasons: string[] = [],
  warnings: string[] = [],
): void {
  if (id) recorderOf(project, id).record({ type: "end", ending, reasons, warnings });
}

/** Records the turn that a stop ends and, with a prompt, the one that it begins. */
export function recordStop(
  { project, call }: Pick<LoopScope, "project" | "call">,
  id: string,
  { lastWords }: HookEvent,
  { answer, faults }: Situation,
  prompt?: string,
): void {
  const history = recorderOf(project, id);
  const events = eventsIn(history.folder);
  const last = events.findLast((event) => event.type === "turn");
  if (last && !events.some((event) => event.type === "turn-end" && event.turn === last.turn)) {
    recordTurnEnd(history, last, lastWords, answer, project);
    recordOutcome(history, last, answer, call);
  }
  if (!prompt) return;
  const { step } = answer.decision;
  const task = faults.length > 0 || step?.isRenewal ? undefined : step?.task;
  const title = task?.title ?? clip(headingOf(prompt), 200);
  history.beginTurn((last?.turn ?? 0) + 1, task?.id, title, prompt);
}

function headingOf(prompt: string): string {
  const [firstLine = ""] = prompt.split("\n", 1);
  return firstLine.replace(/^# /, "");
}

function recordTurnEnd(
  history: Recorder,
  { turn, at }: TurnEvent,
  lastWords: HookEvent["lastWords"],
  answer: Answer,
  project: Project,
): void {
  const began = Date.parse(at);
  const tree = answer.workTreeOf(project);
  const files = tree.writtenSince(began, tree.pathsOf(answer.loaded));
  const output = history.outputOf(turn);
  output.write(lastWords ? `${maskSecrets(lastWords)}\n` : "");
  output.close();
  const milliseconds = Math.max(0, Date.now() - began);
  history.record({ type: "turn-end", turn, how: "stopped", milliseconds, files });
}

/** Records what became of a turn's task, if it had one and that is still in a plan. */
function recordOutcome(history: Recorder, event: TurnEvent, answer: Answer, call: Call): void {
  const id = event.task ?? "";
  const loaded = answer.loaded.find((each) => taskIn(each, id));
  const task = loaded && taskIn(loaded, id);
  if (!task) return;
  const isProved = task.state === "done" && !needsProof(loaded, task, call);
  const outcome = isProved ? "done" : unprovedOutcomeOf(task);
  const failure = isProved ? undefined : readRecord("failures", loaded, task.id);
  let checks: "none" | "passed" | "failed" | undefined;
  if (!hasChecks(loaded.plan, task)) checks = "none";
  else if (isProved) checks = "passed";
  else if (failure) checks = "failed";
  const message = `${task.id} is ${outcome}. ${task.reason ?? failure?.summary ?? ""}`.trim();
  history.record({ type: "outcome", turn: event.turn, task: task.id, outcome, checks, message });
}

function unprovedOutcomeOf({ state }: Task): TaskOutcome {
  return state === "blocked" || state === "cancelled" ? state : "open";
}
