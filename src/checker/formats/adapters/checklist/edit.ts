import { usage } from "../../../base/errors.ts";
import type { Task } from "../../../model/plan.ts";
import { escapeMarkdown, escapeProse } from "../../../syntax/markdown-text.ts";
import { type Edit, insertion, lineEnd, lineStart, nextLine } from "../../../syntax/source.ts";
import type { Input } from "../../common/input.ts";
import { nextId, requireOnly } from "../../common/new-task.ts";
import { replaceProse, retitle } from "../../common/prose-edits.ts";
import type { Editor } from "../../definition.ts";
import { type Box, idAndTitleOf } from "./box.ts";
import type { BoxedItem } from "./item.ts";

const DEFAULT_MARKS = { todo: " ", in_progress: "-", blocked: "!", done: "x" };

const itemOf = (task: Task) => task.source as BoxedItem;

/** Gives a box the mark that the file has for a state. Conductor knows only `[~]` for work in progress. */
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

export function checklistEditor(input: Input): Editor {
  const {
    plan: { tasks },
    source: { text },
  } = input;
  return {
    setState(task, state) {
      const { box } = itemOf(task);
      // The format has no mark for cancelled. The box is left open, so that other tools do not count the task as done.
      const written = state === "cancelled" ? "todo" : state;
      if (box.state === written) return { edits: [], written, keepsReason: false };
      const edit = boxEdit(
        input,
        box,
        written,
        tasks.map((other) => itemOf(other).box),
      );
      return { edits: [edit], written, keepsReason: false };
    },
    keys: ["title", "description"],
    set(task, { key, value }) {
      const { box, item, firstChild } = itemOf(task);
      const end = lineEnd(text, box.end);
      if (key === "title")
        return [retitle(text, { start: box.end, end }, task, value) ?? []].flat();
      const indent = text.slice(lineStart(text, box.start), box.start).replace(/[^>\t]/g, " ");
      const prose = {
        start: end,
        end: Math.max(end, firstChild === undefined ? item.end : lineStart(text, firstChild)),
      };
      return replaceProse(text, [prose], value as string | undefined, `\n${indent}`);
    },
    remove: (task) => [
      { start: itemOf(task).item.start, end: nextLine(text, itemOf(task).item.end - 1), text: "" },
    ],
    add(task, next) {
      requireOnly(task, ["title", "id", "description"], "A checklist");
      const last = next ?? tasks.findLast((other) => other.parent < 0 && !other.optional);
      const labelled = tasks.filter((other) => itemOf(other).isLabelled);
      const label =
        task.id ?? (2 * labelled.length > tasks.length ? nextId(labelled, "T001") : undefined);
      const line =
        (label ? `${label}${/^\d+$/.test(label) ? "." : ""} ` : "") + escapeMarkdown(task.title);
      if (label && idAndTitleOf(line).id !== label)
        throw usage(
          `A checklist's id is a label such as T001, 1.2 or US-3, and "${label}" is none.`,
        );

      const item = last && itemOf(last).item;
      const before = item
        ? text.slice(lineStart(text, item.start), item.start).replace(/[^>\t]/g, " ")
        : "";
      const lastMarker = item && /^\S+/.exec(text.slice(item.start, item.start + 11))?.[0];
      const marker =
        lastMarker?.replace(/\d+/, (nth) => String(Number(nth) + (next ? 0 : 1))) ?? "-";
      const indent = `\n${before}${" ".repeat(marker.length + 1)}`;
      const details = task.description
        ? indent + escapeProse(task.description).replaceAll("\n", indent)
        : "";
      const rendered = `${before}${marker} [ ] ${line}${details}`;
      if (item && next) return [insertion(lineStart(text, item.start), `${rendered}\n`)];
      if (item) return [insertion(lineEnd(text, item.end), `\n${rendered}`)];
      // A heading of its own keeps the task out of an optional section that ends the file.
      const gap =
        /^$|\n\r?\n$/.test(text) && tasks.length === 0
          ? ""
          : `${text.endsWith("\n") ? "" : "\n"}\n${tasks.length > 0 ? "# Tasks\n\n" : ""}`;
      return [insertion(text.length, `${gap}${rendered}\n`)];
    },
  };
}
