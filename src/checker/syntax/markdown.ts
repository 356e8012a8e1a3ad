import { LIMITS } from "../base/limits.ts";
import {
  BACKTICK,
  CARRIAGE_RETURN,
  EQUALS,
  GREATER_THAN,
  HASH,
  LESS_THAN,
  SPACE,
  TAB,
  TILDE,
} from "./characters.ts";
import { type Fault, tooDeep } from "./fault.ts";
import type { Block, Fence, Html, Item, Leaf } from "./markdown-blocks.ts";
import { htmlKind } from "./markdown-html.ts";
import { endOfPlainProse, scanSimpleBlocks } from "./markdown-simple.ts";
import { lineStart } from "./source.ts";

export interface Markdown {
  /** In the order in which they start. */
  blocks: Block[];
  fault?: Fault;
}

/** An open list item, or without `item`, a block quote. */
interface Container {
  item: Item | undefined;
  /** The nearest item, this one included. */
  within: Item | undefined;
  /** Columns of indentation that continue the item. */
  width: number;
  isEmpty: boolean;
}

/** From this many columns on, a line is code, and can open no other block. */
const CODE_INDENT = 4;
const ATX = /#{1,6}(?=[ \t\r\n]|$)/y;
const FENCE = /`{3,}|~{3,}/y;
const UNDERLINE = /(?:=+|-+)[ \t]*(?:\r?\n|$)/y;
const RULE =
  /(?:-[ \t]*-[ \t]*-[- \t]*|\*[ \t]*\*[ \t]*\*[* \t]*|_[ \t]*_[ \t]*_[_ \t]*)(?:\r?\n|$)/y;
const MARKER = /(?:[-+*]|\d{1,9}[.)])(?=[ \t\r\n]|$)/y;
const DEFINITION =
  /[ \t>]*\[(?!\s*\])(?:[^[\]\\]|\\.){1,999}\]:\s*(?:<[^<>\n]*>|[^\s<]\S*)(?:\s+(?:"[^"]*"|'[^']*'|\([^()]*\)))?[ \t]*(?:\r?\n|$)/y;
/** Characters that can start a block other than a paragraph. */
const OPENS_BLOCK = new Uint8Array(128);
for (const character of "#`~<>=-+*_0123456789") OPENS_BLOCK[character.charCodeAt(0)] = 1;

/**
 * Finds the block structure of CommonMark in one pass, without parsing inline text. Differential
 * tests hold it to remark, which is too slow for large plans. With `notable`, prose in which that
 * is not found may be left out.
 */
export function scanMarkdown(text: string, from = 0, notable?: RegExp): Markdown {
  return new Scanner(text).scan(from, notable);
}

function tabWidthAt(column: number): number {
  return 4 - (column % 4);
}

function tooManyBlocks(start: number): Fault {
  const message = `The file has more than the limit of ${LIMITS.markdownBlocks.toLocaleString("en")} Markdown blocks. Split it.`;
  return { code: "limit-exceeded", message, start, end: start };
}

class Scanner {
  private readonly text: string;
  private readonly blocks: Block[] = [];
  private readonly containers: Container[] = [];
  private leaf: Fence | Html | Leaf | undefined;
  private fenceIndent = 0;
  private fault: Fault | undefined;
  // The current line: its end, the next line's start, and how many containers it continues.
  private end = 0;
  private next = 0;
  private matched = 0;
  // The cursor, and the first character after it that is no space.
  private at = 0;
  private column = 0;
  private inTab = false;
  private first = 0;
  private indent = 0;

  constructor(text: string) {
    this.text = text;
  }

  scan(from: number, notable: RegExp | undefined): Markdown {
    const { text, blocks, containers } = this;
    this.next = from;
    while (this.next < text.length && !this.fault) {
      const start = this.next;
      const isOutsideBlocks = !this.leaf && containers.length === 0;
      if (isOutsideBlocks) this.next = scanSimpleBlocks(text, start, blocks, notable);
      if (this.next === start) this.scanLine(start, notable);
    }
    return this.fault ? { blocks, fault: this.fault } : { blocks };
  }

  private scanLine(start: number, notable: RegExp | undefined): void {
    this.startLine(start);
    if (!this.leaf || !this.continueLeaf(this.leaf)) this.openBlocks();
    const isBlank = this.first === this.end;
    if (isBlank) return;
    if (this.blocks.length > LIMITS.markdownBlocks) this.fault = tooManyBlocks(start);
    if (this.containers.length > 0) this.extendItems();
    else if (notable && !this.leaf)
      this.next = endOfPlainProse(this.text, this.next, this.blocks.at(-1), notable);
  }

  /** Moves the cursor to a line, and past the markers of the containers that it continues. */
  private startLine(start: number): void {
    const { text } = this;
    const lineFeed = text.indexOf("\n", start);
    if (lineFeed < 0) {
      this.next = text.length;
      this.end = text.length;
    } else {
      this.next = lineFeed + 1;
      this.end = text.charCodeAt(lineFeed - 1) === CARRIAGE_RETURN ? lineFeed - 1 : lineFeed;
    }
    this.at = start;
    this.column = 0;
    this.inTab = false;
    this.matched = 0;
    if (this.containers.length > 0) this.continueContainers();
    this.findFirst();
  }

