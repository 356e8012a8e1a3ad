import { addToList, lastIndexWhere } from "../../base/lists.ts";
import { isClosed, type State } from "../../model/state.ts";
import type { Span } from "../../syntax/fault.ts";
import type { Block, Heading } from "../../syntax/markdown-blocks.ts";
import {
  areCounterparts,
  contentOf,
  hasContent,
  isNoWork,
  isTodoTitle,
  isWithin,
  labelOf,
  memberOf,
  numberOf,
  type Section,
  sectionsOf,
  seriesOf,
  statedStatuses,
} from "./headings.ts";
import type { Input } from "./input.ts";
import { markerOf, statusAt, statusIn } from "./prose-status.ts";
import { type StatusRow, statusRowsOf } from "./status-tables.ts";

/** A Markdown file that has been read as a plan. */
export interface ReadMarkdown {
  /** The offset at which each task is written, ascending. */
  offsets: readonly number[];
  /**
   * Whether a task is a whole section, and so speaks for all that its section says and for the rows
   * that name it.
   */
  tasksAreSections: boolean;
  /**
   * Whether a closed task's section may still hold a status of its own, as a table of its parts
   * does.
   */
  looksInside?: boolean;
  /** How a task is written, to follow "Add". */
  howToAdd: string;
}

/** Bounds a comparison that is made for each section. */
const MOST_HOLDERS = 20;

const NOTHING = /^\W*(?:none|nothing|n\/a|no\s|empty|all\s|$)/i;
/** spec-kit keeps the phases of its template that a feature does not need. */
const NOT_NEEDED =
  /\bno (?:[\w-]+ ){0,4}(?:needed|required|tasks|prerequisites)\b|\bnot (?:needed|required|applicable)\b|\b(?:merged into|moved to) phase\b|^\W*(?:none|n\/a)\b/im;
const LOG = /^\W*(?:(?:change|work|progress|session|iteration) ?)?(?:log|history)\W*$/i;
const PLAIN_ITEM = /^[ \t]*(?:[-+*]|\d+[.)]|#{2,6}) +(?<item>\S.*)/gm;

