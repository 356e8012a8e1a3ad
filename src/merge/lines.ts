import { Additions, type LineClash } from "./additions.ts";
import { type Changes, changesOf, type Hunk, identityBy } from "./changes.ts";
import { carryWithMovedSections } from "./moved-sections.ts";
import type { TaskVersions } from "./pairs.ts";
import { isLine, isPart, type Part, type Piece, textOf } from "./parts.ts";
import type { Sides } from "./sides.ts";

/** One line or task in each version that has it. */
export type PieceVersions = Sides<Piece | undefined>;

/**
 * Merges the lines of a part, and the places of its tasks among them. Changes to neighbouring lines
 * do not clash. A task that a side removed is still listed, since the other may have changed it.
 */
export function mergeLines(
  sides: Sides<Part>,
  versionsOf: Map<Part, TaskVersions>,
): (PieceVersions | LineClash)[] {
  return new LineMerge(sides, versionsOf).merge();
}

class LineMerge {
  readonly #base: Piece[];
  readonly #ours: Changes;
  readonly #theirs: Changes;
  readonly #versionsOf: Map<Part, TaskVersions>;
  readonly #additions: Additions;
  readonly #merged: (PieceVersions | LineClash)[] = [];
  readonly #newTasks = new Set<TaskVersions>();

  constructor([base, ours, theirs]: Sides<Part>, versionsOf: Map<Part, TaskVersions>) {
    this.#base = base.pieces;
    this.#versionsOf = versionsOf;
    const identityOf = identityBy(versionsOf);
    this.#additions = new Additions(ours, theirs, identityOf);
    this.#ours = changesOf(base.pieces, ours.pieces, identityOf);
    this.#theirs = changesOf(base.pieces, theirs.pieces, identityOf);
    carryWithMovedSections(base.pieces, this.#ours, this.#theirs, identityOf);
    carryWithMovedSections(base.pieces, this.#theirs, this.#ours, identityOf);
  }

  merge(): (PieceVersions | LineClash)[] {
    const ours = hunksByStart(this.#ours.hunks);
    const theirs = hunksByStart(this.#theirs.hunks);
    for (let at = 0; at <= this.#base.length; at++) {
      this.#addHunks(ours.insertions.get(at), theirs.insertions.get(at));
      this.#addHunks(ours.replacements.get(at), theirs.replacements.get(at));
      const piece = this.#base[at];
      if (piece) this.#addIfInPlace(piece);
    }
    return this.#merged;
  }

  #addIfInPlace(piece: Piece): void {
    const keptByUs = this.#ours.kept.get(piece);
    const keptByThem = this.#theirs.kept.get(piece);
    if (isLine(piece)) {
      if (keptByUs && keptByThem) this.#merged.push([piece, keptByUs, keptByThem]);
      return;
    }
    const versions = this.#versionsOf.get(piece) as TaskVersions;
    const [, ours, theirs] = versions;
    const isMoved = (ours && !keptByUs) || (theirs && !keptByThem);
    if (!isMoved) this.#merged.push(versions);
  }

  /** Adds what the sides put in one place, unless it clashes with another change to those lines. */
  #addHunks(ours: Hunk | undefined, theirs: Hunk | undefined): void {
    let ourPieces = ours?.added ?? [];
    let theirPieces = theirs?.added ?? [];
    const rivals = ours ? this.#theirs.hunks.filter((hunk) => clashes(ours, hunk)) : [];
    if (ours && rivals.length > 0) {
      this.#merged.push({
        ours: this.#linesAfter([ours], rivals),
        theirs: this.#linesAfter(rivals, [ours]),
      });
      ourPieces = ourPieces.filter(isPart);
    }
    if (theirs && this.#ours.hunks.some((hunk) => clashes(hunk, theirs)))
      theirPieces = theirPieces.filter(isPart);
    for (const added of this.#additions.combine(ourPieces, theirPieces)) {
      if (Array.isArray(added)) this.#add(...added);
      else this.#merged.push(added);
    }
  }

  /** The lines that one side's hunks leave in the range which they and their rivals cover. */
  #linesAfter(hunks: Hunk[], rivals: Hunk[]): Piece[] {
    const all = [...hunks, ...rivals];
    let pieces: Piece[] = [];
    let at = Math.min(...all.map(({ from }) => from));
    for (const { from, to, added } of hunks) {
      pieces = pieces.concat(this.#base.slice(at, from), added);
      at = to;
    }
    const end = Math.max(...all.map(({ to }) => to));
    return pieces.concat(this.#base.slice(at, end)).filter(isLine);
  }

  #add(ours: Piece | undefined, theirs: Piece | undefined): void {
    const piece = (ours ?? theirs) as Piece;
    if (isLine(piece)) {
      this.#merged.push([undefined, ours, theirs]);
      return;
    }
    // Both sides may have added one task, each in another place.
    const versions = this.#versionsOf.get(piece) as TaskVersions;
    if (this.#newTasks.has(versions)) return;
    const [inBase] = versions;
    if (!inBase) this.#newTasks.add(versions);
    this.#merged.push(versions);
  }
}

function hunksByStart(hunks: Hunk[]) {
  const insertions = new Map<number, Hunk>();
  const replacements = new Map<number, Hunk>();
  for (const hunk of hunks)
    (hunk.from === hunk.to ? insertions : replacements).set(hunk.from, hunk);
  return { insertions, replacements };
}

/** Whether both change the same lines, or one writes among lines that the other removes. */
function clashes(ours: Hunk, theirs: Hunk): boolean {
  if (ours.to <= theirs.from || theirs.to <= ours.from) return false;
  if (!changesLines(ours) || !changesLines(theirs)) return false;
  return textOf(ours.added.filter(isLine)) !== textOf(theirs.added.filter(isLine));
}

function changesLines({ from, to, added }: Hunk): boolean {
  return from < to || added.some(isLine);
}
