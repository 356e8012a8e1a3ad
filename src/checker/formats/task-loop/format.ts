import { isTaskLoop } from "../../../generated/task-loop.js";
import { isMapping } from "../../syntax/data.ts";
import type { JsonDocument } from "../../syntax/json.ts";
import { anyItemHas } from "../common/json-rules.ts";
import type { FormatDefinition, ListLayout } from "../definition.ts";
import { readTaskLoop } from "./read.ts";

export const taskLoopFormat: FormatDefinition<"task-loop", ListLayout<JsonDocument>> = {
  name: "task-loop",
  syntax: "json",
  names: ["task-loop.json"],
  places: [".taw/task-loop.json"],
  likelyNames: ["task-loop.json"],
  logFile: "task-loop-progress.md",
  defaultPath: ".taw/task-loop.json",
  detect({ jsonValue: file, name }, hint) {
    if (!isMapping(file) || !Array.isArray(file.tasks) || typeof file.version !== "number")
      return false;
    const { tasks } = file;
    if (anyItemHas(tasks, "passes") && !anyItemHas(tasks, "status")) return false;
    if ((!hint && name !== "tasks.json") || String(file.$schema).includes("task-loop")) return true;
    // The name is another tool's, so only a task-loop without a fault is surely one.
    const hasTheirKeys = ["testStrategy", "subtasks"].some((key) => anyItemHas(tasks, key));
    return tasks.length > 0 && !hasTheirKeys && isTaskLoop(file);
  },
  confirmsHint: ({ jsonValue: file }) => Array.isArray(isMapping(file) ? file.tasks : file),
  read: readTaskLoop,
};
