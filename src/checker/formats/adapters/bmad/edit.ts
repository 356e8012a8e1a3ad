import { usage } from "../../../base/errors.ts";
import { quote, slug } from "../../../base/words.ts";
import type { Task } from "../../../model/plan.ts";
import { normalWord } from "../../../model/state.ts";
import type { ListDocument } from "../../../syntax/data.ts";
import { requireOnly } from "../../common/new-task.ts";
import type { Editor } from "../../definition.ts";
import { SPRINT, type Story } from "./story.ts";

export function sprintEditor(tasks: readonly Task[], document: ListDocument): Editor {
  const storyOf = (task: Task) => task.source as Story;
  return {
    leaseKeys: (task) => (isWaiting(storyOf(task)) ? { was: storyOf(task).word } : {}),
    setState(task, state, _reason, lease) {
      const story = storyOf(task);
      const word = normalWord(story.word);
      // A story that is given back stays in review, as its code is written.
      if (word === "review" && state !== "done")
        return { edits: [], written: "in_progress", keepsReason: false };
      // BMAD has no word for blocked or cancelled. The story stays open, so that BMAD does not count it as done.
      const written = state === "done" || state === "in_progress" ? state : "todo";
      const open = isWaiting(story)
        ? story.word
        : typeof lease?.was === "string" && lease.was
          ? lease.was
          : story.hasFile()
            ? "ready-for-dev"
            : "backlog";
      const status = { done: "done", in_progress: "in-progress", todo: open }[written];
      return {
        edits: document.update(SPRINT, { [story.key]: status }),
        written,
        keepsReason: false,
      };
    },
    keys: [],
    add(task) {
      requireOnly(task, ["title", "id"], "A sprint status");
      const [, epic = "1", last = "0"] =
        tasks.map(({ id }) => /^(\d+)-(\d+)/.exec(id)).findLast(Boolean) ?? [];
      const id = task.id ?? `${epic}-${Number(last) + 1}-${slug(task.title, 12, 80) || "story"}`;
      if (!/^\d+-\d+[a-z]?-\S+$/.test(id))
        throw usage(`A story's id is written like 1-2-write-the-report, and ${quote(id)} is not.`);
      return document.append(SPRINT, "backlog", id);
    },
  };
}

function isWaiting({ word }: Story): boolean {
  return /^(?:backlog|drafted|ready for dev)$/.test(normalWord(word));
}
