import type { Command, Group } from "./command.ts";

/** The summary of each first word that stands for several commands. */
const FAMILIES: Readonly<Record<string, string>> = {
  loop: "Arm, disarm and show the stop hook's loop",
  queue: "Drive a phased queue",
  team: "Coordinate workers: paths, mail, questions, delegation",
};
/** These are listed first, and not with their groups. */
const FIRST_SECTION = {
  title: "Start here",
  names: ["init", "add", "next", "finish", "check-done", "run"],
};

export interface NamedCommand extends Command {
  /** Such as `team send`. */
  name: string;
  /** Such as `send`. */
  lastWord: string;
}

/** A first word of the command line. */
export interface Entry {
  /** The heading that it is listed under. */
  title: string;
  name: string;
  summary: string;
  /** The command itself, or the members of its family. */
  commands: NamedCommand[];
  isFamily: boolean;
}

async function commandsOf(group: Group): Promise<NamedCommand[]> {
  return Object.entries(await group.load()).map(([name, command]) => ({
    ...command,
    name,
    lastWord: name.slice(name.indexOf(" ") + 1),
  }));
}

function entryOf(title: string, name: string, all: readonly NamedCommand[]): Entry {
  const commands = all.filter((each) => each.name === name || each.name.startsWith(`${name} `));
  const summary = FAMILIES[name] ?? commands[0]?.summary ?? "";
  return { title, name, summary, commands, isFamily: name in FAMILIES };
}

/** Every command in the order of the help. The help, the completions and the reference page are made from this. */
export async function catalogueOf(groups: readonly Group[]): Promise<Entry[]> {
  const loaded = (await Promise.all(groups.map(commandsOf))).flat();
  // Two groups may share a file.
  const all = [...new Map(loaded.map((command) => [command.name, command])).values()];
  const laterSections = groups.map(({ title, names }) => ({
    title,
    names: names.filter((name) => !FIRST_SECTION.names.includes(name)),
  }));
  return [FIRST_SECTION, ...laterSections].flatMap(({ title, names }) =>
    names.map((name) => entryOf(title, name, all)),
  );
}
