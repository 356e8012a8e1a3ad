import { usage } from "../../base/errors.ts";
import { quote, slug } from "../../base/words.ts";
import { bmadFormat } from "../../formats/adapters/bmad/format.ts";
import type { Story } from "../../formats/adapters/bmad/story.ts";
import type { ListLayout } from "../../formats/definition.ts";
import { normalWord } from "../../model/state.ts";
import type { Mapping } from "../../syntax/data.ts";
import { type Edit, indentAt, insertion, lineEnd } from "../../syntax/source.ts";
import { YamlDocument } from "../../syntax/yaml.ts";
import { requireOnly } from "../common/new-task.ts";
import type { Editor, FormatEditing } from "../definition.ts";
import { documentEditor } from "../syntax/document.ts";
import { renderYamlBlock } from "../syntax/yaml-render.ts";

export const bmadEditing: FormatEditing<ListLayout> = { format: bmadFormat, editor: sprintEditor };

function sprintEditor({ document, list }: ListLayout): Editor {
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
      const id = task.id ?? nextStoryId(document.keys(list), task.title);
      if (!/^\d+-\d+[a-z]?-\S+$/.test(id))
        throw usage(`A story's id is written like 1-2-write-the-report, and ${quote(id)} is not.`);
      return insertIntoEpic({ document, list }, id) ?? editor.append(list, "backlog", id);
    },
  };
}

/** The word for a story that nobody works on: the one that it has or had, if that is known. */
function waitingWord(story: Story, lease: Mapping | undefined): string {
  if (isWaiting(story)) return story.word;
  if (typeof lease?.was === "string" && lease.was) return lease.was;
  return story.hasFile() ? "ready-for-dev" : "backlog";
}

/** The number of the epic that a key opens or is a story of. A retrospective has none. */
function epicOf(key: string): string | undefined {
  return (/^epic-(?<epic>\d+)$/i.exec(key) ?? /^(?<epic>\d+)-\d/.exec(key))?.groups?.epic;
}

/** The next story of the last epic, which may have none yet. */
function nextStoryId(keys: readonly string[], title: string): string {
  const epic = keys.map(epicOf).findLast(Boolean) ?? "1";
  const stories = keys
    .filter((key) => epicOf(key) === epic)
    .map((key) => Number(/^\d+-(?<story>\d+)/.exec(key)?.groups?.story ?? 0));
  return `${epic}-${Math.max(0, ...stories) + 1}-${slug(title, 12, 80) || "story"}`;
}

/** Puts a story below the last line of its epic, if the file has that epic and a line for each key. */
function insertIntoEpic(
  { document, list }: Pick<ListLayout, "document" | "list">,
  id: string,
): Edit[] | undefined {
  if (!(document instanceof YamlDocument)) return undefined;
  const { flow, members } = document.node(list);
  const lastKey = document.keys(list).findLast((key) => epicOf(key) === epicOf(id));
  const above = lastKey === undefined ? undefined : members?.get(lastKey);
  if (flow || !above?.key) return undefined;
  const { text } = document.excerpt;
  const line = renderYamlBlock({ [id]: "backlog" }, indentAt(text, above.key.start)).trimEnd();
  return [insertion(lineEnd(text, above.end), line)];
}

function isWaiting({ word }: Story): boolean {
  return /^(?:backlog|drafted|ready for dev)$/.test(normalWord(word));
}
