export const STATES = ["todo", "in_progress", "blocked", "done", "cancelled"] as const;

/** `todo`, `in_progress` and `blocked` are open; `done` and `cancelled` are closed. */
export type State = (typeof STATES)[number];

export const STATUS_WORDS: Readonly<Record<State, readonly string[]>> = {
  todo: ["todo", "to do", "pending", "not started", "open", "backlog", "failing"],
  in_progress: ["in progress", "progress", "doing", "partial"],
  blocked: ["blocked", "wait", "waiting", "deferred", "review", "ready for qa"],
  done: ["done", "completed", "complete", "finished", "passed", "passing"],
  cancelled: ["cancel", "cancelled", "canceled", "skipped"],
};

const STATE_BY_WORD = new Map(
  STATES.flatMap((state) => STATUS_WORDS[state].map((word) => [word, state] as const)),
);

export function normalWord(word: string): string {
  return word.trim().toLowerCase().replace(/[-_]/g, " ");
}

export function stateOfWord(word: string): State | undefined {
  return STATE_BY_WORD.get(word) ?? STATE_BY_WORD.get(normalWord(word));
}

export function isClosed(state: State): boolean {
  return state === "done" || state === "cancelled";
}

/** Why a loop has ended. */
export type Ending =
  | "done"
  | "blocked"
  | "cap"
  | "idle"
  | "invalid"
  | "waiting"
  | "agent-failed"
  | "no-work"
  | "stopped"
  | "budget";
