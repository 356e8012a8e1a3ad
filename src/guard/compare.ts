import { dirname, join, resolve } from "node:path";
import { byPlace, type Diagnostic } from "../checker/base/diagnostic.ts";
import { invalid, requireValid, usage } from "../checker/base/errors.ts";
import { quote, sentence, shellWord } from "../checker/base/words.ts";
import { FORMATS } from "../checker/formats/registry.ts";
import { decide, faultsOf } from "../checker/model/decide.ts";
import { findAgain } from "../checker/model/identity.ts";
import { isClosed } from "../checker/model/state.ts";
import { type Validation, validationOf } from "../checker/report.ts";
import { type Call, requireAllowed } from "../store/call.ts";
import { treeFormatOf } from "../store/discover.ts";
import { type LoadedPlan, load } from "../store/load.ts";
import type { Project } from "../store/root.ts";
import { namedPaths, projectOfPlanIn, targetsOf } from "../store/targets.ts";
import { type FileView, WorkTree } from "../store/work-tree.ts";
import { entriesOf, pathFrom, realPath, statOf } from "../system/files.ts";
import { commitOf } from "../system/git.ts";
import { goalsAt } from "./at-commit.ts";
import {
  type FileGoal,
  fileGoalOf,
  protectedChanges,
  protectionFaults,
  testWarnings,
} from "./file-goal.ts";
import {
  compareGoal,
  type Difference,
  dismissalsSince,
  type Goal,
  type GoalTask,
  isAccepted,
  rewordingsSince,
} from "./goal.ts";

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

/** Compares plans as they stand now with their goals. A plan with errors gives those instead. `known` are loaded already. */
export function differencesFrom(
  goals: readonly Goal[],
  project: Project,
  call: Call,
  known: readonly LoadedPlan[] = [],
): { differences: Difference[]; faults: Diagnostic[]; plans: Map<Goal, LoadedPlan> } {
  const faults: Diagnostic[] = [];
  const plans = new Map<Goal, LoadedPlan>();
  const differences = goals.flatMap((goal) => {
    const isTagged = goal.tag !== undefined && goal.tag !== "master";
    const key = isTagged ? goal.plan.slice(0, -`:${goal.tag}`.length) : goal.plan;
    const file = join(project.root, key);
    const path = pathFrom(realPath(call.cwd), file);
    const stats = statOf(file);
    const archived = stats ? undefined : archivedPlan(key, project, call);
    if (archived) plans.set(goal, archived);
    if (archived) return compareGoal(goal, archived.plan, archived.path);
    if (!stats) return compareGoal(goal, undefined, path);
    const kind = stats.isDirectory() ? treeFormatOf(file) : undefined;
    const loaded =
      known.find(({ key }) => key === goal.plan) ??
      load({ file, path, project, kind }, { ...call, tag: goal.tag });
    const { plan } = loaded;
    plans.set(goal, loaded);
    const errors = faultsOf([plan], { toleratesDoubts: true }).filter(
      ({ severity }) => severity === "error",
    );
    // A plan without its tasks, or without its tag, is weaker and not merely broken.
    const isEmptied = errors.every(({ code }) =>
      ["no-tasks", "unknown-tag", "unknown-dependency"].includes(code),
    );
    const found = isEmptied ? compareGoal(goal, plan, path) : [];
    if (found.length === 0 && !(isEmptied && goal.tasks.length === 0)) faults.push(...errors);
    return found;
  });
  return { differences, faults, plans };
}

/** The plan where its own tool has archived it, if it is finished. */
export function archivedPlan(key: string, project: Project, call: Call): LoadedPlan | undefined {
  const [archive] = FORMATS.flatMap((format) => format.archiveOf?.(key) ?? []);
  const names = archive
    ? entriesOf(join(project.root, archive.folder))
        .map(({ name }) => name)
        .filter(archive.isEntry)
    : [];
  const newest = names.sort().at(-1);
  if (!archive || !newest) return undefined;
  const file = join(project.root, archive.folder, newest, archive.file);
  const loaded = load({ file, path: pathFrom(realPath(call.cwd), file), project }, call);
  return decide([loaded.plan], { now: call.now() }).verdict === "done" ? loaded : undefined;
}

