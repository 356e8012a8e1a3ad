import type { Plan, Task } from "../../../model/plan.ts";
import { isMapping, type ListDocument, type Path, valueAt } from "../../../syntax/data.ts";
import { JsonDocument } from "../../../syntax/json.ts";
import { type Dialect, USUAL_DIALECT, wordFor } from "../../common/dialect.ts";
import { setJsonState } from "../../common/json-editor.ts";
import { idLike, keyInUse, nextId, sharedKeys } from "../../common/new-task.ts";
import { ALL_KEYS, addItem, setField } from "../../common/set-field.ts";
import { DEPENDENCY_KEYS, fieldsOf, statusWordsOf } from "../../common/task-fields.ts";
import type { Editor } from "../../definition.ts";
import { TITLE_KEYS } from "./items.ts";

/** Cursor knows no word for blocked. */
const TODO_DIALECT: Dialect = { ...USUAL_DIALECT, done: ["completed"] };

export function storiesEditor({ tasks, format }: Plan, document: ListDocument, list: Path): Editor {
  const isTodos = list.at(-1) === "todos";
  const flagInUse = () => {
    const isRalphy = keyInUse(tasks, ["completed", "parallel_group"]) || format?.name !== "stories";
    return isRalphy && !keyInUse(tasks, ["passes"]) ? "completed" : "passes";
  };
  return {
    setState: (task, state) =>
      isTodos
        ? setJsonState(tasks, task, state === "blocked" ? "todo" : state, TODO_DIALECT)
        : setJsonState(tasks, task, state, USUAL_DIALECT, {}, flagInUse()),
    keys: ALL_KEYS,
    set(task, setting) {
      const { path } = fieldsOf(task);
      const titleKey = ["title", "name", "description", "content"].find((key) =>
        fieldsOf(task).text(key),
      );
      if (setting.key === "title")
        return setField(tasks, task, setting, [
          titleKey === "description" ? "title" : (titleKey ?? "title"),
        ]);
      // A story without a title is known by its description, so the title is written down before that changes.
      if (setting.key === "description" && (titleKey === "description" || titleKey === "content"))
        return document.update(path, { title: task.title, description: setting.value });
      const isFirst = setting.key === "dependsOn" && !keyInUse(tasks, DEPENDENCY_KEYS);
      return setField(tasks, task, setting, isFirst ? ["dependsOn"] : undefined);
    },
    ...(document instanceof JsonDocument && {
      remove: (task: Task) => document.remove(fieldsOf(task).path),
    }),
    add(task, before) {
      const isKeyed = isMapping(valueAt(document.value, list));
      const hasIds = tasks.length === 0 || isKeyed || keyInUse(tasks, ["id"]);
      const id = task.id ?? (hasIds ? nextId(tasks, isTodos ? "todo-1" : "US-001") : undefined);
      const titleKey =
        TITLE_KEYS.find((key) => tasks.some((each) => fieldsOf(each).text(key))) ??
        (isTodos ? "content" : "title");
      const hasStatus = keyInUse(tasks, ["status"]) ?? (isTodos || undefined);
      const groups = tasks.map((each) => Number(fieldsOf(each).values.parallel_group) || 0);
      const lastGroup = groups.reduce((most, group) => Math.max(most, group), 0);
      const group = before && fieldsOf(before).values.parallel_group;
      const item = {
        id: id && idLike(tasks, id),
        [task.description && titleKey === "description" ? "title" : titleKey]: task.title,
        ...(task.description ? { description: task.description } : {}),
        ...sharedKeys(
          tasks,
          { ...task, priority: task.priority ?? lastPriority(tasks) },
          "dependsOn",
        ),
        parallel_group: group ?? (lastGroup > 0 ? lastGroup + 1 : undefined),
        status: hasStatus && wordFor("todo", USUAL_DIALECT, statusWordsOf(tasks)),
        [flagInUse()]: !hasStatus || keyInUse(tasks, ["passes"]) ? false : undefined,
      };
      // Without ids, a story goes by its position, so none may move.
      return isKeyed
        ? document.append(list, item, id)
        : addItem(document, list, item, hasIds ? before : undefined);
    },
  };
}

/** Where stories have priorities, one that leaves a new story where it would rank without: other tools need the key. */
function lastPriority(tasks: readonly Task[]): string | number | undefined {
  const used = tasks.flatMap((task) => fieldsOf(task).values.priority ?? []);
  const numbers = used.map(Number).filter(Number.isFinite);
  if (numbers.length > 0)
    return Math.floor(numbers.reduce((most, each) => Math.max(most, each))) + 1;
  if (used.length === 0) return undefined;
  return used.every((word) => /^p\d/i.test(String(word))) ? "P2" : "medium";
}
