import { stateOfWord } from "../../model/state.ts";
import { quote } from "../../model/words.ts";
import type { Block } from "../../syntax/markdown-blocks.ts";
import type { Findings } from "../common/findings.ts";
import { reportLeftOpen } from "../common/markdown-rules.ts";
import { OPEN_ITEM } from "./box.ts";

/** Signs, digits and spaces: no letter, and nothing that quotes a box or starts a cell. */
const SIGNS = "[^A-Za-z\\u00c0-\\u1fff\\u3040-\\ud7ff\\n`|\"'(=[]";
/** A line that is meant as an open task: before its box stand only signs, and perhaps a label. */
const STRAY_BOX = new RegExp(
  `^[ \\t>]*(?![ \\t>])${SIGNS}{0,20}(?:(?:[A-Z]{1,8}-?\\d|[a-z]{1,3}[.)])${SIGNS}{0,12})?(\\[[ ~/!?-]?\\])(?![(=[])`,
  "gm",
);
/** A done task without a plain space after its marker. */
const SPOILT_ITEM = /^[ \t>]*[-+*](?:\u00a0 ?)?(\[[xX]\])(?!\()/gm;
/** The ballot box character, or a status in brackets. */
const WORD_BOX = /^(?:\u2610|\[(?:todo|wip|doing|blocked|pending|in[ _-]progress)\](?![(:[]))/i;
const CUT_BOX = /^\[.?\s*$/;
const CELL_BOX = /\|[ \t]*(?:[-*][ \t]+)?(\[ \])(?!\()/g;

/** Reports open boxes in a block that is no list item. `taken` is the offset of the last box that is a task. */
export function reportLostBoxes(findings: Findings, block: Block, taken: number): void {
  if (block.kind === "fence" || (block.kind === "html" && block.html.closes)) {
    reportLeftOpen(findings, block, OPEN_ITEM);
    return;
  }
  const from = block.start === taken ? taken + 3 : block.start;
  const content = findings.source.text.slice(from, block.end);
  if (!/[[\u2610]/.test(content)) return;
  const word = block.kind === "paragraph" && from === block.start ? WORD_BOX.exec(content) : null;
  if (word) {
    const span = { start: from, end: from + word[0].length };
    findings.warn("stray-box", `${quote(word[0])} is no box, so this is no task. Write it "- [ ] …".`, span);
  }
  if (CUT_BOX.test(content) && findings.source.text.slice(block.end).trim() === "") {
    findings.warn("stray-box", "The file ends inside a box, so it was cut off.", block);
  }
  const spanOf = (found: RegExpExecArray) => ({
    start: from + found.index + found[0].length - (found[1] ?? "").length,
    end: from + found.index + found[0].length,
  });
  for (const found of content.matchAll(STRAY_BOX)) {
    if ((from > block.start && found.index === 0) || isLegend(content, found.index + found[0].length)) continue;
    if (block.kind === "code") {
      const message = "This box is indented so far that it is code, and no task. Indent it less if it is one.";
      findings.warn("ignored-box", message, spanOf(found));
    } else {
      const mend =
        block.kind === "html"
          ? "Put a blank line after the HTML tag above it."
          : 'Write it "- [ ] …", indented like its neighbours.';
      findings.warn("stray-box", `This box does not start a list item, so it is no task. ${mend}`, spanOf(found));
    }
  }
  if (block.kind !== "paragraph") return;
  for (const found of content.matchAll(SPOILT_ITEM)) {
    const message = "This is no list item, so its box is no task. Put one plain space after the marker.";
    findings.warn("ignored-box", message, spanOf(found));
  }
  for (const found of content.matchAll(CELL_BOX)) {
    findings.warn("ignored-box", "A box in a table is no task. Move it to a list if it is one.", spanOf(found));
  }
}

/** Whether what follows a box explains it, as in "[ ] = todo". */
function isLegend(text: string, boxEnd: number): boolean {
  const [, sign, words = ""] = /^[ *]*([=:\u2013\u2014-]?) *([A-Za-z ]*)/.exec(text.slice(boxEnd, boxEnd + 60)) ?? [];
  return sign === "=" || stateOfWord(words) !== undefined;
}
