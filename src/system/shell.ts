import { IS_WINDOWS } from "./environment.ts";
import { type Exit, type Launch, runProcess, tailOf } from "./processes.ts";
import { runSync } from "./run-sync.ts";

const STOP_ON_FAILURE =
  '\nloopfile_status=$?; [ "$loopfile_status" = 0 ] || exit "$loopfile_status"\n';

/** Runs a user's command in the system's shell. It fails as soon as any of its lines does. */
export async function runShell(launch: Launch & { command: string }): Promise<Exit> {
  const lines = launch.command.trim().split(/\r?\n/);
  if (lines.length < 2) return runProcess(launch);
  return IS_WINDOWS
    ? runEachLine(lines, launch)
    : runProcess({ ...launch, command: posixScriptOf(lines) });
}

/**
 * `set -e` alone lets `! a` and `a && b` fail unnoticed, so each whole command is followed by a
 * look at its status. The shell itself says where a command ends.
 */
function posixScriptOf(lines: readonly string[]): string {
  let script = "set -e\n";
  let pending = "";
  for (const line of lines) {
    pending += `${line}\n`;
    if (!isWholeCommand(pending)) continue;
    script += pending + STOP_ON_FAILURE;
    pending = "";
  }
  return script + pending;
}

/** Asks the shell to parse a text without running it. */
function isWholeCommand(text: string): boolean {
  return runSync(["/bin/sh", "-n", "-c", `{\n${text}}`], { stdio: "ignore" }).status === 0;
}

/** The commands in some lines for cmd.exe, where `^` continues a line. Comments are left out. */
function windowsCommandsIn(lines: readonly string[]): string[] {
  return lines
    .join("\n")
    .replaceAll("^\n", "")
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => !/^(?:$|#|::|rem\b)/i.test(line));
}

/**
 * On Windows each line gets a shell of its own: cmd.exe runs only the first line of a command, and
 * a batch file never returns from `npm test`. Lines that set the folder or a variable are repeated.
 */
async function runEachLine(lines: readonly string[], launch: Launch): Promise<Exit> {
  const deadline = launch.timeout && Date.now() + launch.timeout;
  let exit: Exit = { ending: "passed", how: "exited 0", code: 0, output: "" };
  let setUp = "";
  for (const line of windowsCommandsIn(lines)) {
    const timeout = deadline && Math.max(1, deadline - Date.now());
    const next = await runProcess({ ...launch, command: setUp + line, timeout });
    exit = { ...next, output: tailOf(`${exit.output}\n${next.output}`).trimStart() };
    if (exit.ending !== "passed") break;
    // A space before && would become part of a variable's value.
    if (/^(?:cd|chdir|pushd|popd|set)\b/i.test(line)) setUp += `${line}&& `;
  }
  return exit;
}
