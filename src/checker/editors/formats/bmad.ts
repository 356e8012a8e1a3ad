import { usage } from "../../base/errors.ts";
import { quote, slug } from "../../base/words.ts";
import { bmadFormat } from "../../formats/adapters/bmad/format.ts";
import type { Story } from "../../formats/adapters/bmad/story.ts";
import type { ListLayout } from "../../formats/definition.ts";
import type { Task } from "../../model/plan.ts";
import { normalWord } from "../../model/state.ts";
import type { Mapping } from "../../syntax/data.ts";
import { requireOnly } from "../common/new-task.ts";
import type { Editor, FormatEditing } from "../definition.ts";
import { documentEditor } from "../syntax/document.ts";

export const bmadEditing: FormatEditing<ListLayout> = { format: bmadFormat, editor: sprintEditor };

function sprintEditor({ plan, document, list }: ListLayout): Editor {
  const editor = documentEditor(document);
  return {
    leaseKeys(task) {
      const story = task.source as Story;
      return isWaiting(story) ? { was: story.word } : {};
    },
    setState(task, state, _reason, lease) {
      const story = task.source as Story;
      // A story that is given back stays in review, as its code is written.
      if (normalWord(story.word) === "review" && state !== "done")
        return { edits: [], written: "in_progress", keepsReason: false };
      // BMAD has no word for blocked or cancelled. The story stays open, so that BMAD does not
      // count it as done.
      const written = state === "done" || state === "in_progress" ? state : "todo";
      const words = { done: "done", in_progress: "in-progress", todo: waitingWord(story, lease) };
      const edits = editor.update(list, { [story.key]: words[written] });
      return { edits, written, keepsReason: false };
    },
    keys: [],
    add(task) {
      requireOnly(task, ["title", "id"], "A sprint status");
      const id = task.id ?? nextStoryId(plan.tasks, task.title);
      if (!/^\d+-\d+[a-z]?-\S+$/.test(id))
        throw usage(`A story's id is written like 1-2-write-the-report, and ${quote(id)} is not.`);
      return editor.append(list, "backlog", id);
    },
  };
}

/** The word for a story that nobody works on: the one that it has or had, if that is known. */
function waitingWord(story: Story, lease: Mapping | undefined): string {
  if (isWaiting(story)) return story.word;
  if (typeof lease?.was === "string" && lease.was) return lease.was;
  return story.hasFile() ? "ready-for-dev" : "backlog";
}

/** The next story of the last epic. */
function nextStoryId(tasks: readonly Task[], title: string): string {
  const numbers = tasks.map(({ id }) => /^(?<epic>\d+)-(?<story>\d+)/.exec(id)?.groups);
  const { epic = "1", story = "0" } = numbers.findLast(Boolean) ?? {};
  return `${epic}-${Number(story) + 1}-${slug(title, 12, 80) || "story"}`;
}

function isWaiting({ word }: Story): boolean {
  return /^(?:backlog|drafted|ready for dev)$/.test(normalWord(word));
}
