import { rmdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { usage } from "../../checker/base/errors.ts";
import { choose } from "../../checker/base/suggest.ts";
import type { Call } from "../../store/call.ts";
import { projectOf } from "../../store/root.ts";
import { entriesOf, statOf, upFrom } from "../../system/files.ts";
import { type Writes, withLock } from "../../system/writes.ts";
import { HOSTS } from "../registry.ts";
import { type WireOptions, wireHost } from "./agent-host.ts";
import { wireMergeDriver } from "./git.ts";
import { PendingFiles } from "./pending-files.ts";
import { wireSchemas } from "./vscode.ts";

export interface InstallOptions extends WireOptions {
  dryRun: boolean;
}

export const INSTALL_TARGETS = [
  ...HOSTS.flatMap(({ name, setup }) => (setup ? name : [])),
  "vscode",
  "git",
];

/** Adds Loopfile to a host's settings in the project, or takes it out again. */
export function install(name: string, call: Call, options: InstallOptions) {
  choose("host", name, INSTALL_TARGETS);
  const host = HOSTS.find((each) => each.name === name);
  if (!host && options.mcp) throw usage(`--mcp is for an agent host, and not for ${name}.`);
  const { root } = projectOf(call);
  const prepare = (writes?: Writes) => {
    const files = new PendingFiles(root);
    let todo: string[];
    if (host?.setup) todo = wireHost(files, host.setup, host.hook, call, options);
    else if (name === "git") todo = wireMergeDriver(files, call, options.uninstall, !writes);
    else todo = wireSchemas(files, options.uninstall);
    if (writes) files.commit(writes);
    return { version: 1 as const, changes: files.changes(), todo };
  };
  if (options.dryRun) return prepare();
  const result = withLock(join(root, ".loopfile-install.lock"), prepare);
  for (const { path, after } of result.changes) if (after === null) removeEmptyFolders(root, path);
  return result;
}

/** Removes the folders between the root and a deleted file, as far as they are empty. */
function removeEmptyFolders(root: string, path: string): void {
  const depth = path.split("/").length - 1;
  for (const folder of upFrom(dirname(join(root, path))).slice(0, depth))
    if (statOf(folder) && entriesOf(folder).length === 0) rmdirSync(folder);
}
