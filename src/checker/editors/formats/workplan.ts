import { slug } from "../../base/words.ts";
import { isTaskFence } from "../../formats/common/markdown-rules.ts";
import { fieldsOf } from "../../formats/common/task-fields.ts";
import type { FencedTask } from "../../formats/workplan/fenced-task.ts";
import { workplanFormat } from "../../formats/workplan/format.ts";
import type { WorkplanLayout } from "../../formats/workplan/read.ts";
import { WORKPLAN_DIALECT } from "../../formats/workplan/read.ts";
import { titleOf } from "../../formats/workplan/sections.ts";
import { ALL_KEYS } from "../../model/new-task.ts";
import type { Task } from "../../model/plan.ts";
import type { State } from "../../model/state.ts";
import { isClosed } from "../../model/state.ts";
import type { Scalar } from "../../syntax/data.ts";
import type { Span } from "../../syntax/fault.ts";
import type { Block, Heading } from "../../syntax/markdown-blocks.ts";
import { escapeMarkdown } from "../../syntax/markdown-text.ts";
import type { Edit } from "../../syntax/source.ts";
import { nextLine } from "../../syntax/source.ts";
import { closedSectionFinder } from "../common/closed-sections.ts";
import { FIRST_TASK, nextId } from "../common/new-task.ts";
import { ownProseIn } from "../common/own-prose.ts";
import { cannotEdit, insertSection, replaceProse, retitle } from "../common/prose-edits.ts";
import { setField } from "../common/set-field.ts";
import { statusWordsOf, wordFor } from "../common/status-word.ts";
import type { Editor, FormatEditing } from "../definition.ts";
import type { NewValues } from "../syntax/definition.ts";
import { documentEditor } from "../syntax/document.ts";
import { renderYamlLines } from "../syntax/yaml-render.ts";
import { renderTask, writeWorkplan } from "./workplan-write.ts";

export const workplanEditing: FormatEditing<WorkplanLayout> = {
  format: workplanFormat,
  editor: workplanEditor,
  write: writeWorkplan,
  starter: {
    render(title) {
      const id = slug(title, 4) || "plan";
      const head = renderYamlLines({ id, title, status: "active" });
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

function workplanEditor(layout: WorkplanLayout): Editor {
  const { plan, source, head, blocks } = layout;
  return {
    setState(task, state, reason) {
      const values = stateValues(plan.tasks, task, state, reason);
      const edits = documentEditor(fieldsOf(task).document).update([], values);
      return { edits, written: state, keepsReason: true };
    },
    keys: ALL_KEYS,
    set(task, setting) {
      if (setting.key === "description") return setDescription(layout, task, setting.value);
      if (setting.key === "title") return setTitle(layout, task, setting.value);
      return setField(plan.tasks, task, setting);
    },
    remove(task) {
      const { start, end } = (task.source as FencedTask).extent();
      return [{ start, end: nextLine(source.text, end), text: "" }];
    },
    setStatus: (status) =>
      documentEditor(head.document).update([], { status: status === "closed" ? "done" : "active" }),
    setDocument: (path) => documentEditor(head.document).update([], { source: path }),
    add(task, next) {
      const { text } = source;
      const { at, level } = placeBefore(text, blocks, next) ?? placeForTask(text, blocks);
      return [insertSection(text, at, renderTask(plan.tasks, task, level))];
    },
  };
}

function stateValues(
  tasks: readonly Task[],
  task: Task,
  state: State,
  reason: string | null,
): NewValues {
  const old = fieldsOf(task).values;
  const values: Record<string, Scalar | undefined> = {
    status: wordFor(state, WORKPLAN_DIALECT, statusWordsOf(tasks)),
  };
  if (state === "blocked") values.blocking_reason = reason ?? undefined;
  if (state === "cancelled") values.cancel_reason = reason ?? undefined;
  const isReopened = state === "todo" && task.state !== "in_progress";
  if (isReopened) {
    values.cancel_reason = undefined;
    values.blocking_reason = undefined;
  }
  if (isReopened && old.needs_human === true) values.needs_human = false;
  if (old.passes !== undefined && (state === "done" || isClosed(task.state)))
    values.passes = state === "done";
  return values;
}

/**
 * The prose above and below a task's fence. A heading over several fences belongs to none of them.
 */
function ownProse(task: Task): Span[] | undefined {
  const { sections, heading } = task.source as FencedTask;
  const spans = sections.proseSpans(heading);
  return spans.length === 2 ? spans : undefined;
}

function setDescription(
  { source: { text }, blocks }: WorkplanLayout,
  task: Task,
  description: string | undefined,
): Edit[] {
  const spans = ownProse(task);
  if (!spans) throw cannotEdit("description", task);
  return replaceProse(text, ownProseIn(text, blocks, spans), description);
}

/** Changes the task's own heading, and sets the `title` key where the heading is not enough. */
function setTitle({ plan, source, blocks }: WorkplanLayout, task: Task, title: string): Edit[] {
  const setKey = () => setField(plan.tasks, task, { key: "title", value: title });
  const heading = blocks[(task.source as FencedTask).heading] as Heading;
  if (!ownProse(task) || heading.text === plan.title) return setKey();
  const edit = retitle(source.text, heading, task, title);
  if (!edit) return setKey();
  const newHeading = heading.text.replace(source.text.slice(edit.start, edit.end), () => edit.text);
  const isEnough =
    newHeading !== "" &&
    !("title" in fieldsOf(task).values) &&
    titleOf(newHeading, task.id) === title;
  return isEnough ? [edit] : [edit, ...setKey()];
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

/**
 * After the last task's section and at its level, so that closing sections such as "Notes" stay
 * last. Tasks under a heading such as "Completed" are passed over.
 */
function placeForTask(text: string, blocks: readonly Block[]): { at: number; level: number } {
  const isInClosedSection = closedSectionFinder(blocks);
  const last = blocks.findLastIndex(
    (block, index) =>
      isTaskFence(block) && !isInClosedSection(headingAbove(blocks, index)?.start ?? 0),
  );
  const above = headingAbove(blocks, last);
  const level = Math.max(2, above?.level ?? 2);
  const closing = last < 0 ? [] : blocks.slice(last + 1);
  const next = closing.find(
    (block) => block.kind === "heading" && block.level <= level && text[block.start - 1] === "\n",
  );
  return { at: next?.start ?? text.length, level };
}

function headingAbove(blocks: readonly Block[], index: number): Heading | undefined {
  for (let at = index - 1; at >= 0; at--) {
    const block = blocks[at];
    if (block?.kind === "heading") return block;
  }
  return undefined;
}
