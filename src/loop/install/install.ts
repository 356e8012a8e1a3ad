import { rmdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { usage } from "../../model/errors.ts";
import { didYouMean, nearest } from "../../model/suggest.ts";
import { listOf, quote, shellWord } from "../../model/words.ts";
import type { Call } from "../../store/call.ts";
import { env } from "../../store/environment.ts";
import { entriesOf, readBytes, statOf, textOf, upFrom } from "../../store/files.ts";
import { packageFile } from "../../store/package-files.ts";
import { projectOf } from "../../store/project.ts";
import { withLock } from "../../store/transaction.ts";
import { isMapping, type Path, stringLiteral } from "../../syntax/data.ts";
import { Draft, type FileChange } from "./draft.ts";
import { HOSTS, type Host } from "./hosts.ts";
import type { SettingsEdit } from "./settings-edit.ts";
import { wireSchemas } from "./vscode.ts";

export interface InstallOptions {
  uninstall: boolean;
  dryRun: boolean;
  mcp: boolean;
}

const LOCAL_CLI = "node_modules/loopfile/dist/cli.js";
/** Codex gives a server only the environment variables that are listed. */
const PASSED_ON = 'env_vars = ["LOOPFILE_WORKER", "LOOPFILE_REMOTE"]\n';
const TOML_SERVER = /(?:\r?\n)?^\[mcp_servers\.loopfile\]\r?\n(?:(?:command|args|env_vars) = .*\r?\n)*/m;

/** Adds Loopfile to a host's settings in the project, or takes it out again. */
export function install(
  name: string,
  call: Call,
  options: InstallOptions,
): { version: 1; changes: FileChange[]; todo: string[] } {
  const names = [...Object.keys(HOSTS), "vscode"];
  if (!names.includes(name))
    throw usage(
      `The host ${quote(name)} is unknown. Expected ${listOf(names, "or")}.${didYouMean(nearest(name, names))}`,
    );
  const host = HOSTS[name];
  if (!host && options.mcp) throw usage("--mcp is for an agent host, and not for vscode.");
  const { root } = projectOf(call);
  const plan = () => {
    const draft = new Draft(root);
    const todo = host ? wireHost(draft, name, host, call, options) : wireSchemas(draft, options.uninstall);
    return { draft, todo };
  };
  if (options.dryRun) {
    const { draft, todo } = plan();
    return { version: 1, changes: draft.changes(), todo };
  }
  const { draft, todo } = withLock(join(root, ".loopfile-install.lock"), (writes) => {
    const result = plan();
    result.draft.commit(writes);
    return result;
  });
  for (const { path } of draft.changes().filter(({ after }) => after === null)) {
    const folders = upFrom(dirname(join(root, path))).slice(0, path.split("/").length - 1);
    for (const folder of folders) if (statOf(folder) && entriesOf(folder).length === 0) rmdirSync(folder);
  }
  return { version: 1, changes: draft.changes(), todo };
}

/** Only a command that install could have written. One that the user has built on is theirs. */
function isOwnCommand(command: string): boolean {
  const installed = /^(?:loopfile|node (?:"[^"]*|'[^']*|\S*)loopfile[\\/]dist[\\/]cli\.js["']?) hook$/;
  return installed.test(command) || command === `node ${shellWord(packageFile("dist", "cli.js"))} hook`;
}

function callsLoopfile(settings: string): boolean {
  return (
    /loopfile(?:[\\/]+dist[\\/]+cli\.js\\?["']?)? hook\b/.test(settings) ||
    settings.includes(JSON.stringify(packageFile("dist", "cli.js")).slice(1, -1))
  );
}

function isOnPath(): boolean {
  // npm puts a project's own commands on the path only while it runs one.
  return (env("PATH") ?? "")
    .split(delimiter)
    .some((folder) => !folder.includes("node_modules") && statOf(join(folder, "loopfile")));
}

function wireHost(draft: Draft, name: string, host: Host, call: Call, { uninstall, mcp }: InstallOptions): string[] {
  const isLocal = statOf(join(draft.root, LOCAL_CLI)) !== undefined;
  const program = isOnPath()
    ? ["loopfile"]
    : ["node", isLocal ? join(draft.root, LOCAL_CLI) : packageFile("dist", "cli.js")];
  const command = `${isLocal && host.rootVariable ? `node "$${host.rootVariable}/${LOCAL_CLI}"` : program.map(shellWord).join(" ")} hook`;
  const keepsHook = uninstall && mcp;

  if (!keepsHook)
    draft.editJson(host.hookFile, (settings) =>
      uninstall ? removeHook(settings, host) : addHook(settings, name, host, command),
    );
  if (mcp || uninstall)
    wireServer(
      draft,
      host,
      uninstall
        ? undefined
        : [
            ...program,
            "mcp",
            ...(call.worker ? ["--worker", call.worker] : []),
            ...(call.remote ? ["--remote", call.remote] : []),
          ],
    );
  const skill = `${host.skills}/loopfile/SKILL.md`;
  const text = readBytes(packageFile("skills", "loopfile", "SKILL.md"));
  const isShared = Object.values(HOSTS).some(
    (other) => other.skills === host.skills && callsLoopfile(draft.text(other.hookFile) ?? ""),
  );
  const isEdited = ![undefined, textOf(text)].includes(draft.text(skill));
  if (!isEdited) draft.set(skill, isShared ? text : undefined);

  const edited = isEdited ? [`${skill} differs from this version's, so it is left as it is.`] : [];
  if (uninstall) return edited;
  const unlisted = isOnPath() ? [] : ["Put loopfile on the agent's PATH: its prompts tell it to run that command."];
  return [
    ...host.todo,
    ...edited,
    ...unlisted,
    ...(mcp && !call.worker
      ? ["For parallel agents, start each with its own LOOPFILE_WORKER: servers without a name share their tasks."]
      : []),
    'Arm a loop with "loopfile loop start". Until then the hook allows every stop.',
  ];
}

function ownHooks(settings: SettingsEdit, { event }: Host): Path[] {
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

function addHook(settings: SettingsEdit, name: string, host: Host, command: string): void {
  if (callsLoopfile(JSON.stringify(settings.at(["hooks", host.event]) ?? ""))) return;
  const { event, timeout } = host;
  if (name === "cursor") settings.put(["version"], 1);
  settings.push(
    ["hooks", event],
    name === "cursor" ? { command, timeout, loop_limit: null } : { hooks: [{ type: "command", command, timeout }] },
  );
}

function removeHook(settings: SettingsEdit, host: Host): void {
  for (const path of ownHooks(settings, host).reverse()) settings.remove(path);
}

function wireServer(draft: Draft, { mcpFile }: Host, words: string[] | undefined): void {
  const [command = "", ...args] = words ?? [];
  const text = draft.text(mcpFile) ?? "";
  if (!words && !text.includes("loopfile")) return;
  if (mcpFile.endsWith(".json")) {
    const path = ["mcpServers", "loopfile"];
    draft.editJson(mcpFile, (settings) => {
      // An entry with more keys than these is the user's own.
      if (words) settings.put(path, { command, args });
      else if (String(Object.keys(settings.at(path) ?? {})) === "command,args") settings.remove(path);
    });
  } else if (!words) {
    const rest = text.replace(TOML_SERVER, "");
    // Keys that the user added under the table would fall to the one above it.
    if (/^\s*(?:\[|#|$)/.test(text.slice(text.search(TOML_SERVER)).replace(TOML_SERVER, "")))
      draft.set(mcpFile, rest ? Buffer.from(rest) : undefined);
  } else if (!/mcp_servers\.["']?loopfile/.test(text)) {
    const table = `${text ? "\n" : ""}[mcp_servers.loopfile]\ncommand = ${stringLiteral(command)}\nargs = [${args.map(stringLiteral).join(", ")}]\n${PASSED_ON}`;
    draft.set(
      mcpFile,
      Buffer.concat([
        draft.get(mcpFile) ?? new Uint8Array(),
        Buffer.from(text.includes("\r\n") ? table.replaceAll("\n", "\r\n") : table),
      ]),
    );
  }
}
