import { isMapping } from "../../../syntax/data.ts";
import type { JsonDocument } from "../../../syntax/json.ts";
import { anyItemHas } from "../../common/json-rules.ts";
import type { FormatDefinition, ListLayout } from "../../definition.ts";
import { holdsStories } from "../stories/items.ts";
import { readTaskmaster, tagsOf } from "./read.ts";

export const taskmasterFormat: FormatDefinition<"taskmaster", ListLayout<JsonDocument>> = {
  name: "taskmaster",
  syntax: "json",
  isImported: true,
  folderName: ".taskmaster",
  places: [".taskmaster/tasks/tasks.json"],
  likelyNames: ["tasks.json"],
  nestedPlaces: ["tasks/tasks.json"],
  defaultPath: ".taskmaster/tasks/tasks.json",
  detect({ jsonValue: file, name }) {
    if (!isMapping(file)) return false;
    const { tasks } = file;
    if (!Array.isArray(tasks)) return tagsOf(file).length > 0 && !holdsStories(file);
    const ownKeys = [
      "testStrategy",
      "subtasks",
      ...(name === "tasks.json" ? ["dependencies"] : []),
    ];
    const hasOwnKeys = ownKeys.some((key) => anyItemHas(tasks, key));
    return (
      hasOwnKeys && !anyItemHas(tasks, "passes") && !holdsStories({ ...file, tasks: undefined })
    );
  },
  confirmsHint: ({ jsonValue }) => isMapping(jsonValue),
  read: readTaskmaster,
};
