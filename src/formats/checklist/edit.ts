import { usage } from "../../model/errors.ts";
import type { Plan, Task } from "../../model/plan.ts";
import { escapeMarkdown, escapeProse } from "../../syntax/markdown-text.ts";
import { insertion, lineEnd, lineStart, type Source } from "../../syntax/source.ts";
import { nextId } from "../common/new-task.ts";
import type { Editor } from "../definition.ts";
import { nameOf } from "./box.ts";
import type { BoxedItem } from "./item.ts";

const DEFAULT_MARKS = { todo: " ", in_progress: "-", blocked: "!", done: "x" };

const itemOf = (task: Task) => task.source as BoxedItem;

export function checklistEditor({ tasks }: Plan, { text }: Source): Editor {
  return {
    setState(task, state) {
      const { box } = itemOf(task);
      // The format has no mark for cancelled. The box is left open, so that other tools do not count the task as done.
      const written = state === "cancelled" ? "todo" : state;
      if (box.state === written) return { edits: [], written, keepsReason: false };
      const inUse = tasks.find((other) => itemOf(other).box.state === written);
      const mark = inUse ? itemOf(inUse).box.mark : DEFAULT_MARKS[written];
      return { edits: [{ start: box.start + 1, end: box.end - 1, text: mark }], written, keepsReason: false };
    },
    add(task) {
      const unsayable = (["priority", "dependsOn", "checks", "paths", "assignee"] as const).find(
        (key) => String(task[key] ?? "") !== "",
      );
      if (unsayable) throw usage(`A checklist has no way to hold ${unsayable}. Leave it out, or use a workplan.`);
      const last = tasks.findLast((other) => other.parent < 0 && !other.optional);
      const labelled = tasks.filter((other) => itemOf(other).isLabelled);
      const label = task.id ?? (2 * labelled.length > tasks.length ? nextId(labelled, "T001") : undefined);
      const line = (label ? `${label}${/^\d+$/.test(label) ? "." : ""} ` : "") + escapeMarkdown(task.title);
      if (label && nameOf(line).id !== label)
        throw usage(`A checklist's id is a label such as T001, 1.2 or US-3, and "${label}" is none.`);

      const item = last && itemOf(last).item;
      const before = item ? text.slice(lineStart(text, item.start), item.start).replace(/[^>\t]/g, " ") : "";
      const lastMarker = item && /^\S+/.exec(text.slice(item.start, item.start + 11))?.[0];
      const marker = lastMarker?.replace(/\d+/, (nth) => String(Number(nth) + 1)) ?? "-";
      const indent = `\n${before}${" ".repeat(marker.length + 1)}`;
      const details = task.description ? indent + escapeProse(task.description).replaceAll("\n", indent) : "";
      const rendered = `${before}${marker} [ ] ${line}${details}`;
      if (item) return [insertion(lineEnd(text, item.end), `\n${rendered}`)];
      // A heading of its own keeps the task out of an optional section that ends the file.
      const gap = text === "" ? "" : `${text.endsWith("\n") ? "" : "\n"}\n${tasks.length > 0 ? "# Tasks\n\n" : ""}`;
      return [insertion(text.length, `${gap}${rendered}\n`)];
    },
  };
}
