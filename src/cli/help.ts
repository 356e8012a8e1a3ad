import { packageVersion } from "../store/package-data.ts";
import { catalogueOf, type Entry } from "./catalogue.ts";
import type { Command, Group } from "./command.ts";
import { COMMON_FLAGS } from "./shared-syntax.ts";
import { commandUsage, type Flags, flagUsage } from "./syntax.ts";
import { type Piece, stderr, stdout } from "./terminal.ts";

interface Row {
  name: string;
  summary: string;
}

function widestName(rows: readonly Row[]): number {
  return Math.max(...rows.map(({ name }) => name.length));
}

function table(rows: readonly Row[], nameWidth = widestName(rows)): Piece[][] {
  const indent = " ".repeat(nameWidth + 4);
  return rows.map(({ name, summary }) => [
    "  ",
    ["cyan", name.padEnd(nameWidth)],
    "  ",
    stdout.wrap(summary, indent),
  ]);
}

function exampleLines(example: string): Piece[][] {
  return [[["bold", "Example"]], [`  ${example}`]];
}

export function showVersion(): number {
  stdout.line(packageVersion());
  return 0;
}

/** Flags without a group follow those that have one. */
function flagLines(flags: Flags): Piece[][] {
  const rows = Object.entries(flags).map(([name, flag]) => ({
    name: flagUsage(name, flag),
    summary: flag.help,
    group: flag.group,
  }));
  const groups = [...new Set(rows.flatMap(({ group }) => group ?? [])), undefined];
  return groups.flatMap((group): Piece[][] => [
    [["bold", group ?? (groups.length > 1 ? "Other flags" : "Flags")]],
    ...table(
      rows.filter((row) => row.group === group),
      widestName(rows),
    ),
    [],
  ]);
}

export function showCommand(name: string, command: Command): number {
  const { summary, details, example } = command;
  const flags: Flags = { ...command.flags, ...COMMON_FLAGS };
  stdout.lines([
    [["bold", "Usage: "], commandUsage(name, command)],
    [],
    [stdout.wrap(details ? `${summary}. ${details}` : `${summary}.`)],
    [],
    ...flagLines(flags),
    ...exampleLines(example),
  ]);
  return 0;
}

function familyLines({ name, summary, commands }: Entry): Piece[][] {
  return [
    [["bold", "Usage: "], `loopfile ${name} COMMAND [flags]`],
    [],
    [`${summary}.`],
    [],
    ...table(commands.map(({ lastWord, summary }) => ({ name: lastWord, summary }))),
    [],
    ...exampleLines(commands[0]?.example ?? ""),
  ];
}

function overviewLines(entries: readonly Entry[]): Piece[][] {
  const lines: Piece[][] = [
    [["bold", "Usage: "], "loopfile COMMAND [flags]"],
    [],
    ["Says whether an agent loop's work is done and what is next, from files alone."],
    [],
  ];
  for (const title of new Set(entries.map((entry) => entry.title))) {
    const section = entries.filter((entry) => entry.title === title);
    lines.push([["bold", title]], ...table(section, widestName(entries)), []);
  }
  return [...lines, ...exampleLines("loopfile next plan.md --prompt")];
}

/** Lists the commands, or those of one family such as `queue`. Unless help was asked for, that is exit 2. */
export async function showOverview(
  groups: readonly Group[],
  familyName: string | undefined,
  isAsked: boolean,
): Promise<number> {
  const entries = await catalogueOf(groups);
  const family = entries.find(({ name }) => name === familyName);
  const lines = family ? familyLines(family) : overviewLines(entries);
  const channel = isAsked ? stdout : stderr;
  channel.lines([...lines, [], ["Every command has --help and --json."]]);
  return isAsked ? 0 : 2;
}
