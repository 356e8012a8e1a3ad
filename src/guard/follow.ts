import { join } from "node:path";
import { findAgain, type KnownTask, knownTasksOf } from "../checker/model/identity.ts";
import type { Plan, Task } from "../checker/model/plan.ts";
import { progressOf } from "../checker/model/progress.ts";
import { isClosed } from "../checker/model/state.ts";
import type { Baseline, LoopStep } from "../store/baseline-types.ts";
import type { LoadedPlan } from "../store/load.ts";
import type { Project } from "../store/root.ts";
import { type FileView, WorkTree } from "../store/work-tree.ts";
import { pathFrom } from "../system/files.ts";
import { amendmentsOf } from "./amendment-records.ts";
import { type ProtectedChange, protectedIn } from "./file-goal.ts";
import { type Goal, type GoalTask, goalOf, lastStateOf, unlockedBy } from "./goal.ts";
import { followOriginals, marksIn, withStep } from "./originals/record.ts";
import { stepNameOf } from "./originals/retrials.ts";
import { findSuccessors } from "./successors.ts";

// A plan may grow during a loop. Each time the loop reads it, the baseline follows, so that what
// was added is guarded from then on.

/** A goal that has followed its plan, and what has happened since the plan was last read. */
export interface Followed {
  goal: Goal;
  /** Tasks that were closed and are open now. Their receipts no longer count. */
  reopened: Task[];
  /** What the tasks that have been worked on unlock, by the plan as it was when the loop began. */
  permitted: string[];
}

/** A task that is added during a loop needs proof, even if it is done when it is first seen. */
export function asAdded(task: GoalTask): GoalTask {
  return {
    ...task,
    isAdded: true,
    lastSeen: task.state,
    state: task.state === "done" ? "todo" : task.state,
  };
}

/**
 * The goal with each rewritten task under its successor's key. It keeps its words and all that it
 * asked for, so the warning stays and later rewrites are measured against the first text. In all
 * else it is an added task: it needs proof and a judge, and unlocks nothing.
 */
export function withSuccessors(goal: Goal, plan: Plan): Goal {
  const { indexes, successors } = findSuccessors(goal.tasks, plan);
  if (successors.size === 0) return goal;
  const keys = knownTasksOf(plan);
  const tasks = goal.tasks.map((old, nth): GoalTask => {
    const index = indexes[nth] as number;
    if (!successors.has(index)) return old;
    const { id } = keys[index] as KnownTask;
    return { ...asAdded(old), id, lastSeen: lastStateOf(old), isJudged: undefined };
  });
  return { ...goal, tasks };
}

/**
 * Adds a plan's new tasks, checks and protections to its goal. A reopened task becomes open in the
 * goal, so it is no longer trusted. `working` is the id of the agent's task.
 */
export function follow(last: Goal, plan: Plan, working: string | undefined): Followed {
  const before = withSuccessors(last, plan);
  const indexes = findAgain(before.tasks, plan);
  const { states } = progressOf(plan.tasks);
  const reopened: Task[] = [];
  const permitted: string[] = [];
  const tasks = before.tasks.map((old, nth): GoalTask => {
    const index = indexes[nth] as number;
    const task = plan.tasks[index];
    const state = states[index];
    if (!task || !state) return old;

    const wasFinished = state === "done" && lastStateOf(old) !== "done";
    const isUnderWay = state === "in_progress" || (!isClosed(state) && task.id === working);
    if ((wasFinished || isUnderWay) && !old.isAdded) permitted.push(...unlockedBy(old));

    const wasReopened = isClosed(lastStateOf(old)) && !isClosed(state);
    if (!wasReopened) return { ...old, lastSeen: state };
    reopened.push(task);
    return { ...old, lastSeen: state, state: "todo", isJudged: undefined };
  });
  const goal = {
    ...before,
    checks: [...plan.checks],
    protect: [...plan.protect],
    tasks: [...tasks, ...addedTasks(before.plan, plan, new Set(indexes))],
  };
  return { goal, reopened, permitted };
}

function addedTasks(key: string, plan: Plan, knownIndexes: ReadonlySet<number>): GoalTask[] {
  const isNew = (_: unknown, index: number) => !knownIndexes.has(index);
  // Making a goal reads every description, so it is done only when there is a new task.
  return plan.tasks.some(isNew) ? goalOf(key, plan).tasks.filter(isNew).map(asAdded) : [];
}

