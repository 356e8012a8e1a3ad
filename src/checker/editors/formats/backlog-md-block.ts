import { OWN_INFO } from "../../formats/adapters/backlog-md/own-block.ts";
import type { BacklogTask } from "../../formats/adapters/backlog-md/task.ts";
import type { Edit } from "../../syntax/source.ts";
import { insertion } from "../../syntax/source.ts";
import { documentEditor } from "../syntax/document.ts";
import { renderYamlLines } from "../syntax/yaml-render.ts";

const SPELLINGS = { checks: "checks", paths: "paths", mayChange: "may_change" };

type OwnKey = keyof typeof SPELLINGS;

/** The fence for those lists that have items, or no text. */
export function renderOwnBlock(lists: { [Key in OwnKey]?: readonly string[] | undefined }): string {
  const entries = Object.entries(SPELLINGS).flatMap(([key, spelling]) => {
    const items = lists[key as OwnKey] ?? [];
    return items.length > 0 ? [[spelling, items]] : [];
  });
  if (entries.length === 0) return "";
  return `\`\`\`${OWN_INFO}\n${renderYamlLines(Object.fromEntries(entries))}\`\`\`\n`;
}

/** Puts a list in the task's block, and takes it out of the frontmatter. */
export function setOwnKey(task: BacklogTask, key: OwnKey, items: readonly string[]): Edit[] {
  const spelling = SPELLINGS[key];
  const inHead =
    spelling in task.values
      ? documentEditor(task.document).update([], { [spelling]: undefined })
      : [];
  return [...inHead, ...setInBlock(task, key, items)];
}

function setInBlock(task: BacklogTask, key: OwnKey, items: readonly string[]): Edit[] {
  const { ownBlock, body } = task;
  const fields = ownBlock?.fields;
  if (items.length === 0 && !(SPELLINGS[key] in (fields?.values ?? {}))) return [];
  if (fields) return documentEditor(fields.document).setList([], SPELLINGS[key], items);
  const block = renderOwnBlock({ [key]: items });
  if (ownBlock) return [{ start: ownBlock.start, end: ownBlock.end, text: block }];
  // Above the first section, the tool takes it for no section's text, and so never replaces it.
  const { text } = task.findings.source;
  const gapAbove = text[body - 1] === "\n" ? "\n" : "\n\n";
  const gapBelow = /^(?:\r?\n|$)/.test(text.slice(body)) ? "" : "\n";
  return [insertion(body, gapAbove + block + gapBelow)];
}
