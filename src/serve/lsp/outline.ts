import * as lsp from "vscode-languageserver";
import { type OpenDocument, rangeOf, tasksIn } from "./opened.ts";

export function outlineOf(opened: OpenDocument): lsp.DocumentSymbol[] {
  const tasks = tasksIn(opened);
  const top: lsp.DocumentSymbol[] = [];
  const symbols = tasks.map(({ id, title, state, source }): lsp.DocumentSymbol => {
    const selectionRange = rangeOf(source.place());
    return {
      name: title === id || title === "" ? id || "(no id)" : `${id} ${title}`,
      detail: state,
      kind: lsp.SymbolKind.Event,
      range: { ...selectionRange },
      selectionRange,
      children: [],
    };
  });
  // From the end, so that a parent's range grows over all of its descendants.
  for (let index = symbols.length - 1; index >= 0; index--) {
    const symbol = symbols[index] as lsp.DocumentSymbol;
    const parent = symbols[tasks[index]?.parent ?? -1];
    if (parent?.children?.length === 0) parent.range.end = symbol.range.end;
    symbol.children?.reverse();
    (parent?.children ?? top).push(symbol);
  }
  return top.reverse();
}
