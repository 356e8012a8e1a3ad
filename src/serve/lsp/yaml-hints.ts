import { type CompletionItem, CompletionItemKind, type Position } from "vscode-languageserver";
import { hintsOf } from "../../checker/editors/registry.ts";
import { renderYaml } from "../../checker/editors/syntax/yaml-render.ts";
import { DEPENDENCY_KEYS } from "../../checker/formats/common/task-fields.ts";
import type { Span } from "../../checker/syntax/fault.ts";
import { candidatesForPlan, candidatesForTask, sortTextAt } from "./dependencies.ts";
import { type OpenDocument, tasksIn } from "./opened.ts";
import { branchesOf, type Schema, schemaNamed, wordsOf } from "./schemas.ts";

// Hints in frontmatter and in task blocks. They go by lines, because what is being typed rarely parses.

interface YamlContext {
  /** The line up to the cursor. */
  typed: string;
  /** The lines above and below it, without the marks of a quote. */
  above: string[];
  below: string[];
  /** The key that the line is indented under. */
  parent: string | undefined;
  properties: Record<string, Schema>;
  /** Whether the keys are a task's, and not a plan's. */
  isTask: boolean;
}

/** A completion, with the text that replaces the word being typed. */
interface Choice {
  label: string;
  kind: CompletionItemKind;
  detail: string | undefined;
  text: string;
}

/** The column of a line's key. The dash of a list item counts as indentation. */
const indentOf = (line: string) => line.search(/[^ -]|$/) + (line.endsWith("-") ? 1 : 0);
const keyOf = (line: string) => /^[ -]*(?<key>[\w$-]+):/.exec(line)?.groups?.key;
const isItem = (line: string) => /^ *-/.test(line);

function contextAt(opened: OpenDocument, { line, character }: Position): YamlContext | undefined {
  const { format, source, input } = opened;
  const offset = source.offset(line + 1, character + 1);
  const isAround = ({ start, end }: Span) => start <= offset && offset < end;
  const { taskBlocks } = hintsOf(format);
  const block = taskBlocks?.find(input).find(isAround);
  const head =
    input.frontmatter?.closed && isAround(input.frontmatter) ? input.frontmatter : undefined;
  const span = block ?? head;
  const root = schemaNamed(block ? taskBlocks?.schema : opened.schema);
  if (!span || !root) return undefined;
  const linesOf = (start: number, end: number) =>
    source.text
      .slice(start, end)
      .split(/\r?\n/)
      .map((each) => each.replace(/^[ \t>]*>/, ""));
  const above = linesOf(span.start, offset);
  const typed = above.pop() ?? "";
  const opener = above.findLast(
    (each) => /^ *[\w-]+: *(?:#.*)?$/.test(each) && indentOf(each) < indentOf(typed),
  );
  const parent = opener && keyOf(opener);
  const nested = branchesOf(root.properties?.[parent ?? ""]).find(({ properties }) => properties);
  return {
    typed,
    above,
    below: linesOf(offset, span.end).slice(1),
    parent,
    properties: (nested ?? root).properties ?? {},
    isTask: block !== undefined || format?.tree !== undefined,
  };
}

export function yamlHintAt(opened: OpenDocument, position: Position): string | undefined {
  const key = keyOf(opened.source.line(position.line + 1).replace(/^[\s>]*/, ""));
  return key && contextAt(opened, position)?.properties[key]?.description;
}

/** Nothing outside YAML. */
export function yamlCompletionsAt(
  opened: OpenDocument,
  position: Position,
): CompletionItem[] | undefined {
  const context = contextAt(opened, position);
  if (!context) return undefined;
  const { typed } = context;
  const word = /[^\s:,["']*$/.exec(typed.replace(/^ *-/, ""))?.[0] ?? "";
  // The rest of the word is replaced too, and for a key its colon.
  const after = opened.source.line(position.line + 1).slice(position.character);
  const rest = word === "" ? "" : (/^[^\s:,\]}"']*(?:: ?)?/.exec(after)?.[0] ?? "");
  const range = {
    start: { ...position, character: position.character - word.length },
    end: { ...position, character: position.character + rest.length },
  };
  const space = word === "" && /[:-]$/.test(typed) ? " " : "";
  return choicesIn(context, opened).map(({ text, ...item }, index) => ({
    ...item,
    sortText: sortTextAt(index),
    textEdit: { range, newText: space + text },
  }));
}

function choicesIn(context: YamlContext, opened: OpenDocument): Choice[] {
  const key = keyBeingGivenValue(context);
  if (key === undefined) return keyChoices(context);
  if (DEPENDENCY_KEYS.some((each) => each === key)) return dependencyChoices(context, opened);
  const kind = CompletionItemKind.EnumMember;
  return wordsOf(context.properties[key]).map(({ word, meaning }) => ({
    label: word,
    kind,
    detail: meaning,
    text: word,
  }));
}

/** The key on the line, or for an item of a list, the list's key. */
function keyBeingGivenValue({ typed, parent, properties }: YamlContext): string | undefined {
  return keyOf(typed) ?? (isItem(typed) && parent && parent in properties ? parent : undefined);
}

/** The other lines of the mapping that the cursor is in. */
function siblingsOf({ typed, above, below }: YamlContext): string[] {
  const indent = indentOf(typed);
  const isOutside = (line: string) => line.trim() !== "" && indentOf(line) < indent;
  const opensItem = (line: string) => isItem(line) && indentOf(line) === indent;
  const before = above.slice(above.findLastIndex(isOutside) + 1);
  const ownBefore = isItem(typed) ? [] : before.slice(Math.max(0, before.findLastIndex(opensItem)));
  const end = below.findIndex((line) => isOutside(line) || opensItem(line));
  const ownAfter = end < 0 ? below : below.slice(0, end);
  return [...ownBefore, ...ownAfter].filter((line) => indentOf(line) === indent);
}

function keyChoices(context: YamlContext): Choice[] {
  const present = ["$schema", ...siblingsOf(context).map(keyOf)];
  const kind = CompletionItemKind.Property;
  return Object.entries(context.properties)
    .filter(([key, { $comment }]) => $comment !== "alias" && !present.includes(key))
    .map(([key, { description }]) => ({ label: key, kind, detail: description, text: `${key}: ` }));
}

function dependencyChoices(
  { typed, above, below, isTask }: YamlContext,
  opened: OpenDocument,
): Choice[] {
  const lines = [...above, ...below];
  const unquoted = (text: string) => text.trim().replace(/^["']|["']$/g, "");
  const written = lines.find((line) => keyOf(line) === "id")?.replace(/^[^:]*:/, "");
  const own = written === undefined ? (tasksIn(opened)[0]?.id ?? "") : unquoted(written);
  const listed = [
    ...typed.split(/[[,]/).slice(1, -1),
    ...lines.filter(isItem).map((line) => line.replace("-", "")),
  ].map(unquoted);
  const kind = CompletionItemKind.Reference;
  return (isTask ? candidatesForTask(opened, own) : candidatesForPlan(opened, own))
    .filter(({ name }) => !listed.includes(name))
    .map(({ name, detail }) => ({ label: name, kind, detail, text: renderYaml(name) }));
}
