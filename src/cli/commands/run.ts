import { DEFAULT_MAX_ITERATIONS } from "../../loop/machine/policy.ts";
import { RUN_OPTION_LIST, type RunChoices, type RunOption } from "../../loop/run/option-table.ts";
import { withDefaults } from "../../loop/run/options.ts";
import { startRun } from "../../run.ts";
import { scopeOf, splitName } from "../../store/select.ts";
import { requireEveryPermission } from "../../system/permissions.ts";
import type { Arguments } from "../arguments.ts";
import type { Command } from "../command.ts";
import { conclude, resumeOf, watching } from "../render/summary.ts";
import { PATH, PLAN_FLAGS } from "../shared-syntax.ts";
import type { Flag, Flags } from "../syntax.ts";

/** `maxCost` is `--max-cost`. */
function flagNameOf(key: string): string {
  return key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}

function runFlags(): Flags {
  const flags: Record<string, Flag> = {};
  for (const { key, help, ...option } of RUN_OPTION_LIST)
    if (help !== undefined) flags[flagNameOf(key)] = { ...option, help };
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

async function run(args: Arguments): Promise<number> {
  requireEveryPermission();
  const { operands, call } = args;
  const given = choicesIn(args);
  // A task may be named as PATH#ID, and then says which project's defaults hold.
  const paths =
    given.task === undefined ? operands : splitName(given.task, operands[0], call).paths;
  const { project } = scopeOf(paths, call);
  const { quiet = false, maxIterations = DEFAULT_MAX_ITERATIONS } = withDefaults(given, project);
  const options = { ...given, ...watching(quiet, maxIterations) };
  const summary = await startRun(operands, call, options, resumeOf("run", args));
  return conclude(args, summary);
}

export const RUN: Record<string, Command> = {
  run: {
    summary: "Start a fresh agent for each task until the plan is done",
    operands: [PATH],
    trailingCommand: "optional",
    details:
      "On a queue file, it plans, carries out and archives each request, and stops where a person is needed. With --agent, what follows -- is passed on to it. A plain command gets the prompt on standard input, or in place of {prompt}, and exits 75 at a limit. Exits 0 when done, 1 at the cap or a budget, 2 for a bad plan or an agent that cannot run, 3 when blocked, and 4 after --max-wait.",
    flags: { ...runFlags(), ...PLAN_FLAGS },
    example: "loopfile run plan.md --agent claude --max-cost 20",
    run,
  },
};
