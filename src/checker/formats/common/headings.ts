import type { Span } from "../../syntax/fault.ts";
import type { Block, Heading } from "../../syntax/markdown-blocks.ts";
import { restOfLine } from "../../syntax/source.ts";
import { isRemark, STATUS_TITLE, statusIn, statusLinesIn } from "./prose-status.ts";

/** A heading with all that stands under it. */
export interface Section {
  heading: Heading;
  parent: Section | undefined;
  /** The indexes of the blocks between the heading and the next one of any level. */
  firstBlock: number;
  endBlock: number;
  /** The offset of the next heading that is no deeper. */
  end: number;
}

const NUMBERED =
  /^[^A-Za-z]{0,12}(?<kind>task|phase|stage|step)[\s#-]{0,3}(?<number>\d{1,6}(?:\.\d{1,6}){0,1000}[a-z]?|(?<=\s)(?:[a-h]|[ivx]{1,4}|one|two|three|four|five)(?=\s*(?:[:.(\u2013\u2014-]|$)))(?![A-Za-z\d])/i;
/** A year or a date is no number of a series. Without spaces, as in Chinese, letters may follow it. */
const IN_A_SERIES =
  /^[^\p{L}\d]{0,12}(?:(?<word>\p{L}{1,20})[\s#-]{0,3})?(?<number>\d{1,3}(?:\.\d{1,3}){0,1000})[a-z]?(?![A-Za-z\d%]|[.-]\d)/u;
const LABELLED =
  /^[^A-Za-z\d]{0,12}(?<label>(?:[A-Z][A-Z\d]{0,11}[-_.]){0,3}[A-Z]{0,12}\d+(?:[.-]\d+){0,1000})(?:[.:)\]*]|\s+[-\u2013\u2014\u00b7]\s|$)/;
const NO_WORK =
  /(?:^[^A-Za-z]*|[([]|:\s)(?:optional(?=\W*$|\s+(?:enhancements|improvements|features|tasks|work))|future|nice to have|out of scope|non-goals|post-mvp|someday|(?:status )?legend(?=\W*$))(?![\w-])/i;

/** The sections of a file in their order. A heading in a list starts none. */
export function sectionsOf(text: string, blocks: readonly Block[]): Section[] {
  const sections: Section[] = [];
  let last: Section | undefined;
  for (let index = 0; index < blocks.length; index++) {
    const heading = blocks[index] as Block;
    if (heading.kind !== "heading" || heading.item) continue;
    if (last) last.endBlock = index;
    for (; last && last.heading.level >= heading.level; last = last.parent)
      last.end = heading.start;
    last = {
      heading,
      parent: last,
      firstBlock: index + 1,
      endBlock: blocks.length,
      end: text.length,
    };
    sections.push(last);
  }
  return sections;
}

/** For a heading such as "Phase 02: Writer", the name `phase-2`. */
export function numberOf(title: string): string | undefined {
  const { kind, number } = NUMBERED.exec(title)?.groups ?? {};
  return number && `${kind}-${number.replace(/^0+(?=\d)/, "")}`.toLowerCase();
}

/**
 * What the numbered siblings of a heading or a bullet have in common, in any language: the word before
 * the number, and how many parts that has. "Fase 2.1" gives `fase #.#`.
 */
export function seriesOf(title: string): string | undefined {
  const { word = "", number } = IN_A_SERIES.exec(title)?.groups ?? {};
  return number && `${word.toLowerCase()} ${number.replace(/\d+/g, "#")}`;
}

/** Like `numberOf`, but for any word before the number: "Milestone 02" gives `milestone-2`. */
export function memberOf(title: string): string | undefined {
  const { word, number } = IN_A_SERIES.exec(title)?.groups ?? {};
  const inAnyLanguage = word && `${word.toLowerCase()}-${number?.replace(/^0+(?=\d)/, "")}`;
  return numberOf(title) ?? inAnyLanguage;
}

/** "Writer - TODO" or "Tasks (backlog)" as a file's title says what the file is about, and is no status. */
export function isTodoTitle({ level, text }: Heading): boolean {
  return level === 1 && /^to.?do\b|[^[(]to.?do$|backlog\W*$/i.test(text);
}

/** The label that a heading opens with, such as `T-02` or `3.`. */
export function labelOf(title: string): string | undefined {
  return LABELLED.exec(title)?.groups?.label;
}

/**
 * Whether two sections stand at one level under different headings, as the phases of a server and of
 * its client do. With the same number, they may still be different work.
 */
export function areCounterparts(one: Section, other: Section): boolean {
  return one.heading.level === other.heading.level && one.parent !== other.parent;
}

/** All that stands under a heading, less comments. */
export function contentOf(text: string, { heading, end }: Section): string {
  return text.slice(heading.end, end).replace(/<!--[\s\S]*?(?:-->|$)/g, "");
}

export function hasContent(text: string, section: Section): boolean {
  return /[^\s*_-]/.test(contentOf(text, section));
}

/** Whether a section or one above it passes a test. The file's title is not asked. */
export function isWithin(
  section: Section | undefined,
  test: (section: Section) => unknown,
): boolean {
  if (section === undefined) return false;
  const { heading, parent } = section;
  const isFileTitle = heading.level === 1 && !parent && numberOf(heading.text) === undefined;
  return !isFileTitle && (Boolean(test(section)) || isWithin(parent, test));
}

export function isNoWork(section: Section | undefined): boolean {
  return isWithin(section, ({ heading }) => NO_WORK.test(heading.text));
}

/** A list that a sentence leads into, up to an item with a plain `status:`. */
const LISTED_FIELD = /:\s*\n(?:[ \t]*[-+*] .*\r?\n)*[ \t]*[-+*] +status: *$/;

/** Whether a `status:` line is a field of something that the text describes, as in "An order has:". */
function isField(text: string, value: Span): boolean {
  return LISTED_FIELD.test(text.slice(Math.max(0, value.start - 500), value.start));
}

/**
 * The values of a section's own `Status:` lines. A subheading "Status" with its first line counts
 * as one.
 */
export function statedStatuses(
  text: string,
  blocks: readonly Block[],
  from: number,
  to: number,
): Span[] {
  const lines: Span[] = [];
  for (let index = from; index < Math.min(to, blocks.length); index++) {
    const block = blocks[index] as Block;
    if (block.kind === "paragraph" || block.kind === "heading")
      for (const line of statusLinesIn(text, block)) lines.push(line);
    const next = blocks[index + 1];
    if (block.kind === "heading" && next?.kind === "paragraph" && STATUS_TITLE.test(block.text)) {
      const line = restOfLine(text, next.start);
      const status = statusIn(text, line);
      if (status && isRemark(text.slice(status.end, line.end))) lines.push(line);
    }
  }
  return lines.filter((line) => !isField(text, line));
}
