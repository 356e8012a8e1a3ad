import type { Place } from "../../model/diagnostic.ts";
import { newTask, type TaskSource } from "../../model/plan.ts";
import { stateOfWord } from "../../model/state.ts";
import { quote } from "../../model/words.ts";
import type { Block, Item } from "../../syntax/markdown-blocks.ts";
import { lineEnd, lineStart, nextLine, type Source } from "../../syntax/source.ts";
import { Findings } from "../findings.ts";
import type { Input } from "../input.ts";
import { reportConflict, reportLeftOpen } from "../markdown-rules.ts";
import type { Reading } from "../reading.ts";
import { type Box, boxOf, nameOf, OPEN_ITEM } from "./box.ts";
import { checklistEditor } from "./edit.ts";

const OPTIONAL_HEADING = /^(?:optional|future|future enhancements|nice to have):?$/i;
/** Signs, digits and spaces: no letter, and nothing that quotes a box or starts a cell. */
const SIGNS = "[^A-Za-z\\u00c0-\\u1fff\\u3040-\\ud7ff\\n`|\"'(=[]";
/** A line that is meant as an open task: before its box stand only signs, and perhaps a label. */
const STRAY_BOX = new RegExp(
  `^[ \\t>]*(?![ \\t>])${SIGNS}{0,20}(?:(?:[A-Z]{1,8}-?\\d|[a-z]{1,3}[.)])${SIGNS}{0,12})?(\\[[ ~/!?-]?\\])(?![(=[])`,
  "gm",
);
/** A done task without a plain space after its marker. */
const SPOILT_ITEM = /^[ \t>]*[-+*](?:\u00a0 ?)?(\[[xX]\])(?!\()/gm;
const WORD_BOX = /^(?:☐|\[(?:todo|wip|doing|blocked|pending|in[ _-]progress)\](?![(:[]))/i;
const CUT_BOX = /^\[.?\s*$/;
const CELL_BOX = /\|[ \t]*(?:[-*][ \t]+)?(\[ \])(?!\()/g;

export class BoxedItem implements TaskSource {
  readonly source: Source;
  readonly item: Item;
  readonly box: Box;
  readonly isLabelled: boolean;
  /** Where the first subtask starts. */
  firstChild: number | undefined;

  constructor(source: Source, item: Item, box: Box, isLabelled: boolean) {
    this.source = source;
    this.item = item;
    this.box = box;
    this.isLabelled = isLabelled;
  }

  place(): Place {
    return this.source.place(this.box);
  }

  description(): string {
    const { text } = this.source;
    const lines = text
      .slice(nextLine(text, this.box.end), this.firstChild ?? this.item.end)
      .trimEnd()
      .split(/\r?\n/);
    const indent = new RegExp(`^[ \\t>]{0,${/^[ \t>]*/.exec(lines.find((line) => line.trim()) ?? "")?.[0].length}}`);
    return lines
      .map((line) => line.replace(indent, ""))
      .join("\n")
      .trim();
  }

  data(): Record<string, unknown> {
    return {};
  }
}

export function readChecklist(input: Input): Reading {
  const { source } = input;
  const { text } = source;
  const findings = new Findings(source, "checklist");
  const { plan } = findings;
  const { blocks, fault } = input.markdown;
  if (reportConflict(findings, blocks)) return { plan, source };
  findings.faults([fault]);

  // By list item: the index of its task, or of the nearest task above it.
  const taskOf = new Map<Item | undefined, number>();
  let optionalLevel = 0;
  let lastBox = -1;
  for (const block of blocks) {
    if (
      block.kind === "heading" &&
      !block.item &&
      !text.slice(lineStart(text, block.start), block.start).includes(">")
    ) {
      if (block.level <= optionalLevel) optionalLevel = 0;
      if (optionalLevel === 0 && OPTIONAL_HEADING.test(block.text)) optionalLevel = block.level;
      if (block.level === 1) plan.title ??= block.text;
    }
    if (block.kind !== "item") {
      if (optionalLevel === 0 || block.kind === "fence" || block.kind === "html")
        reportLostBoxes(findings, block, lastBox);
      continue;
    }
    const parent = block.parent ? (taskOf.get(block.parent) ?? -1) : -1;
    const box = boxOf(text, block);
    if (!box) {
      if (parent >= 0) taskOf.set(block, parent);
      continue;
    }
    if (!findings.allows(plan.tasks.length + 1)) return { plan, source };
    lastBox = box.start;
    if (!box.state) reportMark(findings, box);
    const isStarred = /^\\?\*(?:\s|$)/.test(text.slice(box.end, box.end + 3));
    const line = text.slice(isStarred ? text.indexOf("*", box.end) + 1 : box.end, lineEnd(text, box.end)).trim();
    const { id, title, isLabelled } = nameOf(line);
    const task = newTask(id, title, box.state ?? "todo", new BoxedItem(source, block, box, isLabelled));
    const above = plan.tasks[parent];
    task.parent = parent;
    task.optional = isStarred || optionalLevel > 0 || above?.optional === true;
    if (above) (above.source as BoxedItem).firstChild ??= block.start;
    taskOf.set(block, findings.add(task));
  }
  return { plan, source, editor: checklistEditor(plan, source) };
}

function reportMark(findings: Findings, box: Box): void {
  const written = quote(`[${box.mark}]`);
  if (box.mark.trim() === "")
    findings.warn("empty-box", `The box ${written} is read as open. Write it "[ ]".`, box, { fix: "[ ]" });
  else
    findings.warn(
      "unknown-box",
      `The box ${written} is unknown, so it is read as open. Expected [ ], [x], [-] or [!].`,
      box,
    );
}

/** Reports open boxes in a block that is no list item. `taken` is the offset of the last box that is a task. */
function reportLostBoxes(findings: Findings, block: Block, taken: number): void {
  if (block.kind === "fence" || (block.kind === "html" && block.html.closes)) {
    reportLeftOpen(findings, block, OPEN_ITEM);
    return;
  }
  const from = block.start === taken ? taken + 3 : block.start;
  const content = findings.source.text.slice(from, block.end);
  if (!/[[☐]/.test(content)) return;
  const word = block.kind === "paragraph" && from === block.start ? WORD_BOX.exec(content) : null;
  if (word)
    findings.warn("stray-box", `${quote(word[0])} is no box, so this is no task. Write it "- [ ] …".`, {
      start: from,
      end: from + word[0].length,
    });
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
      findings.warn(
        "ignored-box",
        "This box is indented so far that it is code, and no task. Indent it less if it is one.",
        spanOf(found),
      );
    } else {
      const mend =
        block.kind === "html"
          ? "Put a blank line after the HTML tag above it."
          : 'Write it "- [ ] …", indented like its neighbours.';
      findings.warn("stray-box", `This box does not start a list item, so it is no task. ${mend}`, spanOf(found));
    }
  }
  for (const found of block.kind === "paragraph" ? content.matchAll(SPOILT_ITEM) : []) {
    findings.warn(
      "ignored-box",
      "This is no list item, so its box is no task. Put one plain space after the marker.",
      spanOf(found),
    );
  }
  for (const found of block.kind === "paragraph" ? content.matchAll(CELL_BOX) : []) {
    findings.warn("ignored-box", "A box in a table is no task. Move it to a list if it is one.", spanOf(found));
  }
}

/** Whether what follows a box explains it, as in "[ ] = todo". */
function isLegend(text: string, boxEnd: number): boolean {
  const [, sign, words = ""] = /^[ *]*([=:–—-]?) *([A-Za-z ]*)/.exec(text.slice(boxEnd, boxEnd + 60)) ?? [];
  return sign === "=" || stateOfWord(words) !== undefined;
}
