import type { Span } from "./fault.ts";

export interface Frontmatter extends Span {
  /** The offset of the opening `---`. */
  opening: number;
  /** Where the Markdown starts. */
  body: number;
  closed: boolean;
}

/** YAML between two `---` lines at the top; blank lines may come first. The span is the YAML's. */
export function findFrontmatter(text: string): Frontmatter | undefined {
  const opening = text.search(/\S/);
  const opener = /---[ \t]*(?:\r?\n|$)/y;
  opener.lastIndex = opening;
  if (opening < 0 || (opening > 0 && text[opening - 1] !== "\n") || !opener.test(text))
    return undefined;
  const start = opener.lastIndex;
  const closer = /\n(?:---|\.\.\.)[ \t]*(?:\r?\n|$)/g;
  closer.lastIndex = start - 1;
  const found = closer.exec(text);
  if (!found) return { opening, start, end: text.length, body: start, closed: false };
  return { opening, start, end: found.index + 1, body: closer.lastIndex, closed: true };
}
