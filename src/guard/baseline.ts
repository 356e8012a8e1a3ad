import { join } from "node:path";
import { invalid, LoopfileError } from "../checker/base/errors.ts";
import { fileNameOf, listOf, sentence } from "../checker/base/words.ts";
import { knownAs, rememberedByIndex, sharedNameOf } from "../checker/model/identity.ts";
import { hasChecks, type Task } from "../checker/model/plan.ts";
import { isBaseline } from "../generated/baseline.js";
import { isFileBaseline } from "../generated/file-baseline.js";
import type { Call } from "../store/call.ts";
import type { LoadedPlan } from "../store/load.ts";
import { receiptOf } from "../store/receipts.ts";
import { jsonBytes, readState, recordFile } from "../store/records.ts";
import type { Project } from "../store/root.ts";
import { WorkTree } from "../store/work-tree.ts";
import { statOf } from "../system/files.ts";
import type { Writes } from "../system/writes.ts";
import { amended } from "./amendment.ts";
import { amendmentsOf, goalFileOf, newAmendments } from "./amendment-records.ts";
import { shownFrom, splitAccepted, withAdvice } from "./compare.ts";
import { type FileGoal, fileGoalOf, protectedChanges, protectionFaults } from "./file-goal.ts";
import { asAdded, follow } from "./follow.ts";
import { compareGoal, type Difference, type Goal, type GoalTask, goalOf } from "./goal.ts";

/**
 * How the plans and the files that judge them stood when a loop began, with what the loop has seen added since. It
 * outlives a loop that leaves them weakened or unproved, because the next loop would otherwise start from that.
 */
export interface Baseline {
  goals: readonly Goal[];
  files: FileGoal;
  /** What is to be named when the loop ends. */
  notes: readonly string[];
  /** Whether its files are kept apart from those of an armed loop on other plans. */
  isApart?: boolean | undefined;
}

export const NO_BASELINE: Baseline = {
  goals: [],
  files: { protected: {}, tests: {}, scripts: {} },
  notes: [],
};

function filesFileOf({ own }: Project, plan = "", isApart = false): string {
  const apart = join(own, "baselines", `files.${fileNameOf(plan)}.json`);
  return isApart || statOf(apart) ? apart : join(own, "baselines", "files.json");
}

export function storedGoal(project: Project, key: string): Goal | undefined {
  return readState<{ goal: Goal }>(goalFileOf(project, key), isBaseline)?.goal;
}

function storedFiles(file: string): Omit<Baseline, "goals"> | undefined {
  const stored = readState<FileGoal & { notes: string[] }>(file, isFileBaseline);
  return (
    stored && {
      files: { protected: stored.protected, tests: stored.tests, scripts: stored.scripts },
      notes: stored.notes,
    }
  );
}

/** The baseline of a loop that is armed on some plans. */
export function storedBaseline(project: Project, keys: readonly string[]): Baseline {
  const gone = (what: string) =>
    invalid(
      "store-error",
      `The baseline of ${what} is gone, so the plan cannot be guarded. Start the loop again.`,
      what,
    );
  const goals = keys.map((key) => {
    const goal = storedGoal(project, key);
    if (!goal) throw gone(key);
    return goal;
  });
  const files = storedFiles(filesFileOf(project, keys[0]));
  // A loop that the first release armed has no `protect` in its goals, and no baseline of files.
  if (!files && goals.some(({ protect }) => protect)) throw gone("the project's files");
  return { ...NO_BASELINE, ...files, goals };
}

/** A task that has a receipt is not taken on trust, so removing the receipt does not spare it the last check. */
function startingGoal(loaded: LoadedPlan): Goal {
  const goal = goalOf(loaded.key, loaded.plan);
  const tasks = goal.tasks.map((each, index): GoalTask => {
    const task = loaded.plan.tasks[index] as Task;
    const isProved =
      each.state === "done" &&
      task.recheck &&
      hasChecks(loaded.plan, task) &&
      receiptOf(loaded, task);
    return isProved ? { ...each, state: "todo", lastSeen: "done" } : each;
  });
  return { ...goal, tasks, lastAmendment: amendmentsOf(loaded).at(-1)?.id };
}

/** The baseline with what people have changed in its plans since, and a note of each change. */
export function amendedBaseline(baseline: Baseline, project: Project): Baseline {
  const news = baseline.goals.map((goal) => newAmendments(project, goal));
  if (news.flat().length === 0) return baseline;
  const goals = baseline.goals.map((goal, nth) => (news[nth] ?? []).reduce(amended, goal));
  const notes = news
    .flat()
    .map(({ summary }) => `A person changed the plan during the loop: ${sentence(summary)}`);
  return { ...baseline, goals, notes: [...baseline.notes, ...notes] };
}

