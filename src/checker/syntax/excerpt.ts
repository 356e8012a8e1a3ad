import type { Span } from "./fault.ts";

/** A part of a file as a text of its own, such as a fence's content without the `> ` of the quote it is in. */
export interface Excerpt {
  text: string;
  /** Its offset in the file; or pairs of an offset in `text` and the offset in the file that it stands for, ascending. */
  anchors: number | readonly number[];
  /** What a new line of the excerpt starts with in the file. */
  prefix: string;
}

export function excerptOf(text: string, { start, end }: Span): Excerpt {
  return { text: text.slice(start, end), anchors: start, prefix: "" };
}

function fileOffset({ anchors }: Excerpt, offset: number): number {
  if (typeof anchors === "number") return anchors + offset;
  let low = 0;
  let high = anchors.length / 2 - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((anchors[2 * middle] as number) <= offset) low = middle;
    else high = middle - 1;
  }
  return (anchors[2 * low + 1] as number) + offset - (anchors[2 * low] as number);
}

export function fileSpan(excerpt: Excerpt, { start, end }: Span): Span {
  return { start: fileOffset(excerpt, start), end: fileOffset(excerpt, end) };
}
