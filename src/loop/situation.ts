import { dirname } from "node:path";
import type { Diagnostic } from "../model/diagnostic.ts";
import { LoopfileError } from "../model/errors.ts";
import { clip, listOf, oneLine, shellWord } from "../model/words.ts";
import { type Answer, ask } from "../store/ask.ts";
import type { Call } from "../store/call.ts";
import { differencesFrom, type PlanGoal } from "../store/guard.ts";
import { JOURNAL, Live } from "../store/live.ts";
import type { Loaded } from "../store/load.ts";
import type { Project } from "../store/project.ts";
import { lacksReceipt } from "../store/receipts.ts";
import type { Situation } from "./policy.ts";

/** What a loop works on. */
export interface Subject {
  paths: readonly string[];
  project: Project;
  goals: readonly PlanGoal[];
  call: Call;
}

export type Assessed = Situation & { answer: Answer };

/** The paths that a loop asks about. A folder of workplans stays a folder, so that a plan added to it counts. */
export function pathsToWatch(given: readonly string[], loaded: readonly Loaded[]): string[] {
  if (!loaded.every(({ kind }) => kind === "workplan")) return loaded.map(({ path }) => path);
  const folderOf = (path: string) =>
    /^(?:.*\/)?workplans(?=\/)/.exec(path)?.[0] ?? (given.length > 0 && dirname(path) !== "." ? dirname(path) : path);
  return [...new Set(loaded.map(({ path }) => folderOf(path)))];
}

export function assess({ paths, project, goals, call }: Subject): Assessed {
  const answer = ask(paths, call);
  const { verdict, diagnostics } = answer.decision;
  const { differences, faults: broken } = differencesFrom(goals, project, call);
  const weakened = differences.filter(({ severity }) => severity === "error");
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  const faults = [...(errors.length > 0 ? errors : broken), ...weakened];
  const cancelled = differences.filter(({ severity }) => severity === "warning");
  return { answer, verdict, faults, cancelled, mail: verdict === "ready" ? [] : actionableMail(project, call) };
}

function actionableMail(project: Project, { assignee, remote }: Call): string[] {
  try {
    const live = assignee === undefined ? undefined : new Live(project, remote);
    const unread = live?.bytes(JOURNAL) ? live.wholeTeam().inbox(assignee as string) : [];
    return unread.flatMap(({ entry }) => (entry.actionable ? [entry.id] : []));
  } catch (error) {
    // The verdict is `invalid` for the same cause, and says so.
    if (error instanceof LoopfileError) return [];
    throw error;
  }
}

/** Whether nothing is left that a later loop would have to know about. */
export function isSettled({ faults, cancelled, answer }: Assessed, { trusts }: Call): boolean {
  const isProved = answer.loaded.every((loaded) => {
    return loaded.plan.tasks.every(
      (task) => task.state !== "done" || trusts?.(loaded.key, task) || !lacksReceipt(loaded, task),
    );
  });
  return faults.length + cancelled.length === 0 && isProved;
}

export function faultLines(faults: readonly Diagnostic[]): string[] {
  const lines = faults.slice(0, 20).map(({ path, line, message }) => `${path}:${line}: ${clip(oneLine(message), 400)}`);
  return faults.length > 20 ? [...lines, `and ${faults.length - 20} more`] : lines;
}

export function mendPrompt(faults: readonly Diagnostic[]): string {
  const list = faultLines(faults)
    .map((line) => `- ${line}`)
    .join("\n");
  return `# Mend the plan\n\nThe plan is invalid, or asks for less than it did when the loop began:\n\n${list}\n\nPut back what was removed or changed, and change nothing else. "git diff" may show it, and "loopfile validate" checks the syntax. Then stop.\n`;
}

export function mailPrompt(mail: readonly string[], { holder }: Call): string {
  const worker = `--worker ${shellWord(holder)}`;
  return `# Read your mail\n\nThese messages ask you to act: ${clip(oneLine(listOf(mail)), 500)}.\n\n    loopfile team inbox ${worker}\n\nDo what each asks, then acknowledge it:\n\n    loopfile team ack ID ${worker}\n`;
}