  private extendItems(): void {
    for (let nth = 0; nth < this.containers.length; nth++) {
      const { item } = this.containers[nth] as Container;
      if (item) item.end = this.end;
    }
  }

  private findFirst(): void {
    let first = this.at;
    let column = this.column;
    for (; first < this.end; first++) {
      const code = this.text.charCodeAt(first);
      if (code === SPACE) column++;
      else if (code === TAB) column += tabWidthAt(column);
      else break;
    }
    this.first = first;
    this.indent = column - this.column;
  }

  /** Moves over columns of white space, which may split a tab. */
  private skipColumns(count: number): void {
    for (let left = count; left > 0; ) {
      const width = this.text.charCodeAt(this.at) === TAB ? tabWidthAt(this.column) : 1;
      this.inTab = width > left;
      if (!this.inTab) this.at++;
      this.column += Math.min(width, left);
      left -= width;
    }
  }

  private skipMarker(length: number): void {
    this.at = this.first + length;
    this.column += this.indent + length;
    this.inTab = false;
    this.findFirst();
  }

  private skipQuoteMarker(): void {
    this.skipMarker(1);
    if (this.indent > 0) this.skipColumns(1);
  }

  private continueContainers(): void {
    for (; this.matched < this.containers.length; this.matched++) {
      const { item, width, isEmpty } = this.containers[this.matched] as Container;
      this.findFirst();
      const isBlank = this.first === this.end;
      if (!item) {
        if (
          isBlank ||
          this.indent >= CODE_INDENT ||
          this.text.charCodeAt(this.first) !== GREATER_THAN
        )
          return;
        this.skipQuoteMarker();
      } else if (isBlank ? isEmpty : this.indent < width) {
        return;
      } else {
        this.skipColumns(Math.min(width, this.indent));
      }
    }
  }

  /** Whether the open fence, HTML block or indented code takes the whole line. */
  private continueLeaf(leaf: Fence | Html | Leaf): boolean {
    if (leaf.kind === "paragraph") return false;
    const isBlank = this.first === this.end;
    if (this.matched === this.containers.length) {
      if (leaf.kind === "fence") return this.continueFence(leaf);
      if (leaf.kind === "html" && (leaf.html.closes || !isBlank)) return this.continueHtml(leaf);
      if (leaf.kind === "code" && (isBlank || this.indent >= CODE_INDENT)) {
        if (!isBlank) leaf.end = this.end;
        return true;
      }
    }
    this.leaf = undefined;
    return false;
  }

  private continueFence(fence: Fence): true {
    fence.end = this.end;
    if (this.indent < CODE_INDENT && this.closesFence(fence, this.first, this.end)) {
      fence.closed = true;
      this.leaf = undefined;
      return true;
    }
    this.skipColumns(Math.min(this.fenceIndent, this.indent));
    fence.content.end = this.next;
    fence.lines?.push({
      spaces: this.inTab ? tabWidthAt(this.column) : 0,
      start: this.inTab ? this.at + 1 : this.at,
      end: this.next,
    });
    return true;
  }

  private closesFence({ marker }: Fence, first: number, end: number): boolean {
    const { text } = this;
    if (!text.startsWith(marker, first)) return false;
    let at = first + marker.length;
    while (text[at] === marker[0]) at++;
    while (text[at] === " " || text[at] === "\t") at++;
    return at >= end;
  }

  private continueHtml(html: Html): true {
    html.end = this.end;
    if (html.html.closes?.test(this.text.slice(this.first, this.end))) {
      html.closed = true;
      this.leaf = undefined;
    }
    return true;
  }

  private openBlocks(): void {
    while (this.first < this.end) {
      const code = this.text.charCodeAt(this.first);
      if (this.indent >= CODE_INDENT && !this.leaf) {
        this.leaf = this.add({ kind: "code", start: this.at, end: this.end });
        return;
      }
      const mayOpen =
        this.indent < CODE_INDENT && code < OPENS_BLOCK.length && OPENS_BLOCK[code] === 1;
      if (mayOpen && this.openLeaf(code)) return;
      if (!mayOpen || !this.openContainer(code)) {
        this.addText();
        return;
      }
      if (this.containers.length > LIMITS.nesting) {
        this.fault = tooDeep(this.first);
        return;
      }
      this.findFirst();
    }
    if (this.containers.length > this.matched) this.containers.length = this.matched;
    this.leaf = undefined;
  }

  /** Text continues an open paragraph, even lazily, when the line left its containers. */
  private addText(): void {
    if (this.leaf) {
      this.leaf.end = this.end;
      return;
    }
    const container = this.containers[this.matched - 1];
    const item = container?.isEmpty ? container.item : undefined;
    this.leaf = this.add({ kind: "paragraph", start: this.first, end: this.end });
    if (item) item.lead = this.leaf;
  }

