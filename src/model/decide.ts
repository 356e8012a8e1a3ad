import { byPlace, compareText, type Diagnostic, diagnostic, hasErrors, startOf } from "./diagnostic.ts";
import type { Plan, Standing, Task, Verdict } from "./plan.ts";
import { diagnose } from "./plan-rules.ts";
import { isWorkable, type Progress, progressOf } from "./progress.ts";

/** Something outside the plan that keeps a task from the caller. */
export interface Hold {
  verdict: "waiting" | "blocked";
  why: string;
}

/** What the runtime state knows about one plan, from the caller's side. */
export interface Facts {
  /** Ids of the tasks that the caller has a lease on. */
  own?: ReadonlySet<string>;
  hold?: (task: Task) => Hold | undefined;
  /** Whether a done task still has to prove it. */
  unverified?: (task: Task) => boolean;
}

export interface Question {
  now: number;
  /** Leaves out tasks that are assigned to anyone else. */
  assignee?: string | undefined;
  facts?: (plan: Plan) => Facts;
}

export interface Step {
  action: string;
  plan: Plan;
  /** Null when the action is on the plan itself. */
  task: Task | null;
  /** Smaller goes first, also across plans. */
  urgency: number;
}

export interface Judgement {
  plan: Plan;
  progress: Progress;
  verdict: Verdict;
  step: Step | null;
  /** Tasks that the plan would let begin, by index, and what keeps each from the caller. */
  holds: Map<number, Hold>;
  standing?: Standing;
  diagnostics: Diagnostic[];
}

export interface Decision {
  verdict: Verdict;
  step: Step | null;
  judgements: Judgement[];
  diagnostics: Diagnostic[];
}

const PRECEDENCE: readonly Verdict[] = ["invalid", "ready", "waiting", "blocked", "done"];
const URGENCY = { own: 0, verify: 1, resumed: 2, underInProgress: 3, other: 4, underDone: 5 };

/** The one decision function: is it done, and what is next? */
export function decide(plans: readonly Plan[], question: Question): Decision {
  const judgements = plans.toSorted((a, b) => compareText(a.path, b.path)).map((plan) => judge(plan, question));
  const verdict = PRECEDENCE.find((each) => judgements.some((judged) => judged.verdict === each)) ?? "invalid";
  let step: Step | null = null;
  for (const judged of verdict === "ready" ? judgements : []) {
    if (judged.step && (!step || judged.step.urgency < step.urgency)) step = judged.step;
  }
  return { verdict, step, judgements, diagnostics: judgements.flatMap((judged) => judged.diagnostics) };
}

function judge(plan: Plan, question: Question): Judgement {
  const progress = progressOf(plan.tasks);
  const diagnostics = diagnose(plan, progress).toSorted(byPlace);
  const judged: Judgement = { plan, progress, verdict: "invalid", step: null, holds: new Map(), diagnostics };
  if (hasErrors(diagnostics)) return judged;
  if (plan.standing) return judgeStateFile(judged, plan.standing(question.now));
  if (plan.status === "on-hold" || plan.status === "archived") return { ...judged, verdict: "blocked" };

  const step = pick(judged, question);
  if (step) return { ...judged, verdict: "ready", step };
  const holds = [...judged.holds.values()];
  if (holds.some((hold) => hold.verdict === "waiting")) return { ...judged, verdict: "waiting" };
  if (progress.open > 0 || holds.length > 0) return { ...judged, verdict: "blocked" };
  if (plan.status !== "active") return { ...judged, verdict: "done" };
  return { ...judged, verdict: "ready", step: { action: "close-plan", plan, task: null, urgency: URGENCY.other } };
}

function judgeStateFile(judged: Judgement, standing: Standing): Judgement {
  const { plan } = judged;
  const { verdict, action, task } = standing;
  if (verdict === null) {
    const message = `A ${plan.format} file holds no tasks, so it cannot say whether work is done. Name the plan instead; "status" shows this file.`;
    const diagnostics = [...judged.diagnostics, diagnostic("not-a-plan", "error", message, startOf(plan.path))];
    return { ...judged, standing, diagnostics };
  }
  const diagnostics = judged.diagnostics.concat(standing.fault ?? []);
  if (hasErrors(diagnostics)) return { ...judged, standing, diagnostics };
  const step = action === null ? null : { action, plan, task, urgency: URGENCY.other };
  return { ...judged, standing, verdict, step, diagnostics };
}

/** Picks the plan's best step, and notes the tasks that are held on the way. */
function pick({ plan, progress, holds }: Judgement, question: Question): Step | null {
  const facts = question.facts?.(plan) ?? {};
  const { states, ranks, underDone, underInProgress } = progress;
  let best: Step | null = null;
  let bestRank = 0;
  for (let index = 0; index < states.length; index++) {
    const task = plan.tasks[index] as Task;
    const verify = states[index] === "done" && facts.unverified?.(task) === true;
    if (!verify && !isWorkable(progress, index)) continue;
    const hold = facts.hold?.(task) ?? assignedElsewhere(plan, task, question.assignee);
    if (hold) {
      holds.set(index, hold);
      continue;
    }
    let urgency = underInProgress[index] ? URGENCY.underInProgress : URGENCY.other;
    if (states[index] === "in_progress") urgency = URGENCY.resumed;
    if (verify) urgency = URGENCY.verify;
    if (facts.own?.has(task.id)) urgency = URGENCY.own;
    if (underDone[index] && !verify) urgency += URGENCY.underDone;
    const rank = ranks[index] as number;
    if (best && (urgency > best.urgency || (urgency === best.urgency && rank >= bestRank))) continue;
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
export function faultsOf(plans: readonly Plan[]): Diagnostic[] {
  return plans.flatMap((plan) => diagnose(plan, progressOf(plan.tasks))).sort(byPlace);
}
