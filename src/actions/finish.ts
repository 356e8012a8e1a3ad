import { refused, usage } from "../checker/base/errors.ts";
import { listOf, oneLine, plural } from "../checker/base/words.ts";
import type { Team, Worker } from "../checker/formats/team-journal/team.ts";
import { stateAfter } from "../checker/model/change.ts";
import type { Task } from "../checker/model/plan.ts";
import { progressOf } from "../checker/model/progress.ts";
import { baselineOn } from "../guard/stored-baseline.ts";
import type { Call } from "../store/call.ts";
import type { LoadedPlan } from "../store/load.ts";
import { LONGEST_LESSON } from "../store/log.ts";
import { PlanChange } from "../store/plan-change.ts";
import { planHashOf, proofHash } from "../store/receipts.ts";
import { readRecord, WHOLE_PLAN } from "../store/records.ts";
import { awaitsPerson, reviewOf } from "../store/reviews.ts";
import type { Project } from "../store/root.ts";
import { loadValid, scopeOf, select, splitName } from "../store/select.ts";
import { JOURNAL } from "../store/shared-state.ts";
import { type Transaction, transact } from "../store/transaction.ts";
import { WorkTree } from "../store/work-tree.ts";
import { isAncestor } from "../system/git.ts";
import { commitOfWorkspace } from "../system/repository.ts";
import { maskSecrets } from "../system/secrets.ts";
import { changeOf, requireFree } from "./change.ts";
import { CheckFailedError, type CheckFailure, doubtAbout } from "./checks.ts";
import { type Examined, examine, mustRunChecks, type Pass, type Refusal } from "./examine.ts";
import type { Change, FinishOptions } from "./types.ts";

/**
 * Runs a task's checks outside the lock, and marks it done if they pass and it is still the
 * caller's to finish.
 */
export async function finishTask(
  name: string,
  path: string | undefined,
  call: Call,
  options: FinishOptions = {},
): Promise<Change> {
  const note = options.note === undefined ? undefined : oneLine(options.note);
  if (note === "" || (note && note.length > LONGEST_LESSON))
    throw usage(`A note has 1 to ${LONGEST_LESSON} characters, and this one has ${note.length}.`);
  const reason = options.reason === undefined ? undefined : maskSecrets(options.reason.trim());
  if (reason === "") throw usage("The reason is empty. Say why, or leave it out.");
  const { id, paths } = splitName(name, path, call);
  const { targets, project } = scopeOf(paths, call);
  const reload = (transaction: Transaction) => {
    const { loaded, task } = select(loadValid(targets, call), id);
    if (task) requireFinishable(transaction, loaded, task, call);
    return { loaded, task, change: new PlanChange(transaction, loaded, call) };
  };

  let hasLearnt = false;
  const first = transact(project, call, (transaction): Change | Examined => {
    const { loaded, task, change } = reload(transaction);
    // What was learnt holds whether or not the checks pass.
    hasLearnt = note !== undefined && change.learn(`${task?.id ?? id}: ${note}`);
    if (!task) return closePlan(change, loaded, id);
    const subject = { loaded, task, targets, baseline: baselineOn([loaded], call) };
    const isPlain = !subject.baseline && !reviewOf(loaded, task.id);
    if (!isPlain || mustRunChecks(subject, call, new WorkTree(project))) return subject;
    return markDone(change, loaded, task, { review: undefined }, hasLearnt);
  });
  const isFinishedWithoutChecks = "version" in first;
  if (isFinishedWithoutChecks) return first;

  const outcome = await examine(first, call, { ...options, reason });
  const result = transact(project, call, (transaction): Change | CheckFailure => {
    const { loaded, task, change } = reload(transaction);
    if (
      !task ||
      proofHash(task) !== proofHash(first.task) ||
      planHashOf(loaded.plan) !== planHashOf(first.loaded.plan)
    ) {
      throw refused(
        "checks-changed",
        `The checks or criteria of ${id} changed while they ran, so it is not finished. Run "finish" again.`,
      );
    }
    if ("failure" in outcome) return recordFailure(change, loaded, task, outcome);
    const { moment, tried, written } = outcome.proof ?? {};
    if (moment) change.prove(task, moment, { note, tried });
    if (written) change.noteHistory({ id: WHOLE_PLAN }, { written });
    return markDone(change, loaded, task, outcome, hasLearnt);
  });
  // A failure is thrown only now, since an error inside the transaction would discard its record.
  if (!("summary" in result)) return result;
  if (result.cause !== "unchanged") throw new CheckFailedError(id, result);
  throw refused("nothing-changed", `${id} is not finished. ${result.summary}`);
}

