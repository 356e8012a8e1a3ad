import { normalPath } from "../checker/model/claims.ts";

// What can be told of a check from its text.

/** A project's package.json files, and the scripts of one. */
export interface ScriptReader {
  files(): string[];
  of(file: string): Readonly<Record<string, unknown>>;
}

/** What `npm init` writes. It also stands for a script that is absent, since both fail until one is written. */
export const UNWRITTEN = 'echo "Error: no test specified" && exit 1';

const RUNNER =
  /(?:^|\s|\()(npm|pnpm|yarn|bun|node(?= --run )|turbo|lerna|run-s|run-p|npm-run-all)\s(.*)/;
const NAMES_FOLDER = /\s(?:--prefix|--cwd|--dir|-C)[ =](\S+)/;
const NAMES_WORKSPACES =
  /\s(?:(?:--workspace|--filter|-F|--scope)[ =]\S+|workspace \S+|workspaces|foreach|--workspaces|-ws|--recursive|-r)(?=\s|$)/g;
const SAYS_NOTHING = /^(?:true|:|exit(?: 0)?|pwd|ls|date|(?:echo|printf|sleep)(?: .*)?|#.*|)$/;

/** The scripts that one command calls, as file and name. A call in any workspace is taken to be in all. */
function scriptsCalledBy(
  command: string,
  folder: string,
  scripts: ScriptReader,
): [file: string, name: string][] {
  const [, runner = "", given = ""] = RUNNER.exec(command.replace(/["')]/g, "")) ?? [];
  const words = ` ${given}`
    .replace(/ --(?: .*|$)/, "")
    .replace(/ -w /g, runner === "npm" ? " --workspace " : " ");
  const home = normalPath(`${folder}/${NAMES_FOLDER.exec(words)?.[1] ?? "."}`);
  if (!runner || home === undefined) return [];
  const own = home === "." ? "package.json" : `${home}/package.json`;
  const plain = words.replace(NAMES_WORKSPACES, "");
  const names = plain
    .replace(NAMES_FOLDER, "")
    .split(/\s+/)
    .filter((word) => !/^(?:-.*|run|run-script|)$/.test(word));
  const runsEach = /^(?:turbo|run-.|npm-run-all)$/.test(runner);
  const wanted = runsEach ? names : names.slice(0, 1).map((name) => (name === "t" ? "test" : name));
  const isWanted = (name: string) =>
    wanted.some(
      (each) => each === name || (each.endsWith("*") && name.startsWith(each.replace(/\*+$/, ""))),
    );
  const calledIn = (file: string) =>
    Object.keys(scripts.of(file))
      .filter(isWanted)
      .map((name): [string, string] => [file, name]);
  if (plain !== words || /^(?:turbo|lerna)$/.test(runner))
    return scripts
      .files()
      .filter((file) => file !== own)
      .flatMap(calledIn);
  return runsEach ? calledIn(own) : wanted.map((name) => [own, name]);
}

/** The package scripts that a command runs, as `package.json#test`, with their texts. An absent pre or post script has "". */
export function scriptsRunBy(
  command: string,
  scripts: ScriptReader,
  from = ".",
  found = new Map<string, string>(),
): Map<string, string> {
  let folder = from;
  for (const part of command.split(/[;&|\n]/)) {
    const [, entered] = /\bcd +["']?([^\s"']+)/.exec(part) ?? [];
    if (entered) folder = `${folder}/${entered}`;
    for (const [file, name] of scriptsCalledBy(part, folder, scripts)) {
      if (found.has(`${file}#${name}`)) continue;
      for (const each of [name, `pre${name}`, `post${name}`]) {
        const text = String(scripts.of(file)[each] ?? (each === name ? UNWRITTEN : ""));
        found.set(`${file}#${each}`, text);
        scriptsRunBy(text, scripts, `./${file}`.replace("/package.json", ""), found);
      }
    }
  }
  return found;
}

/** Whether a check passes whatever the code is, as `true`, `echo ok` and `npm test || true` do. */
export function cannotFail(command: string, scriptsOf: ScriptReader): boolean {
  const scripts = [...scriptsRunBy(command, scriptsOf).values()];
  const isIdle = (text: string, runsIdleScript: boolean) =>
    text
      .replace(/"[^"]*"|'[^']*'/g, "text")
      .split("\n")
      .every((line) => {
        // A line's status is that of its last command, and a chain of alternatives passes if the last one does.
        const last =
          line
            .trim()
            .replace(/;$/, "")
            .split(/;|\|\|/)
            .at(-1) ?? "";
        const exitsEarly = /(?:^|;)\s*set -\w*e|\bexit [^0]/.test(line);
        const passes = (part: string) =>
          SAYS_NOTHING.test(part) || (runsIdleScript && scriptsRunBy(part, scriptsOf).size > 0);
        return (
          !exitsEarly &&
          last.split("&&").every((part) => passes(part.split("|").at(-1)?.trim() ?? ""))
        );
      });
  return isIdle(command, scripts.length > 0 && scripts.every((text) => isIdle(text, true)));
}
