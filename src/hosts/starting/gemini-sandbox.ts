import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { stringify as stringifyToml } from "smol-toml";
import type { Mapping } from "../../checker/syntax/data.ts";
import { attempt, entriesOf, realPath, statOf, withFileErrors } from "../../system/files.ts";
import { merged, tomlLayer } from "./host-settings.ts";
import type { HostStart, TurnSetup } from "./starter.ts";

// Gemini has no flag for its tool sandbox, and takes system settings only from files that root owns.
// So for each turn it gets a home folder of links to the user's, in which two files are our own.
// It lies in the user's .gemini, where the sandbox lets no command write.

/** Gemini gives further folders to a command by its first word, and it begins every command with this one. */
const FIRST_WORD = "trap";
/** The sandbox makes these in the working folder, empty, if they are missing. */
const PLACEHOLDERS = [".gitignore", ".geminiignore", ".git"];
/** In .gemini. The sandbox mounts "tmp", and cannot mount a link. */
const NOT_LINKED = ["settings.json", "policies", "tmp"];
const HOME_PREFIX = "loopfile-home-";
/** Gemini's own defaults. A file without them is passed over. */
const MODES = {
  plan: { network: false, readonly: true, approvedTools: [], allowOverrides: true },
  default: { network: false, readonly: false, approvedTools: [], allowOverrides: true },
  accepting_edits: { network: false, readonly: false, approvedTools: [], allowOverrides: true },
};

function linkEntries(from: string, to: string, except: readonly string[]): void {
  mkdirSync(to, { recursive: true });
  for (const { name } of entriesOf(from))
    if (!except.includes(name) && !name.startsWith(HOME_PREFIX))
      symlinkSync(join(from, name), join(to, name));
}

function makeHome(turn: TurnSetup, ownFolder: string, ownSettings: Mapping): string {
  mkdirSync(ownFolder, { recursive: true });
  const home = mkdtempSync(join(realPath(ownFolder), HOME_PREFIX));
  const folder = join(home, ".gemini");
  linkEntries(homedir(), home, [".gemini"]);
  linkEntries(ownFolder, folder, NOT_LINKED);
  linkEntries(join(ownFolder, "policies"), join(folder, "policies"), ["sandbox.toml"]);

  const settings = merged(ownSettings, { security: { toolSandboxing: true } });
  writeFileSync(join(folder, "settings.json"), JSON.stringify(settings));
  const ownPolicy = tomlLayer(join(homedir(), ".gemini", "policies", "sandbox.toml")).settings;
  // Otherwise each command would get an empty /tmp of its own.
  const temporary = new Set([tmpdir(), "/tmp"]);
  const opened = {
    [FIRST_WORD]: { allowed_paths: [...turn.writable, ...temporary].map(realPath) },
  };
  const policy = merged({ modes: MODES, commands: opened }, ownPolicy);
  writeFileSync(join(folder, "policies", "sandbox.toml"), stringifyToml(policy));
  return home;
}

/** Copies what Gemini or its hooks have written in place of a link, or beside those, to where it was meant for. */
function keepWritten(from: string, to: string, except: readonly string[]): void {
  for (const entry of entriesOf(from)) {
    if (entry.isSymbolicLink() || except.includes(entry.name)) continue;
    cpSync(join(from, entry.name), join(to, entry.name), { recursive: true });
  }
}

/** If something cannot be kept, the folder stays. */
function removeHome(home: string, ownFolder: string): void {
  const folder = join(home, ".gemini");
  keepWritten(home, homedir(), [".gemini"]);
  keepWritten(folder, ownFolder, NOT_LINKED);
  // This turn has not seen the user's "tmp", so what it has written there replaces nothing.
  const sessions = join(folder, "tmp");
  if (statOf(sessions)) cpSync(sessions, join(ownFolder, "tmp"), { recursive: true, force: false });
  keepWritten(join(folder, "policies"), join(ownFolder, "policies"), ["sandbox.toml"]);
  rmSync(home, { recursive: true });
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
  const home = withFileErrors("write", ownFolder, () => makeHome(turn, ownFolder, ownSettings));
  const missing = PLACEHOLDERS.map((name) => join(turn.cwd, name)).filter((path) => !statOf(path));
  return {
    env: { HOME: home, GEMINI_CLI_HOME: home },
    tidyUp() {
      missing.forEach(removeIfEmpty);
      attempt(() => removeHome(home, ownFolder));
    },
  };
}
