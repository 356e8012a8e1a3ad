import { ask } from "../../actions/ask.ts";
import { usage } from "../../checker/base/errors.ts";
import { addToList } from "../../checker/base/lists.ts";
import { choose } from "../../checker/base/suggest.ts";
import { listOf, oneLine } from "../../checker/base/words.ts";
import type { Arguments } from "../arguments.ts";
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
      operands: [{ name: "SHELL", choices: SHELLS, optional: true }],
      flags: {
        ids: {
          kind: "switch",
          help: "Print the ids of the plan's tasks, as the completions ask for them",
        },
      },
      details:
        'Load them from your shell\'s start-up file. In zsh that comes after compinit, and in fish it is "loopfile completion fish | source".',
      example: 'eval "$(loopfile completion bash)"',
      async run(args) {
        if (args.has("ids")) return printIds(args);
        const [name] = args.operands;
        if (name === undefined) throw usage(`The shell is missing. Name ${listOf(SHELLS, "or")}.`);
        const shell = choose("shell", name, SHELLS);
        const script = SCRIPTS[shell](contextsOf(await catalogueOf(groups)));
        if (args.has("json")) stdout.json({ version: 1, script });
        else stdout.raw(script);
        return 0;
      },
    },
  };
}

/** An id that several plans have goes by `PATH#ID`. A key press must not wait for a remote, or print an error. */
function printIds(args: Arguments): number {
  const { loaded } = ask([], { ...args.call, remote: undefined });
  const pathsById = new Map<string, string[]>();
  for (const { plan, path } of loaded)
    for (const { id } of plan.tasks) addToList(pathsById, id, path);
  const ids = [...pathsById].flatMap(([id, paths]) =>
    paths.length > 1 ? paths.map((path) => `${path}#${id}`) : id,
  );
  if (args.has("json")) stdout.json({ version: 1, ids });
  else stdout.lines(ids.filter((id) => id === oneLine(id)).map((id) => [id]));
  return 0;
}

function afterCommand(command: NamedCommand): Context {
  const flags: Flags = { ...command.flags, ...COMMON_FLAGS };
  const firstOperands = command.operands?.[0]?.choices ?? [];
  return {
    typed: command.name,
    words: firstOperands.map((name) => ({ name, help: "" })),
    startsWithTaskId: command.operands?.[0]?.isTaskId,
    flags: Object.entries(flags).map(([name, { kind, help, choices = [], isTaskId }]) => ({
      name,
      help,
      isTaskId,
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
