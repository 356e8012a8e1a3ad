import { listOf } from "../../checker/base/words.ts";
import { AGENT_NAMES } from "../../hosts/registry.ts";
import { DEFAULT_MAX_ITERATIONS } from "../../loop/policy.ts";
import { withDefaults } from "../../loop/run/options.ts";
import type { RunSettings } from "../../loop/types.ts";
import { startRun } from "../../run.ts";
import { scopeOf, splitName } from "../../store/select.ts";
import { type Arguments, type Command, PLAN_FLAGS } from "../command.ts";
import { conclude, resumeOf, watching } from "../render/summary.ts";

export const LOOP_FLAGS = {
  "max-iterations N": `Stop after this many turns (${DEFAULT_MAX_ITERATIONS})`,
  "accept NAME…": "Accept a change that an earlier loop made to the goal",
};

function settingsOf(args: Arguments): RunSettings {
  const flag = (name: string) => args.has(name) || undefined;
  return {
    agent: args.text("agent"),
    command: args.command,
    maxIterations: args.count("max-iterations"),
    nonStop: flag("non-stop"),
    commit: flag("commit"),
    setAside: flag("set-aside"),
    jobs: args.count("jobs"),
    ...args.texts("task", "setup", "subject"),
    unordered: flag("unordered"),
    push: flag("push"),
    accept: args.all("accept"),
    timeout: args.duration("timeout"),
    idleTimeout: args.duration("idle-timeout"),
    checkTimeout: args.duration("check-timeout"),
    lease: args.duration("lease"),
    maxWait: args.duration("max-wait", 0),
    backoff: args.duration("backoff", 0),
    retryFor: args.duration("retry-for", 0),
    maxTime: args.duration("max-time"),
    maxCost: args.amount("max-cost"),
    maxTokens: args.amount("max-tokens"),
    onEnd: args.text("on-end"),
    noDefaults: flag("no-defaults"),
  };
}

async function run(args: Arguments): Promise<number> {
  const { operands, call } = args;
  const settings = settingsOf(args);
  const named =
    settings.task === undefined ? operands : splitName(settings.task, operands[0], call).paths;
  const { quiet, maxIterations = DEFAULT_MAX_ITERATIONS } = withDefaults(
    settings,
    scopeOf(named, call).project,
  );
  const options = { ...settings, ...watching(args.has("quiet") || quiet === true, maxIterations) };
  return conclude(args, await startRun(operands, call, options, resumeOf("run", args)));
}

export const RUN: Record<string, Command> = {
  run: {
    summary: "Start a fresh agent for each task until the plan is done",
    operands: "[path] [-- COMMAND…]",
    details:
      "On a queue file, it plans, carries out and archives each request, and stops where a person is needed. With --agent, what follows -- is passed on to it. A plain command gets the prompt on standard input, or in place of {prompt}, and exits 75 at a limit. Exits 0 when done, 1 at the cap or a budget, 2 for a bad plan or an agent that cannot run, 3 when blocked, and 4 after --max-wait.",
    flags: {
      "agent NAME": listOf(AGENT_NAMES, "or"),
      "task ID": "Work only on this task and what it needs",
      ...LOOP_FLAGS,
      "non-stop": "Go on past a blocked task",
      commit: "Commit each finished task",
      "subject TEXT": "The subject of that commit ({id}: {title})",
      "jobs N": "Work on N tasks at once, each in a worktree, and commit them",
      "setup COMMAND": "With --jobs: prepare each new worktree",
      unordered: "With --jobs: do not keep a plan's own order",
      push: "With --jobs and --remote: share the branch by pushing",
      "set-aside": "Move a blocked task's changes to a git ref",
      "max-cost DOLLARS": "Start no turn once this much is spent",
      "max-tokens N": "Start no turn once this many are used",
      "max-time DURATION": "Stop after this long, also in a turn",
      "timeout DURATION": "End a turn after this long (1h with --agent)",
      "idle-timeout DURATION": "End a turn that prints nothing for this long",
      "check-timeout DURATION": "End a check after this long (10m)",
      "retry-for DURATION": "Wait this long for a limit to pass (12h with --agent)",
      "backoff DURATION": "First pause after a limit or an outage (2s)",
      "lease DURATION": "How long a task stays held if this run dies (30m)",
      "max-wait DURATION": "Wait this long for other workers (1h)",
      "on-end COMMAND": "Run this at the end, with the summary on standard input",
      quiet: "Show only outcomes",
      "no-defaults": "Leave out the defaults in .loopfile/settings.json",
      ...PLAN_FLAGS,
    },
    example: "loopfile run plan.md --agent claude --max-cost 20",
    run,
  },
};
