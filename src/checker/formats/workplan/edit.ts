import type { Plan, Task } from "../../model/plan.ts";
import { isClosed } from "../../model/state.ts";
import type { Mapping, Scalar } from "../../syntax/data.ts";
import type { Block, Heading } from "../../syntax/markdown-blocks.ts";
import { escapeMarkdown, escapeProse } from "../../syntax/markdown-text.ts";
import { insertion, nextLine, type Source } from "../../syntax/source.ts";
import { renderYamlLines } from "../../syntax/yaml-edit.ts";
import { type Dialect, wordFor } from "../common/dialect.ts";
import type { Fields } from "../common/fields.ts";
import { nextId, sharedKeys } from "../common/new-task.ts";
import { cannotEdit, replaceProse, retitle } from "../common/prose-edits.ts";
import { ALL_KEYS, setField } from "../common/set-field.ts";
import { fieldsOf, statusWordsOf } from "../common/task-fields.ts";
import type { Editor, NewTask } from "../definition.ts";
import type { FencedTask } from "./fenced-task.ts";
import { isTaskFence } from "./fences.ts";
import { titleOf } from "./sections.ts";

export const DIALECT: Dialect = {
  todo: ["todo"],
  in_progress: ["in_progress", "progress"],
  blocked: ["blocked", "wait"],
  done: ["done"],
  cancelled: ["cancel"],
};

export function workplanEditor(
  plan: Plan,
  source: Source,
  head: Fields,
  blocks: readonly Block[],
): Editor {
  return {
    setState(task, state, reason) {
      const { document, values: old } = fieldsOf(task);
      const values: Record<string, Scalar | undefined> = {
        status: wordFor(state, DIALECT, statusWordsOf(plan.tasks)),
      };
      if (state === "blocked") values.blocking_reason = reason ?? undefined;
      if (state === "cancelled") values.cancel_reason = reason ?? undefined;
      if (state === "todo" && task.state !== "in_progress") {
        values.blocking_reason = values.cancel_reason = undefined;
        if (old.needs_human === true) values.needs_human = false;
      }
      if (old.passes !== undefined && (state === "done" || isClosed(task.state)))
        values.passes = state === "done";
      return { edits: document.update([], values), written: state, keepsReason: true };
    },
    keys: ALL_KEYS,
    set(task, setting) {
      const { sections, heading: index } = task.source as FencedTask;
      const spans = sections.proseSpans(index);
      // A heading over several fences, and the plan's own title, belong to no one task.
      const heading = spans.length === 2 ? (blocks[index] as Heading) : undefined;
      if (setting.key === "description" && !heading) throw cannotEdit("description", task);
      if (setting.key === "description") return replaceProse(source.text, spans, setting.value);
      if (setting.key !== "title" || !heading || heading.text === plan.title)
        return setField(plan.tasks, task, setting);
      const edit = retitle(source.text, heading, task, setting.value);
      const text =
        edit && heading.text.replace(source.text.slice(edit.start, edit.end), () => edit.text);
      const needsKey =
        !text || "title" in fieldsOf(task).values || titleOf(text, task.id) !== setting.value;
      return [...(edit ? [edit] : []), ...(needsKey ? setField(plan.tasks, task, setting) : [])];
    },
    remove(task) {
      const { start, end } = (task.source as FencedTask).extent();
      return [{ start, end: nextLine(source.text, end), text: "" }];
    },
    setStatus: (status) =>
      head.document.update([], { status: status === "closed" ? "done" : "active" }),
    add(task, next) {
      const { at, level } =
        placeBefore(source.text, blocks, next) ?? placeForTask(source.text, blocks);
      const before = source.text.slice(0, at);
      const gap = /\n\r?\n$/.test(before) ? "" : before.endsWith("\n") ? "\n" : "\n\n";
      return [
        insertion(
          at,
          gap + renderTask(plan.tasks, task, level) + (at < source.text.length ? "\n" : ""),
        ),
      ];
    },
  };
}

function placeBefore(text: string, blocks: readonly Block[], task: Task | undefined) {
  const fenced = task?.source as FencedTask | undefined;
  const heading = blocks[fenced?.heading ?? -1];
  const isOwn =
    heading?.kind === "heading" &&
    heading.start === fenced?.extent().start &&
    text[heading.start - 1] === "\n";
  return isOwn && heading.level > 1 ? { at: heading.start, level: heading.level } : undefined;
}

/** After the last task's section and at its level, so that closing sections such as "Notes" stay last. */
function placeForTask(text: string, blocks: readonly Block[]): { at: number; level: number } {
  const last = blocks.findLastIndex(isTaskFence);
  const above = blocks.slice(0, Math.max(last, 0)).findLast((block) => block.kind === "heading");
  const level = Math.max(2, above?.level ?? 2);
  const closing = last < 0 ? [] : blocks.slice(last + 1);
  const next = closing.find(
    (block) => block.kind === "heading" && block.level <= level && text[block.start - 1] === "\n",
  );
  return { at: next?.start ?? text.length, level };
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
    status: wordFor("todo", DIALECT, statusWordsOf(tasks)),
    ...sharedKeys(tasks, task),
    ...more,
  };
  const prose = task.description ? `\n${escapeProse(task.description)}\n` : "";
  return `${"#".repeat(level)} ${heading}\n\n\`\`\`task\n${renderYamlLines(keys)}\`\`\`\n${prose}`;
}
