import type { Piece } from "../terminal.ts";

/** One hunk that replaces lines from `line` on. */
export function hunk(line: number, removed: readonly string[], added: readonly string[]): Piece[][] {
  const range = (lines: readonly string[]) => `${lines.length > 0 ? line : line - 1},${lines.length}`;
  return [
    [["cyan", `@@ -${range(removed)} +${range(added)} @@`]],
    ...removed.map((text): Piece[] => [["red", `-${text}`]]),
    ...added.map((text): Piece[] => [["green", `+${text}`]]),
  ];
}

export function diffHeader(path: string): Piece[][] {
  return [[["bold", `--- ${path}`]], [["bold", `+++ ${path}`]]];
}

/** The lines between the first and the last one that differ. */
export function diffOf(path: string, before: string | null, after: string | null): Piece[][] {
  const [old = [], now = []] = [before, after].map((text) => (text ? text.replace(/\r?\n$/, "").split(/\r?\n/) : []));
  let same = 0;
  while (same < old.length && old[same] === now[same]) same++;
  while (Math.min(old.length, now.length) > same && old.at(-1) === now.at(-1)) [old, now].map((lines) => lines.pop());
  return [...diffHeader(path), ...hunk(same + 1, old.slice(same), now.slice(same))];
}
