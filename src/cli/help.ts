import { packageVersion } from "../system/package-files.ts";
import { catalogueOf, usageOf } from "./catalogue.ts";
import { COMMON_FLAGS, type Command, type Group } from "./command.ts";
import { type Piece, stderr, stdout } from "./terminal.ts";

function table(rows: readonly (readonly [string, string])[]): Piece[][] {
  const width = Math.max(...rows.map(([left]) => left.length));
  const indent = " ".repeat(width + 4);
  return rows.map(([left, right]) => [
    "  ",
    ["cyan", left.padEnd(width)],
    "  ",
    stdout.wrap(right, indent),
  ]);
}

export function showVersion(): number {
  stdout.line(packageVersion());
  return 0;
}

export function showCommand(name: string, command: Command): number {
  const { summary, flags, details, example } = command;
  const rows = Object.entries({ ...flags, ...COMMON_FLAGS }).map(
    ([flag, help]) => [`--${flag}`, help] as const,
  );
  stdout.lines([
    [["bold", "Usage: "], usageOf(name, command)],
    [],
    [stdout.wrap(`${summary}.${details ? ` ${details}` : ""}`)],
    [],
    [["bold", "Flags"]],
    ...table(rows),
    [],
    [["bold", "Example"]],
    [`  ${example}`],
  ]);
  return 0;
}

/** Lists the commands, or those of one family such as `queue`. Unless help was asked for, that is exit 2. */
export async function showOverview(
  groups: readonly Group[],
  family: string | undefined,
  isAsked: boolean,
): Promise<number> {
  const entries = await catalogueOf(groups);
  const lines: Piece[][] = [
    [["bold", "Usage: "], `loopfile ${family ? `${family} ` : ""}COMMAND [flags]`],
    [],
  ];
  const own = entries.find(({ name }) => name === family);
  if (own) {
    const rows = table(
      own.commands.map(([name, { summary }]) => [name.slice(own.name.length + 1), summary]),
    );
    lines.push([`${own.summary}.`], [], ...rows, []);
  } else {
    lines.push(
      ["Says whether an agent loop's work is done and what is next, from files alone."],
      [],
    );
    const rows = table(entries.map(({ name, summary }) => [name, summary]));
    for (const title of new Set(entries.map((entry) => entry.title)))
      lines.push([["bold", title]], ...rows.filter((_, nth) => entries[nth]?.title === title), []);
  }
  const example = own?.commands[0]?.[1].example ?? "loopfile next plan.md --prompt";
  lines.push([["bold", "Example"]], [`  ${example}`], [], ["Every command has --help and --json."]);
  (isAsked ? stdout : stderr).lines(lines);
  return isAsked ? 0 : 2;
}
