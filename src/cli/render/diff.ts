import { type StructuredPatchHunk, structuredPatch } from "diff";
import type { Piece } from "../terminal.ts";

/** In a unified diff, an empty range is named by the line before it. */
function range(start: number, count: number): string {
  return `${count > 0 ? start : start - 1},${count}`;
}

function painted(line: string): Piece {
  if (line.startsWith("-")) return ["red", line];
  if (line.startsWith("+")) return ["green", line];
  return line;
}

export function hunkLines(hunk: StructuredPatchHunk): Piece[][] {
  const { oldStart, oldLines, newStart, newLines, lines } = hunk;
  const head: Piece = ["cyan", `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`];
  return [[head], ...lines.map((line) => [painted(line.replace(/\r$/, ""))])];
}

export function diffHeader(path: string): Piece[][] {
  return [[["bold", `--- ${path}`]], [["bold", `+++ ${path}`]]];
}

export function diffOf(path: string, before: string | null, after: string | null): Piece[][] {
  return [
    ...diffHeader(path),
    ...structuredPatch(path, path, before ?? "", after ?? "").hunks.flatMap(hunkLines),
  ];
}
