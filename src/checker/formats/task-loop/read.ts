import { isTask, isTaskLoop } from "../../../generated/task-loop.js";
import { quote } from "../../base/words.ts";
import type { Task } from "../../model/plan.ts";
import { isMapping } from "../../syntax/data.ts";
import type { JsonDocument } from "../../syntax/json.ts";
import { type Dialect, USUAL_DIALECT, wordFor } from "../common/dialect.ts";
import { KnownKeys } from "../common/fields.ts";
import type { Input } from "../common/input.ts";
import { setJsonState } from "../common/json-editor.ts";
import { reportUnreadable, reportUnreadLists } from "../common/json-rules.ts";
import { idLike, nextId, sharedKeys } from "../common/new-task.ts";
import { readPlanKeys } from "../common/plan-keys.ts";
import { ALL_KEYS, addItem, setField } from "../common/set-field.ts";
import {
  fieldsOf,
  HARMLESS_KEYS,
  statusWordsOf,
  TASK_KEYS,
  TaskFields,
} from "../common/task-fields.ts";
import type { Editor } from "../definition.ts";

export const DIALECT: Dialect = { ...USUAL_DIALECT, done: ["passed"], cancelled: ["skipped"] };
const FILE_KEYS = new KnownKeys(["version", "tasks"]);
const KEYS = new KnownKeys(
  [...TASK_KEYS, "passes", "notes", "reason", "description"],
  HARMLESS_KEYS,
);

export function readTaskLoop(input: Input): Editor | undefined {
  const file = input.readJson();
  if (!file) return undefined;
  const { findings, document } = file;
  const { version, tasks } = file.values;
  if (typeof version === "number" && version > 1) {
    const message = `The file is version ${quote(version)}, and this Loopfile reads version 1. Upgrade Loopfile.`;
    file.report("version", "unsupported-version", "error", message);
    return undefined;
  }
  if (Array.isArray(tasks)) file.skipSchemaCheck("tasks");
  readPlanKeys(file, input.plan);
  input.plan.title = file.text("title");
  input.plan.introduction = file.text("description");
  file.check(isTaskLoop, FILE_KEYS, document.value);
  if (!Array.isArray(tasks) || !findings.isWithinTaskLimit(tasks.length)) return undefined;

  tasks.forEach((item, nth) => {
    const fields = new TaskFields(findings, document, ["tasks", nth], item);
    if (!isMapping(item)) {
      reportUnreadable(fields, item);
      return;
    }
    const id = fields.text("id");
    const task = fields.task(id ?? "", fields.text("title") ?? "", fields.state(DIALECT), -1);
    if (task.state === "blocked") task.reason = fields.text("reason") ?? fields.text("notes");
    if (task.state === "cancelled") task.reason = fields.text("reason");
    fields.reportUnread(task, isTask, KEYS);
    if (id !== null) findings.add(task);
  });
  reportUnreadLists(file, ["tasks"]);
  TaskFields.rankTheRest(input.plan.tasks);
  return editor(input.plan.tasks, document);
}

function editor(tasks: readonly Task[], document: JsonDocument): Editor {
  return {
    setState(task, state, reason) {
      // On any other task, "reason" is the user's own key.
      const hadReason = task.state === "blocked" || task.state === "cancelled";
      const keys = reason !== null || hadReason ? { reason: reason ?? undefined } : {};
      return setJsonState(tasks, task, state, DIALECT, keys);
    },
    keys: ALL_KEYS,
    set: (task, setting) => setField(tasks, task, setting),
    remove: (task) => document.remove(fieldsOf(task).path),
    add(task, before) {
      const id = idLike(tasks, task.id ?? nextId(tasks, "T-01"));
      const status = wordFor("todo", DIALECT, statusWordsOf(tasks));
      const { title, description } = task;
      const item = { id, title, description, status, passes: false, ...sharedKeys(tasks, task) };
      return addItem(document, ["tasks"], item, before);
    },
  };
}
