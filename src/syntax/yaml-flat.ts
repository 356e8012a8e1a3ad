import type { Mapping } from "./data.ts";
import type { Span } from "./fault.ts";

/** Where a YAML value stands. An entry's key, if it has one, stands at `key`. */
export interface YamlNode extends Span {
  key?: Span;
  members?: Map<string | number, YamlNode>;
  /** For an alias, the value it stands for. */
  target?: Span;
  flow?: boolean;
}

// Printable characters that mean nothing to YAML inside a plain scalar, in a block and in a flow list.
const WIDE = "\\u00a1-\\u2027\\u202a-\\ufefe\\uff00-\\ufffd";
const PLAIN = `[\\w./($+${WIDE}](?:[!-9;-~${WIDE}]+|:(?=[!-~])| +(?=[!"$-9;-~${WIDE}]))*`;
const QUOTED = `"[ !#-[\\]-~${WIDE}]*"|'[ -&(-~${WIDE}]*'`;
const FLOW_ITEM = `[\\w./][\\w./+-]*(?: [\\w./+-]+)*|${QUOTED}`;
const LIST = `\\[ *(?:(?:${FLOW_ITEM})(?: *, *(?:${FLOW_ITEM}))* *)?\\]`;
// The lookahead and back-reference make the value atomic, so a line that does not fit fails in linear time.
const LINE = new RegExp(
  `(?:(?:([A-Za-z_][\\w-]{0,99}):|( *)-)(?: +(?=(${PLAIN}|${QUOTED}|${LIST}))\\3)?)?(?:(?: +|^)#[ -~${WIDE}]*| *)\\r?(?:\\n|(?![^]))`,
  "ym",
);
const ITEM = new RegExp(FLOW_ITEM, "g");
const KEYWORDS = new Map<string, boolean | null>();
for (const [word, value] of [
  ["true", true],
  ["false", false],
  ["null", null],
] as const) {
  for (const spelling of [word, word.toUpperCase(), word.replace(/^./, (first) => first.toUpperCase())]) {
    KEYWORDS.set(spelling, value);
  }
}
const NUMBER = /^\+?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?$/;
const RARE_NUMBER = /^(?:0[xo]|\+?\.[iInN][nNaA][fFnN]$)/;
const UNSURE = Symbol("a value that the shortcut leaves to the library");
/** Long blocks go to the library, which counts nodes against the limit. */
const LONGEST = 20_000;

function scalar(written: string): unknown {
  const first = written.charCodeAt(0);
  if (first === 34 || first === 39) return written.slice(1, -1);
  if (first > 57) return written.length > 5 || !KEYWORDS.has(written) ? written : KEYWORDS.get(written);
  if (NUMBER.test(written)) return Number(written);
  return RARE_NUMBER.test(written) ? UNSURE : written;
}

/**
 * Reads the YAML that nearly every task block is: `key: value` lines whose values are simple scalars or lists of
 * them. Anything else gives `undefined` and is left to the library, to which a property test holds this equal.
 * With `root`, it also records where each value stands.
 */
export function parseFlatYaml(text: string, root?: YamlNode): Mapping | undefined {
  if (text.length > LONGEST) return undefined;
  const mapping: Mapping = {};
  let isEmpty = true;
  let listKey: string | undefined;
  let listIndent: string | undefined;

  for (let at = 0; at < text.length; at = LINE.lastIndex) {
    LINE.lastIndex = at;
    const line = LINE.exec(text);
    if (!line) return undefined;
    const key = line[1];
    const indent = line[2];
    const written = line[3];
    if (key === undefined && indent === undefined) continue;

    let value: unknown = null;
    if (written?.charCodeAt(0) === 91) {
      const items = written.match(ITEM)?.map(scalar) ?? [];
      value = items.includes(UNSURE) ? UNSURE : items;
    } else if (written !== undefined) {
      value = scalar(written);
    }
    if (value === UNSURE) return undefined;

    if (key !== undefined) {
      if (key in mapping || (key.length < 6 && KEYWORDS.has(key))) return undefined;
      mapping[key] = value;
      isEmpty = false;
      listKey = written === undefined ? key : undefined;
      listIndent = undefined;
      root?.members?.set(key, {
        key: { start: at, end: at + key.length },
        ...nodeOf(text, at + key.length + 1, written),
      });
    } else {
      listIndent ??= indent;
      if (listKey === undefined || written === undefined || indent !== listIndent) return undefined;
      mapping[listKey] ??= [];
      (mapping[listKey] as unknown[]).push(value);
      const list = root?.members?.get(listKey);
      if (list) addItem(list, nodeOf(text, at + (indent as string).length + 1, written));
    }
  }
  return isEmpty ? undefined : mapping;
}

function nodeOf(text: string, from: number, written: string | undefined): YamlNode {
  if (written === undefined) return { start: from, end: from };
  const start = text.indexOf(written, from);
  const node = { start, end: start + written.length };
  if (!written.startsWith("[")) return node;
  const items = [...written.matchAll(ITEM)].map(({ index, 0: item }, nth): [number, YamlNode] => {
    return [nth, { start: start + index, end: start + index + item.length }];
  });
  return { ...node, members: new Map(items), flow: true };
}

function addItem(list: YamlNode, item: YamlNode): void {
  if (!list.members) list.start = item.start;
  list.members ??= new Map();
  list.members.set(list.members.size, item);
  list.end = item.end;
}
