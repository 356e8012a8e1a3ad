import { dirname, resolve } from "node:path";
import { type Answer, ask } from "../actions/ask.ts";
import { type Diagnostic, faultLines } from "../checker/base/diagnostic.ts";
import { LoopfileError } from "../checker/base/errors.ts";
import type { NextStep } from "../checker/model/decide.ts";
import type { Task, Verdict } from "../checker/model/plan.ts";
import { amendmentsOf } from "../guard/amendment-records.ts";
import {
  amendedBaseline,
  type Baseline,
  keepBaseline,
  provingCall,
  voidReceipts,
} from "../guard/baseline.ts";
import { archivedPlan, differencesFrom, shownFrom, warningsSince } from "../guard/compare.ts";
import {
  fileGoalOf,
  followTests,
  protectedChanges,
  protectedIn,
  protectionFaults,
  scriptsOfGoals,
} from "../guard/file-goal.ts";
import { asAdded, follow } from "../guard/follow.ts";
import { type Difference, type Goal, goalOf } from "../guard/goal.ts";
import type { Call } from "../store/call.ts";
import type { LoadedPlan } from "../store/load.ts";
import { needsProof } from "../store/receipts.ts";
import type { Project } from "../store/root.ts";
import { JOURNAL } from "../store/shared-state.ts";
import { namedPaths, ownFolderAbove } from "../store/targets.ts";
import type { FileView } from "../store/work-tree.ts";
import { pathFrom, realPath, statOf } from "../system/files.ts";
import type { Writes } from "../system/writes.ts";
import type { Look } from "./machine.ts";

/** What a loop works on. */
export interface LoopScope {
  paths: readonly string[];
  project: Project;
  baseline: Baseline;
  call: Call;
}

/** What the files say at one moment of a loop. */
export interface Situation {
  /** The loop's paths, of which one may have been archived. */
  paths: readonly string[];
  answer: Answer;
  verdict: Verdict;
  errors: readonly Diagnostic[];
  weakened: readonly Difference[];
  /** Both of those. */
  faults: readonly Diagnostic[];
  /** Tasks cancelled since the loop began. */
  cancelled: readonly Difference[];
  /** Ids of actionable messages that the worker has not acknowledged. */
  mail: readonly string[];
  /** The baseline with what this look has added to it, and the tasks that it found reopened. */
  baseline: Baseline;
  reopened: ReadonlyMap<LoadedPlan, readonly Task[]>;
  /** What a person should know even if the plan is done: weakened tests and reworded tasks. */
  warnings(): Difference[];
}

