import type { IdentityOf } from "./changes.ts";
import { countEach } from "./counts.ts";
import { isLine, isPart, ownLinesOf, type Part, type Piece, textOf } from "./parts.ts";

/** A piece that one side has added, or both. */
type Added = [ours: Piece | undefined, theirs: Piece | undefined];

/** What each side has in a place where both changed the text. */
export interface LineClash {
  ours: Piece[];
  theirs: Piece[];
}

/** Orders what the two sides add in one place of a part. */
export class Additions {
  readonly #identityOf: IdentityOf;
  readonly #lineCounts: Map<string, number>[];

  constructor(ours: Part, theirs: Part, identityOf: IdentityOf) {
    this.#identityOf = identityOf;
    this.#lineCounts = [ours, theirs].map((side) => countEach(ownLinesOf(side)));
  }

  /** Tasks go before the other side's text, which may open a section or speak of what follows. */
  combine(ourPieces: Piece[], theirPieces: Piece[]): (Added | LineClash)[] {
    const isOnlyOurs = this.#isTaskMissingFrom(theirPieces);
    const isOnlyTheirs = this.#isTaskMissingFrom(ourPieces);
    if (this.#areOwnTasks(ourPieces, isOnlyOurs) && this.#areOwnTasks(theirPieces, isOnlyTheirs))
      return inTurn(ourPieces, theirPieces);

    const ours = [...ourPieces];
    const theirs = [...theirPieces];
    const added: Added[] = [];
    while (ours[0] && theirs[0]) {
      if (isOnlyOurs(ours[0])) {
        added.push([ours.shift(), undefined]);
      } else if (isOnlyTheirs(theirs[0])) {
        added.push([undefined, theirs.shift()]);
      } else {
        const shared = this.#sharedStart(ours, theirs);
        if (shared === 0) break;
        added.push(...ours.splice(0, shared).map((piece): Added => [piece, theirs.shift()]));
      }
    }
    if (this.#mayBeOneText(ours, theirs)) return [...added, { ours, theirs }];
    return [...added, ...inTurn(ours, theirs)];
  }

  #isTaskMissingFrom(others: Piece[]): (piece: Piece) => boolean {
    const identities = new Set(others.map(this.#identityOf));
    return (piece) => isPart(piece) && !identities.has(this.#identityOf(piece));
  }

  /** Whether these are tasks of one side alone, with no text but what goes with any task. */
  #areOwnTasks(pieces: Piece[], isOwnTask: (piece: Piece) => boolean): boolean {
    const goesWithTask = (piece: Piece) => this.#isRepeatedLine(piece) && !piece.headingLevel;
    return pieces.some(isPart) && pieces.every((piece) => isOwnTask(piece) || goesWithTask(piece));
  }

  /** A rule or a standard sentence. That both sides add one does not make it the same addition. */
  #isRepeatedLine(piece: Piece): boolean {
    return isLine(piece) && this.#lineCounts.every((counts) => (counts.get(piece.text) ?? 0) > 1);
  }

  /** How many pieces both start with: one task, or all the lines up to the next task. */
  #sharedStart(ours: Piece[], theirs: Piece[]): number {
    const [ourFirst, theirFirst] = [ours[0] as Piece, theirs[0] as Piece];
    if (this.#identityOf(ourFirst) !== this.#identityOf(theirFirst)) return 0;
    if (isPart(ourFirst)) return 1;
    const lines = leadingLinesOf(ours);
    return textOf(lines) === textOf(leadingLinesOf(theirs)) ? lines.length : 0;
  }

  /** Two texts without tasks may be two wordings of one thing, and so may two that share words. */
  #mayBeOneText(ours: Piece[], theirs: Piece[]): boolean {
    if (ours.length === 0 || theirs.length === 0) return false;
    if (!ours.some(isPart) && !theirs.some(isPart)) return true;
    const ourLines = new Set(ours.filter(isLine).map(({ text }) => text));
    return theirs.some(
      (piece) =>
        ourLines.has(piece.text) && /\p{L}/u.test(piece.text) && !this.#isRepeatedLine(piece),
    );
  }
}

function inTurn(ours: Piece[], theirs: Piece[]): Added[] {
  const byUs = ours.map((piece): Added => [piece, undefined]);
  const byThem = theirs.map((piece): Added => [undefined, piece]);
  return belongsBefore(theirs, ours) ? [...byThem, ...byUs] : [...byUs, ...byThem];
}

/** The higher heading goes last, so that it does not take in the other side's tasks. */
function belongsBefore(pieces: Piece[], others: Piece[]): boolean {
  const level = highestHeadingOf(pieces);
  const otherLevel = highestHeadingOf(others);
  if (level !== otherLevel) return level > otherLevel;
  return pieces.at(-1)?.kind === "part" && others.at(-1)?.kind === "line";
}

function highestHeadingOf(pieces: Piece[]): number {
  const levels = new Set(pieces.map(({ headingLevel }) => headingLevel ?? Infinity));
  return Math.min(...levels);
}

function leadingLinesOf(pieces: Piece[]): Piece[] {
  const firstTask = pieces.findIndex(isPart);
  return firstTask < 0 ? pieces : pieces.slice(0, firstTask);
}
