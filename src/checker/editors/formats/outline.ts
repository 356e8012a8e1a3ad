import { usage } from "../../base/errors.ts";
import { idAndTitleOf } from "../../formats/adapters/checklist/box.ts";
import type { Entry } from "../../formats/adapters/outline/entry.ts";
import { isTitle } from "../../formats/adapters/outline/entry.ts";
import { outlineFormat } from "../../formats/adapters/outline/format.ts";
import type { OutlineLayout } from "../../formats/adapters/outline/read.ts";
import { markerOf } from "../../formats/common/prose-status.ts";
import type { NewTask } from "../../model/new-task.ts";
import type { Task } from "../../model/plan.ts";
import type { Span } from "../../syntax/fault.ts";
import { escapeMarkdown } from "../../syntax/markdown-text.ts";
import { lineEnd, lineStart } from "../../syntax/source.ts";
import { closedSectionFinder } from "../common/closed-sections.ts";
import { nextId, requireOnly } from "../common/new-task.ts";
import { ownProseIn } from "../common/own-prose.ts";
import { insertSection, renderDescription, replaceProse, retitle } from "../common/prose-edits.ts";
import type { Editor, FormatEditing } from "../definition.ts";
import { OutlineStatuses } from "./outline-status.ts";

export const outlineEditing: FormatEditing<OutlineLayout> = {
  format: outlineFormat,
  editor: outlineEditor,
};

function outlineEditor(layout: OutlineLayout): Editor {
  const { text } = layout.input.source;
  const { blocks } = layout.input.markdown;
  const statuses = new OutlineStatuses(layout);
  return {
    leaseKeys(task) {
      const entry = task.source as Entry;
      return entry.state === "todo" ? { was: statuses.wordsOf(entry) } : {};
    },
    setState(task, state, _reason, lease) {
      const entry = task.source as Entry;
      // Such a task is left open, so that other tools do not count it as done.
      const written = state === "cancelled" && !canSayCancelled(entry) ? "todo" : state;
      const was = written === "todo" && typeof lease?.was === "string" ? lease.was : undefined;
      return { edits: statuses.set(entry, written, was), written, keepsReason: false };
    },
    keys: ["title", "description"],
    set(task, { key, value }) {
      const entry = task.source as Entry;
      if (key !== "title") {
        const spans = ownProseIn(text, blocks, proseOf(text, entry));
        return replaceProse(text, spans, value as string | undefined);
      }
      const edit = retitle(text, entry.section.heading, task, value);
      return edit ? [edit] : [];
    },
    add(task, before) {
      requireOnly(task, ["title", "id", "description"], "An outline");
      const tops = topEntries(layout);
      const last = tops.at(-1);
      const isInClosedSection = closedSectionFinder(blocks);
      const above = tops.findLast(({ section }) => !isInClosedSection(section.heading.start));
      const next = (before?.source as Entry | undefined)?.section.heading;
      const level = (next ?? above?.section.heading)?.level ?? 2;
      const label = labelFor(task, last, layout.input.plan.tasks);
      const title = (label ? `${label}: ` : "") + escapeMarkdown(task.title);
      const marked = withStatusLike(text, last, title, statuses.wordsForNewTask(last));
      const section = `${"#".repeat(level)} ${marked}\n${renderDescription(task.description)}`;
      return [insertSection(text, next?.start ?? above?.section.end ?? text.length, section)];
    },
  };
}

/** A box cannot, and neither can a sign without words. */
function canSayCancelled({ box, marker, stated }: Entry): boolean {
  return !box && [marker, stated].every((status) => !status || status.words);
}

/** The text under an entry's heading, less its `Status:` line. */
function proseOf(text: string, { section, line, ownEnd }: Entry): Span[] {
  const start = section.heading.end;
  if (!line || line.start >= ownEnd) return [{ start, end: ownEnd }];
  return [
    { start, end: lineStart(text, line.start) },
    { start: lineEnd(text, line.start), end: ownEnd },
  ];
}

/** The required tasks that have no task above them but the file's title. */
function topEntries({ input, entries }: OutlineLayout): Entry[] {
  return entries.filter((entry, nth) => {
    const task = input.plan.tasks[nth] as Task;
    const parent = entries[task.parent];
    return !isTitle(entry.section) && !task.optional && (!parent || isTitle(parent.section));
  });
}

/** The label that was given, or the next one in the style of the last task, if that has one. */
function labelFor(
  { id }: NewTask,
  last: Entry | undefined,
  tasks: readonly Task[],
): string | undefined {
  if (id && idAndTitleOf(`${id}: x`).id !== id)
    throw usage(`An outline's id is a label such as T001, 1.2 or US-3, and "${id}" is none.`);
  if (id !== undefined || !last) return id;
  const { kind, number } =
    /^\W*(?<kind>task|phase|stage|step)\s+(?<number>\d+)/i.exec(last.title)?.groups ?? {};
  if (kind) return `${kind} ${Math.max(Number(number), highestOf(kind, tasks)) + 1}`;
  if (!last.isLabelled) return undefined;
  const labelled = tasks.filter(({ source }) => source.isLabelled);
  return nextId(labelled, "T1");
}

/**
 * A heading's text with its status, which is written as the model's is: as a box, a marker or a
 * line.
 */
function withStatusLike(
  text: string,
  model: Entry | undefined,
  title: string,
  status: string,
): string {
  const marked = `${title} [${status}]`;
  // A marker in square brackets overrules anything in the title that reads as one.
  const safeTitle = markerOf(title, true) ? marked : title;
  if (model?.box) return `[ ] ${safeTitle}`;
  if (model?.marker && !model.line) return marked;
  const lead = model?.line ? text.slice(lineStart(text, model.line.start), model.line.start) : "";
  return `${safeTitle}\n\n${/^[-*_ ]*status\W*$/i.test(lead) ? lead : "**Status**: "}${status}`;
}

/** The highest number among the tasks of one kind, such as "Stage". */
function highestOf(kind: string, tasks: readonly Task[]): number {
  const prefix = `${kind.toLowerCase()}-`;
  return tasks.reduce(
    (most, { id }) =>
      Math.max(most, (id.startsWith(prefix) && Number.parseInt(id.slice(prefix.length), 10)) || 0),
    0,
  );
}
