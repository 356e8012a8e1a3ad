import { basename, dirname } from "node:path";
import { type Answer, ask } from "../actions/ask.ts";
import { differencesFrom } from "../actions/guard.ts";
import type { NextStep } from "../model/decide.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import { LoopfileError } from "../model/errors.ts";
import type { Difference, Goal } from "../model/guard.ts";
import type { Verdict } from "../model/plan.ts";
import type { Call } from "../project/call.ts";
import type { LoadedPlan } from "../project/load.ts";
import type { Project } from "../project/root.ts";
import { lacksReceipt } from "../state/receipts.ts";
import { JOURNAL } from "../state/shared-state.ts";
import { upFrom } from "../system/files.ts";
import type { Look } from "./machine.ts";

/** What a loop works on. */
export interface LoopScope {
  paths: readonly string[];
  project: Project;
  goals: readonly Goal[];
  call: Call;
}

/** What the files say at one moment of a loop. */
export interface Situation {
  answer: Answer;
  verdict: Verdict;
  errors: readonly Diagnostic[];
  weakened: readonly Difference[];
  /** Both of those. */
  faults: readonly Diagnostic[];
  /** Tasks cancelled since the loop began. */
  cancelled: readonly Difference[];
  /** Ids of actionable messages that the worker has not acknowledged. */
  mail: readonly string[];
}

/** The paths that a loop asks about. A folder of workplans stays a folder, so that a plan added to it counts. */
export function pathsToWatch(given: readonly string[], loaded: readonly LoadedPlan[]): string[] {
  const own = loaded[0]?.kind;
  if (!own?.ownsFolder || loaded.some(({ kind }) => kind !== own)) return loaded.map(({ path }) => path);
  const folderOf = (path: string) =>
    upFrom(dirname(path)).find((each) => basename(each) === own.folderName) ??
    (given.length > 0 && dirname(path) !== "." ? dirname(path) : path);
  return [...new Set(loaded.map(({ path }) => folderOf(path)))];
}

export function assess({ paths, project, goals, call }: LoopScope): Situation {
  const answer = ask(paths, call);
  const { verdict, diagnostics } = answer.decision;
  const { differences, faults: broken } = differencesFrom(goals, project, call, answer.loaded);
  const weakened = differences.filter(({ severity }) => severity === "error");
  const found = diagnostics.filter(({ severity }) => severity === "error");
  const errors = found.length > 0 ? found : broken;
  const cancelled = differences.filter(({ severity }) => severity === "warning");
  const mail = verdict === "ready" || answer.loaded.length === 0 ? [] : actionableMail(answer, project, call);
  return { answer, verdict, errors, weakened, faults: [...errors, ...weakened], cancelled, mail };
}

/** The situation as the loop machine takes it. `nameOf` gives the name by which the loop knows a step's task. */
export function lookAt(situation: Situation, now: number, nameOf = ({ task }: NextStep) => task?.id ?? ""): Look {
  const { answer, verdict, faults, cancelled, mail } = situation;
  const { step } = answer.decision;
  const signs = { hasFaults: faults.length > 0, hasCancellations: cancelled.length > 0, hasMail: mail.length > 0 };
  return { kind: "look", now, verdict, ...signs, next: step ? { action: step.action, task: nameOf(step) } : undefined };
}

function actionableMail(answer: Answer, project: Project, { assignee }: Call): string[] {
  try {
    const shared = assignee === undefined ? undefined : answer.sharedStateOf(project);
    const unread = shared?.bytes(JOURNAL) ? shared.wholeTeam().inbox(assignee as string) : [];
    return unread.flatMap(({ entry }) => (entry.actionable ? [entry.id] : []));
  } catch (error) {
    // The verdict is `invalid` for the same cause, and says so.
    if (error instanceof LoopfileError) return [];
    throw error;
  }
}

/** Whether the baselines may go: nothing is weakened, cancelled, or marked done without proof. */
export function isSettled({ faults, cancelled, answer }: Situation, { trusts }: Call): boolean {
  const isProved = answer.loaded.every((loaded) =>
    loaded.plan.tasks.every((task) => task.state !== "done" || trusts?.(loaded, task) || !lacksReceipt(loaded, task)),
  );
  return faults.length + cancelled.length === 0 && isProved;
}
