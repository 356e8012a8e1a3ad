import { LoopfileError, usage } from "../checker/base/errors.ts";
import { didYouMean, nearest } from "../checker/base/suggest.ts";
import { decodeWord, quote } from "../checker/base/words.ts";
import { IS_WINDOWS } from "../system/environment.ts";
import { explainRefusal } from "../system/permissions.ts";
import { Arguments } from "./arguments.ts";
import type { Command } from "./command.ts";
import { reportFailure } from "./failure.ts";
import { GROUPS } from "./groups.ts";
import { interruption } from "./signals.ts";
import { stderr } from "./terminal.ts";

const INTERNAL_FAULT = 70;
const HELP_FLAGS = ["--help", "-h"];
const HELP_WORDS = ["help", ...HELP_FLAGS];

/** Runs a command line and sets the exit code, which is never 0 or 1 by accident. */
export async function main(argv: readonly string[]): Promise<void> {
  process.exitCode = INTERNAL_FAULT;
  process.on("uncaughtException", (error) => process.exit(reportCrash(error)));
  try {
    process.exitCode = await runCommand(IS_WINDOWS ? argv.map(decodeWord) : argv);
  } catch (error) {
    process.exitCode = reportCrash(error);
  }
}

/** Gives the exit code. It throws only on an internal fault. */
export async function runCommand(argv: readonly string[]): Promise<number> {
  try {
    return await dispatch(argv);
  } catch (thrown) {
    if (interruption.code) return interruption.code;
    const error = explainRefusal(thrown);
    if (error instanceof LoopfileError) return reportFailure(error, argv);
    throw error;
  }
}

async function dispatch(argv: readonly string[]): Promise<number> {
  const [first = "", second = ""] = argv;
  const commands = await GROUPS.find(({ names }) => names.includes(first))?.load();
  if (!commands) return answerWithoutCommand(argv);

  const command = commands[first];
  if (command) return start(first, command, argv.slice(1));

  // The first word names a family, such as `team`.
  const memberName = `${first} ${second}`;
  const member = commands[memberName];
  if (member) return start(memberName, member, argv.slice(2));
  const isHelpAsked = HELP_WORDS.includes(second);
  if (isHelpAsked || argv.length === 1)
    return (await import("./help.ts")).showOverview(GROUPS, first, isHelpAsked);
  throw unknownCommand(memberName, Object.keys(commands), `loopfile ${first} --help`);
}

async function start(name: string, command: Command, words: readonly string[]): Promise<number> {
  // Whatever a host passes, the hook has to answer.
  const heeded = name === "hook" ? words.filter((word) => HELP_FLAGS.includes(word)) : words;
  const args = new Arguments(name, command, heeded);
  if (args.has("help")) return (await import("./help.ts")).showCommand(name, command);
  return command.run(args);
}

async function answerWithoutCommand(argv: readonly string[]): Promise<number> {
  const [first = "", second] = argv;
  const help = await import("./help.ts");
  if (first === "--version" || first === "-v") return help.showVersion();
  if (first === "help" && second) return dispatch([...argv.slice(1), "--help"]);
  const isHelpAsked = HELP_WORDS.includes(first);
  if (isHelpAsked || argv.length === 0) return help.showOverview(GROUPS, undefined, isHelpAsked);
  const known = GROUPS.flatMap(({ names }) => names);
  throw unknownCommand(first, known, "loopfile --help");
}

/** What people try for a command, which no slip of the keys explains. */
const OTHER_WORDS = new Map([
  ["done", "finish"],
  ["complete", "finish"],
  ["list", "status"],
]);

function unknownCommand(typed: string, known: readonly string[], helpCommand: string): Error {
  const holdsFlag = typed.split(" ").some((word) => word.startsWith("-"));
  const hint =
    didYouMean(OTHER_WORDS.get(typed) ?? nearest(typed, known)) ||
    (holdsFlag ? " Flags go after the command." : "");
  return usage(`${quote(typed)} is no command.${hint} See "${helpCommand}".`);
}

function reportCrash(error: unknown): number {
  const cause = error instanceof Error ? error.message : error;
  stderr.line(["red", "loopfile: "], `internal fault: ${cause}`);
  return INTERNAL_FAULT;
}
