import type { Diagnostic } from "../checker/base/diagnostic.ts";
import { byPlace, diagnostic } from "../checker/base/diagnostic.ts";
import { requireValid } from "../checker/base/errors.ts";
import { quote } from "../checker/base/words.ts";
import { faultsOf } from "../checker/model/decide.ts";
import type { Task } from "../checker/model/plan.ts";
import { progressOf } from "../checker/model/progress.ts";
import type { State } from "../checker/model/state.ts";
import { validationOf } from "../checker/report.ts";
import { cannotFail, type ScriptReader } from "../guard/check-commands.ts";
import { differencesSince } from "../guard/compare.ts";
import {
  type Difference,
  diagnosticOf,
  splitAccepted,
  subjectOf,
  withAdvice,
} from "../guard/difference.ts";
import { scriptReaderOf } from "../guard/file-goal.ts";
import type { GoalTask } from "../guard/goal.ts";
import { groupBy } from "../guard/group-by.ts";
import { differenceOfReview, reviewsSince } from "../guard/reviewed.ts";
import { formerTasksOf } from "../guard/successors.ts";
import { commitsOfTasks } from "../guard/task-commits.ts";
import { Bookkeeping, topOfWorkTree } from "../store/bookkeeping.ts";
import type { Call } from "../store/call.ts";
import type { LoadedPlan } from "../store/load.ts";
import { isFresh, receiptOf, wasSeenToFail } from "../store/receipts.ts";
import { describeReview, reviewOf } from "../store/reviews.ts";
import type { WorkTree } from "../store/work-tree.ts";
import { type Finished, failingBefore, objectionsSince, startOfOwnWork } from "./audit-trials.ts";
import type { CheckFailure } from "./checks.ts";
import { type Recheck, recheckTasks } from "./recheck.ts";
import type { Audit, AuditOptions, AuditRow } from "./types.ts";
import { measureWork, noteFinder } from "./work-facts.ts";

type Finding = Pick<AuditRow, "outcome" | "detail" | "stale">;

/** What the rows of an audit are made from. */
interface Evidence {
  weakened: readonly Difference[];
  /** Empty unless the checks were run. */
  rechecks: ReadonlyMap<Task, Recheck>;
  tree: WorkTree;
  scriptsOf: ScriptReader;
}

/**
 * Says what became of each task since a commit. It writes nothing, and runs checks only if asked.
 */
