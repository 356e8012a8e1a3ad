import type { Changes, Hunk, IdentityOf } from "./changes.ts";
import { isLine, isPart, type Piece } from "./parts.ts";

/**
 * Where one side adds tasks to a section that the other moves, makes those tasks part of the move.
 * Left in their place, they would fall under another heading. Changes both arguments.
 */
export function carryWithMovedSections(
  base: Piece[],
  adder: Changes,
  mover: Changes,
  identityOf: IdentityOf,
): void {
  const carried = new Set<Hunk>();
  for (const hunk of adder.hunks) {
    if (hunk.from < hunk.to || !hunk.added.every(isPart)) continue;
    const above = base.slice(0, hunk.from);
    const heading = above.findLast((piece) => isLine(piece) && piece.headingLevel);
    if (!heading || mover.kept.has(heading)) continue;

    const move = mover.hunks.find(({ added }) => added.some(({ text }) => text === heading.text));
    const previous = identityOf(above.at(-1) as Piece);
    const at = move?.added.findIndex((piece) => identityOf(piece) === previous) ?? -1;
    if (!move || at < 0) continue;
    move.added = move.added.toSpliced(at + 1, 0, ...hunk.added);
    carried.add(hunk);
  }
  adder.hunks = adder.hunks.filter((hunk) => !carried.has(hunk));
}
