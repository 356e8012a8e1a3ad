import type { Dialect } from "../../formats/common/dialect.ts";
import { fieldsOf } from "../../formats/common/task-fields.ts";
import type { Task } from "../../model/plan.ts";
import type { State } from "../../model/state.ts";
import { normalWord, stateOfWord } from "../../model/state.ts";

/** These read as a state but say more than it, so they are never written in its place. */
const NARROW_WORDS = new Set(["review", "deferred", "ready for qa", "partial", "backlog"]);
/** Where a file uses one word of a pair, its partner is written. */
const PAIRS: Readonly<Record<string, string>> = {
  failing: "passing",
  passing: "failing",
  wait: "progress",
  progress: "wait",
};

/**
 * The word for a state in a file that uses the words `used`, in their case and with their
 * separator.
 */
export function wordFor(state: State, dialect: Dialect, used: Iterable<unknown>): string {
  const words = [...new Set(used)].filter(
    (word): word is string => typeof word === "string" && !!stateOfWord(word),
  );
  const present = words.filter(
    (word) => stateOfWord(word) === state && !NARROW_WORDS.has(normalWord(word)),
  );
  const reused = present.find((word) => dialect[state].includes(word)) ?? present[0];
  if (reused) return reused.trim();

  const paired = words
    .map((word) => PAIRS[normalWord(word)])
    .find((word) => word && stateOfWord(word) === state);
  let word = paired ?? (dialect[state][0] as string);
  const separator = words.map((each) => /[-_ ]/.exec(each.trim())?.[0]).find(Boolean);
  if (separator) word = word.replace(/[-_]/, separator);
  if (words.length === 0) return word;
  if (words.every((each) => each === each.toUpperCase())) return word.toUpperCase();
  return words.every((each) => /^[A-Z]/.test(each))
    ? word.replace(/\b[a-z]/g, (first) => first.toUpperCase())
    : word;
}

export function statusWordsOf(tasks: readonly Task[]): unknown[] {
  return tasks.map((task) => fieldsOf(task).values.status);
}
