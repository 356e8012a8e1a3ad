import { escapeInvisible } from "./data.ts";
import type { JsonNode } from "./json-ranges.ts";
import { type Edit, indentAt, insertion, lineEnd, lineStart } from "./source.ts";

// `text` is the file; `strict` is the same with comments and trailing commas blanked.

export function renderJson(value: unknown, indent = ""): string {
  return escapeInvisible(JSON.stringify(value, null, indent));
}

const startOf = (member: JsonNode) => member.key?.start ?? member.start;
const startsLine = (strict: string, at: number) =>
  strict.slice(lineStart(strict, at), at).trim() === "";
const isOnOneLine = (strict: string, node: JsonNode) => lineEnd(strict, node.start) >= node.end;

const unitOf = (strict: string) => /\n([ \t]+)\S/.exec(strict)?.[1] ?? "  ";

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

/** Adds members after the last one, laid out like it. */
export function appendMember(
  text: string,
  strict: string,
  container: JsonNode,
  members: readonly [key: string | undefined, value: unknown][],
): Edit[] {
  const last = container.members().at(-1);
  const unit = unitOf(strict);
  const colon =
    last?.key && /^\s*:[ \t]*$/.test(strict.slice(last.key.end, last.start))
      ? text.slice(last.key.end, last.start)
      : ": ";
  const render = (indent: string | null, spread: boolean) =>
    members
      .map(([key, value]) => {
        const body = spread
          ? renderJson(value, unit).replaceAll("\n", `\n${indent}`)
          : inline(value);
        return (
          (indent === null ? "" : `\n${indent}`) +
          (key === undefined ? "" : renderJson(key) + colon) +
          body
        );
      })
      .join(indent === null ? ", " : ",");

  if (!last) {
    const outer = indentAt(strict, container.start);
    const closing = isOnOneLine(strict, container) ? `\n${outer}` : "";
    return [insertion(container.start + 1, render(outer + unit, true) + closing)];
  }
  if (!startsLine(strict, startOf(last))) return [insertion(last.end, `, ${render(null, false)}`)];
  const lines = render(
    indentAt(strict, startOf(last)),
    last.key !== undefined || !isOnOneLine(strict, last),
  );
  // A comment that ends the last member's line stays on that line.
  const end = lineEnd(text, last.end);
  const tail = /^[ \t]*(,?)[ \t]*(?:\/\/.*)?$/.exec(text.slice(last.end, end));
  if (!tail) return [insertion(last.end, `,${lines}`)];
  if (tail[1]) return [insertion(end, `${lines},`)];
  return commaAfter(text, last.end) < 0
    ? [insertion(last.end, ","), insertion(end, lines)]
    : [insertion(last.end, `,${lines}`)];
}

function inline(value: unknown): string {
  return renderJson(value, " ")
    .replace(/\[\n */g, "[")
    .replace(/\n *\]/g, "]")
    .replace(/\n */g, " ");
}

/** Removes a member with its comma, and its line when nothing else stands there. */
export function removeMember(
  text: string,
  strict: string,
  container: JsonNode,
  member: JsonNode,
): Edit[] {
  const members = container.members();
  const previous = members[members.indexOf(member) - 1];
  const cut = (start: number, end: number): Edit => ({ start, end, text: "" });
  const isBlank = (start: number, end: number) => text.slice(start, end).trim() === "";
  const start = startOf(member);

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
