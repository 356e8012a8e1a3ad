import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { closeSync } from "node:fs";
import { resolve as resolvePath } from "node:path";
import { LIMITS } from "../checker/base/limits.ts";
import { withoutColours } from "../checker/base/words.ts";
import { hasBrokenPipes, unnamedFile } from "./broken-pipes.ts";
import { IS_WINDOWS } from "./environment.ts";
import { causeOf, readDescriptor, textOf } from "./files.ts";
import { MaskedOutput, WholeLines } from "./output-lines.ts";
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

type WindowsStart = typeof import("./windows-start.ts");

interface Started {
  child: ChildProcess;
  /** Where pipes do not work, the descriptor of the file that takes the output instead. */
  outputFile: number | undefined;
}

/** Runs a command to its end. Nothing that it started outlives it. */
export async function runProcess(launch: Launch): Promise<Exit> {
  const { command } = launch;
  const isProgram = typeof command !== "string";
  requirePermissionToRun(isProgram ? command[0] : undefined);
  const windows = IS_WINDOWS && isProgram ? await import("./windows-start.ts") : undefined;
  if (launch.signal?.aborted) return { ending: "aborted", how: "was interrupted", output: "" };
  const mark = newMark();
  let started: Started;
  try {
    started = start(launch, mark, windows);
  } catch (error) {
    return notStarted(error);
  }

  const { child } = started;
  return new Promise((resolve) => {
    const watchdog = new Watchdog(child, mark, launch);
    const finishOutput = collectOutput(started, launch);
    // A program that does not read its input is no fault.
    child.stdin?.on("error", () => {}).end(launch.input);
    child.on("error", (error) => resolve(notStarted(error)));
    child.on("close", (code, killer) => {
      watchdog.stop();
      resolve({ ...(watchdog.interruption ?? ownEnding(code, killer)), output: finishOutput() });
    });
    if (child.pid !== undefined) launch.onStart?.(child.pid);
  });
}

function notStarted(error: unknown): Exit {
  return { ending: "not-started", how: `could not start: ${causeOf(error)}`, output: "" };
}

function ownEnding(code: number | null, killer: NodeJS.Signals | null): Omit<Exit, "output"> {
  return {
    ending: code === 0 ? "passed" : "failed",
    how: killer ? `was killed by ${killer}` : `exited ${code}`,
    code: code ?? undefined,
  };
}

/** `mark` is the name of a variable by which the process and its descendants can be found. */
function start(launch: Launch, mark: string, windows: WindowsStart | undefined): Started {
  const { command, cwd, env, input, holdsPrompt } = launch;
  const given = typeof command === "string" ? [command] : command;
  // Some programs believe PWD rather than the folder that they are started in.
  const where = { cwd, env: { ...process.env, PWD: resolvePath(cwd), ...env, [mark]: "1" } };
  const { words, isEscaped } = windows?.startOf(given, where, holdsPrompt) ?? { words: given };
  const [program = "", ...args] = words;
  const options: SpawnOptions = {
    ...where,
    shell: typeof command === "string",
    detached: !IS_WINDOWS,
    windowsVerbatimArguments: isEscaped,
  };
  if (!hasBrokenPipes()) return { child: spawn(program, args, options), outputFile: undefined };

  const [output, outputFile] = unnamedFile("", "a", "r") as [number, number];
  const [stdin] = unnamedFile(input ?? "", "r") as [number];
  const child = spawn(program, args, { ...options, stdio: [stdin, output, output] });
  closeSync(stdin);
  closeSync(output);
  return { child, outputFile };
}

/**
 * Passes output to the launch's callbacks. Call the result at the end: it gives the output's tail.
 */
function collectOutput({ child, outputFile }: Started, launch: Launch): () => string {
  const { onOutput, onStdout, onLine } = launch;
  let held = "";
  const hold = (lines: string) => {
    held = (held + lines).slice(-HELD_OUTPUT);
  };
  // Each stream has lines of its own, so that one cannot cut a secret in the other in two.
  const linesOfStream = () => {
    if (!onOutput) return new WholeLines(hold);
    return new MaskedOutput((lines) => {
      hold(lines);
      onOutput(lines);
    });
  };
  const events = onLine && ((lines: string) => lines.trimEnd().split("\n").forEach(onLine));
  const output = events ? new WholeLines(events, { cutsLongLines: false }) : linesOfStream();
  const errors = linesOfStream();
  child.stdout?.setEncoding("utf8").on("data", (chunk: string) => {
    output.add(chunk);
    if (output.heldLength > LIMITS.fileBytes) output.end();
    onStdout?.(chunk);
  });
  child.stderr?.setEncoding("utf8").on("data", (chunk: string) => errors.add(chunk));
  return () => {
    if (outputFile !== undefined) {
      errors.add(textOf(readDescriptor(outputFile)));
      closeSync(outputFile);
    }
    output.end();
    errors.end();
    return tailOf(held);
  };
}

/**
 * Ends a process and its descendants on a time-out or an abort, and the descendants when it exits.
 */
class Watchdog {
  /** Why the process was ended, unless it ended by itself. */
  interruption: Pick<Exit, "ending" | "how"> | undefined;
  readonly #child: ChildProcess;
  readonly #mark: string;
  readonly #signal: AbortSignal | undefined;
  readonly #timers: ReturnType<typeof setTimeout>[] = [];
  readonly #onAbort = () => this.#interrupt("aborted", "was interrupted");

  constructor(child: ChildProcess, mark: string, { signal, timeout, idleTimeout }: Launch) {
    this.#child = child;
    this.#mark = mark;
    this.#signal = signal;
    signal?.addEventListener("abort", this.#onAbort);
    if (timeout) this.#after(timeout, () => this.#interrupt("timed-out", "timed out"));
    if (idleTimeout) this.#watchForSilence(idleTimeout);
    child.on("exit", () => {
      this.#kill("SIGKILL");
      // A descendant that could not be found may still hold the pipes open.
      this.#after(GRACE_MS, () => {
        child.stdout?.destroy();
        child.stderr?.destroy();
      });
    });
  }

  stop(): void {
    for (const timer of this.#timers) clearTimeout(timer);
    this.#signal?.removeEventListener("abort", this.#onAbort);
  }

  #watchForSilence(ms: number): void {
    const how = "timed out, as it printed nothing for too long";
    const timer = this.#after(ms, () => this.#interrupt("timed-out", how));
    this.#child.stdout?.on("data", () => timer.refresh());
    this.#child.stderr?.on("data", () => timer.refresh());
  }

  #after(ms: number, action: () => void): ReturnType<typeof setTimeout> {
    const timer = setTimeout(action, Math.min(ms, LONGEST_TIMER_MS));
    this.#timers.push(timer);
    return timer;
  }

  #interrupt(ending: Exit["ending"], how: string): void {
    this.interruption ??= { ending, how };
    this.#kill("SIGTERM");
    this.#after(GRACE_MS, () => this.#kill("SIGKILL"));
  }

  #kill(signal: NodeJS.Signals): void {
    const child = this.#child;
    if (!IS_WINDOWS) {
      if (child.pid) killTree(child.pid, this.#mark, signal);
      return;
    }
    // Windows reuses the id of an ended process at once, so that id must not be killed.
    if (child.exitCode !== null) return;
    runSync(["taskkill", "/pid", String(child.pid), "/t", "/f"]);
    child.kill();
  }
}

export function tailOf(output: string): string {
  const plain = maskSecrets(withoutColours(output)).trimEnd();
  return plain.length > KEPT_OUTPUT ? plain.slice(-KEPT_OUTPUT).replace(/^.*\n/, "") : plain;
}
