import { writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Mapping } from "../../checker/syntax/data.ts";
import { env, randomName } from "../../system/environment.ts";
import { readBytes, textOf, withFileErrors } from "../../system/files.ts";
import { editGuardFor } from "./claude-edit-guard.ts";
import { choiceIn, jsonLayer, type Layer, merged, projectFolders } from "./host-settings.ts";
import { BUBBLEWRAP, requireSandbox } from "./sandbox.ts";
import {
  eachWith,
  givenFlag,
  givenValues,
  permissionsInWords,
  type Starter,
  type StartRequest,
  type TurnSetup,
  unlessGiven,
} from "./starter.ts";

const HOST = "Claude Code";
const OUR_MODE = "acceptEdits";
const OUR_MCP_TOOLS = "mcp__loopfile,mcp__plugin_loopfile_loopfile";
const AUTO_ALLOW = "sandbox.autoAllowBashIfSandboxed";
const MANAGED_FOLDER =
  process.platform === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code";

/** What the user gave with `--settings`: JSON, or the name of a file. */
function givenSettings({ given, cwd }: StartRequest): Layer | undefined {
  const value = givenValues(given, ["--settings"]).at(-1);
  if (value === undefined) return undefined;
  if (value.trimStart().startsWith("{")) return jsonLayer("--settings", value);
  const read = () => textOf(readBytes(resolve(cwd, value)));
  return jsonLayer(value, withFileErrors("read", value, read));
}

function layersOf(cwd: string, given: Layer | undefined): Layer[] {
  const home = env("CLAUDE_CONFIG_DIR") ?? join(homedir(), ".claude");
  const inProject = (name: string) =>
    projectFolders(cwd).map((each) => join(each, ".claude", name));
  const files = [
    join(home, "settings.json"),
    ...inProject("settings.json"),
    ...inProject("settings.local.json"),
  ];
  return [
    ...files.map((file) => jsonLayer(file)),
    ...(given ? [given] : []),
    jsonLayer(join(MANAGED_FOLDER, "managed-settings.json")),
  ];
}

/**
 * Where the user has chosen permissions. Rules in the settings are no such choice: those that deny
 * or ask outrank ours, and those that allow are only answers that were saved.
 */
function ownChoiceIn({ given }: StartRequest, layers: readonly Layer[]): string | undefined {
  const flags = ["--allowedTools", "--allowed-tools", "--dangerously-skip-permissions"];
  const flag = givenFlag(given, flags);
  if (flag) return `your ${flag}`;
  const givenMode = givenValues(given, ["--permission-mode"]).at(-1);
  if (givenMode) return givenMode === OUR_MODE ? undefined : "your --permission-mode";
  const autoAllow = choiceIn(layers, AUTO_ALLOW);
  if (autoAllow?.value === false && hasOwnSandbox(layers)) return autoAllow.place;
  const mode = choiceIn(layers, "permissions.defaultMode");
  // Without any permission checks, the tools that edit files would not keep to the project.
  return mode?.value === OUR_MODE || mode?.value === "bypassPermissions" ? undefined : mode?.place;
}

/** What we add to the settings in order to confine it. */
function confinementFor(turn: TurnSetup, layers: readonly Layer[]): Mapping {
  const anyNetwork = { allowedDomains: ["*"], allowLocalBinding: true };
  const ownNetwork = choiceIn(layers, "sandbox.network")?.value;
  const sandbox = {
    enabled: true,
    failIfUnavailable: true,
    // Otherwise the model could leave the sandbox by asking.
    allowUnsandboxedCommands: false,
    // Otherwise the sandbox itself might approve commands that the user has not.
    autoAllowBashIfSandboxed: choiceIn(layers, AUTO_ALLOW)?.value === true,
    filesystem: { allowWrite: [tmpdir()] },
    network: ownNetwork ?? (hasOwnSandbox(layers) ? {} : anyNetwork),
  };
  return { sandbox, hooks: { PreToolUse: [editGuardFor(turn)] } };
}

function hasOwnSandbox(layers: readonly Layer[]): boolean {
  return choiceIn(layers, "sandbox.enabled")?.value === true;
}

/** Only the last `--settings` counts, so ours holds the user's. Theirs may hold a key, which is no argument. */
function settingsArgument(ours: Mapping, given: Layer | undefined, scratch: string): string {
  if (!given) return JSON.stringify(ours);
  const file = join(scratch, `settings-${randomName()}.json`);
  writeFileSync(file, JSON.stringify(merged(given.settings, ours)), { mode: 0o600 });
  return file;
}

function withoutSettings(given: readonly string[]): string[] {
  return given.filter(
    (word, nth) => !/^--settings(?:=|$)/.test(word) && given[nth - 1] !== "--settings",
  );
}

export function claudeStarter(request: StartRequest): Starter {
  const { given, isUnconfined } = request;
  const ownSettings = givenSettings(request);
  const layers = layersOf(request.cwd, ownSettings);
  const ownChoice = ownChoiceIn(request, layers);
  if (!isUnconfined) requireSandbox(HOST, [BUBBLEWRAP, { program: "socat", package: "socat" }]);
  const ours = [
    ...["--allowedTools", `Bash,${OUR_MCP_TOOLS}`],
    ...unlessGiven(given, ["--permission-mode"], ["--permission-mode", OUR_MODE]),
  ];
  const isSandboxed = !isUnconfined || hasOwnSandbox(layers);
  return {
    permissions: permissionsInWords(HOST, ownChoice, isSandboxed),
    isSandboxed,
    start(turn) {
      const args = [...(ownChoice ? [] : ours), ...eachWith("--add-dir", turn.writable)];
      if (!isUnconfined) {
        const confinement = confinementFor(turn, layers);
        args.push("--settings", settingsArgument(confinement, ownSettings, turn.scratch));
      }
      args.push("-p", "--output-format", "stream-json", "--verbose");
      args.push(...(isUnconfined ? given : withoutSettings(given)));
      const ownLimit = Number(givenValues(given, ["--max-budget-usd"]).at(-1) ?? Infinity);
      if (turn.costLeft !== undefined && turn.costLeft < ownLimit)
        args.push("--max-budget-usd", String(turn.costLeft));
      return { args };
    },
  };
}
