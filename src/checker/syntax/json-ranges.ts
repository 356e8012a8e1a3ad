import {
  BACKSLASH,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  DOUBLE_QUOTE,
  OPEN_BRACE,
  OPEN_BRACKET,
} from "./characters.ts";
import type { Span } from "./fault.ts";

export interface Member extends Span {
  /** Absent in a list. */
  key?: Span & { name: string };
}

const SPACE_AND_PUNCTUATION = /[\s,:]*/y;
const SCALAR = /[^\s,\]}]*/y;
/**
 * Everything up to a bracket, short strings without escapes included; bounded so that the regex
 * stack is.
 */
const UP_TO_BRACKET = /(?:[^"[\]{}]+|"[^"\\]*"){0,200}/y;

function skip(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  pattern.test(text);
  return pattern.lastIndex;
}

function stringEnd(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let escapes = 0;
    while (text.charCodeAt(at - 1 - escapes) === BACKSLASH) escapes++;
    if (escapes % 2 === 0) return at + 1;
  }
  return text.length;
}

function valueEnd(text: string, start: number): number {
  const first = text[start];
  if (first === '"') return stringEnd(text, start);
  if (first !== "{" && first !== "[") return skip(SCALAR, text, start);
  let at = start;
  let depth = 0;
  do {
    const code = text.charCodeAt(at);
    if (code === DOUBLE_QUOTE) {
      at = stringEnd(text, at);
    } else if (code === OPEN_BRACE || code === OPEN_BRACKET) {
      depth++;
      at++;
    } else if (code === CLOSE_BRACE || code === CLOSE_BRACKET) {
      at++;
      if (--depth === 0) break;
    }
    at = skip(UP_TO_BRACKET, text, at);
  } while (at < text.length);
  return at;
}

/**
 * A value in text that is known to be strict JSON. Members are found only as far as they are asked
 * for.
 */
export class JsonNode implements Member {
  readonly start: number;
  readonly key?: Span & { name: string };
  readonly #text: string;
  readonly #members: JsonNode[] = [];
  readonly #byKey = new Map<string, JsonNode>();
  #end: number | undefined;

  constructor(text: string, from: number, key?: Span & { name: string }) {
    this.#text = text;
    this.start = skip(SPACE_AND_PUNCTUATION, text, from);
    if (key) this.key = key;
  }

  get end(): number {
    this.#end ??= valueEnd(this.#text, this.start);
    return this.#end;
  }

  member(key: string | number): JsonNode | undefined {
    const known = () => (typeof key === "number" ? this.#members[key] : this.#byKey.get(key));
    while (!known() && this.#findMember());
    return known();
  }

  members(): readonly JsonNode[] {
    while (this.#findMember());
    return this.#members;
  }

  #findMember(): boolean {
    const text = this.#text;
    const opener = text[this.start];
    if (opener !== "{" && opener !== "[") return false;
    const start = skip(SPACE_AND_PUNCTUATION, text, this.#members.at(-1)?.end ?? this.start + 1);
    if (text[start] === "}" || text[start] === "]") return false;
    if (opener === "[") {
      this.#members.push(new JsonNode(text, start));
      return true;
    }
    const end = stringEnd(text, start);
    const name: string = JSON.parse(text.slice(start, end));
    const member = new JsonNode(text, end, { start, end, name });
    this.#byKey.set(name, member);
    this.#members.push(member);
    return true;
  }
}
