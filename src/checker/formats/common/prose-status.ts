import { isClosed, STATES, type State } from "../../model/state.ts";
import type { Span } from "../../syntax/fault.ts";
import { restOfLine } from "../../syntax/source.ts";

/**
 * A status as people write it in Markdown: a sign, words, or both. The spans are offsets into the
 * text it was found in.
 */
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
/**
 * Titles end in these too, as in "Phase 5: Review", so they mark a heading only in square brackets
 * or in capitals.
 */
const ALSO_TITLES =
  /^(?:open|backlog|review|started|waiting|partial|failing|passing|passed|merged|fixed|doing)$/i;

/** After these, a status word is part of a sentence, as in "Mark orders as DONE". */
const LEADS_ON = /\b(?:as|is|are|be|to|not|when|if|of|the|an?|all|every|each)$/i;
/**
 * What takes back a "done", or says that some work is open: "Done, except the tests", "Phase 2 in
 * progress".
 */
const RESERVATION =
  /\bexcept\b|\bbut not\b|(?<!\b(?:no|0|zero|none|nothing|was|were)\s+(?:\w+\s+)?)\b(?:in progress|not started|pending|remaining|partial(?:ly)?)\b|^\W*\(\d\d?%/i;

/** Any emoji may stand before the words, but only some say a state alone. */
export const SIGN =
  "(?:[\\u2300-\\u23ff\\u2600-\\u27bf\\u2b00-\\u2bff]|[\\ud83c-\\ud83e][\\udc00-\\udfff])\\ufe0f?";
/** A group for each state, under the state's name. */
const STATE_GROUPS = STATES.map(
  (state) => `(?<${state}>${PHRASES[state].replaceAll(" ", "[\\s_-]+")})`,
);
const WORDS = `(?:${STATE_GROUPS.join("|")})(?!-?[a-z\\d])`;
const STATUS = new RegExp(
  `^(?<lead>[\\s*_\`"'[(]*)(?:(?<sign>${SIGN})[\\s*_\`]*)?(?:${WORDS})?`,
  "i",
);
const CANDIDATE = new RegExp(`(?:${SIGN}[\\s*_\`]*|(?<![a-z\\d]|[a-z\\d]-))${WORDS}|${SIGN}`, "gi");
const AT_THE_END = new RegExp(
  `^[\\s*_\`]*(?![\\s*_\`])(?:${SIGN}\\s*(?!\\s))?(?:\\([^()]*\\))?[\\s*_]*(?:<!--.*)?$`,
);

/** The status that a text starts with, from an offset on. */
export function statusAt(text: string, from = 0, to = text.length): ProseStatus | undefined {
  const found = STATUS.exec(text.slice(from, Math.min(to, from + 100)));
  if (!found?.groups) return undefined;
  const { groups } = found;
  const { lead = "", sign: signText = "" } = groups;
  const signStart = from + lead.length;
  const sign = signText ? { start: signStart, end: signStart + signText.length } : undefined;

  const byWords = STATES.find((state) => groups[state]);
  if (byWords) {
    const end = from + found[0].length;
    const words = { start: end - (groups[byWords] ?? "").length, end };
    return { state: byWords, sign, words, end };
  }
  const bySign = STATES.find((state) =>
    SIGNS_BY_STATE[state].some((known) => signText.startsWith(known)),
  );
  return bySign && sign && { state: bySign, sign, words: undefined, end: sign.end };
}

/**
 * Whether what follows a status is at most a remark on it, and not the rest of a title such as
 * "Pending orders".
 */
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

/**
 * The status that marks a heading. A sign without words counts only where `isTitled` says that the
 * heading names work.
 */
export function markerOf(heading: string, isTitled: boolean): Marker | undefined {
  let worded: Marker | undefined;
  let signOnly: Marker | undefined;
  for (const { index } of heading.slice(0, 2000).matchAll(CANDIDATE)) {
    const candidate = candidateAt(heading, index);
    if (!candidate) continue;
    if (!candidate.status.words) {
      signOnly ??= signMarker(candidate);
      continue;
    }
    const bracketed = bracketedMarker(candidate);
    if (bracketed) return bracketed;
    worded ??= wordMarker(candidate);
  }
  return worded ?? (isTitled ? signOnly : undefined);
}

/** A status somewhere in a heading, which may be its marker. */
interface Candidate {
  heading: string;
  index: number;
  status: ProseStatus;
  /** The text on each side, less the emphasis around the status. */
  before: string;
  after: string;
  /** `before` less a dash, bar or colon at its end. */
  unseparated: string;
  isLast: boolean;
}

function candidateAt(heading: string, index: number): Candidate | undefined {
  const status = statusAt(heading, index);
  if (!status) return undefined;
  const before = heading.slice(0, index).replace(/(?<![\s*_`])[\s*_`]+$/, "");
  const after = heading.slice(status.end).replace(/^[*_`]+/, "");
  const unseparated = before.replace(/(?:\s[-|\u00b7]|(?<!\s)\s*[:\u2013\u2014])$/, "");
  const isLast = before !== "" && AT_THE_END.test(after);
  return { heading, index, status, before, after, unseparated, isLast };
}

/** `left` and `right` are what is left of the heading on each side. */
function markerWith(status: ProseStatus, left: string, right: string): Marker {
  return { ...status, isPrefix: false, title: `${left} ${right}`.replace(/\s+/g, " ").trim() };
}

/** As in "✅ Phase 1" or "Phase 1 - ✅". */
function signMarker({ status, before, after, unseparated, isLast }: Candidate): Marker | undefined {
  if (isLast) return markerWith(status, unseparated, after);
  return /[A-Za-z]$/.test(before) ? undefined : markerWith(status, before, after);
}

/** As in "Writer [Done]". This overrules any other marker. */
function bracketedMarker({ status, before, after }: Candidate): Marker | undefined {
  const isInBrackets = /(?<!\\)\[$/.test(before) && /^[^\]]*\](?!\()/.test(after);
  if (!isInBrackets || !isRemark(after)) return undefined;
  return markerWith(status, before.slice(0, -1), after.replace(/^[^\]]*\][*_`]*:?/, ""));
}

/** As in "Writer (done)", "Writer - done", "Writer DONE" or "Done: Writer". */
function wordMarker(candidate: Candidate): Marker | undefined {
  const { heading, index, status, before, after, unseparated, isLast } = candidate;
  const words = heading.slice(status.words?.start, status.end);
  const isShouted = words === words.toUpperCase() && heading !== heading.toUpperCase();
  if (ALSO_TITLES.test(words) && !isShouted) return undefined;
  if (before.endsWith("(") && after.includes(")") && isRemark(after))
    return markerWith(status, before.slice(0, -1), after.replace(/^[^)]*\)/, ""));
  // In small letters and backticks, a word is a name in the code.
  const isEmphasised = /\s(?:\*\*|_|`(?=[A-Z])).$/.test(heading.slice(0, index + 1));
  const isSetOff = unseparated !== before || status.sign || isEmphasised;
  if (isLast && isSetOff) return markerWith(status, unseparated, "");
  if (isLast && isShouted && !LEADS_ON.test(before))
    return { ...markerWith(status, before, ""), isBare: true };
  if (before === "" && /^(?::|\s[-\u2013\u2014])[*_]*\s/.test(after))
    return { ...markerWith(status, "", after.replace(/^\s*\S+/, "")), isPrefix: true };
  return undefined;
}

export const STATUS_LABEL =
  "(?:(?:current|overall|implementation|task|phase|stage|story|project|plan)\\s+)?status";
const STATUS_LINE = new RegExp(
  `(?:^[ \\t>]*(?:[-+*] +|#{1,6} +)?(?:${SIGN} *)?|[ \\t][|·•][ \\t]+)[*_]{0,2}${STATUS_LABEL}[*_]{0,2}[ \\t]*[:：](?:[*_]{1,2}(?=\\s))?[ \\t]*(?=\\S)`,
  "gim",
);
export const STATUS_TITLE = new RegExp(`^[\\s*_]*(?:${SIGN}\\s*)?${STATUS_LABEL}[\\s*_:]*$`, "i");

/** The value of each `Status:` line in a block. */
export function statusLinesIn(text: string, { start, end }: Span): Span[] {
  return [...text.slice(start, end).matchAll(STATUS_LINE)].map((label) =>
    restOfLine(text, start + label.index + label[0].length),
  );
}

/**
 * The status in the value of a `Status:` line. A list of the statuses that there are says none. One
 * with a reservation is in progress, and has neither a sign nor words.
 */
export function statusIn(text: string, { start, end }: Span): ProseStatus | undefined {
  const status = statusAt(text, start, end);
  const rest = text.slice(status?.end ?? start, Math.min(end, start + 500));
  if (isListOfStatuses(status, rest)) return undefined;
  if (!status || isClosed(status.state)) {
    return RESERVATION.test(rest)
      ? { state: "in_progress", sign: undefined, words: undefined, end }
      : status;
  }
  // As in "Review the design" or "Review completed".
  const mayBeOtherWord =
    status.words && ALSO_TITLES.test(text.slice(status.words.start, status.end));
  const goesOn = !isRemark(rest) || /\b(?:completed?|done|finished)\b/i.test(rest);
  return mayBeOtherWord && goesOn ? undefined : status;
}

/**
 * Whether a value is a template's "todo | doing | done". `rest` is what follows its first status,
 * if it starts with one.
 */
function isListOfStatuses(status: ProseStatus | undefined, rest: string): boolean {
  if (!status && /^\W*\w+(?:[^\w|/,]*[|/,]\W*\w+)+\W*$/.test(rest)) return true;
  const [gap = "", second = "", ...more] = rest.split(/[|/,\u2192]|->|\bor\b/);
  if (!/^[\s*_`"'\]]*$/.test(gap) || rest.includes(":")) return false;
  return more.length > 0 || statusAt(second) !== undefined || /^\W*closed\b/i.test(second);
}
