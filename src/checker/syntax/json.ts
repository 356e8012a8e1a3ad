import { LIMITS } from "../base/limits.ts";
import {
  type ListDocument,
  type Located,
  type Parsed,
  type Path,
  type Scalar,
  valueAt,
} from "./data.ts";
import type { Fault, Span } from "./fault.ts";
import { appendMember, insertItem, removeMember, renderJson, renderLike } from "./json-edit.ts";
import { JsonNode } from "./json-ranges.ts";
import { recoverJson } from "./json-recover.ts";
import type { Edit } from "./source.ts";

const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/g;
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
  let count = members === value ? 0 : members.length;
  for (let at = 0; at < members.length; at++) {
    if (typeof members[at] === "object") count += countKeys(members[at], depth + 1);
  }
  return count;
}

export class JsonDocument implements ListDocument {
  readonly value: unknown;
  readonly #text: string;
  readonly #strict: string;
  readonly #root: JsonNode;
  readonly #hasOddNumbers: boolean;

  constructor(text: string, strict: string, value: unknown, hasOddNumbers: boolean) {
    this.value = value;
    this.#text = text;
    this.#strict = strict;
    this.#root = new JsonNode(strict, 0);
    this.#hasOddNumbers = hasOddNumbers;
  }

  locate(path: Path): Located {
    const node = this.#nearest(path);
    // A whole object is shown by its opening bracket, which also spares the search for its end.
    const isContainer = "{[".includes(this.#strict[node.start] as string);
    const value = { start: node.start, end: isContainer ? node.start + 1 : node.end };
    return node.key ? { key: node.key, value } : { value };
  }

  extent(path: Path): Span {
    const { key, start, end } = this.#nearest(path);
    return { start: key?.start ?? start, end };
  }

  spelling(path: Path, value: number): string {
    if (!this.#hasOddNumbers) return String(value);
    const { start, end } = this.#nearest(path);
    return this.#strict.slice(start, end);
  }

  keys(path: Path): string[] {
    return this.#nearest(path)
      .members()
      .flatMap(({ key }) => (key ? [key.name] : []));
  }

  update(path: Path, values: Readonly<Record<string, Scalar | undefined>>): Edit[] {
    const mapping = this.#nearest(path);
    const edits: Edit[] = [];
    const added: [string, unknown][] = [];
    for (const [key, value] of Object.entries(values)) {
      const member = mapping.member(key);
      if (value === undefined)
        edits.push(...(member ? removeMember(this.#text, this.#strict, mapping, member) : []));
      else if (member)
        edits.push({ start: member.start, end: member.end, text: renderJson(value) });
      else added.push([key, value]);
    }
    return added.length > 0
      ? [...edits, ...appendMember(this.#text, this.#strict, mapping, added)]
      : edits;
  }

  append(path: Path, value: unknown, key?: string): Edit[] {
    return appendMember(this.#text, this.#strict, this.#nearest(path), [[key, value]]);
  }

  insert(path: Path, value: unknown): Edit[] {
    return [insertItem(this.#strict, this.#nearest(path), value)];
  }

  /** Edits that remove the item or entry at `path`. */
  remove(path: Path): Edit[] {
    return removeMember(
      this.#text,
      this.#strict,
      this.#nearest(path.slice(0, -1)),
      this.#nearest(path),
    );
  }

  setList(path: Path, key: string, items: readonly Scalar[]): Edit[] {
    const member = this.#nearest(path).member(key);
    if (!member) return this.append(path, items, key);
    const old = valueAt(this.value, [...path, key]);
    if (Array.isArray(old) && old.length > 0) {
      const first = old.findIndex((item, nth) => item !== items[nth]);
      const added = items.slice(old.length).map((item): [undefined, Scalar] => [undefined, item]);
      if (first < 0)
        return added.length > 0 ? appendMember(this.#text, this.#strict, member, added) : [];
      if (JSON.stringify(old.toSpliced(first, 1)) === JSON.stringify(items))
        return this.remove([...path, key, first]);
    }
    return [
      { start: member.start, end: member.end, text: renderLike(this.#strict, member, items) },
    ];
  }

  #nearest(path: Path): JsonNode {
    let node = this.#root;
    for (const key of path) {
      const member = node.member(key);
      if (!member) break;
      node = member;
    }
    return node;
  }
}
