import {
  byPlace,
  compareText,
  type Diagnostic,
  diagnostic,
  hasErrors,
  startOf,
} from "../base/diagnostic.ts";
import type { Plan, StateSummary, Task, Verdict } from "./plan.ts";
import { diagnose } from "./plan-rules.ts";
import { isAchieved, isWorkable, type Progress, progressOf, progressTowards } from "./progress.ts";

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
  /** Whether a done task's proof is older than the code. It is asked only when nothing else is left. */
  stale?: (task: Task) => boolean;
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
  const planDecisions = diagnoseAll(plans.toSorted((a, b) => compareText(a.path, b.path))).map(
    (each) => decidePlan(each, options),
  );
  if (planDecisions.every(({ verdict }) => verdict === "done"))
    planDecisions.some((each) => findStale(each, options));
  const verdict =
    PRECEDENCE.find((each) => planDecisions.some((decided) => decided.verdict === each)) ??
    "invalid";
  let step: NextStep | null = null;
  for (const decided of verdict === "ready" ? planDecisions : []) {
    if (decided.step && (!step || decided.step.urgency < step.urgency)) step = decided.step;
  }
  return {
    verdict,
    step,
    planDecisions,
    diagnostics: planDecisions.flatMap((decided) => decided.diagnostics),
  };
}

/** A doubt is an error only when no plan has open work. */
function diagnoseAll(plans: readonly Plan[], toleratesDoubts = false) {
  const all = plans.map((plan) => ({ plan, progress: progressOf(plan.tasks) }));
  const isLast = !toleratesDoubts && all.every(({ progress }) => progress.open === 0);
  return all.map((each) => ({
    ...each,
    diagnostics: diagnose(each.plan, each.progress, isLast).toSorted(byPlace),
  }));
}

function decidePlan(
  diagnosed: ReturnType<typeof diagnoseAll>[number],
  options: DecideOptions,
): PlanDecision {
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
  if (plan.status === "on-hold" || plan.status === "archived" || focus === -1)
    return { ...decided, verdict: "blocked" };

  const step = pick(decided, constraints, options.assignee);
  if (step) return { ...decided, verdict: "ready", step };
  const holds = [...decided.holds.values()];
  if (holds.some((hold) => hold.verdict === "waiting")) return { ...decided, verdict: "waiting" };
  if (focus !== undefined)
    return {
      ...decided,
      verdict:
        progress.open + holds.length === 0 && isAchieved(plan.tasks, progress, focus)
          ? "done"
          : "blocked",
    };
  if (progress.open + holds.length + plan.doubts.length > 0)
    return { ...decided, verdict: "blocked" };
  if (plan.status !== "active") return { ...decided, verdict: "done" };
  return {
    ...decided,
    verdict: "ready",
    step: { action: "close-plan", plan, task: null, urgency: URGENCY.other },
  };
}

/** Makes a plan that would be done ready again, if it has a task whose proof is stale. Gives whether it has. */
function findStale(decided: PlanDecision, { constraints }: DecideOptions): boolean {
  const { plan, progress } = decided;
  const stale = constraints?.(plan).stale;
  const task =
    stale && plan.tasks.find((each, index) => progress.states[index] === "done" && stale(each));
  if (!task) return false;
  decided.verdict = "ready";
  decided.step = { action: "verify", plan, task, urgency: URGENCY.verify, isRenewal: true };
  return true;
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
  { plan, progress, holds }: PlanDecision,
  constraints: Constraints,
  assignee: string | undefined,
): NextStep | null {
  const { graph, states, ranks, underDone, underInProgress } = progress;
  let best: NextStep | null = null;
  let bestRank = 0;
  for (let index = 0; index < states.length; index++) {
    const task = plan.tasks[index] as Task;
    if (constraints.focus !== undefined && !graph.required[index]) continue;
    const verify = states[index] === "done" && constraints.unverified?.(task) === true;
    if (!verify && !isWorkable(progress, index)) continue;
    const hold = constraints.hold?.(task) ?? assignedElsewhere(plan, task, assignee);
    if (hold) {
      holds.set(index, hold);
      continue;
    }
    let urgency = underInProgress[index] ? URGENCY.underInProgress : URGENCY.other;
    if (states[index] === "in_progress") urgency = URGENCY.resumed;
    if (verify) urgency = URGENCY.verify;
    if (constraints.own?.has(task.id)) urgency = URGENCY.own;
    if (underDone[index] && !verify) urgency += URGENCY.underDone;
    const rank = ranks[index] as number;
    if (best && (urgency > best.urgency || (urgency === best.urgency && rank >= bestRank)))
      continue;
    best = { action: verify ? "verify" : "work", plan, task, urgency };
    bestRank = rank;
  }
  return best;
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
