import { LIMITS } from "../base/limits.ts";
import type { DataDocument, Located, Parsed, Path } from "./data.ts";
import type { Fault, Span } from "./fault.ts";
import { JsonNode } from "./json-ranges.ts";
import { recoverJson } from "./json-recover.ts";

/** It need not close, or the search would start again at each escaped quote of a cut-off string. */
const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"?/g;
/** A number that JavaScript may print differently from how it is written. */
const ODD_NUMBER = /\d[.eE]|\d{16}|-0/;

/** The engine's parser reads what is plainly right; anything else goes the careful way. */
export function parseJson(text: string): Parsed<JsonDocument> {
  const quick = parseStrict(text);
  if (quick) return { document: quick, faults: [] };
  const { strict, faults } = recoverJson(text);
  if (strict === undefined) return { faults };
  try {
    return { document: new JsonDocument(text, strict, JSON.parse(strict), true), faults };
  } catch (error) {
    const fault: Fault = {
      code: "json-syntax",
      message: (error as Error).message,
      start: 0,
      end: 0,
    };
    return { faults: [fault] };
  }
}

function parseStrict(text: string): JsonDocument | undefined {
  try {
    const skeleton = text.replace(STRING, "");
    // Brackets alone can ask the engine for gigabytes, so a run of them is refused unparsed.
    if (["[", "{:"].some((opener) => skeleton.includes(opener.repeat(LIMITS.nesting))))
      return undefined;
    const value: unknown = JSON.parse(text);
    // The engine keeps only the last of two equal keys, which shows as a colon too many.
    if (countKeys(value, 1) !== skeleton.replace(/[^:]+/g, "").length) return undefined;
    return new JsonDocument(text, text, value, ODD_NUMBER.test(skeleton));
  } catch {
    return undefined;
  }
}

/** NaN when the value is nested too deeply. */
function countKeys(value: unknown, depth: number): number {
  if (typeof value !== "object" || value === null) return 0;
  if (depth > LIMITS.nesting) return Number.NaN;
  const members: unknown[] = Array.isArray(value) ? value : Object.values(value);
  let count = Array.isArray(value) ? 0 : members.length;
  for (let at = 0; at < members.length; at++) {
    if (typeof members[at] === "object") count += countKeys(members[at], depth + 1);
  }
  return count;
}

export class JsonDocument implements DataDocument {
  readonly value: unknown;
  readonly text: string;
  /** The text with its comments and trailing commas blanked, at the same offsets. */
  readonly strict: string;
  readonly #root: JsonNode;
  readonly #hasOddNumbers: boolean;

  constructor(text: string, strict: string, value: unknown, hasOddNumbers: boolean) {
    this.value = value;
    this.text = text;
    this.strict = strict;
    this.#root = new JsonNode(strict, 0);
    this.#hasOddNumbers = hasOddNumbers;
  }

  locate(path: Path): Located {
    const node = this.node(path);
    // A whole object is shown by its opening bracket, which also spares the search for its end.
    const isContainer = "{[".includes(this.strict[node.start] as string);
    const value = { start: node.start, end: isContainer ? node.start + 1 : node.end };
    return node.key ? { key: node.key, value } : { value };
  }

  extent(path: Path): Span {
    const { key, start, end } = this.node(path);
    return { start: key?.start ?? start, end };
  }

  spelling(path: Path, value: number): string {
    if (!this.#hasOddNumbers) return String(value);
    const { start, end } = this.node(path);
    return this.strict.slice(start, end);
  }

  keys(path: Path): string[] {
    return this.node(path)
      .members()
      .flatMap(({ key }) => (key ? [key.name] : []));
  }

  /** The node at `path`, or the nearest one above it. */
  node(path: Path): JsonNode {
    let node = this.#root;
    for (const key of path) {
      const member = node.member(key);
      if (!member) break;
      node = member;
    }
    return node;
  }
}