export async function auditPlans(
  paths: readonly string[],
  call: Call,
  options: AuditOptions,
): Promise<Audit> {
  const comparison = differencesSince(options.base, paths, call);
  const { plans, all, remembered, commit, tree } = comparison;
  const names = options.accept ?? [];
  const tasksAtBase = new Map(
    remembered.map((goal) => [plans.get(goal)?.key ?? goal.plan, goal.tasks]),
  );
  requireValid(faultsOf(all.slice(plans.size).map(({ plan }) => plan)));

  const results = options.verify ? await recheckTasks(all, () => true, options) : [];
  const objected = await objectionsSince(comparison, results, options);
  const reviews = reviewsSince(commit, all, names);
  const awaiting = [
    ...reviews.open,
    ...objected.map(({ loaded, task, review }) => differenceOfReview(loaded, task, review)),
  ].map((each): Difference => ({ ...each, severity: "error" }));
  const { accepted, open } = splitAccepted([...comparison.differences, ...awaiting], names);
  const weakened = open.filter(({ severity }) => severity === "error");

  const scriptsOf = scriptReaderOf(tree.view(all));
  const rechecks = new Map(results.map((each) => [each.task, each]));
  const rows = rowsOf(all, tasksAtBase, { weakened, rechecks, tree, scriptsOf });
  const done = new Map(all.map((loaded) => [loaded, finishedSince(loaded, rows, commit, call)]));

  const isProvable = ({ loaded, task, outcome }: Recheck) =>
    outcome === "passed" &&
    rows.get(task)?.outcome === "checked" &&
    !reviewOf(loaded, task.id) &&
    !objected.some((each) => each.task === task);
  const starts = results.filter(isProvable).flatMap((each) => {
    const start = startOfOwnWork(each, done.get(each.loaded) as Finished, commit);
    return start ? { ...each, start } : [];
  });
  for (const task of await failingBefore(starts, tree, options)) {
    const detail = "Its checks fail before its own work, and pass now.";
    rows.set(task, { ...(rows.get(task) as AuditRow), outcome: "proven", detail });
  }

  for (const [loaded, finished] of done) addWorkFacts(rows, loaded, finished);

  const regressions: Diagnostic[] = [];
  for (const { task, failure } of distinctFailures(results)) {
    const place = task.source.place();
    const message = `${task.id} is done, but does not pass. ${failure.summary}`;
    regressions.push(diagnostic("check-failed", "error", message, place));
    if (!rows.has(task))
      rows.set(task, rowOf(place.path, task, { outcome: "regressed", detail: failure.summary }));
  }

  const diagnostics = [
    ...weakened.map(withAdvice),
    ...regressions,
    ...open.filter(({ severity }) => severity === "warning").map(diagnosticOf),
    ...comparison.unreadable,
  ].sort(byPlace);
  return {
    ...validationOf(diagnostics),
    base: commit,
    tasks: [...rows.values()],
    accepted: [...accepted, ...comparison.accepted, ...reviews.accepted].filter(
      (name) => !weakened.some(({ change }) => change === name),
    ),
  };
}

/** The tasks that have become done since the base, each with its commit if it has one. */
function finishedSince(
  loaded: LoadedPlan,
  rows: ReadonlyMap<Task | Difference, AuditRow>,
  base: string,
  call: Call,
): Finished {
  const done = loaded.plan.tasks.filter((task) => task.state === "done" && rows.has(task));
  const commits = done.length > 0 ? commitsOfTasks(loaded, base, call) : undefined;
  return new Map(done.map((task) => [task, commits?.get(task)]));
}

/** Gives the row of each done task its commit, its size and its agent's note. */
function addWorkFacts(
  rows: Map<Task | Difference, AuditRow>,
  loaded: LoadedPlan,
  finished: Finished,
): void {
  const top = topOfWorkTree(loaded.project);
  const bookkeeping = new Bookkeeping(loaded.project, [loaded]);
  const noteOf = noteFinder(loaded);
  for (const [task, found] of finished) {
    const { before, commit } = found ?? {};
    const size = before && commit ? measureWork(top, before, commit, bookkeeping).size : undefined;
    const note = noteOf(task);
    const facts = { ...(commit && { commit, size }), ...(note && { note }) };
    rows.set(task, { ...(rows.get(task) as AuditRow), ...facts });
  }
}

function rowOf(
  path: string,
  { id, title }: Pick<Task, "id" | "title">,
  finding: Finding,
): AuditRow {
  return { path, id, title, ...finding };
}

/** A row for each task that has changed, and then one for each weakening that is no task's. */
function rowsOf(
  all: readonly LoadedPlan[],
  tasksAtBase: ReadonlyMap<string, GoalTask[]>,
  evidence: Evidence,
): Map<Task | Difference, AuditRow> {
  const rows = new Map<Task | Difference, AuditRow>();
  const withoutTask = new Set(evidence.weakened);
  for (const loaded of all) {
    const { plan, path } = loaded;
    const olds = formerTasksOf(tasksAtBase.get(loaded.key) ?? [], plan);
    const { states } = progressOf(plan.tasks);
    const inPlan = evidence.weakened.filter((each) => `${each.path}/`.startsWith(`${path}/`));
    const faultsBySubject = groupBy(inPlan, (each) => [subjectOf(each)]);
    for (const [index, task] of plan.tasks.entries()) {
      const old = olds.get(index);
      const faults = faultsBySubject.get((old ?? task).id) ?? [];
      for (const fault of faults) withoutTask.delete(fault);
      const finding =
        weakeningIn(faults) ?? findingFor(loaded, task, states[index] as State, old, evidence);
      if (finding) rows.set(task, rowOf(path, task, finding));
    }
  }
  for (const fault of withoutTask) {
    const subject = { id: subjectOf(fault), title: "" };
    rows.set(fault, rowOf(fault.path, subject, { outcome: "weakened", detail: fault.message }));
  }
  return rows;
}

