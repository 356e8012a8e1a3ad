import { join } from "node:path";
import type { Diagnostic } from "../checker/base/diagnostic.ts";
import { FORMATS } from "../checker/formats/registry.ts";
import { decide, faultsOf } from "../checker/model/decide.ts";
import type { Call } from "../store/call.ts";
import { treeFormatOf } from "../store/discover.ts";
import { type LoadedPlan, load } from "../store/load.ts";
import type { Project } from "../store/root.ts";
import { entriesOf, pathFrom, realPath, statOf } from "../system/files.ts";
import type { Difference } from "./difference.ts";
import type { Goal } from "./goal.ts";
import { compareGoal, dismissalsSince, rewordingsSince } from "./goal-differences.ts";

// Finds the plan of each goal as it is now, and compares the two.

/** Removing tasks or a tag causes these errors. Such a plan is reported as weakened. */
const ERRORS_OF_REMOVAL = ["no-tasks", "unknown-tag", "unknown-dependency"];

type GoalKey = Pick<Goal, "plan" | "tag">;

export interface Comparison {
  differences: Difference[];
  /** The errors of plans that are too broken to be compared. */
  faults: Diagnostic[];
  /** The plan of each goal, unless it is gone. */
  plans: Map<Goal, LoadedPlan>;
}

/** Turns a path from the project's root into one from the caller's folder. */
export function shownFrom({ root }: Project, { cwd }: Call): (path: string) => string {
  return (path) => pathFrom(realPath(cwd), join(root, path));
}

/** The path of a goal's plan from the project's root: its key without the tag. */
export function pathOf({ plan, tag }: GoalKey): string {
  const isTagged = tag !== undefined && tag !== "master";
  return isTagged ? plan.slice(0, -`:${tag}`.length) : plan;
}

/** The plan of a goal, in its place or in its tool's archive. `known` are loaded already. */
export function planOfGoal(
  goal: GoalKey,
  project: Project,
  call: Call,
  known: readonly LoadedPlan[] = [],
): LoadedPlan | undefined {
  const file = join(project.root, pathOf(goal));
  const stats = statOf(file);
  if (!stats) return archivedPlan(pathOf(goal), project, call);
  const loaded = known.find(({ key }) => key === goal.plan);
  if (loaded) return loaded;
  const path = shownFrom(project, call)(pathOf(goal));
  const kind = stats.isDirectory() ? treeFormatOf(file) : undefined;
  return load({ file, path, project, kind }, { ...call, tag: goal.tag });
}

/** The newest copy of a plan in its own tool's archive, if that copy is finished. */
export function archivedPlan(key: string, project: Project, call: Call): LoadedPlan | undefined {
  const archive = FORMATS.map((format) => format.archiveOf?.(key)).find(Boolean);
  if (!archive) return undefined;
  const folder = join(project.root, archive.folder);
  const names = entriesOf(folder).map(({ name }) => name);
  const newest = names.filter(archive.isEntry).sort().at(-1);
  if (!newest) return undefined;
  const file = join(folder, newest, archive.file);
  const loaded = load({ file, path: pathFrom(realPath(call.cwd), file), project }, call);
  return decide([loaded.plan], { now: call.now() }).verdict === "done" ? loaded : undefined;
}

/** Compares plans as they are now with their goals. `known` are loaded already. */
export function differencesFrom(
  goals: readonly Goal[],
  project: Project,
  call: Call,
  known: readonly LoadedPlan[] = [],
): Comparison {
  const found = new Map(goals.map((goal) => [goal, planOfGoal(goal, project, call, known)]));
  return differencesIn(found, project, call);
}

/** Compares goals with the plans that were found for them. */
export function differencesIn(
  found: ReadonlyMap<Goal, LoadedPlan | undefined>,
  project: Project,
  call: Call,
): Comparison {
  const plans = new Map<Goal, LoadedPlan>();
  const results = [...found].map(([goal, loaded]) => {
    const path = shownFrom(project, call)(pathOf(goal));
    if (!loaded) return { differences: compareGoal(goal, undefined, path), faults: [] };
    plans.set(goal, loaded);
    const isMoved = !statOf(join(project.root, pathOf(goal)));
    return compareLoaded(goal, loaded, isMoved ? loaded.path : path);
  });
  return {
    differences: results.flatMap(({ differences }) => differences),
    faults: results.flatMap(({ faults }) => faults),
    plans,
  };
}

function compareLoaded(goal: Goal, { plan }: LoadedPlan, path: string): Omit<Comparison, "plans"> {
  const errors = faultsOf([plan], { toleratesDoubts: true }).filter(
    ({ severity }) => severity === "error",
  );
  if (!errors.every(({ code }) => ERRORS_OF_REMOVAL.includes(code)))
    return { differences: [], faults: errors };
  const differences = compareGoal(goal, plan, path);
  const areErrorsExplained = differences.length > 0 || goal.tasks.length === 0;
  return { differences, faults: areErrorsExplained ? [] : errors };
}

/** The warnings about the plans' words: reworded tasks, and doubts that were dismissed or deleted. */
export function warningsSince(plans: ReadonlyMap<Goal, LoadedPlan>): Difference[] {
  return [...plans].flatMap(([goal, { plan, files }]) => [
    ...rewordingsSince(goal, plan),
    ...dismissalsSince(goal, plan, files[0]?.source.text ?? ""),
  ]);
}
