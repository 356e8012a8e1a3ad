import { dirname, join, resolve } from "node:path";
import { validationOf } from "../api/report.ts";
import type { Guarding } from "../api/types.ts";
import { faultsOf } from "../model/decide.ts";
import { byPlace, type Diagnostic } from "../model/diagnostic.ts";
import { invalid, requireValid, usage } from "../model/errors.ts";
import { compareGoal, type Difference, type Goal, isAccepted } from "../model/guard.ts";
import { quote, sentence, shellWord } from "../model/words.ts";
import { goalsAt } from "../project/at-commit.ts";
import type { Call } from "../project/call.ts";
import { treeFormatOf } from "../project/discover.ts";
import { type LoadedPlan, load } from "../project/load.ts";
import type { Project } from "../project/root.ts";
import { namedPaths, projectOfPlanIn, targetsOf } from "../project/targets.ts";
import { pathFrom, realPath, statOf } from "../system/files.ts";
import { commitOf } from "../system/git.ts";

/** Compares plans as they stand now with their goals. A plan with errors gives those instead. `known` are loaded already. */
export function differencesFrom(
  goals: readonly Goal[],
  project: Project,
  call: Call,
  known: readonly LoadedPlan[] = [],
): { differences: Difference[]; faults: Diagnostic[] } {
  const faults: Diagnostic[] = [];
  const differences = goals.flatMap((goal) => {
    const isTagged = goal.tag !== undefined && goal.tag !== "master";
    const file = join(project.root, isTagged ? goal.plan.slice(0, -`:${goal.tag}`.length) : goal.plan);
    const path = pathFrom(realPath(call.cwd), file);
    const stats = statOf(file);
    if (!stats) return compareGoal(goal, undefined, path);
    const kind = stats.isDirectory() ? treeFormatOf(file) : undefined;
    const { plan } =
      known.find(({ key }) => key === goal.plan) ?? load({ file, path, project, kind }, { ...call, tag: goal.tag });
    const errors = faultsOf([plan]).filter(({ severity }) => severity === "error");
    // A plan without its tasks, or without its tag, is weaker and not merely broken.
    const isEmptied = errors.every(({ code }) => ["no-tasks", "unknown-tag", "unknown-dependency"].includes(code));
    const found = isEmptied ? compareGoal(goal, plan, path) : [];
    if (found.length === 0 && !(isEmptied && goal.tasks.length === 0)) faults.push(...errors);
    return found;
  });
  return { differences, faults };
}

export function withAdvice(difference: Difference): Difference {
  const advice = `A person accepts this with --accept ${shellWord(difference.change)}`;
  return { ...difference, message: `${sentence(difference.message)} ${advice}` };
}

/** Compares plans with their versions in git. */
export function guardPlans(
  paths: readonly string[],
  call: Call,
  base: string,
  accept: readonly string[] = [],
): Guarding {
  const { differences, unreadable, compared } = differencesSince(base, paths, call);
  const accepted = differences.filter((difference) => accept.some((name) => isAccepted(difference, name)));
  const open = differences.filter((difference) => !accepted.includes(difference));
  const diagnostics = open.map((difference) => (difference.severity === "error" ? withAdvice(difference) : difference));
  const validation = validationOf([...diagnostics, ...unreadable].sort(byPlace));
  return { ...validation, accepted: accepted.map(({ change }) => change), compared };
}

export function differencesSince(base: string, paths: readonly string[], call: Call) {
  const named = namedPaths(paths);
  if (named.includes("-")) throw usage("Standard input has no version in git. Name a file.");
  const first = resolve(call.cwd, named[0] ?? ".");
  const project = projectOfPlanIn(statOf(first)?.isDirectory() ? first : dirname(first), call.cwd);
  if (!project.git) throw invalid("store-error", "guard compares with a commit, and this is no git repository.");
  const commit = commitOf(project.root, base);
  if (!commit)
    throw usage(`${quote(base)} is no commit here. In CI, fetch it first: a shallow clone does not have it.`);

  const { goals, unreadable } = goalsAt(commit, named, project, call);
  // With nothing at the base to compare with, a plan must at least exist now.
  if (goals.length === 0)
    requireValid(faultsOf(targetsOf(paths, call, "all").map((target) => load(target, call).plan)));
  const { differences, faults } = differencesFrom(goals, project, call);
  requireValid(faults);
  return { differences, unreadable, compared: goals.map(({ plan }) => plan) };
}
