import { dirname, resolve } from "node:path";
import crossSpawn from "cross-spawn";
import readCmdShim from "read-cmd-shim";
import { attempt } from "./files.ts";

interface Where {
  cwd: string;
  env: Record<string, string | undefined>;
}

interface Parsed {
  command: string;
  args: string[];
  /** The program's file, if it was found. */
  file?: string;
  options: { windowsVerbatimArguments?: boolean };
}

const { _parse: parse } = crossSpawn as unknown as {
  _parse(program: string, args: string[], where: Where): Parsed;
};

/**
 * The words that start a program on Windows, where only cmd.exe can run a `.cmd` file. That shell
 * cuts an argument at a line break and expands what it holds, so a prompt goes to the script behind
 * an npm shim, or nowhere.
 */
export function startOf(
  given: readonly string[],
  where: Where,
  holdsPrompt = false,
): { words: readonly string[]; isEscaped?: boolean } {
  const [program = "", ...args] = given;
  const { file } = parse(program, [], where);
  if (!file) return { words: given };
  const script = holdsPrompt ? scriptBehindShim(file) : undefined;
  const needsNode = script !== undefined && /\.[cm]?js$/.test(script);
  const target = needsNode ? "node" : (script ?? program);
  if (holdsPrompt && parse(target, [], where).options.windowsVerbatimArguments)
    throw new Error(
      `only cmd.exe can run ${file}, and a prompt must not pass through it. Leave {prompt} out, to send it on standard input`,
    );
  const start = parse(target, needsNode ? [script, ...args] : args, where);
  return {
    words: [start.command, ...start.args],
    isEscaped: start.options.windowsVerbatimArguments,
  };
}

/** The script that an npm `.cmd` shim starts, if the file is one. */
function scriptBehindShim(file: string): string | undefined {
  if (!/\.cmd$/i.test(file)) return undefined;
  return attempt(() => resolve(dirname(file), readCmdShim.sync(file.toLowerCase())));
}
