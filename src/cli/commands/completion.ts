import { choose } from "../../checker/base/suggest.ts";
import { catalogueOf, type Entry, type NamedCommand } from "../catalogue.ts";
import type { Command, Group } from "../command.ts";
import { type Context, SCRIPTS } from "../render/completions.ts";
import { COMMON_FLAGS } from "../shared-syntax.ts";
import type { Flags } from "../syntax.ts";
import { stdout } from "../terminal.ts";

const SHELLS = Object.keys(SCRIPTS) as (keyof typeof SCRIPTS)[];

export function completionFor(groups: readonly Group[]): Record<string, Command> {
  return {
    completion: {
      summary: "Print the completions for bash, zsh or fish",
      operands: [{ name: "SHELL", choices: SHELLS }],
      details:
        'Load them from your shell\'s start-up file. In zsh that comes after compinit, and in fish it is "loopfile completion fish | source".',
      example: 'eval "$(loopfile completion bash)"',
      async run(args) {
        const shell = choose("shell", args.operand(0), SHELLS);
        const script = SCRIPTS[shell](contextsOf(await catalogueOf(groups)));
        if (args.has("json")) stdout.json({ version: 1, script });
        else stdout.raw(script);
        return 0;
      },
    },
  };
}

function afterCommand(command: NamedCommand): Context {
  const flags: Flags = { ...command.flags, ...COMMON_FLAGS };
  const firstOperands = command.operands?.[0]?.choices ?? [];
  return {
    typed: command.name,
    words: firstOperands.map((name) => ({ name, help: "" })),
    flags: Object.entries(flags).map(([name, { kind, help, choices = [] }]) => ({
      name,
      help,
      values: kind === "switch" ? undefined : choices,
    })),
  };
}

function afterFamily({ name, commands }: Entry): Context {
  const words = commands.map(({ lastWord, summary }) => ({ name: lastWord, help: summary }));
  return { typed: name, words, flags: [] };
}

/** The longest beginnings come first, since a shell takes the first that matches. */
function contextsOf(entries: readonly Entry[]): Context[] {
  const firstWords = entries.map(({ name, summary }) => ({ name, help: summary }));
  return [
    ...entries.flatMap(({ commands }) => commands).map(afterCommand),
    ...entries.filter(({ isFamily }) => isFamily).map(afterFamily),
    { typed: "", words: firstWords, flags: [] },
  ];
}
