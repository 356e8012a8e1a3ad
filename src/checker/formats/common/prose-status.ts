import { isClosed, STATES, type State } from "../../model/state.ts";
import type { Span } from "../../syntax/fault.ts";
import { restOfLine } from "../../syntax/source.ts";

/** A status as people write it in Markdown: a sign, words, or both. The spans are offsets into the text it was found in. */
export interface ProseStatus {
  state: State;
  sign: Span | undefined;
  words: Span | undefined;
  end: number;
}

const PHRASES: Readonly<Record<State, string>> = {
  todo: "not (?:yet )?(?:started|done|implemented|completed?|finished|shipped|resolved|fixed|merged)|to be (?:done|implemented)|to do|todo|pending|planned|open|backlog|incomplete|failing|ready for dev(?:elopment)?",
  in_progress:
    "in progress|in development|wip|doing|started|underway|(?:partially|partly|mostly|almost|nearly|half|\\d\\d?%) (?:done|completed?|finished|implemented)|partial",
  blocked:
    "blocked|waiting|on hold|deferred|(?:(?:in|under|needs|awaiting|ready for) )?review|ready for qa",
  done: "done|completed?|finished|passed|passing|implemented|shipped|resolved|fixed|merged",
  cancelled: "cancell?ed|skipped|dropped|rejected|superseded|not needed|won't (?:do|fix)",
};
export const SIGNS_BY_STATE: Readonly<Record<State, readonly string[]>> = {
  todo: ["⬜", "🔲", "☐", "⏳"],
  in_progress: ["🔄", "🚧"],
  blocked: ["⛔", "🚫", "❌"],
  done: ["✅", "✓", "✔", "☑"],
  cancelled: [],
};
/** Titles end in these too, as in "Phase 5: Review", so they mark a heading only in square brackets or in capitals. */
const ALSO_TITLES =
  /^(?:open|backlog|review|started|waiting|partial|failing|passing|passed|merged|fixed|doing)$/i;

