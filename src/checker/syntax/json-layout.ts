// The layout that Prettier and Biome give JSON on their defaults. They differ only in the indent.
// Tests hold this to both programs.

import { parseJson } from "./json.ts";
import { JsonNode } from "./json-ranges.ts";
import { type Edit, lineEnd, lineStart, type Source } from "./source.ts";

export const LINE_WIDTH = 80;
const TAB_WIDTH = 2;
const WIDE = /[\p{sc=Han}\p{sc=Hangul}\u3000-\u30ff\uff01-\uff60\p{Emoji_Presentation}]/gu;

/** The columns that a formatter counts for a line. */
export function widthOf(line: string): number {
  const spelledOut = line.replaceAll("\t", " ".repeat(TAB_WIDTH));
  if (/^[ -~]*$/.test(spelledOut)) return spelledOut.length;
  return [...spelledOut.replace(WIDE, "  ").replace(/\p{Mn}/gu, "")].length;
}

class Layout {
  readonly #text: string;
  readonly #unit: string;

  constructor(text: string, unit: string) {
    this.#text = text;
    this.#unit = unit;
  }

  /** The lines of a member, with its key and with `comma` after it. */
  lines(node: JsonNode, indent: string, comma: string): string {
    const lead = indent + this.#keyOf(node);
    const oneLine = this.#oneLine(node);
    const members = node.members();
    if (members.length === 0) return lead + oneLine + comma;
    if (oneLine !== undefined && widthOf(lead + oneLine + comma) <= LINE_WIDTH)
      return lead + oneLine + comma;

    const inner = indent + this.#unit;
    const isNumber = ({ start }: JsonNode) => /[-\d]/.test(this.#text.charAt(start));
    const body =
      this.#isList(node) && members.every(isNumber)
        ? this.#filled(members, inner)
        : this.#eachOnItsLine(members, inner);
    return `${lead}${this.#text[node.start]}\n${body}\n${indent}${this.#text[node.end - 1]}${comma}`;
  }

  #isList(node: JsonNode): boolean {
    return this.#text[node.start] === "[";
  }

  #keyOf({ key }: JsonNode): string {
    return key ? `${this.#text.slice(key.start, key.end)}: ` : "";
  }

  /** Nothing for a value that is spread over lines however short it is. */
  #oneLine(node: JsonNode): string | undefined {
    const members = node.members();
    if (members.length === 0) {
      const written = this.#text.slice(node.start, node.end);
      return /^[[{]/.test(written) ? written.replace(/\s/g, "") : written;
    }
    if (this.#isAlwaysSpread(node)) return undefined;
    const parts: string[] = [];
    for (const member of members) {
      const value = this.#oneLine(member);
      if (value === undefined) return undefined;
      parts.push(this.#keyOf(member) + value);
    }
    return this.#isList(node) ? `[${parts.join(", ")}]` : `{ ${parts.join(", ")} }`;
  }

  /** That is an object whose first key starts a line, and a list of several like collections. */
  #isAlwaysSpread(node: JsonNode): boolean {
    const members = node.members();
    const first = members[0] as JsonNode;
    if (first.key) return this.#text.slice(node.start, first.key.start).includes("\n");
    const isLikeFirst = (member: JsonNode) =>
      this.#text[member.start] === this.#text[first.start] && member.members().length > 1;
    return members.length > 1 && members.every(isLikeFirst);
  }

  /** One blank line between two members stays. */
  #eachOnItsLine(members: readonly JsonNode[], indent: string): string {
    const lines = members.map((member, nth) => {
      const next = members[nth + 1];
      if (!next) return this.lines(member, indent, "");
      const gap = this.#text.slice(member.end, (next.key ?? next).start);
      return this.lines(member, indent, ",") + (/\n\s*\n/.test(gap) ? "\n" : "");
    });
    return lines.join("\n");
  }

  /** Numbers fill each line, as words do. */
  #filled(numbers: readonly JsonNode[], indent: string): string {
    const lines: string[] = [];
    for (const [nth, { start, end }] of numbers.entries()) {
      const item = this.#text.slice(start, end) + (nth < numbers.length - 1 ? "," : "");
      const longer = `${lines.at(-1)} ${item}`;
      if (nth > 0 && widthOf(longer) <= LINE_WIDTH) lines[lines.length - 1] = longer;
      else lines.push(indent + item);
    }
    return lines.join("\n");
  }
}

/** Lays out strict JSON, and changes nothing but white space. `unit` is one level of indent. */
export function layOutJson(text: string, unit: string): string {
  return `${new Layout(text, unit).lines(new JsonNode(text, 0), "", "")}\n`;
}

function isStrictJson(text: string): boolean {
  return parseJson(text).document?.strict === text;
}

/** Most edits set a value that has a line to itself, and need no look at the whole file. */
function mayChangeLayout(text: string, edit: Edit): boolean {
  const lines = text.slice(lineStart(text, edit.start), lineEnd(text, edit.end));
  return !/^\s*"\w+": [^[\]{}\n]*$/.test(lines) || /[[{\n]|^$/.test(edit.text);
}

/**
 * The edits, made so that a file of JSON which is laid out as the formatters do stays so. For any
 * other file they are the same edits.
 */
export function keepingJsonLayout(source: Source, edits: readonly Edit[]): readonly Edit[] {
  const { text } = source;
  if (!/^[[{]/.test(text) || !text.endsWith("\n") || text.includes("\r")) return edits;
  if (!edits.some((edit) => mayChangeLayout(text, edit))) return edits;
  const unit = /\n(?<indent>[ \t]+)/.exec(text)?.groups?.indent ?? "  ";
  if (!isStrictJson(text) || layOutJson(text, unit) !== text) return edits;
  const edited = source.edited(edits);
  if (!isStrictJson(edited)) return edits;
  return [{ start: 0, end: text.length, text: layOutJson(edited, unit) }];
}
