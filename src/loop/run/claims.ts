import { type Answer, loadedPlanOf } from "../../actions/ask.ts";
import { changeTask } from "../../actions/change.ts";
import { claimNext, renewLease } from "../../actions/claim.ts";
import { LoopfileError, requireValid } from "../../checker/base/errors.ts";
import type { NextStep } from "../../checker/model/decide.ts";
import { findAgain, knownTasksOf } from "../../checker/model/identity.ts";
import type { Task } from "../../checker/model/plan.ts";
import type { Call } from "../../store/call.ts";
import type { LoadedPlan } from "../../store/load.ts";
import { SharedState } from "../../store/shared-state.ts";
import type { TaskInHand } from "../../store/step-schema.ts";
import type { LoopScope } from "../situation.ts";

/** What a step of a run is about, in its plan as that was at the time: a task, or else the plan. */
export interface Subject {
  loaded: LoadedPlan;
  id: string;
  task: Task | null;
}

/** A task that a run holds the lease on. */
export interface Claim extends Subject {
  task: Task;
  /** For a claim that an earlier process made: the plan's tasks then, and its place among them. */
  remembered?: Pick<TaskInHand, "known" | "index"> | undefined;
}

const LONGEST_RENEWAL_INTERVAL_MS = 600_000;

/** Names a task among those of all plans, as `PLAN#ID`. */
export function keyOf({ loaded, id }: Pick<Subject, "loaded" | "id">): string {
  return `${loaded.key}#${id}`;
}

export function subjectOf(answer: Answer, step: NextStep): Subject {
  const id = step.task?.id ?? step.plan.id ?? "";
  return { loaded: loadedPlanOf(answer, step), id, task: step.task };
}

/** A claimed task in another copy of its plan, also where its text has gained a remark. */
export function findClaimed(claim: Claim, all: readonly LoadedPlan[]): Claim | undefined {
  const loaded = all.find(({ key }) => key === claim.loaded.key);
  if (!loaded) return undefined;
  const { known, index } = rememberedOf(claim);
  const task = loaded.plan.tasks[findAgain(known, loaded.plan)[index] ?? -1];
  return task && { loaded, id: task.id, task };
}

/** What it takes to find a claimed task again. */
export function rememberedOf({
  loaded,
  task,
  remembered,
}: Claim): Pick<TaskInHand, "known" | "index"> {
  return remembered ?? { known: knownTasksOf(loaded.plan), index: loaded.plan.tasks.indexOf(task) };
}

/** How often a lease of some length is renewed, both in milliseconds. */
export function renewalIntervalOf(lease: number): number {
  return Math.min(lease / 3, LONGEST_RENEWAL_INTERVAL_MS);
}

/** The leases of one loop. */
export class Claims {
  /** The task that the loop works on now. */
  current: Claim | undefined;
  readonly #held = new Map<string, Claim>();
  readonly #lease: number;

  constructor(lease: number) {
    this.#lease = lease;
  }

  /** Takes the next task. Gives it with the answer that chose it, or nothing when none is ready. */
  takeNext({
    paths,
    call,
  }: LoopScope): { claim: Claim; answer: Answer; step: NextStep } | undefined {
    const answer = claimNext(paths, call, this.#lease);
    const { step, diagnostics } = answer.decision;
    requireValid(diagnostics);
    if (!step?.task) return undefined;
    const claim = { ...subjectOf(answer, step), task: step.task };
    this.hold(claim);
    return { claim, answer, step };
  }

  hold(claim: Claim): void {
    this.current = claim;
    this.#held.set(keyOf(claim), claim);
  }

  renew(call: Call): void {
    if (this.current) renewLease(this.current.loaded, this.current.id, call, this.#lease);
  }

  giveBackCurrent(call: Call): void {
    const claim = this.current;
    if (!claim) return;
    this.current = undefined;
    this.#held.delete(keyOf(claim));
    giveBack(claim, call);
  }

  /** Ends the leases, and leaves the plans as they are. */
  endLeases(call: Call): void {
    for (const { loaded, id } of this.#held.values()) renewLease(loaded, id, call, 0);
    this.#held.clear();
    this.current = undefined;
  }

  /** So that a later run can take them. */
  giveBackAll(call: Call): void {
    this.giveBackCurrent(call);
    for (const claim of this.#held.values()) giveBack(claim, call);
    this.#held.clear();
  }
}

/** Gives a task back, if the caller still holds it. */
function giveBack({ loaded, id }: Claim, call: Call): void {
  try {
    const { leases } = new SharedState(loaded.project, call.remote).leases;
    const isHeld = leases.some(({ task, worker }) => task === id && worker === call.holder);
    if (isHeld) changeTask("release", id, loaded.path, call);
  } catch (error) {
    if (!(error instanceof LoopfileError)) throw error;
    // The plan cannot be changed, but the lease can still be ended.
    renewLease(loaded, id, call, 0);
  }
}
