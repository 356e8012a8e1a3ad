import { join } from "node:path";
import { withAdvice } from "../actions/guard.ts";
import { isBaseline } from "../generated/baseline.js";
import { invalid, LoopfileError } from "../model/errors.ts";
import { compareGoal, type Goal, goalOf, isAccepted } from "../model/guard.ts";
import { knownAs, sharedNameOf } from "../model/identity.ts";
import { fileNameOf } from "../model/words.ts";
import type { Call } from "../project/call.ts";
import type { LoadedPlan } from "../project/load.ts";
import { jsonBytes, readState, recordFile } from "../project/records.ts";
import type { Project } from "../project/root.ts";
import type { Baseline } from "../project/schema.ts";
import type { Writes } from "../system/writes.ts";

// A baseline is a plan's goal as it was when a loop began. It outlives a loop that leaves the plan weakened or
// unproved, because the next loop would otherwise start from the weakened plan and end as done.

function fileOf({ own }: Project, key: string): string {
  return join(own, "baselines", `${fileNameOf(key)}.json`);
}

function stored(project: Project, key: string): Goal | undefined {
  return readState<Baseline>(fileOf(project, key), isBaseline)?.goal;
}

export function storedGoals(project: Project, keys: readonly string[]): Goal[] {
  return keys.map((key) => {
    const goal = stored(project, key);
    if (goal) return goal;
    const message = `The baseline of ${key} is gone, so the plan cannot be guarded. Start the loop again.`;
    throw invalid("store-error", message, key);
  });
}

/** The goals that a new loop is held to. Unsettled changes from an earlier loop stop it, unless they are accepted. */
export function startingGoals(all: readonly LoadedPlan[], accept: readonly string[]): Goal[] {
  return all.map(({ project, key, plan, path }) => {
    const now = goalOf(key, plan);
    const old = stored(project, key);
    if (!old) return now;
    const open = compareGoal(old, plan, path).filter(
      (difference) => !accept.some((name) => name === path || isAccepted(difference, name)),
    );
    const [first] = open.toSorted((a, b) => a.severity.localeCompare(b.severity));
    if (first) {
      const message = `${path} was changed during an earlier loop. Restore it, or accept every change with --accept ${path}`;
      const kind = first.severity === "error" ? "invalid" : "refused";
      throw new LoopfileError(kind, first.code, message, open.map(withAdvice));
    }
    // What was marked done during that loop has still to be proved.
    const wasOpen = new Set(old.tasks.flatMap(({ id, state }) => (state === "done" ? [] : [id])));
    for (const task of now.tasks) if (task.state === "done" && wasOpen.has(task.id)) task.state = "todo";
    return now;
  });
}

export function keepGoals(writes: Writes, project: Project, goals: readonly Goal[]): void {
  for (const goal of goals) writes.write(fileOf(project, goal.plan), jsonBytes({ version: 1, goal }));
}

export function dropGoals(writes: Writes, project: Project, goals: readonly Goal[]): void {
  for (const { plan } of goals) writes.remove(fileOf(project, plan));
}

/** Writes the goals. It removes the receipts of open tasks, which would otherwise prove a status that was only flipped. */
export function beginGoals(writes: Writes, all: readonly LoadedPlan[], goals: readonly Goal[]): void {
  for (const loaded of all) {
    const own = goals.filter(({ plan }) => plan === loaded.key);
    keepGoals(writes, loaded.project, own);
    for (const { id, state, checks } of loaded.plan.tasks)
      if (state !== "done" && checks.length > 0) writes.remove(recordFile("receipts", loaded, id));
  }
}

/** A call for which done tasks need receipts, except those that were done before the loop began, with these checks. */
export function provingCall(call: Call, goals: readonly Goal[]): Call {
  const keyOf = (plan: string, name: string, checks: readonly string[]) => JSON.stringify([plan, name, checks]);
  const done = new Set<string>();
  const open = new Set<string>();
  for (const { plan, tasks } of goals)
    for (const task of tasks) (task.state === "done" ? done : open).add(keyOf(plan, sharedNameOf(task), task.checks));
  const trusts: Call["trusts"] = ({ key, plan }, task) => {
    const own = keyOf(key, sharedNameOf(knownAs(plan, task)), task.checks);
    return done.has(own) && !open.has(own);
  };
  return { ...call, tag: call.tag ?? goals[0]?.tag, verified: true, trusts };
}
