import { choose } from "../../checker/base/suggest.ts";
import { FORMAT_NAMES } from "../../checker/formats/registry.ts";
import { INSTALL_TARGETS } from "../../hosts/install/install.ts";
import { AGENT_NAMES } from "../../hosts/registry.ts";
import { LEVELS } from "../../serve/conformance/levels.ts";
import { schemaNames } from "../../system/package-files.ts";
import { catalogueOf, type Entry } from "../catalogue.ts";
import { COMMON_FLAGS, type Command, type Group, REPORTERS } from "../command.ts";
import { type Context, SCRIPTS } from "../render/completions.ts";
import { stdout } from "../terminal.ts";

const SHELLS = Object.keys(SCRIPTS) as (keyof typeof SCRIPTS)[];

export function completionFor(groups: readonly Group[]): Record<string, Command> {
  return {
    completion: {
      summary: "Print the completions for bash, zsh or fish",
      operands: "SHELL",
      details:
        'Load them from your shell\'s start-up file. In zsh that comes after compinit, and in fish it is "loopfile completion fish | source".',
      example: 'eval "$(loopfile completion bash)"',
      async run(args) {
        const script = SCRIPTS[choose("shell", args.operand(0), SHELLS)](
          contextsOf(await catalogueOf(groups)),
        );
        if (args.has("json")) stdout.json({ version: 1, script });
        else stdout.raw(script);
        return 0;
      },
    },
  };
}

function contextsOf(entries: readonly Entry[]): Context[] {
  const values: Record<string, readonly string[]> = {
    format: FORMAT_NAMES,
    agent: AGENT_NAMES,
    reporter: REPORTERS,
    level: LEVELS,
  };
  const operands: Record<string, readonly string[]> = {
    install: INSTALL_TARGETS,
    schema: schemaNames(),
    completion: SHELLS,
  };
  const commands = entries
    .flatMap(({ commands }) => commands)
    .map(([typed, command]) => ({
      typed,
      words: (operands[typed] ?? []).map((name) => ({ name, help: "" })),
      flags: Object.entries({ ...command.flags, ...COMMON_FLAGS }).map(([key, help]) => {
        const [name = "", placeholder] = key.split(" ");
        return { name, help, values: placeholder ? (values[name] ?? []) : undefined };
      }),
    }));
  const families = entries
    .filter(({ isFamily }) => isFamily)
    .map(({ name, commands }) => ({
      typed: name,
      words: commands.map(([whole, { summary }]) => ({
        name: whole.slice(name.length + 1),
        help: summary,
      })),
      flags: [],
    }));
  return [
    ...commands,
    ...families,
    { typed: "", words: entries.map(({ name, summary }) => ({ name, help: summary })), flags: [] },
  ];
}
