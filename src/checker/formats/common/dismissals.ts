import { lastIndexWhere } from "../../base/lists.ts";
import { quote } from "../../base/words.ts";
import type { Source } from "../../syntax/source.ts";
import type { Input } from "./input.ts";

const COMMENT = /[ \t]?(?:<!--|#)[ \t]*loopfile:[ \t]*ignore(?![\w-])(?:.*?-->)?/i;
const WHOLE_FILE = /^[ \t]*(?:<!--|#)[ \t]*loopfile:[ \t]*ignore-file\b/gim;
/** Bounds the search for a table's header, which is made for each doubt. */
const MOST_ROWS = 200;

/**
 * Drops the doubts that a comment dismisses. Each of the others quotes its line, and says how to
 * dismiss it.
 */
export function settleDoubts(input: Input, isYaml: boolean): void {
  const { plan, source } = input;
  if (plan.doubts.length === 0) return;
  const isShown = (at: number) => {
    const { blocks } = input.markdown;
    const block = blocks[lastIndexWhere(blocks, ({ start }) => start < at)];
    return block?.kind === "fence" && at < block.end;
  };
  const dismissesAll = dismissesFile(source.text, isShown);
  const comment = isYaml ? "# loopfile: ignore" : "<!-- loopfile: ignore -->";
  const hasComments = COMMENT.test(source.text);
  const lines: string[] = [];
  plan.doubted = { lines, text: source.text };
  const settleLine = (number: number) => {
    const line = source.line(number).trim();
    const isDropped = dismissesAll || (hasComments && isDismissed(source, number));
    return { line: isDropped ? line.replace(COMMENT, "") : line, isDropped };
  };
  // One long line may hold many doubts.
  const settled = new Map<number, ReturnType<typeof settleLine>>();
  plan.doubts = plan.doubts.flatMap((doubt) => {
    const { line, isDropped } = settled.get(doubt.line) ?? settleLine(doubt.line);
    settled.set(doubt.line, { line, isDropped });
    if (isDropped) {
      plan.dismissed.push(line);
      return [];
    }
    lines.push(line);
    const advice = `If it is no open work, put ${comment} on the line above.`;
    return { ...doubt, message: `${quote(line)}: ${doubt.message} ${advice}` };
  });
}

export function dismissesFile(text: string, isShown = (_at: number) => false): boolean {
  return [...text.matchAll(WHOLE_FILE)].some(({ index }) => !isShown(index));
}

/** By a comment on the line, or alone above it. One above a table holds for all its rows. */
function isDismissed(source: Source, line: number): boolean {
  const isAlone = (text: string) =>
    COMMENT.test(text) && /^[\s>]*$/.test(text.replace(COMMENT, ""));
  const isRow = (at: number) => at > 0 && /^[ \t>]*\|/.test(source.line(at));
  const isAbove = (at: number) =>
    (at > 1 && isAlone(source.line(at - 1))) ||
    (at > 2 && source.line(at - 1).trim() === "" && isAlone(source.line(at - 2)));
  if (COMMENT.test(source.line(line)) || isAbove(line)) return true;
  let header = line;
  while (isRow(header) && isRow(header - 1) && line - header < MOST_ROWS) header--;
  return header < line && /^[\s>|:-]+$/.test(source.line(header + 1)) && isAbove(header);
}