/** What a loop has just read. The plans must be free of faults. */
export interface Reading {
  /** The baseline's goals, each after `follow`. */
  goals: readonly Goal[];
  project: Project;
  plans: readonly LoadedPlan[];
  permittedChanges: readonly ProtectedChange[];
  /** Listing the work tree is slow, so this is called only when it is needed. */
  files(): FileView;
}

/** The baseline with new plans, protections, permitted changes and finished tests. */
export function followBaseline(before: Baseline, reading: Reading): Baseline {
  const isNewPlan = ({ key }: LoadedPlan) => !reading.goals.some(({ plan }) => plan === key);
  const { hasJudge } = before.goals[0] ?? {};
  const added = reading.plans.filter(isNewPlan).map((each) => ({ ...addedGoal(each), hasJudge }));
  const goals = [...reading.goals, ...added];

  let { originals } = before.files;
  // An agent may rework its own tests freely, so they judge others only once its task is done.
  if (originals.isBehind || countDone(goals) > countDone(before.goals))
    originals = followOriginals(
      reading.project,
      originals,
      reading.files(),
      reading.plans,
      stepBetween(before.goals, goals),
    );
  const files = { ...before.files, protected: followProtected(before, goals, reading), originals };
  return { ...before, goals, files, isProvisional: false };
}

function addedGoal(loaded: LoadedPlan): Goal {
  const goal = goalOf(loaded.key, loaded.plan);
  return {
    ...goal,
    lastAmendment: amendmentsOf(loaded).at(-1)?.id,
    tasks: goal.tasks.map(asAdded),
  };
}

function followProtected(
  before: Baseline,
  goals: readonly Goal[],
  { permittedChanges, files }: Reading,
): Record<string, string> {
  const known = new Set(before.goals.flatMap(({ protect }) => protect));
  const isNew = (pattern: string) => !known.has(pattern);
  // Old exceptions apply to new patterns too.
  const patterns = goals
    .flatMap(({ protect }) => protect)
    .filter((pattern) => isNew(pattern) || pattern.startsWith("!"));
  const newMarks = patterns.some(isNew) ? protectedIn(files(), patterns) : {};
  const marks = { ...newMarks, ...before.files.protected };
  for (const { name, mark } of permittedChanges) {
    if (mark === undefined) delete marks[name];
    else marks[name] = mark;
  }
  return marks;
}

/**
 * The baseline once a job has landed changes to the judges, which it has tried in its own worktree. `before` are
 * the plans on which it landed.
 */
export function withLandedJudges(
  baseline: Baseline,
  project: Project,
  before: readonly LoadedPlan[],
  landed: readonly { loaded: LoadedPlan; task: Task }[],
): Baseline {
  const step = {
    finished: landed.map(({ loaded, task }) => stepNameOf(loaded, task)),
    spent: before.flatMap((loaded) =>
      loaded.plan.tasks
        .filter(({ state, mayChange }) => state === "done" && mayChange.length > 0)
        .map((task) => stepNameOf(loaded, task)),
    ),
  };
  // Those plans were read in the job's worktree.
  const plans = before.map(({ file, kind, project: ofJob }) => ({
    file: join(project.root, pathFrom(ofJob.root, file)),
    kind,
  }));
  const marks = marksIn(new WorkTree(project).view(plans));
  const originals = withStep(project, baseline.files.originals, marks, step);
  return { ...baseline, files: { ...baseline.files, originals } };
}

function stepBetween(before: readonly Goal[], now: readonly Goal[]): LoopStep {
  const doneIn = (goals: readonly Goal[]) =>
    goals.flatMap(({ plan, tasks }) =>
      tasks
        .filter((task) => lastStateOf(task) === "done")
        .map(({ id, mayChange = [] }) => ({
          name: `${plan}#${id}`,
          hasLeave: mayChange.length > 0,
        })),
    );
  const earlier = doneIn(before);
  const wasDone = new Set(earlier.map(({ name }) => name));
  return {
    finished: doneIn(now).flatMap(({ name }) => (wasDone.has(name) ? [] : name)),
    spent: earlier.flatMap(({ name, hasLeave }) => (hasLeave ? name : [])),
  };
}

function countDone(goals: readonly Goal[]): number {
  return goals.flatMap(({ tasks }) => tasks).filter((task) => lastStateOf(task) === "done").length;
}
