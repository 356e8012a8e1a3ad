import { quote } from "../model/words.ts";
import { isMapping } from "../syntax/data.ts";
import type { JsonDocument } from "../syntax/json.ts";
import { type Dialect, wordFor } from "./dialect.ts";
import { Fields, KnownKeys } from "./fields.ts";
import { Findings } from "./findings.ts";
import { isTask, isTaskLoop } from "./generated/task-loop.js";
import type { Input } from "./input.ts";
import { setJsonState } from "./json-editor.ts";
import { reportUnreadable, reportUnreadLists } from "./json-rules.ts";
import { idLike, nextId, sharedKeys } from "./new-task.ts";
import type { Editor, Reading } from "./reading.ts";
import { HARMLESS_KEYS, statusWordsOf, TASK_KEYS, TaskFields } from "./task-fields.ts";

const DIALECT: Dialect = {
  todo: ["pending"],
  in_progress: ["in_progress"],
  blocked: ["blocked"],
  done: ["passed"],
  cancelled: ["skipped"],
};
const FILE_KEYS = new KnownKeys(["version", "tasks"]);
const KEYS = new KnownKeys([...TASK_KEYS, "passes", "notes", "reason", "description"], HARMLESS_KEYS);

export function readTaskLoop(input: Input): Reading {
  const { source } = input;
  const findings = new Findings(source, "task-loop");
  const { plan } = findings;
  const document = input.readJson(findings);
  if (!document) return { plan, source };

  const file = new Fields(findings, document, [], document.value);
  const { version, tasks } = file.values;
  if (typeof version === "number" && version > 1) {
    file.report(
      "version",
      "unsupported-version",
      "error",
      `The file is version ${quote(version)}, and this Loopfile reads version 1. Upgrade Loopfile.`,
    );
    return { plan, source };
  }
  if (Array.isArray(tasks)) file.settle("tasks");
  file.check(isTaskLoop, FILE_KEYS, document.value);
  if (!Array.isArray(tasks) || !findings.allows(tasks.length)) return { plan, source };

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
    fields.conclude(task, isTask, KEYS);
    if (id !== null) findings.add(task);
  });
  reportUnreadLists(file, ["tasks"]);
  TaskFields.rankTheRest(plan.tasks);
  return { plan, source, editor: editor(findings, document) };
}

function editor({ plan: { tasks } }: Findings, document: JsonDocument): Editor {
  return {
    setState(task, state, reason) {
      // On any other task, "reason" is the user's own key.
      const hadReason = task.state === "blocked" || task.state === "cancelled";
      return setJsonState(
        tasks,
        task,
        state,
        DIALECT,
        reason !== null || hadReason ? { reason: reason ?? undefined } : {},
      );
    },
    add(task) {
      const id = idLike(tasks, task.id ?? nextId(tasks, "T-01"));
      const status = wordFor("todo", DIALECT, statusWordsOf(tasks));
      const { title, description } = task;
      return document.append(["tasks"], { id, title, description, status, passes: false, ...sharedKeys(tasks, task) });
    },
  };
}
