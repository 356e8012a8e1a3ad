import { createScanner, printParseErrorCode, visit } from "jsonc-parser";
import { LIMITS } from "../base/limits.ts";
import { quote } from "../base/words.ts";
import { SPACE } from "./characters.ts";
import { duplicateKey, type Fault, mergeConflict, type Span, tooDeep } from "./fault.ts";

/** Later syntax errors are mostly echoes of the first ones. */
const MOST_SYNTAX_ERRORS = 10;

const MENDS: Record<string, string> = {
  CommaExpected:
    'A comma is missing before this. Add "," after the previous value; a quote inside a string is written \\".',
  ColonExpected: 'A colon is missing. Add ":" after the key.',
  ValueExpected: "A value is missing here. Add one, or remove the extra comma.",
  PropertyNameExpected: "A key in double quotes is expected here.",
  CloseBraceExpected: 'A closing "}" is missing.',
  CloseBracketExpected: 'A closing "]" is missing.',
  EndOfFileExpected:
    "There is more text after the JSON has ended. Remove it, or a bracket that closes too early.",
  UnexpectedEndOfString:
    "This string does not end on its line. Add the closing quote; a line break is written \\n.",
  UnexpectedEndOfComment: 'This comment never ends. Add "*/".',
  InvalidEscapeCharacter: "This string has an unknown escape. A backslash is written \\\\.",
  InvalidUnicode: "This string has a \\u without four hex digits. A backslash is written \\\\.",
  InvalidCharacter: "This string holds a raw control character. A tab is written \\t.",
};

export interface Recovered {
  /**
   * The text with its comments and trailing commas blanked, at the same offsets. Absent when it is
   * broken.
   */
  strict?: string;
  faults: Fault[];
}

/**
 * The careful way through a text: it says what is wrong and where, and accepts comments and
 * trailing commas.
 */
export function recoverJson(text: string): Recovered {
  const conflict = mergeConflict(text);
  if (conflict) return { faults: [conflict] };
  const { extensions, deep } = scanTokens(text);
  if (deep) return { faults: [deep] };

  const faults = findFaults(text);
  if (faults.length > 0) return { faults };
  let strict = "";
  for (const { start, end } of extensions)
    strict += text.slice(strict.length, start) + " ".repeat(end - start);
  strict += text.slice(strict.length);
  return {
    strict,
    faults: extensions.map((span) => ({
      code: "json-extension",
      message: `JSON has no ${text[span.start] === "," ? "trailing commas" : "comments"}. Loopfile reads past this one, but other tools may not. Remove it.`,
      ...span,
    })),
  };
}

function scanTokens(text: string): { extensions: Span[]; deep?: Fault } {
  const extensions: Span[] = [];
  // The token before, if that is a comma.
  let comma: Span | undefined;
  let depth = 0;
  for (const token of tokensOf(text)) {
    const first = text[token.start] as string;
    if (first === "/") {
      extensions.push(token);
      continue;
    }
    if ("{[".includes(first)) depth++;
    if (depth > LIMITS.nesting) return { extensions, deep: tooDeep(token.start) };
    if ("}]".includes(first)) {
      depth = Math.max(0, depth - 1);
      if (comma) extensions.push(comma);
    }
    comma = first === "," ? token : undefined;
  }
  return { extensions: extensions.sort((a, b) => a.start - b.start) };
}

/** All tokens but white space. */
function* tokensOf(text: string): Generator<Span> {
  const scanner = createScanner(text, false);
  while (scanner.getPosition() < text.length) {
    scanner.scan();
    const start = scanner.getTokenOffset();
    if (text.charCodeAt(start) > SPACE) yield { start, end: scanner.getPosition() };
  }
}

function findFaults(text: string): Fault[] {
  const faults: Fault[] = [];
  const keys: Set<string>[] = [];
  const contentEnd = text.trimEnd().length;
  let syntaxErrors = 0;
  let depth = 0;
  let lastErrorLine = -1;
  const stop = new Error("Enough syntax errors.");
  // Recovery can leave a list open that the brackets alone would close, so depth is counted here
  // too.
  const enter = (start: number) => {
    if (++depth <= LIMITS.nesting) return;
    faults.push(tooDeep(start));
    throw stop;
  };
  const visitor: Parameters<typeof visit>[1] = {
    onArrayBegin: enter,
    onArrayEnd: () => void depth--,
    onObjectBegin(start) {
      enter(start);
      keys.push(new Set());
    },
    onObjectEnd() {
      depth--;
      keys.pop();
    },
    onObjectProperty(key, start, length) {
      const seen = keys.at(-1);
      if (seen?.has(key) && syntaxErrors === 0)
        faults.push(duplicateKey(quote(key), { start, end: start + length }));
      seen?.add(key);
    },
    onError(error, offset, length, line) {
      if (line === lastErrorLine) return;
      lastErrorLine = line;
      const cutOff =
        offset + length >= contentEnd && !/[\]}]/.test(text[offset] ?? "") && depth > 0;
      const start = Math.min(offset, contentEnd);
      const message = cutOff
        ? "The file ends in the middle of the JSON: it was cut off, or a closing bracket is missing."
        : mendFor(printParseErrorCode(error), text.slice(offset, offset + length));
      faults.push({
        code: "json-syntax",
        message,
        start,
        end: Math.min(offset + length, contentEnd),
      });
      if (cutOff || ++syntaxErrors === MOST_SYNTAX_ERRORS) throw stop;
    },
  };
  try {
    visit(text, visitor, { allowTrailingComma: true });
  } catch (error) {
    if (error !== stop) throw error;
  }
  return faults;
}

function mendFor(error: string, token: string): string {
  if (error === "ValueExpected" && token === "") return "The file is empty. JSON is expected.";
  if (error !== "InvalidSymbol") return MENDS[error] ?? `${quote(token)} is not a JSON number.`;
  if (/^(true|false|null|none)$/i.test(token))
    return `${quote(token)} is not JSON. Write true, false or null.`;
  if (token.startsWith("```")) return "A Markdown fence is not JSON. Remove this line.";
  if (token.trim() === "")
    return "This is a special space, such as a no-break space. Replace it with a plain one.";
  return `${quote(token)} is not JSON. Text and keys stand in straight double quotes.`;
}
