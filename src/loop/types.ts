import type { Proposal } from "../actions/types.ts";
import type { Diagnostic } from "../checker/base/diagnostic.ts";
import type { QueueReport } from "../checker/formats/queue/report.ts";
import type { Verdict } from "../checker/model/plan.ts";
import type { Ending } from "../checker/model/state.ts";

export interface Usage {
  /** Where the host says. `input` includes what was read from a cache or written to it. */
  tokens?: { input: number; output: number } | undefined;
  /** In US dollars, where the host says. */
  cost?: number | undefined;
}

export type TaskOutcome = "done" | "open" | "blocked" | "cancelled" | "reopened";

/** What happened, without its time. */
export type Happening =
  | {
      type: "start";
      id: string;
      kind: "run" | "hook";
      paths: string[];
      agent?: string | undefined;
      owner?: string | undefined;
      cwd: string;
      resume: string;
    }
  | { type: "turn"; turn: number; task?: string | undefined; title: string }
  | ({ type: "turn-end"; turn: number; how: string; milliseconds: number; files: string[] } & Usage)
  | {
      type: "outcome";
      turn?: number | undefined;
      task?: string | undefined;
      outcome: TaskOutcome;
      checks?: "passed" | "failed" | "none" | undefined;
      message: string;
    }
  | { type: "wait"; turn: number; until: string; message: string }
  | { type: "note"; message: string }
  | { type: "end"; ending: string; reasons: string[]; warnings: string[] };

/** One line of a run's history. Later versions add types and keys. */
export type RunEvent = Happening & { version: 1; at: string };

/** What `run --json` prints. */
export interface RunSummary extends Usage {
  version: 1;
  /** The name of the run's history. */
  id: string;
  /** `error` reaches only `--on-end`: the run itself then throws. */
  ending: Ending | "interrupted" | "error";
  /** The plan's, as it is now. */
  verdict: Verdict;
  worker: string;
  iterations: number;
  finished: { id: string; title: string }[];
  /** What stopped the run, and what is stuck. */
  reasons: string[];
  /** What a person should know even if the plan is done: weakened tests, reworded tasks, accepted changes. */
  warnings: string[];
  diagnostics: Diagnostic[];
  milliseconds: number;
  /** The shell command that goes on from here. */
  resume: string;
  /** With `task`: its id. The ending `done` then speaks of that task alone. */
  task?: string;
  /** A plan that the agent has written, for a person to approve. */
  proposal?: Proposal;
  /** After a run on a queue: how that stands. At a gate, its `advice` has the commands to answer with. */
  queue?: QueueReport;
}

/** What the flags of `run` say. Durations are in milliseconds. */
export interface RunSettings {
  /** A host, such as `claude`. */
  agent?: string | undefined;
  /** With `agent`, further arguments for it. Otherwise the agent's program and its arguments. */
  command?: readonly string[] | undefined;
  /** Works only on the task with this id, and on what it needs. */
  task?: string | undefined;
  maxIterations?: number | undefined;
  nonStop?: boolean | undefined;
  commit?: boolean | undefined;
  setAside?: boolean | undefined;
  /** Works on this many tasks at once, each in a worktree. The next three go with it. */
  jobs?: number | undefined;
  setup?: string | undefined;
  unordered?: boolean | undefined;
  push?: boolean | undefined;
  /** The subject of a task's commit, with `{id}` and `{title}`. */
  subject?: string | undefined;
  accept?: readonly string[] | undefined;
  timeout?: number | undefined;
  idleTimeout?: number | undefined;
  checkTimeout?: number | undefined;
  lease?: number | undefined;
  maxWait?: number | undefined;
  backoff?: number | undefined;
  retryFor?: number | undefined;
  maxTime?: number | undefined;
  maxCost?: number | undefined;
  maxTokens?: number | undefined;
  /** A shell command that gets the summary as JSON on standard input. */
  onEnd?: string | undefined;
  /** Leaves out the defaults in `.loopfile/settings.json`. */
  noDefaults?: boolean | undefined;
}

export interface RunOptions extends RunSettings {
  signal?: AbortSignal | undefined;
  /** Takes each event as it is recorded. */
  onEvent?(event: RunEvent): void;
  /** Takes whole lines of what a plain command and the checks print. With `agent` or `jobs`, it is not called. */
  onOutput?(text: string): void;
  /** With `agent` or `jobs`: takes what the agent of a turn has begun to do. */
  onActivity?(text: string, turn: number): void;
}
