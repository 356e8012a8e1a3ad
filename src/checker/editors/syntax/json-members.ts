import { escapeInvisible } from "../../syntax/data.ts";
import type { JsonDocument } from "../../syntax/json.ts";
import type { JsonNode } from "../../syntax/json-ranges.ts";
import type { Edit } from "../../syntax/source.ts";
import { indentAt, insertion, lineEnd, lineStart } from "../../syntax/source.ts";

// `text` is the file; `strict` is the same with comments and trailing commas blanked.

export function renderJson(value: unknown, indent = ""): string {
  return escapeInvisible(JSON.stringify(value, null, indent));
}

const memberStart = (member: JsonNode) => member.key?.start ?? member.start;
const startsLine = (strict: string, at: number) =>
  strict.slice(lineStart(strict, at), at).trim() === "";
const isOnOneLine = (strict: string, node: JsonNode) => lineEnd(strict, node.start) >= node.end;

const unitOf = (strict: string) => /\n(?<indent>[ \t]+)\S/.exec(strict)?.groups?.indent ?? "  ";

/** A value on one line or spread over several, as another one is. */
export function renderLike(strict: string, model: JsonNode, value: unknown): string {
  if (isOnOneLine(strict, model)) return inline(value);
  return renderJson(value, unitOf(strict)).replaceAll("\n", `\n${indentAt(strict, model.start)}`);
}

export function insertItem(strict: string, next: JsonNode, value: unknown): Edit {
  const gap = startsLine(strict, next.start) ? `\n${indentAt(strict, next.start)}` : " ";
  return insertion(next.start, `${renderLike(strict, next, value)},${gap}`);
}

/** The offset of the comma that follows a value, past any comments, or -1. */
function commaAfter(text: string, end: number): number {
  const gap = /(?:\s|\/\/.*|\/\*[\s\S]*?\*\/)*/y;
  gap.lastIndex = end;
  gap.test(text);
  return text[gap.lastIndex] === "," ? gap.lastIndex : -1;
}

/** An entry of a mapping, or without a key, an item of a list. */
export interface NewMember {
  key?: string | undefined;
  value: unknown;
}

/** Adds members after the last one, laid out like it. */
export function appendMembers(
  { text, strict }: JsonDocument,
  container: JsonNode,
  members: readonly NewMember[],
): Edit[] {
  if (members.length === 0) return [];
  const last = container.members().at(-1);
  const unit = unitOf(strict);
  const hasPlainColon = last?.key && /^\s*:[ \t]*$/.test(strict.slice(last.key.end, last.start));
  const colon = hasPlainColon ? text.slice(last.key?.end, last.start) : ": ";
  const lead = ({ key }: NewMember) => (key === undefined ? "" : renderJson(key) + colon);
  const onOwnLines = (indent: string, isSpread: boolean) => {
    const lines = members.map((member) => {
      const value = isSpread ? renderJson(member.value, unit) : inline(member.value);
      return `\n${indent}${lead(member)}${value.replaceAll("\n", `\n${indent}`)}`;
    });
    return lines.join(",");
  };

  if (!last) {
    const outer = indentAt(strict, container.start);
    const closing = isOnOneLine(strict, container) ? `\n${outer}` : "";
    return [insertion(container.start + 1, onOwnLines(outer + unit, true) + closing)];
  }
  if (!startsLine(strict, memberStart(last))) {
    const added = members.map((member) => `, ${lead(member)}${inline(member.value)}`);
    return [insertion(last.end, added.join(""))];
  }
  const isSpread = last.key !== undefined || !isOnOneLine(strict, last);
  return addLinesAfter(text, last, onOwnLines(indentAt(strict, memberStart(last)), isSpread));
}

/** A comment that ends the last member's line stays on that line. */
function addLinesAfter(text: string, last: JsonNode, lines: string): Edit[] {
  const end = lineEnd(text, last.end);
  const tail = /^[ \t]*(?<comma>,?)[ \t]*(?:\/\/.*)?$/.exec(text.slice(last.end, end))?.groups;
  if (tail?.comma) return [insertion(end, `${lines},`)];
  if (tail && commaAfter(text, last.end) < 0)
    return [insertion(last.end, ","), insertion(end, lines)];
  return [insertion(last.end, `,${lines}`)];
}

function inline(value: unknown): string {
  return renderJson(value, " ")
    .replace(/\[\n */g, "[")
    .replace(/\n *\]/g, "]")
    .replace(/\n */g, " ");
}

/** Removes a member with its comma, and its line when nothing else stands there. */
export function removeMember(
  { text, strict }: JsonDocument,
  container: JsonNode,
  member: JsonNode,
): Edit[] {
  const members = container.members();
  const previous = members[members.indexOf(member) - 1];
  const cut = (start: number, end: number): Edit => ({ start, end, text: "" });
  const isBlank = (start: number, end: number) => text.slice(start, end).trim() === "";
  const start = memberStart(member);

  if (
    members.length === 1 &&
    isBlank(container.start + 1, start) &&
    isBlank(member.end, container.end - 1)
  ) {
    return [cut(container.start + 1, container.end - 1)];
  }
  const own = commaAfter(text, member.end);
  const comma = own >= 0 || !previous ? own : commaAfter(text, previous.end);
  // The space before the member goes with it, unless it is what ends a comment.
  let from = start;
  while (/\s/.test(text[from - 1] ?? "")) from--;
  const afterComment = text[from - 1] !== strict[from - 1] && text[from - 1] !== ",";
  if (afterComment && !isBlank(own >= 0 ? own + 1 : member.end, lineEnd(text, member.end)))
    from = start;
  return comma < 0 ? [cut(from, member.end)] : [cut(from, member.end), cut(comma, comma + 1)];
}
