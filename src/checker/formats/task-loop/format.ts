import { isMapping } from "../../syntax/data.ts";
import { anyItemHas } from "../common/json-rules.ts";
import { FIRST_TASK } from "../common/new-task.ts";
import type { FormatDefinition } from "../definition.ts";
import { readTaskLoop } from "./read.ts";
import { writeTaskLoop } from "./write.ts";

export const taskLoopFormat: FormatDefinition<"task-loop"> = {
  name: "task-loop",
  syntax: "json",
  names: ["task-loop.json"],
  places: [".taw/task-loop.json"],
  likelyNames: ["task-loop.json"],
  logFile: "task-loop-progress.md",
  detect({ jsonValue: file, name }, hint) {
    if (!isMapping(file) || !Array.isArray(file.tasks) || typeof file.version !== "number")
      return false;
    const isUnclaimed =
      (!hint && name !== "tasks.json") || String(file.$schema).includes("task-loop");
    return isUnclaimed && (anyItemHas(file.tasks, "status") || !anyItemHas(file.tasks, "passes"));
  },
  confirmsHint: ({ jsonValue: file }) => Array.isArray(isMapping(file) ? file.tasks : file),
  read: readTaskLoop,
  write: writeTaskLoop,
  starter: {
    path: ".taw/task-loop.json",
    holdsProtect: true,
    render: (_title, $schema, keys) => ({
      $schema,
      version: 1,
      ...keys,
      tasks: [{ id: "T-01", ...FIRST_TASK, status: "pending", passes: false, checks: [] }],
    }),
  },
};
