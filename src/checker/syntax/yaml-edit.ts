import { refused } from "../base/errors.ts";
import {
  escapeInvisible,
  type Mapping,
  type Path,
  type Scalar,
  stringLiteral,
  valueAt,
} from "./data.ts";
import { type Edit, indentAt, insertion, lineEnd, lineStart, Source } from "./source.ts";
import { parseFullYaml } from "./yaml-full.ts";
import { parseQuickYaml, type YamlNode } from "./yaml-quick.ts";

type Values = Readonly<Record<string, Scalar | undefined>>;

/** A scalar on one line, quoted unless it is a plain word for YAML 1.1 readers too. */
export function renderYaml(value: Scalar, like = ""): string {
  if (typeof value !== "string") return String(value);
  const isPlain =
    /^(?:[A-Za-z]|\d+-\d+[a-z]?-[a-z])[\w./-]*(?: [\w./-]+)*$/.test(value) &&
    !/^(?:true|false|null|yes|no|on|off|y|n|e[-\d.]+)$/i.test(value);
  if (isPlain && like.startsWith("'")) return `'${value}'`;
  return isPlain && !like.startsWith('"') ? value : stringLiteral(value);
}

/** A mapping in block style, each line ended. */
export function renderYamlLines(mapping: Mapping, indent = ""): string {
  return Object.entries(mapping)
    .map(([key, value]) => `${indent}${renderYaml(key)}:${renderYamlBlock(value, `${indent}  `)}`)
    .join("");
}

/** What follows a key's colon, up to and with the last line break. */
export function renderYamlBlock(value: unknown, indent: string): string {
  if (typeof value !== "object" || value === null) return ` ${renderYaml(value as Scalar)}\n`;
  if (Object.keys(value).length === 0) return Array.isArray(value) ? " []\n" : " {}\n";
  if (!Array.isArray(value)) return `\n${renderYamlLines(value as Mapping, indent)}`;
  return `\n${value.map((item) => `${indent}- ${renderYamlBlock(item, `${indent}  `).trimStart()}`).join("")}`;
}

/** Edits that give keys of a mapping new scalars. */
export function checkedUpdate(
  text: string,
  data: unknown,
  path: Path,
  mapping: YamlNode,
  values: Values,
): Edit[] {
  return checked(text, data, path, update(text, mapping, values), (old) =>
    Object.assign(old, values),
  );
}

/** Edits that add an item to a list, or with a key, an entry to a mapping. */
export function checkedAppend(
  text: string,
  data: unknown,
  path: Path,
  node: YamlNode,
  given: unknown,
  key?: string,
): Edit[] {
  const value: unknown = JSON.parse(JSON.stringify(given));
  const [first, last] = [
    node.members?.values().next().value,
    [...(node.members?.values() ?? [])].at(-1),
  ];
  const columnOf = (offset: number) => offset - lineStart(text, offset);
  const render = (column: number) =>
    renderYamlBlock(key === undefined ? [value] : { [key]: value }, " ".repeat(column)).trimEnd();
  let edit: Edit;
  if (last && node.flow)
    edit = insertion(
      last.end,
      `, ${key === undefined ? "" : `${renderYaml(key)}: `}${escapeInvisible(JSON.stringify(value))}`,
    );
  else if (last)
    edit = insertion(lineEnd(text, last.end), render(columnOf((first?.key ?? node).start)));
  else if (node.key)
    edit = {
      start: text.indexOf(":", node.key.end) + 1,
      end: node.end,
      text: render(columnOf(node.key.start) + 2),
    };
  else edit = { start: node.start, end: node.end, text: render(0).trimStart() };
  return checked(text, data, path, [edit], (old) =>
    Object.assign(old, { [key ?? Object.keys(old).length]: value }),
  );
}

/** Edits that put an item before the one at `path`, which lies in `list`. */
export function checkedInsert(
  text: string,
  data: unknown,
  path: Path,
  list: YamlNode,
  given: unknown,
): Edit[] {
  const value: unknown = JSON.parse(JSON.stringify(given));
  const nth = path.at(-1) as number;
  const { start } = list.members?.get(nth) ?? list;
  const dash = text.lastIndexOf("-", start - 1);
  const edit = list.flow
    ? insertion(start, `${escapeInvisible(JSON.stringify(value))}, `)
    : insertion(lineStart(text, dash), renderYamlBlock([value], indentAt(text, dash)).slice(1));
  return checked(text, data, path.slice(0, -1), [edit], (old) =>
    (old as unknown[]).splice(nth, 0, value),
  );
}

/** Refuses edits that do more to the data than `change` does to the value at `path`, as they do through an anchor. */
export function checked(
  text: string,
  data: unknown,
  path: Path,
  edits: Edit[],
  change: (old: object) => void,
): Edit[] {
  const expected: unknown = JSON.parse(JSON.stringify(data));
  change(valueAt(expected, path) ?? {});
  const edited = new Source("", text).edited(edits);
  if (
    JSON.stringify(parseQuickYaml(edited) ?? parseFullYaml(edited).value) ===
    JSON.stringify(expected)
  )
    return edits;
  const message =
    "This YAML cannot be edited without changing other values. Remove its anchors or edit it by hand.";
  throw refused("unsafe-edit", message);
}

function update(text: string, mapping: YamlNode, values: Values): Edit[] {
  const members = [...(mapping.members?.values() ?? [])];
  const edits: Edit[] = [];
  for (const [key, value] of Object.entries(values)) {
    const member = mapping.members?.get(key);
    if (value === undefined) {
      if (member) edits.push(removal(text, mapping, members, member));
    } else if (member) {
      const space = member.start === member.end && text[member.start - 1] === ":" ? " " : "";
      const beforeComment = text[member.end] === "#" ? " " : "";
      const rendered =
        space + renderYaml(value, text.slice(member.start, member.end)) + beforeComment;
      edits.push({ start: member.start, end: member.end, text: rendered });
    } else {
      edits.push(addition(text, mapping, members, `${key}: ${renderYaml(value)}`));
    }
  }
  return edits;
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
