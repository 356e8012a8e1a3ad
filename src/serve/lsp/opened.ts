import type { Position, Range } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { Diagnostic, Place } from "../../checker/base/diagnostic.ts";
import type { Input } from "../../checker/formats/common/input.ts";
import type { Reading } from "../../checker/formats/definition.ts";
import { readIfPlan } from "../../checker/formats/recognise.ts";
import { faultsOf } from "../../checker/model/decide.ts";

/** A plan as it stands in the editor, saved or not. */
export interface OpenDocument extends Reading {
  input: Input;
  uri: string;
  diagnostics: Diagnostic[];
}

export function open(document: TextDocument, path: string): OpenDocument | undefined {
  const reading = readIfPlan(path, document.getText());
  return reading && { ...reading, uri: document.uri, diagnostics: faultsOf([reading.plan]) };
}

// Both sides count columns in UTF-16 units; the protocol counts from 0.
export function rangeOf({ line, column, endLine, endColumn }: Place): Range {
  return {
    start: { line: line - 1, character: column - 1 },
    end: { line: endLine - 1, character: endColumn - 1 },
  };
}

export function contains(place: Place, { line, character }: Position): boolean {
  const { start, end } = rangeOf(place);
  return (
    (line > start.line || (line === start.line && character >= start.character)) &&
    (line < end.line || (line === end.line && character <= end.character))
  );
}
