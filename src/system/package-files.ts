import { basename, delimiter, join } from "node:path";
import { choose } from "../checker/base/suggest.ts";
import { shellWord } from "../checker/base/words.ts";
import { env, IS_WINDOWS } from "./environment.ts";
import { attempt, entriesOf, readBytes, statOf, textOf, upFrom } from "./files.ts";

const SUFFIX = ".schema.json";

/** A path in Loopfile's own package, whether it runs from source or from a bundle. */
export function packageFile(...parts: string[]): string {
  const root = upFrom(import.meta.dirname ?? "").find((folder) =>
    statOf(join(folder, "schemas", `report${SUFFIX}`)),
  );
  if (!root) throw new Error("The package's schemas folder is missing. Install it again.");
  return join(root, ...parts);
}

export function schemaNames(): string[] {
  return entriesOf(packageFile("schemas")).flatMap(({ name }) =>
    name.endsWith(SUFFIX) ? [name.slice(0, -SUFFIX.length)] : [],
  );
}

export function schemaBytes(name: string): Uint8Array {
  return readBytes(packageFile("schemas", choose("schema", name, schemaNames()) + SUFFIX));
}

export function packageVersion(): string {
  return JSON.parse(textOf(readBytes(packageFile("package.json")))).version;
}

/** The words that start this copy of Loopfile, whatever the PATH is. */
export function ownCommand(): string[] {
  return [
    process.execPath,
    ...("Deno" in globalThis ? ["run", "--allow-all"] : []),
    packageFile("dist", "cli.js"),
  ];
}

/** The same for a shell. PowerShell takes a quoted first word for a text, so on Windows the PATH has to find Node. */
export function ownShellCommand(): string {
  const [program = "", ...words] = ownCommand();
  return [IS_WINDOWS ? basename(program, ".exe") : program, ...words].map(shellWord).join(" ");
}

export function isOnPath(): boolean {
  // npm puts a project's own commands on the path only while it runs one.
  return (env("PATH") ?? "")
    .split(delimiter)
    .some((folder) => !folder.includes("node_modules") && statOf(join(folder, "loopfile")));
}

/** For a prompt that may write no file: `loopfile` where that is on the PATH, and otherwise the whole command. */
export function programForPrompts(): string | undefined {
  return env("PATH") && !isOnPath() ? attempt(ownShellCommand) : undefined;
}
