import {
  type CompletionItem,
  CompletionItemKind,
  InsertTextFormat,
  type Position,
} from "vscode-languageserver";
import { hintsOf } from "../../checker/editors/registry.ts";
import { renderYaml } from "../../checker/editors/syntax/yaml-render.ts";
import { DEPENDENCY_KEYS } from "../../checker/formats/common/task-fields.ts";
import type { Span } from "../../checker/syntax/fault.ts";
import { schemaBytes, schemaNames } from "../../store/package-data.ts";
import { parseJsonBytes } from "../../system/files.ts";
import type { OpenDocument } from "./opened.ts";

/** As much of a published schema as hints need. */
interface Schema {
  description?: string;
  $comment?: string;
  type?: string;
  const?: unknown;
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
}

const schemaOf = (name: string) => parseJsonBytes(schemaBytes(name)) as Schema;
const branches = (schema: Schema | undefined): Schema[] =>
  schema ? [schema, ...(schema.anyOf ?? []).flatMap(branches), ...branches(schema.items)] : [];
const propertiesOf = (schema: Schema | undefined) =>
  branches(schema).find(({ properties }) => properties)?.properties;

/** The YAML around a position. It is found by lines, because what is being typed rarely parses. */
function contextAt({ format, source, input }: OpenDocument, { line, character }: Position) {
  const offset = source.offset(line + 1, character + 1);
  const isAround = ({ start, end }: Span) => start <= offset && offset < end;
  const { taskBlocks } = hintsOf(format);
  const block = taskBlocks?.find(input).find(isAround);
  const head =
    input.frontmatter?.closed && isAround(input.frontmatter) ? input.frontmatter : undefined;
  const span = block ?? head;
  const name = block ? taskBlocks?.schema : (format?.schema ?? format?.name);
  if (!span || !name || !schemaNames().includes(name)) return undefined;
  const root = schemaOf(name);
  const lines = source.text
    .slice(span.start, offset)
    .split(/\r?\n/)
    .map((each) => each.replace(/^[ \t>]*>/, ""));
  const typed = lines.pop() ?? "";
  const indentOf = (text: string) => text.search(/[^ ]|$/) + (/^ *-/.test(text) ? 1 : 0);
  const parent = lines
    .findLast((each) => /^ *[\w-]+: *(?:#.*)?$/.test(each) && indentOf(each) < indentOf(typed))
    ?.match(/[\w-]+/)?.[0];
  const properties = (parent && propertiesOf(root.properties?.[parent])) || root.properties || {};
  return { typed, parent, properties, block: source.text.slice(span.start, span.end) };
}

export function hintAt(opened: OpenDocument, position: Position): string | undefined {
  const key = /^[\s>-]*([\w$-]+):/.exec(opened.source.line(position.line + 1))?.[1];
  return key && contextAt(opened, position)?.properties[key]?.description;
}

export function completionsAt(opened: OpenDocument, position: Position): CompletionItem[] {
  const context = contextAt(opened, position);
  if (!context) return proseCompletions(opened, position);
  const { typed, parent, properties, block } = context;
  const key =
    /^[ -]*([\w-]+):/.exec(typed)?.[1] ??
    (/^ *-/.test(typed) && parent && parent in properties ? parent : undefined);
  const start = {
    ...position,
    character:
      position.character - (/[^\s:,["']*$/.exec(typed.replace(/^ *-/, ""))?.[0].length ?? 0),
  };
  const space = /[:-]$/.test(typed) && start.character === position.character ? " " : "";
  const item = (
    label: string,
    text: string,
    kind: CompletionItemKind,
    detail: string | undefined,
  ): CompletionItem => {
    return {
      label,
      kind,
      detail,
      textEdit: { range: { start, end: position }, newText: space + text },
    };
  };
  const isPresent = (line: string) =>
    block.split("\n").some((each) => each.replace(/^[\s>]*/, "").startsWith(line));

  if (key === undefined) {
    const missing = Object.entries(properties).filter(
      ([name, { $comment }]) =>
        name !== "$schema" && $comment !== "alias" && (parent || !isPresent(`${name}:`)),
    );
    return missing.map(([name, { description }]) =>
      item(name, `${name}: `, CompletionItemKind.Property, description),
    );
  }
  if (DEPENDENCY_KEYS.some((each) => each === key)) {
    const own = /^[\s>]*id: *["']?(.*?)["']?\s*$/m.exec(block)?.[1];
    const listed = typed
      .split(/[[,]/)
      .slice(1, -1)
      .map((each) => each.trim());
    const others = opened.plan.tasks.filter(({ id }) => id !== own && !listed.includes(id));
    return others.map(({ id, title, state }) =>
      item(id, renderYaml(id), CompletionItemKind.Reference, `${title} (${state})`),
    );
  }
  return branches(properties[key]).flatMap((branch) =>
    wordsOf(branch).map((word) =>
      item(word, word, CompletionItemKind.EnumMember, branch.description),
    ),
  );
}

function wordsOf(schema: Schema): string[] {
  if (schema.type === "boolean") return ["true", "false"];
  return typeof schema.const === "string" ? [schema.const] : [];
}

function proseCompletions(
  { format, plan, source }: OpenDocument,
  position: Position,
): CompletionItem[] {
  const line = source.line(position.line + 1);
  const typed = line.slice(0, position.character);
  const { boxes, taskBlocks } = hintsOf(format);
  if (boxes && /^[\s>]*(?:[-+*]|\d+[.)]) \[$/.test(typed)) {
    const end = {
      ...position,
      character:
        position.character + (/^.?\]/.exec(line.slice(position.character))?.[0].length ?? 0),
    };
    return Object.entries(boxes).map(([mark, detail]) => ({
      label: `[${mark}]`,
      filterText: mark,
      detail,
      textEdit: { range: { start: position, end }, newText: `${mark}]` },
    }));
  }
  if (!taskBlocks || !"task".startsWith(typed)) return [];
  const range = { start: { ...position, character: 0 }, end: position };
  const textEdit = { range, newText: taskBlocks.snippet(plan.tasks) };
  return [
    {
      label: "task",
      detail: "A new task",
      kind: CompletionItemKind.Snippet,
      insertTextFormat: InsertTextFormat.Snippet,
      textEdit,
    },
  ];
}