/** The paths that a loop asks about. A folder of workplans stays a folder, so that a plan added to it counts. */
export function pathsToWatch(given: readonly string[], loaded: readonly LoadedPlan[]): string[] {
  if (loaded.some(({ unread }) => unread?.length)) return [...namedPaths(given)];
  const own = loaded[0]?.kind;
  if (!own?.ownsFolder || loaded.some(({ kind }) => kind !== own))
    return loaded.map(({ path }) => path);
  const folderOf = (path: string) =>
    ownFolderAbove(path, own) ?? (given.length > 0 && dirname(path) !== "." ? dirname(path) : path);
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

function compare(
  { paths: given, project, baseline, call }: LoopScope,
  working: string | undefined,
): Situation {
  const paths = given.map((path) => {
    const file = realPath(resolve(call.cwd, path));
    return (
      (!statOf(file) && archivedPlan(pathFrom(project.root, file), project, call)?.path) || path
    );
  });
  const answer = ask(paths, call);
  const { verdict, diagnostics } = answer.decision;
  const {
    differences,
    faults: broken,
    plans,
  } = differencesFrom(baseline.goals, project, call, answer.loaded);
  const found = diagnostics.filter(({ severity }) => severity === "error");
  const errors = found.length > 0 ? found : broken;
  const idIn = (key: string) =>
    working?.startsWith(`${key}#`) ? working.slice(key.length + 1) : undefined;
  const followed = [...plans].map(([goal, loaded]) => ({
    loaded,
    ...follow(goal, loaded.plan, idIn(goal.plan)),
  }));

  let view: FileView | undefined;
  const files = () => {
    view ??= answer.workTreeOf(project).view([...answer.loaded, ...plans.values()]);
    return view;
  };
  const show = shownFrom(project, call);
  // Whose paths permit a change cannot be told while a plan cannot be read.
  const isGuarded = errors.length === 0 && Object.keys(baseline.files.protected).length > 0;
  const changes = isGuarded
    ? protectedChanges(
        baseline.files,
        files(),
        followed.flatMap(({ permitted }) => permitted),
      )
    : [];
  const weakened = [
    ...differences.filter(({ severity }) => severity === "error"),
    ...protectionFaults(changes, show),
  ];
  const faults = [...errors, ...weakened];
  let warned: Difference[] | undefined;
  const warnings = () => {
    warned ??=
      baseline.goals.length > 0 && errors.length === 0
        ? warningsSince(plans, baseline.files, files(), show)
        : [];
    return warned;
  };
  const isFollowed = faults.length === 0 && baseline.goals.length > 0;
  return {
    paths,
    answer,
    verdict,
    errors,
    weakened,
    faults,
    cancelled: differences.filter(({ severity }) => severity === "warning"),
    mail:
      verdict === "ready" || answer.loaded.length === 0
        ? []
        : actionableMail(answer, project, call),
    baseline: isFollowed
      ? followedBaseline(
          baseline,
          followed.map(({ goal }) => goal),
          answer.loaded,
          changes,
          files,
        )
      : baseline,
    reopened: new Map(isFollowed ? followed.map(({ loaded, reopened }) => [loaded, reopened]) : []),
    warnings,
  };
}

/** Guards from now on what has been added: plans, protections, the scripts of new checks, permitted changes, and
 * the tests of a finished task. */
function followedBaseline(
  before: Baseline,
  followed: readonly Goal[],
  loaded: readonly LoadedPlan[],
  changes: ReturnType<typeof protectedChanges>,
  files: () => FileView,
): Baseline {
  const newPlans = loaded
    .filter(({ key }) => !followed.some(({ plan }) => plan === key))
    .map((each) => ({
      ...goalOf(each.key, each.plan),
      lastAmendment: amendmentsOf(each).at(-1)?.id,
    }));
  const goals = [
    ...followed,
    ...newPlans.map((goal) => ({ ...goal, tasks: goal.tasks.map(asAdded) })),
  ];
  const sizeOf = (all: readonly Goal[]) =>
    all.reduce((sum, { tasks, checks = [] }) => sum + tasks.length + checks.length, 0);
  const scripts = {
    ...(sizeOf(goals) > sizeOf(before.goals) && scriptsOfGoals(goals, files())),
    ...before.files.scripts,
  };
  const known = new Set(before.goals.flatMap(({ protect = [] }) => protect));
  const patterns = goals
    .flatMap(({ protect = [] }) => protect)
    .filter((each) => each.startsWith("!") || !known.has(each));
  const marks = {
    ...(patterns.some((each) => !known.has(each)) && protectedIn(files(), patterns)),
    ...before.files.protected,
  };
  for (const { name, mark } of changes) {
    if (mark === undefined) delete marks[name];
    else marks[name] = mark;
  }
  // A loop that the first release armed has no record of its tests, so that starts now.
  const tests = before.goals.some(({ protect }) => protect)
    ? before.files.tests
    : fileGoalOf([], files()).tests;
  const kept = { protected: marks, tests, scripts };
  // What a task has written is a draft until the task is done.
  const doneIn = (all: readonly Goal[]) =>
    all.flatMap(({ tasks }) => tasks).filter(({ state, lastSeen = state }) => lastSeen === "done")
      .length;
  return {
    ...before,
    goals,
    files: {
      ...kept,
      ...(doneIn(goals) > doneIn(before.goals) && followTests(kept, goals, files())),
    },
  };
}

/** Stores the baseline as a look has left it, and gives the scope for the next look. */
export function keepLook(
  writes: Writes,
  scope: LoopScope,
  { paths, baseline, reopened }: Situation,
): LoopScope {
  keepBaseline(writes, scope.project, baseline, scope.baseline);
  for (const [loaded, tasks] of reopened) voidReceipts(writes, loaded, tasks);
  return { ...scope, paths, baseline, call: provingCall(scope.call, baseline.goals) };
}

/** The situation as the loop machine takes it. `nameOf` gives the name by which the loop knows a step's task. */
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
  try {
    const shared = assignee === undefined ? undefined : answer.sharedStateOf(project);
    const unread = shared?.bytes(JOURNAL) ? shared.wholeTeam().inbox(assignee as string) : [];
    return unread.flatMap(({ entry }) => (entry.actionable ? [entry.id] : []));
  } catch (error) {
    // The verdict is `invalid` for the same cause, and says so.
    if (error instanceof LoopfileError) return [];
    throw error;
  }
}

/** Whether the baseline may go: nothing is weakened, cancelled or unproved, and no warning waits for the plan's end. */
export function isSettled(situation: Situation, call: Call): boolean {
  const { faults, cancelled, answer, verdict, baseline } = situation;
  const isProved = answer.loaded.every((loaded) =>
    loaded.plan.tasks.every((task) => task.state !== "done" || !needsProof(loaded, task, call)),
  );
  if (faults.length + cancelled.length > 0 || !isProved) return false;
  return verdict === "done" || baseline.notes.length + situation.warnings().length === 0;
}

/** The warnings and notes for a loop's last message, a line each. */
export function closingWarnings(situation: Situation): string[] {
  return [
    ...faultLines([...planWarnings(situation), ...situation.warnings()]),
    ...situation.baseline.notes,
  ];
}

/** What the plans' own text is warned of. */
export function planWarnings({ answer }: Situation): Diagnostic[] {
  return answer.decision.diagnostics.filter(({ severity }) => severity === "warning");
}
