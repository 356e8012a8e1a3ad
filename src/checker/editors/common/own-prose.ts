import type { Span } from "../../syntax/fault.ts";
import type { Block } from "../../syntax/markdown-blocks.ts";

const RULE = /^ {0,3}([-*_])(?:[ \t]*\1){2,}[ \t]*$/gm;
/** Of a link or a footnote, with the lines that follow it without a gap. */
const DEFINITION = /^ {0,3}\[[^\]\r\n]+\]:.*(?:\r?\n[ \t]*\S.*)*/gm;

/**
 * The parts of a section's prose that a new description replaces. A rule and all below it may be
 * the file's footer, and a link definition serves the whole file, so those are left out.
 */
export function ownProseIn(text: string, blocks: readonly Block[], spans: readonly Span[]): Span[] {
  // In code or HTML such a line is only text, and under a paragraph it makes a heading.
  const isText = (offset: number) =>
    blocks.some(
      ({ kind, start, end }) =>
        kind !== "paragraph" && kind !== "item" && start <= offset && offset < end,
    );
  const find = (pattern: RegExp, { start, end }: Span): Span[] =>
    [...text.slice(start, end).matchAll(pattern)]
      .map(({ index, 0: found }) => ({ start: start + index, end: start + index + found.length }))
      .filter((found) => !isText(found.start));

  return spans.flatMap((span) => {
    const end = find(RULE, span)[0]?.start ?? span.end;
    const definitions = find(DEFINITION, { start: span.start, end });
    const above = { start: span.start, end: definitions[0]?.start ?? end };
    const below = definitions
      .map((each, nth) => ({ start: each.end, end: definitions[nth + 1]?.start ?? end }))
      .filter((each) => text.slice(each.start, each.end).trim() !== "");
    return [above, ...below];
  });
}
