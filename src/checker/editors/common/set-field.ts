import { DEPENDENCY_KEYS, fieldsOf } from "../../formats/common/task-fields.ts";
import type { TaskKey } from "../../model/new-task.ts";
import type { Task } from "../../model/plan.ts";
import type { DataDocument, Mapping, Path } from "../../syntax/data.ts";
import type { Edit } from "../../syntax/source.ts";
import type { Setting } from "../definition.ts";
import { documentEditor } from "../syntax/document.ts";
import { idLike, keyInUse } from "./new-task.ts";

const SPELLINGS: Partial<Record<TaskKey, readonly string[]>> = {
  dependsOn: DEPENDENCY_KEYS,
  checks: ["checks", "testCommands"],
  mayChange: ["may_change"],
};

/**
 * An editor's `set`, for a task that is a mapping. `spellings` are the keys that the format reads
 * for the field.
 */
export function setField(
  tasks: readonly Task[],
  task: Task,
  { key, value }: Setting,
  spellings = SPELLINGS[key] ?? [key],
): Edit[] {
  const { document, path, values } = fieldsOf(task);
  const editor = documentEditor(document);
  // The first spelling that the task has gets the value, and the others are emptied.
  const present = spellings.filter((each) => each in values);
  const target = present[0] ?? keyInUse(tasks, spellings) ?? (spellings[0] as string);
  const others = present.slice(1);
  if (typeof value !== "object") {
    const removed = Object.fromEntries(others.map((each) => [each, undefined]));
    return editor.update(path, { ...removed, [target]: value });
  }
  if (value.length === 0 && present.length === 0) return [];
  const written = present.flatMap((each) => values[each] ?? []);
  const items =
    key === "dependsOn"
      ? value.map((id) => spellDependency(tasks, id, written[task.dependsOn.indexOf(id)]))
      : value;
  return [
    ...editor.setList(path, target, items),
    ...others.flatMap((each) => editor.setList(path, each, [])),
  ];
}

/** A dependency that stays keeps its spelling, such as a subtask's short id. */
function spellDependency(tasks: readonly Task[], id: string, written: unknown): string | number {
  if (typeof written === "string") return written;
  if (typeof written === "number" && id.endsWith(String(written))) return written;
  return idLike(tasks, id);
}

/**
 * Edits that add a task to a list: beside `before` where that is a list's item, else at the end.
 */
export function addItem(document: DataDocument, list: Path, item: Mapping, before?: Task): Edit[] {
  const path = before && fieldsOf(before).path;
  return path && typeof path.at(-1) === "number"
    ? documentEditor(document).insert(path, item)
    : documentEditor(document).append(list, item);
}
