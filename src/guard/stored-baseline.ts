import { join } from "node:path";
import { invalid } from "../checker/base/errors.ts";
import { fileNameOf } from "../checker/base/words.ts";
import { isBaseline } from "../generated/baseline.js";
import { isFileBaseline } from "../generated/file-baseline.js";
import type { Baseline, Goal } from "../store/baseline-types.ts";
import type { Call } from "../store/call.ts";
import type { LoadedPlan } from "../store/load.ts";
import {
  migrateBaseline,
  migrateFileGoal,
  migrateGoal,
  type PresentPlan,
} from "../store/migration.ts";
import { readState } from "../store/records.ts";
import type { Project } from "../store/root.ts";
import type { StoredFileBaseline, StoredGoal } from "../store/schema.ts";
import { WorkTree } from "../store/work-tree.ts";
import { statOf } from "../system/files.ts";
import { amendedGoal, goalFileOf } from "./amendment-records.ts";
import { protectedBy } from "./file-goal.ts";
import { goalOf } from "./goal.ts";
import { originalsIn } from "./originals/record.ts";
import { planOfGoal } from "./present-plans.ts";

// Reads baselines from .loopfile/baselines/: a goal for each plan, and one record of files.

/** Loops share `files.json`. One that is apart has a file of its own, named for its first plan. */
export function fileRecordOf({ own }: Project, firstPlan = "", isApart = false): string {
  const apart = join(own, "baselines", `files.${fileNameOf(firstPlan)}.json`);
  return isApart || statOf(apart) ? apart : join(own, "baselines", "files.json");
}

export function readFileRecord(
  project: Project,
  file: string,
): Pick<Baseline, "files" | "notes"> | undefined {
  const stored = readState<StoredFileBaseline>(file, isFileBaseline);
  const present = () => originalsIn(project, new WorkTree(project).view([]), 0);
  return stored && { files: migrateFileGoal(stored, present), notes: stored.notes };
}

/** The baseline of the loop that a call belongs to, or that has been left on some plans. */
export function baselineOn(plans: readonly LoadedPlan[], call: Call): Baseline | undefined {
  if (call.baseline) return call.baseline;
  const goals = plans.flatMap((loaded) => {
    const stored = storedGoal(loaded.project, loaded);
    return stored ? amendedGoal(stored, loaded.project).goal : [];
  });
  const project = plans[0]?.project;
  if (!project || !goals[0]) return undefined;
  const record = readFileRecord(project, fileRecordOf(project, goals[0].plan));
  // The first release kept no record of files.
  const files = { protected: {}, originals: { files: {}, earlier: [], since: "", left: {} } };
  return { files, notes: [], ...record, goals };
}

function readGoal(project: Project, key: string): StoredGoal | undefined {
  return readState<{ goal: StoredGoal }>(goalFileOf(project, key), isBaseline)?.goal;
}

function presentPlanOf({ key, plan }: LoadedPlan): PresentPlan {
  return { plan, goal: goalOf(key, plan) };
}

/** The goal that a loop has stored for a plan, if any. */
export function storedGoal(project: Project, loaded: LoadedPlan): Goal | undefined {
  const stored = readGoal(project, loaded.key);
  return stored && migrateGoal(stored, () => presentPlanOf(loaded));
}

/** The baseline of a loop that is armed on some plans. It is an error if any part is missing. */
export function storedBaseline(project: Project, keys: readonly string[], call: Call): Baseline {
  const goals = keys.map((key) => {
    const goal = readGoal(project, key);
    if (!goal) throw baselineIsGone(key);
    return goal;
  });
  const baseline = migrateBaseline(goals, readFileRecord(project, fileRecordOf(project, keys[0])), {
    planOf(goal) {
      const loaded = planOfGoal(goal, project, call);
      return loaded && presentPlanOf(loaded);
    },
    filesFor(migrated) {
      const plans = migrated.flatMap((goal) => planOfGoal(goal, project, call) ?? []);
      const view = new WorkTree(project).view(plans);
      return { protected: protectedBy(migrated, view), originals: originalsIn(project, view, 0) };
    },
  });
  if (!baseline) throw baselineIsGone("the project's files");
  return baseline;
}

function baselineIsGone(what: string): Error {
  const message = `The baseline of ${what} is gone, so the plan cannot be guarded. Start the loop again.`;
  return invalid("store-error", message, what);
}