/** After these, a status word is part of a sentence, as in "Mark orders as DONE". */
const LEADS_ON = /\b(?:as|is|are|be|to|not|when|if|of|the|an?|all|every|each)$/i;
/** What takes back a "done", or says that some work is open: "Done, except the tests", "Phase 2 in progress". */
const RESERVATION =
  /\bexcept\b|\bbut not\b|(?<!\b(?:no|0|zero|none|nothing|was|were)\s+(?:\w+\s+)?)\b(?:in progress|not started|pending|remaining|partial(?:ly)?)\b|^\W*\(\d\d?%/i;

/** Any emoji may stand before the words, but only some say a state alone. */
const SIGN =
  "(?:[\\u2300-\\u23ff\\u2600-\\u27bf\\u2b00-\\u2bff]|[\\ud83c-\\ud83e][\\udc00-\\udfff])\\ufe0f?";
const WORDS = `(?:${STATES.map((state) => `(${PHRASES[state].replaceAll(" ", "[\\s_-]+")})`).join("|")})(?![a-z\\d]|-[a-z])`;
const STATUS = new RegExp(`^([\\s*_\`"'[(]*)(?:(${SIGN})[\\s*_\`]*)?(?:${WORDS})?`, "i");
const CANDIDATE = new RegExp(`(?:${SIGN}[\\s*_\`]*|(?<![a-z\\d]|[a-z\\d]-))${WORDS}|${SIGN}`, "gi");
const AT_THE_END = new RegExp(`^[\\s*_\`]*(?:${SIGN}\\s*)?(?:\\([^()]*\\))?[\\s*_]*(?:<!--.*)?$`);

/** The status that a text starts with, from an offset on. */
export function statusAt(text: string, from = 0, to = text.length): ProseStatus | undefined {
  const [whole = "", lead = "", sign, ...phrases] =
    STATUS.exec(text.slice(from, Math.min(to, from + 100))) ?? [];
  const nth = phrases.findIndex(Boolean);
  const state =
    STATES[nth] ??
    STATES.find((each) => SIGNS_BY_STATE[each].some((known) => sign?.startsWith(known)));
  if (!state) return undefined;
  const signSpan = sign
    ? { start: from + lead.length, end: from + lead.length + sign.length }
    : undefined;
  const words =
    nth < 0
      ? undefined
      : { start: from + whole.length - (phrases[nth] as string).length, end: from + whole.length };
  return { state, sign: signSpan, words, end: (words ?? (signSpan as Span)).end };
}

/** Whether what follows a status is at most a remark on it, and not the rest of a title such as "Pending orders". */
export function isRemark(rest: string): boolean {
  return /^[\s*_`"']*(?:$|[^\sA-Za-z*_`"']|(?:by|on|until|for|since|review|approval)\b)/i.test(
    rest,
  );
}

export interface Marker extends ProseStatus {
  /** The heading without the marker. */
  title: string;
  /** Whether it opens the heading, as in "TODO: Writer". */
  isPrefix: boolean;
  /** Whether only its capitals set it off, so that it may be a word of the title. */
  isBare?: boolean;
}

/** The status that marks a heading. A sign without words counts only where `isTitled` says that the heading names work. */
export function markerOf(heading: string, isTitled: boolean): Marker | undefined {
  let worded: Marker | undefined;
  let signOnly: Marker | undefined;
  for (const { index } of heading.slice(0, 2000).matchAll(CANDIDATE)) {
    const status = statusAt(heading, index);
    if (!status) continue;
    const before = heading.slice(0, index).replace(/[\s*_`]+$/, "");
    const after = heading.slice(status.end).replace(/^[*_`]+/, "");
    const without = (left: string, right: string, isPrefix = false) => ({
      ...status,
      isPrefix,
      title: `${left} ${right}`.replace(/\s+/g, " ").trim(),
    });
    const unseparated = before.replace(/(?:\s[-|\u00b7]|\s*[:\u2013\u2014])$/, "");
    const isLast = before !== "" && AT_THE_END.test(after);
    if (!status.words) {
      if (isTitled && (isLast || !/[A-Za-z]$/.test(before)))
        signOnly ??= without(isLast ? unseparated : before, after);
      continue;
    }
    const words = heading.slice(status.words.start, status.end);
    const isShouted = words === words.toUpperCase() && heading !== heading.toUpperCase();
    if (/(?<!\\)\[$/.test(before) && /^[^\]]*\](?!\()/.test(after) && isRemark(after))
      return without(before.slice(0, -1), after.replace(/^[^\]]*\][*_`]*:?/, ""));
    if (ALSO_TITLES.test(words) && !isShouted) continue;
    if (before.endsWith("(") && after.includes(")") && isRemark(after))
      worded ??= without(before.slice(0, -1), after.replace(/^[^)]*\)/, ""));
    const isSetOff =
      unseparated !== before || status.sign || /\s(?:\*\*|_|`)$/.test(heading.slice(0, index));
    if (isLast && isSetOff) worded ??= without(unseparated, "");
    if (isLast && isShouted && !LEADS_ON.test(before))
      worded ??= { ...without(before, ""), isBare: true };
    if (before === "" && /^(?::|\s[-\u2013\u2014])[*_]*\s/.test(after))
      worded ??= without("", after.replace(/^\s*\S+/, ""), true);
  }
  return worded ?? signOnly;
}

const LABEL =
  "(?:(?:current|overall|implementation|task|phase|stage|story|project|plan)\\s+)?status";
const STATUS_LINE = new RegExp(
  `(?:^[ \\t>]*(?:[-+*] +|#{1,6} +)?(?:${SIGN} *)?|[ \\t][|·•][ \\t]+)[*_]{0,2}${LABEL}[*_]{0,2}[ \\t]*[:：](?:[*_]{1,2}(?=\\s))?[ \\t]*(?=\\S)`,
  "gim",
);
export const STATUS_TITLE = new RegExp(`^[\\s*_]*(?:${SIGN}\\s*)?${LABEL}[\\s*_:]*$`, "i");

/** The value of each `Status:` line in a block. */
export function statusLinesIn(text: string, { start, end }: Span): Span[] {
  return [...text.slice(start, end).matchAll(STATUS_LINE)].map(({ index, 0: lead }) =>
    restOfLine(text, start + index + lead.length),
  );
}

/**
 * The status in the value of a `Status:` line. A list of the statuses that there are says none. One with a reservation
 * is in progress, and has neither a sign nor words.
 */
export function statusIn(text: string, { start, end }: Span): ProseStatus | undefined {
  const status = statusAt(text, start, end);
  const rest = text.slice(status?.end ?? start, Math.min(end, start + 500));
  const [first = "", ...others] = rest.split(/[|/,\u2192]|->|\bor\b/);
  const isList =
    /^[\s*_`"'\]]*$/.test(first) &&
    !rest.includes(":") &&
    (others.length > 1 || statusAt(others[0] ?? "") || /^\W*closed\b/i.test(others[0] ?? ""));
  if (isList || (!status && /^\W*\w+\W*(?:[|/,]\W*\w+\W*)+$/.test(rest))) return undefined;
  if (!status || isClosed(status.state))
    return RESERVATION.test(rest)
      ? { state: "in_progress", sign: undefined, words: undefined, end }
      : status;
  const isWeak = status.words && ALSO_TITLES.test(text.slice(status.words.start, status.end));
  return isWeak && (!isRemark(rest) || /\b(?:completed?|done|finished)\b/i.test(rest))
    ? undefined
    : status;
}
