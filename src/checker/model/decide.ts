import { byPlace, type Diagnostic, diagnostic, hasErrors, startOf } from "../base/diagnostic.ts";
import type { Plan, StateSummary, Task, Verdict } from "./plan.ts";
import { inOrder } from "./plan-order.ts";
import { diagnose } from "./plan-rules.ts";
import {
  isAchieved,
  isOnHold,
  isWorkable,
  type Progress,
  progressOf,
  progressTowards,
} from "./progress.ts";

/** Something outside the plan that keeps a task from the caller. */
export interface Hold {
  verdict: "waiting" | "blocked";
  why: string;
}

/** What the runtime state knows about one plan, from the caller's side. */
export interface Constraints {
  /** The index of the only task that the caller asks about, or -1 if that is gone. */
  focus?: number | undefined;
  /** Ids of the tasks that the caller has a lease on. */
  own?: ReadonlySet<string>;
  hold?: (task: Task) => Hold | undefined;
  /** Whether a done task still has to prove it. */
  unverified?: (task: Task) => boolean;
  /**
   * Whether a done task's proof is older than the code. It is asked only when nothing else is left.
   */
  stale?: (task: Task) => boolean;
  /** What keeps the plan from being done once no task is left. */
  objection?: Hold | undefined;
  /** The done tasks that a person has yet to accept, and why. It is asked only when no task is left. */
  awaiting?: () => ReadonlyMap<Task, string>;
}

export interface DecideOptions {
  now: number;
  /** Leaves out tasks that are assigned to anyone else. */
  assignee?: string | undefined;
  constraints?: (plan: Plan) => Constraints;
}

export interface NextStep {
  action: string;
  plan: Plan;
  /** Null when the action is on the plan itself. */
  task: Task | null;
  /** Smaller goes first, also across plans. */
  urgency: number;
  /** Set when all work is done, and only its proof has to be renewed. */
  isRenewal?: boolean;
}

export interface PlanDecision {
  plan: Plan;
  progress: Progress;
  verdict: Verdict;
  step: NextStep | null;
  /** Tasks that the plan would let begin, by index, and what keeps each from the caller. */
  holds: Map<number, Hold>;
  /** Set where that alone keeps the plan from being done. */
  objection?: Hold;
  /** What awaits a person, a line for each task, and whether nothing else keeps the plan from being done. */
  awaiting?: { lines: string[]; isAllThatIsLeft: boolean };
  summary?: StateSummary;
  diagnostics: Diagnostic[];
}

export interface Decision {
  verdict: Verdict;
  step: NextStep | null;
  planDecisions: PlanDecision[];
  diagnostics: Diagnostic[];
}

const PRECEDENCE: readonly Verdict[] = ["invalid", "ready", "waiting", "blocked", "done"];
const URGENCY = { own: 0, verify: 1, resumed: 2, underInProgress: 3, other: 4, underDone: 5 };

/** The one decision function: is it done, and what is next? */
export function decide(plans: readonly Plan[], options: DecideOptions): Decision {
  const planDecisions = diagnoseAll(inOrder(plans)).map((each) => decidePlan(each, options));
  if (isWorkOver(planDecisions)) reopenFirstStale(planDecisions, options);
  const verdict =
    PRECEDENCE.find((each) => planDecisions.some((decided) => decided.verdict === each)) ??
    "invalid";
  const step = verdict === "ready" ? mostUrgentStep(planDecisions) : null;
  return {
    verdict,
    step,
    planDecisions,
    diagnostics: planDecisions.flatMap((decided) => decided.diagnostics),
  };
}

/** Whether every plan is done, or would be once a person has accepted what awaits one. */
export function isWorkOver(planDecisions: readonly PlanDecision[]): boolean {
  return planDecisions.every(
    ({ verdict, awaiting }) =>
      verdict === "done" || (verdict === "blocked" && awaiting?.isAllThatIsLeft),
  );
}

function mostUrgentStep(planDecisions: readonly PlanDecision[]): NextStep | null {
  let best: NextStep | null = null;
  for (const { step } of planDecisions) {
    if (step && (!best || step.urgency < best.urgency)) best = step;
  }
  return best;
}

type DiagnosedPlan = Pick<PlanDecision, "plan" | "progress" | "diagnostics">;

/** A doubt is an error only when no plan has open work. */
function diagnoseAll(plans: readonly Plan[], toleratesDoubts = false): DiagnosedPlan[] {
  const all = plans.map((plan) => ({ plan, progress: progressOf(plan.tasks) }));
  const isLast = !toleratesDoubts && all.every(({ progress }) => progress.open === 0);
  return all.map((each) => ({
    ...each,
    diagnostics: diagnose(each.plan, each.progress, isLast).toSorted(byPlace),
  }));
}

function decidePlan(diagnosed: DiagnosedPlan, options: DecideOptions): PlanDecision {
  const { plan, diagnostics } = diagnosed;
  const constraints = options.constraints?.(plan) ?? {};
  const { focus } = constraints;
  const progress = focus === undefined ? diagnosed.progress : progressTowards(plan.tasks, focus);
  const decided: PlanDecision = {
    plan,
    progress,
    verdict: "invalid",
    step: null,
    holds: new Map(),
    diagnostics,
  };
  if (hasErrors(diagnostics)) return decided;
  if (plan.summaryAt) return decideStateFile(decided, plan.summaryAt(options.now));
  if (isOnHold(plan) || focus === -1) return { ...decided, verdict: "blocked" };

  const step = pick(decided, constraints, options.assignee);
  if (step) return { ...decided, verdict: "ready", step };
  return decideWithoutStep(decided, constraints);
}

