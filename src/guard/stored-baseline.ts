import { join } from "node:path";
import { invalid } from "../checker/base/errors.ts";
import { fileNameOf } from "../checker/base/words.ts";
import { isBaseline } from "../generated/baseline.js";
import { isFileBaseline } from "../generated/file-baseline.js";
import type { Baseline, FileGoal, Goal } from "../store/baseline-types.ts";
import type { Call } from "../store/call.ts";
import type { LoadedPlan } from "../store/load.ts";
import { migrateBaseline, migrateGoal, type PresentPlan } from "../store/migration.ts";
import { readState } from "../store/records.ts";
import type { Project } from "../store/root.ts";
import type { StoredGoal } from "../store/schema.ts";
import { WorkTree } from "../store/work-tree.ts";
import { statOf } from "../system/files.ts";
import { goalFileOf } from "./amendment-records.ts";
import { fileGoalOf } from "./file-goal.ts";
import { goalOf } from "./goal.ts";
import { planOfGoal } from "./present-plans.ts";

// Reads baselines from .loopfile/baselines/: a goal for each plan, and one record of files.

/** Loops share `files.json`. One that is apart has a file of its own, named for its first plan. */
export function fileRecordOf({ own }: Project, firstPlan = "", isApart = false): string {
  const apart = join(own, "baselines", `files.${fileNameOf(firstPlan)}.json`);
  return isApart || statOf(apart) ? apart : join(own, "baselines", "files.json");
}

export function readFileRecord(file: string): Pick<Baseline, "files" | "notes"> | undefined {
  const stored = readState<FileGoal & { notes: string[] }>(file, isFileBaseline);
  if (!stored) return undefined;
  return {
    files: { protected: stored.protected, tests: stored.tests, scripts: stored.scripts },
    notes: stored.notes,
  };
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
  const baseline = migrateBaseline(goals, readFileRecord(fileRecordOf(project, keys[0])), {
    planOf(goal) {
      const loaded = planOfGoal(goal, project, call);
      return loaded && presentPlanOf(loaded);
    },
    filesFor(migrated) {
      const plans = migrated.flatMap((goal) => planOfGoal(goal, project, call) ?? []);
      return fileGoalOf(migrated, new WorkTree(project).view(plans));
    },
  });
  if (!baseline) throw baselineIsGone("the project's files");
  return baseline;
}

function baselineIsGone(what: string): Error {
  const message = `The baseline of ${what} is gone, so the plan cannot be guarded. Start the loop again.`;
  return invalid("store-error", message, what);
}
