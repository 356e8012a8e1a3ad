import type { Place } from "../base/diagnostic.ts";
import { LIMITS } from "../base/limits.ts";
import { lastIndexWhere } from "../base/lists.ts";
import { CARRIAGE_RETURN } from "./characters.ts";
import { decode, type Encoding, encode } from "./encoding.ts";
import type { Fault, Span } from "./fault.ts";

/** Replaces a span. Line breaks in the text are written `\n`, whatever the file uses. */
export interface Edit extends Span {
  text: string;
}

export function insertion(at: number, text: string): Edit {
  return { start: at, end: at, text };
}

/** One file's text, with the way between offsets and lines, and the way back to bytes. */
export class Source {
  readonly path: string;
  /** What parsers read: a lone CR stands as LF, which keeps every offset. */
  readonly text: string;
  readonly #original: string;
  readonly #encoding: Encoding;
  /** Found only as far as they are asked for. */
  readonly #lineStarts = [0];
  #allLinesFound = false;

  constructor(path: string, text: string, encoding: Encoding = "utf-8") {
    this.path = path;
    this.text = text.includes("\r") ? text.replace(/\r(?!\n)/g, "\n") : text;
    this.#original = text;
    this.#encoding = encoding;
  }

  place({ start, end }: Span): Place {
    const line = this.#lineAt(start);
    const endLine = this.#lineAt(end);
    const column = start - this.offset(line, 1) + 1;
    return { path: this.path, line, column, endLine, endColumn: end - this.offset(endLine, 1) + 1 };
  }

  offset(line: number, column: number): number {
    while (this.#lineStarts.length < line && this.#findLine());
    return (this.#lineStarts[line - 1] ?? this.text.length) + column - 1;
  }

  line(line: number): string {
    const start = this.offset(line, 1);
    return this.text.slice(start, lineEnd(this.text, start));
  }

  /** The text after the edits, with the file's own line ends. */
  edited(edits: readonly Edit[]): string {
    const lineBreak = /\r\n|\r|\n/.exec(this.#original)?.[0] ?? "\n";
    let result = "";
    let copied = 0;
    for (const { start, end, text } of edits.toSorted(
      (a, b) => a.start - b.start || a.end - b.end,
    )) {
      if (start < copied) throw new Error(`Two edits overlap at offset ${start} of ${this.path}.`);
      result += this.#original.slice(copied, start) + text.replaceAll("\n", lineBreak);
      copied = end;
    }
    return result + this.#original.slice(copied);
  }

  after(edits: readonly Edit[]): Source {
    return new Source(this.path, this.edited(edits), this.#encoding);
  }

  /** Any text in this file's encoding, with its line ends as they are. */
  encoded(text: string): Uint8Array {
    return encode(text, this.#encoding);
  }

  editedBytes(edits: readonly Edit[]): Uint8Array {
    return encode(this.edited(edits), this.#encoding);
  }

  #findLine(): boolean {
    const starts = this.#lineStarts;
    if (this.#allLinesFound) return false;
    const lineFeed = this.text.indexOf("\n", starts[starts.length - 1]);
    if (lineFeed < 0) this.#allLinesFound = true;
    else starts.push(lineFeed + 1);
    return lineFeed >= 0;
  }

  #lineAt(offset: number): number {
    const starts = this.#lineStarts;
    while ((starts[starts.length - 1] as number) <= offset && this.#findLine());
    return (
      Math.max(
        0,
        lastIndexWhere(starts, (start) => start <= offset),
      ) + 1
    );
  }
}

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

/** The offset of the line break after `offset`, before any CR. */
export function lineEnd(text: string, offset: number): number {
  const at = text.indexOf("\n", offset);
  if (at < 0) return text.length;
  return at > offset && text.charCodeAt(at - 1) === CARRIAGE_RETURN ? at - 1 : at;
}

/** The offset of the next line, or the end of the text. */
export function nextLine(text: string, offset: number): number {
  const lineFeed = text.indexOf("\n", offset);
  return lineFeed < 0 ? text.length : lineFeed + 1;
}

export function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? "";
}

/** A file's content as a source. With a fault, its text is not fit to be parsed. */
export function sourceOf(
  path: string,
  content: string | Uint8Array,
): { source: Source; fault?: Fault | undefined } {
  // One UTF-16 unit takes at most three bytes.
  const isSurelySmall = typeof content !== "string" || content.length * 3 <= LIMITS.fileBytes;
  if ((isSurelySmall ? content : new TextEncoder().encode(content)).length > LIMITS.fileBytes) {
    const message = `The file is larger than the limit of ${LIMITS.fileBytes / 2 ** 20} MiB. Split it.`;
    return {
      source: new Source(path, ""),
      fault: { code: "limit-exceeded", message, start: 0, end: 0 },
    };
  }
  const { text, encoding, fault } = decode(content);
  return { source: new Source(path, text, encoding), fault };
}

/** From an offset to the end of its line. */
export function restOfLine(text: string, start: number): Span {
  return { start, end: lineEnd(text, start) };
}

export function withoutTrailingSpace(text: string, { start, end }: Span): Span {
  return { start, end: lineEnd(text, start + text.slice(start, end).trimEnd().length) };
}
