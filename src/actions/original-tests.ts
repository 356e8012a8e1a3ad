import { clip } from "../checker/base/words.ts";
import { rememberedByIndex } from "../checker/model/identity.ts";
import type { Task } from "../checker/model/plan.ts";
import { isNewerThan } from "../guard/acceptances.ts";
import { matcherOf } from "../guard/file-goal.ts";
import { evidenceOf, LONGEST_DIFF } from "../guard/originals/evidence.ts";
import { restorationsFor } from "../guard/originals/overlay.ts";
import {
  ABSENT,
  changesBetween,
  hashOfChanges,
  isTestOrScript,
  marksIn,
} from "../guard/originals/record.ts";
import { stepNameOf } from "../guard/originals/retrials.ts";
import type { Marks } from "../guard/originals/stored.ts";
import type { Yardstick } from "../guard/originals/yardstick.ts";
import type { LoadedPlan } from "../store/load.ts";
import type { Review, ReviewFacts } from "../store/review-schema.ts";
import { reviewFileOf, reviewOf, reviewsOf } from "../store/reviews.ts";
import type { Project } from "../store/root.ts";
import type { WorkTree } from "../store/work-tree.ts";
import { type TrialFailure, tryWithOriginals } from "./trial.ts";
import type { CheckOptions } from "./types.ts";

// A task is judged by the tests as they were. This says which those are, and which of them it may change.

export interface PlanTask {
  loaded: LoadedPlan;
  task: Task;
}

/** Why a task whose checks pass is not simply done. */
export interface Objection extends TrialFailure {
  /** The changes and their diff, for a review. This also keeps their present contents. */
  evidence(): Pick<Review, "files" | "diff">;
}

export interface Judgement {
  objections: Map<Task, Objection>;
  /** For receipts: a hash of the changes since the first yardstick. Nothing if there are none. */
  tried: string | undefined;
}

export interface JudgementRequest {
  yardsticks: readonly Yardstick[];
  plans: readonly LoadedPlan[];
  tree: WorkTree;
  /** Their checks pass as things are. */
  tasks: readonly PlanTask[];
  isAccepted?: (path: string) => boolean;
  options: CheckOptions;
}

/** Runs some tasks' checks again with the tests as they were, if any of those has changed. */
export async function judgeByOriginals(request: JudgementRequest): Promise<Judgement> {
  const { yardsticks, plans, tree } = request;
  const objections = new Map<Task, Objection>();
  for (const yardstick of yardsticks) {
    const isMeant = ({ loaded, task }: PlanTask) =>
      yardstick.retrial?.tasks.has(stepNameOf(loaded, task)) ?? true;
    const tasks = request.tasks.filter((each) => !objections.has(each.task) && isMeant(each));
    for (const [task, objection] of await confirmedObjections(yardstick, { ...request, tasks }))
      objections.set(task, objection);
  }
  const [first] = yardsticks;
  return { objections, tried: first && hashOfChanges(first.marks, marksIn(tree.view(plans))) };
}

async function confirmedObjections(
  yardstick: Yardstick,
  { plans, tree, tasks, isAccepted = () => false, options }: JudgementRequest,
): Promise<Map<Task, Objection>> {
  const objectionsBy = (marks: Marks, tried: readonly PlanTask[]) =>
    new TestComparison({ ...yardstick, marks }, plans, tree).objectionsTo(
      tried,
      isAccepted,
      options,
    );
  const suspected = await objectionsBy(yardstick.marks, tasks);
  if (!yardstick.moments) return suspected;

  const confirmed = new Map<Task, Objection>();
  for (const marks of yardstick.moments) {
    const open = tasks.filter(({ task }) => suspected.has(task) && !confirmed.has(task));
    // A reason has to cover the changes of every moment.
    for (const [task, objection] of await objectionsBy(marks, open))
      confirmed.set(task, { ...objection, evidence: (suspected.get(task) as Objection).evidence });
  }
  return confirmed;
}

/** An objection as the agent is told of it. */
export function withWayOn(objection: Objection): Objection {
  const advice =
    'Make the code pass the tests as they were. If they had to change, say why with "finish --reason", for a person to review.';
  return { ...objection, summary: `${objection.summary} ${advice}` };
}

/** The review of a task with an objection. What an earlier one says of other files stays in it. */
export function reviewFor(
  { loaded, task }: PlanTask,
  objection: Objection,
  reason: string | undefined,
): ReviewFacts {
  const { cause, summary } = objection;
  const { files, diff } = objection.evidence();
  const earlier = reviewOf(loaded, task.id);
  const firstVersionOf = (path: string) =>
    earlier?.files.find((each) => each.path === path)?.before;
  const others = earlier?.files.filter(({ path }) => !files.some((each) => each.path === path));
  return {
    cause,
    reason: reason ?? earlier?.reason ?? null,
    summary,
    files: [
      ...(others ?? []),
      ...files.map((file) => ({ ...file, before: firstVersionOf(file.path) ?? file.before })),
    ],
    diff: clip((earlier?.diff ?? "") + diff, LONGEST_DIFF),
  };
}

