import { slug } from "../../base/words.ts";
import { escapeMarkdown } from "../../syntax/markdown-text.ts";
import { renderYamlLines } from "../../syntax/yaml-edit.ts";
import type { Input } from "../common/input.ts";
import { FIRST_TASK, nextId } from "../common/new-task.ts";
import type { FormatDefinition } from "../definition.ts";
import { renderTask } from "./edit.ts";
import { isMeantAsTask, isTaskFence } from "./fences.ts";
import { readWorkplan } from "./read.ts";
import { writeWorkplan } from "./write.ts";

const isTyped = ({ frontmatterText }: Input) =>
  /^type: *["']?workplan/m.test(frontmatterText.slice(0, 20_000));

export const workplanFormat: FormatDefinition<"workplan"> = {
  name: "workplan",
  syntax: "markdown",
  schema: "workplan-frontmatter",
  folderName: "workplans",
  ownsFolder: true,
  likelyNames: ["plan.md", "PLAN.md"],
  whereTasksGo:
    "A task is a ```task fence that holds an id and a status; for a list of boxes, pass --format checklist.",
  detect(input, hint) {
    const { text } = input.source;
    if (input.markdown.blocks.some((block) => isMeantAsTask(text, block)) || isTyped(input))
      return true;
    if (hint === "own" && (input.frontmatter || /^(?:id|status):/m.test(text.slice(0, 500))))
      return true;
    const hasPlanKeys =
      input.hasHeadKey("id") && (input.hasHeadKey("status") || input.hasHeadKey("title"));
    // If the file's name suggests another format, a task fence is needed too, even one inside an unclosed block.
    return hasPlanKeys && (hint !== "other" || text.includes("```task"));
  },
  // Many pages that are no plans have an id and a title in their frontmatter.
  isIntendedAsPlan: (input) =>
    input.plan.tasks.length > 0 ||
    input.plan.status !== null ||
    input.folders.at(-1) === "workplans" ||
    /(?:```|~~~) *tasks?\s+(?:id|status):/i.test(input.source.text) ||
    isTyped(input),
  read: readWorkplan,
  write: writeWorkplan,
  starter: {
    path: "plan.md",
    holdsProtect: true,
    render(title, _schema, keys) {
      const head = renderYamlLines({
        id: slug(title, 4) || "plan",
        title,
        status: "active",
        ...keys,
      });
      return `---\n${head}---\n\n# ${escapeMarkdown(title)}\n\n${renderTask([], FIRST_TASK, 2)}`;
    },
  },
  hints: {
    taskBlocks: {
      schema: "workplan-task",
      find: ({ markdown }) => markdown.blocks.filter(isTaskFence).map(({ content }) => content),
      snippet(tasks) {
        const id = nextId(tasks, "T-01").replace(/[$}\\]/g, "\\$&");
        return `## \${1:${id}}: \${2:Title}\n\n\`\`\`task\nid: $1\nstatus: todo\nchecks:\n  - \${3:npm test}\n\`\`\`\n\n$0`;
      },
    },
  },
};
