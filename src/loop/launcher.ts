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
  const scripts = {
    loopfile: `#!/bin/sh\nexport LOOPFILE_AGENT=1\nexec ${ownCommand().map(posixWord).join(" ")} "$@"\n`,
  };
  const batch = IS_WINDOWS && {
    "loopfile.cmd": `@setlocal\r\n@set LOOPFILE_AGENT=1\r\n@${ownShellCommand()} %*\r\n`,
  };
  for (const [name, script] of Object.entries({ ...scripts, ...batch })) {
    const file = join(folder, name);
    if (attempt(() => textOf(readBytes(file))) === script) continue;
    prepareStateFolder(project.own);
    withLock(join(project.own, "bin-lock"), (writes) =>
      writes.write(file, Buffer.from(script), 0o755),
    );
  }
  return {
    ...call,
    program: IS_WINDOWS ? ownShellCommand() : `${shellWord(`${folder}/`)}loopfile`,
  };
}

export function launcherFolderOf({ own }: Project): string {
  return join(own, "bin");
}
