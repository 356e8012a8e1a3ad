import { runSync } from "./processes.ts";

const STOP_ON_FAILURE = '\nloopfile_status=$?; [ "$loopfile_status" = 0 ] || exit "$loopfile_status"\n';

/**
 * A script that fails as soon as any line of a command does. `set -e` alone lets `! a` and `a && b` fail unnoticed,
 * so each whole command is followed by a look at its status. The shell itself says where a command ends.
 */
export function failingOnAnyLine(command: string): string {
  const lines = command.trim().split(/\r?\n/);
  if (lines.length < 2 || process.platform === "win32") return command;
  let [script, pending] = ["set -e\n", ""];
  for (const line of lines) {
    pending += `${line}\n`;
    if (runSync(["/bin/sh", "-n", "-c", `{\n${pending}}`], { stdio: "ignore" }).status !== 0) continue;
    script += pending + STOP_ON_FAILURE;
    pending = "";
  }
  return script + pending;
}