function weakeningIn(faults: readonly Difference[]): Finding | undefined {
  if (faults.length === 0) return undefined;
  return { outcome: "weakened", detail: faults.map(({ message }) => message).join(" ") };
}

/** Gives nothing for a task that has the same state as at the base, and no failure of its own. */
function findingFor(
  loaded: LoadedPlan,
  task: Task,
  state: State,
  old: GoalTask | undefined,
  { rechecks, tree, scriptsOf }: Evidence,
): Finding | undefined {
  const recheck = rechecks.get(task);
  const hasMoved = old?.state !== state;
  if (recheck?.failure && (hasMoved || !recheck.failure.isPlanWide))
    return { outcome: "regressed", detail: recheck.failure.summary };
  if (!hasMoved) return undefined;
  if (state === "done") return proofOf(loaded, task, recheck, tree, scriptsOf);
  return progressIn(state, task, old);
}

/** A check for the whole plan fails for every task alike, so it is given only once. */
function distinctFailures(results: readonly Recheck[]): { task: Task; failure: CheckFailure }[] {
  const failures = new Map<Task | string, { task: Task; failure: CheckFailure }>();
  for (const { task, failure } of results)
    if (failure) failures.set(failure.isPlanWide ? failure.summary : task, { task, failure });
  return [...failures.values()];
}

function progressIn(state: State, { reason }: Task, old: GoalTask | undefined): Finding {
  if (state === "cancelled" || state === "blocked")
    return { outcome: state, detail: reason ?? "No reason is given." };
  if (!old) return { outcome: "open", detail: "It was added." };
  if (state === "in_progress") return { outcome: "open", detail: "It was started." };
  return { outcome: "open", detail: `It was ${old.state.replace("_", " ")}.` };
}

/**
 * How well a done task is backed: by its checks if they have just been run, and otherwise by its
 * receipt.
 */
function proofOf(
  loaded: LoadedPlan,
  task: Task,
  recheck: Recheck | undefined,
  tree: WorkTree,
  scriptsOf: ScriptReader,
): Finding {
  const checks = [...task.checks, ...loaded.plan.checks];
  const receipt = wasSeenToFail(loaded, task) ? undefined : receiptOf(loaded, task);
  const review = reviewOf(loaded, task.id);
  if (review?.cause === "unchanged") return { outcome: "claimed", detail: describeReview(review) };
  if (checks.length === 0) return { outcome: "claimed", detail: "It has no checks." };
  if (checks.every((check) => cannotFail(check, scriptsOf)))
    return { outcome: "claimed", detail: `Its check ${quote(checks[0])} cannot fail.` };
  if (!recheck && !receipt)
    return { outcome: "claimed", detail: "It has no receipt for its checks." };
  const isCurrent = recheck ? recheck.outcome === "passed" : isFresh(receipt, tree);
  const passes = isCurrent ? "pass now" : "passed on earlier code";
  const age = isCurrent ? {} : { stale: true };
  if (review)
    return {
      outcome: "checked",
      detail: `A person has accepted it. ${describeReview(review)}`,
      ...age,
    };
  if (receipt?.failedBefore)
    return { outcome: "proven", detail: `Its checks failed before, and ${passes}.`, ...age };
  return { outcome: "checked", detail: `Its checks ${passes}.`, ...age };
}
