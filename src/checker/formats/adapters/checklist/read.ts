import { quote } from "../../../base/words.ts";
import { newTask } from "../../../model/plan.ts";
import type { Item } from "../../../syntax/markdown-blocks.ts";
import { lineStart } from "../../../syntax/source.ts";
import type { Findings } from "../../common/findings.ts";
import type { Input } from "../../common/input.ts";
import { reportConflict, reportCut } from "../../common/markdown-rules.ts";
import { reportOpenText } from "../../common/open-text.ts";
import { readOptionalHead } from "../../common/plan-keys.ts";
import { type Box, boxOf, idAndTitleOf, textAfter } from "./box.ts";
import { BoxedItem } from "./item.ts";
import { reportLostBoxes, reportMistypedBox, reportShiftedFences } from "./lost-boxes.ts";

export const OPTIONAL_HEADING = /^(?:optional|future|future enhancements|nice to have):?$/i;

export function readChecklist(input: Input): Input | undefined {
  const { source, findings, plan } = input;
  const { text } = source;
  const { blocks, fault } = input.markdown;
  if (reportConflict(findings, blocks)) return undefined;
  findings.faults([fault]);
  readOptionalHead(input);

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
      if (optionalLevel === 0) reportMistypedBox(findings, block);
      if (parent >= 0) taskOf.set(block, parent);
      continue;
    }
    if (!findings.isWithinTaskLimit(plan.tasks.length + 1)) return undefined;
    lastBox = box.start;
    if (!box.state) reportMark(findings, box);
    const { line, isStarred } = textAfter(text, box);
    const { id, title, isLabelled } = idAndTitleOf(line);
    const task = newTask(
      id,
      title,
      box.state ?? "todo",
      new BoxedItem(source, block, box, isLabelled),
    );
    const above = plan.tasks[parent];
    task.parent = parent;
    task.optional = isStarred || optionalLevel > 0 || above?.optional === true;
    if (above) (above.source as BoxedItem).firstChild ??= block.start;
    taskOf.set(block, findings.add(task));
  }
  reportShiftedFences(findings, blocks);
  reportCut(input);
  const offsets = plan.tasks.map((task) => (task.source as BoxedItem).box.start);
  if (offsets.length > 0)
    reportOpenText(input, { offsets, tasksAreSections: false, howToAdd: 'a "- [ ] …" item' });
  return input;
}

function reportMark(findings: Findings, box: Box): void {
  const lead = `The box ${quote(`[${box.mark}]`)}`;
  if (box.mark.trim() === "")
    findings.warn("empty-box", `${lead} is read as open. Write it "[ ]".`, box, { fix: "[ ]" });
  else
    findings.warn(
      "unknown-box",
      `${lead} is unknown, so it is read as open. Expected [ ], [x], [-] or [!].`,
      box,
    );
}