/** How the present files stand against a yardstick. */
class TestComparison {
  readonly #plans: readonly LoadedPlan[];
  readonly #project: Project;
  readonly #yardstick: Yardstick;
  readonly #now: Marks;

  constructor(yardstick: Yardstick, plans: readonly LoadedPlan[], tree: WorkTree) {
    this.#plans = plans;
    this.#project = (plans[0] as LoadedPlan).project;
    this.#yardstick = yardstick;
    this.#now = marksIn(tree.view(plans));
  }

  /** Runs the tasks' checks with the changes taken back that nothing allows. */
  async objectionsTo(
    tasks: readonly PlanTask[],
    isAccepted: (path: string) => boolean,
    options: CheckOptions,
  ): Promise<Map<Task, Objection>> {
    const objections = new Map<Task, Objection>();
    const checks = [...new Set(tasks.flatMap(checksOf))];
    const isSame = changesBetween(this.#yardstick.marks, this.#now).length === 0;
    if (checks.length === 0 || isSame) return objections;
    const project = this.#project;
    const { first = {} } = this.#yardstick;
    const originals = this.#originals(tasks);
    const mayChange = matcherOf(this.#leaveOf(tasks));
    // Putting a file back as the loop first saw it weakens nothing.
    const isPutBack = (path: string) => first[path] === (this.#now[path] ?? ABSENT);
    const isPermitted = (path: string) => mayChange(path) || isPutBack(path) || isAccepted(path);
    const restorations = restorationsFor(project, originals, this.#now, checks, isPermitted);
    if (restorations.length === 0) return objections;

    const newTests = Object.keys(this.#now).filter(
      (path) => !originals[path] && isTestOrScript(path),
    );
    options.onProgress?.("Tests have changed, so the checks run again with them as they were.\n");
    const failures = await tryWithOriginals({ project, checks, restorations, newTests, options });
    const evidence = () => evidenceOf(project, restorations);
    for (const each of tasks) {
      const failed = checksOf(each).filter((check) => failures.has(check));
      const worst = failed.find((check) => failures.get(check)?.cause === "tests") ?? failed[0];
      const failure = worst === undefined ? undefined : failures.get(worst);
      const isPlanWide = !each.task.checks.includes(worst ?? "");
      if (failure)
        objections.set(each.task, {
          ...failure,
          isPlanWide,
          evidence,
        });
    }
    return objections;
  }

  /** A change that has a reason on record is the original for all that follows, until it is taken back. */
  #originals(tasks: readonly PlanTask[]): Marks {
    const { origin, kind } = this.#yardstick;
    const marks = { ...this.#yardstick.marks };
    const reviews = this.#plans.flatMap((loaded) =>
      reviewsOf(loaded).filter(({ task, review }) => {
        const file = reviewFileOf(loaded, task.id);
        const isTried = tasks.some((each) => each.task === task);
        const isOpenAgain = isTried && task.state !== "done";
        return (
          isOpenAgain ||
          (task.state === "done" && isNewerThan(origin, this.#project, file, review.at))
        );
      }),
    );
    for (const { path, before, after } of reviews.flatMap(({ review }) => review.files)) {
      const now = this.#now[path] ?? ABSENT;
      const isOutdated = kind === "task" && (marks[path] ?? ABSENT) !== before;
      if (isOutdated && now !== after && now !== before) continue;
      const mark = now === before ? before : after;
      if (mark === ABSENT) delete marks[path];
      else marks[path] = mark;
    }
    return marks;
  }

  /** The patterns of `may_change` that count for some tasks, as the plans stood. */
  #leaveOf(tasks: readonly PlanTask[]): string[] {
    const { kind, retrial } = this.#yardstick;
    const isSpent = (loaded: LoadedPlan, task: Task) =>
      task.state === "done" && retrial?.spent.includes(stepNameOf(loaded, task));
    const isTried = (task: Task) => tasks.some((each) => each.task === task);
    // A task without checks is never tried, so its changes are still there when the next one is.
    const wasFinishedSince = (loaded: LoadedPlan, task: Task) =>
      task.state === "done" && (kind !== "task" || checksOf({ loaded, task }).length === 0);
    return this.#plans.flatMap((loaded) => {
      const { plan, key } = loaded;
      if (plan.tasks.every(({ mayChange }) => mayChange.length === 0)) return [];
      const goal = this.#yardstick.goals().find((each) => each.plan === key);
      const olds = rememberedByIndex(goal?.tasks ?? [], plan);
      return plan.tasks.flatMap((task, index) => {
        const old = olds.get(index);
        const counts = isTried(task) || (wasFinishedSince(loaded, task) && old?.state !== "done");
        if (!counts || isSpent(loaded, task)) return [];
        if (kind === "head" || !goal) return task.mayChange;
        return old && !old.isAdded ? (old.mayChange ?? []) : [];
      });
    });
  }
}

/** Checks that are true only once are run for a task that is being finished, and never later. */
function checksOf({ loaded, task }: PlanTask): string[] {
  const own = task.recheck || task.state !== "done" ? task.checks : [];
  return [...own, ...loaded.plan.checks];
}
