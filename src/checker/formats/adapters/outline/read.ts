import { lastIndexWhere } from "../../../base/lists.ts";
import { quote } from "../../../base/words.ts";
import { newTask } from "../../../model/plan.ts";
import { lineStart, restOfLine } from "../../../syntax/source.ts";
import { isWithin, numberOf, type Section } from "../../common/headings.ts";
import type { Input } from "../../common/input.ts";
import { reportConflict, reportCut } from "../../common/markdown-rules.ts";
import { reportOpenText } from "../../common/open-text.ts";
import { readOptionalHead } from "../../common/plan-keys.ts";
import { reportLostBoxes, reportMistypedBox } from "../checklist/lost-boxes.ts";
import { OPTIONAL_HEADING } from "../checklist/read.ts";
import type { Entry } from "./entry.ts";
import { entriesIn } from "./entry.ts";

/** Without a space after its signs, or with a no-break one. */
const SPOILT_HEADING = /^#{1,6}(?![ \t#\r\n])/gm;

export interface OutlineLayout {
  input: Input;
  /** One for each task, in the same order. */
  entries: readonly Entry[];
}

export function readOutline(input: Input): OutlineLayout | undefined {
  const { findings } = input;
  const { blocks, fault } = input.markdown;
  if (reportConflict(findings, blocks)) return undefined;
  findings.faults([fault]);
  readOptionalHead(input);
  const entries = entriesIn(input);
  if (!findings.isWithinTaskLimit(entries.length)) return undefined;

  addTasks(input, entries);
  const boxes = new Set(entries.map(({ box }) => box && lineStart(input.source.text, box.start)));
  for (const block of blocks) {
    if (block.kind === "item") reportMistypedBox(findings, block);
    else if (block.kind !== "heading" || !boxes.has(lineStart(input.source.text, block.start)))
      reportLostBoxes(findings, block, -1);
  }
  reportCut(input);
  reportSpoiltHeadings(input);
  const offsets = entries.map(({ section }) => section.heading.start);
  reportOpenText(input, {
    offsets,
    tasksAreSections: true,
    looksInside: true,
    howToAdd: 'a "Status:" line under a heading',
  });
  return { input, entries };
}

/** Markdown takes such a line for prose, so its task would be lost without a word. */
function reportSpoiltHeadings({ source: { text }, markdown, findings }: Input): void {
  const fences = markdown.blocks.filter(({ kind }) => kind === "fence");
  for (const { index } of text.matchAll(SPOILT_HEADING)) {
    const line = restOfLine(text, index);
    const fence = fences[lastIndexWhere(fences, ({ start }) => start < index)];
    const title = text.slice(line.start, line.end).replace(/^#+\s*/, "");
    const message =
      'This is no heading, so it is no task. Put one plain space after the "#" signs.';
    if (numberOf(title) && !(fence && index < fence.end))
      findings.doubt("unread-section", message, line);
  }
}

function addTasks(input: Input, entries: readonly Entry[]): void {
  const { findings } = input;
  const indexOf = new Map<Section | undefined, number>();
  for (const entry of entries) {
    const { section, line, stated } = entry;
    const task = newTask(entry.id, entry.title, entry.state, entry);
    let above = section.parent;
    while (above && !indexOf.has(above)) above = above.parent;
    task.parent = indexOf.get(above) ?? -1;
    task.optional = isWithin(section, ({ heading }) => OPTIONAL_HEADING.test(heading.text));
    if (line && !stated) {
      const message = `The status ${quote(input.source.text.slice(line.start, line.end))} is unknown, so the task counts as todo. Expected Not Started, In Progress, Blocked or Complete.`;
      findings.warn("unknown-status", message, line);
    }
    indexOf.set(section, findings.add(task));
  }
}
