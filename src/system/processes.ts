import { type SpawnOptions, spawn } from "node:child_process";
import { closeSync } from "node:fs";
import { LIMITS } from "../checker/base/limits.ts";
import { withoutColours } from "../checker/base/words.ts";
import { hasBrokenPipes, unnamedFile } from "./broken-pipes.ts";
import { IS_WINDOWS } from "./environment.ts";
import { causeOf, readDescriptor, textOf } from "./files.ts";
import { requirePermissionToRun } from "./permissions.ts";
import { killTree, newMark } from "./process-tree.ts";
import { runSync } from "./run-sync.ts";
import { maskSecrets } from "./secrets.ts";

export interface Launch {
  /** A shell command, or a program and its arguments. */
  command: string | readonly string[];
  /** Whether an argument is a prompt, which no shell may see. */
  holdsPrompt?: boolean;
  cwd: string;
  env?: Record<string, string | undefined>;
  input?: string | undefined;
  /** In milliseconds. */
  timeout?: number | undefined;
  /** How long it may print nothing, in milliseconds. */
  idleTimeout?: number | undefined;
  signal?: AbortSignal | undefined;
  /** Takes the output line by line, without colours and with secrets masked. */
  onOutput?: ((text: string) => void) | undefined;
  /** Takes standard output as it is. */
  onStdout?: (text: string) => void;
  /** Takes standard output line by line and as it is. It then goes nowhere else. */
  onLine?: ((line: string) => void) | undefined;
  onStart?: ((pid: number) => void) | undefined;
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

/** Cuts a stream into whole lines. A line longer than `longest` is passed on in parts. */
function lineCutter(longest: number, take: (lines: string) => void) {
  let unsent = "";
  return {
    add(chunk: string): void {
      const lastBreak = chunk.lastIndexOf("\n");
      const whole =
        lastBreak >= 0
          ? unsent.length + lastBreak + 1
          : unsent.length > longest
            ? unsent.length
            : 0;
      unsent += chunk;
      if (whole > 0) take(unsent.slice(0, whole));
      if (whole > 0) unsent = unsent.slice(whole);
    },
    end: () => unsent && take(`${unsent}\n`),
  };
}

/** Runs a command to its end. Nothing that it started outlives it. */
export async function runProcess(launch: Launch): Promise<Exit> {
  const { command, cwd, env, input, timeout, idleTimeout, signal, onOutput, onStdout, onLine } =
    launch;
  requirePermissionToRun(typeof command === "string" ? undefined : command[0]);
  const windows =
    IS_WINDOWS && typeof command !== "string" ? await import("./windows-start.ts") : undefined;
  if (signal?.aborted) return { ending: "aborted", how: "was interrupted", output: "" };
  const mark = newMark();
  return new Promise((resolve) => {
    const notStarted = (error: unknown) =>
      resolve({ ending: "not-started", how: `could not start: ${causeOf(error)}`, output: "" });
    let child: ReturnType<typeof spawn>;
    let captured: number | undefined;
    try {
      const given = typeof command === "string" ? [command] : command;
      const where = { cwd, env: { ...process.env, ...env, [mark]: "1" } };
      const { words, isEscaped } = windows?.startOf(given, where, launch.holdsPrompt) ?? {
        words: given,
      };
      const how: SpawnOptions = {
        ...where,
        shell: typeof command === "string",
        detached: !IS_WINDOWS,
        windowsVerbatimArguments: isEscaped,
      };
      const [written, read] = hasBrokenPipes() ? unnamedFile("", "a", "r") : [];
      const files = written === undefined ? [] : [...unnamedFile(input ?? "", "r"), written];
      if (written !== undefined) how.stdio = [...files, written];
      captured = read;
      child = spawn(words[0] ?? "", words.slice(1), how);
      for (const file of files) closeSync(file);
    } catch (error) {
      return notStarted(error);
    }
    let cut: Pick<Exit, "ending" | "how"> | undefined;
    const timers: ReturnType<typeof setTimeout>[] = [];
    const after = (ms: number, action: () => void) =>
      timers[timers.push(setTimeout(action, Math.min(ms, LONGEST_TIMER_MS))) - 1];
    const kill = (how: NodeJS.Signals) => {
      if (child.pid && !IS_WINDOWS) killTree(child.pid, mark, how);
      // Windows hands an ended process's id out again at once.
      if (!IS_WINDOWS || child.exitCode !== null) return;
      runSync(["taskkill", "/pid", String(child.pid), "/t", "/f"]);
      child.kill();
    };
    const end = (ending: Exit["ending"], how: string) => {
      cut ??= { ending, how };
      kill("SIGTERM");
      after(GRACE_MS, () => kill("SIGKILL"));
    };
    const abort = () => end("aborted", "was interrupted");
    signal?.addEventListener("abort", abort);
    if (timeout) after(timeout, () => end("timed-out", "timed out"));
    const silence = idleTimeout
      ? after(idleTimeout, () => end("timed-out", "timed out, as it printed nothing for too long"))
      : undefined;

    let held = "";
    const shown = lineCutter(HELD_OUTPUT, (lines) =>
      onOutput?.(maskSecrets(withoutColours(lines))),
    );
    const events =
      onLine &&
      lineCutter(LIMITS.fileBytes, (lines) => lines.trimEnd().split("\n").forEach(onLine));
    const take = (chunk: string) => {
      held = (held + chunk).slice(-HELD_OUTPUT);
      if (onOutput) shown.add(chunk);
    };
    child.stdout?.setEncoding("utf8").on("data", events?.add ?? take);
    child.stderr?.setEncoding("utf8").on("data", take);
    for (const stream of [child.stdout, child.stderr]) stream?.on("data", () => silence?.refresh());
    if (onStdout) child.stdout?.on("data", onStdout);
    // A program that does not read its input is no fault.
    child.stdin?.on("error", () => {}).end(input);
    child.on("error", notStarted);
    child.on("exit", () => {
      kill("SIGKILL");
      // What escaped the tree may still hold the pipes open.
      after(GRACE_MS, () => [child.stdout, child.stderr].map((stream) => stream?.destroy()));
    });
    child.on("close", (code, killer) => {
      timers.forEach(clearTimeout);
      signal?.removeEventListener("abort", abort);
      if (captured !== undefined) {
        take(textOf(readDescriptor(captured)));
        closeSync(captured);
      }
      events?.end();
      shown.end();
      const how = killer ? `was killed by ${killer}` : `exited ${code}`;
      const own = {
        ending: code === 0 ? ("passed" as const) : ("failed" as const),
        how,
        code: code ?? undefined,
      };
      resolve({ ...(cut ?? own), output: tailOf(held) });
    });
    if (child.pid !== undefined) launch.onStart?.(child.pid);
  });
}

export function tailOf(output: string): string {
  const plain = maskSecrets(withoutColours(output)).trimEnd();
  return plain.length > KEPT_OUTPUT ? plain.slice(-KEPT_OUTPUT).replace(/^.*\n/, "") : plain;
}
