import { LIMITS } from "../base/limits.ts";
import type { Mapping } from "./data.ts";
import type { Span } from "./fault.ts";
import {
  BLOCK_LINES,
  blockScalarOf,
  FLOW_SCALAR,
  KEY,
  KEYWORDS,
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

const ENTRY = `${KEY}: +(?:${FLOW_SCALAR})`;
const FLOW = `\\[ *(?:(?:${FLOW_SCALAR})(?: *, *(?:${FLOW_SCALAR}))* *)?\\]|\\{ *(?:${ENTRY}(?: *, *${ENTRY})* *)?\\}`;
// The lookahead and back-reference make the value atomic, so a line that does not fit fails in linear time.
const LINE = new RegExp(
  `( *(?! ))(- +(?! ))?(?:(${KEY}):(?: +(?! )|(?=\\r?\\n|$)))?(?:(?=(${PLAIN}|${QUOTED}|${FLOW}|[|>]-?))\\4 *)?(?:(?<![^ \\n])#${PRINTABLE}*)?(?:\\r?\\n|$)`,
  "y",
);
const FLOW_MEMBER = new RegExp(`(?:(${KEY}): +)?(${FLOW_SCALAR})`, "g");
/** The library counts nodes and levels against their limits, so it gets what may be past them. */
const LONGEST = 4_000_000;
const usualKeys = new Map<string, string>();

/**
 * Reads the YAML that plans are written in: nested mappings and lists of scalars that stand on one line or in a block.
 * Anything else gives `undefined` and is left to the library, to which tests hold this equal. With `root`, it also
 * records where each value stands.
 */
export function parseQuickYaml(text: string, root?: YamlNode): Mapping | undefined {
  if (text.length > LONGEST) return undefined;
  const top: Mapping = {};
  let open: Open = { value: top, isList: false, column: 0, node: root, parent: undefined };
  // The key that has no value yet.
  let waiting: string | undefined;
  let nodes = 0;

  for (let at = 0, next = 0; at < text.length; at = next) {
    LINE.lastIndex = at;
    const line = LINE.exec(text);
    if (line === null) return undefined;
    next = LINE.lastIndex;
    const dash = line[2];
    let key = line[3];
    const written = line[4];
    const isItem = dash !== undefined;
    if (key === undefined && isItem === (written === undefined)) return undefined;
    if (key === undefined && !isItem) continue;

    let column = (line[1] as string).length;
    if (waiting !== undefined && (isItem ? column >= open.column : column > open.column)) {
      open = nest(open, waiting, isItem, column, at);
    } else {
      while (open.column > column || (open.isList && !isItem)) open = open.parent as Open;
      if (open.column !== column || open.isList !== isItem) return undefined;
    }
    if (isItem) {
      column += dash.length;
      if (key !== undefined) open = nest(open, (open.value as unknown[]).length, false, column, at);
    }
    nodes += 3;
    if (column > LIMITS.nesting / 2 || nodes > LIMITS.yamlNodes) return undefined;
    if (key !== undefined) {
      key = newKey(key, open.value as Mapping);
      if (key === undefined) return undefined;
    }

    let value: unknown = null;
    let end = 0;
    if (written !== undefined) {
      const first = written.charCodeAt(0);
      if (first === 124 || first === 62) {
        BLOCK_LINES.lastIndex = next;
        const block = BLOCK_LINES.exec(text);
        if (block === null || (block[1] as string).length <= open.column) return undefined;
        value = blockScalarOf(written, block[0], block[1] as string);
        end = next = BLOCK_LINES.lastIndex;
      } else if (first === 91 || first === 123) {
        value = flowOf(written);
        nodes += written.length >> 1;
      } else {
        value = scalarOf(written);
      }
      if (value === UNSURE) return undefined;
    }
    waiting = written === undefined ? key : undefined;
    if (key === undefined) (open.value as unknown[]).push(value);
    else (open.value as Mapping)[key] = value;
    if (root) place(open, key, nodeOf(text, at + column, key, written, end));
  }
  return nodes === 0 || nodes > LIMITS.yamlNodes ? undefined : top;
}

/** The key to store under, unless it is taken or is no text. Plans repeat their keys, and a known string is stored faster. */
function newKey(written: string, mapping: Mapping): string | undefined {
  let key = usualKeys.get(written);
  if (key === undefined) {
    if (written in Object.prototype || KEYWORDS.has(written)) return undefined;
    key = Object.keys({ [written]: 0 })[0] as string;
    if (usualKeys.size < 1000) usualKeys.set(key, key);
  }
  return mapping[key] === undefined ? key : undefined;
}

function nest(
  parent: Open,
  key: string | number,
  isList: boolean,
  column: number,
  line: number,
): Open {
  const value = isList ? [] : {};
  (parent.value as Mapping)[key] = value;
  const members = parent.node?.members;
  const node = members && {
    ...members.get(key),
    start: line + column,
    end: line + column,
    members: new Map(),
  };
  if (node) members.set(key, node);
  return { value, isList, column, node, parent };
}

function flowOf(written: string): unknown {
  if (written[0] === "[" && !written.includes(",")) {
    const only = written.slice(1, -1).trim();
    const value = scalarOf(only);
    return value === UNSURE ? value : only === "" ? [] : [value];
  }
  const flow: unknown[] | Mapping = written[0] === "[" ? [] : {};
  FLOW_MEMBER.lastIndex = 0;
  for (
    let member = FLOW_MEMBER.exec(written);
    member !== null;
    member = FLOW_MEMBER.exec(written)
  ) {
    const key = member[1];
    const value = scalarOf(member[2] as string);
    if (value === UNSURE || (key !== undefined && !newKey(key, flow as Mapping))) return UNSURE;
    if (key === undefined) (flow as unknown[]).push(value);
    else (flow as Mapping)[key] = value;
  }
  return flow;
}

/** `from` is where the key or the item starts. `blockEnd` is 0 unless the value is a block scalar. */
function nodeOf(
  text: string,
  from: number,
  key: string | undefined,
  written = "",
  blockEnd = 0,
): YamlNode {
  const start = text.indexOf(written, key === undefined ? from : from + key.length + 1);
  const length = blockEnd > 0 ? text.slice(start, blockEnd).trimEnd().length : written.length;
  const node: YamlNode = { start, end: start + length };
  if (key !== undefined) node.key = { start: from, end: from + key.length };
  if (!/^[[{]/.test(written)) return node;
  FLOW_MEMBER.lastIndex = 0;
  const members = [...written.matchAll(FLOW_MEMBER)].map(
    ({ index, 1: name, 2: value }, nth) =>
      [name ?? nth, nodeOf(text, start + index, name, value)] as const,
  );
  return { ...node, members: new Map(members), flow: true };
}

function place(open: Open, key: string | undefined, node: YamlNode): void {
  open.node?.members?.set(key ?? open.node.members.size, node);
  for (let above = open; above.parent; above = above.parent)
    (above.node as YamlNode).end = node.end;
}
