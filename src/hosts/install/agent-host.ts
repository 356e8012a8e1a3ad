import { join } from "node:path";
import { shellWord } from "../../checker/base/words.ts";
import { isMapping, type Mapping, type Path } from "../../checker/syntax/data.ts";
import type { Call } from "../../store/call.ts";
import { skillBytes } from "../../store/package-data.ts";
import { statOf, textOf } from "../../system/files.ts";
import { sha256 } from "../../system/hash.ts";
import { isOnPath, ownCommandForSettings, ownScript } from "../../system/package-files.ts";
import { IS_DENO } from "../../system/permissions.ts";
import type { HookProtocol, Occasion, Setup } from "../host.ts";
import { HOSTS } from "../registry.ts";
import type { PendingFiles } from "./pending-files.ts";
import type { SettingsEdit } from "./settings-edit.ts";

// Adds Loopfile's hook, MCP server and skill to an agent host's settings, or removes them.

export interface WireOptions {
  uninstall: boolean;
  /** Adds the MCP server too. With `uninstall`, removes only that. */
  mcp: boolean;
}

const LOCAL_CLI = "node_modules/loopfile/dist/cli.js";
/** The SHA-256 of the skill in each earlier release. A copy with one of these was not edited. */
const RELEASED_SKILLS = [
  "ebb5aedd8f78625053bde271f305ed3c321f353046511aacefef62476c22fa52",
  "da4bd2abbfddcb29d7a42e30909e0bbb1c0c8da32dac6e5f4022b3ea8d79365b",
];

/**
 * Whether `install` could have written the command. One that the user has extended is never
 * removed.
 */
