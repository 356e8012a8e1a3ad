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
  /** Otherwise, for each line: spaces left of a split tab, its start, and the start of the next line. */
  lines: number[] | undefined;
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
  const anchors: number[] = [];
  for (let at = 0; at < lines.length; at += 3) {
    joined += " ".repeat(lines[at] as number);
    anchors.push(joined.length, lines[at + 1] as number);
    joined += text.slice(lines[at + 1], lines[at + 2]);
  }
  // New lines repeat what stands before the fence, with spaces for list markers.
  const before = text.slice(text.lastIndexOf("\n", start) + 1, start);
  return { text: joined, anchors, prefix: before.replace(/[^>\t]/g, " ").replace(/>$/, "> ") };
}