function recordFailure(
  change: PlanChange,
  loaded: LoadedPlan,
  task: Task,
  { failure, failing }: Refusal,
): CheckFailure {
  change.forget("receipts", task);
  // If the task had regressed, the tasks that are suspected of breaking it are still the same.
  change.writeFailure(task, failure, readRecord("failures", loaded, task.id)?.since);
  if (failure.isPlanWide && !failure.cause) change.notePlanChecks(failure, task);
  if (failing) change.noteHistory(task, failing);
  change.log(`fail ${task.id}: ${failure.summary}`);
  return failure;
}

function requireFinishable(
  transaction: Transaction,
  loaded: LoadedPlan,
  task: Task,
  call: Call,
): void {
  stateAfter(loaded.plan, task, "finish");
  requireFree(transaction, loaded, [task], "finish", call);
  const doubt = doubtAbout(loaded.plan, task);
  if (doubt) throw refused("check-failed", doubt.summary);
  if (transaction.shared.bytes(JOURNAL))
    requireChildrenAccepted(transaction.shared.wholeTeam(), loaded, task, call);
}

/** Work that was delegated from a task has to be integrated before that task is finished. */
function requireChildrenAccepted(team: Team, loaded: LoadedPlan, task: Task, call: Call): void {
  const pending = team.children().filter((child) => {
    const { on, worker } = child.origin ?? {};
    const isForTask = on
      ? on.plan === loaded.key && on.task === task.id
      : worker === call.holder && task.state !== "done";
    // Once the task is done, an acceptance that is voided later does not matter.
    const isSettled =
      task.state === "done"
        ? child.acceptance !== null
        : team.isAccepted(child) && !hasNewCommits(loaded.project, child);
    return isForTask && !child.isDismissed && !isSettled;
  });
  if (pending.length === 0) return;
  const names = listOf(pending.map(({ name }) => name));
  throw refused(
    "child-not-accepted",
    `Cannot finish ${task.id}: the work of ${names} has no current acceptance. Run "loopfile team integrate", or have a person dismiss it.`,
  );
}

/** Whether a child has committed more since it was accepted. */
function hasNewCommits({ root }: Project, { workspace }: Worker): boolean {
  const tip = workspace?.branch && commitOfWorkspace(root, workspace.branch, workspace.path);
  return !!tip && !isAncestor(root, tip, "HEAD");
}

function markDone(
  change: PlanChange,
  loaded: LoadedPlan,
  task: Task,
  { proof, review }: Pass,
  hasLearnt: boolean,
): Change {
  const wasOpen = task.state !== "done";
  if (wasOpen) change.setState(task, "done", null);
  change.conclude(task);
  change.forget("failures", task);
  if (review !== undefined) change.review(task, review ?? undefined);
  if (readRecord("history", loaded, task.id)?.blockedFor)
    change.noteHistory(task, { blockedFor: undefined, savedWork: undefined });
  const closedPlan = loaded.plan.status === "active" && change.settleStatus();
  const changed = wasOpen || Boolean(proof || review) || closedPlan;
  const checks = plural(task.checks.length + loaded.plan.checks.length, "check");
  if (changed) change.log(proof ? `finish ${task.id}: ${checks} passed` : `finish ${task.id}`);
  change.save();
  const standing = review === undefined ? reviewOf(loaded, task.id) : review;
  const awaits = standing &&
    awaitsPerson({ task, review: standing }) && { awaits: standing.summary };
  return changeOf(loaded, task.id, "done", {
    changed: changed || hasLearnt,
    closedPlan,
    ...awaits,
  });
}

function closePlan(change: PlanChange, loaded: LoadedPlan, id: string): Change {
  const { open } = progressOf(loaded.plan.tasks);
  if (open > 0)
    throw refused("illegal-move", `Cannot close ${id}: it has ${plural(open, "open task")}.`);
  const closedPlan = change.settleStatus();
  if (loaded.plan.status !== "closed")
    throw refused(
      "illegal-move",
      `Cannot close ${id}: it is on hold. Set its status to "active" first.`,
    );
  if (closedPlan) change.log(`close ${id}`);
  change.save();
  return changeOf(loaded, id, "done", { changed: closedPlan, closedPlan });
}
