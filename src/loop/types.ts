import type { DryRun, Proposal, WorkFacts } from "../actions/types.ts";
import type { Diagnostic } from "../checker/base/diagnostic.ts";
import type { QueueReport } from "../checker/formats/queue/report.ts";
import type { Verdict } from "../checker/model/plan.ts";
import type { Ending } from "../checker/model/state.ts";
import type { Report, TaskData } from "../checker/report.ts";

export interface Usage {
  /** Where the host says. `input` includes what was read from a cache or written to it. */
  tokens?: { input: number; output: number } | undefined;
  /** In US dollars, where the host says. */
  cost?: number | undefined;
}

/** What a budget has counted for work that the agent gave no figure for. Null where there was no telling. */
export interface Uncounted {
  turns: number;
  cost?: number | null;
  tokens?: number | null;
}

/** What an agent that is a function gets for one turn. */
export interface AgentTurn {
  /** Null in a turn on mending the plan, on mail, or on writing a plan. */
  task: TaskData | null;
  prompt: string;
  /** The folder to work in. With `jobs`, it lies in the task's own worktree. */
  cwd: string;
  /** The variables that a command would get, for a process that the function starts. */
  env: Record<string, string>;
  /** Says that the turn has to end: at a time-out, at `maxTime`, or with the run's own signal. */
  signal: AbortSignal;
}

/** What such an agent may say of its turn. */
export interface AgentResult {
  /** In US dollars. */
  cost?: number | undefined;
  /** A number counts as input. */
  tokens?: number | { input: number; output: number } | undefined;
  /** Says that a usage limit kept it from its work. The run waits, and the task loses no try. */
  limit?: boolean | { resetAt?: Date | number | undefined; message?: string } | undefined;
  /** What it said, for the history. */
  output?: string | undefined;
}

// biome-ignore lint/suspicious/noConfusingVoidType: a function without a return statement has to fit
export type AgentFunction = (turn: AgentTurn) => Promise<AgentResult | void>;

export type TaskOutcome = "done" | "open" | "blocked" | "cancelled" | "reopened";

/** What happened, without its time. */
export type Happening =
  | {
      type: "start";
      id: string;
      kind: "run" | "hook" | "step";
      paths: string[];
      agent?: string | undefined;
      owner?: string | undefined;
      cwd: string;
      resume: string;
    }
  | {
      type: "turn";
      turn: number;
      task?: string | undefined;
      title: string;
      cap?: number | undefined;
    }
  | ({ type: "turn-end"; turn: number; how: string; milliseconds: number; files: string[] } & Usage)
  | {
      type: "outcome";
      turn?: number | undefined;
      task?: string | undefined;
      outcome: TaskOutcome;
      checks?: "passed" | "failed" | "none" | undefined;
      message: string;
    }
  | ({ type: "work"; task: string } & WorkFacts)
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
  /** With a budget. It is no part of `cost` and `tokens`. */
  uncounted?: Uncounted | undefined;
  /** With `task`: its id. The ending `done` then speaks of that task alone. */
  task?: string;
  /** A plan that the agent has written, for a person to approve. */
  proposal?: Proposal;
  /** With the plan of `init --from`: what its checks do now. */
  dryRun?: DryRun;
  /** After a run on a queue: how that stands. At a gate, its `advice` has the commands to answer with. */
  queue?: QueueReport;
}

/** What the flags of `run` say. Durations are in milliseconds. */
export interface RunSettings {
  /** A host, such as `claude`, or a function that takes each turn. */
  agent?: string | AgentFunction | undefined;
  /** With `agent`, further arguments for it. Otherwise the agent's program and its arguments. */
  command?: readonly string[] | undefined;
  /** Starts the host without its sandbox. */
  unconfined?: boolean | undefined;
  /** Works only on the task with this id, and on what it needs. */
  task?: string | undefined;
  /** Stops after this many turns. */
  maxIterations?: number | undefined;
  /** Blocks a task after this many turns that bring it no further. */
  tries?: number | undefined;
  /** A shell command that has to pass after a task's checks. It gets the task and its diff as JSON. */
  judge?: string | undefined;
  /** Goes on past a blocked task. */
  nonStop?: boolean | undefined;
  /** Commits each finished task. */
  commit?: boolean | undefined;
  /** Moves a blocked task's changes to a git ref. */
  setAside?: boolean | undefined;
  /** Works on this many tasks at once, each in a worktree. */
  jobs?: number | undefined;
  /** With `jobs`: a shell command that prepares each new worktree. */
  setup?: string | undefined;
  /** With `jobs`: does not keep the order of a plan that states no dependencies. */
  unordered?: boolean | undefined;
  /** With `jobs` and `remote`: shares the branch by pushing. */
  push?: boolean | undefined;
  /** The subject of a task's commit, with `{id}` and `{title}`. */
  subject?: string | undefined;
  /**
   * Accepts changes that an earlier loop made to the goal, such as `T-02:checks`. With `commit`, a
   * path allows the checks to need that file although no commit has it.
   */
  accept?: readonly string[] | undefined;
  /** Ends a turn after this long. */
  timeout?: number | undefined;
  /** Ends a turn that prints nothing for this long. */
  idleTimeout?: number | undefined;
  /** Ends a check after this long. */
  checkTimeout?: number | undefined;
  /** How long a task stays held if the run dies. */
  lease?: number | undefined;
  /** Waits this long for other workers. */
  maxWait?: number | undefined;
  /** The first pause after a limit or an outage. */
  backoff?: number | undefined;
  /** Waits this long for a limit or an outage to pass. */
  retryFor?: number | undefined;
  /** Stops after this long, also in a turn. */
  maxTime?: number | undefined;
  /** Stops once this many US dollars are spent. */
  maxCost?: number | undefined;
  /** Stops once this many tokens are used. */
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

/** The flags of `run` that `step` takes. */
export type StepSettings = Pick<
  RunSettings,
  | "task"
  | "maxIterations"
  | "tries"
  | "judge"
  | "accept"
  | "nonStop"
  | "commit"
  | "subject"
  | "setAside"
  | "checkTimeout"
  | "lease"
  | "onEnd"
  | "noDefaults"
>;

export type StepOptions = StepSettings & Pick<RunOptions, "signal" | "onEvent" | "onOutput">;

/** What `step --json` prints. Its verdict is `ready` for as long as the loop goes on. */
export interface Step extends Report {
  /** With the verdict `ready`: the prompt of the turn to take. `action` is `work`, `mend` or `mail`. */
  prompt?: string;
  /** With any other: how the loop has ended. */
  summary?: RunSummary;
}
