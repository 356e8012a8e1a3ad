import type { Place } from "../../../base/diagnostic.ts";
import type { TaskSource } from "../../../model/plan.ts";
import { isClosed, type State } from "../../../model/state.ts";
import type { Mapping } from "../../../syntax/data.ts";
import type { Span } from "../../../syntax/fault.ts";
import type { Block } from "../../../syntax/markdown-blocks.ts";
import { unescapeMarkdown } from "../../../syntax/markdown-text.ts";
import { lineStart, nextLine, type Source, withoutTrailingSpace } from "../../../syntax/source.ts";
import {
  isTodoTitle,
  labelOf,
  numberOf,
  type Section,
  sectionsOf,
  statedStatuses,
} from "../../common/headings.ts";
import type { Input } from "../../common/input.ts";
import { markerOf, type ProseStatus, STATUS_TITLE, statusIn } from "../../common/prose-status.ts";
import { type Box, boxAt, idAndTitleOf } from "../checklist/box.ts";
import { numberedTaskFinder } from "./numbered.ts";

/** After a tick, this says that a task has been written down, and not that it is done. */
const READY = /^\W*ready (?:to|for) (?:implement|start|begin|build)/i;

/** Whether a heading names the whole file, and no step of it. */
export function isTitle({ heading, parent }: Section): boolean {
  return heading.level === 1 && !parent && !numberOf(heading.text) && !heading.text.startsWith("[");
}

/**
 * A heading that carries a status: as a box, as a marker, on a `Status:` line under it, or in
 * several of these ways.
 */
export class Entry implements TaskSource {
  readonly source: Source;
  readonly section: Section;
  /** Where the next heading of any level starts. */
  readonly ownEnd: number;
  readonly box: Box | undefined;
  readonly marker: ProseStatus | undefined;
  /** The value of the `Status:` line, and the status in it if that is known. */
  readonly line: Span | undefined;
  readonly stated: ProseStatus | undefined;
  readonly id: string;
  readonly title: string;
  readonly isLabelled: boolean;
  /** Whether its only status is a "TODO" that says what a file is about. */
  readonly isTopic: boolean;

  constructor(
    { source, markdown: { blocks } }: Input,
    section: Section,
    next: Section | undefined,
  ) {
    const { text } = source;
    const { heading } = section;
    this.source = source;
    this.section = section;
    this.ownEnd = next?.heading.start ?? text.length;
    const start = Math.max(
      heading.start,
      text.indexOf(heading.text.split(" ", 1)[0] ?? "", heading.start),
    );
    this.box = boxAt(text, start);
    const words = heading.text
      .slice(this.box ? this.box.end - start : 0)
      .replace(/(?<!\\)<!--.*?(-->|$)/gm, (comment, closer) =>
        closer ? " ".repeat(comment.length) : comment,
      );
    this.line = statusLineOf(text, blocks, section, next);
    this.stated = this.line && knownStatusIn(text, this.line);
    const found = markerOf(words, Boolean(numberOf(words) ?? labelOf(words)));
    const marker = found?.isBare && (this.line || this.box) ? undefined : found;
    this.marker = marker && movedBy(this.box?.end ?? start, marker);
    this.isTopic = !this.box && !this.stated && isTodoTitle(heading);
    const name = nameOf((marker?.title ?? words).trim());
    this.id = name.id;
    this.title = name.title;
    this.isLabelled = name.isLabelled;
  }

  get isKnown(): boolean {
    return (this.box ?? this.marker ?? this.stated) !== undefined;
  }

  /** Where the ways disagree, the open one counts. */
  get state(): State {
    const states = [
      this.line && (this.stated?.state ?? "todo"),
      this.marker?.state,
      this.box && (this.box.state ?? "todo"),
    ];
    return states.find((state) => state && !isClosed(state)) ?? states.find(Boolean) ?? "todo";
  }

  place(part?: "id" | "status" | number): Place {
    return this.source.place((part === "status" && this.line) || this.section.heading);
  }

  description(): string {
    const { text } = this.source;
    const cut = this.line && this.line.start < this.ownEnd ? this.line.start : undefined;
    const start = this.section.heading.end;
    const own =
      cut === undefined
        ? text.slice(start, this.ownEnd)
        : text.slice(start, lineStart(text, cut)) + text.slice(nextLine(text, cut), this.ownEnd);
    return own
      .replaceAll("\r\n", "\n")
      .trim()
      .replace(/(?:^|\n)-{3,}$/, "")
      .trimEnd();
  }

  extent(): Span {
    return withoutTrailingSpace(this.source.text, {
      start: this.section.heading.start,
      end: this.section.end,
    });
  }

  data(): Mapping {
    return {};
  }
}

function knownStatusIn(text: string, line: Span): ProseStatus | undefined {
  const status = statusIn(text, line);
  if (status?.words) return status;
  return status?.sign && !READY.test(text.slice(status.end, line.end)) ? status : undefined;
}

/** The value of a section's first `Status:` line, which may stand under a subheading "Status". */
function statusLineOf(
  text: string,
  blocks: readonly Block[],
  section: Section,
  next: Section | undefined,
): Span | undefined {
  const isStatusBelow = next && isStatusHeading(next) && next.heading.level > section.heading.level;
  const { endBlock } = isStatusBelow ? next : section;
  return statedStatuses(text, blocks, section.firstBlock, endBlock)[0];
}

/** A status that was found in a heading's words, with offsets into the file. */
function movedBy(offset: number, { state, sign, words, end }: ProseStatus): ProseStatus {
  const moved = (span: Span | undefined) =>
    span && { start: span.start + offset, end: span.end + offset };
  return { state, sign: moved(sign), words: moved(words), end: end + offset };
}

/** A heading such as "Phase 2" goes by that number. Any other is named as in a checklist. */
function nameOf(title: string): { id: string; title: string; isLabelled: boolean } {
  const number = numberOf(title);
  if (!number || labelOf(title)) return idAndTitleOf(title);
  return { id: number, title: unescapeMarkdown(title), isLabelled: false };
}

function isStatusHeading({ heading }: Section): boolean {
  return STATUS_TITLE.test(heading.text.replace(/:.*/, ""));
}

/**
 * The headings that are tasks. A status that is unknown makes one only of a heading below the
 * title.
 */
export function entriesIn(input: Input): Entry[] {
  const sections = sectionsOf(input.source.text, input.markdown.blocks);
  const all = sections.flatMap((section, nth) =>
    isStatusHeading(section) ? [] : new Entry(input, section, sections[nth + 1]),
  );
  const isStated = (entry: Entry) =>
    isTitle(entry.section)
      ? entry.isKnown && !entry.isTopic
      : entry.isKnown || entry.line !== undefined;
  const stated = new Set(all.filter(isStated));
  const isNumberedTask = numberedTaskFinder(all, stated);
  return all.filter((entry) => stated.has(entry) || isNumberedTask(entry));
}
