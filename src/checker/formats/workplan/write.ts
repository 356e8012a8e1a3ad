import type { PlanStatus } from "../../model/plan.ts";
import { escapeMarkdown, escapeProse } from "../../syntax/markdown-text.ts";
import { sourceOf } from "../../syntax/source.ts";
import { renderYamlLines } from "../../syntax/yaml-edit.ts";
import { Input } from "../common/input.ts";
import { sharedKeys } from "../common/new-task.ts";
import type { FlatPlan } from "../flat-plan.ts";
import { DIALECT, renderTask } from "./edit.ts";
import { readWorkplan } from "./read.ts";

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
      status: DIALECT[state][0],
      ...(reason && state === "blocked" && { blocking_reason: reason }),
      ...(reason && state === "cancelled" && { cancel_reason: reason }),
      ...(optional && { optional }),
      ...(!recheck && { recheck }),
    };
    const fields = { ...task, assignee: task.assignee ?? undefined, description: undefined };
    return `${renderTask([], fields, 2, more)}\n${paragraph(task.description)}`;
  });
  return `${`---\n${head}---\n\n# ${escapeMarkdown(title)}\n\n${paragraph(plan.introduction, false)}${sections.join("")}`.trimEnd()}\n`;
}

/** Whether Markdown can stand in a finished plan as it is, without hiding a task, adding one or raising a doubt. */
function isInert(markdown: string, isInTask: boolean): boolean {
  const task = (id: string) => renderTask([], { id, title: id }, 2, { status: "done" });
  const text = `---\nid: a\ntitle: a\nstatus: done\n---\n\n${isInTask ? task("a") : "# a\n"}\n${markdown}\n\n${task("b")}`;
  const input = new Input(sourceOf("plan.md", text));
  readWorkplan(input);
  const { tasks, diagnostics, doubts } = input.plan;
  if (diagnostics.length + doubts.length > 0 || tasks.at(-1)?.id !== "b") return false;
  if (!isInTask) return tasks.length === 1;
  return tasks.length === 2 && tasks[0]?.source.description() === markdown.replaceAll("\r\n", "\n");
}
