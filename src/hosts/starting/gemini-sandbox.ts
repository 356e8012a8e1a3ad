import { mkdirSync, mkdtempSync, rmdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { stringify as stringifyToml } from "smol-toml";
import type { Mapping } from "../../checker/syntax/data.ts";
import { attempt, entriesOf, statOf, withFileErrors } from "../../system/files.ts";
import { merged, tomlLayer } from "./host-settings.ts";
import type { HostStart, TurnSetup } from "./starter.ts";

// Gemini has no flag for its tool sandbox, and takes system settings only from files that root owns.
// So for each turn it gets a home folder of links to the user's, in which two files are our own.

/** Gemini gives further folders to a command by its first word, and it begins every command with this one. */
const FIRST_WORD = "trap";
/** The sandbox makes these in the working folder, empty, if they are missing. */
const PLACEHOLDERS = [".gitignore", ".geminiignore", ".git"];
/** Gemini's own defaults. A file without them is passed over. */
const MODES = {
  plan: { network: false, readonly: true, approvedTools: [], allowOverrides: true },
  default: { network: false, readonly: false, approvedTools: [], allowOverrides: true },
  accepting_edits: { network: false, readonly: false, approvedTools: [], allowOverrides: true },
};

function linkEntries(from: string, to: string, except: readonly string[]): void {
  mkdirSync(to, { recursive: true });
  for (const { name } of entriesOf(from))
    if (!except.includes(name)) symlinkSync(join(from, name), join(to, name));
}

function makeHome(turn: TurnSetup, ownFolder: string, ownSettings: Mapping): string {
  const home = mkdtempSync(join(turn.scratch, "home-"));
  const folder = join(home, ".gemini");
  linkEntries(homedir(), home, [".gemini"]);
  linkEntries(ownFolder, folder, ["settings.json", "policies"]);
  linkEntries(join(ownFolder, "policies"), join(folder, "policies"), ["sandbox.toml"]);

  const settings = merged(ownSettings, { security: { toolSandboxing: true } });
  writeFileSync(join(folder, "settings.json"), JSON.stringify(settings));
  const ownPolicy = tomlLayer(join(homedir(), ".gemini", "policies", "sandbox.toml")).settings;
  const opened = { [FIRST_WORD]: { allowed_paths: [...turn.writable, tmpdir()] } };
  const policy = merged({ modes: MODES, commands: opened }, ownPolicy);
  writeFileSync(join(folder, "policies", "sandbox.toml"), stringifyToml(policy));
  return home;
}

/** They would count as the task's work. One that the agent has written to stays. */
function removeIfEmpty(path: string): void {
  const stats = statOf(path);
  if (stats?.isDirectory()) attempt(() => rmdirSync(path));
  else if (stats?.size === 0) rmSync(path, { force: true });
}

/** `ownFolder` is the user's `.gemini`, and `ownSettings` what they have in it. */
export function confineGemini(
  turn: TurnSetup,
  ownFolder: string,
  ownSettings: Mapping,
): Omit<HostStart, "args"> {
  const home = withFileErrors("write", turn.scratch, () => makeHome(turn, ownFolder, ownSettings));
  const missing = PLACEHOLDERS.map((name) => join(turn.cwd, name)).filter((path) => !statOf(path));
  return {
    env: { HOME: home, GEMINI_CLI_HOME: home },
    tidyUp() {
      missing.forEach(removeIfEmpty);
      attempt(() => rmSync(home, { recursive: true }));
    },
  };
}
