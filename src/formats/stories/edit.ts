import type { Task } from "../../model/plan.ts";
import { isMapping, type Path, valueAt } from "../../syntax/data.ts";
import type { JsonDocument } from "../../syntax/json.ts";
import { type Dialect, wordFor } from "../dialect.ts";
import { setJsonState } from "../json-editor.ts";
import { idLike, keyInUse, nextId, sharedKeys } from "../new-task.ts";
import type { Editor } from "../reading.ts";
import { fieldsOf, statusWordsOf } from "../task-fields.ts";
import { TITLE_KEYS } from "./items.ts";

const DIALECT: Dialect = {
  todo: ["pending"],
  in_progress: ["in_progress"],
  blocked: ["blocked"],
  done: ["done"],
  cancelled: ["cancelled"],
};

export function storiesEditor(tasks: readonly Task[], document: JsonDocument, list: Path): Editor {
  return {
    setState: (task, state) => setJsonState(tasks, task, state, DIALECT),
    add(task) {
      const isKeyed = isMapping(valueAt(document.value, list));
      const hasIds = tasks.length === 0 || isKeyed || keyInUse(tasks, ["id"]);
      const id = task.id ?? (hasIds ? nextId(tasks, "US-001") : undefined);
      const titleKey = TITLE_KEYS.find((key) => tasks.some((each) => fieldsOf(each).text(key))) ?? "title";
      const hasStatus = keyInUse(tasks, ["status"]);
      return document.append(
        list,
        {
          id: id && idLike(tasks, id),
          [task.description && titleKey === "description" ? "title" : titleKey]: task.title,
          ...(task.description ? { description: task.description } : {}),
          ...sharedKeys(tasks, task, "dependsOn"),
          status: hasStatus && wordFor("todo", DIALECT, statusWordsOf(tasks)),
          passes: !hasStatus || keyInUse(tasks, ["passes"]) ? false : undefined,
        },
        isKeyed ? id : undefined,
      );
    },
  };
}
