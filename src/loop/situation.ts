import { dirname, resolve } from "node:path";
import { type Answer, ask } from "../actions/ask.ts";
import { type Diagnostic, faultLines } from "../checker/base/diagnostic.ts";
import { LoopfileError } from "../checker/base/errors.ts";
import type { NextStep } from "../checker/model/decide.ts";
import { isWorkOver } from "../checker/model/decide.ts";
import type { Task, Verdict } from "../checker/model/plan.ts";
import { noteOfAccepted, withoutAccepted } from "../guard/acceptances.ts";
import { amendedBaseline, type Baseline } from "../guard/baseline.ts";
import type { Difference } from "../guard/difference.ts";
import { patternsForNothing, protectedChanges, protectionFaults } from "../guard/file-goal.ts";
import { follow, followBaseline } from "../guard/follow.ts";
import { unjudgedTasks } from "../guard/judged.ts";
import { archivedPlan, differencesFrom, shownFrom, warningsSince } from "../guard/present-plans.ts";
import type { Call } from "../store/call.ts";
import type { LoadedPlan } from "../store/load.ts";
import type { Review } from "../store/review-schema.ts";
import { describeSettled, reviewsOf } from "../store/reviews.ts";
import type { Project } from "../store/root.ts";
import { JOURNAL } from "../store/shared-state.ts";
import { namedPaths, ownFolderAbove } from "../store/targets.ts";
import type { FileView } from "../store/work-tree.ts";
import { pathFrom, realPath, statOf } from "../system/files.ts";
import type { Look } from "./machine/moves.ts";

/** What a loop works on. */
export interface LoopScope {
  paths: readonly string[];
  project: Project;
  baseline: Baseline;
  call: Call;
}

/** What the files say at one moment of a loop. */
export interface Situation {
  /** The loop's paths. A plan that its tool has archived is named by its path in the archive. */
  paths: readonly string[];
  answer: Answer;
  verdict: Verdict;
  errors: readonly Diagnostic[];
  weakened: readonly Difference[];
  /** The errors and the weakenings together. */
  faults: readonly Diagnostic[];
  /** Tasks cancelled since the loop began. */
  cancelled: readonly Difference[];
  /** Ids of actionable messages that the worker has not acknowledged. */
  mail: readonly string[];
  /** The baseline with what has been added to the plans. It is unchanged while there are faults. */
  baseline: Baseline;
  /** Tasks that were closed when the plans were last read, and are open now. */
  reopened: ReadonlyMap<LoadedPlan, readonly Task[]>;
  /** The names of the changes that a person has accepted. */
  accepted: readonly string[];
  /** What a person should know even if the plan is done: reworded tasks and dismissed doubts. */
  warnings(): Difference[];
  files(): FileView;
}

/**
 * The paths that a loop asks about. A folder of workplans stays a folder, so that a plan added to
 * it counts.
 */
export function pathsToWatch(
  given: readonly string[],
  all: readonly LoadedPlan[],
  { goals }: Baseline,
): string[] {
  if (all.some(({ unread }) => unread?.length)) return [...namedPaths(given)];
  // A plan that is history may be moved or deleted meanwhile.
  const live = all.filter(({ key }) => goals.some(({ plan }) => plan === key));
  const loaded = live.length > 0 ? live : all;
  const own = loaded[0]?.kind;
  if (!own?.ownsFolder || loaded.some(({ kind }) => kind !== own))
    return loaded.map(({ path }) => path);
  const folderOf = (path: string) => {
    const isInNamedFolder = given.length > 0 && dirname(path) !== ".";
    return ownFolderAbove(path, own) ?? (isInNamedFolder ? dirname(path) : path);
  };
  return [...new Set(loaded.map(({ path }) => folderOf(path)))];
}

/** `working` is the task that the agent was sent to, as `PLAN#ID`. */
export function assess(scope: LoopScope, working?: string): Situation {
  const { project } = scope;
  const baseline = amendedBaseline(scope.baseline, project);
  const situation = compare({ ...scope, baseline }, working);
  // Reading takes no lock, so a person may have changed the plan meanwhile.
  const isOutdated =
    situation.faults.length + situation.cancelled.length > 0 &&
    amendedBaseline(baseline, project) !== baseline;
  return isOutdated ? assess({ ...scope, baseline }, working) : situation;
}

