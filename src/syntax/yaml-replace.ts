import type { Mapping } from "./data.ts";
import type { Span } from "./fault.ts";
import { type Edit, indentAt, insertion, lineEnd, lineStart, Source } from "./source.ts";
import type { YamlDocument } from "./yaml.ts";
import { renderYamlBlock, renderYamlLines, requireYaml } from "./yaml-edit.ts";
import type { YamlNode } from "./yaml-flat.ts";

/** Gives a top-level key any value. Comments stay, and a list that only grows keeps its items as they are written. */
export function replaceBlock(document: YamlDocument, key: string, value: unknown): Edit[] {
  const { text } = document.excerpt;
  const old = document.value as Mapping;
  const root = document.node([]);
  const node = root.members?.get(key);
  const edit = node?.key
    ? (growth(text, node, old[key], value) ?? replacement(text, node, node.key, value))
    : insertion(
        lineEnd(text, [...(root.members?.values() ?? [])].at(-1)?.end ?? 0),
        `\n${renderYamlLines({ [key]: value }).trimEnd()}`,
      );
  requireYaml(new Source("", text).edited([edit]), { ...old, [key]: value });
  return document.inFile([edit]);
}

function growth(text: string, node: YamlNode, old: unknown, value: unknown): Edit | undefined {
  if (!Array.isArray(old) || !Array.isArray(value) || old.length === 0 || old.length >= value.length) return undefined;
  const last = node.members?.get(old.length - 1);
  if (!last || JSON.stringify(value.slice(0, old.length)) !== JSON.stringify(old)) return undefined;
  const added = value.slice(old.length);
  if (node.flow) return insertion(last.end, added.map((item) => `, ${JSON.stringify(item)}`).join(""));
  const dash = text.lastIndexOf("-", last.start - 1);
  return insertion(lineEnd(text, last.end), renderYamlBlock(added, indentAt(text, dash)).trimEnd());
}

function replacement(text: string, node: YamlNode, key: Span, value: unknown): Edit {
  const start = text.indexOf(":", key.end) + 1;
  const end = lineEnd(text, Math.max(start, node.end));
  const indent = " ".repeat(key.start - lineStart(text, key.start) + 2);
  const [first = "", ...rest] = renderYamlBlock(value, indent).trimEnd().split("\n");
  const comments = commentsIn(text, { start, end }, scalarsOf(node));
  const own = comments[0] && comments[0].start < lineEnd(text, start) ? comments.shift() : undefined;
  const show = (comment: Span) => text.slice(comment.start, comment.end);
  const lines = [first + (own ? ` ${show(own)}` : ""), ...comments.map((comment) => indent + show(comment)), ...rest];
  return { start, end, text: lines.join("\n") };
}

function scalarsOf(node: YamlNode): Span[] {
  if (!node.members) return [node];
  return [...node.members.values()].flatMap((member) => [...(member.key ? [member.key] : []), ...scalarsOf(member)]);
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
