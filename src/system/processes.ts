import { type SpawnSyncOptions, type SpawnSyncReturns, spawn, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { withoutColours } from "../model/words.ts";
import { randomName } from "./environment.ts";
import { attempt, causeOf } from "./files.ts";
import { maskSecrets } from "./secrets.ts";

export interface Launch {
  /** A shell command, or a program and its arguments. */
  command: string | readonly string[];
  cwd: string;
  env?: Record<string, string | undefined>;
  input?: string | undefined;
  /** In milliseconds. */
  timeout?: number | undefined;
  signal?: AbortSignal | undefined;
  /** Takes the output line by line, with secrets masked. */
  onOutput?: ((text: string) => void) | undefined;
  /** Takes standard output as it is. */
  onStdout?: (text: string) => void;
}

export interface Exit {
  ending: "passed" | "failed" | "timed-out" | "aborted" | "not-started";
  /** How it ended, in words, such as "exited 1". */
  how: string;
  /** Present when it ended by itself. */
  code?: number | undefined;
  /** The end of standard output and error, with secrets masked. */
  output: string;
}

const KEPT_OUTPUT = 4000;
/** More is held than is kept, so that a secret is whole when it is masked. */
const HELD_OUTPUT = 64_000;
const GRACE_MS = 1500;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Runs a short command of Loopfile's own, such as git, and blocks meanwhile. */
export function runSync([program = "", ...args]: readonly string[], { env, ...options }: SpawnSyncOptions = {}) {
  return spawnSync(program, args, {
    ...options,
    env: { ...process.env, ...env },
    maxBuffer: 2 ** 30,
  }) as SpawnSyncReturns<Buffer>;
}

/** Runs a command to its end. Nothing that it started outlives it. */
export function runProcess({ command, cwd, env, input, timeout, signal, onOutput, onStdout }: Launch): Promise<Exit> {
  if (signal?.aborted) return Promise.resolve({ ending: "aborted", how: "was interrupted", output: "" });
  const [program = "", ...args] = typeof command === "string" ? [command] : command;
  const mark = `LOOPFILE_TREE_${randomName()}`;
  return new Promise((resolve) => {
    const notStarted = (error: unknown) =>
      resolve({ ending: "not-started", how: `could not start: ${causeOf(error)}`, output: "" });
    let child: ReturnType<typeof spawn>;
    try {
      const how = { shell: typeof command === "string", detached: process.platform !== "win32" };
      child = spawn(program, args, { cwd, env: { ...process.env, ...env, [mark]: "1" }, ...how });
    } catch (error) {
      return notStarted(error);
    }
    let held = "";
    let unsent = "";
    let cut: Exit["ending"] | undefined;
    const timers: ReturnType<typeof setTimeout>[] = [];
    const kill = (how: NodeJS.Signals) => child.pid !== undefined && killTree(child.pid, mark, how);
    const end = (ending: Exit["ending"]) => {
      cut ??= ending;
      kill("SIGTERM");
      timers.push(setTimeout(() => kill("SIGKILL"), GRACE_MS));
    };
    const abort = () => end("aborted");
    signal?.addEventListener("abort", abort);
    if (timeout) timers.push(setTimeout(() => end("timed-out"), Math.min(timeout, LONGEST_TIMER_MS)));

    for (const stream of [child.stdout, child.stderr]) {
      stream?.setEncoding("utf8").on("data", (chunk: string) => {
        held = (held + chunk).slice(-HELD_OUTPUT);
        if (!onOutput) return;
        unsent += chunk;
        const whole = unsent.length > HELD_OUTPUT ? unsent.length : unsent.lastIndexOf("\n") + 1;
        if (whole > 0) onOutput(maskSecrets(unsent.slice(0, whole)));
        unsent = unsent.slice(whole);
      });
    }
    if (onStdout) child.stdout?.on("data", onStdout);
    // A program that does not read its input is no fault.
    child.stdin?.on("error", () => {}).end(input);
    child.on("error", notStarted);
    child.on("exit", () => {
      kill("SIGKILL");
      // What escaped the tree may still hold the pipes open.
      timers.push(setTimeout(() => [child.stdout, child.stderr].map((stream) => stream?.destroy()), GRACE_MS));
    });
    child.on("close", (code, killer) => {
      timers.forEach(clearTimeout);
      signal?.removeEventListener("abort", abort);
      if (unsent) onOutput?.(`${maskSecrets(unsent)}\n`);
      const how =
        { "timed-out": "timed out", aborted: "was interrupted" }[cut as string] ??
        (killer ? `was killed by ${killer}` : `exited ${code}`);
      resolve({
        ending: cut ?? (code === 0 ? "passed" : "failed"),
        how,
        code: (cut ? null : code) ?? undefined,
        output: tailOf(held),
      });
    });
  });
}

function tailOf(output: string): string {
  const plain = maskSecrets(withoutColours(output)).trimEnd();
  return plain.length > KEPT_OUTPUT ? plain.slice(-KEPT_OUTPUT).replace(/^.*\n/, "") : plain;
}

function killTree(pid: number, mark: string, signal: NodeJS.Signals): void {
  if (process.platform === "win32") runSync(["taskkill", "/pid", String(pid), "/t", "/f"]);
  // Some of them have ended already.
  for (const each of [-pid, ...markedProcesses(mark)]) attempt(() => process.kill(each, signal));
}

/** A process that left its group still carries the mark in its environment, where there is a /proc to show it. */
function markedProcesses(mark: string): number[] {
  if (process.platform !== "linux") return [];
  return readdirSync("/proc")
    .map(Number)
    .filter((pid) => pid > 0 && attempt(() => readFileSync(`/proc/${pid}/environ`).includes(mark)));
}
