import type { Code } from "../base/codes.ts";
import { LIMITS } from "../base/limits.ts";

/** A range of offsets into a file's text; the end is exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** A problem that a parser found, before it is given a path and lines. */
export interface Fault extends Span {
  code: Code;
  message: string;
}

export function tooDeep(start: number): Fault {
  const message = `The nesting is deeper than the limit of ${LIMITS.nesting} levels. Flatten it.`;
  return { code: "limit-exceeded", message, start, end: start + 1 };
}

export function tooMuchYaml(limit: number, things: string, start: number): Fault {
  const message = `The YAML has more than the limit of ${limit.toLocaleString("en")} ${things}. Split it.`;
  return { code: "limit-exceeded", message, start, end: start };
}

export function duplicateKey(key: string, span: Span): Fault {
  const message = `The key ${key} stands twice here, so its value is in doubt. Keep one.`;
  return { code: "duplicate-key", message, start: span.start, end: span.end };
}

export const CONFLICT_DIVIDER = "\n=======";

/**
 * Finds the start of a conflict that git left in the text. A caller that asks many times passes the
 * offset of the last divider.
 */
export function mergeConflict(text: string, from = 0, lastDivider?: number): Fault | undefined {
  for (
    let start = text.indexOf("<<<<<<<", from);
    start >= 0;
    start = text.indexOf("<<<<<<<", start + 7)
  ) {
    if (start > 0 && text[start - 1] !== "\n") continue;
    if ((lastDivider ?? text.lastIndexOf(CONFLICT_DIVIDER)) < start) return undefined;
    const message =
      'A merge conflict starts here. Keep the changes of both sides, and delete the "<<<<<<<", "=======" and ">>>>>>>" lines. "loopfile install git" merges plans by task.';
    return { code: "merge-conflict", message, start, end: start + 7 };
  }
  return undefined;
}
