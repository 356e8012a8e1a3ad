import { isClosed } from "../../model/state.ts";
import { boxOf } from "../adapters/checklist/box.ts";
import { isNoWork, isWithin, type Section, sectionsOf } from "../common/headings.ts";
import type { Input } from "../common/input.ts";
import { isTaskFence } from "../common/markdown-rules.ts";

/** Reports open boxes outside every task's section. Those inside one are that task's criteria. */
export function reportLooseBoxes({
  source: { text },
  markdown: { blocks },
  findings,
}: Input): void {
  const openBoxIn = (index: number) => {
    const block = blocks[index];
    const box = block && boxOf(text, block);
    return box && !isClosed(box.state ?? "todo") ? box : undefined;
  };
  if (!blocks.some((_, index) => openBoxIn(index))) return;

  const hasFence = (from: number, to: number) => blocks.slice(from, to).some(isTaskFence);
  const sections = sectionsOf(text, blocks);
  const ofTasks = new Set(sections.filter((each) => hasFence(each.firstBlock, each.endBlock)));
  const isOfTask = (section: Section) =>
    ofTasks.has(section) || isWithin(section, (each) => ofTasks.has(each));
  const loose = sections.filter((section) => !isOfTask(section) && !isNoWork(section));
  const ranges = loose.map(({ firstBlock, endBlock }) => ({ from: firstBlock, to: endBlock }));
  const preambleEnd = sections[0]?.firstBlock ?? blocks.length;
  if (!hasFence(0, preambleEnd)) ranges.unshift({ from: 0, to: preambleEnd });

  const message =
    "This box is open, and belongs to no task. Tick it, move it into a task's section, or add a ```task block for it.";
  for (const { from, to } of ranges) {
    for (let index = from; index < to; index++) {
      const box = openBoxIn(index);
      if (box) findings.doubt("ignored-box", message, box);
    }
  }
}
