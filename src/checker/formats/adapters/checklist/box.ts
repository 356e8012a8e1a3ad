import { shortHash, slug } from "../../../base/words.ts";
import type { State } from "../../../model/state.ts";
import type { Span } from "../../../syntax/fault.ts";
import type { Block } from "../../../syntax/markdown-blocks.ts";
import { unescapeMarkdown } from "../../../syntax/markdown-text.ts";
import { lineEnd } from "../../../syntax/source.ts";

const MARKS: Readonly<Record<State, string>> = {
  todo: " ",
  in_progress: "-~/>",
  blocked: "!?",
  done: "xX✓✔✅",
  cancelled: "",
};
const STATE_BY_MARK = new Map(
  Object.entries(MARKS).flatMap(([state, marks]) =>
    [...marks].map((mark) => [mark, state as State]),
  ),
);

/** A capital or a digit in brackets is a tag such as `[P]`, and brackets before `(` are a link. */
const BOX =
  /\[(?<mark>[ \t\u00a0\u2000-\u200b\u202f\u3000]{0,3}|[ \t]?(?:[xX]|[\ud800-\udbff][\udc00-\udfff]|[^\sA-Z\d[\]])\ufe0f?[ \t]?)\](?!\(|:[ \t]*\S+[ \t]*$)/my;
/** A list item that starts with an open box, in text that was not scanned. */
export const OPEN_ITEM = /^[ \t>]*(?:(?:[-+*]|\d+[.)])[ \t]+){1,1000}\[[ \-~/>!?]?\](?!\()/m;
/** A label, perhaps emphasised, with punctuation inside or outside the emphasis. */
const ID =
  /^(?<opening>[*_`[]{0,3})(?<label>(?:[A-Z][A-Z\d]{0,11}[-_.]){0,3}[A-Z]{0,12}\d+(?:[.-]\d+){0,1000}[a-z]?)(?<inner>[.:)]?)[*_`\]]{0,3}(?<outer>[.:]?)/;
const LABEL = new RegExp(`${ID.source}(?:\\s+(?:[-–—]\\s+)?|$)`);
export const FORMER_LABEL = new RegExp(`${ID.source}(?:\\s+(?:-\\s+)?|$)`);

export interface Box extends Span {
  mark: string;
  /** Absent when the mark is unknown. */
  state: State | undefined;
}

/** The box that a list item starts with. */
export function boxOf(text: string, block: Block): Box | undefined {
  return block.kind === "item" && block.lead ? boxAt(text, block.lead.start) : undefined;
}

export function boxAt(text: string, start: number): Box | undefined {
  BOX.lastIndex = start;
  const mark = BOX.exec(text)?.groups?.mark;
  if (mark === undefined) return undefined;
  const state = STATE_BY_MARK.get(mark.length > 1 ? mark.replace("\ufe0f", "") : mark);
  return { start, end: BOX.lastIndex, mark, state };
}

/** The rest of a box's line. A star straight after the box marks an optional task. */
export function textAfter(text: string, { end }: Box): { line: string; isStarred: boolean } {
  const isStarred = /^\\?\*(?:\s|$)/.test(text.slice(end, end + 3));
  return {
    line: text.slice(isStarred ? text.indexOf("*", end) + 1 : end, lineEnd(text, end)).trim(),
    isStarred,
  };
}

/** A task's id and title from the first line of its text. */
export function idAndTitleOf(
  line: string,
  labelPattern = LABEL,
): { id: string; title: string; isLabelled: boolean } {
  const found = labelPattern.exec(line);
  const whole = found?.[0];
  const { opening = "", label, inner, outer } = found?.groups ?? {};
  // A bare number is a label only with a dot, as in `1.` or `1.2`.
  if (whole && label && (/\D/.test(label) || inner || outer)) {
    const stillOpen =
      opening.startsWith("**") && !whole.slice(opening.length).includes("**") ? "**" : "";
    // In "S3 upload" or "UTF-8 support", the label is a word of the title too.
    const isWord = whole.trim() === label && /^(?!T\d)[A-Z]+-?\d$/.test(label);
    const title = unescapeMarkdown(isWord ? line : stillOpen + line.slice(whole.length)) || label;
    return { id: label, title, isLabelled: true };
  }
  const words = slug(line, 5);
  const hash = shortHash(line.replace(/[ \t]+/g, " ")).slice(0, 4);
  return {
    id: words ? `${words}-${hash}` : hash,
    title: unescapeMarkdown(line),
    isLabelled: false,
  };
}