/** A line that starts with a tick or the word "done", or that ends with a tick. */
const DONE_LINE =
  /^[ \t>]*(?:(?:[-+*]|\d+[.)]) +)?[*_]*(?:[\u2705\u2713\u2714\u2611]|(?:done|completed?)[*_]*(?:[.:!]|\s+(?:on|in)\s|\s*\(|\s*$))|[\u2705\u2713\u2714\u2611]\ufe0f?[\s|]*$/im;

/** Reports text that says work is open, beside the tasks that were read. */
export function reportOpenText(input: Input, read: ReadMarkdown): void {
  new OpenText(input, read).report();
}

class OpenText {
  readonly #input: Input;
  readonly #read: ReadMarkdown;
  readonly #text: string;
  /** By a length, the ends of all ids that are so long. */
  readonly #idEnds = new Map<number, Set<string>>();
  readonly #blocks: readonly Block[];
  readonly #sections: readonly Section[];
  readonly #reported = new Set<Section | undefined>();
  readonly #rows: StatusRow[] = [];
  /** By a number, the sections that account for it. */
  readonly #holders = new Map<string | undefined, Section[]>();
  #seriesWithTasks: Set<string | undefined> | undefined;
  #tracked: Set<string> | undefined;

  constructor(input: Input, read: ReadMarkdown) {
    this.#input = input;
    this.#read = read;
    this.#text = input.source.text;
    this.#blocks = input.markdown.blocks;
    this.#sections = sectionsOf(this.#text, this.#blocks);
  }

  report(): void {
    const untasked = this.#read.tasksAreSections ? this.#sectionsWithoutTask() : this.#sections;
    if (/status|[\u23f3\u2b1c\u2610]/i.test(this.#text)) {
      this.#reportStatusesAboveHeadings();
      for (const section of [...untasked, ...this.#closedSectionsToLookInto()])
        this.#reportStatuses(section, section.firstBlock - 1, section.endBlock);
    }
    for (const section of untasked) if (!isNoWork(section)) this.#reportHeading(section);
  }

  /** The sections with no task between their heading and the next one. */
  #sectionsWithoutTask(): Section[] {
    const { offsets } = this.#read;
    const blocks = this.#blocks;
    // Both lists ascend, so one pass over the tasks is enough.
    let nth = 0;
    return this.#sections.filter(({ heading, endBlock }) => {
      while (nth < offsets.length && (offsets[nth] as number) < heading.start) nth++;
      if (nth === offsets.length) return true;
      return (
        endBlock < blocks.length && (offsets[nth] as number) >= (blocks[endBlock] as Block).start
      );
    });
  }

  #reportStatusesAboveHeadings(): void {
    const [first] = this.#sections;
    const belongToTask = this.#read.tasksAreSections && this.#hasTask(0, first?.heading.start);
    if (belongToTask) return;
    this.#reportStatuses(undefined, 0, first ? first.firstBlock - 1 : this.#blocks.length);
  }

  #closedSectionsToLookInto(): Section[] {
    if (!this.#read.looksInside) return [];
    const { tasks } = this.#input.plan;
    const closed = new Set(this.#read.offsets.filter((_, nth) => !isOpen(tasks[nth])));
    return this.#sections.filter(({ heading }) => closed.has(heading.start));
  }

  #hasTask(start: number, end = this.#text.length): boolean {
    const { offsets } = this.#read;
    const firstFromStart = offsets[lastIndexWhere(offsets, (offset) => offset < start) + 1];
    return firstFromStart !== undefined && firstFromStart < end;
  }

  #reportStatuses(section: Section | undefined, from: number, to: number): void {
    const text = this.#text;
    const { plan } = this.#input;
    const rows = statusRowsOf(text, this.#blocks.slice(from, to));
    for (const row of rows) this.#rows.push(row);
    if (isNoWork(section) || isWithin(section, ({ heading }) => LOG.test(heading.text))) return;
    // A plan with a status of its own has said all that a line under its title could.
    const isOwnStatus =
      plan.status !== null && !isWithin(section, ({ heading }) => !/^status\b/i.test(heading.text));
    for (const line of isOwnStatus ? [] : statedStatuses(text, this.#blocks, from, to)) {
      if (isOpen(statusIn(text, line))) this.#reportOpen(section, line);
    }
    for (const row of rows.filter(isOpen)) {
      const names = row.cells.flatMap((cell) => labelOf(cell.trim()) ?? numberOf(cell) ?? []);
      if (!this.#read.tasksAreSections || !names.some((name) => this.#endsAnId(name)))
        this.#reportOpen(undefined, row.line);
    }
  }

  #endsAnId(name: string): boolean {
    const { length } = name;
    const ends =
      this.#idEnds.get(length) ??
      new Set(this.#input.plan.tasks.map(({ id }) => id.slice(-length)));
    this.#idEnds.set(length, ends);
    return ends.has(name);
  }

  #reportOpen(section: Section | undefined, span: Span): void {
    this.#reported.add(section);
    const message = `This says that work is open, but is no task. Add ${this.#read.howToAdd} for the work, or update the status.`;
    this.#input.findings.doubt("open-status", message, span);
  }

  #reportHeading(section: Section): void {
    const { heading, end } = section;
    if (this.#reported.has(section)) return;
    const holdsTask = this.#hasTask(heading.start, end);
    const marker = markerOf(
      heading.text,
      numberOf(heading.text) !== undefined && /[\u23f3\u2b1c]|\ud83d\udea7/.test(heading.text),
    );
    // "TODO: Writer" over its tasks, and "Writer - TODO" as a file's title, say what a list is
    // about.
    const isTopic = (marker?.isPrefix && holdsTask) || isTodoTitle(heading);
    if (marker && isOpen(marker) && !isTopic) {
      this.#reportOpen(section, heading);
    } else if (!holdsTask && this.#listsOpenWork(section)) {
      this.#reportOpen(section, heading);
    } else if (!holdsTask && this.#isUnread(section)) {
      this.#reported.add(section);
      const message = `This section has no task and no sign of being done. Add ${this.#read.howToAdd}, or end the heading with "(done)".`;
      this.#input.findings.doubt("unread-section", message, heading);
    }
  }

  /**
   * Whether the heading is nothing but an open status, such as "In Progress", and something is
   * listed under it.
   */
  #listsOpenWork(section: Section): boolean {
    const { heading } = section;
    const status = statusAt(heading.text);
    const isStatus =
      status?.words &&
      isOpen(status) &&
      /^(?:[\s*_:]*(?:tasks|work|items))?[^A-Za-z]*$/i.test(heading.text.slice(status.end));
    const namesOpenWork = isStatus
      ? !/backlog|review|deferred|planned/i.test(heading.text)
      : /^\W*(?:remaining(?: work| tasks)?|still to do)\W*$/i.test(heading.text);
    if (!namesOpenWork) return false;
    const items = contentOf(this.#text, section).matchAll(PLAIN_ITEM);
    return [...items].some(({ groups }) => isOpenItem(groups?.item ?? ""));
  }

  #isUnread(section: Section): boolean {
    const { heading, parent } = section;
    const number = numberOf(heading.text);
    const name = number ?? this.#taskLikeLabel(section);
    // Guides have steps, so those are work only at the top of the plan.
    const isStep = number?.startsWith("step-") === true;
    const isNamedAsWork = name !== undefined && !(isStep && isWithin(parent, () => true));
    if (!isNamedAsWork && !this.#seriesHasTasks(section)) return false;
    const member = name ?? memberOf(heading.text);
    if (member !== undefined && this.#isAccountedFor(section, member)) return false;
    // A mistyped marker is its own name, and counts also over nothing.
    const isEmpty = !hasContent(this.#text, section) && name !== heading.text;
    if (isEmpty || this.#looksDone(section)) return false;
    const isPartOfMore = (above: Section) => {
      if (this.#reported.has(above) || isClosedHeading(above)) return true;
      const title = above.heading.text;
      const isNumbered = Boolean(numberOf(title) ?? labelOf(title));
      return isNumbered && !this.#hasTask(above.heading.start, above.end);
    };
    return !isWithin(parent, isPartOfMore) && !/^\W*\[.?\]/.test(heading.text);
  }

  /** A number that only counterparts have tasks for says nothing of this section. */
  #isAccountedFor(section: Section, member: string): boolean {
    if (!this.#trackedNames().has(member)) return false;
    const holders = this.#holders.get(member)?.slice(0, MOST_HOLDERS) ?? [];
    return holders.length === 0 || !holders.every((holder) => areCounterparts(section, holder));
  }

  /** Whether a section under the same heading, and numbered in the same way, holds a task. */
  #seriesHasTasks(section: Section): boolean {
    const keyOf = ({ heading, parent }: Section) => {
      const series = seriesOf(heading.text);
      return series && `${parent?.heading.start} ${series}`;
    };
    const key = keyOf(section);
    if (!key) return false;
    this.#seriesWithTasks ??= new Set(
      this.#sections.filter(({ heading, end }) => this.#hasTask(heading.start, end)).map(keyOf),
    );
    return this.#seriesWithTasks.has(key);
  }

  /**
   * Where tasks are sections: the heading's label, if a task's heading has one of the same shape.
   */
  #taskLikeLabel({ heading }: Section): string | undefined {
    // In an outline, capitals in brackets are a mistyped marker.
    if (this.#read.looksInside && /\[[A-Z][A-Z _-]{3,}\]$/.test(heading.text)) return heading.text;
    const label = this.#read.tasksAreSections ? labelOf(heading.text) : undefined;
    return label && this.#trackedNames().has(shapeOf(label, heading)) ? label : undefined;
  }

  #looksDone(section: Section): boolean {
    const { heading, firstBlock, endBlock, end } = section;
    if (isClosedHeading(section)) return true;
    const text = this.#text;
    const opening = text.slice(heading.start, Math.min(end, heading.end + 200));
    if (numberOf(heading.text)?.startsWith("phase") && NOT_NEEDED.test(opening)) return true;
    const saysClosed = (line: Span) =>
      line.start < end && isClosed(statusIn(text, line)?.state ?? "todo");
    if (statedStatuses(text, this.#blocks, firstBlock, endBlock + 1).some(saysClosed)) return true;
    return DONE_LINE.test(text.slice(heading.end, end));
  }

  /**
   * The numbers and labels that a task, a section with tasks or a sign of being done accounts for.
   */
  #trackedNames(): Set<string> {
    if (this.#tracked) return this.#tracked;
    const names = new Set<string | undefined>();
    for (const section of this.#sections) {
      const { heading, end } = section;
      const label = labelOf(heading.text);
      const holdsTask = this.#hasTask(heading.start, end);
      const member = memberOf(heading.text);
      if (holdsTask || (member && this.#looksDone(section))) {
        names.add(member).add(label);
        addToList(this.#holders, member, section);
      }
      if (label && this.#hasTask(heading.start, this.#blocks[section.endBlock]?.start))
        names.add(shapeOf(label, heading));
    }
    for (const { id, title } of this.#input.plan.tasks) {
      const number = /^(?:T|TASK)?-?0*(?<number>(?:0|[1-9]\d*)(?:\.\d+){0,1000})$/.exec(id)?.groups
        ?.number;
      names
        .add(id)
        .add(memberOf(title))
        .add(number && `task-${number}`);
    }
    for (const { cells } of this.#rows) for (const cell of cells) names.add(memberOf(cell));
    this.#tracked = names as Set<string>;
    return this.#tracked;
  }
}

function isOpen(status: { state: State } | undefined): boolean {
  return status !== undefined && !isClosed(status.state);
}

/** It is neither a word for nothing, nor struck through or ticked. */
function isOpenItem(item: string): boolean {
  return !NOTHING.test(item) && !/~~|\u2705/.test(item);
}

function isClosedHeading({ heading }: Section): boolean {
  return isClosedTitle(heading.text);
}

/** Whether the words of a heading or a bullet say that its work is over. */
export function isClosedTitle(text: string): boolean {
  const status = markerOf(text, true) ?? statusAt(text);
  return (
    (status !== undefined && !isOpen(status)) ||
    /^\W*(?:~~|\[[xX]\])|(?<!\b(?:as|is|be|when|not)\s)\b(?:complete|completed|done)\W*$/i.test(
      text,
    )
  );
}

function shapeOf(label: string, { level }: Heading): string {
  return `${level} ${label.replace(/\d+/g, "#")}`;
}
