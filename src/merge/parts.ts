import { Input } from "../checker/formats/common/input.ts";
import type { Reading } from "../checker/formats/definition.ts";
import type { Task } from "../checker/model/plan.ts";
import type { Span } from "../checker/syntax/fault.ts";
import { nameOf, type Origins } from "./origins.ts";

// Cuts a plan into its tasks and the lines between them. No byte is left out.

interface Written {
  /** With its indentation, and without the last line break. */
  text: string;
  /** The line breaks, blank lines and comma between the piece before it and itself. */
  spaceBefore: string;
  previous: Piece | undefined;
  /** The level of the Markdown heading that it starts with. */
  headingLevel: number | undefined;
}

/** A line of prose, a heading, a comment or a key. It is never blank. */
export interface Line extends Written {
  kind: "line";
}

/** A task, or the whole plan. */
export interface Part extends Written {
  kind: "part";
  task: Task | undefined;
  /** What the task goes by. Tasks with the same text have the same name. */
  name: string;
  /** The name that it had in the base, if it was reworded since, and otherwise `name`. */
  baseName: string;
  /** Whether it may be other work than the base's task of that name. */
  isInDoubt: boolean;
  /** Its own lines, and the tasks that are written inside it. */
  pieces: Piece[];
  spaceAtEnd: string;
}

export type Piece = Line | Part;

export const isLine = (piece: Piece): piece is Line => piece.kind === "line";
export const isPart = (piece: Piece): piece is Part => piece.kind === "part";

export function ownLinesOf(part: Part): string[] {
  return part.pieces.filter(isLine).map(({ text }) => text);
}

/** For comparing: the space between the pieces is left out. */
export function textOf(pieces: Piece[]): string {
  return pieces.map(({ text }) => text).join("\n");
}

export function cutIntoParts(reading: Reading, origins: Origins = new Map()): Part {
  return new Cutter(reading, origins).part({ start: 0, end: reading.source.text.length });
}

/** Indentation, and the marks of the lists and quotes that a task stands in. */
const LINE_PREFIX = /^(?:[ \t>*+-]|\d+[.)])*$/;
/** In YAML, a list item's dash may stand on the line above its first key. */
const DASH_ABOVE = /(?<=\n)[ \t]*-[ \t]*\r?\n[ \t]*$/;
const NONBLANK_LINE = /^[ \t]*[^ \t\r\n][^\r\n]*/gm;

interface PlacedTask extends Span {
  task: Task;
}

class Cutter {
  readonly #reading: Reading;
  readonly #text: string;
  /** The tasks that are not cut yet. The next one in the file is last. */
  readonly #remaining: PlacedTask[];
  readonly #origins: Origins;
  /** By the offset at which a heading starts. */
  readonly #headingLevels = new Map<number, number>();

  constructor(reading: Reading, origins: Origins) {
    const { plan, source, format } = reading;
    this.#reading = reading;
    this.#text = source.text;
    this.#remaining = plan.tasks
      .map((task) => ({ ...(task.source.extent?.() as Span), task }))
      .sort((a, b) => a.start - b.start)
      .reverse();
    this.#origins = origins;
    const blocks = format?.syntax === "markdown" ? new Input({ source }).markdown.blocks : [];
    for (const block of blocks)
      if (block.kind === "heading" && !block.item)
        this.#headingLevels.set(block.start, block.level);
  }

  part(span: Span, task?: Task): Part {
    const pieces: Piece[] = [];
    let at = span.start;
    const add = (piece: Piece, start: number) => {
      piece.spaceBefore = this.#text.slice(at, start);
      piece.previous = pieces.at(-1);
      pieces.push(piece);
      at = start + piece.text.length;
    };
    const addLinesUpTo = (end: number) => {
      for (const line of this.#linesIn({ start: at, end }, pieces.length > 0))
        add({ kind: "line", ...this.#written(line) }, line.start);
    };
    while ((this.#remaining.at(-1)?.start ?? span.end) < span.end) {
      const next = this.#remaining.pop() as PlacedTask;
      const start = this.#startWithPrefix(next.start, at);
      addLinesUpTo(start);
      add(this.part({ start, end: this.#endOfLastLine(next) }, next.task), start);
    }
    addLinesUpTo(span.end);
    const name = task ? nameOf(this.#reading.plan, task) : "";
    const origin = task && this.#origins.get(task);
    return {
      kind: "part",
      ...this.#written(span),
      task,
      name,
      baseName: origin?.name ?? name,
      isInDoubt: origin?.isInDoubt ?? false,
      pieces,
      spaceAtEnd: this.#text.slice(at, span.end),
    };
  }

  #written({ start, end }: Span): Written {
    const text = this.#text.slice(start, end);
    const headingLevel = this.#headingLevels.get(start + text.search(/\S/));
    return { text, spaceBefore: "", previous: undefined, headingLevel };
  }

  /** The comma after a task separates it from whichever task comes next, so it is no text. */
  #linesIn({ start, end }: Span, followsTask: boolean): Span[] {
    const text = this.#text.slice(start, end);
    const hasCommas = followsTask && this.#reading.format?.syntax !== "markdown";
    const commaEnd = hasCommas ? (/^\s*,/.exec(text)?.[0].length ?? 0) : 0;
    return [...text.slice(commaEnd).matchAll(NONBLANK_LINE)].map(({ index, 0: content }) => {
      const lineStart = start + commaEnd + index;
      return { start: lineStart, end: lineStart + content.length };
    });
  }

  #startWithPrefix(start: number, earliest: number): number {
    const above = this.#text.slice(earliest, start);
    const dash = this.#reading.format?.syntax === "yaml" && DASH_ABOVE.exec(above);
    if (dash) return earliest + dash.index;
    const prefix = above.slice(above.lastIndexOf("\n") + 1);
    const startsLine = earliest === 0 || above.includes("\n");
    return startsLine && LINE_PREFIX.test(prefix) ? start - prefix.length : start;
  }

  /** After the spaces that end the task's last line, and before the line break. */
  #endOfLastLine({ start, end }: Span): number {
    const contentEnd = start + this.#text.slice(start, end).trimEnd().length;
    const spaces = /[ \t]*(?=[\r\n]|$)/y;
    spaces.lastIndex = contentEnd;
    return spaces.test(this.#text) ? spaces.lastIndex : contentEnd;
  }
}
