import { LIMITS } from "../base/limits.ts";
import { GREATER_THAN, OPEN_BRACE, OPEN_BRACKET, VERTICAL_BAR } from "./characters.ts";
import type { Mapping } from "./data.ts";
import type { Span } from "./fault.ts";
import { FLOW, flowMembersOf, flowOf } from "./yaml-flow.ts";
import {
  BLOCK_LINES,
  blockScalarOf,
  freeKey,
  KEY,
  PLAIN,
  PRINTABLE,
  QUOTED,
  scalarOf,
  UNSURE,
} from "./yaml-scalars.ts";

/** Where a YAML value stands. An entry's key, if it has one, stands at `key`. */
export interface YamlNode extends Span {
  key?: Span;
  members?: Map<string | number, YamlNode>;
  /** For an alias, the value it stands for. */
  target?: Span;
  flow?: boolean;
}

/** A mapping or a list that further lines may add to. */
interface Open {
  value: Mapping | unknown[];
  isList: boolean;
  column: number;
  node: YamlNode | undefined;
  parent: Open | undefined;
}

// The lookahead and back-reference make the value atomic, so a line that does not fit fails in
// linear time.
const VALUE = `(?=(${PLAIN}|${QUOTED}|${FLOW}|[|>]-?))\\4 *`;
const COMMENT = `(?<![^ \\n])#${PRINTABLE}*`;
const LINE = new RegExp(
  `( *(?! ))(- +(?! ))?(?:(${KEY}):(?: +(?! )|(?=\\r?\\n|$)))?(?:${VALUE})?(?:${COMMENT})?(?:\\r?\\n|$)`,
  "y",
);
// The groups of LINE. Named ones would cost an object for each line.
const INDENT_GROUP = 1;
const DASH_GROUP = 2;
const KEY_GROUP = 3;
const VALUE_GROUP = 4;

/** The library counts nodes and levels against their limits, so it gets what may be past them. */
const LONGEST = 4_000_000;
/** A key and a value. */
const NODES_IN_ENTRY = 2;

/**
 * Reads the YAML that plans are written in: nested mappings and lists of scalars that stand on one
 * line or in a block. Anything else gives `undefined` and is left to the library, to which tests
 * hold this equal. With `root`, it also records where each value stands.
 */
