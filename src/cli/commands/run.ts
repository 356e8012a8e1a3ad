import { dryRun } from "../../actions/dry-run.ts";
import { RUN_OPTION_LIST, type RunChoices, type RunOption } from "../../loop/run/option-table.ts";
import { withDefaults } from "../../loop/run/options.ts";
import { takeStep } from "../../loop/step/step.ts";
import { startRun } from "../../run.ts";
import { scopeOf, splitName } from "../../store/select.ts";
import { attempt } from "../../system/files.ts";
import { requireEveryPermission } from "../../system/permissions.ts";
import type { Arguments } from "../arguments.ts";
import type { Command } from "../command.ts";
import { dryRunLines } from "../render/dry-run.ts";
import { conclude, resumeOf, summaryLines, watching } from "../render/summary.ts";
import { NEXT_EXITS } from "../render/verdict.ts";
import { PATH, PLAN_FLAGS } from "../shared-syntax.ts";
import { interruption, watchSignals } from "../signals.ts";
import type { Flag, Flags } from "../syntax.ts";
import { stderr, stdout } from "../terminal.ts";

/** `maxCost` is `--max-cost`. */
function flagNameOf(key: string): string {
  return key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}

/** The headings of the help, with the flags that most runs need first. */
const GROUPS: Record<string, readonly (keyof RunChoices)[]> = {
  "What to run": ["agent", "unconfined", "task", "dryRun", "noDefaults"],
  "When a task fails": ["tries", "nonStop", "judge", "accept"],
  Git: ["commit", "subject", "setAside"],
  Budgets: ["maxIterations", "maxCost", "maxTokens", "maxTime"],
  "Time-outs": ["timeout", "idleTimeout", "checkTimeout", "retryFor", "backoff"],
  Output: ["quiet", "onEnd"],
  "In parallel": ["jobs", "setup", "unordered", "lease", "maxWait", "push"],
};

function flagsOf(options: typeof RUN_OPTION_LIST): Flags {
  const flags: Record<string, Flag> = {};
  for (const [group, keys] of Object.entries(GROUPS)) {
    for (const { key, help, ...option } of options)
      if (help !== undefined && keys.includes(key as keyof RunChoices))
        flags[flagNameOf(key)] = { ...option, help, group };
  }
  return flags;
}

/** Nothing for a flag that is not given, so that the project's default holds. */
function valueOfFlag(args: Arguments, name: string, { kind, repeats }: RunOption) {
  if (!args.has(name)) return undefined;
  if (kind === "switch") return true;
  if (kind === "text") return repeats ? args.all(name) : args.text(name);
  return args.number(name);
}

function choicesIn(args: Arguments): RunChoices {
  const values = RUN_OPTION_LIST.map((option) => [
    option.key,
    valueOfFlag(args, flagNameOf(option.key), option),
  ]);
  return { ...Object.fromEntries(values), command: args.command };
}

/** The flags over the project's defaults. A task may be named as PATH#ID, and then says which project's. */
function settingsOf({ operands, call }: Arguments, given: RunChoices): RunChoices {
  const paths =
    given.task === undefined ? operands : splitName(given.task, operands[0], call).paths;
  return withDefaults(given, scopeOf(paths, call).project);
}

async function run(args: Arguments): Promise<number> {
  requireEveryPermission();
  const given = choicesIn(args);
  const { quiet = false, maxIterations, checkTimeout } = settingsOf(args, given);
  if (given.dryRun) return showDryRun(args, { task: given.task, timeout: checkTimeout });
  const options = { ...given, ...watching(quiet, maxIterations) };
  const summary = await startRun(args.operands, args.call, options, resumeOf("run", args));
  return conclude(args, summary);
}

async function showDryRun(args: Arguments, options: Parameters<typeof dryRun>[2]): Promise<number> {
  const tried = await dryRun(args.operands, args.call, { ...options, signal: watchSignals() });
  if (args.has("json")) stdout.json(tried);
  else stdout.lines([...dryRunLines(tried), [["dim", "No agent was started."]]]);
  return tried.isReady ? 0 : 1;
}

/** Standard output is the prompt, so all else goes to standard error. */
async function step(args: Arguments): Promise<number> {
  requireEveryPermission();
  const given = choicesIn(args);
  // The agent may have broken the plan or the settings, which the step itself then says.
  const quiet = attempt(() => settingsOf(args, given).quiet) ?? given.quiet ?? false;
  const options = { ...given, ...watching(quiet, undefined) };
  const result = await takeStep(args.operands, args.call, options, resumeOf("step", args));
  if (args.has("json")) stdout.json(result);
  else if (result.summary) stderr.lines(summaryLines(result.summary));
  else stdout.line(result.prompt?.trimEnd() ?? "");
  const isInterrupted = result.summary?.ending === "interrupted";
  return (isInterrupted && interruption.code) || NEXT_EXITS[result.verdict];
}

export const RUN: Record<string, Command> = {
  run: {
    summary: "Start a fresh agent for each task until the plan is done",
    operands: [PATH],
    trailingCommand: "optional",
    details:
      'On a queue file, it plans, carries out and archives each request, and stops where a person is needed. With --agent, what follows -- is passed on to it. A plain command gets the prompt on standard input, or in place of {prompt}, and exits 75 at a limit. Exits 0 when done, 1 at the cap, at a budget or after "loop stop", 2 for a bad plan or an agent that cannot run, 3 when blocked, and 4 after --max-wait.',
    flags: { ...flagsOf(RUN_OPTION_LIST), ...PLAN_FLAGS },
    example: "loopfile run plan.md --agent claude --max-cost 20",
    run,
  },
  step: {
    summary: "Review the agent's last turn, and print its next prompt",
    operands: [PATH],
    details:
      "This is run for a loop of your own, with the same checks, guard, tries and history. Exits 0 with a turn to take, 1 when done, 2 for a bad plan, 3 when blocked or at the cap, and 4 when other workers hold the rest.",
    flags: { ...flagsOf(RUN_OPTION_LIST.filter(({ suitsStep }) => suitsStep)), ...PLAN_FLAGS },
    example: 'while prompt=$(loopfile step plan.md); do my-agent "$prompt"; done',
    run: step,
  },
};
