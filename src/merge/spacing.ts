import type { PieceVersions } from "./lines.ts";
import type { Part, Piece } from "./parts.ts";
import { mergedValue, type Sides } from "./sides.ts";

/**
 * What separates two pieces of a merged part. Neighbours in some version keep what they had there.
 * Others are spaced as pieces of their kinds are nearby. Nothing when no version has an example.
 */
export function spaceBetween(
  first: PieceVersions,
  second: PieceVersions,
  sides: Sides<Part>,
): string | undefined {
  const asNeighbours = second.map((piece, side) =>
    piece?.previous && piece.previous === first[side] ? piece.spaceBefore : undefined,
  ) as Sides<string | undefined>;
  const [, ours] = asNeighbours;
  const kept = mergedValue(asNeighbours) ?? ours;
  if (kept !== undefined) return kept;

  const firstKind = kindOf(first.findLast(Boolean));
  const secondKind = kindOf(second.findLast(Boolean));
  const isExample = (piece: Piece | undefined) =>
    kindOf(piece) === secondKind && kindOf(piece?.previous) === firstKind;
  const ownExample = second.findLast(isExample);
  if (ownExample) return ownExample.spaceBefore;
  const examples = sides.flatMap(({ pieces }) => pieces.filter(isExample));
  const afterFirst = examples.findLast(({ previous }) => first.includes(previous));
  return (afterFirst ?? examples.at(-1))?.spaceBefore;
}

function kindOf(piece: Piece | undefined): "heading" | Piece["kind"] | undefined {
  return piece?.kind === "line" && piece.headingLevel ? "heading" : piece?.kind;
}
