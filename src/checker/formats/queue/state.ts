import { timestamp } from "../../base/time.ts";
import { clip, oneLine, shellWord } from "../../base/words.ts";
import type { StateSummary } from "../../model/plan.ts";
import type { Mapping } from "../../syntax/data.ts";

export const PHASES = ["PLANNING", "APPROVAL", "EXECUTING", "RETRYING", "COMPLETE"] as const;
const MOST_RETRIES = 3;
export const DEFAULT_LOCK_MS = 10 * 60_000;

export type Phase = (typeof PHASES)[number];
/** The phase, with the two cases of no phase and of RETRYING told apart. */
export type Stage = Phase | "EMPTY" | "QUEUED" | "ESCALATED";

/** An entry keeps its unknown keys. */
export interface Entry extends Mapping {
  id: string;
  description: string;
}

export interface ActiveTask {
  id: string;
  description: string;
  phase: Phase;
  retries: number;
  revisions: number;
  feedback: string | null;
  outcome: string | null;
  manifest_path: string | null;
  manifest_format: string | null;
  log_path: string | null;
  /** Its unknown keys, which stay with it from the queue to its completed entry. */
  extra: Mapping;
}

export interface QueueState {
  active: ActiveTask | null;
  queue: readonly Entry[];
  completed: readonly Entry[];
  lock: { since: number; expires: number; token: string | null } | null;
  iteration: number;
}

/**
 * What there is to do at each stage. A stage with a question is a gate: only a person can pass it.
 */
const STAGES: Record<Stage, { action: string | null; say: string; answers: string[] }> = {
  EMPTY: { action: null, say: "The queue is empty.", answers: [] },
  QUEUED: { action: "dequeue", say: "Take the next task from the queue.", answers: ["dequeue"] },
  PLANNING: {
    action: "plan",
    say: "Write a plan for the task, then hand it in.",
    answers: ["planned --manifest FILE"],
  },
  APPROVAL: {
    action: null,
    say: "Read the plan, and decide whether it is to be carried out.",
    answers: ["approve", "reject --feedback TEXT", "skip"],
  },
  EXECUTING: {
    action: "execute",
    say: "Carry out the plan, then report.",
    answers: ["succeed", "fail --feedback TEXT"],
  },
  RETRYING: {
    action: "retry",
    say: "The last try failed. Read the log, try again, then report.",
    answers: ["succeed", "fail --feedback TEXT"],
  },
  ESCALATED: {
    action: null,
    say: `The work failed ${MOST_RETRIES} times. Decide whether to skip the failing part, finish by hand or give up.`,
    answers: ["skip-deliverable ID", "manual", "abort"],
  },
  COMPLETE: { action: "archive", say: "The task is complete. Archive it.", answers: ["archive"] },
};

export function stageOf({ active, queue }: QueueState): Stage {
  if (!active) return queue.length > 0 ? "QUEUED" : "EMPTY";
  return active.phase === "RETRYING" && active.retries >= MOST_RETRIES ? "ESCALATED" : active.phase;
}

export function isLocked({ lock }: QueueState, now: number): boolean {
  return lock !== null && now < lock.expires;
}

export function lockNotice({ iteration, lock }: QueueState): string {
  return `Iteration ${iteration} holds the lock until ${timestamp(lock?.expires ?? 0)}.`;
}

/** The verdict, action and advice for the holder of the lock, or for anyone when there is none. */
export function stepOf(
  state: QueueState,
  path: string,
  token?: string,
): Pick<StateSummary, "action" | "advice"> & { verdict: "ready" | "done" | "blocked" } {
  const stage = stageOf(state);
  const { action, say, answers } = STAGES[stage];
  const { active } = state;
  const flags = `--state ${shellWord(path)}${token ? ` --token ${token}` : ""}`;
  const beside = (file: string) =>
    /^(?:[~/\\]|\w:)/.test(file) ? file : path.replace(/[^\\/]*$/, "") + file;
  const advice = [
    ...(active ? [`Task ${active.id}: ${clip(oneLine(active.description), 2000)}`] : []),
    ...(active?.feedback ? [`Feedback: ${clip(oneLine(active.feedback), 2000)}`] : []),
    ...(active?.manifest_path ? [`Plan: ${beside(active.manifest_path)}`] : []),
    ...(active?.log_path && active.phase === "RETRYING" ? [`Log: ${beside(active.log_path)}`] : []),
    say,
    ...answers.map((answer) => `  loopfile queue event ${answer} ${flags}`),
  ];
  if (stage === "EMPTY") return { verdict: "done", action, advice };
  return { verdict: action ? "ready" : "blocked", action, advice };
}

export function viewOf(state: QueueState): string[] {
  const { active, queue, completed, iteration } = state;
  const line = ({ id, description }: Entry | ActiveTask) =>
    `${id}  ${clip(oneLine(description), 200)}`;
  return [
    active ? `Active: ${line(active)}` : "Active: none",
    active
      ? `  ${active.phase}, retries ${active.retries}/${MOST_RETRIES}, iteration ${iteration}`
      : `  iteration ${iteration}`,

    `Queue: ${queue.length || "empty"}`,
    ...queue.map((entry, nth) => `  ${nth + 1}. ${line(entry)}`),
    `Completed: ${completed.length || "none"}`,
    ...completed
      .slice(-5)
      .map((entry) => `  ${String(entry.status ?? "completed").padEnd(9)}  ${line(entry)}`),
  ];
}
