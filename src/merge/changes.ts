import { diffArrays } from "diff";
import type { TaskVersions } from "./pairs.ts";
import { isLine, isPart, type Part, type Piece } from "./parts.ts";

/** Pieces that one side has added, lines that it has removed, or both. */
export interface Hunk {
  /** The base's pieces from the first removed line to after the last. Equal if none is removed. */
  from: number;
  to: number;
  added: Piece[];
}

export interface Changes {
  hunks: Hunk[];
  /** By piece of the base that is still in its place: that piece on this side. */
  kept: Map<Piece, Piece>;
}

/** What a piece is compared by. A task stays the same task whatever happens to its text. */
export type IdentityOf = (piece: Piece) => string | TaskVersions | undefined;

export function identityBy(versionsOf: Map<Part, TaskVersions>): IdentityOf {
  return (piece) => (isPart(piece) ? versionsOf.get(piece) : piece.text);
}

export function changesOf(base: Piece[], side: Piece[], identityOf: IdentityOf): Changes {
  const changes: Changes = { hunks: [], kept: new Map() };
  let inBase = 0;
  let inSide = 0;
  let hunk: Hunk | undefined;
  for (const { added, removed, count } of diffArrays(base.map(identityOf), side.map(identityOf))) {
    if (!added && !removed) {
      hunk = undefined;
      for (let nth = 0; nth < count; nth++)
        changes.kept.set(base[inBase++] as Piece, side[inSide++] as Piece);
      continue;
    }
    if (!hunk) {
      hunk = { from: inBase, to: inBase, added: [] };
      changes.hunks.push(hunk);
    }
    if (added) {
      hunk.added = hunk.added.concat(side.slice(inSide, inSide + count));
      inSide += count;
    } else {
      inBase += count;
      hunk.to = inBase;
    }
  }
  return { ...changes, hunks: changes.hunks.map((each) => narrowedToLines(each, base)) };
}

/** Removing a task does not get in the way of what the other side does beside it. */
function narrowedToLines({ from, to, added }: Hunk, base: Piece[]): Hunk {
  const removed = base.slice(from, to);
  const first = removed.findIndex(isLine);
  if (first < 0) return { from: to, to, added };
  return { from: from + first, to: from + removed.findLastIndex(isLine) + 1, added };
}