  /** Closes what the line did not continue, to make room for a block. */
  private makeRoom(): Item | undefined {
    this.leaf = undefined;
    if (this.containers.length > this.matched) this.containers.length = this.matched;
    if (this.matched === 0) return undefined;
    const container = this.containers[this.matched - 1] as Container;
    container.isEmpty = false;
    return container.within;
  }

  private add<Kind extends Block>(block: Kind): Kind {
    this.makeRoom();
    this.blocks.push(block);
    return block;
  }

  /** The length of what a sticky pattern matches at the first character, or 0. */
  private lengthOf(pattern: RegExp): number {
    pattern.lastIndex = this.first;
    return pattern.test(this.text) ? pattern.lastIndex - this.first : 0;
  }

  private continuesParagraph(): boolean {
    return this.leaf !== undefined && this.matched === this.containers.length;
  }

  private openLeaf(code: number): boolean {
    if (code === HASH) return this.openHeading();
    if (code === BACKTICK || code === TILDE) return this.openFence();
    if (code === LESS_THAN) return this.openHtml();
    if (
      this.continuesParagraph() &&
      this.lengthOf(UNDERLINE) > 0 &&
      this.underline(code === EQUALS ? 1 : 2)
    )
      return true;
    if (this.lengthOf(RULE) === 0) return false;
    this.makeRoom();
    return true;
  }

  private openHeading(): boolean {
    const level = this.lengthOf(ATX);
    if (level === 0) return false;
    let text = this.text.slice(this.first + level, this.end).trim();
    if (text.charCodeAt(text.length - 1) === HASH) text = text.replace(/(?:^|[ \t])#+$/, "").trim();
    this.blocks.push({
      kind: "heading",
      start: this.first,
      end: this.end,
      level,
      text,
      item: this.makeRoom(),
    });
    return true;
  }

  /** Turns the open paragraph into a heading, unless it is nothing but link definitions. */
  private underline(level: number): boolean {
    const paragraph = this.leaf as Leaf;
    const content = this.text.slice(paragraph.start, paragraph.end);
    let from = 0;
    DEFINITION.lastIndex = 0;
    while (DEFINITION.test(content)) from = DEFINITION.lastIndex;
    if (from === content.length) return false;
    const text = content
      .slice(from)
      .replace(/\r?\n[ \t>]*/g, " ")
      .trim();
    this.blocks.pop();
    this.blocks.push({
      kind: "heading",
      start: paragraph.start,
      end: this.end,
      level,
      text,
      item: this.makeRoom(),
    });
    return true;
  }

  private openFence(): boolean {
    const { text, first, end } = this;
    const length = this.lengthOf(FENCE);
    if (length === 0) return false;
    const marker = text.slice(first, first + length);
    const info = text.slice(first + length, end).trim();
    if (marker[0] === "`" && info.includes("`")) return false;
    const isBare = this.matched === 0 && this.indent === 0;
    const content = { start: this.next, end: this.next };
    const lines = isBare ? undefined : [];
    const fence = this.add<Fence>({
      kind: "fence",
      start: first,
      end,
      marker,
      info,
      closed: false,
      content,
      lines,
    });
    this.leaf = fence;
    this.fenceIndent = this.indent;
    if (isBare) this.skipContent(fence);
    return true;
  }

  /** Outside containers, no line can close a fence before the next one that holds its marker. */
  private skipContent(fence: Fence): void {
    const found = this.text.indexOf(fence.marker, this.next);
    const resume = lineStart(this.text, found < 0 ? this.text.length - 1 : found);
    if (resume <= this.next) return;
    this.next = resume;
    fence.content.end = resume;
  }

  private openHtml(): boolean {
    const html = htmlKind(this.text.slice(this.first, this.end), this.leaf !== undefined);
    if (!html) return false;
    const block = this.add<Html>({
      kind: "html",
      start: this.first,
      end: this.end,
      html,
      closed: false,
    });
    this.leaf = block;
    return this.continueHtml(block);
  }

  private openContainer(code: number): boolean {
    if (code === GREATER_THAN) {
      const within = this.makeRoom();
      this.skipQuoteMarker();
      this.matched = this.containers.push({ item: undefined, within, width: 0, isEmpty: true });
      return true;
    }
    const length = this.lengthOf(MARKER);
    if (length === 0) return false;
    const { first: start, indent, text } = this;
    if (this.continuesParagraph()) {
      const startsAtOne = length === 1 || Number(text.slice(start, start + length - 1)) === 1;
      if (!startsAtOne || /^[ \t]*$/.test(text.slice(start + length, this.end))) return false;
    }
    const item: Item = {
      kind: "item",
      start,
      end: this.end,
      parent: this.makeRoom(),
      lead: undefined,
    };
    this.blocks.push(item);
    this.skipMarker(length);
    const gap = this.first === this.end || this.indent > CODE_INDENT ? 1 : this.indent;
    this.skipColumns(Math.min(gap, this.indent));
    this.matched = this.containers.push({
      item,
      within: item,
      width: indent + length + gap,
      isEmpty: true,
    });
    return true;
  }
}
