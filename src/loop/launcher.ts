import { join } from "node:path";
import { posixWord, shellWord } from "../checker/base/words.ts";
import type { Call } from "../store/call.ts";
import type { Project } from "../store/root.ts";
import { prepareStateFolder } from "../store/transaction.ts";
import { IS_WINDOWS } from "../system/environment.ts";
import { attempt, readBytes, textOf } from "../system/files.ts";
import { ownCommand, ownShellCommand } from "../system/package-files.ts";
import { withLock } from "../system/writes.ts";

/**
 * Keeps a `loopfile` script in the state folder, and gives a call whose prompts name it. Hosts run commands in a login
 * shell, which resets the PATH, and a project's own install is on no PATH at all.
 */
export function withLauncher(call: Call, project: Project): Call {
  const folder = launcherFolderOf(project);
  for (const [name, script] of Object.entries(launcherScripts())) {
    const file = join(folder, name);
    if (attempt(() => textOf(readBytes(file))) === script) continue;
    prepareStateFolder(project.own);
    withLock(join(project.own, "bin-lock"), (writes) =>
      writes.write(file, Buffer.from(script), 0o755),
    );
  }
  if (IS_WINDOWS) return { ...call, program: ownShellCommand() };
  // Only the folder is quoted, so that a prompt always holds the words "loopfile finish".
  const quotedFolder = shellWord(`${folder}/`);
  return { ...call, program: `${quotedFolder}loopfile` };
}

/** By file name. Each marks its caller as a loop's agent, and starts this copy of Loopfile. */
function launcherScripts(): Record<string, string> {
  const command = ownCommand().map(posixWord).join(" ");
  const forPosix = `#!/bin/sh\nexport LOOPFILE_AGENT=1\nexec ${command} "$@"\n`;
  if (!IS_WINDOWS) return { loopfile: forPosix };
  const forCmd = `@setlocal\r\n@set LOOPFILE_AGENT=1\r\n@${ownShellCommand()} %*\r\n`;
  return { loopfile: forPosix, "loopfile.cmd": forCmd };
}

export function launcherFolderOf({ own }: Project): string {
  return join(own, "bin");
}
