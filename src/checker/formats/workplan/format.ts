import { boxOf } from "../adapters/checklist/box.ts";
import type { Input } from "../common/input.ts";
import type { FormatDefinition } from "../definition.ts";
import { isMeantAsTask } from "./fences.ts";
import type { WorkplanLayout } from "./read.ts";
import { readWorkplan } from "./read.ts";

const isTyped = ({ frontmatterText }: Input) =>
  /^type: *["']?workplan/m.test(frontmatterText.slice(0, 20_000));

export const workplanFormat: FormatDefinition<"workplan", WorkplanLayout> = {
  name: "workplan",
  syntax: "markdown",
  schema: "workplan-frontmatter",
  folderName: "workplans",
  ownsFolder: true,
  likelyNames: ["plan.md", "PLAN.md"],
  defaultPath: "plan.md",
  whereTasksGo:
    "A task is a ```task fence that holds an id and a status; for a list of boxes, pass --format checklist.",
  detect(input, hint) {
    const { text } = input.source;
    if (input.markdown.blocks.some((block) => isMeantAsTask(text, block)) || isTyped(input))
      return true;
    if (hint === "own" && (input.frontmatter || /^(?:id|status):/m.test(text.slice(0, 500))))
      return true;
    if (!input.hasHeadKey("id")) return false;
    const hasStatus = input.hasHeadKey("status");
    if (!hasStatus && !input.hasHeadKey("title")) return false;
    // Where the name or a list of boxes suggests another format, a task fence is needed too, even one
    // inside an unclosed block.
    const isChecklist = !hasStatus && input.markdown.blocks.some((block) => boxOf(text, block));
    return (hint !== "other" && !isChecklist) || text.includes("```task");
  },
  // Many pages that are no plans have an id and a title in their frontmatter.
  isIntendedAsPlan: (input) =>
    input.plan.tasks.length > 0 ||
    input.plan.status !== null ||
    input.folders.at(-1) === "workplans" ||
    /(?:```|~~~) *tasks?\s+(?:id|status):/i.test(input.source.text) ||
    isTyped(input),
  read: readWorkplan,
};
