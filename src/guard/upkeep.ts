import { join } from "node:path";
import type { Plan } from "../checker/model/plan.ts";
import { isFinished } from "../checker/model/progress.ts";
import type { Call } from "../store/call.ts";
import { type LoadedPlan, load } from "../store/load.ts";
import type { Project } from "../store/root.ts";
import { targetsIfAny } from "../store/targets.ts";
import { pathFrom, realPath, statOf } from "../system/files.ts";
import { git, namesIn } from "../system/git.ts";
import { type Since, withArchivedTasks } from "./archived-tasks.ts";
import type { GoalsAtCommit } from "./at-commit.ts";
import { awaitedFinder, namesOwed } from "./awaited-plans.ts";
import { withoutClearedNamesakes } from "./cleared-namesakes.ts";
import type { Goal } from "./goal.ts";
import { findMovedPlans, isReplaced } from "./moved-plans.ts";
import { pathOf, planOfGoal } from "./present-plans.ts";

// People move plans and put finished work away. That asks for no less, so a comparison with a
// commit follows each plan to where it is now, and lets off what is over.

/** Each goal that was open at the base, less what it no longer owes, with its plan unless that is gone. */
export function goalsAfterUpkeep(
  atBase: GoalsAtCommit,
  commit: string,
  paths: readonly string[],
  project: Project,
  call: Call,
): Map<Goal, LoadedPlan | undefined> {
  const present = presentPlans(atBase, sinceCommit(commit, project), paths, project, call);
  const presentOf = new Map<Plan, Plan>();
  for (const [goal, { plan }] of atBase.plans) {
    const loaded = present.get(goal);
    if (loaded) presentOf.set(plan, loaded.plan);
  }
  const awaitedBy = awaitedFinder([...present.values()], call);

  const goals = new Map<Goal, LoadedPlan | undefined>();
  for (const goal of atBase.goals.filter((each) => !atBase.finished.has(each))) {
    const loaded = present.get(goal);
    if (!loaded) {
      goals.set(goal, undefined);
      continue;
    }
    const { plan } = loaded;
    const owed = namesOwed(atBase.awaited.get(goal) ?? new Map(), awaitedBy(plan), presentOf);
    const tasks = withoutClearedNamesakes(goal.tasks, plan).map((task) => ({
      ...task,
      dependsOn: task.dependsOn.flatMap(owed),
    }));
    const archived = goal.archived || isFinished(plan);
    goals.set({ ...goal, archived, dependsOn: goal.dependsOn?.flatMap(owed), tasks }, loaded);
  }
  return goals;
}

function presentPlans(
  atBase: GoalsAtCommit,
  since: Since,
  paths: readonly string[],
  project: Project,
  call: Call,
): Map<Goal, LoadedPlan> {
  const present = new Map<Goal, LoadedPlan>();
  const gone = new Map<Goal, Plan>();
  for (const [goal, old] of atBase.plans) {
    if (atBase.finished.has(goal)) continue;
    const loaded = planInPlace(goal, old, project, call);
    if (loaded) present.set(goal, loaded);
    if (!loaded || isReplaced(old.plan, loaded.plan)) gone.set(goal, old.plan);
  }
  if (gone.size > 0) {
    const places = { found: newTargets(atBase, paths, project, call), newFiles: since.newFiles() };
    // History goes first, so that a retired plan's archived copy cannot stand for an open one like it.
    const sought = new Map([...goneHistory(atBase, project), ...gone]);
    for (const [goal, loaded] of findMovedPlans(sought, places, project, call))
      if (gone.has(goal)) present.set(goal, loaded);
  }
  for (const [goal, loaded] of present) present.set(goal, withArchivedTasks(goal, loaded, since));
  return present;
}

function planInPlace(goal: Goal, { kind }: LoadedPlan, project: Project, call: Call) {
  const loaded = planOfGoal(goal, project, call);
  // A tree that has only its archive left is no longer recognised as one.
  return loaded && kind?.tree && !loaded.kind ? load({ ...loaded, kind }, call) : loaded;
}

function goneHistory({ plans, finished }: GoalsAtCommit, { root }: Project): [Goal, Plan][] {
  return [...plans]
    .filter(([goal]) => finished.has(goal) && !statOf(join(root, pathOf(goal))))
    .map(([goal, { plan }]) => [goal, plan]);
}

function newTargets(
  { goals }: GoalsAtCommit,
  paths: readonly string[],
  project: Project,
  call: Call,
) {
  const oldPaths = new Set(goals.map(pathOf));
  return targetsIfAny(paths, call).filter(
    ({ file }) => statOf(file) && !oldPaths.has(pathFrom(project.root, realPath(file))),
  );
}

/** Git is asked only once something is missing. */
function sinceCommit(commit: string, { root }: Project): Since {
  const added = ["diff", "--name-only", "--diff-filter=A", "--no-renames", "--relative", "-z"];
  const untracked = ["ls-files", "--others", "--exclude-standard", "-z"];
  let newFiles: string[] | undefined;
  return {
    commit,
    newFiles() {
      newFiles ??= namesIn(git(root, [...added, commit, "--"]) + git(root, untracked));
      return newFiles;
    },
  };
}
