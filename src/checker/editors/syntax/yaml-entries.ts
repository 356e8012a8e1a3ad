import { refused } from "../../base/errors.ts";
import type { Path, Scalar } from "../../syntax/data.ts";
import { valueAt } from "../../syntax/data.ts";
import type { Span } from "../../syntax/fault.ts";
import type { Edit } from "../../syntax/source.ts";
import { indentAt, insertion, lineEnd, lineStart, Source } from "../../syntax/source.ts";
import type { YamlDocument } from "../../syntax/yaml.ts";
import { parseFullYaml } from "../../syntax/yaml-full.ts";
import type { YamlNode } from "../../syntax/yaml-quick.ts";
import { parseQuickYaml } from "../../syntax/yaml-quick.ts";
import type { NewValues } from "./definition.ts";
import { renderJson } from "./json-members.ts";
import { renderYaml, renderYamlBlock } from "./yaml-render.ts";

/** Edits that give keys of a mapping new scalars. */
export function updateEntries(document: YamlDocument, path: Path, values: NewValues): Edit[] {
  const { text } = document.excerpt;
  const mapping = document.node(path);
  const members = membersOf(mapping);
  const edits: Edit[] = [];
  for (const [key, value] of Object.entries(values)) {
    const member = mapping.members?.get(key);
    if (value === undefined) {
      if (member) edits.push(removal(text, mapping, members, member));
    } else if (member) {
      edits.push(replacement(text, member, value));
    } else {
      edits.push(addition(text, mapping, members, `${key}: ${renderYaml(value)}`));
    }
  }
  return requireOnlyChange(document, path, edits, (old) => Object.assign(old, values));
}

/** Edits that add an item to a list, or with a key, an entry to a mapping. */
export function appendToYaml(
  document: YamlDocument,
  path: Path,
  given: unknown,
  key?: string,
): Edit[] {
  const value = plainCopy(given);
  const edit = newLastMember(document.excerpt.text, document.node(path), value, key);
  return requireOnlyChange(document, path, [edit], (old) =>
    Object.assign(old, { [key ?? Object.keys(old).length]: value }),
  );
}

/** Edits that put an item before the one at `path`. */
export function insertIntoYaml(document: YamlDocument, path: Path, given: unknown): Edit[] {
  const { text } = document.excerpt;
  const value = plainCopy(given);
  const listPath = path.slice(0, -1);
  const list = document.node(listPath);
  const nth = path.at(-1) as number;
  const { start } = list.members?.get(nth) ?? list;
  const dash = text.lastIndexOf("-", start - 1);
  const edit = list.flow
    ? insertion(start, `${renderJson(value)}, `)
    : insertion(lineStart(text, dash), renderYamlBlock([value], indentAt(text, dash)).slice(1));
  return requireOnlyChange(document, listPath, [edit], (old) =>
    (old as unknown[]).splice(nth, 0, value),
  );
}

/**
 * Gives the edits back if they do to the data just what `change` does to the value at `path`.
 * An edit of a value with an anchor does more, and is refused.
 */
export function requireOnlyChange(
  document: YamlDocument,
  path: Path,
  edits: Edit[],
  change: (old: object) => void,
): Edit[] {
  const expected = plainCopy(document.value);
  change(valueAt(expected, path) ?? {});
  const edited = new Source("", document.excerpt.text).edited(edits);
  const actual = parseQuickYaml(edited) ?? parseFullYaml(edited).value;
  if (JSON.stringify(actual) === JSON.stringify(expected)) return edits;
  const message =
    "This YAML cannot be edited without changing other values. Remove its anchors or edit it by hand.";
  throw refused("unsafe-edit", message);
}

/** A copy without undefined keys, in which no two places share a value. */
function plainCopy(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value));
}

function membersOf(node: YamlNode): YamlNode[] {
  return [...(node.members?.values() ?? [])];
}

function newLastMember(
  text: string,
  node: YamlNode,
  value: unknown,
  key: string | undefined,
): Edit {
  const members = membersOf(node);
  const last = members.at(-1);
  const columnOf = ({ start }: Span) => start - lineStart(text, start);
  const block = (column: number) =>
    renderYamlBlock(key === undefined ? [value] : { [key]: value }, " ".repeat(column)).trimEnd();

  if (last && node.flow) {
    const lead = key === undefined ? "" : `${renderYaml(key)}: `;
    return insertion(last.end, `, ${lead}${renderJson(value)}`);
  }
  if (last) return insertion(lineEnd(text, last.end), block(columnOf(members[0]?.key ?? node)));
  // An empty collection is written anew, in block style.
  if (!node.key) return { start: node.start, end: node.end, text: block(0).trimStart() };
  const afterColon = text.indexOf(":", node.key.end) + 1;
  return { start: afterColon, end: node.end, text: block(columnOf(node.key) + 2) };
}

function replacement(text: string, { start, end }: YamlNode, value: Scalar): Edit {
  const afterColon = start === end && text[start - 1] === ":" ? " " : "";
  const beforeComment = text[end] === "#" ? " " : "";
  return {
    start,
    end,
    text: afterColon + renderYaml(value, text.slice(start, end)) + beforeComment,
  };
}

function addition(text: string, mapping: YamlNode, members: YamlNode[], entry: string): Edit {
  const last = members.at(-1);
  if (!last?.key) return insertion(mapping.start + 1, entry);
  if (mapping.flow) return insertion(last.end, `, ${entry}`);
  const indent = " ".repeat(last.key.start - lineStart(text, last.key.start));
  return insertion(lineEnd(text, last.end), `\n${indent}${entry}`);
}

function removal(text: string, mapping: YamlNode, members: YamlNode[], member: YamlNode): Edit {
  const nth = members.indexOf(member);
  const start = (member.key ?? member).start;
  const previous = members[nth - 1];
  if (!previous) return { start, end: members[1]?.key?.start ?? member.end, text: "" };
  if (mapping.flow) return { start: previous.end, end: member.end, text: "" };
  const end = lineEnd(text, member.end);
  // A comment on the line is the user's, and stays.
  if (text.slice(member.end, end).includes("#"))
    return { start, end: text.indexOf("#", member.end), text: "" };
  const line = lineStart(text, start);
  return { start: line - (text[line - 2] === "\r" ? 2 : 1), end, text: "" };
}
