import { lastIndexWhere } from "../base/lists.ts";
import type { Span } from "./fault.ts";

/**
 * A part of a file as a text of its own, such as a fence's content without the `> ` of the quote it
 * is in.
 */
export interface Excerpt {
  text: string;
  /**
   * Its offset in the file, or where it is not one piece, an anchor for each piece in their order.
   */
  anchors: number | readonly Anchor[];
  /** What a new line of the excerpt starts with in the file. */
  prefix: string;
}

/** The offsets at which a piece of an excerpt starts. */
export interface Anchor {
  inExcerpt: number;
  inFile: number;
}

export function excerptOf(text: string, { start, end }: Span): Excerpt {
  return { text: text.slice(start, end), anchors: start, prefix: "" };
}

function fileOffset({ anchors }: Excerpt, offset: number): number {
  if (typeof anchors === "number") return anchors + offset;
  const nth = lastIndexWhere(anchors, ({ inExcerpt }) => inExcerpt <= offset);
  const { inExcerpt, inFile } = anchors[Math.max(nth, 0)] as Anchor;
  return inFile + offset - inExcerpt;
}

export function fileSpan(excerpt: Excerpt, { start, end }: Span): Span {
  return { start: fileOffset(excerpt, start), end: fileOffset(excerpt, end) };
}
