import type { Path } from "../../syntax/data.ts";
import { valueAt } from "../../syntax/data.ts";
import type { Span } from "../../syntax/fault.ts";
import { LINE_WIDTH, widthOf } from "../../syntax/json-layout.ts";
import type { Edit } from "../../syntax/source.ts";
import { indentAt, insertion, lineEnd, lineStart, nextLine, Source } from "../../syntax/source.ts";
import type { YamlDocument } from "../../syntax/yaml.ts";
import type { YamlNode } from "../../syntax/yaml-quick.ts";
import { appendToYaml, requireOnlyChange } from "./yaml-entries.ts";
import { quoteYaml, renderYaml, renderYamlBlock } from "./yaml-render.ts";

/**
 * Gives a key of a mapping any value. Comments stay, and so do the items of a list that loses its
 * first or gains a last.
 */
export function replaceBlock(
  document: YamlDocument,
  path: Path,
  key: string,
  value: unknown,
): Edit[] {
  const { text } = document.excerpt;
  const mapping = document.node(path);
  const node = mapping.members?.get(key);
  if (!node?.key) return appendToYaml(document, path, value, key);
  const old = valueAt(document.value, [...path, key]);
  const itemEdits = shift(text, node, old, value) ?? removals(text, node, old, value);
  const inBlock = replacement(text, node, node.key, value);
  const inPlace = itemEdits ?? [inBrackets(text, mapping, node, value) ?? inBlock];
  const edits = !mapping.flow && outgrowsLine(text, node, node.key, inPlace) ? [inBlock] : inPlace;
  return requireOnlyChange(document, path, edits, (values) =>
    Object.assign(values, { [key]: value }),
  );
}

/**
 * Whether a list in brackets no longer fits the line of its key, or stands below it. Prettier would
 * lay that out anew, whereas it leaves a list in block style alone.
 */
function outgrowsLine(text: string, node: YamlNode, key: Span, edits: readonly Edit[]): boolean {
  if (!node.flow || commentsIn(text, node, scalarsOf(node)).length > 0) return false;
  const start = lineStart(text, key.start);
  if (lineStart(text, node.start) > start) return true;
  const widthIn = (whole: string) => widthOf(whole.slice(start, lineEnd(whole, start)));
  return widthIn(text) <= LINE_WIDTH && widthIn(new Source("", text).edited(edits)) > LINE_WIDTH;
}

/** Edits for a list that has only lost its first items or gained last ones. */
function shift(text: string, node: YamlNode, old: unknown, value: unknown): Edit[] | undefined {
  if (!Array.isArray(old) || !Array.isArray(value) || value.length === 0) return undefined;
  const dropped = old.indexOf(value[0]);
  const first = node.members?.get(0);
  const kept = node.members?.get(dropped);
  const last = node.members?.get(old.length - 1);
  if (!first || !kept || !last || !old.slice(dropped).every((item, nth) => item === value[nth]))
    return undefined;
  const added = value.slice(old.length - dropped);
  if (node.flow)
    return [
      { start: first.start, end: kept.start, text: "" },
      insertion(
        last.end,
        added
          .map((item) => `, ${typeof item === "string" ? quoteYaml(item) : JSON.stringify(item)}`)
          .join(""),
      ),
    ];

  const lineOfDash = (item: YamlNode) => lineStart(text, text.lastIndexOf("-", item.start - 1));
  const start = lineOfDash(first);
  const end = lineOfDash(kept);
  const indent = indentAt(text, text.indexOf("-", start));
  const comments = commentsIn(text, { start, end }, scalarsOf(node)).map(
    (comment) => `${indent}${text.slice(comment.start, comment.end)}\n`,
  );
  return [
    { start, end, text: comments.join("") },
    insertion(
      lineEnd(text, last.end),
      added.length > 0 ? renderYamlBlock(added, indent).trimEnd() : "",
    ),
  ];
}

/** Edits for a list in block style that has only lost items. Their comments stay. */
function removals(text: string, node: YamlNode, old: unknown, value: unknown): Edit[] | undefined {
  if (!Array.isArray(old) || !Array.isArray(value) || value.length === 0 || node.flow)
    return undefined;
  const kept = old.filter((item) => value.includes(item));
  if (kept.length !== value.length || kept.some((item, nth) => item !== value[nth]))
    return undefined;
  return old.flatMap((item, nth) => {
    const member = node.members?.get(nth);
    if (!member || value.includes(item)) return [];
    const span = { start: text.lastIndexOf("-", member.start - 1), end: lineEnd(text, member.end) };
    const [comment] = commentsIn(text, span, [member]);
    return comment
      ? { ...span, end: comment.start, text: "" }
      : { start: lineStart(text, span.start), end: nextLine(text, span.end), text: "" };
  });
}

/** A list of scalars that is written in brackets stays so. */
function inBrackets(
  text: string,
  mapping: YamlNode,
  node: YamlNode,
  value: unknown,
): Edit | undefined {
  if (!Array.isArray(value) || value.some((item) => typeof item === "object")) return undefined;
  const wasInBrackets =
    node.flow && node.members?.size && commentsIn(text, node, scalarsOf(node)).length === 0;
  if (!mapping.flow && !wasInBrackets) return undefined;
  return {
    start: node.start,
    end: node.end,
    text: `[${value.map((item) => renderYaml(item)).join(", ")}]`,
  };
}

function replacement(text: string, node: YamlNode, key: Span, value: unknown): Edit {
  const start = text.indexOf(":", key.end) + 1;
  const end = lineEnd(text, Math.max(start, node.end));
  const indent = " ".repeat(key.start - lineStart(text, key.start) + 2);
  const [first = "", ...rest] = renderYamlBlock(value, indent).trimEnd().split("\n");
  const comments = commentsIn(text, { start, end }, scalarsOf(node));
  const own =
    comments[0] && comments[0].start < lineEnd(text, start) ? comments.shift() : undefined;
  const show = (comment: Span) => text.slice(comment.start, comment.end);
  const lines = [
    first + (own ? ` ${show(own)}` : ""),
    ...comments.map((comment) => indent + show(comment)),
    ...rest,
  ];
  return { start, end, text: lines.join("\n") };
}

function scalarsOf(node: YamlNode): Span[] {
  if (!node.members) return [node];
  return [...node.members.values()].flatMap((member) => [
    ...(member.key ? [member.key] : []),
    ...scalarsOf(member),
  ]);
}

function commentsIn(text: string, { start, end }: Span, scalars: readonly Span[]): Span[] {
  const comments: Span[] = [];
  for (let at = text.indexOf("#", start); at >= 0 && at < end; at = text.indexOf("#", at + 1)) {
    if (scalars.some((scalar) => scalar.start <= at && at < scalar.end)) continue;
    comments.push({ start: at, end: lineEnd(text, at) });
    at = lineEnd(text, at);
  }
  return comments;
}
