import { basename, join } from "node:path";
import { clip, shellWord } from "../../checker/base/words.ts";
import { hasChecks } from "../../checker/model/plan.ts";
import type { HookEvent } from "../../hosts/host.ts";
import { taskIn } from "../../store/load.ts";
import { needsProof } from "../../store/receipts.ts";
import { readRecord } from "../../store/records.ts";
import type { Project } from "../../store/root.ts";
import { programForPrompts } from "../../system/package-files.ts";
import { maskSecrets } from "../../system/secrets.ts";
import { eventsIn } from "../history/read.ts";
import { pruneRuns, Recorder, runsFolderOf } from "../history/recorder.ts";
import type { LoopScope, Situation } from "../situation.ts";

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
    const { turn, at } = last;
    const tree = answer.workTreeOf(project);
    const files = tree.writtenSince(Date.parse(at), tree.pathsOf(answer.loaded));
    const output = history.outputOf(turn);
    output.write(lastWords ? `${maskSecrets(lastWords)}\n` : "");
    output.close();
    history.record({
      type: "turn-end",
      turn,
      how: "stopped",
      milliseconds: Math.max(0, Date.now() - Date.parse(at)),
      files,
    });
    const loaded = answer.loaded.find((each) => taskIn(each, last.task ?? ""));
    const task = loaded && taskIn(loaded, last.task ?? "");
    if (task) {
      const isProved = task.state === "done" && !needsProof(loaded, task, call);
      const outcome = isProved
        ? "done"
        : task.state === "blocked" || task.state === "cancelled"
          ? task.state
          : "open";
      const failure = isProved ? undefined : readRecord("failures", loaded, task.id);
      const checks = !hasChecks(loaded.plan, task)
        ? "none"
        : isProved
          ? "passed"
          : failure && "failed";
      history.record({
        type: "outcome",
        turn,
        task: task.id,
        outcome,
        checks,
        message: `${task.id} is ${outcome}. ${task.reason ?? failure?.summary ?? ""}`.trim(),
      });
    }
  }
  const { step } = answer.decision;
  const task = faults.length > 0 || step?.isRenewal ? undefined : step?.task;
  if (prompt)
    history.beginTurn(
      (last?.turn ?? 0) + 1,
      task?.id,
      task?.title ?? clip(prompt.replace(/^# |\n.*/gs, ""), 200),
      prompt,
    );
}
