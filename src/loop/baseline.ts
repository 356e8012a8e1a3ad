import { join } from "node:path";
import { isBaseline } from "../formats/generated/baseline.js";
import type { Baseline } from "../formats/schemas/runtime.ts";
import { invalid, LoopfileError } from "../model/errors.ts";
import { compareGoal, goalOf, isAccepted } from "../model/guard.ts";
import type { Task } from "../model/plan.ts";
import type { Call } from "../store/call.ts";
import { type PlanGoal, withAdvice } from "../store/guard.ts";
import type { Loaded } from "../store/load.ts";
import type { Project } from "../store/project.ts";
import { fileNameOf, jsonBytes, readState, recordFile } from "../store/records.ts";
import type { Writes } from "../store/writes.ts";

// A baseline stays on disk while anything about it is unsettled. Otherwise a second loop would start from
// the weakened plan, and end as done.

function fileOf({ own }: Project, key: string): string {
  return join(own, "baselines", `${fileNameOf(key)}.json`);
}

function stored(project: Project, key: string): PlanGoal | undefined {
  return readState<Baseline>(fileOf(project, key), isBaseline)?.goal;
}

export function storedGoals(project: Project, keys: readonly string[]): PlanGoal[] {
  return keys.map((key) => {
    const goal = stored(project, key);
    if (!goal)
      throw invalid(
        "store-error",
        `The baseline of ${key} is gone, so the plan cannot be guarded. Start the loop again.`,
        key,
      );
    return goal;
  });
}

/** The goals that a new loop is held to. Unsettled changes from an earlier loop stop it, unless they are accepted. */
export function startingGoals(all: readonly Loaded[], accept: readonly string[]): PlanGoal[] {
  return all.map(({ project, key, plan, path }) => {
    const now = { ...goalOf(key, plan), tag: plan.tag };
    const old = stored(project, key);
    if (!old) return now;
    const open = compareGoal(old, plan, path).filter(
      (difference) => !accept.some((name) => name === path || isAccepted(difference, name)),
    );
    const [first] = open.toSorted((a, b) => a.severity.localeCompare(b.severity));
    if (first) {
      const message = `${path} was changed during an earlier loop. Restore it, or accept every change with --accept ${path}`;
      throw new LoopfileError(
        first.severity === "error" ? "invalid" : "refused",
        first.code,
        message,
        open.map((each) => withAdvice(each)),
      );
    }
    // What was marked done during that loop has still to be proved.
    const wasOpen = new Set(old.tasks.flatMap(({ id, state }) => (state === "done" ? [] : [id])));
    return {
      ...now,
      tasks: now.tasks.map((task) =>
        task.state === "done" && wasOpen.has(task.id) ? { ...task, state: "todo" as const } : task,
      ),
    };
  });
}

export function keepGoals(writes: Writes, project: Project, goals: readonly PlanGoal[]): void {
  for (const goal of goals) writes.write(fileOf(project, goal.plan), jsonBytes({ version: 1, goal }));
}

export function dropGoals(writes: Writes, project: Project, goals: readonly PlanGoal[]): void {
  for (const { plan } of goals) writes.remove(fileOf(project, plan));
}

/** The goals are written, and the receipts of open tasks removed: those are from before, and would prove a flipped status. */
export function beginGoals(writes: Writes, all: readonly Loaded[], goals: readonly PlanGoal[]): void {
  for (const loaded of all) {
    keepGoals(
      writes,
      loaded.project,
      goals.filter(({ plan }) => plan === loaded.key),
    );
    for (const { id, state, checks } of loaded.plan.tasks)
      if (state !== "done" && checks.length > 0) writes.remove(recordFile("receipts", loaded, id));
  }
}

/** A call for which done tasks need receipts, except those that were done before the loop began, with these checks. */
export function provingCall(call: Call, goals: readonly PlanGoal[]): Call {
  const keyOf = (plan: string, name: string, checks: readonly string[]) => JSON.stringify([plan, name, checks]);
  const done = new Set<string>();
  const open = new Set<string>();
  for (const { plan, tasks } of goals) {
    for (const { id, title, state, checks } of tasks)
      (state === "done" ? done : open).add(keyOf(plan, id.replace(/~\d+$/, "") === title ? title : id, checks));
  }
  const trusts = (plan: string, { id, title, checks }: Task) => {
    // A story without an id goes by its title in a goal.
    const keys = [id, ...(/^\d+$/.test(id) ? [title] : [])].map((name) => keyOf(plan, name, checks));
    return keys.some((key) => done.has(key)) && !keys.some((key) => open.has(key));
  };
  return { ...call, tag: call.tag ?? goals[0]?.tag, verified: true, trusts };
}
