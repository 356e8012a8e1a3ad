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
export const KEYWORDS = new Map<string, boolean | null>();
for (const [word, value] of [
  ["true", true],
  ["false", false],
  ["null", null],
] as const) {
  for (const spelling of [
    word,
    word.toUpperCase(),
    word.replace(/^./, (first) => first.toUpperCase()),
  ]) {
    KEYWORDS.set(spelling, value);
  }
}
const NUMBER = /^\+?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?$/;
const RARE_NUMBER = /^(?:0[xo]|\+?\.[iInN][nNaA][fFnN]$)/;

/** The value of a scalar on one line. */
export function scalarOf(written: string): unknown {
  const first = written.charCodeAt(0);
  if (first > 57)
    return written.length > 5 || !KEYWORDS.has(written) ? written : KEYWORDS.get(written);
  if (first === 34) return JSON.parse(written);
  if (first === 39) return written.slice(1, -1).replaceAll("''", "'");
  if (NUMBER.test(written)) return Number(written);
  return RARE_NUMBER.test(written) ? UNSURE : written;
}

/** The lines of a block scalar, with the indentation of the first. Lines of only spaces have rules of their own. */
export const BLOCK_LINES =
  /( +)[^\s][^\r\n]*\r?\n(?:(?:\r?\n)*\1[ \t]*[^\s][^\r\n]*\r?\n)*(?=(?:\r?\n)*(?:$|(?!\1) *\S))/y;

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