function compare(scope: LoopScope, working: string | undefined): Situation {
  const { project, baseline, call } = scope;
  const paths = scope.paths.map((path) => presentPathOf(path, project, call));
  const answer = ask(paths, call);
  const { verdict, diagnostics } = answer.decision;
  const comparison = differencesFrom(baseline.goals, project, call, answer.loaded);
  const { plans } = comparison;
  const errors = diagnostics.some(isError) ? diagnostics.filter(isError) : comparison.faults;
  const followed = [...plans].map(([goal, loaded]) => ({
    loaded,
    ...follow(goal, loaded.plan, taskIdIn(goal.plan, working)),
  }));

  const files = once(() => answer.workTreeOf(project).view([...answer.loaded, ...plans.values()]));
  const show = shownFrom(project, call);
  // Skip protected files while a plan is invalid: the paths of its tasks are unknown.
  const checksProtected = errors.length === 0 && Object.keys(baseline.files.protected).length > 0;
  const permitted = followed.flatMap((each) => each.permitted);
  const changes = checksProtected
    ? protectedChanges(baseline.files.protected, files(), permitted)
    : [];
  const origin = { since: baseline.files.originals.since };
  const all = [...comparison.differences, ...protectionFaults(changes, show)];
  const { accepted, open: differences } = withoutAccepted(all, project, origin);
  const weakened = differences.filter(isError);
  const faults = [...errors, ...weakened];

  const canCompare = baseline.goals.length > 0 && errors.length === 0;
  const needsMail = verdict !== "ready" && answer.loaded.length > 0;
  const situation: Situation = {
    paths,
    answer,
    verdict,
    errors,
    weakened,
    faults,
    cancelled: differences.filter(({ severity }) => severity === "warning"),
    mail: needsMail ? actionableMail(answer, project, call) : [],
    baseline,
    reopened: new Map(),
    accepted,
    warnings: once(() =>
      canCompare ? withoutAccepted(warningsSince(plans), project, origin).open : [],
    ),
    files,
  };
  if (!canCompare || weakened.length > 0) return situation;

  const goals = followed.map(({ goal }) => goal);
  const live = answer.loaded.filter((loaded) => !call.isHistory?.(loaded));
  const reading = { project, goals, plans: live, permittedChanges: changes, files };
  return {
    ...situation,
    baseline: followBaseline(baseline, reading),
    reopened: new Map(followed.map(({ loaded, reopened }) => [loaded, reopened])),
  };
}

function isError({ severity }: Diagnostic): boolean {
  return severity === "error";
}

/** Computes a value when it is first asked for. */
function once<Value>(compute: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    value ??= compute();
    return value;
  };
}

/** The path itself, unless the plan is gone from there and is finished in its tool's archive. */
function presentPathOf(path: string, project: Project, call: Call): string {
  const file = realPath(resolve(call.cwd, path));
  if (statOf(file)) return path;
  return archivedPlan(pathFrom(project.root, file), project, call)?.path ?? path;
}

/** The id in `PLAN#ID`, if that names a task of this plan. */
function taskIdIn(plan: string, name: string | undefined): string | undefined {
  const prefix = `${plan}#`;
  return name?.startsWith(prefix) ? name.slice(prefix.length) : undefined;
}

/**
 * The situation as the loop machine takes it. `nameOf` gives the name by which the loop knows a
 * step's task.
 */
export function lookAt(
  situation: Situation,
  now: number,
  nameOf = ({ task }: NextStep) => task?.id ?? "",
): Look {
  const { answer, verdict, faults, cancelled, mail } = situation;
  const { step } = answer.decision;
  const signs = {
    hasFaults: faults.length > 0,
    hasCancellations: cancelled.length > 0,
    hasMail: mail.length > 0,
    awaitsPerson: verdict === "blocked" && isWorkOver(answer.decision.planDecisions),
  };
  return {
    kind: "look",
    now,
    verdict,
    ...signs,
    next: step ? { action: step.action, task: nameOf(step) } : undefined,
  };
}

function actionableMail(answer: Answer, project: Project, { assignee }: Call): string[] {
  if (assignee === undefined) return [];
  try {
    const shared = answer.sharedStateOf(project);
    if (!shared.bytes(JOURNAL)) return [];
    const unread = shared.wholeTeam().inbox(assignee);
    return unread.filter(({ entry }) => entry.actionable).map(({ entry }) => entry.id);
  } catch (error) {
    // A damaged journal also makes the verdict `invalid`, which reports it.
    if (error instanceof LoopfileError) return [];
    throw error;
  }
}

/** A done task that the loop's judge has yet to pass. */
export function firstUnjudged(
  { goals }: Baseline,
  plans: readonly LoadedPlan[],
): { loaded: LoadedPlan; id: string; task: Task } | undefined {
  for (const loaded of plans) {
    const goal = goals.find(({ plan }) => plan === loaded.key);
    const [task] = goal ? unjudgedTasks(goal, loaded.plan) : [];
    if (task) return { loaded, id: task.id, task };
  }
  return undefined;
}

/** The warnings and notes for a loop's last message, a line each. */
export function closingWarnings(situation: Situation): string[] {
  const { answer, baseline, accepted, files } = situation;
  const live = answer.loaded.filter(({ key }) => baseline.goals.some(({ plan }) => plan === key));
  const idle = patternsForNothing(live, files);
  const isNew = ({ at }: Review) => at >= baseline.files.originals.since;
  const reviews = live.flatMap(reviewsOf).filter(({ review }) => isNew(review));
  return [
    ...faultLines([...planWarnings(situation), ...situation.warnings(), ...idle]),
    ...reviews.flatMap(describeSettled),
    ...baseline.notes,
    ...noteOfAccepted(accepted),
  ];
}

/** The checker's warnings about the text of the plans. */
export function planWarnings({ answer }: Situation): Diagnostic[] {
  return answer.decision.diagnostics.filter(({ severity }) => severity === "warning");
}
