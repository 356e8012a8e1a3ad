import {
  type CompletionItem,
  CompletionItemKind,
  InsertTextFormat,
  type Position,
} from "vscode-languageserver";
import { hintsOf, starterOf } from "../../checker/editors/registry.ts";
import { usualFormatFor } from "../../checker/formats/recognise.ts";
import { isJson, jsonCompletionsAt } from "./json-hints.ts";
import type { OpenDocument } from "./opened.ts";
import { yamlCompletionsAt } from "./yaml-hints.ts";

export function completionsAt(
  opened: OpenDocument,
  position: Position,
): CompletionItem[] | Promise<CompletionItem[]> {
  if (isJson(opened)) return jsonCompletionsAt(opened, position);
  return yamlCompletionsAt(opened, position) ?? proseCompletions(opened, position);
}

/** The plan that `init` would write. */
export function starterText(): string {
  return String(starterOf(usualFormatFor("plan.md"))?.render("Plan", ""));
}

/** For a Markdown file that is empty, but for the start of the word "plan". Nothing for any other. */
export function starterCompletions(text: string, position: Position): CompletionItem[] | undefined {
  if (!"plan".startsWith(text.trim())) return undefined;
  const range = { start: { ...position, character: 0 }, end: position };
  const textEdit = { range, newText: starterText() };
  return [
    {
      label: "plan",
      detail: "A starter plan for Loopfile",
      kind: CompletionItemKind.Snippet,
      textEdit,
    },
  ];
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

/** For a client that would insert a snippet's `$1` as it stands. */
export function withoutSnippet(item: CompletionItem): CompletionItem {
  if (item.insertTextFormat !== InsertTextFormat.Snippet || !item.textEdit) return item;
  const defaults = new Map<string, string>();
  const newText = item.textEdit.newText.replace(
    /\\(?<escaped>[$}\\])|\$(?<stop>\d+)|\$\{(?<place>\d+):?(?<text>(?:\\.|[^\\}])*)\}/g,
    (_whole, escaped?: string, stop?: string, place?: string, text = "") => {
      if (place) defaults.set(place, text.replace(/\\(.)/g, "$1"));
      return escaped ?? defaults.get(stop ?? place ?? "") ?? "";
    },
  );
  return {
    ...item,
    insertText: newText,
    insertTextFormat: InsertTextFormat.PlainText,
    textEdit: { ...item.textEdit, newText },
  };
}