function isOwnCommand(command: string): boolean {
  const installed =
    /^(?:loopfile|node (?:"[^"]*|'[^']*|\S*)loopfile[\\/]dist[\\/]cli\.js["']?) hook$/;
  const installedByDeno =
    /^deno run --allow-all [^;&|]*loopfile[^;&|]*(?:cli\.js|main\.ts)["']? hook$/;
  const thisCopy = [...ownCommandForSettings(), "hook"].map(shellWord).join(" ");
  return installed.test(command) || installedByDeno.test(command) || command === thisCopy;
}

function callsLoopfile(settings: string): boolean {
  return (
    /loopfile(?:[\\/]+dist[\\/]+cli\.js\\?["']?)? hook\b/.test(settings) ||
    /loopfile\S*\/src\/cli\/main\.ts\S* hook\b/.test(settings) ||
    settings.includes(JSON.stringify(ownScript()).slice(1, -1))
  );
}

/** Gives what the user still has to do, or should know. */
export function wireHost(
  files: PendingFiles,
  host: Setup,
  hook: HookProtocol | undefined,
  call: Call,
  { uninstall, mcp }: WireOptions,
): string[] {
  // Whoever installs with Deno may have no Node to start the project's own copy.
  if (uninstall) {
    if (!mcp) removeHooks(files, host, hook);
    wireServer(files, host, undefined);
    return wireSkill(files, host, true);
  }
  addHooks(files, host, hook);
  if (mcp) wireServer(files, host, serverCommandOf(files.root, call));
  const todo = [...host.todo, ...wireSkill(files, host, false)];
  if (!isOnPath())
    todo.push(
      "Put loopfile on the agent's PATH if it is to plan work: the skill names that command.",
    );
  if (mcp && !call.worker)
    todo.push(
      "For parallel agents, start each with its own LOOPFILE_WORKER: servers without a name share their tasks.",
    );
  todo.push('Arm a loop with "loopfile loop start". Until then the hook allows every stop.');
  return todo;
}

/** The words that start Loopfile: its name, the project's own copy, or else this copy. */
function programOf(root: string): string[] {
  if (isOnPath()) return ["loopfile"];
  return usesLocalCopy(root) ? ["node", join(root, LOCAL_CLI)] : ownCommandForSettings();
}

function usesLocalCopy(root: string): boolean {
  // Whoever installs with Deno may have no Node to start the project's own copy.
  return !IS_DENO && statOf(join(root, LOCAL_CLI)) !== undefined;
}

function hookCommandOf(root: string, { rootVariable }: HookProtocol): string {
  // A path from the host's own variable works in every clone of the project.
  if (rootVariable && usesLocalCopy(root)) return `node "$${rootVariable}/${LOCAL_CLI}" hook`;
  return `${programOf(root).map(shellWord).join(" ")} hook`;
}

function serverCommandOf(root: string, { worker, remote }: Call): string[] {
  const words = [...programOf(root), "mcp"];
  if (worker) words.push("--worker", worker);
  if (remote) words.push("--remote", remote);
  return words;
}

function addHooks(files: PendingFiles, host: Setup, hook: HookProtocol | undefined): void {
  if (host.hookScript) wireScript(files, host.hookFile, host.hookScript(programOf(files.root)));
  if (!hook) return;
  const command = hookCommandOf(files.root, hook);
  for (const [occasion, event] of Object.entries(hook.events)) {
    const entry = host.hookEntry?.(command, occasion as Occasion);
    files.editJson(host.hookFile, (settings) => addHook(settings, host, event, entry));
  }
}

function removeHooks(files: PendingFiles, host: Setup, hook: HookProtocol | undefined): void {
  if (host.hookScript) wireScript(files, host.hookFile, undefined);
  for (const event of Object.values(hook?.events ?? {}))
    files.editJson(host.hookFile, (settings) => removeHook(settings, event));
}

/**
 * Several hosts share one folder of skills, so the skill is kept for as long as any of them has
 * the hook. A copy that the user has edited is never touched, and a note says so.
 */
function wireSkill(files: PendingFiles, { skillsFolder }: Setup, uninstall: boolean): string[] {
  const path = `${skillsFolder}/loopfile/SKILL.md`;
  const skill = skillBytes();
  const installed = files.text(path);
  const isEdited =
    installed !== undefined &&
    installed !== textOf(skill) &&
    !RELEASED_SKILLS.includes(sha256(installed));
  if (isEdited) return [`${path} differs from this version's, so it is left as it is.`];
  const isNeeded = HOSTS.some(
    ({ setup }) =>
      setup?.skillsFolder === skillsFolder && callsLoopfile(files.text(setup.hookFile) ?? ""),
  );
  if (!isNeeded) files.set(path, undefined);
  else if (!uninstall) files.set(path, skill);
  return [];
}

/** Where an event has Loopfile's hooks. A group that holds nothing else is given as a whole. */
function ownHooks(settings: SettingsEdit, event: string): Path[] {
  const isOwn = (hook: unknown) => isMapping(hook) && isOwnCommand(String(hook.command));
  const entries = (path: Path) =>
    Array.isArray(settings.at(path)) ? [...(settings.at(path) as unknown[]).entries()] : [];
  return entries(["hooks", event]).flatMap(([nth, group]): Path[] => {
    const path = ["hooks", event, nth];
    const inner = entries([...path, "hooks"]);
    if (isOwn(group) || (inner.length > 0 && inner.every(([, hook]) => isOwn(hook)))) return [path];
    return inner.flatMap(([each, hook]) => (isOwn(hook) ? [[...path, "hooks", each]] : []));
  });
}

function addHook(
  settings: SettingsEdit,
  { hookFileKeys = {} }: Setup,
  event: string,
  entry: object | undefined,
): void {
  if (callsLoopfile(JSON.stringify(settings.at(["hooks", event]) ?? ""))) return;
  for (const [key, value] of Object.entries(hookFileKeys)) settings.put([key], value);
  settings.push(["hooks", event], entry);
}

function removeHook(settings: SettingsEdit, event: string): void {
  for (const path of ownHooks(settings, event).reverse()) settings.remove(path);
}

/** A file that `install` did not write is left as it is. */
function wireScript(files: PendingFiles, path: string, script: string | undefined): void {
  const old = files.text(path);
  if (old === undefined || old.startsWith('// Written by "loopfile install'))
    files.set(path, script ? Buffer.from(script) : undefined);
}

function usualMcpEntry([command, ...args]: readonly string[]): [string[], Mapping] {
  return [["mcpServers", "loopfile"], { command, args }];
}

function wireServer(
  files: PendingFiles,
  { mcpFile, mcpEntry = usualMcpEntry, editMcpFile }: Setup,
  words: string[] | undefined,
): void {
  const [path, entry] = mcpEntry(words ?? []);
  const editJson = (settings: SettingsEdit) => {
    if (words) settings.put(path, entry);
    // An entry with more keys than these is the user's own.
    else if (String(Object.keys(settings.at(path) ?? {})) === String(Object.keys(entry)))
      settings.remove(path);
  };
  if (editMcpFile) editMcpFile(files, words);
  else if (words || files.text(mcpFile)?.includes("loopfile")) files.editJson(mcpFile, editJson);
}
