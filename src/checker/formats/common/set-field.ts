import type { Task } from "../../model/plan.ts";
import type { ListDocument, Mapping, Path } from "../../syntax/data.ts";
import type { Edit } from "../../syntax/source.ts";
import type { Setting, TaskKey } from "../definition.ts";
import { idLike, keyInUse } from "./new-task.ts";
import { DEPENDENCY_KEYS, fieldsOf } from "./task-fields.ts";

export const ALL_KEYS: readonly TaskKey[] = [
  "title",
  "description",
  "priority",
  "dependsOn",
  "checks",
  "paths",
  "assignee",
];

const SPELLINGS: Partial<Record<TaskKey, readonly string[]>> = {
  dependsOn: DEPENDENCY_KEYS,
  checks: ["checks", "testCommands"],
};

/** An editor's `set`, for a task that is a mapping. `spellings` are the keys that the format reads for the field. */
export function setField(
  tasks: readonly Task[],
  task: Task,
  { key, value }: Setting,
  spellings = SPELLINGS[key] ?? [key],
): Edit[] {
  const { document, path, values } = fieldsOf(task);
  const present = spellings.filter((each) => each in values);
  const [own = keyInUse(tasks, spellings) ?? (spellings[0] as string), ...others] = present;
  if (typeof value !== "object")
    return document.update(path, {
      ...Object.fromEntries(others.map((each) => [each, undefined])),
      [own]: value,
    });
  if (value.length + present.length === 0) return [];
  // A dependency that stays keeps its spelling, such as a subtask's short id.
  const written = present.flatMap((each) => values[each] ?? []);
  const spelt = (id: string) => {
    const old = written[task.dependsOn.indexOf(id)];
    return typeof old === "string" || (typeof old === "number" && id.endsWith(String(old)))
      ? old
      : idLike(tasks, id);
  };
  const items = key === "dependsOn" ? value.map(spelt) : value;
  return [
    ...document.setList(path, own, items),
    ...others.flatMap((each) => document.setList(path, each, [])),
  ];
}

/** Edits that add a task to a list: beside `before` where that is a list's item, else at the end. */
export function addItem(document: ListDocument, list: Path, item: Mapping, before?: Task): Edit[] {
  const path = before && fieldsOf(before).path;
  return path && typeof path.at(-1) === "number"
    ? document.insert(path, item)
    : document.append(list, item);
}