/** The baseline of a new loop. Unsettled changes from an earlier loop stop it, unless they are accepted. */
export function startingBaseline(
  all: readonly LoadedPlan[],
  accept: readonly string[],
  call: Call,
  isApart = false,
): Baseline {
  const { project, key: firstPlan } = all[0] as LoadedPlan;
  const earlier = storedFiles(filesFileOf(project, firstPlan, isApart));
  const notes = [...(earlier?.notes ?? [])];
  const permitted: string[] = [];
  const requireAccepted = (differences: readonly Difference[], paths: readonly string[]) => {
    const names = paths.some((path) => accept.includes(path))
      ? differences.map(({ change }) => change)
      : accept;
    const { accepted, open } = splitAccepted(differences, names);
    if (accepted.length > 0) notes.push(`Accepted with --accept: ${listOf(accepted)}.`);
    const [first] = open.toSorted((a, b) => a.severity.localeCompare(b.severity));
    if (!first) return;
    const message = `${first.path} was changed during an earlier loop. Restore it, or accept every change with --accept ${paths[0]}`;
    throw new LoopfileError(
      first.severity === "error" ? "invalid" : "refused",
      first.code,
      message,
      open.map(withAdvice),
    );
  };

  const goals = all.map((loaded) => {
    const { key, plan, path } = loaded;
    const now = startingGoal(loaded);
    const stored = storedGoal(project, key);
    if (!stored) return now;
    const taken = amendedBaseline({ ...NO_BASELINE, goals: [stored] }, project);
    const old = taken.goals[0] as Goal;
    notes.push(...taken.notes);
    requireAccepted(compareGoal(old, plan, path), [path]);
    permitted.push(...follow(old, plan, undefined).permitted);
    // What that loop had still to prove, or had seen added, or had seen reworded, is held to the same here.
    const olds = rememberedByIndex(old.tasks, plan);
    const tasks = now.tasks.map((task, index) => {
      const before = olds.get(index);
      const { lastSeen = task.state } = task;
      if (!before) return { ...asAdded(task), lastSeen };
      const state = task.state === "done" && before.state !== "done" ? "todo" : task.state;
      return { ...task, state, lastSeen, isAdded: before.isAdded, description: before.description };
    });
    return { ...now, tasks };
  });
  const view = new WorkTree(project).view(all);
  const changes = earlier ? protectedChanges(earlier.files, view, permitted) : [];
  requireAccepted(
    protectionFaults(changes, shownFrom(project, call)),
    all.map(({ path }) => path),
  );
  const files = fileGoalOf(goals, view);
  const scripts = { ...files.scripts, ...earlier?.files.scripts };
  return {
    goals,
    files: { ...files, tests: earlier?.files.tests ?? files.tests, scripts },
    notes,
    isApart,
  };
}

/** Writes what differs from the baseline `before`. */
export function keepBaseline(
  writes: Writes,
  project: Project,
  baseline: Baseline,
  before?: Baseline,
): void {
  const keep = (file: string, value: object, old: object | undefined) => {
    if (JSON.stringify(value) !== JSON.stringify(old))
      writes.write(file, jsonBytes({ version: 1, ...value }));
  };
  for (const goal of baseline.goals)
    keep(
      goalFileOf(project, goal.plan),
      { goal },
      { goal: before?.goals.find(({ plan }) => plan === goal.plan) },
    );
  const file = filesFileOf(project, baseline.goals[0]?.plan, baseline.isApart);
  keep(
    file,
    { ...baseline.files, notes: baseline.notes },
    // A loop that the first release armed has no such file yet.
    before && statOf(file) && { ...before.files, notes: before.notes },
  );
}

export function dropBaseline(writes: Writes, project: Project, { goals }: Baseline): void {
  for (const { plan } of goals) writes.remove(goalFileOf(project, plan));
  writes.remove(filesFileOf(project, goals[0]?.plan));
}

/** Removes the receipts of open tasks, which would otherwise prove a status that was only flipped. */
export function voidReceipts(
  writes: Writes,
  loaded: LoadedPlan,
  tasks: readonly Task[] = loaded.plan.tasks,
): void {
  for (const task of tasks)
    if (task.state !== "done" && hasChecks(loaded.plan, task))
      writes.remove(recordFile("receipts", loaded, task.id));
}

/** A call for which done tasks need receipts, except those that were done before the loop began, with these checks. */
export function provingCall(call: Call, goals: readonly Goal[]): Call {
  const keyOf = (plan: string, name: string, checks: readonly string[]) =>
    JSON.stringify([plan, name, checks]);
  const done = new Set<string>();
  const open = new Set<string>();
  for (const { plan, tasks } of goals)
    for (const task of tasks)
      (task.state === "done" ? done : open).add(keyOf(plan, sharedNameOf(task), task.checks));
  const trusts: Call["trusts"] = ({ key, plan }, task) => {
    const own = keyOf(key, sharedNameOf(knownAs(plan, task)), task.checks);
    return done.has(own) && !open.has(own);
  };
  return { ...call, tag: call.tag ?? goals[0]?.tag, verified: true, trusts };
}
