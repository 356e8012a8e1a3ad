import { usage } from "./errors.ts";
import { listOf, quote } from "./words.ts";

const plain = (word: string) => word.toLowerCase().replace(/[-_\s]/g, "");
const unpadded = (word: string) => word.replace(/(?<!\d)0+(?=\d)/g, "");

/** The candidate that `word` is most likely a slip for. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  if (word.length > 80) return undefined;
  const typed = plain(word);
  const typedUnpadded = unpadded(typed);
  let best: string | undefined;
  let bestDistance = slipsAllowedIn(typed) + 1;
  for (const candidate of candidates) {
    const other = plain(candidate);
    // As "T-1" for "T-01".
    if (bestDistance > 0 && other !== typed && unpadded(other) === typedUnpadded) return candidate;
    if (Math.abs(other.length - typed.length) >= bestDistance) continue;
    const distance = editDistance(typed, other);
    if (distance >= bestDistance) continue;
    best = candidate;
    bestDistance = distance;
  }
  return best;
}

/** A short word is too close to other words for any slip to be guessed. */
function slipsAllowedIn({ length }: string): number {
  if (length < 3) return 0;
  return length < 8 ? 1 : 2;
}

export function didYouMean(suggestion: string | undefined): string {
  return suggestion === undefined ? "" : ` Did you mean "${suggestion}"?`;
}

/** Insertions, deletions, replacements and swaps of neighbours. */
function editDistance(a: string, b: string): number {
  let before: number[] = [];
  let above = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      row[j] = Math.min(
        (above[j] as number) + 1,
        (row[j - 1] as number) + 1,
        (above[j - 1] as number) + (a[i - 1] === b[j - 1] ? 0 : 1),
        swapped ? (before[j - 2] as number) + 1 : Number.POSITIVE_INFINITY,
      );
    }
    [before, above] = [above, row];
  }
  return above[b.length] as number;
}

/**
 * The choice that a word names. Any other word is a wrong call, and the message lists the choices.
 */
export function choose<Name extends string>(
  noun: string,
  word: string,
  names: readonly Name[],
): Name {
  const name = names.find((each) => each === word);
  if (name) return name;
  const expected = listOf(names, "or", 30);
  throw usage(
    `The ${noun} ${quote(word)} is unknown. Expected ${expected}.${didYouMean(nearest(word, names))}`,
  );
}
