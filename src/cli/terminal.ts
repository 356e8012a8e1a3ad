import { fstatSync, writeSync } from "node:fs";
import { isatty } from "node:tty";
import { withoutColours } from "../checker/base/words.ts";
import { escapeInvisible } from "../checker/syntax/data.ts";
import { env, sleepSync } from "../system/environment.ts";
import { attempt, codeOf } from "../system/files.ts";

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what must never reach a terminal
const CONTROLS = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;

const IS_IN_ACTIONS = env("GITHUB_ACTIONS") !== undefined;

export type Style = keyof typeof STYLES;
/** Text, or text in a style. Colour is added only as it is written, so no text can bring its own. */
export type Piece = string | readonly [Style, string];

/** Text in which nothing can drive a terminal, or command a CI runner. It keeps its length, so carets line up. */
export function printable(text: string): string {
  const shown = text
    .replaceAll("\r\n", "\n")
    .replace(CONTROLS, (control) =>
      control < " " ? String.fromCharCode(0x2400 + control.charCodeAt(0)) : "\ufffd",
    );
  return IS_IN_ACTIONS
    ? shown.replace(/^(\s*):(?=:)/gm, "$1\u2236").replaceAll("##[", "#\u266f[")
    : shown;
}

/** Standard output or error, written without streams, which take longer to load than most commands take to run. */
export class Channel {
  readonly #descriptor: number;
  #isTerminal: boolean | undefined;
  /** Whether the reader has gone. That is no error. */
  isClosed = false;

  constructor(descriptor: number) {
    this.#descriptor = descriptor;
  }

  get isTerminal(): boolean {
    try {
      this.#isTerminal ??=
        fstatSync(this.#descriptor).isCharacterDevice() && isatty(this.#descriptor);
    } catch {
      this.#isTerminal = false;
    }
    return this.#isTerminal;
  }

  /** Infinite off a terminal, where a line is for a program to read. */
  get width(): number {
    return this.isTerminal
      ? Math.max(40, (this.#descriptor === 1 ? process.stdout : process.stderr).columns || 80)
      : Number.POSITIVE_INFINITY;
  }

  line(...pieces: Piece[]): void {
    this.raw(this.format([pieces]));
  }

  lines(lines: readonly (readonly Piece[])[]): void {
    this.raw(this.format(lines));
  }

  format(lines: readonly (readonly Piece[])[]): string {
    const hasColour =
      lines.length > 0 && this.isTerminal && !env("NO_COLOR") && env("TERM") !== "dumb";
    const paint = (piece: Piece) =>
      typeof piece === "string"
        ? printable(piece)
        : `\u001b[${STYLES[piece[0]]}m${printable(piece[1])}\u001b[0m`;
    const plain = (pieces: readonly Piece[]) =>
      printable(pieces.map((piece) => (typeof piece === "string" ? piece : piece[1])).join(""));
    return lines
      .map((pieces) => `${hasColour ? pieces.map(paint).join("") : plain(pieces)}\n`)
      .join("");
  }

  /** Breaks a text at spaces to fit the terminal. `used` columns of its first line are taken. */
  wrap(text: string, indent = "", used = indent.length): string {
    const { width } = this;
    if (text.length + used <= width) return text;
    let column = used;
    return text.replace(/( *)(\S+|\n)/g, (whole, space: string, word: string) => {
      const breaks = space !== "" && word !== "\n" && column + whole.length > width;
      column = word === "\n" ? 0 : breaks ? indent.length + word.length : column + whole.length;
      return breaks ? `\n${indent}${word}` : whole;
    });
  }

  json(value: unknown, indent = "  "): void {
    this.raw(
      `${escapeInvisible(JSON.stringify(value, null, indent)).replaceAll("##[", "#\\u0023[")}\n`,
    );
  }

  raw(text: string | Uint8Array): void {
    const bytes = typeof text === "string" ? Buffer.from(text) : text;
    for (let written = 0; written < bytes.length && !this.isClosed; ) {
      try {
        written += writeSync(this.#descriptor, bytes, written);
      } catch (error) {
        if (codeOf(error) === "EAGAIN") sleepSync(1);
        else if (
          this.#descriptor === 2 ||
          ["EPIPE", "EBADF", "ECONNRESET", "EIO"].includes(codeOf(error) ?? "")
        )
          this.isClosed = true;
        else throw error;
      }
    }
  }
}

export const stdout = new Channel(1);
export const stderr = new Channel(2);

/** Shows what a check or an agent prints, set off from Loopfile's own words. */
export function showOutput(text: string): void {
  const lines = withoutColours(text)
    .replace(/\r?\n$/, "")
    .split(/\r?\n/);
  stderr.lines(
    lines.map((line) => [["dim", "  │ "], line.slice(line.lastIndexOf("\r", line.length - 2) + 1)]),
  );
}

/**
 * Node forgets at its start that nohup had a hang-up ignored. What is left to go by is that nohup leaves no terminal
 * open and sends output to a file, and that a shell names the program it started.
 */
function isUnderNohup(): boolean {
  const output = attempt(() => fstatSync(1));
  return (
    ![0, 1, 2].some((descriptor) => isatty(descriptor)) &&
    (/nohup$/.test(env("_") ?? "") || !(output?.isFIFO() || output?.isSocket()))
  );
}

/** A signal that Ctrl-C or a request to end sets off. `interruption` then holds the exit code for it. */
export function watchSignals(): AbortSignal {
  if (interruption.signal) return interruption.signal;
  const controller = new AbortController();
  const ignored = isUnderNohup() ? "SIGHUP" : undefined;
  for (const [name, code] of Object.entries({ SIGHUP: 129, SIGINT: 130, SIGTERM: 143 })) {
    process.on(name, () => {
      if (name === ignored) return;
      interruption.code ??= code;
      controller.abort();
    });
  }
  interruption.signal = controller.signal;
  return controller.signal;
}

export const interruption: { code?: number; signal?: AbortSignal } = {};

/** An indented line is a command to copy, so it is never wrapped. */
export const isCommand = (line: string) => /^\s+loopfile /.test(line);

/** Prints a command's result: as JSON when that is asked for, else in words. */
export function respond(
  args: { has(flag: string): boolean },
  result: object,
  ...lines: string[]
): 0 {
  if (args.has("json")) stdout.json(result);
  else stdout.lines(lines.map((line) => [isCommand(line) ? line : stdout.wrap(line, "    ", 0)]));
  return 0;
}
