import { rmSync } from "node:fs";
import { join } from "node:path";
import { fileNameOf } from "../checker/base/words.ts";
import { findAgain } from "../checker/model/identity.ts";
import type { Plan } from "../checker/model/plan.ts";
import { isLeftovers } from "../generated/leftovers.js";
import { attempt, parseJsonBytes, readBytes } from "../system/files.ts";
import { commitOf, commitTree, git, MODE } from "../system/git.ts";
import { sha256 } from "../system/hash.ts";
import { isRepositoryTop } from "../system/repository.ts";
import type { Baseline, FileGoal, Goal, GoalTask, Originals } from "./baseline-types.ts";
import type { Project } from "./root.ts";
import type {
  ArmedLoop,
  JobRecord,
  Leftovers,
  Receipt,
  StoredArmedLoop,
  StoredFileBaseline,
  StoredGoal,
  StoredGoalTask,
  StoredJobRecord,
  StoredReceipt,
} from "./schema.ts";

// Records of earlier releases lack keys that are always written today. Each reader passes its
// record through here, so that all other code sees complete shapes. A record reaches the
// disk in its new shape when it is next saved.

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

/**
 * A record without originals has the ids of the test files alone. The other files that judge tasks
 * were unknown, and count as they are now.
 */
export function migrateFileGoal(stored: StoredFileBaseline, present: () => Originals): FileGoal {
  const { retired } = stored;
  if (stored.originals)
    return { protected: stored.protected, originals: stored.originals, retired };
  const originals = present();
  for (const [path, { id }] of Object.entries(stored.tests ?? {})) {
    const [mode = MODE.file] = originals.files[path]?.split(" ") ?? [];
    originals.files[path] = `${mode} ${id}`;
  }
  return { protected: stored.protected, originals };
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
    originals: now.originals,
  };
  return { goals, files, notes: stored?.notes ?? [], isProvisional };
}

/**
 * Before a task's start was kept in git, `run --commit` listed an unfinished task's files in
 * `leftovers/`. This tells which uncommitted paths are that task's, and removes the list, whose
 * content goes into the task's new snapshot.
 */
export function takeOldLeftovers(
  project: Project,
  key: string,
): ((path: string) => boolean) | undefined {
  const file = join(project.own, "leftovers", `${fileNameOf(key)}.json`);
  const stored = attempt(() => parseJsonBytes(readBytes(file)));
  if (!isLeftovers(stored)) return undefined;
  rmSync(file);
  const { files, earlier } = stored as Leftovers;
  if (earlier) return (path) => !earlier.includes(path);
  const top = project.git?.top ?? project.root;
  return (path) => {
    const bytes = attempt(() => readBytes(join(top, path), Number.MAX_SAFE_INTEGER));
    return files[path] === (bytes ? sha256(bytes) : "");
  };
}

/** A job without a record of its start began where its worktree's history leaves the branch. */
export function migrateJob(stored: StoredJobRecord, top: string, worktree: string): JobRecord {
  const forkOf = () => {
    const head = isRepositoryTop(worktree) ? attempt(() => commitOf(worktree, "HEAD")) : undefined;
    return git(top, ["merge-base", "HEAD", head ?? "HEAD"]);
  };
  return {
    ignored: [],
    stashes: [],
    paths: [],
    ...stored,
    start: stored.start ?? forkOf(),
  } as JobRecord;
}

/** The message of a job's saved work. It tells that commit from one of an earlier release. */
export const SAVED_WORK_MESSAGE = "Work that has not landed, on top of its first parent";

/** A job's work used to be saved on top of the agent's own commits. This puts it on top of its start. */
export function migrateSavedWork(top: string, work: string): string {
  if (git(top, ["cat-file", "commit", work]).endsWith(SAVED_WORK_MESSAGE)) return work;
  const start = git(top, ["merge-base", "HEAD", work]);
  return commitTree(top, `${work}^{tree}`, SAVED_WORK_MESSAGE, [start, work]);
}
