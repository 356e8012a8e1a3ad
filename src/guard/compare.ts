import { dirname, resolve } from "node:path";
import { byPlace } from "../checker/base/diagnostic.ts";
import { invalid, requireValid, usage } from "../checker/base/errors.ts";
import { quote } from "../checker/base/words.ts";
import { faultsOf } from "../checker/model/decide.ts";
import { findAgain } from "../checker/model/identity.ts";
import type { Plan } from "../checker/model/plan.ts";
import { isClosed } from "../checker/model/state.ts";
import { type Validation, validationOf } from "../checker/report.ts";
import { type Call, requireAllowed } from "../store/call.ts";
import { excuseDrafts, isLeftOut } from "../store/left-out.ts";
import { type LoadedPlan, load, loadAll } from "../store/load.ts";
import type { Project } from "../store/root.ts";
import { namedPaths, projectOfPlanIn, targetsIfAny, targetsOf } from "../store/targets.ts";
import { WorkTree } from "../store/work-tree.ts";
import { statOf } from "../system/files.ts";
import { commitOf, tryGit } from "../system/git.ts";
import { withoutAccepted } from "./acceptances.ts";
import { goalsAt } from "./at-commit.ts";
import { type Difference, diagnosticOf, splitAccepted, withAdvice } from "./difference.ts";
import { protectedBy, protectedChanges, protectionFaults } from "./file-goal.ts";
import type { Goal } from "./goal.ts";
import { type GoalTask, goalOf, unlockedBy } from "./goal.ts";
import { differencesIn, planOfGoal, shownFrom, warningsSince } from "./present-plans.ts";
import { historyFinder } from "./retired.ts";
import { reviewsSince } from "./reviewed.ts";
import { goalsAfterUpkeep } from "./upkeep.ts";

// Compares plans, and the files that they protect, with their versions at a commit.

export interface GuardOptions {
  /** The commit to compare with. */
  base: string;
  /** Names of changes to let through, such as `T-02:checks`. */
  accept?: readonly string[] | undefined;
  /** Fails on warnings too. */
  strict?: boolean | undefined;
}

/** What `guard --json` prints. */
export interface Guarding extends Validation {
  /** The names of the changes that were accepted. */
  accepted: string[];
  /** The plans that the base has, and that were compared. */
  compared: string[];
}

/** Compares plans with their versions in git. */
export function guardPlans(
  paths: readonly string[],
  call: Call,
  { base, accept = [], strict }: GuardOptions,
): Guarding {
  const since = differencesSince(base, paths, call);
  const reviews = reviewsSince(since.commit, since.all, accept);
  const { accepted, open } = splitAccepted([...since.differences, ...reviews.open], accept);
  const diagnostics = open.map((difference) =>
    strict || difference.severity === "error" ? withAdvice(difference) : diagnosticOf(difference),
  );
  const validation = validationOf([...diagnostics, ...since.unreadable].sort(byPlace), strict);
  return {
    ...validation,
    accepted: [...accepted, ...since.accepted, ...reviews.accepted],
    compared: [...since.goals, ...since.finished.keys()].map(({ plan }) => plan),
  };
}

/** The differences that no person has accepted with `loopfile accept`, and the names of the others. */
export function differencesSince(base: string, paths: readonly string[], call: Call) {
  const project = projectOfNamed(namedPaths(paths), call);
  const commit = requireCommit(project, base);
  const comparison = comparePlans(commit, paths, project, call, { allowsUpkeep: true });
  const { plans } = comparison;
  const tree = new WorkTree(project);
  const inFiles = differencesInFiles(comparison, commit, tree, shownFrom(project, call));
  const inPlans = comparison.differences.filter(({ isFullSplit }) => !isFullSplit);
  const found = [...inPlans, ...inFiles, ...warningsSince(plans)];
  const { accepted, open: differences } = withoutAccepted(found, project, { commit });
  const isHistory = historyFinder([...comparison.finished.values()], comparison.goals);
  const others = plansBeside([...plans.values()], paths, call).filter((each) => !isHistory(each));
  const remembered = [
    ...comparison.goals.map((goal) => ({ ...goal, plan: plans.get(goal)?.key ?? goal.plan })),
    ...others.flatMap((each) => whatIsLeftOf(comparison.finished, each)),
  ];
  const all = [...plans.values(), ...others];
  return { ...comparison, differences, accepted, all, remembered, project, commit, tree };
}

/** For a file whose plan was done at the base, and that has new work now: the tasks that are as they were. */
function whatIsLeftOf(finished: ReadonlyMap<Goal, string>, { key, plan }: LoadedPlan): Goal[] {
  const nameOf = ({ id, title, checks }: GoalTask) => JSON.stringify([id, title, checks]);
  return [...finished.keys()]
    .filter((goal) => goal.plan === key)
    .map((goal) => {
      const present = new Set(goalOf(key, plan).tasks.map(nameOf));
      return { ...goal, tasks: goal.tasks.filter((task) => present.has(nameOf(task))) };
    });
}

