import type { PlanDecision } from "../checker/model/decide.ts";
import { describeStuck, stuckTasks } from "../checker/model/explain.ts";
import { hasChecks, type Plan, type Task } from "../checker/model/plan.ts";
import type { State } from "../checker/model/state.ts";
import { dataOf } from "../checker/report.ts";
import type { Call } from "../store/call.ts";
import type { LoadedPlan } from "../store/load.ts";
import { isFresh, receiptOf, wasSeenToFail } from "../store/receipts.ts";
import { readRecord } from "../store/records.ts";
import { awaitsPerson, describeAwaiting, reviewOf } from "../store/reviews.ts";
import { loadValid, selectTask, splitName } from "../store/select.ts";
import { targetsOf } from "../store/targets.ts";
import type { WorkTree } from "../store/work-tree.ts";
import { decideLoaded } from "./ask.ts";
import type { TaskDetails } from "./types.ts";

/** All that is known about one task. It writes nothing. */
export function showTask(name: string, path: string | undefined, call: Call): TaskDetails {
  const { id, paths } = splitName(name, path, call);
  const { loaded, task } = selectTask(loadValid(targetsOf(paths, call), call, "doubts"), id);
  const { plan, key, project } = loaded;
  const answer = decideLoaded([loaded], call);
  const decided = answer.decision.planDecisions[0] as PlanDecision;
  const { states } = decided.progress;
  const related = (isRelated: (other: Task) => boolean) =>
    plan.tasks.flatMap((other, index) =>
      isRelated(other) ? { id: other.id, title: other.title, state: states[index] as State } : [],
    );
  const needs = needsOf(plan, task);
  const stuck = stuckTasks(decided).find((each) => each.id === task.id);
  const lease = answer
    .sharedStateOf(project)
    .liveLeases(call.now())
    .find((each) => each.plan === key && each.task === task.id);
  const failure = readRecord("failures", loaded, task.id);
  const review = reviewOf(loaded, task.id);
  const awaiting =
    review && awaitsPerson({ task, review }) ? describeAwaiting({ task, review }) : undefined;
  return {
    version: 1,
    task: { ...dataOf(plan, task), state: states[plan.tasks.indexOf(task)] as State },
    waitsFor: related((other) => needs.includes(other.id) || plan.tasks[other.parent] === task),
    neededBy: related(
      (other) => other.dependsOn.includes(task.id) || plan.tasks[task.parent] === other,
    ),
    obstacle: stuck ? describeStuck(stuck) : (awaiting ?? null),
    planChecks: [...plan.checks],
    lease: lease ? { worker: lease.worker, expires: lease.expires } : null,
    proof: proofOf(loaded, task, answer.workTreeOf(project)),
    failure: failure ? { at: failure.at, summary: failure.summary, output: failure.output } : null,
    feedback: task.feedback ?? null,
  };
}

function proofOf(loaded: LoadedPlan, task: Task, tree: WorkTree): TaskDetails["proof"] {
  if (!hasChecks(loaded.plan, task)) return { status: "no-checks", receipt: null };
  const stored = readRecord("receipts", loaded, task.id);
  if (!stored || task.state !== "done" || wasSeenToFail(loaded, task))
    return { status: "none", receipt: null };
  const { at, worker, commit, failedBefore = false } = stored;
  const receipt = { at, worker, commit, failedBefore };
  if (!receiptOf(loaded, task)) return { status: "outdated", receipt };
  return { status: isFresh(stored, tree) ? "fresh" : "stale", receipt };
}

/** The dependencies of a task and of its ancestors. */
function needsOf(plan: Plan, task: Task | undefined): string[] {
  return task ? [...needsOf(plan, plan.tasks[task.parent]), ...task.dependsOn] : [];
}
