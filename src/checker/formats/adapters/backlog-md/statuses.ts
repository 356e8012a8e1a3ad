import { type State, stateOfWord } from "../../../model/state.ts";

export const USUAL_STATUSES = ["To Do", "In Progress", "Done"];

const WAITING = /^(?:ready|planned|next|new)$/;
const ON_HOLD = /^(?:onhold|hold|paused|parked|postponed|icebox|someday|later|inreview)$/;
/** Before the finished column, a word such as Rejected may send work back, so it closes nothing. */
const DROPPED =
  /^(?:wont(?:do|fix)|not(?:planned|doing|needed)|dropped|abandoned|discarded|rejected|declined|obsolete|superseded|duplicate|invalid)$/;
const ARCHIVED = /^archived?$/;

/** Without case, spaces, punctuation and pictures, unless that leaves nothing. */
const plain = (word: string) => word.toLowerCase().replace(/[^\p{L}\p{M}\p{N}]/gu, "") || word;
const exact = (word: string) => word.toLowerCase().replace(/[\s_-]/g, "");

/** What a column's name says by itself. */
function usualState(status: string): State | undefined {
  const words = status.match(/[\p{L}\p{N}]+/gu) ?? [];
  return ON_HOLD.test(plain(status)) ? "blocked" : stateOfWord(words.join(" "));
}

/**
 * The place of the column in which work ends, or -1. That is the last one, but people add columns
 * such as Blocked and Cancelled at the end, and do not mean them as that.
 */
function finishedColumn(statuses: readonly string[]): number {
  const named = statuses.findLastIndex((status) => usualState(status) === "done");
  const last = statuses.findLastIndex((status) => {
    const state = usualState(status);
    if (state === "blocked" || state === "cancelled" || DROPPED.test(plain(status))) return false;
    return named < 0 || !ARCHIVED.test(plain(status));
  });
  const state = usualState(statuses[last] ?? "");
  return state === "todo" || state === "in_progress" ? named : last;
}

/** The state that each of a project's statuses stands for. */
export class Statuses {
  readonly words: readonly string[];
  readonly #stateByWord = new Map<string, State>();

  constructor(words: readonly string[]) {
    this.words = words;
    const finished = finishedColumn(words);
    for (const [nth, word] of words.entries()) {
      if (!this.#stateByWord.has(exact(word)))
        this.#stateByWord.set(exact(word), stateOfColumn(word, nth, finished));
    }
  }

  /** Nothing for a word that is not one of the project's statuses. */
  stateOf(word: string): State | undefined {
    return this.#stateByWord.get(exact(word));
  }
}

function stateOfColumn(status: string, nth: number, finished: number): State {
  if (nth === finished) return "done";
  if (nth === 0) return stateOfWord(status) === "blocked" ? "blocked" : "todo";
  if (WAITING.test(plain(status))) return "todo";
  if (nth > finished && DROPPED.test(plain(status))) return "cancelled";
  if (nth > finished && finished >= 0 && ARCHIVED.test(plain(status))) return "done";
  const usual = usualState(status);
  return usual === undefined || usual === "done" ? "in_progress" : usual;
}
