import { isTask, isTaskLoop } from "../../../generated/task-loop.js";
import { isMapping } from "../../syntax/data.ts";
import type { JsonDocument } from "../../syntax/json.ts";
import { type Dialect, USUAL_DIALECT } from "../common/dialect.ts";
import { KnownKeys } from "../common/fields.ts";
import type { Input } from "../common/input.ts";
import { reportUnreadable, reportUnreadLists } from "../common/json-rules.ts";
import { readPlanKeys, reportNewerVersion } from "../common/plan-keys.ts";
import { HARMLESS_KEYS, TASK_KEYS, TaskFields } from "../common/task-fields.ts";
import type { ListLayout } from "../definition.ts";

export const TASK_LOOP_DIALECT: Dialect = {
  ...USUAL_DIALECT,
  done: ["passed"],
  cancelled: ["skipped"],
};
const FILE_KEYS = new KnownKeys(["version", "tasks"]);
const KEYS = new KnownKeys(
  [...TASK_KEYS, "passes", "notes", "reason", "description"],
  HARMLESS_KEYS,
);

export function readTaskLoop(input: Input): ListLayout<JsonDocument> | undefined {
  const file = input.readJson();
  if (!file) return undefined;
  const { findings, document } = file;
  const { tasks } = file.values;
  if (reportNewerVersion(file, "version")) return undefined;
  if (Array.isArray(tasks)) file.skipSchemaCheck("tasks");
  readPlanKeys(file, input.plan);
  input.plan.title = file.text("title");
  input.plan.document = file.text("source");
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
    const task = fields.task(
      id ?? "",
      fields.text("title") ?? "",
      fields.state(TASK_LOOP_DIALECT),
      -1,
    );
    if (task.state === "blocked") task.reason = fields.text("reason") ?? fields.text("notes");
    if (task.state === "cancelled") task.reason = fields.text("reason");
    fields.reportUnread(task, isTask, KEYS);
    if (id !== null) findings.add(task);
  });
  reportUnreadLists(file, ["tasks"]);
  TaskFields.rankTheRest(input.plan.tasks);
  return { plan: input.plan, document, list: ["tasks"] };
}
