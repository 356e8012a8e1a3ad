import * as lsp from "vscode-languageserver";
import { type Diagnostic, startOf } from "../../checker/base/diagnostic.ts";
import { statOf } from "../../system/files.ts";
import { fileOfPlace, isHere, type OpenDocument, rangeOf } from "./opened.ts";

function convert(found: Diagnostic): lsp.Diagnostic {
  const { code, message, severity } = found;
  return {
    range: rangeOf(found),
    severity: severity === "error" ? lsp.DiagnosticSeverity.Error : lsp.DiagnosticSeverity.Warning,
    code,
    source: "loopfile",
    message,
  };
}

/**
 * By file, the problems that the open documents have. Several may share one, as the files of a tree do,
 * and it is listed once.
 */
export function problemsByFile(documents: readonly OpenDocument[]): Map<string, lsp.Diagnostic[]> {
  const byFile = new Map<string, Map<string, lsp.Diagnostic>>();
  for (const opened of documents) {
    for (const found of opened.diagnostics) {
      const [file, placed] = homeOf(found, opened);
      // An open file speaks for itself. The settings, for one, know more of their faults than a plan does.
      const speaker = documents.find((other) => other.file === file);
      if (speaker && speaker !== opened && speaker.diagnostics.length > 0) continue;
      const problems = byFile.get(file) ?? new Map();
      problems.set(`${placed.line} ${placed.column} ${placed.message}`, convert(placed));
      byFile.set(file, problems);
    }
  }
  return new Map([...byFile].map(([file, problems]) => [file, [...problems.values()]]));
}

/** An editor can mark only files. A problem with a folder is shown at the top of the document. */
function homeOf(found: Diagnostic, opened: OpenDocument): [string, Diagnostic] {
  const file = fileOfPlace(opened, found);
  if (file === opened.file || statOf(file)?.isFile()) return [file, found];
  return [opened.file, { ...found, ...startOf(found.path) }];
}

export function quickFixes(opened: OpenDocument, { start, end }: lsp.Range): lsp.CodeAction[] {
  const here = opened.diagnostics.filter((found) => isHere(opened, found));
  return here.flatMap((found) => {
    const newText = found.fix ?? found.suggestion;
    if (newText === undefined || found.endLine <= start.line || found.line > end.line + 1)
      return [];
    const edit = { changes: { [opened.uri]: [{ range: rangeOf(found), newText }] } };
    const isPreferred = found.fix !== undefined;
    return {
      title: `Change to ${newText}`,
      kind: "quickfix",
      diagnostics: [convert(found)],
      isPreferred,
      edit,
    };
  });
}
