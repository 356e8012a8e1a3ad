import { fstatSync, writeSync } from "node:fs";
import { isatty } from "node:tty";
import { withoutColours } from "../checker/base/words.ts";
import { escapeInvisible } from "../checker/syntax/data.ts";
import { env, sleepSync } from "../system/environment.ts";
import { codeOf } from "../system/files.ts";

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what must never reach a terminal
const CONTROLS = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;

const IS_IN_ACTIONS = env("GITHUB_ACTIONS") !== undefined;

export type Style = keyof typeof STYLES;
/** Text, or text in a style. Colour is added only as it is written, so no text can bring its own. */
export type Piece = string | readonly [Style, string];

/** Unicode has a picture for each of ASCII's control characters, in the same order from here. */
const FIRST_CONTROL_PICTURE = 0x2400;
const REPLACEMENT_CHARACTER = "\ufffd";
/** These look like `:` and `#`, but start no command of GitHub's runner. */
const LOOKALIKE_COLON = "\u2236";
const LOOKALIKE_HASH = "\u266f";

const STDOUT = 1;
const STDERR = 2;
/** The errors of a write that nobody reads any more. */
const READER_GONE = ["EPIPE", "EBADF", "ECONNRESET", "EIO"];

function pictureOf(control: string): string {
  if (control >= " ") return REPLACEMENT_CHARACTER;
  return String.fromCharCode(FIRST_CONTROL_PICTURE + control.charCodeAt(0));
}

/** GitHub's runner takes `##[` for a command wherever it stands in a line. */
export function withoutInlineCommands(text: string): string {
  return text.replaceAll("##[", `#${LOOKALIKE_HASH}[`);
}

/** Text in which nothing can drive a terminal, or command a CI runner. It keeps its length, so carets line up. */
export function printable(text: string): string {
  const shown = text.replaceAll("\r\n", "\n").replace(CONTROLS, pictureOf);
  if (!IS_IN_ACTIONS) return shown;
  return withoutInlineCommands(
    shown.replace(/^(?<indent>\s*):(?=:)/gm, `$<indent>${LOOKALIKE_COLON}`),
  );
}

function withColour(pieces: readonly Piece[]): string {
  const painted = pieces.map((piece) => {
    if (typeof piece === "string") return printable(piece);
    const [style, text] = piece;
    return `\u001b[${STYLES[style]}m${printable(text)}\u001b[0m`;
  });
  return painted.join("");
}

/** The pieces are joined first, since a runner's command may span two of them. */
function withoutColour(pieces: readonly Piece[]): string {
  return printable(pieces.map((piece) => (typeof piece === "string" ? piece : piece[1])).join(""));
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
    if (!this.isTerminal) return Number.POSITIVE_INFINITY;
    const stream = this.#descriptor === STDOUT ? process.stdout : process.stderr;
    return Math.max(40, stream.columns || 80);
  }

  line(...pieces: Piece[]): void {
    this.raw(this.format([pieces]));
  }

  lines(lines: readonly (readonly Piece[])[]): void {
    this.raw(this.format(lines));
  }

  format(lines: readonly (readonly Piece[])[]): string {
    if (lines.length === 0) return "";
    const hasColour = this.isTerminal && !env("NO_COLOR") && env("TERM") !== "dumb";
    const render = hasColour ? withColour : withoutColour;
    return lines.map((pieces) => `${render(pieces)}\n`).join("");
  }

  /** Breaks a text at spaces to fit the terminal. `used` columns of its first line are taken. */
  wrap(text: string, indent = "", used = indent.length): string {
    const { width } = this;
    if (text.length + used <= width) return text;
    let column = used;
    return text.replace(/ *(?:\S+|\n)/g, (spacedWord) => {
      if (spacedWord.endsWith("\n")) {
        column = 0;
        return spacedWord;
      }
      column += spacedWord.length;
      if (column <= width || !spacedWord.startsWith(" ")) return spacedWord;
      const newLine = indent + spacedWord.trimStart();
      column = newLine.length;
      return `\n${newLine}`;
    });
  }

  json(value: unknown, indent = "  "): void {
    const text = escapeInvisible(JSON.stringify(value, null, indent));
    // The escape keeps the value, and hides `##[` from GitHub's runner.
    this.raw(`${text.replaceAll("##[", "#\\u0023[")}\n`);
  }

  raw(text: string | Uint8Array): void {
    const bytes = typeof text === "string" ? Buffer.from(text) : text;
    let written = 0;
    while (written < bytes.length && !this.isClosed) written += this.#writeSome(bytes, written);
  }

  /** Gives the number of bytes that were written. */
  #writeSome(bytes: Uint8Array, offset: number): number {
    try {
      return writeSync(this.#descriptor, bytes, offset);
    } catch (error) {
      const code = codeOf(error) ?? "";
      if (code === "EAGAIN") sleepSync(1);
      // A failure of standard error could be reported nowhere.
      else if (READER_GONE.includes(code) || this.#descriptor === STDERR) this.isClosed = true;
      else throw error;
      return 0;
    }
  }
}

export const stdout = new Channel(STDOUT);
export const stderr = new Channel(STDERR);

/** Shows what a check or an agent prints, set off from Loopfile's own words. */
export function showOutput(text: string): void {
  const lines = withoutColours(text)
    .replace(/\r?\n$/, "")
    .split(/\r?\n/);
  stderr.lines(lines.map((line) => [["dim", "  │ "], lastDrawingOf(line)]));
}

/** A progress bar redraws its line after each carriage return. One at the very end starts no new drawing. */
function lastDrawingOf(line: string): string {
  return line.slice(line.lastIndexOf("\r", line.length - 2) + 1);
}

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
