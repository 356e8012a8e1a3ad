import type { Mapping, Scalar } from "../../syntax/data.ts";
import { stringLiteral } from "../../syntax/data.ts";

/** A scalar on one line, quoted unless it is a plain word for YAML 1.1 readers too. */
export function renderYaml(value: Scalar, like = ""): string {
  if (typeof value !== "string") return String(value);
  const isPlain =
    /^(?:[A-Za-z]|\d+-\d+[a-z]?-[a-z])[\w./-]*(?: [\w./-]+)*$/.test(value) &&
    !/^(?:true|false|null|yes|no|on|off|y|n|e[-\d.]+)$/i.test(value);
  if (isPlain && like.startsWith("'")) return `'${value}'`;
  return isPlain && !like.startsWith('"') ? value : quoteYaml(value);
}

/** In the quotes that Prettier chooses: single ones where they spare escaping double ones. */
export function quoteYaml(text: string): string {
  const literal = stringLiteral(text);
  const escapesOnlyQuotes = text.includes('"') && literal === `"${text.replaceAll('"', '\\"')}"`;
  return escapesOnlyQuotes ? `'${text.replaceAll("'", "''")}'` : literal;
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
