import { normalPath } from "./claims.ts";

// What can be told of a check from its text.

/** Gives the scripts of the package.json in a folder. */
export type ScriptReader = (file: string) => Readonly<Record<string, unknown>>;

const RUNS_SCRIPT =
  /\b(?:npm|pnpm|yarn|bun|node(?= --run ))((?: +(?:(?:--prefix|--cwd|--dir|-C)[ =]\S+|-\S+))*) +(?:run(?:-script)? +(?:-\S+ +)*)?([\w:.-]+)/g;
const SAYS_NOTHING = /^(?:true|:|exit(?: 0)?|pwd|ls|date|(?:echo|printf|sleep)(?: .*)?|#.*|)$/;

/** The package scripts that a command runs, as `package.json#test`, with their texts. One that is absent has "". */
export function scriptsRunBy(
  command: string,
  scriptsOf: ScriptReader,
  from = "",
  found = new Map<string, string>(),
): Map<string, string> {
  for (const match of command.matchAll(RUNS_SCRIPT)) {
    const rest = command.slice(match.index).split(/[;&|\n]/)[0] ?? "";
    const named =
      /(?:--prefix|--cwd|--dir|-C)[ =](\S+)/.exec(rest) ?? /.*\bcd +([^\s;&]+)/s.exec(command.slice(0, match.index));
    const folder = normalPath(`${from || "."}/${named?.[1]?.replace(/["']/g, "") ?? "."}`);
    const file = folder === "." ? "package.json" : `${folder}/package.json`;
    const name = match[2] === "t" ? "test" : (match[2] as string);
    const scripts = folder === undefined ? {} : scriptsOf(file);
    if (typeof scripts[name] !== "string" || found.has(`${file}#${name}`)) continue;
    for (const each of [name, `pre${name}`, `post${name}`]) {
      const text = typeof scripts[each] === "string" ? scripts[each] : "";
      found.set(`${file}#${each}`, text);
      scriptsRunBy(text, scriptsOf, folder, found);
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
        return !exitsEarly && last.split("&&").every((part) => passes(part.split("|").at(-1)?.trim() ?? ""));
      });
  return isIdle(command, scripts.length > 0 && scripts.every((text) => isIdle(text, true)));
}
