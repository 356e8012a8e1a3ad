import { quote } from "../../../base/words.ts";
import { stateOfWord } from "../../../model/state.ts";
import type { Block, Item } from "../../../syntax/markdown-blocks.ts";
import { lineEnd, restOfLine } from "../../../syntax/source.ts";
import type { Findings } from "../../common/findings.ts";
import { reportLeftOpen } from "../../common/markdown-rules.ts";
import { OPEN_ITEM } from "./box.ts";

/** Signs, digits and spaces: no letter, and nothing that quotes a box or starts a cell. */
const SIGNS = "[^A-Za-z\\u00c0-\\u1fff\\u3040-\\ud7ff\\n`|\"'(=[]";
/**
 * A line that is meant as an open task: before its box stand only signs, and perhaps a label. Wrapped
 * code such as "[]string" or "[];" is none.
 */
const STRAY_BOX = new RegExp(
  `^[ \\t>]*(?![ \\t>]|\\[\\][A-Za-z;,)}])${SIGNS}{0,20}(?:(?:[A-Z]{1,8}-?\\d|[a-z]{1,3}[.)]|(?:Task|Step|Phase|Stage) \\d)${SIGNS}{0,12})?(?<box>\\[[ ~/!?-]?\\]|[\\uff3b\\u3010]\\s?[\\uff3d\\u3011])(?![(=[])`,
  "gm",
);
/** A done task without a plain space after its marker. */
const SPOILT_ITEM = /^[ \t>]*[-+*](?:\u00a0 ?)?(?<box>\[[xX]\])(?!\()/gm;
/** An empty square or an hourglass, or a status in brackets. */
const WORD_BOX =
  /^(?:[\u2610\u2b1c\u23f3]|\ud83d\udd32|\[(?:todo|wip|doing|blocked|pending|in[ _-]progress)\](?![(:[]))/i;
/**
 * In the first line of a list item: a box that is escaped, half there or round, or that follows a
 * label or the text.
 */
const MISTYPED_BOX =
  /^(?:\\\[ ?\\?\]|\[ (?=[^\]]+$)|\] |\( \) )|(?<=^[^`[]{1,40}:[*_]* +)\[ \](?= +\w)|(?<=^[^`[:=]{1,200}\w +)\[ \] *$/;
const CUT_BOX = /^\[.?\s*$/;
const CELL_BOX = /\|[ \t]*(?:[-*][ \t]+)?(?<box>\[ \])(?!\()/g;

/**
 * Reports open boxes in a block that is no list item. `taken` is the offset of the last box that is
 * a task.
 */
export function reportLostBoxes(findings: Findings, block: Block, taken: number): void {
  if (block.kind === "fence" || (block.kind === "html" && block.html.closes)) {
    reportLeftOpen(findings, block, OPEN_ITEM);
    return;
  }
  const from = block.start === taken ? taken + "[ ]".length : block.start;
  const content = findings.source.text.slice(from, block.end);
  if (!/[[\u2610\u2b1c\u23f3\udd32\uff3b\u3010]/.test(content)) return;
  const passage = { block, from, content };
  if (block.kind === "paragraph" && from === block.start) reportWordBox(findings, passage);
  if (CUT_BOX.test(content) && findings.source.text.slice(block.end).trimStart() === "")
    findings.doubt(
      "stray-box",
      "The file ends inside a box, so it was cut off. Restore the rest.",
      block,
    );
  reportStrayBoxes(findings, passage);
  if (block.kind === "paragraph") reportIgnoredBoxes(findings, passage);
}

/** A block from an offset on, which lies after the box if the block opens with a task's. */
interface Passage {
  block: Block;
  from: number;
  content: string;
}

/** Each match of a pattern that ends in a group named `box`, with the text after it. */
function boxesIn({ from, content }: Passage, pattern: RegExp) {
  return [...content.matchAll(pattern)].map((found) => {
    const box = found.groups?.box ?? "";
    const end = found.index + found[0].length;
    const span = { start: from + end - box.length, end: from + end };
    return { box, span, isAtStart: found.index === 0, rest: content.slice(end) };
  });
}

function reportWordBox(findings: Findings, { from, content }: Passage): void {
  const word = WORD_BOX.exec(content)?.[0];
  if (!word) return;
  const isSign = !word.startsWith("[");
  if (isSign && isLegend("", content.slice(word.length).replace("\ufe0f", ""))) return;
  const message = `${quote(word)} is no box, so this is no task. Write it "- [ ] …".`;
  findings.doubt("stray-box", message, { start: from, end: from + word.length });
}

function reportStrayBoxes(findings: Findings, passage: Passage): void {
  const { block, from } = passage;
  const mend =
    block.kind === "html"
      ? "Put a blank line after the HTML tag above it."
      : 'Write it "- [ ] …", indented like its neighbours.';
  for (const { box, span, isAtStart, rest } of boxesIn(passage, STRAY_BOX)) {
    const isInTitle = isAtStart && from > block.start;
    if (isInTitle || isLegend(box, rest)) continue;
    if (block.kind === "code") {
      const message =
        "This box is indented so far that it is code, and no task. Indent it less if it is one.";
      findings.doubt("ignored-box", message, span);
    } else {
      const message = `This box does not start a list item, so it is no task. ${mend}`;
      findings.doubt("stray-box", message, span);
    }
  }
}

function reportIgnoredBoxes(findings: Findings, passage: Passage): void {
  for (const { span } of boxesIn(passage, SPOILT_ITEM)) {
    const message =
      "This is no list item, so its box is no task. Put one plain space after the marker.";
    findings.warn("ignored-box", message, span);
  }
  for (const { box, span, rest } of boxesIn(passage, CELL_BOX)) {
    if (isLegend(box, rest.replace(/^ *\|/, ""))) continue;
    const message = "A box in a table is no task. Move it to a list if it is one.";
    findings.doubt("ignored-box", message, span);
  }
}

/** Reports a list item that is no task, but was meant as an open one. */
export function reportMistypedBox(findings: Findings, { lead }: Item): void {
  const { text } = findings.source;
  const line = lead
    ? text.slice(lead.start, Math.min(lineEnd(text, lead.start), lead.start + 300))
    : "";
  const found = /[[\](]/.test(line) ? MISTYPED_BOX.exec(line) : null;
  if (
    !lead ||
    !found ||
    isLegend("[ ]", line.slice(found.index + found[0].length)) ||
    line.search(STRAY_BOX) === 0
  )
    return;
  if (found[0] === "[ " && text.slice(lead.start, lead.end).includes("]")) return;
  const span = {
    start: lead.start + found.index,
    end: lead.start + found.index + found[0].trimEnd().length,
  };
  findings.doubt(
    "stray-box",
    'This is no task, as it does not start with a plain box. Write it "- [ ] …".',
    span,
  );
}

/**
 * Where a fence never closes, the one that lacks its end may be an earlier one. Reports those that
 * hold an open item.
 */
export function reportShiftedFences(findings: Findings, blocks: readonly Block[]): void {
  const last = blocks.at(-1);
  if (last?.kind !== "fence" || last.closed) return;
  const { text } = findings.source;
  for (const block of blocks) {
    const hidden =
      block.kind === "fence" && block.closed
        ? OPEN_ITEM.exec(text.slice(block.start, block.end))
        : null;
    const message =
      "This is inside a fence, and the file's last fence never closes. Close the fence above this line.";
    if (hidden)
      findings.doubt("hidden-task", message, restOfLine(text, block.start + hidden.index));
  }
}

/** Whether what follows a box explains it, as in "[ ] = todo". In "[ ] Review #12" it is a task. */
function isLegend(box: string, rest: string): boolean {
  const found = /^[ *]*(?<sign>[=:\u2013\u2014-]?) *(?<words>[A-Za-z ]*)/.exec(rest.slice(0, 60));
  const whole = found?.[0] ?? "";
  const { sign, words = "" } = found?.groups ?? {};
  const state = stateOfWord(words);
  const isAlone = /^[*.]*(?:[ \t]*(?:\r?\n|$)|[,;|/\u00b7\u2022)]|\[.?\]|\([a-z ]+\))/.test(
    rest.slice(whole.length, whole.length + 60),
  );
  return sign === "=" || (isAlone && (box === "[ ]" ? state === "todo" : state !== undefined));
}
