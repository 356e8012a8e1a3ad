// Where this copy of Loopfile is, and how to start it again.
import { basename, delimiter, join } from "node:path";
import { usage } from "../checker/base/errors.ts";
import { shellWord } from "../checker/base/words.ts";
import { env, IS_WINDOWS } from "./environment.ts";
import { attempt, statOf, upFrom } from "./files.ts";
import { IS_DENO } from "./permissions.ts";

/** Nothing for a copy that is loaded by URL, as from JSR. */
const MODULE_FOLDER: string | undefined = import.meta.dirname;
/** Only Deno starts the source. What it publishes has no dist/. */
const RUNS_FROM_SOURCE = IS_DENO && import.meta.url.endsWith(".ts");

/** A path in Loopfile's own package, whether it runs from source or from a bundle. */
export function packageFile(...parts: string[]): string {
  if (MODULE_FOLDER === undefined)
    throw usage(`This copy of Loopfile is loaded by URL, so it has no ${parts.join("/")}.`);
  const root = upFrom(MODULE_FOLDER).find((folder) =>
    statOf(join(folder, "schemas", "report.schema.json")),
  );
  if (!root) throw new Error("The package's schemas folder is missing. Install it again.");
  return join(root, ...parts);
}

/** Whether the package has a file or folder. */
export function hasPackageFile(name: string): boolean {
  return MODULE_FOLDER !== undefined && statOf(packageFile(name)) !== undefined;
}

function sourceUrl(pathInSource: string): string {
  return new URL(`../${pathInSource}`, import.meta.url).href;
}

/** The path or URL of this copy's command. */
export function ownScript(): string {
  if (MODULE_FOLDER === undefined) return sourceUrl("cli/main.ts");
  return RUNS_FROM_SOURCE ? packageFile("src", "cli", "main.ts") : packageFile("dist", "cli.js");
}

/** The command is started in the user's project, whose deno.json and node_modules know nothing of our dependencies. */
function flagsToFindDependencies(): string[] {
  if (MODULE_FOLDER === undefined) {
    const importMap = sourceUrl("generated/import-map.json");
    return ["--quiet", "--no-config", "--node-modules-dir=none", "--import-map", importMap];
  }
  return RUNS_FROM_SOURCE ? ["--config", packageFile("deno.json")] : [];
}

function runtimeArguments(): string[] {
  if (!IS_DENO) return [ownScript()];
  return ["run", "--allow-all", ...flagsToFindDependencies(), ownScript()];
}

/** The words that start this copy of Loopfile, whatever the PATH is. */
export function ownCommand(): string[] {
  return [process.execPath, ...runtimeArguments()];
}

/** The same for a host's settings, which outlive an upgrade that moves the runtime. */
export function ownCommandForSettings(): string[] {
  return [IS_DENO ? "deno" : "node", ...runtimeArguments()];
}

/** The same for a shell. PowerShell takes a quoted first word for a text, so on Windows the PATH has to find the runtime. */
export function ownShellCommand(): string {
  const runtime = IS_WINDOWS ? basename(process.execPath, ".exe") : process.execPath;
  return [runtime, ...runtimeArguments()].map(shellWord).join(" ");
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
