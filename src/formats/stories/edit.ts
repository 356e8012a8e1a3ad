import type { Task } from "../../model/plan.ts";
import { isMapping, type Path, valueAt } from "../../syntax/data.ts";
import type { JsonDocument } from "../../syntax/json.ts";
import { USUAL_DIALECT, wordFor } from "../common/dialect.ts";
import { setJsonState } from "../common/json-editor.ts";
import { dependencyAdder, idLike, keyInUse, nextId, sharedKeys } from "../common/new-task.ts";
import { fieldsOf, statusWordsOf } from "../common/task-fields.ts";
import type { Editor } from "../definition.ts";
import { TITLE_KEYS } from "./items.ts";

export function storiesEditor(tasks: readonly Task[], document: JsonDocument, list: Path): Editor {
  return {
    setState: (task, state) => setJsonState(tasks, task, state, USUAL_DIALECT),
    addDependencies: dependencyAdder(tasks),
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
          status: hasStatus && wordFor("todo", USUAL_DIALECT, statusWordsOf(tasks)),
          passes: !hasStatus || keyInUse(tasks, ["passes"]) ? false : undefined,
        },
        isKeyed ? id : undefined,
      );
    },
  };
}
