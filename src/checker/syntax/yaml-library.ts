import { Composer, type CST, type Document, Lexer, Parser } from "yaml";
import { LIMITS } from "../base/limits.ts";
import { type Fault, tooDeep, tooMuchYaml } from "./fault.ts";

/** Beside its collections, the parser's stack holds the document and a scalar. */
const DEEPEST_STACK = LIMITS.nesting + 2;
/** What the lexer gives before an unquoted scalar. `CST.SCALAR` would bundle all of `CST`. */
const SCALAR_MARK = "\x1f";
/** In the indentation, or after the dash or the key that opens a line. */
const NO_BREAK_SPACE_AS_SYNTAX = /(?<=(?:^|\n)[ -]*)(?:-|[\w-]+:)?\u00a0/y;

export const NO_BREAK_SPACE =
  "A no-break space (U+00A0) stands where YAML needs a plain one. Replace it.";

export type Composed = { first: Document.Parsed; second: Document.Parsed | undefined } | Fault;

/** The first two documents as the yaml library reads them, or why it was stopped. */
export function parseWithLibrary(text: string): Composed {
  // The library prints a trace when LOG_TOKENS or LOG_STREAM is set, and Deno would ask for
  // permission to read them.
  const runtime = (globalThis as { process?: { env?: object } }).process ?? {};
  const { env } = runtime;
  runtime.env = {};
  // It makes an error for each bad token, and their stack traces would take most of the time.
  const stackTraceLimit: unknown = Reflect.get(Error, "stackTraceLimit");
  Reflect.set(Error, "stackTraceLimit", 0);
  try {
    const tokens = tokensOf(text);
    if (!Array.isArray(tokens)) return tokens;
    // The library's own search for duplicate keys is quadratic.
    const composer = new Composer({ schema: "core", uniqueKeys: false });
    const [first, second] = composer.compose(tokens, true, text.length);
    return { first: first as Document.Parsed, second };
  } finally {
    runtime.env = env;
    Reflect.set(Error, "stackTraceLimit", stackTraceLimit);
  }
}

/**
 * Feeds the parser one token at a time. It has no limits of its own: it recurses for each level,
 * and needs gigabytes for a large file.
 */
function tokensOf(text: string): CST.Token[] | Fault {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  let count = 0;
  for (const lexeme of new Lexer().lex(text)) {
    const { offset } = parser;
    const startsPlainScalar =
      lexeme === SCALAR_MARK && parser.stack.at(-1)?.type !== "block-scalar";
    NO_BREAK_SPACE_AS_SYNTAX.lastIndex = offset;
    if (startsPlainScalar && NO_BREAK_SPACE_AS_SYNTAX.test(text)) {
      const end = NO_BREAK_SPACE_AS_SYNTAX.lastIndex;
      return { code: "yaml-syntax", message: NO_BREAK_SPACE, start: end - 1, end };
    }
    tokens.push(...parser.next(lexeme));
    if (parser.stack.length > DEEPEST_STACK) return tooDeep(offset);
    if (++count > LIMITS.yamlTokens) return tooMuchYaml(LIMITS.yamlTokens, "tokens", offset);
  }
  return [...tokens, ...parser.end()];
}
