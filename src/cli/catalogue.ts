import type { Command, Group } from "./command.ts";

const FAMILIES: Readonly<Record<string, string>> = {
  loop: "Arm, disarm and show the stop hook's loop",
  queue: "Drive a phased queue",
  team: "Coordinate workers: paths, mail, questions, delegation",
};
const FIRST = {
  title: "Start here",
  names: ["init", "add", "next", "finish", "check-done", "run"],
};

/** A first word of the command line. */
export interface Entry {
  title: string;
  name: string;
  summary: string;
  /** By whole name: the command itself, or the members of its family. */
  commands: [string, Command][];
  isFamily: boolean;
}

/** Every command in the order of the help. The help, the completions and the reference page are made from this. */
export async function catalogueOf(groups: readonly Group[]): Promise<Entry[]> {
  const all = (await Promise.all(groups.map(({ load }) => load()))).flatMap((commands) =>
    Object.entries(commands),
  );
  const rest = groups.map(({ title, names }) => ({
    title,
    names: names.filter((name) => !FIRST.names.includes(name)),
  }));
  return [FIRST, ...rest].flatMap(({ title, names }) =>
    names.map((name) => {
      const commands = all.filter(([each]) => each.split(" ")[0] === name);
      return {
        title,
        name,
        summary: FAMILIES[name] ?? commands[0]?.[1].summary ?? "",
        commands,
        isFamily: name in FAMILIES,
      };
    }),
  );
}

export function usageOf(name: string, { operands }: Command): string {
  return `loopfile ${name} [flags]${operands ? ` ${operands}` : ""}`;
}
