import { findNodeAtLocation, getLocation, getNodeValue, parseTree } from "jsonc-parser";
import { getLanguageService } from "vscode-json-languageservice";
import {
  type CompletionItem,
  CompletionItemKind,
  type Hover,
  type Position,
} from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { DEPENDENCY_KEYS } from "../../checker/formats/common/task-fields.ts";
import { isMapping } from "../../checker/syntax/data.ts";
import { candidatesForTask, sortTextAt } from "./dependencies.ts";
import type { OpenDocument } from "./opened.ts";
import { schemaNamed } from "./schemas.ts";

// Keys and words in JSON come from the library that VS Code uses, with the schema of the format that was read.

const KEYS = new Set<string | number>(DEPENDENCY_KEYS);

export function isJson({ format, file }: OpenDocument): boolean {
  return format ? format.syntax === "json" : /\.jsonc?$/i.test(file);
}

/** Another spelling of a key is explained, but not offered. */
function hidingAliases(_key: string, value: unknown): unknown {
  return isMapping(value) && value.$comment === "alias" ? { ...value, doNotSuggest: true } : value;
}

function parse({ uri, source, schema }: OpenDocument) {
  const text = JSON.stringify(schemaNamed(schema) ?? {}, hidingAliases);
  // Whatever address the file gives as its $schema, nothing is fetched.
  const service = getLanguageService({ schemaRequestService: async () => text });
  service.configure({ schemas: [{ uri: "loopfile:own", fileMatch: ["*"] }] });
  const document = TextDocument.create(uri, "json", 0, source.text);
  return { service, document, tree: service.parseJSONDocument(document) };
}

export async function jsonHintAt(opened: OpenDocument, position: Position): Promise<Hover | null> {
  const { service, document, tree } = parse(opened);
  return (await service.doHover(document, position, tree)) as Hover | null;
}

export async function jsonCompletionsAt(
  opened: OpenDocument,
  position: Position,
): Promise<CompletionItem[]> {
  const dependencies = dependencyCompletions(opened, position);
  if (dependencies) return dependencies;
  const { service, document, tree } = parse(opened);
  return ((await service.doComplete(document, position, tree))?.items ?? []) as CompletionItem[];
}

/** Nothing outside the value of a key that names dependencies. */
function dependencyCompletions(
  opened: OpenDocument,
  position: Position,
): CompletionItem[] | undefined {
  const { source } = opened;
  const offset = source.offset(position.line + 1, position.character + 1);
  const { path, isAtPropertyKey, previousNode } = getLocation(source.text, offset);
  const depth = path.findLastIndex((step) => KEYS.has(step));
  const tree = parseTree(source.text);
  if (depth < 0 || isAtPropertyKey || !tree) return undefined;
  const keyOfTask = (key: string | number) => {
    const node = findNodeAtLocation(tree, [...path.slice(0, depth), key]);
    return node && getNodeValue(node);
  };
  // The word under the cursor is being replaced, so it does not count as listed.
  const listed = [keyOfTask(path[depth] as string)]
    .flat()
    .filter((name) => name !== previousNode?.value)
    .map(String);
  const before = previousNode ? offset - previousNode.offset : 0;
  const start = { ...position, character: position.character - before };
  const end = { ...position, character: start.character + (previousNode?.length ?? 0) };
  return candidatesForTask(opened, String(keyOfTask("id")))
    .filter(({ name }) => !listed.includes(name))
    .map(({ name, detail }, index) => ({
      sortText: sortTextAt(index),
      label: JSON.stringify(name),
      kind: CompletionItemKind.Reference,
      detail,
      textEdit: { range: { start, end }, newText: JSON.stringify(name) },
    }));
}
