// How a host is started: with the user's own permissions where they have chosen any, and in its sandbox.

/** What is known when a run begins. */
export interface StartRequest {
  /** What the user gave after `--`. */
  given: readonly string[];
  cwd: string;
  isUnconfined: boolean;
}

/** It is made once for a run, so that an agent cannot widen its next turn by editing settings. */
export interface Starter {
  /** What the agent may do, as a sentence. */
  permissions: string;
  isSandboxed: boolean;
  start(turn: TurnSetup): HostStart;
}

export interface TurnSetup {
  cwd: string;
  /** Folders beside the working one that `finish` writes to. */
  writable: readonly string[];
  /** A temporary folder that lasts as long as the run. A sandbox has to let the agent write there. */
  scratch: string;
  /** The agent's PATH. */
  path: string;
  usageFile: string;
  hasBudget: boolean;
  /** In US dollars, with `--max-cost`: the most that this turn may cost. */
  costLeft: number | undefined;
}

export interface HostStart {
  /** The user's own are among them. The prompt goes on standard input. */
  args: string[];
  env?: Record<string, string>;
  /** Called once the host has ended. */
  tidyUp?(): void;
}

/** The sentence for `Starter.permissions`. `ownChoice` names where the user has chosen permissions. */
export function permissionsInWords(
  host: string,
  ownChoice: string | undefined,
  isSandboxed: boolean,
): string {
  if (ownChoice)
    return `${host} may do what ${ownChoice} allows, ${isSandboxed ? "in" : "without"} its sandbox.`;
  return isSandboxed
    ? `${host} may run any command, and write only to the project and a temporary folder.`
    : `${host} may run any command, and write wherever you can.`;
}

/** The first of some flags that the user has given, with or without a value. */
export function givenFlag(given: readonly string[], flags: readonly string[]): string | undefined {
  return flags.find((flag) => given.some((word) => word === flag || valueIn(word, flag)));
}

/** The value of `--flag=VALUE` or `-fVALUE`. */
function valueIn(word: string, flag: string): string | undefined {
  if (word.startsWith(`${flag}=`)) return word.slice(flag.length + 1);
  const isShort = !flag.startsWith("--");
  return isShort && word !== flag && word.startsWith(flag) ? word.slice(flag.length) : undefined;
}

/** Every value that the user has given to one of some flags. */
export function givenValues(given: readonly string[], flags: readonly string[]): string[] {
  return given.flatMap((word, nth) => {
    if (flags.includes(word)) return given[nth + 1] ?? [];
    return flags.flatMap((flag) => valueIn(word, flag) ?? []);
  });
}

/** Our default `words`, or none if the user has given one of `flags`. */
export function unlessGiven(
  given: readonly string[],
  flags: readonly string[],
  words: string[],
): string[] {
  return givenFlag(given, flags) ? [] : words;
}

export function eachWith(flag: string, values: readonly string[]): string[] {
  return values.flatMap((value) => [flag, value]);
}