function decideWithoutStep(decided: PlanDecision, constraints: Constraints): PlanDecision {
  const { plan, progress } = decided;
  const { focus, objection } = constraints;
  const verdict = verdictWithoutStep(decided, focus);
  const isAskedAbout = (task: Task) =>
    focus === undefined || progress.graph.required[plan.tasks.indexOf(task)] === 1;
  const lines = [...(constraints.awaiting?.() ?? [])].flatMap(([task, why]) =>
    isAskedAbout(task) ? why : [],
  );
  if (lines.length > 0)
    decided.awaiting = { lines, isAllThatIsLeft: verdict === "done" && !objection };
  if (verdict !== "done") return { ...decided, verdict };
  if (objection) return { ...decided, verdict: objection.verdict, objection };
  if (focus === undefined && plan.status === "active") {
    const closing = { action: "close-plan", plan, task: null, urgency: URGENCY.other };
    return { ...decided, verdict: "ready", step: closing };
  }
  return { ...decided, verdict: decided.awaiting ? "blocked" : "done" };
}

/** The verdict on a plan in which the caller has no task to take. */
function verdictWithoutStep(
  { plan, progress, holds }: PlanDecision,
  focus: number | undefined,
): Verdict {
  if ([...holds.values()].some(({ verdict }) => verdict === "waiting")) return "waiting";
  if (progress.open > 0 || holds.size > 0) return "blocked";
  const isDone =
    focus === undefined ? plan.doubts.length === 0 : isAchieved(plan.tasks, progress, focus);
  return isDone ? "done" : "blocked";
}

/** Makes the first plan that has a done task with a stale proof ready again. */
function reopenFirstStale(
  planDecisions: readonly PlanDecision[],
  { constraints }: DecideOptions,
): void {
  for (const decided of planDecisions) {
    const { plan, progress } = decided;
    const stale = constraints?.(plan).stale;
    const task =
      stale && plan.tasks.find((each, index) => progress.states[index] === "done" && stale(each));
    if (!task) continue;
    decided.verdict = "ready";
    decided.step = { action: "verify", plan, task, urgency: URGENCY.verify, isRenewal: true };
    return;
  }
}

function decideStateFile(decided: PlanDecision, summary: StateSummary): PlanDecision {
  const { plan } = decided;
  const { verdict, action, task } = summary;
  if (verdict === null) {
    const message = `A ${plan.format?.name} file holds no tasks, so it cannot say whether work is done. Name the plan instead; "status" shows this file.`;
    const diagnostics = [
      ...decided.diagnostics,
      diagnostic("not-a-plan", "error", message, startOf(plan.path)),
    ];
    return { ...decided, summary, diagnostics };
  }
  const diagnostics = decided.diagnostics.concat(summary.faults ?? []);
  if (hasErrors(diagnostics)) return { ...decided, summary, diagnostics };
  const step = action === null ? null : { action, plan, task, urgency: URGENCY.other };
  return { ...decided, summary, verdict, step, diagnostics };
}

/** Picks the plan's best step, and notes the tasks that are held on the way. */
function pick(
  decided: PlanDecision,
  constraints: Constraints,
  assignee: string | undefined,
): NextStep | null {
  const { plan, progress, holds } = decided;
  let best: NextStep | null = null;
  let bestRank = 0;
  for (let index = 0; index < plan.tasks.length; index++) {
    const task = plan.tasks[index] as Task;
    const action = actionOn(task, index, progress, constraints);
    if (!action) continue;
    const hold = constraints.hold?.(task) ?? assignedElsewhere(plan, task, assignee);
    if (hold) {
      holds.set(index, hold);
      continue;
    }
    const urgency = urgencyOf(index, progress, action, constraints.own?.has(task.id) === true);
    const rank = progress.ranks[index] as number;
    const isBetter =
      !best || urgency < best.urgency || (urgency === best.urgency && rank < bestRank);
    if (!isBetter) continue;
    best = { action, plan, task, urgency };
    bestRank = rank;
  }
  return best;
}

type TaskAction = "work" | "verify";

/** What could be done with a task now, if nothing outside the plan holds it. */
function actionOn(
  task: Task,
  index: number,
  progress: Progress,
  { focus, unverified }: Constraints,
): TaskAction | undefined {
  if (progress.states[index] !== "done") return isWorkable(progress, index) ? "work" : undefined;
  if (focus !== undefined && !progress.graph.required[index]) return undefined;
  return unverified?.(task) ? "verify" : undefined;
}

function urgencyOf(index: number, progress: Progress, action: TaskAction, isOwn: boolean): number {
  if (action === "verify") return isOwn ? URGENCY.own : URGENCY.verify;
  // Work under a done task goes after all other work, and keeps its order among its like.
  const delay = progress.underDone[index] ? URGENCY.underDone : 0;
  if (isOwn) return URGENCY.own + delay;
  if (progress.states[index] === "in_progress") return URGENCY.resumed + delay;
  return (progress.underInProgress[index] ? URGENCY.underInProgress : URGENCY.other) + delay;
}

function assignedElsewhere(plan: Plan, task: Task, caller: string | undefined): Hold | undefined {
  if (caller === undefined || task.assignee === null) return undefined;
  const canonical = plan.canonicalName ?? String;
  if (canonical(task.assignee) === canonical(caller)) return undefined;
  return { verdict: "waiting", why: `is assigned to ${task.assignee}` };
}

/** The faults of the files themselves, whatever they would be asked. */
export function faultsOf(plans: readonly Plan[], { toleratesDoubts = false } = {}): Diagnostic[] {
  return diagnoseAll(plans, toleratesDoubts)
    .flatMap(({ diagnostics }) => diagnostics)
    .sort(byPlace);
}
