import type { Plan } from "../checker/model/plan.ts";
import { STATUS_WORDS } from "../checker/model/state.ts";
import type { Goal } from "../store/baseline-types.ts";

// Text that may be open work can be settled by making it a task, or by making it say that it is done.
// Both keep its other words. Deleting it does not.

const STATUS = new RegExp(` (?:${Object.values(STATUS_WORDS).flat().join("|")}|x)(?= )`, "g");

/** The words of a text, less those for a status, with a space before and after each. */
function wordsIn(text: string): string {
  return ` ${text.toLowerCase()} `.replace(/[^\p{L}\p{N}]+/gu, " ").replace(STATUS, "");
}

function countIn(words: string, line: string): number {
  const sought = wordsIn(line).trim();
  return sought === "" ? 0 : words.split(sought).length - 1;
}

export function doubtedIn({ doubted }: Plan): Goal["doubted"] {
  if (!doubted?.lines.length) return undefined;
  const words = wordsIn(doubted.text);
  return [...new Set(doubted.lines)].map((line) => ({ line, count: countIn(words, line) }));
}

/** The lines that were in doubt, and whose words a text now has less often. */
export function deletedFrom({ doubted }: Goal, text: string): string[] {
  if (!doubted) return [];
  const words = wordsIn(text);
  return doubted.filter(({ line, count }) => countIn(words, line) < count).map(({ line }) => line);
}
