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
 * `set -e` alone lets `! a` and `a && b` fail unnoticed, so each whole command is followed by a look at its status.
 * The shell itself says where a command ends.
 */
function posixScriptOf(lines: readonly string[]): string {
  let [script, pending] = ["set -e\n", ""];
  for (const line of lines) {
    pending += `${line}\n`;
    if (runSync(["/bin/sh", "-n", "-c", `{\n${pending}}`], { stdio: "ignore" }).status !== 0)
      continue;
    script += pending + STOP_ON_FAILURE;
    pending = "";
  }
  return script + pending;
}

/** cmd.exe drops all lines of a command but the first, and a batch file never returns from `npm test`. */
async function runEachLine(lines: readonly string[], launch: Launch): Promise<Exit> {
  const deadline = launch.timeout && Date.now() + launch.timeout;
  let exit: Exit = { ending: "passed", how: "exited 0", code: 0, output: "" };
  let setUp = "";
  for (const line of lines
    .join("\n")
    .replaceAll("^\n", "")
    .split("\n")
    .map((each) => each.trim())) {
    if (/^(?:$|#|::|rem\b)/i.test(line)) continue;
    const timeout = deadline && Math.max(1, deadline - Date.now());
    const next = await runProcess({ ...launch, command: setUp + line, timeout });
    exit = { ...next, output: tailOf(`${exit.output}\n${next.output}`).trimStart() };
    if (exit.ending !== "passed") break;
    // A space before && would become part of a variable's value.
    if (/^(?:cd|chdir|pushd|popd|set)\b/i.test(line)) setUp += `${line}&& `;
  }
  return exit;
}
