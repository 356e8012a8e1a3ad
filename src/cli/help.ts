import { packageVersion } from "../system/package-files.ts";
import { COMMON_FLAGS, type Command } from "./command.ts";
import { type Piece, stderr, stdout } from "./terminal.ts";

type Groups = readonly { title: string; names: string[]; load(): Promise<Readonly<Record<string, Command>>> }[];

const FAMILIES: Readonly<Record<string, string>> = {
  loop: "Arm, disarm and show the stop hook's loop",
  queue: "Drive a phased queue",
  team: "Coordinate workers: paths, mail, questions, delegation",
};

function table(rows: readonly (readonly [string, string])[]): Piece[][] {
  const width = Math.max(...rows.map(([left]) => left.length));
  const indent = " ".repeat(width + 4);
  return rows.map(([left, right]) => ["  ", ["cyan", left.padEnd(width)], "  ", stdout.wrap(right, indent)]);
}

export function showVersion(): number {
  stdout.line(packageVersion());
  return 0;
}

export function showCommand(name: string, { summary, operands, flags, details, example }: Command): number {
  const rows = Object.entries({ ...flags, ...COMMON_FLAGS }).map(([flag, help]) => [`--${flag}`, help] as const);
  stdout.lines([
    [["bold", "Usage: "], `loopfile ${name} [flags]${operands ? ` ${operands}` : ""}`],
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
export async function showOverview(groups: Groups, family: string | undefined, isAsked: boolean): Promise<number> {
  const all = (await Promise.all(groups.map(({ load }) => load()))).flatMap((commands) => Object.entries(commands));
  const lines: Piece[][] = [[["bold", "Usage: "], `loopfile ${family ? `${family} ` : ""}COMMAND [flags]`], []];
  const members = all.filter(([name]) => name.startsWith(`${family} `));
  if (family) {
    const rows = table(members.map(([name, { summary }]) => [name.slice(family.length + 1), summary]));
    lines.push([`${FAMILIES[family]}.`], [], ...rows, []);
  } else {
    lines.push(["Says whether an agent loop's work is done and what is next, from files alone."], []);
    for (const title of new Set(groups.map((group) => group.title))) {
      const names = groups.flatMap((group) => (group.title === title ? group.names : []));
      const summaryOf = (name: string) => FAMILIES[name] ?? all.find(([each]) => each === name)?.[1].summary ?? "";
      lines.push([["bold", title]], ...table(names.map((name) => [name.padEnd(11), summaryOf(name)])), []);
    }
  }
  const example = members[0]?.[1].example ?? "loopfile next plan.md --prompt";
  lines.push([["bold", "Example"]], [`  ${example}`], [], ["Every command has --help and --json."]);
  (isAsked ? stdout : stderr).lines(lines);
  return isAsked ? 0 : 2;
}
