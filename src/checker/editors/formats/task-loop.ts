import { fieldsOf } from "../../formats/common/task-fields.ts";
import type { ListLayout } from "../../formats/definition.ts";
import { taskLoopFormat } from "../../formats/task-loop/format.ts";
import { TASK_LOOP_DIALECT } from "../../formats/task-loop/read.ts";
import { ALL_KEYS } from "../../model/new-task.ts";
import type { JsonDocument } from "../../syntax/json.ts";
import { FIRST_TASK, idLike, nextId, sharedKeys } from "../common/new-task.ts";
import { addItem, setField } from "../common/set-field.ts";
import { setStateKeys } from "../common/set-state.ts";
import { statusWordsOf, wordFor } from "../common/status-word.ts";
import type { Editor, FormatEditing } from "../definition.ts";
import { JsonEditor } from "../syntax/json.ts";
import { writeTaskLoop } from "./task-loop-write.ts";

export const taskLoopEditing: FormatEditing<ListLayout<JsonDocument>> = {
  format: taskLoopFormat,
  editor: taskLoopEditor,
  write: writeTaskLoop,
  starter: {
    render: (_title, $schema) => ({
      $schema,
      version: 1,
      tasks: [{ id: "T-01", ...FIRST_TASK, status: "pending", passes: false, checks: [] }],
    }),
  },
};

function taskLoopEditor({ plan: { tasks }, document, list }: ListLayout<JsonDocument>): Editor {
  return {
    setState(task, state, reason) {
      // On any other task, "reason" is the user's own key.
      const hadReason = task.state === "blocked" || task.state === "cancelled";
      const more = reason !== null || hadReason ? { reason: reason ?? undefined } : {};
      return setStateKeys(tasks, task, state, { dialect: TASK_LOOP_DIALECT, more });
    },
    keys: ALL_KEYS,
    set: (task, setting) => setField(tasks, task, setting),
    remove: (task) => new JsonEditor(document).remove(fieldsOf(task).path),
    setDocument: (path) => new JsonEditor(document).update([], { source: path }),
    add(task, before) {
      const id = idLike(tasks, task.id ?? nextId(tasks, "T-01"));
      const status = wordFor("todo", TASK_LOOP_DIALECT, statusWordsOf(tasks));
      const { title, description } = task;
      const item = { id, title, description, status, passes: false, ...sharedKeys(tasks, task) };
      return addItem(document, list, item, before);
    },
  };
}
