import { normalPath } from "../checker/model/claims.ts";
import { decidingStageOf } from "../system/shell-text.ts";

// Reads a check's text, without running it: which package scripts it calls, and whether it can
// fail.

/** A project's package.json files, and the scripts of one. */
export interface ScriptReader {
  files(): string[];
  of(file: string): Readonly<Record<string, unknown>>;
}

/** The test script that `npm init` writes. It stands for a missing script too: both only fail. */
export const UNWRITTEN = 'echo "Error: no test specified" && exit 1';

const RUNNER =
  /(?:^|\s|\()(?<runner>npm|pnpm|yarn|bun|node(?= --run )|turbo|lerna|run-s|run-p|npm-run-all)\s(?<words>.*)/;
/** These run every script that is named. The others take the first word, and pass on the rest. */
const RUNNERS_OF_MANY = ["turbo", "run-s", "run-p", "npm-run-all"];
const RUNNERS_IN_WORKSPACES = ["turbo", "lerna"];
const FOLDER_FLAG = /\s(?:--prefix|--cwd|--dir|-C)[ =](?<folder>\S+)/;
const WORKSPACE_FLAGS =
  /\s(?:(?:--workspace|--filter|-F|--scope)[ =]\S+|workspace \S+|workspaces|foreach|--workspaces|-ws|--recursive|-r)(?=\s|$)/g;
const NO_SCRIPT_NAME = /^(?:-.*|run|run-script|)$/;
const CHANGE_OF_FOLDER = /\bcd +["']?(?<folder>[^\s"']+)/;
const ALWAYS_PASSES = /^(?:true|:|exit(?: 0)?|pwd|ls|date|(?:echo|printf|sleep)(?: .*)?|#.*|)$/;
const MAY_EXIT_EARLY = /(?:^|;)\s*set -\w*e|\bexit [^0]/;

interface Script {
  /** The package.json that has it. */
  file: string;
  name: string;
}

/** A command such as `npm run test`, taken apart. */
interface RunnerCall {
  /** The folder of the package, from the one that the command runs in. */
  folder: string;
  /** The names of the scripts. One may end in `*`. */
  names: string[];
  runsMany: boolean;
  runsInWorkspaces: boolean;
}

function runnerCallIn(command: string): RunnerCall | undefined {
  const { runner, words: given } = RUNNER.exec(command.replace(/["')]/g, ""))?.groups ?? {};
  if (!runner) return undefined;
  // What follows `--` is for the script. `-w` names a workspace to npm, and the root to pnpm.
  const words = ` ${given}`
    .replace(/ --(?: .*|$)/, "")
    .replace(/ -w /g, runner === "npm" ? " --workspace " : " ");
  const withoutWorkspaces = words.replace(WORKSPACE_FLAGS, "");
  const operands = withoutWorkspaces
    .replace(FOLDER_FLAG, "")
    .split(/\s+/)
    .filter((word) => !NO_SCRIPT_NAME.test(word));
  const runsMany = RUNNERS_OF_MANY.includes(runner);
  const expandAlias = (name: string) => (name === "t" ? "test" : name);
  return {
    folder: FOLDER_FLAG.exec(words)?.groups?.folder ?? ".",
    names: runsMany ? operands : operands.slice(0, 1).map(expandAlias),
    runsMany,
    runsInWorkspaces: withoutWorkspaces !== words || RUNNERS_IN_WORKSPACES.includes(runner),
  };
}

/** The scripts that one command calls. A call in any workspace is taken to be in all of them. */
function scriptsCalledBy(command: string, folder: string, scripts: ScriptReader): Script[] {
  const call = runnerCallIn(command);
  const home = call && normalPath(`${folder}/${call.folder}`);
  if (!call || home === undefined) return [];
  const own = home === "." ? "package.json" : `${home}/package.json`;
  const calledIn = (file: string) =>
    Object.keys(scripts.of(file))
      .filter((name) => call.names.some((pattern) => matchesName(pattern, name)))
      .map((name) => ({ file, name }));
  if (call.runsInWorkspaces) {
    const workspaces = scripts.files().filter((file) => file !== own);
    return workspaces.flatMap(calledIn);
  }
  return call.runsMany ? calledIn(own) : call.names.map((name) => ({ file: own, name }));
}

function matchesName(pattern: string, name: string): boolean {
  return pattern.endsWith("*") ? name.startsWith(pattern.replace(/\*+$/, "")) : name === pattern;
}

/**
 * The texts of the package scripts that a command runs, directly or through other scripts, by
 * names such as `package.json#test`. A pre or post script that does not exist has an empty text.
 */
export function scriptsRunBy(command: string, scripts: ScriptReader): Map<string, string> {
  const found = new Map<string, string>();
  const visitCommand = (text: string, startFolder: string) => {
    let folder = startFolder;
    for (const part of text.split(/[;&|\n]/)) {
      const entered = CHANGE_OF_FOLDER.exec(part)?.groups?.folder;
      if (entered) folder = `${folder}/${entered}`;
      for (const script of scriptsCalledBy(part, folder, scripts)) visitScript(script);
    }
  };
  const visitScript = ({ file, name }: Script) => {
    if (found.has(`${file}#${name}`)) return;
    for (const each of [name, `pre${name}`, `post${name}`]) {
      const text = String(scripts.of(file)[each] ?? (each === name ? UNWRITTEN : ""));
      found.set(`${file}#${each}`, text);
      visitCommand(text, `./${file}`.replace("/package.json", ""));
    }
  };
  visitCommand(command, ".");
  return found;
}

/** Whether a check passes whatever the code is, as `true`, `echo ok` and `npm test || true` do. */
export function cannotFail(command: string, scripts: ScriptReader): boolean {
  const isHarmless = (part: string) => ALWAYS_PASSES.test(part);
  const isHarmlessOrScript = (part: string) =>
    isHarmless(part) || scriptsRunBy(part, scripts).size > 0;
  // `texts` has the scripts that other scripts call too, so each need only be judged by itself.
  const texts = [...scriptsRunBy(command, scripts).values()];
  const scriptsPass =
    texts.length > 0 && texts.every((text) => everyLinePasses(text, isHarmlessOrScript));
  return everyLinePasses(command, scriptsPass ? isHarmlessOrScript : isHarmless);
}

/** Whether each line of a shell text passes, given which simple commands do. */
function everyLinePasses(text: string, passes: (command: string) => boolean): boolean {
  const lines = text.replace(/"[^"]*"|'[^']*'/g, "text").split("\n");
  return lines.every((line) => !MAY_EXIT_EARLY.test(line) && decidingCommands(line).every(passes));
}

/** The commands of a line that must pass for it to pass. */
function decidingCommands(line: string): string[] {
  // After `;` or `||`, only the last part matters. With `&&`, all parts do.
  const lastOf = (text: string, separator: RegExp) => text.split(separator).at(-1)?.trim() ?? "";
  const chain = lastOf(line.trim().replace(/;$/, ""), /;|\|\|/);
  return chain.split("&&").map((pipeline) => decidingStageOf(pipeline).trim());
}
