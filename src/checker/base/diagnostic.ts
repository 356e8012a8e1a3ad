import type { Code } from "./codes.ts";
import { clip, oneLine } from "./words.ts";

export type Severity = "error" | "warning";

/** A range in a file. It counts from 1, columns in UTF-16 units, and the end is exclusive. */
export interface Place {
  path: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

/** One problem in a file. */
export interface Diagnostic extends Place {
  /** A stable code from the spec. Later versions add codes. */
  code: string;
  severity: Severity;
  message: string;
  /** Text for the range that is the one right mend; `validate --fix` applies it. */
  fix?: string;
  /** Text for the range that is probably what was meant. */
  suggestion?: string;
}

export type Mend = Pick<Diagnostic, "fix" | "suggestion">;

export function diagnostic(
  code: Code,
  severity: Severity,
  message: string,
  place: Place,
  mend?: Mend,
): Diagnostic {
  return { code, severity, message, ...place, ...mend };
}

/** The place of a problem that belongs to a whole file. */
export function startOf(path: string): Place {
  return { path, line: 1, column: 1, endLine: 1, endColumn: 1 };
}

export function hasErrors(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some((found) => found.severity === "error");
}

export function compareText(a: string, b: string): number {
  if (a === b) return 0;
  return a < b ? -1 : 1;
}

export function byPlace(a: Place, b: Place): number {
  return compareText(a.path, b.path) || a.line - b.line || a.column - b.column;
}

export function faultLines(faults: readonly Diagnostic[]): string[] {
  const lines = faults
    .slice(0, 20)
    .map(({ path, line, message }) => `${path}:${line}: ${clip(oneLine(message), 600)}`);
  return faults.length > 20 ? [...lines, `and ${faults.length - 20} more`] : lines;
}
