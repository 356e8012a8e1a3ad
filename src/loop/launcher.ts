import { join } from "node:path";
import { shellWord } from "../model/words.ts";
import type { Call } from "../project/call.ts";
import type { Project } from "../project/root.ts";
import { prepareStateFolder } from "../state/transaction.ts";
import { attempt, readBytes, textOf } from "../system/files.ts";
import { ownCommand } from "../system/package-files.ts";
import { withLock } from "../system/writes.ts";

/**
 * Keeps a `loopfile` script in the state folder, and gives a call whose prompts name it. Hosts run commands in a login
 * shell, which resets the PATH, and a project's own install is on no PATH at all.
 */
export function withLauncher(call: Call, project: Project): Call {
  if (process.platform === "win32") return call;
  const folder = launcherFolderOf(project);
  const file = join(folder, "loopfile");
  const script = `#!/bin/sh\nexport LOOPFILE_AGENT=1\nexec ${ownCommand().map(shellWord).join(" ")} "$@"\n`;
  if (attempt(() => textOf(readBytes(file))) !== script) {
    prepareStateFolder(project.own);
    withLock(join(project.own, "bin-lock"), (writes) => writes.write(file, Buffer.from(script), 0o755));
  }
  return { ...call, program: `${shellWord(`${folder}/`)}loopfile` };
}

export function launcherFolderOf({ own }: Project): string {
  return join(own, "bin");
}
