import { refused } from "../checker/base/errors.ts";
import { timestamp } from "../checker/base/time.ts";
import { listOf, slug } from "../checker/base/words.ts";
import {
  type ActiveTask,
  type Entry,
  type QueueState,
  type Stage,
  stageOf,
} from "../checker/formats/queue/state.ts";

export const EVENTS = [
  "dequeue",
  "planned",
  "revise",
  "approve",
  "reject",
  "skip",
  "succeed",
  "fail",
  "skip-deliverable",
  "manual",
  "abort",
  "archive",
] as const;
export type QueueEvent = (typeof EVENTS)[number];

const MOST_REVISIONS = 2;
const KEPT_COMPLETED = 10;

export interface EventContext {
  now: number;
  feedback?: string | undefined;
  /** The stored copy of a plan that is handed in. */
  manifest?: Pick<ActiveTask, "manifest_path" | "manifest_format"> | undefined;
  logPathOf(id: string): string;
}

type Move = (state: QueueState, task: ActiveTask, given: EventContext) => QueueState;

const update = (changes: (task: ActiveTask, given: EventContext) => Partial<ActiveTask>): Move => {
  return (state, task, given) => ({ ...state, active: { ...task, ...changes(task, given) } });
};

function dequeue(state: QueueState, given: EventContext): QueueState {
  const [next, ...queue] = state.queue;
  if (!next) return state;
  const { id, description, ...extra } = next;
  const blank = {
    retries: 0,
    revisions: 0,
    feedback: null,
    outcome: null,
    manifest_path: null,
    manifest_format: null,
  };
  const log_path = given.logPathOf(id);
  return {
    ...state,
    queue,
    active: { id, description, phase: "PLANNING", ...blank, extra, log_path },
  };
}

function complete(status: string | null): Move {
  return (state, { id, description, outcome, extra }, { now }) => {
    const ending = { status: status ?? outcome ?? "completed", completed_at: timestamp(now) };
    const entry: Entry = { id, description, ...extra, ...ending };
    return {
      ...state,
      active: null,
      completed: [...state.completed, entry].slice(-KEPT_COMPLETED),
    };
  };
}

/**
 * A reviewer may send a plan back twice. After that it goes on to the person, as soon as there is
 * one to show.
 */
const revise = update((task, { feedback, manifest }) => {
  const isAtLimit = task.revisions >= MOST_REVISIONS;
  const phase = isAtLimit && (manifest ?? task).manifest_path ? "APPROVAL" : "PLANNING";
  return {
    ...manifest,
    phase,
    revisions: task.revisions + (isAtLimit ? 0 : 1),
    feedback: feedback ?? task.feedback,
  };
});
const succeed = update(() => ({ phase: "COMPLETE" }));
const fail = update(({ retries }) => ({ phase: "RETRYING", retries: retries + 1 }));

/** The whole phase machine. An event that a stage does not list is illegal there. */
const TRANSITIONS: Record<Stage, Partial<Record<QueueEvent, Move>>> = {
  EMPTY: {},
  QUEUED: { dequeue: (state, _none, given) => dequeue(state, given) },
  PLANNING: {
    planned: update((_task, { manifest }) => ({ ...manifest, phase: "APPROVAL" })),
    revise,
  },
  APPROVAL: {
    revise,
    approve: update(() => ({ phase: "EXECUTING", feedback: null })),
    reject: update((_task, { feedback = null }) => ({ phase: "PLANNING", feedback, revisions: 0 })),
    skip: complete("skipped"),
  },
  EXECUTING: { succeed, fail },
  RETRYING: { succeed, fail },
  ESCALATED: {
    "skip-deliverable": update((task, { feedback }) => ({
      phase: "EXECUTING",
      retries: 0,
      feedback: feedback ?? task.feedback,
    })),
    manual: update(() => ({ phase: "COMPLETE", outcome: "manual" })),
    abort: complete("aborted"),
  },
  COMPLETE: { archive: (state, task, given) => dequeue(complete(null)(state, task, given), given) },
};

export function requireLegal(state: QueueState, event: QueueEvent): Move {
  const stage = stageOf(state);
  const move = TRANSITIONS[stage][event];
  if (move) return move;
  const legal = Object.keys(TRANSITIONS[stage]);
  const advice =
    legal.length > 0 ? `Legal now: ${listOf(legal, "or")}.` : 'No event is: use "queue add".';
  throw refused("illegal-move", `"${event}" is not legal ${describeStage(state)}. ${advice}`);
}

function describeStage(state: QueueState): string {
  if (!state.active) return "without an active task";
  const { phase, retries } = state.active;
  return stageOf(state) === "ESCALATED" ? `in ${phase} after ${retries} failures` : `in ${phase}`;
}

export function transition(state: QueueState, event: QueueEvent, given: EventContext): QueueState {
  return requireLegal(state, event)(state, state.active as ActiveTask, given);
}

export function idsOf({ active, queue, completed }: QueueState): string[] {
  return [...(active ? [active] : []), ...queue, ...completed].map(({ id }) => id);
}

/** Queues a task, which becomes active at once when nothing is ahead of it. */
export function enqueue(
  state: QueueState,
  description: string,
  given: EventContext,
  isTaken: (id: string) => boolean,
): { state: QueueState; id: string } {
  const stamp = new Date(given.now)
    .toISOString()
    .slice(0, 19)
    .replace(/[-:]/g, "")
    .replace("T", "-");
  const stem = `${stamp}-${slug(description, 4) || "task"}`;
  const used = new Set(idsOf(state));
  let id = stem;
  for (let nth = 2; used.has(id) || isTaken(id); nth++) id = `${stem}-${nth}`;
  const queued = { ...state, queue: [...state.queue, { id, description }] };
  return {
    id,
    state: stageOf(state) === "EMPTY" ? { ...dequeue(queued, given), queue: state.queue } : queued,
  };
}
