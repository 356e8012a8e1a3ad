import { refused, usage } from "../../base/errors.ts";
import type { Box } from "../../formats/adapters/checklist/box.ts";
import { idAndTitleOf } from "../../formats/adapters/checklist/box.ts";
import { checklistFormat } from "../../formats/adapters/checklist/format.ts";
import type { BoxedItem } from "../../formats/adapters/checklist/item.ts";
import type { Input } from "../../formats/common/input.ts";
import type { NewTask } from "../../model/new-task.ts";
import type { Task } from "../../model/plan.ts";
import { escapeMarkdown, escapeProse } from "../../syntax/markdown-text.ts";
import type { Edit } from "../../syntax/source.ts";
import { insertion, lineEnd, lineStart, nextLine, restOfLine } from "../../syntax/source.ts";
import { closedSectionFinder } from "../common/closed-sections.ts";
import { FIRST_TASK, nextId, requireOnly } from "../common/new-task.ts";
import { replaceProse, retitle } from "../common/prose-edits.ts";
import { goesOnIn } from "../common/wrapped-line.ts";
import type { Editor, FormatEditing } from "../definition.ts";

const DEFAULT_MARKS = { todo: " ", in_progress: "-", blocked: "!", done: "x" };
const LONGEST_MARKER = 11;

const itemOf = (task: Task) => task.source as BoxedItem;

/**
 * Gives a box the mark that the file has for a state. Conductor knows only `[~]` for work in
 * progress.
 */
