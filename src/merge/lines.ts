import { diffArrays } from "diff";

/** Puts `text` in place of the base's lines from `from` up to `to`. */
interface Hunk {
  from: number;
  to: number;
  text: string;
}

const linesOf = (text: string) => text.split(/(?<=\n)/);

function hunksOf(base: string[], side: string): Hunk[] {
  const hunks: Hunk[] = [];
  let at = 0;
  for (const { added, removed, value } of diffArrays(base, linesOf(side))) {
    if (!added && !removed) {
      at += value.length;
      continue;
    }
    // A removal and the addition that follows it are one hunk.
    if (hunks.at(-1)?.to !== at) hunks.push({ from: at, to: at, text: "" });
    const hunk = hunks.at(-1) as Hunk;
    if (added) hunk.text += value.join("");
    else at += value.length;
    hunk.to = at;
  }
  return hunks;
}

/**
 * Merges two changes of a text, also in neighbouring lines. Nothing when both change one line, or
 * add at one place.
 */
export function mergeLines(base: string, ours: string, theirs: string): string | undefined {
  if (ours === theirs || base === theirs) return ours;
  if (base === ours) return theirs;
  // With a line end, the last line is the same line when another is added after it.
  const lines = linesOf(`${base}\n`);
  const hunks = [ours, theirs]
    .flatMap((side) => hunksOf(lines, `${side}\n`))
    .sort((a, b) => a.from - b.from || a.to - b.to);
  let merged = "";
  let last: Hunk | undefined;
  for (const hunk of hunks) {
    const isSamePlace = last?.from === hunk.from && last.to === hunk.to;
    if (isSamePlace && last?.text === hunk.text) continue;
    if (isSamePlace || hunk.from < (last?.to ?? 0)) return undefined;
    merged += lines.slice(last?.to ?? 0, hunk.from).join("") + hunk.text;
    last = hunk;
  }
  return (merged + lines.slice(last?.to ?? 0).join("")).slice(0, -1);
}
