import type { Block } from "../../../syntax/markdown-blocks.ts";
import type { Input } from "../../common/input.ts";
import type { FormatDefinition } from "../../definition.ts";
import { boxOf, OPEN_ITEM } from "./box.ts";
import { requireEveryBoxOfChange } from "./openspec.ts";
import { readChecklist } from "./read.ts";

export const checklistFormat: FormatDefinition<"checklist", Input> = {
  name: "checklist",
  syntax: "markdown",
  isImported: true,
  idsFollowText: true,
  isOftenLeftOver: true,
  names: ["fix_plan.md", "@fix_plan.md", "implementation_plan.md", "todo.md", "tasks.md"],
  places: [
    ...[
      "fix_plan.md",
      "@fix_plan.md",
      ".ralph/fix_plan.md",
      ".ralph/@fix_plan.md",
      "IMPLEMENTATION_PLAN.md",
    ],
    ...["specs/*/tasks.md", ".kiro/specs/*/tasks.md", "openspec/changes/*/tasks.md"],
  ],
  likelyNames: ["TODO.md", "todo.md", "TASKS.md", "tasks.md"],
  nestedPlaces: ["*/tasks.md"],
  archiveOf(path) {
    const change = /^(?<changes>(?:.*\/)?openspec\/changes)\/(?<name>[^/]+)\/tasks\.md$/.exec(path);
    const { changes, name } = change?.groups ?? {};
    const isEntry = (entry: string) =>
      entry.replace(/^\d{4}-\d\d-\d\d-/, "") === name || entry === name;
    return changes ? { folder: `${changes}/archive`, isEntry, file: "tasks.md" } : undefined;
  },
  whereTasksGo: 'A task is a list item that starts with a box, such as "- [ ] Write the parser".',
  defaultPath: "TODO.md",
  detect({ markdown: { blocks }, source: { text } }, hint) {
    const hidesBox = (block: Block) =>
      "closed" in block && !block.closed && OPEN_ITEM.test(text.slice(block.start, block.end));
    return blocks.some((block) => boxOf(text, block)) || (!hint && blocks.some(hidesBox));
  },
  isIntendedAsPlan: ({ plan }) =>
    plan.tasks.length + plan.diagnostics.length + plan.doubts.length > 0,
  read(input, options) {
    const layout = readChecklist(input);
    requireEveryBoxOfChange(input, options);
    return layout;
  },
};
