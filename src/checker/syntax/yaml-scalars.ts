import { DIGIT_NINE, DOUBLE_QUOTE, SINGLE_QUOTE } from "./characters.ts";
import type { Mapping } from "./data.ts";

// The scalars that the YAML shortcut is sure of: patterns for them, and their values.

const WIDE = "\\u00a1-\\u2027\\u202a-\\ufefe\\uff00-\\ufffd";
export const PRINTABLE = `[ -~${WIDE}]`;
/** A key that is text whatever it says, but for the keywords. */
export const KEY = "(?:[A-Za-z_$]|\\d{1,9}-)[\\w.-]{0,200}";
export const PLAIN = `[\\w./($+${WIDE}](?:[!-9;-~${WIDE}]+|:(?=[!-~])| +(?=[!"$-9;-~${WIDE}]))*`;
const UNESCAPED = `[ !#-[\\]-~${WIDE}]*`;
/** In double quotes, the escapes are those that JSON has too. */
export const QUOTED = `"${UNESCAPED}(?:\\\\(?:["\\\\/bfnrt]|u[\\da-fA-F]{4})${UNESCAPED})*"|(?:'[ -&(-~${WIDE}]*')+`;
const IN_FLOW = "[!$-&(-+\\--9;-Z^-z|~]";
export const FLOW_SCALAR = `[\\w./](?:${IN_FLOW}|:(?=\\w)| (?=${IN_FLOW}))*|${QUOTED}`;

export const UNSURE = Symbol("a value that the shortcut leaves to the library");
export const KEYWORDS = new Map<string, boolean | null>([
  ["true", true],
  ["True", true],
  ["TRUE", true],
  ["false", false],
  ["False", false],
  ["FALSE", false],
  ["null", null],
  ["Null", null],
  ["NULL", null],
]);
const LONGEST_KEYWORD = "false".length;
const NUMBER = /^\+?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?$/;
const RARE_NUMBER = /^(?:0[xo]|\+?\.[iInN][nNaA][fFnN]$)/;

/** The value of a scalar on one line. */
export function scalarOf(written: string): unknown {
  const first = written.charCodeAt(0);
  // Quotes, signs and digits all come before the letters.
  if (first > DIGIT_NINE) {
    const isKeyword = written.length <= LONGEST_KEYWORD && KEYWORDS.has(written);
    return isKeyword ? KEYWORDS.get(written) : written;
  }
  if (first === DOUBLE_QUOTE) return JSON.parse(written);
  if (first === SINGLE_QUOTE) return written.slice(1, -1).replaceAll("''", "'");
  if (NUMBER.test(written)) return Number(written);
  return RARE_NUMBER.test(written) ? UNSURE : written;
}

/**
 * The lines of a block scalar, with the indentation of the first. Lines of only spaces have rules
 * of their own.
 */
export const BLOCK_LINES =
  /(?<indent> +)[^\s][^\r\n]*\r?\n(?:(?:\r?\n)*\k<indent>[ \t]*[^\s][^\r\n]*\r?\n)*(?=(?:\r?\n)*(?:$|(?!\k<indent>) *\S))/y;

/** The value of a block scalar with a header such as `|` or `>-`. */
export function blockScalarOf(header: string, lines: string, indent: string): unknown {
  let value = lines.slice(indent.length, -1).replaceAll(`\n${indent}`, "\n");
  if (value.includes("\r")) value = value.replaceAll("\r", "");
  if (header[0] === ">") {
    if (/\n\s/.test(value)) return UNSURE;
    value = value.replaceAll("\n", " ");
  }
  return header.length > 1 ? value : `${value}\n`;
}

const MOST_KNOWN_KEYS = 1000;
/** Plans repeat their keys, and a string that has served as a key before is stored faster. */
const knownKeys = new Map<string, string>();

/**
 * The key to store a value under, unless the mapping has it already or YAML would not read it as
 * text.
 */
export function freeKey(written: string, mapping: Mapping): string | undefined {
  let key = knownKeys.get(written);
  if (key === undefined) {
    if (written in Object.prototype || KEYWORDS.has(written)) return undefined;
    key = written;
    if (knownKeys.size < MOST_KNOWN_KEYS) knownKeys.set(key, key);
  }
  return mapping[key] === undefined ? key : undefined;
}
