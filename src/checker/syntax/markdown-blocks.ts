import type { Anchor } from "./excerpt.ts";
import { type Excerpt, excerptOf } from "./excerpt.ts";
import type { Span } from "./fault.ts";
import type { HtmlKind } from "./markdown-html.ts";

export interface Heading extends Span {
  kind: "heading";
  level: number;
  text: string;
  /** The list item that it stands in. */
  item: Item | undefined;
}

export interface Fence extends Span {
  kind: "fence";
  /** The opening run of backticks or tildes. */
  marker: string;
  info: string;
  closed: boolean;
  /** The content as one span, when nothing is stripped from its lines. */
  content: Span;
  /** Otherwise, what is left of each line. */
  lines: FenceLine[] | undefined;
}

/** It ends where the next line starts. */
export interface FenceLine extends Span {
  /** What remains of a tab that the fence's indentation has split, to be put before the span. */
  spaces: number;
}

export interface Item extends Span {
  kind: "item";
  parent: Item | undefined;
  /** The paragraph or underlined heading that the item opens with. */
  lead: Span | undefined;
}

export interface Html extends Span {
  kind: "html";
  html: HtmlKind;
  closed: boolean;
}

export interface Leaf extends Span {
  kind: "paragraph" | "code";
}

export type Block = Heading | Fence | Item | Html | Leaf;

export function fenceContent(text: string, { content, lines, start }: Fence): Excerpt {
  if (!lines || lines.length === 0) return excerptOf(text, content);
  let joined = "";
  const anchors: Anchor[] = [];
  for (const line of lines) {
    joined += " ".repeat(line.spaces);
    anchors.push({ inExcerpt: joined.length, inFile: line.start });
    joined += text.slice(line.start, line.end);
  }
  // New lines repeat what stands before the fence, with spaces for list markers.
  const before = text.slice(text.lastIndexOf("\n", start) + 1, start);
  return { text: joined, anchors, prefix: before.replace(/[^>\t]/g, " ").replace(/>$/, "> ") };
}
