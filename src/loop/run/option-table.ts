import { listOf } from "../../checker/base/words.ts";
import { AGENT_NAMES } from "../../hosts/registry.ts";
import { DEFAULT_MAX_ITERATIONS, DEFAULT_TRIES } from "../machine/policy.ts";
import type { RunSettings } from "../types.ts";

/** The library's options, and those that only say how the command shows a run. */
export interface RunChoices extends RunSettings {
  quiet?: boolean | undefined;
  dryRun?: boolean | undefined;
}

export interface RunOption {
  kind: "switch" | "text" | "count" | "amount" | "duration";
  /** Whether it is a list. As a flag, it is given once for each item. */
  repeats?: boolean;
  /** Whether the flag of a count or a duration may be 0. */
  allowsZero?: boolean;
  /** Whether an amount in the settings has to be a whole number. */
  isWhole?: boolean;
  /** What the completions and an editor offer. */
  choices?: readonly string[];
  /** Whether the completions offer the ids of tasks. */
  isTaskId?: boolean;
  /** Stands for the flag's value in the help. Each kind has a usual one. */
  placeholder?: string;
  /** The help of its flag, which is named like `--max-cost`. Without this, it has no flag. */
  help?: string;
  /** Its description under `run` in the settings. Without this, the settings cannot hold it. */
  hint?: string;
  /** Whether `step` takes it too. */
  suitsStep?: boolean;
}

/** The entries that suit a type of value. */
type OptionFor<Value> = RunOption &
  (
    | (Value extends boolean ? { kind: "switch" } : never)
    | (Value extends string ? { kind: "text"; repeats?: false } : never)
    | (Value extends readonly string[] ? { kind: "text"; repeats: true } : never)
    | (Value extends number ? { kind: "count" | "amount" | "duration" } : never)
  );

/**
 * Every option of `run`. Its flags, the library's argument checks and the
 * settings' keys and schema are made from this. The compiler holds `RunSettings` to the same names
 * and types.
 */
export const RUN_OPTIONS = {
  agent: {
    kind: "text",
    placeholder: "NAME",
    choices: AGENT_NAMES,
    help: listOf(AGENT_NAMES, "or"),
    hint: `The host to start: ${listOf(AGENT_NAMES, "or")}.`,
  },
  command: {
    kind: "text",
    repeats: true,
    hint: "With agent, further arguments for it. Otherwise the agent's program and its arguments.",
  },
  // It has no hint: the settings are committed, and a repository must not lift its reader's sandbox.
  unconfined: { kind: "switch", help: "With --agent: do without the host's sandbox" },
  task: {
    kind: "text",
    suitsStep: true,
    placeholder: "ID",
    isTaskId: true,
    help: "Work only on this task and what it needs",
  },
  maxIterations: {
    kind: "count",
    suitsStep: true,
    help: `Stop after this many turns (${DEFAULT_MAX_ITERATIONS}, or ${DEFAULT_TRIES} for each open task)`,
    hint: "Stop after this many turns.",
  },
  tries: {
    kind: "count",
    suitsStep: true,
    help: `Block a task after this many turns that bring it no further (${DEFAULT_TRIES})`,
    hint: "Block a task after this many turns that bring it no further.",
  },
  judge: {
    kind: "text",
    suitsStep: true,
    placeholder: "COMMAND",
    help: "A second opinion on each task whose checks pass",
    hint: "A shell command that has to pass after a task's checks. It gets the task and its diff as JSON on standard input.",
  },
  accept: {
    kind: "text",
    suitsStep: true,
    repeats: true,
    placeholder: "NAME",
    help: "Accept a change to the goal, or a file that a commit lacks or holds",
  },
  nonStop: {
    kind: "switch",
    suitsStep: true,
    help: "Go on past a blocked task",
    hint: "Go on past a blocked task.",
  },
  commit: {
    kind: "switch",
    suitsStep: true,
    help: "Commit each finished task",
    hint: "Commit each finished task.",
  },
  subject: {
    kind: "text",
    suitsStep: true,
    help: "The subject of that commit ({id}: {title})",
    hint: "The subject of a task's commit, with {id} and {title}.",
  },
  jobs: {
    kind: "count",
    help: "Work on N tasks at once, each in a worktree, and commit them",
    hint: "Work on this many tasks at once, each in a worktree.",
  },
  setup: {
    kind: "text",
    placeholder: "COMMAND",
    help: "With --jobs: prepare each new worktree",
    hint: "With jobs: a shell command that prepares a new worktree.",
  },
  unordered: {
    kind: "switch",
    help: "With --jobs: do not keep a plan's own order",
    hint: "With jobs: do not keep the order of a plan that states no dependencies.",
  },
  push: { kind: "switch", help: "With --jobs and --remote: share the branch by pushing" },
  setAside: {
    kind: "switch",
    suitsStep: true,
    help: "Move a blocked task's changes to a git ref",
    hint: "Move a blocked task's changes to a git ref.",
  },
  maxCost: {
    kind: "amount",
    placeholder: "DOLLARS",
    help: "Stop once this much is spent",
    hint: "Stop once this many US dollars are spent.",
  },
  maxTokens: {
    kind: "amount",
    isWhole: true,
    help: "Stop once this many are used",
    hint: "Stop once this many tokens are used.",
  },
  maxTime: {
    kind: "duration",
    help: "Stop after this long, also in a turn",
    hint: "Stop after this long.",
  },
  timeout: {
    kind: "duration",
    help: "End a turn after this long (1h with --agent)",
    hint: "End a turn after this long.",
  },
  idleTimeout: {
    kind: "duration",
    help: "End a turn that prints nothing for this long",
    hint: "End a turn that prints nothing for this long.",
  },
  checkTimeout: {
    kind: "duration",
    suitsStep: true,
    help: "End a check after this long (10m)",
    hint: "End a check after this long.",
  },
  retryFor: {
    kind: "duration",
    allowsZero: true,
    help: "Wait this long for a limit to pass (12h with --agent)",
    hint: "Wait this long for a limit or an outage to pass.",
  },
  backoff: {
    kind: "duration",
    allowsZero: true,
    help: "First pause after a limit or an outage (2s)",
    hint: "The first pause after a limit or an outage.",
  },
  lease: {
    kind: "duration",
    suitsStep: true,
    help: "How long a task stays held if this run dies (30m)",
    hint: "How long a task stays held if the run dies.",
  },
  maxWait: {
    kind: "duration",
    allowsZero: true,
    help: "Wait this long for other workers (1h)",
    hint: "Wait this long for other workers.",
  },
  onEnd: {
    kind: "text",
    suitsStep: true,
    placeholder: "COMMAND",
    help: "Run this at the end, with the summary on standard input",
    hint: "A shell command that gets the summary as JSON on standard input.",
  },
  dryRun: { kind: "switch", help: "Only try the tasks' checks, and start no agent" },
  quiet: {
    kind: "switch",
    suitsStep: true,
    help: "Show only outcomes",
    hint: "Show only outcomes.",
  },
  noDefaults: {
    kind: "switch",
    suitsStep: true,
    help: "Leave out the defaults in .loopfile/settings.json",
  },
} satisfies { [Key in keyof RunChoices]-?: OptionFor<NonNullable<RunChoices[Key]>> };

/** The same as a list. */
export const RUN_OPTION_LIST: readonly (RunOption & { key: string })[] = Object.entries(
  RUN_OPTIONS,
).map(([key, option]) => ({ key, ...option }));

/** Those that the settings can hold. */
export const SETTABLE = RUN_OPTION_LIST.filter(({ hint }) => hint !== undefined);
