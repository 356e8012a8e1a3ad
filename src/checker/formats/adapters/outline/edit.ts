import { usage } from "../../../base/errors.ts";
import type { Task } from "../../../model/plan.ts";
import type { State } from "../../../model/state.ts";
import type { Span } from "../../../syntax/fault.ts";
import { escapeMarkdown, escapeProse } from "../../../syntax/markdown-text.ts";
import { type Edit, insertion, lineEnd, lineStart } from "../../../syntax/source.ts";
import type { Input } from "../../common/input.ts";
import { nextId, requireOnly } from "../../common/new-task.ts";
import { replaceProse, retitle } from "../../common/prose-edits.ts";
import { markerOf, type ProseStatus, SIGNS_BY_STATE } from "../../common/prose-status.ts";
import type { Editor } from "../../definition.ts";
import { idAndTitleOf } from "../checklist/box.ts";
import { boxEdit } from "../checklist/edit.ts";
import { type Entry, isTitle } from "./entry.ts";

const USUAL_WORDS = {
  todo: "Not Started",
  in_progress: "In Progress",
  blocked: "Blocked",
  done: "Complete",
  cancelled: "Cancelled",
};

export function outlineEditor(input: Input, entries: readonly Entry[]): Editor {
  const { text } = input.source;
  const textAt = (span: Span | undefined) => span && text.slice(span.start, span.end);
  const statusOf = ({ stated, marker }: Entry) => stated ?? marker;

  /** Edits that make a status say a state, in the words and with the sign that the file has for it. */
  const restate = ({ sign, words }: ProseStatus, state: State, was?: string): Edit[] => {
    const alike = entries
      .flatMap(({ stated, marker }) => [stated ?? [], marker ?? []].flat())
      .filter((each) => each.state === state);
    const used = alike
      .map((each) => textAt(each.words))
      .find((word) => word && !/review|deferred|partial|backlog/i.test(word));
    const [old = "", word] = [textAt(words), was ?? used ?? USUAL_WORDS[state]];
    const cased =
      old === old.toUpperCase()
        ? word.toUpperCase()
        : old === old.toLowerCase()
          ? word.toLowerCase()
          : word;
    const mark =
      alike.map((each) => textAt(each.sign)).find(Boolean) ?? SIGNS_BY_STATE[state][0] ?? "🚫";
    return [sign ? { ...sign, text: mark } : [], words ? { ...words, text: cased } : []].flat();
  };

  return {
    leaseKeys: ({ source }) =>
      (source as Entry).state === "todo" ? { was: textAt(statusOf(source as Entry)?.words) } : {},
    setState({ source }, state, _reason, lease) {
      const { box, marker, line, stated } = source as Entry;
      // A box or a sign cannot say cancelled. It is left open, so that other tools do not count the task as done.
      const written =
        state === "cancelled" && (box || [marker, stated].some((each) => each && !each.words))
          ? "todo"
          : state;
      const was = written === "todo" && typeof lease?.was === "string" ? lease.was : undefined;
      const boxes = entries.flatMap((entry) => entry.box ?? []);
      const edits = [
        box && box.state !== written && written !== "cancelled"
          ? boxEdit(input, box, written, boxes)
          : [],
        line && !stated
          ? restate({ state, sign: undefined, words: line, end: line.end }, written)
          : [],
        ...[marker, stated].map((status) =>
          status && status.state !== written ? restate(status, written, was) : [],
        ),
      ].flat();
      return { edits, written, keepsReason: false };
    },
    keys: ["title", "description"],
    set(task, { key, value }) {
      const { section, line, ownEnd } = task.source as Entry;
      const start = section.heading.end;
      if (key === "title") return [retitle(text, section.heading, task, value) ?? []].flat();
      const spans =
        line && line.start < ownEnd
          ? [
              { start, end: lineStart(text, line.start) },
              { start: lineEnd(text, line.start), end: ownEnd },
            ]
          : [{ start, end: ownEnd }];
      return replaceProse(text, spans, value as string | undefined);
    },
    add(task, before) {
      requireOnly(task, ["title", "id", "description"], "An outline");
      const { tasks } = input.plan;
      const last = entries.findLast(
        (entry, nth) =>
          !isTitle(entry.section) &&
          !tasks[nth]?.optional &&
          (tasks[nth]?.parent === -1 ||
            isTitle((entries[tasks[nth]?.parent ?? 0] as Entry).section)),
      );
      const next = (before?.source as Entry | undefined)?.section.heading;
      const level = (next ?? last?.section.heading)?.level ?? 2;
      const [, kind, number] = /^\W*(task|phase|stage|step)\s+(\d+)/i.exec(last?.title ?? "") ?? [];
      const label =
        task.id ??
        (kind
          ? `${kind} ${Math.max(Number(number), highestOf(kind, tasks)) + 1}`
          : last?.isLabelled
            ? nextId(
                tasks.filter(({ source }) => source.isLabelled),
                "T1",
              )
            : undefined);
      if (task.id && idAndTitleOf(`${task.id}: x`).id !== task.id)
        throw usage(
          `An outline's id is a label such as T001, 1.2 or US-3, and "${task.id}" is none.`,
        );
      const title = `${label ? `${label}: ` : ""}${escapeMarkdown(task.title)}`;
      const lead =
        last?.line &&
        /^[-*_ ]*status\W*$/i.exec(
          text.slice(lineStart(text, last.line.start), last.line.start),
        )?.[0];
      const [word] = restate(
        {
          state: "todo",
          sign: undefined,
          words: (last && statusOf(last)?.words) ?? { start: 0, end: 0 },
          end: 0,
        },
        "todo",
      );
      const status = last && statusOf(last)?.words ? word?.text : USUAL_WORDS.todo;
      // A marker in square brackets goes before anything in the title that reads as one.
      const needsMarker = markerOf(title, true) || (last && !last.box && !last.line);
      const line =
        last?.box || (last && !last.line) ? "" : `\n\n${lead || "**Status**: "}${status}`;
      const marked = `${last?.box ? "[ ] " : ""}${title}${needsMarker ? ` [${status}]` : ""}${line}`;
      const section = `${"#".repeat(level)} ${marked}\n${task.description ? `\n${escapeProse(task.description)}\n` : ""}`;
      const at = next?.start ?? last?.section.end ?? text.length;
      const gap = /\n\r?\n$|^$/.test(text.slice(0, at))
        ? ""
        : text[at - 1] === "\n"
          ? "\n"
          : "\n\n";
      return [insertion(at, gap + section + (at < text.length ? "\n" : ""))];
    },
  };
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
