import type { Position, Range } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { readIfPlan } from "../formats/document.ts";
import type { Reading } from "../formats/reading.ts";
import { faultsOf } from "../model/decide.ts";
import type { Diagnostic, Place } from "../model/diagnostic.ts";

/** A plan as it stands in the editor, saved or not. */
export interface Opened extends Reading {
  uri: string;
  diagnostics: Diagnostic[];
}

export function open(document: TextDocument, path: string): Opened | undefined {
  const reading = readIfPlan(path, document.getText());
  return reading && { ...reading, uri: document.uri, diagnostics: faultsOf([reading.plan]) };
}

// Both sides count columns in UTF-16 units; the protocol counts from 0.
export function rangeOf({ line, column, endLine, endColumn }: Place): Range {
  return { start: { line: line - 1, character: column - 1 }, end: { line: endLine - 1, character: endColumn - 1 } };
}

export function touches(place: Place, { line, character }: Position): boolean {
  const { start, end } = rangeOf(place);
  return (
    (line > start.line || (line === start.line && character >= start.character)) &&
    (line < end.line || (line === end.line && character <= end.character))
  );
}
