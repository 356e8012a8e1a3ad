import { rmdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { usage } from "../../checker/base/errors.ts";
import { choose } from "../../checker/base/suggest.ts";
import { shellWord } from "../../checker/base/words.ts";
import { isMapping, type Mapping, type Path } from "../../checker/syntax/data.ts";
import type { Call } from "../../store/call.ts";
import { skillBytes } from "../../store/package-data.ts";
import { projectOf } from "../../store/root.ts";
import { entriesOf, statOf, textOf, upFrom } from "../../system/files.ts";
import { sha256 } from "../../system/hash.ts";
import { isOnPath, ownCommandForSettings, ownScript } from "../../system/package-files.ts";
import { IS_DENO } from "../../system/permissions.ts";
import { type Writes, withLock } from "../../system/writes.ts";
import type { HookProtocol, Occasion, Setup } from "../host.ts";
import { HOSTS } from "../registry.ts";
import { wireMergeDriver } from "./git.ts";
import { PendingFiles } from "./pending-files.ts";
import type { SettingsEdit } from "./settings-edit.ts";
import { wireSchemas } from "./vscode.ts";

/** The SHA-256 of the skill in each earlier release. Such a copy is no edit of the user's, and may be replaced. */
const RELEASED_SKILLS = ["ebb5aedd8f78625053bde271f305ed3c321f353046511aacefef62476c22fa52"];

export interface InstallOptions {
  uninstall: boolean;
  dryRun: boolean;
  mcp: boolean;
}

export const INSTALL_TARGETS = [
  ...HOSTS.flatMap(({ name, setup }) => (setup ? name : [])),
  "vscode",
  "git",
];
const LOCAL_CLI = "node_modules/loopfile/dist/cli.js";
/** Adds Loopfile to a host's settings in the project, or takes it out again. */
export function install(name: string, call: Call, options: InstallOptions) {
  choose("host", name, INSTALL_TARGETS);
  const host = HOSTS.find((each) => each.name === name);
  if (!host && options.mcp) throw usage(`--mcp is for an agent host, and not for ${name}.`);
  const { root } = projectOf(call);
  const prepare = (writes?: Writes) => {
    const files = new PendingFiles(root);
    const todo = host?.setup
      ? wireHost(files, host.setup, host.hook, call, options)
      : name === "git"
        ? wireMergeDriver(files, call, options.uninstall, !writes)
        : wireSchemas(files, options.uninstall);
    if (writes) files.commit(writes);
    return { version: 1 as const, changes: files.changes(), todo };
  };
  if (options.dryRun) return prepare();
  const result = withLock(join(root, ".loopfile-install.lock"), prepare);
  for (const { path } of result.changes.filter(({ after }) => after === null)) {
    const folders = upFrom(dirname(join(root, path))).slice(0, path.split("/").length - 1);
    for (const folder of folders)
      if (statOf(folder) && entriesOf(folder).length === 0) rmdirSync(folder);
  }
  return result;
}

/** Whether `install` could have written the command. One that the user has extended is never removed. */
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

function wireHost(
  files: PendingFiles,
  host: Setup,
  hook: HookProtocol | undefined,
  call: Call,
  { uninstall, mcp }: InstallOptions,
): string[] {
  // Whoever installs with Deno may have no Node to start the project's own copy.
  const isLocal = !IS_DENO && statOf(join(files.root, LOCAL_CLI)) !== undefined;
  const unlistedProgram = isLocal ? ["node", join(files.root, LOCAL_CLI)] : ownCommandForSettings();
  const program = isOnPath() ? ["loopfile"] : unlistedProgram;
  const command = `${isLocal && hook?.rootVariable ? `node "$${hook.rootVariable}/${LOCAL_CLI}"` : program.map(shellWord).join(" ")} hook`;
  const keepsHook = uninstall && mcp;

  if (!keepsHook && host.hookScript)
    wireScript(files, host.hookFile, uninstall ? undefined : host.hookScript(program));
  for (const [occasion, event] of Object.entries(keepsHook ? {} : (hook?.events ?? {})))
    files.editJson(host.hookFile, (settings) =>
      uninstall
        ? removeHook(settings, event)
        : addHook(settings, host, event, host.hookEntry?.(command, occasion as Occasion)),
    );
  const names = [
    ...(call.worker ? ["--worker", call.worker] : []),
    ...(call.remote ? ["--remote", call.remote] : []),
  ];
  if (mcp || uninstall)
    wireServer(files, host, uninstall ? undefined : [...program, "mcp", ...names]);
  const skill = `${host.skillsFolder}/loopfile/SKILL.md`;
  const text = skillBytes();
  const isShared = HOSTS.some(
    ({ setup }) =>
      setup?.skillsFolder === host.skillsFolder && callsLoopfile(files.text(setup.hookFile) ?? ""),
  );
  const installed = files.text(skill);
  const isEdited =
    installed !== undefined &&
    installed !== textOf(text) &&
    !RELEASED_SKILLS.includes(sha256(installed));
  if (!isEdited && !(uninstall && isShared)) files.set(skill, isShared ? text : undefined);

  const edited = isEdited ? [`${skill} differs from this version's, so it is left as it is.`] : [];
  if (uninstall) return edited;
  const unlisted = isOnPath()
    ? []
    : ["Put loopfile on the agent's PATH if it is to plan work: the skill names that command."];
  return [
    ...host.todo,
    ...edited,
    ...unlisted,
    ...(mcp && !call.worker
      ? [
          "For parallel agents, start each with its own LOOPFILE_WORKER: servers without a name share their tasks.",
        ]
      : []),
    'Arm a loop with "loopfile loop start". Until then the hook allows every stop.',
  ];
}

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
  if (files.text(path)?.startsWith('// Written by "loopfile install') !== false)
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
