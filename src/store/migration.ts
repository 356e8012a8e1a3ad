import { findAgain } from "../checker/model/identity.ts";
import type { Plan } from "../checker/model/plan.ts";
import type { Baseline, FileGoal, Goal, GoalTask } from "./baseline-types.ts";
import type {
  ArmedLoop,
  Receipt,
  StoredArmedLoop,
  StoredGoal,
  StoredGoalTask,
  StoredReceipt,
} from "./schema.ts";

// Records of earlier releases lack keys that are always written today. Each reader passes its
// record through here, so that all other code sees complete shapes. Nothing here writes: a record
// reaches the disk in its new shape when it is next saved.

/** Stands for content that was not recorded. No work tree has this hash. */
export const UNKNOWN_TREE_HASH = "0".repeat(64);

/** A receipt without a tree proves that the checks passed once, but is never fresh. */
export function migrateReceipt(stored: StoredReceipt): Receipt {
  return { ...stored, tree: stored.tree ?? { hash: UNKNOWN_TREE_HASH, without: [] } };
}

/** A loop without a history gets an id from its start time, which is the same at every reading. */
export function migrateArmedLoop(stored: StoredArmedLoop): ArmedLoop {
  const history = stored.history ?? `${stored.startedAt.replace(/[-:.]/g, "")}-0000`;
  return { ...stored, history };
}

/** A plan as it is now. `goal.tasks` is in the order of `plan.tasks`. */
export interface PresentPlan {
  plan: Plan;
  goal: Goal;
}

/**
 * A key that a stored goal lacks was unknown, not empty: an empty list of paths would make every
 * path in the plan look new. So such a key takes the value that the plan has now.
 */
export function migrateGoal(stored: StoredGoal, readPlan: () => PresentPlan | undefined): Goal {
  if (isComplete(stored)) return stored;
  const present = readPlan();
  const indexes = present ? findAgain(stored.tasks, present.plan) : [];
  const wasProtecting = stored.protect !== undefined && stored.protect.length > 0;
  const tasks = stored.tasks.map((task, nth) => {
    const migrated = migrateGoalTask(task, present?.goal.tasks[indexes[nth] ?? -1]);
    // Files were already protected, and an agent may have added these paths to unlock them.
    return wasProtecting && task.paths === undefined ? { ...migrated, isAdded: true } : migrated;
  });
  return {
    ...stored,
    checks: stored.checks ?? present?.goal.checks ?? [],
    protect: stored.protect ?? present?.goal.protect ?? [],
    dismissed: stored.dismissed ?? present?.goal.dismissed ?? [],
    tasks,
  };
}

/** `present` is the same task in the plan as it is now, if it is still there. */
export function migrateGoalTask(stored: StoredGoalTask, present?: GoalTask): GoalTask {
  return {
    ...stored,
    description: stored.description ?? present?.description ?? "",
    paths: stored.paths ?? present?.paths ?? [],
    // This one is known: before the key existed, every task was checked again.
    recheck: stored.recheck ?? true,
  };
}

function isComplete(goal: StoredGoal): goal is StoredGoal & Goal {
  const isCompleteTask = (task: StoredGoalTask) =>
    task.description !== undefined && task.paths !== undefined && task.recheck !== undefined;
  return (
    goal.checks !== undefined &&
    goal.protect !== undefined &&
    goal.dismissed !== undefined &&
    goal.tasks.every(isCompleteTask)
  );
}

/** Reads the project as it is now. It is asked only for what a stored baseline lacks. */
export interface PresentProject {
  planOf(goal: StoredGoal): PresentPlan | undefined;
  filesFor(goals: readonly Goal[]): FileGoal;
}

/** The baseline of an armed loop. Gives nothing if it had a record of files, and that is gone. */
export function migrateBaseline(
  storedGoals: readonly StoredGoal[],
  stored: Pick<Baseline, "files" | "notes"> | undefined,
  present: PresentProject,
): Baseline | undefined {
  const goals = storedGoals.map((goal) => migrateGoal(goal, () => present.planOf(goal)));
  const isProvisional = !storedGoals.every(isComplete);
  // `protect` and the record of files were introduced together.
  const hasRecordedFiles = storedGoals.some(({ protect }) => protect !== undefined);
  if (hasRecordedFiles) return stored && { ...stored, goals, isProvisional };

  // A later release may have stored an empty record for such a loop, so that proves nothing.
  const now = present.filesFor(goals);
  const files = {
    protected: { ...now.protected, ...stored?.files.protected },
    tests: now.tests,
    scripts: { ...now.scripts, ...stored?.files.scripts },
  };
  return { goals, files, notes: stored?.notes ?? [], isProvisional };
}
