import { LIMITS } from "../base/limits.ts";
import type { Block, Fence, Heading } from "./markdown-blocks.ts";

// A shortcut of the Markdown scanner. Outside lists, quotes and paragraphs, most of a plan is made
// of a few simple things, which need none of the state that the scanner keeps for each line.

const MARKER = "```";
/** It starts in the first column, and has neither closing marks nor a CR at its end. */
const HEADING = /#{1,6} [^\n]*[^\s#]\n/y;
const FENCE_OPENER = /```\w*\n/y;
/**
 * Lines that can open no heading, fence or HTML, up to a heading or a fence that ends every block
 * above it.
 */
const PROSE =
  /(?:\r?\n-{3,}\r?\n|(?![ \t>]*[-=]+[ \t]*\r?\n|[-+*>\d.) \t]*(?:[#<]|```|~~~))[^\n]*\n){1,300}(?=#{1,6} |```[^`\n]*\n)/y;

/**
 * Adds the blocks that stand from the start of a line on, as far as they are simple, and gives the
 * offset of the first line that is not. No block may be open there. With `notable`, prose that does
 * not match it is left out.
 */
export function scanSimpleBlocks(
  text: string,
  from: number,
  blocks: Block[],
  notable: RegExp | undefined,
): number {
  const mostBlocks = LIMITS.markdownBlocks;
  let at = from;
  while (blocks.length < mostBlocks) {
    const block = simpleBlockAt(text, at);
    if (!block) break;
    blocks.push(block);
    at = block.end + 1;
    // Most often, a task's fence follows its heading at once.
    if (notable && !text.startsWith("\n```", at)) at = endOfPlainProse(text, at, block, notable);
  }
  return at;
}

/** A heading or a fence, perhaps after a blank line. Its last line ends in a line feed. */
function simpleBlockAt(text: string, at: number): Heading | Fence | undefined {
  const start = text[at] === "\n" ? at + 1 : at;
  const first = text[start];
  if (first === "#") return headingAt(text, start);
  return first === "`" ? fenceAt(text, start) : undefined;
}

function headingAt(text: string, start: number): Heading | undefined {
  HEADING.lastIndex = start;
  if (!HEADING.test(text)) return undefined;
  const end = HEADING.lastIndex - 1;
  const space = text.indexOf(" ", start);
  const title = text.slice(space + 1, end).trimStart();
  return { kind: "heading", start, end, level: space - start, text: title, item: undefined };
}

/** Only a fence in which the marker next stands alone on a line. */
function fenceAt(text: string, start: number): Fence | undefined {
  FENCE_OPENER.lastIndex = start;
  if (!FENCE_OPENER.test(text)) return undefined;
  const contentStart = FENCE_OPENER.lastIndex;
  const closer = text.indexOf(MARKER, contentStart);
  const end = closer + MARKER.length;
  if (text[closer - 1] !== "\n" || text[end] !== "\n") return undefined;
  const info = text.slice(start + MARKER.length, contentStart - 1);
  const content = { start: contentStart, end: closer };
  return {
    kind: "fence",
    start,
    end,
    marker: MARKER,
    info,
    closed: true,
    content,
    lines: undefined,
  };
}

/** Gives `start` where there is nothing to leave out. */
export function endOfPlainProse(
  text: string,
  start: number,
  above: Block | undefined,
  notable: RegExp,
): number {
  // A notable heading, such as "Status", gives a meaning to the plain words under it.
  if (above?.kind === "heading" && notable.test(above.text)) return start;
  PROSE.lastIndex = start;
  if (!PROSE.test(text)) return start;
  const end = PROSE.lastIndex;
  return notable.test(text.slice(start, end)) ? start : end;
}