export function parseQuickYaml(text: string, root?: YamlNode): Mapping | undefined {
  if (text.length > LONGEST) return undefined;
  try {
    return new LineReader(text, root).read();
  } catch (error) {
    // A value of a million words overflows the stack of a pattern.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** Each step gives false when the text is not what the shortcut is sure of. */
class LineReader {
  private readonly text: string;
  private readonly top: Mapping = {};
  /** The innermost collection. */
  private open: Open;
  /** The key on the line before, if it has no value yet. */
  private pendingKey: string | undefined;
  /** At least as many as the library would count below the top mapping. */
  private nodes = 0;
  private lineStart = 0;
  private next = 0;

  constructor(text: string, root: YamlNode | undefined) {
    this.text = text;
    this.open = { value: this.top, isList: false, column: 0, node: root, parent: undefined };
  }

  read(): Mapping | undefined {
    while (this.next < this.text.length) {
      if (!this.readLine() || this.nodes >= LIMITS.yamlNodes) return undefined;
    }
    return this.nodes > 0 ? this.top : undefined;
  }

  private readLine(): boolean {
    this.lineStart = this.next;
    LINE.lastIndex = this.next;
    const line = LINE.exec(this.text);
    if (line === null) return false;
    this.next = LINE.lastIndex;
    const dash = line[DASH_GROUP];
    const key = line[KEY_GROUP];
    const written = line[VALUE_GROUP];
    // A blank line or a comment is passed over. A value alone would continue the line before.
    if (key === undefined && dash === undefined) return written === undefined;

    const indent = (line[INDENT_GROUP] as string).length;
    const column = dash === undefined ? indent : indent + dash.length;
    if (column > LIMITS.nesting / 2 || !this.findCollection(indent, dash !== undefined))
      return false;
    if (dash !== undefined) this.nodes++;
    if (key !== undefined) this.nodes += NODES_IN_ENTRY;
    this.pendingKey = written === undefined ? key : undefined;
    if (key === undefined) return written !== undefined && this.addItem(written, column);
    // An item with a key starts a mapping.
    if (dash !== undefined) this.nest((this.open.value as unknown[]).length, false, column);
    return this.addEntry(key, written, column);
  }

  /** Makes the collection that a line belongs to the innermost one. */
  private findCollection(indent: number, isItem: boolean): boolean {
    let { open } = this;
    // A list may stand at the column of its key.
    const isDeeper = isItem ? indent >= open.column : indent > open.column;
    if (isDeeper && this.pendingKey !== undefined) {
      this.nest(this.pendingKey, isItem, indent);
      return true;
    }
    while (open.column > indent || (open.isList && !isItem)) open = open.parent as Open;
    this.open = open;
    return open.column === indent && open.isList === isItem;
  }

  private nest(key: string | number, isList: boolean, column: number): void {
    const parent = this.open;
    const value = isList ? [] : {};
    (parent.value as Mapping)[key] = value;
    this.open = { value, isList, column, node: undefined, parent };
    const siblings = parent.node?.members;
    if (!siblings) return;
    const start = this.lineStart + column;
    this.open.node = { ...siblings.get(key), start, end: start, members: new Map() };
    siblings.set(key, this.open.node);
  }

  private addItem(written: string, column: number): boolean {
    const value = this.readValue(written);
    (this.open.value as unknown[]).push(value);
    if (this.open.node) this.recordPlace(undefined, written, column);
    return value !== UNSURE;
  }

  private addEntry(writtenKey: string, written: string | undefined, column: number): boolean {
    const mapping = this.open.value as Mapping;
    const key = freeKey(writtenKey, mapping);
    if (key === undefined) return false;
    const value = written === undefined ? null : this.readValue(written);
    mapping[key] = value;
    if (this.open.node) this.recordPlace(key, written ?? "", column);
    return value !== UNSURE;
  }

  private readValue(written: string): unknown {
    const first = written.charCodeAt(0);
    if (first === VERTICAL_BAR || first === GREATER_THAN) return this.readBlockScalar(written);
    if (first !== OPEN_BRACKET && first !== OPEN_BRACE) return scalarOf(written);
    // Each member takes at least two characters.
    this.nodes += Math.floor(written.length / 2);
    return flowOf(written);
  }

  private readBlockScalar(header: string): unknown {
    BLOCK_LINES.lastIndex = this.next;
    const block = BLOCK_LINES.exec(this.text);
    const indent = block?.groups?.indent ?? "";
    if (block === null || indent.length <= this.open.column) return UNSURE;
    this.next = BLOCK_LINES.lastIndex;
    return blockScalarOf(header, block[0], indent);
  }

  /**
   * Notes where the value that was just read stands, and lets the collections around it end there.
   */
  private recordPlace(key: string | undefined, written: string, column: number): void {
    const node = nodeOf(this.text, this.lineStart + column, key, written);
    if (/^[|>]/.test(written))
      node.end = node.start + this.text.slice(node.start, this.next).trimEnd().length;
    const members = this.open.node?.members;
    members?.set(key ?? members.size, node);
    for (let open = this.open; open.parent; open = open.parent)
      (open.node as YamlNode).end = node.end;
  }
}

/** The place of a value on one line. `from` is where its key starts, or without one, the value. */
function nodeOf(text: string, from: number, key: string | undefined, written: string): YamlNode {
  const start = text.indexOf(written, key === undefined ? from : from + key.length + 1);
  const node: YamlNode = { start, end: start + written.length };
  if (key !== undefined) node.key = { start: from, end: from + key.length };
  if (!/^[[{]/.test(written)) return node;
  const members = new Map<string | number, YamlNode>();
  for (const member of flowMembersOf(written))
    members.set(
      member.key ?? members.size,
      nodeOf(text, start + member.offset, member.key, member.written),
    );
  return { ...node, members, flow: true };
}
