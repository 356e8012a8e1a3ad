import { type StructuredPatchHunk, structuredPatch } from "diff";
import type { Piece } from "../terminal.ts";

export function hunkLines({
  oldStart,
  oldLines,
  newStart,
  newLines,
  lines,
}: StructuredPatchHunk): Piece[][] {
  const range = (start: number, count: number) => `${count > 0 ? start : start - 1},${count}`;
  const paint = (line: string): Piece =>
    /^[-+]/.test(line) ? [line[0] === "-" ? "red" : "green", line] : line;
  const head: Piece = ["cyan", `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`];
  return [[head], ...lines.map((line) => [paint(line.replace(/\r$/, ""))])];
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