/** Tells the plans that were done at the point where the present branch has left a commit. */
export function historySince(base: string, paths: readonly string[], call: Call) {
  const project = projectOfNamed(namedPaths(paths), call);
  const { goals, finished } = goalsAt(
    requireCommit(project, base),
    namedPaths(paths),
    project,
    call,
  );
  return historyFinder(
    [...finished.values()],
    goals.filter((goal) => !finished.has(goal)),
  );
}

/** The plans that have no goal at the base. */
function plansBeside(known: readonly LoadedPlan[], paths: readonly string[], call: Call) {
  const keys = new Set(known.map(({ key }) => key));
  const plans = targetsIfAny(paths, call)
    .filter(({ file }) => statOf(file))
    .map((target) => load(target, call))
    .filter((each) => !keys.has(each.key) && !each.plan.summaryAt && !isLeftOut(each));
  excuseDrafts([...known, ...plans]);
  return plans;
}

/** Only the errors and the cancellations, for a worker's branch. Upkeep is no part of its task. */
export function weakeningsSince(
  commit: string,
  paths: readonly string[],
  call: Call,
): Difference[] {
  const project = projectOfNamed(namedPaths(paths), call);
  const comparison = comparePlans(commit, paths, project, call, { allowsUpkeep: false });
  const tree = new WorkTree(project);
  const inFiles = differencesInFiles(comparison, commit, tree, shownFrom(project, call));
  return withoutAccepted([...comparison.differences, ...inFiles], project, { commit }).open;
}

function comparePlans(
  commit: string,
  paths: readonly string[],
  project: Project,
  call: Call,
  { allowsUpkeep }: { allowsUpkeep: boolean },
) {
  const atBase = goalsAt(commit, namedPaths(paths), project, call);
  const { finished, unreadable } = atBase;
  // With nothing at the base to compare with, a plan must at least exist now.
  if (atBase.goals.length === 0)
    requireValid(faultsOf(loadAll(targetsOf(paths, call, "all"), call).map(({ plan }) => plan)));
  const open = atBase.goals.filter((goal) => !finished.has(goal));
  const found = allowsUpkeep
    ? goalsAfterUpkeep(atBase, commit, paths, project, call)
    : new Map(open.map((goal) => [goal, planOfGoal(goal, project, call)]));
  const { differences, faults, plans } = differencesIn(found, project, call);
  requireValid(faults);
  return { differences, unreadable, goals: [...found.keys()], finished, plans };
}

function differencesInFiles(
  { goals, plans }: ReturnType<typeof comparePlans>,
  commit: string,
  tree: WorkTree,
  show: (path: string) => string,
): Difference[] {
  if (goals.every(({ protect }) => protect.length === 0)) return [];
  const marks = protectedBy(goals, tree.view([...plans.values()], commit));
  const permitted = [...plans].flatMap(([goal, { plan }]) => pathsOfOpenTasks(goal, plan));
  return protectionFaults(protectedChanges(marks, tree.view([...plans.values()]), permitted), show);
}

function projectOfNamed(named: readonly string[], call: Call): Project {
  if (named.includes("-")) throw usage("Standard input has no version in git. Name a file.");
  for (const path of named) requireAllowed(call, resolve(call.cwd, path));
  const first = resolve(call.cwd, named[0] ?? ".");
  return projectOfPlanIn(statOf(first)?.isDirectory() ? first : dirname(first), call.cwd);
}

function requireCommit(project: Project, base: string): string {
  if (!project.git)
    throw invalid("store-error", "--base names a commit, and this is no git repository.");
  const commit = commitOf(project.root, base);
  // What the base has gained since this branch left it is not missing from the branch.
  if (commit) return tryGit(project.root, ["merge-base", commit, "HEAD"]).text || commit;
  throw usage(
    `${quote(base)} is no commit here. "git branch --all" lists the branches. In CI, fetch it first: a shallow clone does not have it.`,
  );
}

/**
 * The paths in which a protected file may have been changed. Git does not say which task made a
 * change, so every task counts that was open at the base or is open now.
 */
function pathsOfOpenTasks(goal: Goal, plan: Plan): string[] {
  const indexes = findAgain(goal.tasks, plan);
  const open = goal.tasks.filter((old, nth) => {
    const task = plan.tasks[indexes[nth] as number];
    return !isClosed(old.state) || (task !== undefined && !isClosed(task.state));
  });
  return open.flatMap(unlockedBy);
}
