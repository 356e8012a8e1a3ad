import { hasChecks } from "../checker/model/plan.ts";
import { ABSENT, hashOfChanges, marksIn } from "../guard/originals/record.ts";
import {
  type Yardstick,
  yardsticksOfHead,
  yardsticksOfLoop,
} from "../guard/originals/yardstick.ts";
import type { Baseline } from "../store/baseline-types.ts";
import type { Call } from "../store/call.ts";
import { beginningIn, factsOfFailing, showsNoWork } from "../store/progress-made.ts";
import {
  isFresh,
  isStale,
  lacksReceipt,
  type Moment,
  momentOf,
  receiptOf,
  wasSeenToFail,
} from "../store/receipts.ts";
import { readRecord } from "../store/records.ts";
import type { ReviewFacts } from "../store/review-schema.ts";
import { reviewOf } from "../store/reviews.ts";
import type { HistoryFacts } from "../store/schema.ts";
import type { Target } from "../store/targets.ts";
import { WorkTree } from "../store/work-tree.ts";
import { type CheckFailure, runTaskChecks } from "./checks.ts";
import { judgeByOriginals, type PlanTask, reviewFor, withWayOn } from "./original-tests.ts";
import { runSteadily } from "./steady-checks.ts";
import type { FinishOptions } from "./types.ts";

// All that `finish` asks of a task: its checks pass, they pass with the tests as they were, and in a
// loop something shows that work was done.

export interface Refusal {
  failure: CheckFailure;
  /** Set where the checks fail before the task's own work, so that their passing will prove it. */
  failing?: HistoryFacts | undefined;
}

export interface Pass {
  /** Absent if no check was run. */
  proof?: { moment: Moment; tried: string | undefined; written: string[] | undefined };
  /** A new review. Null if the task's old one is moot. */
  review: ReviewFacts | null | undefined;
}

export interface Examined extends PlanTask {
  targets: readonly Target[];
  /** That of the loop on its plan, if there is one. */
  baseline: Baseline | undefined;
}

const NO_WORK = "No file has changed, and no check has gone from failing to passing.";

/** With `fresh`, a done task is offered for its stale proof, so finishing it has to renew that. */
export function mustRunChecks(
  { loaded, task }: PlanTask,
  { fresh }: Call,
  tree: WorkTree,
): boolean {
  if (task.state !== "done") return hasChecks(loaded.plan, task);
  if (lacksReceipt(loaded, task) || wasSeenToFail(loaded, task)) return true;
  return fresh === true && isStale(loaded, task, tree);
}

/** It runs outside the lock, and changes no record. */
export async function examine(
  subject: Examined,
  call: Call,
  options: FinishOptions,
): Promise<Refusal | Pass> {
  const { loaded, task } = subject;
  const tree = new WorkTree(loaded.project);
  const isIdle = hasDoneNothing(subject, call, tree);
  const needsChecks = mustRunChecks(subject, call, tree) || hasUntriedTests(subject, tree);
  const outcome = needsChecks ? await runAll(subject, call, tree, options) : { review: undefined };
  if ("failure" in outcome || outcome.review) return outcome;

  const old = reviewOf(loaded, task.id);
  const isReopened = old && task.state !== "done";
  const isOldMoot = isReopened && isUndone(old, subject, tree);
  const renewed = isReopened ? renewedReview(old, options.reason) : undefined;
  const standing = { ...outcome, review: isOldMoot ? null : renewed };
  if (!isIdle) return standing;
  const { reason } = options;
  if (reason === undefined) {
    const summary = `${NO_WORK} Do the work, or say why none is needed with "finish --reason".`;
    return { failure: { cause: "unchanged", summary, output: "" } };
  }
  if (old && !isOldMoot) return standing;
  return {
    ...outcome,
    review: { cause: "unchanged", reason, summary: NO_WORK, files: [], diff: "" },
  };
}

/** An agent may finish other tasks in its turn. What it has changed in that turn counts for them too. */
function hasDoneNothing({ loaded, task, baseline }: Examined, call: Call, tree: WorkTree): boolean {
  const began = beginningIn(baseline, loaded);
  if (!began) return false;
  const isInTurn =
    began.task === task.id || (began.worker === call.holder && task.state !== "done");
  return isInTurn && showsNoWork(loaded, task, began, tree);
}

/** An agent may change tests after it has finished its task. */
function hasUntriedTests({ loaded, task, baseline }: Examined, tree: WorkTree): boolean {
  if (!baseline || baseline.files.originals.left || !hasChecks(loaded.plan, task)) return false;
  const changes = hashOfChanges(baseline.files.originals.files, marksIn(tree.view([loaded])));
  return changes !== undefined && receiptOf(loaded, task)?.tried !== changes;
}

/**
 * For a task that is finished again with its changed tests still in place. A review that is older than
 * the loop would be taken to be about another change, and the task would be refused for this one.
 */
function renewedReview(old: ReviewFacts, reason: string | undefined): ReviewFacts {
  const { cause, summary, files, diff, acceptedAt } = old;
  return { cause, reason: reason ?? old.reason, summary, files, diff, acceptedAt };
}

/** Whether all that a review is about is as it was. */
function isUndone({ files }: ReviewFacts, { loaded }: Examined, tree: WorkTree): boolean {
  const now = marksIn(tree.view([loaded]));
  return files.every(({ path, before }) => (now[path] ?? ABSENT) === before);
}

async function runAll(
  subject: Examined,
  call: Call,
  start: WorkTree,
  options: FinishOptions,
): Promise<Refusal | Pass> {
  const { loaded, task, targets, baseline } = subject;
  const before = momentOf(loaded.project, targets, start);
  // A done task that has a receipt is here only for its tests, and is not checked once more than it may be.
  const skipsOwn = !task.recheck && task.state === "done" && !mustRunChecks(subject, call, start);
  const {
    result: failure,
    tree,
    written,
  } = await runSteadily({
    loaded,
    start,
    without: before.tree.without,
    run: () => runTaskChecks(loaded, task, { ...options, skipsOwn }),
    mayRunAgain: (failed) => !failed && task.recheck,
    options,
  });
  if (failure) {
    const began = beginningIn(baseline, loaded);
    const isBeforeWork = task.state !== "done" && (!began || isFresh(began, start));
    const isOwn = !failure.isPlanWide || task.checks.length === 0;
    return {
      failure,
      failing: isBeforeWork && isOwn ? factsOfFailing(loaded, task, before) : undefined,
    };
  }

  const moment = momentOf(loaded.project, targets, tree);
  const yardsticks = yardsticksFor(subject, call, tree);
  const request = { yardsticks, plans: [loaded], tree, tasks: [subject], options };
  const { objections, tried } = await judgeByOriginals(request);
  const objection = objections.get(task);
  if (objection?.cause === "tests" && options.reason === undefined)
    return { failure: withWayOn(objection) };
  return {
    proof: { moment, tried, written },
    review: objection && reviewFor(subject, objection, options.reason),
  };
}

function yardsticksFor(
  { loaded, task, baseline }: Examined,
  call: Call,
  tree: WorkTree,
): Yardstick[] {
  if (!baseline) return yardsticksOfHead(loaded, call);
  const usesFirst = readRecord("history", loaded, task.id)?.usesFirst === true;
  // A stale receipt leads to a last check, which goes by the loop's first tests. Without one, a hook's
  // loop may end on this very trial.
  const hasLastCheckAhead = loaded.plan.tasks.some(
    (other) => other !== task && other.state === "done" && isStale(loaded, other, tree),
  );
  return yardsticksOfLoop(baseline, [loaded], tree, usesFirst || !hasLastCheckAhead);
}