export function withAdvice(difference: Difference): Difference {
  const advice = `A person accepts this with --accept ${shellWord(difference.change)}`;
  return { ...difference, message: `${sentence(difference.message)} ${advice}` };
}

/** Compares plans with their versions in git. */
export function guardPlans(
  paths: readonly string[],
  call: Call,
  { base, accept = [], strict }: GuardOptions,
): Guarding {
  const { differences, unreadable, goals } = differencesSince(base, paths, call);
  const { accepted, open } = splitAccepted(differences, accept);
  const diagnostics = open.map((difference) =>
    strict || difference.severity === "error" ? withAdvice(difference) : difference,
  );
  const validation = validationOf([...diagnostics, ...unreadable].sort(byPlace), strict);
  return { ...validation, accepted, compared: goals.map(({ plan }) => plan) };
}

export function splitAccepted(differences: readonly Difference[], names: readonly string[]) {
  const isLetThrough = (difference: Difference) =>
    names.some((name) => isAccepted(difference, name));
  const accepted = new Set(differences.filter(isLetThrough).map(({ change }) => change));
  return {
    accepted: [...accepted],
    open: differences.filter((difference) => !isLetThrough(difference)),
  };
}

/** Gives a path from the project's root as the caller sees it. */
export function shownFrom({ root }: Project, { cwd }: Call): (path: string) => string {
  return (path) => pathFrom(realPath(cwd), join(root, path));
}

/** The warnings that need no configuration: tasks that were reworded, and tests that were weakened. */
export function warningsSince(
  plans: ReadonlyMap<Goal, LoadedPlan>,
  files: FileGoal,
  now: FileView,
  show: (path: string) => string,
): Difference[] {
  const inPlans = [...plans].flatMap(([goal, { plan }]) => [
    ...rewordingsSince(goal, plan),
    ...dismissalsSince(goal, plan),
  ]);
  return [...inPlans, ...testWarnings(files, now, show)];
}

export function differencesSince(base: string, paths: readonly string[], call: Call) {
  const named = namedPaths(paths);
  if (named.includes("-")) throw usage("Standard input has no version in git. Name a file.");
  for (const path of named) requireAllowed(call, resolve(call.cwd, path));
  const first = resolve(call.cwd, named[0] ?? ".");
  const project = projectOfPlanIn(statOf(first)?.isDirectory() ? first : dirname(first), call.cwd);
  if (!project.git)
    throw invalid("store-error", "--base names a commit, and this is no git repository.");
  const commit = commitOf(project.root, base);
  if (!commit)
    throw usage(
      `${quote(base)} is no commit here. In CI, fetch it first: a shallow clone does not have it.`,
    );

  const { goals, unreadable } = goalsAt(commit, named, project, call);
  // With nothing at the base to compare with, a plan must at least exist now.
  if (goals.length === 0)
    requireValid(faultsOf(targetsOf(paths, call, "all").map((target) => load(target, call).plan)));
  const { differences, faults, plans } = differencesFrom(goals, project, call);
  requireValid(faults);

  const tree = new WorkTree(project);
  const now = tree.view([...plans.values()]);
  const files = fileGoalOf(goals, tree.view([...plans.values()], commit), now);
  // Git does not say which task made a change, so the paths of every task that was or is open permit it.
  const permitted = [...plans].flatMap(([goal, { plan }]) => {
    const indexes = findAgain(goal.tasks, plan);
    const isOpen = ({ state }: GoalTask, nth: number) =>
      !isClosed(state) || !isClosed(plan.tasks[indexes[nth] as number]?.state ?? state);
    return goal.tasks.filter(isOpen).flatMap((task) => task.paths ?? []);
  });
  const show = shownFrom(project, call);
  const inFiles = [
    ...protectionFaults(protectedChanges(files, now, permitted), show),
    ...warningsSince(plans, files, now, show),
  ];
  return {
    differences: [...differences, ...inFiles],
    unreadable,
    goals,
    plans,
    project,
    commit,
    tree,
  };
}
