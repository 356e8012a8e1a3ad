// How alike two titles are, for telling a rewritten item from a different one.

/** A title's start says what it is about, and a bound keeps comparisons cheap. */
const LONGEST_TITLE = 300;
/** Words count as the same if they start alike, as "optimize" and "optimization" do. */
const STEM_LENGTH = 6;
/** Chinese and Japanese have no spaces, so each Han character counts as a word. */
const WORD = /\p{Script=Han}|(?:(?!\p{Script=Han})[\p{L}\p{M}\p{N}])+/gu;
/** Unrelated tasks share these: "Add a test" is no rewording of "Add a logo". */
const COMMON_WORDS = new Set(
  `a all an and as at be by for from in is it not of on or that the this to via when with
  add build create fix implement make set support up update use write`.split(/\s+/),
);

const BOLD_LABEL = /^\*\*(?<label>[^*]+)\*\*/;
/** Such as `map-12:`. A checklist takes only a label in capitals as an id. */
const NUMBERED_LABEL =
  /^[*_`[]*(?<label>[a-z]+(?:[-_.][a-z]+)*[-_.]?\d+(?:[.-]\d+)*[a-z]?)[*_`]*[\]:]/i;
/** What stands before a remark, as in "Export to CSV (12 tests)" or "Export to CSV — done". */
const HEADLINE = /^(?<label>.+?) (?:\(|[-\u2013\u2014] )/;

/** The words that tell what a title is about. */
export function keywordsOf(title: string): Set<string> {
  const words = title.slice(0, LONGEST_TITLE).toLowerCase().match(WORD) ?? [];
  const telling = words.filter((word) => !COMMON_WORDS.has(word));
  return new Set(telling.map((word) => word.replace(/s$/, "").slice(0, STEM_LENGTH)));
}

export function countShared(some: ReadonlySet<string>, others: ReadonlySet<string>): number {
  let count = 0;
  for (const word of some) if (others.has(word)) count++;
  return count;
}

/** The name that a title starts with, in lower case. */
export function labelOf(title: string): string | undefined {
  const start = title.slice(0, LONGEST_TITLE);
  const found = NUMBERED_LABEL.exec(start) ?? BOLD_LABEL.exec(start) ?? HEADLINE.exec(start);
  return found?.groups?.label?.toLowerCase().replace(/[.:]$/, "");
}
