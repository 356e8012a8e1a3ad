import type { Diagnostic } from "../model/diagnostic.ts";
import type { Verdict } from "../model/plan.ts";

export const DEFAULT_MAX_ITERATIONS = 20;
export const MOST_IDLE_TURNS = 3;

/** Why a loop ends. */
export type Ending = "done" | "blocked" | "cap" | "idle" | "invalid";

/** What the files say after a turn. What the agent said is no part of it. */
export interface Situation {
  verdict: Verdict;
  /** Errors in the plan, and the ways in which it was weakened. */
  faults: readonly Diagnostic[];
  /** Tasks cancelled since the loop began. */
  cancelled: readonly Diagnostic[];
  /** Ids of actionable messages that the worker has not acknowledged. */
  mail: readonly string[];
}

export interface Budget {
  iteration: number;
  maxIterations: number;
  /** Turns in a row that changed nothing. */
  idleTurns: number;
}

export type Ruling = { next: "work" | "mend" | "mail" | "wait" } | { next: "stop"; ending: Ending };

/** Whether a loop goes on, and with what. The runner and the stop hook both ask here. */
export function rule(
  { verdict, faults, cancelled, mail }: Situation,
  { iteration, maxIterations, idleTurns }: Budget,
): Ruling {
  const spent = iteration >= maxIterations ? "cap" : idleTurns >= MOST_IDLE_TURNS ? "idle" : undefined;
  if (faults.length > 0 || verdict === "invalid") return spent ? { next: "stop", ending: "invalid" } : { next: "mend" };
  if (verdict === "ready") return spent ? { next: "stop", ending: spent } : { next: "work" };
  if (mail.length > 0 && !spent) return { next: "mail" };
  if (verdict === "waiting") return { next: "wait" };
  return { next: "stop", ending: verdict === "done" && cancelled.length === 0 ? "done" : "blocked" };
}

/** The idle counting of a worker loop: with work the count starts over; without, the worker may stop at the maximum. */
export function countIdle(
  idleCount: number,
  maxIdleChecks: number,
  hasWork: boolean,
): { idleCount: number; mayStop: boolean } {
  return hasWork
    ? { idleCount: 0, mayStop: false }
    : { idleCount: idleCount + 1, mayStop: idleCount + 1 >= maxIdleChecks };
}
