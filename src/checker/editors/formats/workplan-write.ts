import { Input } from "../../formats/common/input.ts";
import { readWorkplan, WORKPLAN_DIALECT } from "../../formats/workplan/read.ts";
import { titleOf } from "../../formats/workplan/sections.ts";
import type { NewTask } from "../../model/new-task.ts";
import type { PlanStatus, Task } from "../../model/plan.ts";
import type { Mapping } from "../../syntax/data.ts";
import { escapeMarkdown, escapeProse } from "../../syntax/markdown-text.ts";
import { sourceOf } from "../../syntax/source.ts";
import { nextId, sharedKeys } from "../common/new-task.ts";
import { renderDescription } from "../common/prose-edits.ts";
import { statusWordsOf, wordFor } from "../common/status-word.ts";
import type { FlatPlan } from "../flat-plan.ts";
import { renderYamlLines } from "../syntax/yaml-render.ts";

const STATUSES: Record<PlanStatus, string> = {
  active: "active",
  closed: "done",
  "on-hold": "paused",
  archived: "archived",
};

export function writeWorkplan(plan: FlatPlan): string {
  const { id, title, checks, protect, isMarkdown } = plan;
  const head = renderYamlLines({
    id,
    title,
    status: STATUSES[plan.status],
    ...sharedKeys([], { title, checks }),
    ...(protect.length > 0 && { protect }),
  });
  const paragraph = (text: string, isInTask = true) =>
    text && `${isMarkdown && isInert(text, isInTask) ? text : escapeProse(text)}\n\n`;
  const sections = plan.tasks.map((task) => {
    const { state, reason, optional, recheck } = task;
    const more = {
      status: WORKPLAN_DIALECT[state][0],
      ...(reason && state === "blocked" && { blocking_reason: reason }),
      ...(reason && state === "cancelled" && { cancel_reason: reason }),
      ...(optional && { optional }),
      ...(!recheck && { recheck }),
    };
    const fields = { ...task, assignee: task.assignee ?? undefined, description: undefined };
    return `${renderTask([], fields, 2, more)}\n${paragraph(task.description)}`;
  });
  const top = `---\n${head}---\n\n# ${escapeMarkdown(title)}\n\n`;
  const text = top + paragraph(plan.introduction, false) + sections.join("");
  return `${text.trimEnd()}\n`;
}

export function renderTask(
  tasks: readonly Task[],
  task: NewTask,
  level: number,
  more: Mapping = {},
): string {
  const id = task.id ?? nextId(tasks, "T-01");
  const heading = escapeMarkdown(`${id}: ${task.title}`);
  const keys = {
    id,
    ...(titleOf(heading, id) === task.title ? {} : { title: task.title }),
    status: wordFor("todo", WORKPLAN_DIALECT, statusWordsOf(tasks)),
    ...sharedKeys(tasks, task),
    ...more,
  };
  const prose = renderDescription(task.description);
  return `${"#".repeat(level)} ${heading}\n\n\`\`\`task\n${renderYamlLines(keys)}\`\`\`\n${prose}`;
}

/**
 * Whether Markdown can stand in a finished plan as it is, without hiding a task, adding one or
 * raising a doubt.
 */
function isInert(markdown: string, isInTask: boolean): boolean {
  const task = (id: string) => renderTask([], { id, title: id }, 2, { status: "done" });
  const above = isInTask ? task("a") : "# a\n";
  const text = `---\nid: a\ntitle: a\nstatus: done\n---\n\n${above}\n${markdown}\n\n${task("b")}`;
  const input = new Input(sourceOf("plan.md", text));
  readWorkplan(input);
  const { tasks, diagnostics, doubts } = input.plan;
  if (diagnostics.length + doubts.length > 0 || tasks.at(-1)?.id !== "b") return false;
  if (!isInTask) return tasks.length === 1;
  return tasks.length === 2 && tasks[0]?.source.description() === markdown.replaceAll("\r\n", "\n");
}