export function boxEdit(
  { folders, source }: Input,
  box: Box,
  state: keyof typeof DEFAULT_MARKS,
  others: readonly Box[],
): Edit {
  const isConductor =
    folders.includes("conductor") || /^(?:- |#+ )\[.\] \**(?:Track|Task): /m.test(source.text);
  const usual = others.find((other) => other.state === state)?.mark ?? DEFAULT_MARKS[state];
  return {
    start: box.start + 1,
    end: box.end - 1,
    text: isConductor && state === "in_progress" ? "~" : usual,
  };
}

export const checklistEditing: FormatEditing<Input> = {
  format: checklistFormat,
  editor: checklistEditor,
  starter: {
    render: (title) => `# ${escapeMarkdown(title)}\n\n- [ ] T001 ${FIRST_TASK.title}\n`,
  },
  hints: { boxes: { " ": "todo", x: "done", "-": "in progress", "!": "blocked" } },
};

function checklistEditor(input: Input): Editor {
  const { tasks } = input.plan;
  const { text } = input.source;
  return {
    setState(task, state) {
      const { box } = itemOf(task);
      // The format has no mark for cancelled. The box is left open, so that other tools do not
      // count the task as done.
      const written = state === "cancelled" ? "todo" : state;
      if (box.state === written) return { edits: [], written, keepsReason: false };
      const boxes = tasks.map((other) => itemOf(other).box);
      return { edits: [boxEdit(input, box, written, boxes)], written, keepsReason: false };
    },
    keys: ["title", "description"],
    set(task, { key, value }) {
      const { box, item, firstChild } = itemOf(task);
      const line = restOfLine(text, box.end);
      const firstLine = text.slice(lineStart(text, box.start), line.end);
      const restOfParagraph = text.slice(nextLine(text, box.end), item.lead?.end);
      requireUnwrapped(task, firstLine, restOfParagraph);
      const indent = blankedUpTo(text, box.start);
      if (key === "title") {
        const edit = retitle(text, line, task, value);
        if (!edit) return [];
        const newLine = text.slice(lineStart(text, box.start), edit.start) + edit.text;
        const gap = insertion(nextLine(text, box.end), `${indent.trimEnd()}\n`);
        return goesOnIn(newLine, restOfParagraph) ? [edit, gap] : [edit];
      }
      const ownEnd = firstChild === undefined ? item.end : lineStart(text, firstChild);
      const prose = { start: line.end, end: Math.max(line.end, ownEnd) };
      const description = value as string | undefined;
      const lead = leadOfDescription(firstLine, description ?? "", indent);
      return replaceProse(text, [prose], description, lead);
    },
    remove(task) {
      const { start, end } = itemOf(task).item;
      return [{ start, end: nextLine(text, end - 1), text: "" }];
    },
    add(task, next) {
      requireOnly(task, ["title", "id", "description"], "A checklist");
      return [addTask(input, task, next)];
    },
  };
}

/**
 * The title is the first line, and the description the rest. Where one sentence runs through both,
 * an edit of either would leave half of it, and only its author knows where it ends.
 */
function requireUnwrapped({ id }: Task, firstLine: string, restOfParagraph: string): void {
  if (!goesOnIn(firstLine, restOfParagraph)) return;
  throw refused(
    "unsafe-edit",
    `The title of ${id} seems to go on in the next line, and an edit would leave half a sentence. Join the two lines, or put a blank line between them.`,
  );
}

/** A blank line keeps a description from reading as the rest of the title. */
function leadOfDescription(firstLine: string, description: string, indent: string): string {
  return goesOnIn(firstLine, description) ? `\n${indent.trimEnd()}\n${indent}` : `\n${indent}`;
}

/** What stands before an offset in its line, with spaces in place of list markers. */
function blankedUpTo(text: string, offset: number): string {
  return text.slice(lineStart(text, offset), offset).replace(/[^>\t]/g, " ");
}

function addTask(input: Input, task: NewTask, next: Task | undefined): Edit {
  const { tasks } = input.plan;
  const { text } = input.source;
  const isInClosedSection = closedSectionFinder(input.markdown.blocks);
  const isAmongWork = (other: Task) =>
    other.parent < 0 && !other.optional && !isInClosedSection(itemOf(other).item.start);
  const line = firstLineOf(tasks, task);
  const neighbour = next ?? tasks.findLast(isAmongWork);
  if (!neighbour) {
    const item = renderItem("", "-", line, task.description);
    return insertion(text.length, `${leadOfNewList(text, tasks)}${item}\n`);
  }
  const { start, end } = itemOf(neighbour).item;
  const indent = blankedUpTo(text, start);
  const marker = /^\S+/.exec(text.slice(start, start + LONGEST_MARKER))?.[0] ?? "-";
  const ownMarker = marker.replace(/\d+/, (nth) => String(Number(nth) + (next ? 0 : 1)));
  const item = renderItem(indent, ownMarker, line, task.description);
  if (next) return insertion(lineStart(text, start), `${item}\n`);
  return insertion(lineEnd(text, end), `\n${item}`);
}

/** The title, after a label if one was given or most tasks have one. */
function firstLineOf(tasks: readonly Task[], task: NewTask): string {
  const labelled = tasks.filter((other) => itemOf(other).isLabelled);
  const usesLabels = labelled.length > tasks.length / 2;
  const label = task.id ?? (usesLabels ? nextId(labelled, "T001") : undefined);
  const title = escapeMarkdown(task.title);
  if (!label) return title;
  const line = /^\d+$/.test(label) ? `${label}. ${title}` : `${label} ${title}`;
  if (idAndTitleOf(line).id !== label)
    throw usage(`A checklist's id is a label such as T001, 1.2 or US-3, and "${label}" is none.`);
  return line;
}

function renderItem(
  indent: string,
  marker: string,
  line: string,
  description: string | undefined,
): string {
  const item = `${indent}${marker} [ ] ${line}`;
  if (!description) return item;
  const inside = indent + " ".repeat(marker.length + 1);
  const prose = escapeProse(description).replaceAll("\n", `\n${inside}`);
  return item + leadOfDescription(item, description, inside) + prose;
}

/** What goes between the end of a file and a list that starts there. */
function leadOfNewList(text: string, tasks: readonly Task[]): string {
  const blankLine = text.endsWith("\n") ? "\n" : "\n\n";
  // All other tasks are optional or put away. A heading keeps the new one out of their section.
  if (tasks.length > 0) return `${blankLine}# Tasks\n\n`;
  return text === "" || /\n\r?\n$/.test(text) ? "" : blankLine;
}
