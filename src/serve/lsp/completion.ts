import {
  type CompletionItem,
  CompletionItemKind,
  InsertTextFormat,
  type Position,
} from "vscode-languageserver";
import { hintsOf } from "../../checker/editors/registry.ts";
import { renderYaml } from "../../checker/editors/syntax/yaml-render.ts";
import { DEPENDENCY_KEYS } from "../../checker/formats/common/task-fields.ts";
import type { Task } from "../../checker/model/plan.ts";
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
  enum?: string[];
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
  const key = /^[\s>-]*(?<key>[\w$-]+):/.exec(opened.source.line(position.line + 1))?.groups?.key;
  return key && contextAt(opened, position)?.properties[key]?.description;
}

export function completionsAt(opened: OpenDocument, position: Position): CompletionItem[] {
  const context = contextAt(opened, position);
  if (!context) return proseCompletions(opened, position);
  const { typed } = context;
  const word = /[^\s:,["']*$/.exec(typed.replace(/^ *-/, ""))?.[0] ?? "";
  const range = {
    start: { ...position, character: position.character - word.length },
    end: position,
  };
  const space = word === "" && /[:-]$/.test(typed) ? " " : "";
  return choicesIn(context, opened.plan.tasks).map(({ text, ...item }) => ({
    ...item,
    textEdit: { range, newText: space + text },
  }));
}

type YamlContext = NonNullable<ReturnType<typeof contextAt>>;

/** A completion, with the text that replaces the word being typed. */
interface Choice {
  label: string;
  kind: CompletionItemKind;
  detail: string | undefined;
  text: string;
}

function choicesIn(context: YamlContext, tasks: readonly Task[]): Choice[] {
  const key = keyBeingGivenValue(context);
  if (key === undefined) return keyChoices(context);
  if (DEPENDENCY_KEYS.some((each) => each === key)) return dependencyChoices(context, tasks);
  const kind = CompletionItemKind.EnumMember;
  return branches(context.properties[key]).flatMap((branch) =>
    wordsOf(branch).map((word) => ({
      label: word,
      kind,
      detail: meaningOf(word, branch),
      text: word,
    })),
  );
}

/** The key on the line, or for an item of a list, the list's key. */
function keyBeingGivenValue({ typed, parent, properties }: YamlContext): string | undefined {
  const own = /^[ -]*(?<key>[\w-]+):/.exec(typed)?.groups?.key;
  if (own) return own;
  return /^ *-/.test(typed) && parent && parent in properties ? parent : undefined;
}

function keyChoices({ parent, properties, block }: YamlContext): Choice[] {
  const lines = block.split("\n").map((line) => line.replace(/^[\s>]*/, ""));
  const isPresent = (key: string) => !parent && lines.some((line) => line.startsWith(`${key}:`));
  const kind = CompletionItemKind.Property;
  return Object.entries(properties)
    .filter(([key, { $comment }]) => key !== "$schema" && $comment !== "alias" && !isPresent(key))
    .map(([key, { description }]) => ({ label: key, kind, detail: description, text: `${key}: ` }));
}

function dependencyChoices({ typed, block }: YamlContext, tasks: readonly Task[]): Choice[] {
  const own = /^[\s>]*id: *["']?(?<id>.*?)["']?\s*$/m.exec(block)?.groups?.id;
  const listed = typed
    .split(/[[,]/)
    .slice(1, -1)
    .map((each) => each.trim());
  const kind = CompletionItemKind.Reference;
  return tasks
    .filter(({ id }) => id !== own && !listed.includes(id))
    .map(({ id, title, state }) => ({
      label: id,
      kind,
      detail: `${title} (${state})`,
      text: renderYaml(id),
    }));
}

function wordsOf(schema: Schema): string[] {
  if (schema.type === "boolean") return ["true", "false"];
  return typeof schema.const === "string" ? [schema.const] : (schema.enum ?? []);
}

/** The description of an `enum` has a line for each of its words. */
function meaningOf(word: string, { description }: Schema): string | undefined {
  const start = `- ${word}: `;
  const line = description?.split("\n").find((each) => each.startsWith(start));
  return line ? line.slice(start.length) : description;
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
