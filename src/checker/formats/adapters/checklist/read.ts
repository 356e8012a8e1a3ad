import { quote } from "../../../base/words.ts";
import type { Task } from "../../../model/plan.ts";
import { newTask } from "../../../model/plan.ts";
import type { Block, Heading, Item } from "../../../syntax/markdown-blocks.ts";
import { lineStart } from "../../../syntax/source.ts";
import type { Findings } from "../../common/findings.ts";
import type { Input } from "../../common/input.ts";
import { reportConflict, reportCut } from "../../common/markdown-rules.ts";
import { reportOpenText } from "../../common/open-text.ts";
import { readOptionalHead } from "../../common/plan-keys.ts";
import { type Box, boxOf, idAndTitleOf, textAfter } from "./box.ts";
import { BoxedItem } from "./item.ts";
import { reportLostBoxes, reportMistypedBox, reportShiftedFences } from "./lost-boxes.ts";
import { reportNumberedBullets } from "./numbered-bullets.ts";

export const OPTIONAL_HEADING = /^(?:optional|future|future enhancements|nice to have):?$/i;

export function readChecklist(input: Input): Input | undefined {
  const { findings, plan } = input;
  const { blocks, fault } = input.markdown;
  if (reportConflict(findings, blocks)) return undefined;
  findings.faults([fault]);
  readOptionalHead(input);

  const reader = new BlockReader(findings);
  if (!blocks.every((block) => reader.read(block))) return undefined;
  reportShiftedFences(findings, blocks);
  reportCut(input);
  const offsets = plan.tasks.map((task) => (task.source as BoxedItem).box.start);
  if (offsets.length === 0) return input;
  reportOpenText(input, { offsets, tasksAreSections: false, howToAdd: 'a "- [ ] …" item' });
  reportNumberedBullets(input);
  return input;
}

/** Takes a checklist's blocks in their order. */
class BlockReader {
  readonly #findings: Findings;
  /** By list item: the index of its task, or of the nearest task above it. */
  readonly #taskOf = new Map<Item, number>();
  /** In an optional section, the level of its heading. */
  #optionalLevel: number | undefined;
  /** The offset of the last box that is a task. */
  #lastBox = -1;

  constructor(findings: Findings) {
    this.#findings = findings;
  }

  /** Gives false when the plan has too many tasks to go on. */
  read(block: Block): boolean {
    if (block.kind === "item") return this.#readItem(block);
    if (block.kind === "heading") this.#readHeading(block);
    // A block that is left open can hide the tasks of the sections below.
    const mayHideTasks = block.kind === "fence" || block.kind === "html";
    if (this.#optionalLevel === undefined || mayHideTasks)
      reportLostBoxes(this.#findings, block, this.#lastBox);
    return true;
  }

  #readHeading({ item, start, level, text: title }: Heading): void {
    const { source, plan } = this.#findings;
    const isQuoted = source.text.slice(lineStart(source.text, start), start).includes(">");
    if (item || isQuoted) return;
    if (level === 1) plan.title ??= title;
    const isInOptionalSection = this.#optionalLevel !== undefined && level > this.#optionalLevel;
    if (!isInOptionalSection)
      this.#optionalLevel = OPTIONAL_HEADING.test(title) ? level : undefined;
  }

  #readItem(item: Item): boolean {
    const findings = this.#findings;
    const parent = item.parent ? (this.#taskOf.get(item.parent) ?? -1) : -1;
    const box = boxOf(findings.source.text, item);
    if (!box) {
      if (this.#optionalLevel === undefined) reportMistypedBox(findings, item);
      if (parent >= 0) this.#taskOf.set(item, parent);
      return true;
    }
    if (!findings.isWithinTaskLimit(findings.plan.tasks.length + 1)) return false;
    this.#lastBox = box.start;
    this.#taskOf.set(item, findings.add(this.#taskFor(item, box, parent)));
    return true;
  }

  #taskFor(item: Item, box: Box, parent: number): Task {
    const { source, plan } = this.#findings;
    if (!box.state) reportMark(this.#findings, box);
    const { line, isStarred } = textAfter(source.text, box);
    const { id, title, isLabelled } = idAndTitleOf(line);
    const task = newTask(
      id,
      title,
      box.state ?? "todo",
      new BoxedItem(source, item, box, isLabelled),
    );
    const above = parent < 0 ? undefined : plan.tasks[parent];
    task.parent = parent;
    task.optional = isStarred || this.#optionalLevel !== undefined || above?.optional === true;
    if (above) (above.source as BoxedItem).firstChild ??= item.start;
    return task;
  }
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
