import { storiesFormat } from "../../formats/adapters/stories/format.ts";
import { TITLE_KEYS } from "../../formats/adapters/stories/items.ts";
import { yamlStoriesFormat } from "../../formats/adapters/yaml-stories/format.ts";
import type { Dialect } from "../../formats/common/dialect.ts";
import { USUAL_DIALECT } from "../../formats/common/dialect.ts";
import { DEPENDENCY_KEYS, fieldsOf } from "../../formats/common/task-fields.ts";
import type { ListLayout } from "../../formats/definition.ts";
import type { NewTask } from "../../model/new-task.ts";
import { ALL_KEYS } from "../../model/new-task.ts";
import type { Plan, Task } from "../../model/plan.ts";
import type { Mapping } from "../../syntax/data.ts";
import { isMapping, valueAt } from "../../syntax/data.ts";
import { JsonDocument } from "../../syntax/json.ts";
import type { Edit } from "../../syntax/source.ts";
import { FIRST_TASK, idLike, keyInUse, nextId, sharedKeys } from "../common/new-task.ts";
import { addItem, setField } from "../common/set-field.ts";
import { setStateKeys } from "../common/set-state.ts";
import { statusWordsOf, wordFor } from "../common/status-word.ts";
import type { Editor, FormatEditing, Setting } from "../definition.ts";
import { documentEditor } from "../syntax/document.ts";
import { JsonEditor } from "../syntax/json.ts";

/** Cursor knows no word for blocked. */
const TODO_DIALECT: Dialect = { ...USUAL_DIALECT, done: ["completed"] };

export const storiesEditing: FormatEditing<ListLayout> = {
  format: storiesFormat,
  editor: storiesEditor,
  starter: {
    render: (project, $schema) => ({
      $schema,
      project,
      userStories: [{ id: "US-001", ...FIRST_TASK, acceptanceCriteria: [], passes: false }],
    }),
  },
};

export const yamlStoriesEditing: FormatEditing<ListLayout> = {
  format: yamlStoriesFormat,
  editor: storiesEditor,
};

function storiesEditor(layout: ListLayout): Editor {
  const { plan, document } = layout;
  const { tasks } = plan;
  return {
    setState(task, state) {
      if (!isCursorPlan(layout))
        return setStateKeys(tasks, task, state, { dialect: USUAL_DIALECT, flag: flagKeyOf(plan) });
      const written = state === "blocked" ? "todo" : state;
      return setStateKeys(tasks, task, written, { dialect: TODO_DIALECT });
    },
    keys: ALL_KEYS,
    set: (task, setting) => setStoryField(tasks, task, setting),
    ...(document instanceof JsonDocument && {
      remove: (task: Task) => new JsonEditor(document).remove(fieldsOf(task).path),
    }),
    add: (task, before) => addStory(layout, task, before),
  };
}

function isCursorPlan({ list }: ListLayout): boolean {
  return list.at(-1) === "todos";
}

/** The key that is true once a story is done. ralphy calls it `completed`. */
function flagKeyOf({ tasks, format }: Plan): string {
  const isRalphy = keyInUse(tasks, ["completed", "parallel_group"]) || format !== storiesFormat;
  return isRalphy && !keyInUse(tasks, ["passes"]) ? "completed" : "passes";
}

function setStoryField(tasks: readonly Task[], task: Task, setting: Setting): Edit[] {
  const fields = fieldsOf(task);
  const titleKey = ["title", "name", "description", "content"].find((key) => fields.text(key));
  if (setting.key === "title") {
    const key = titleKey === undefined || titleKey === "description" ? "title" : titleKey;
    return setField(tasks, task, setting, [key]);
  }
  // A story without a title is known by its description, so the title is written down before that
  // changes.
  if (setting.key === "description" && (titleKey === "description" || titleKey === "content")) {
    const values = { title: task.title, description: setting.value };
    return documentEditor(fields.document).update(fields.path, values);
  }
  const isFirstDependency = setting.key === "dependsOn" && !keyInUse(tasks, DEPENDENCY_KEYS);
  return setField(tasks, task, setting, isFirstDependency ? ["dependsOn"] : undefined);
}

function addStory(layout: ListLayout, task: NewTask, before: Task | undefined): Edit[] {
  const { document, list } = layout;
  const { tasks } = layout.plan;
  const isKeyed = isMapping(valueAt(document.value, list));
  const hasIds = tasks.length === 0 || isKeyed || keyInUse(tasks, ["id"]) !== undefined;
  const firstId = isCursorPlan(layout) ? "todo-1" : "US-001";
  const id = task.id ?? (hasIds ? nextId(tasks, firstId) : undefined);
  const item = {
    id: id && idLike(tasks, id),
    ...textKeys(layout, task),
    ...sharedKeys(tasks, { ...task, priority: task.priority ?? lastPriority(tasks) }, "dependsOn"),
    parallel_group: groupFor(tasks, before),
    ...openStateKeys(layout),
  };
  if (isKeyed) return documentEditor(document).append(list, item, id);
  // Without ids, a story goes by its position, so none may move.
  return addItem(document, list, item, hasIds ? before : undefined);
}

/** The title goes under the key that the other stories use for it. */
function textKeys(layout: ListLayout, { title, description }: NewTask): Mapping {
  const isUsed = (key: string) => layout.plan.tasks.some((task) => fieldsOf(task).text(key));
  const titleKey = TITLE_KEYS.find(isUsed) ?? (isCursorPlan(layout) ? "content" : "title");
  if (!description) return { [titleKey]: title };
  return { [titleKey === "description" ? "title" : titleKey]: title, description };
}

/** Where stories run in groups: that of the story which follows, or else a new last one. */
function groupFor(tasks: readonly Task[], next: Task | undefined): unknown {
  const groups = tasks.map((task) => Number(fieldsOf(task).values.parallel_group) || 0);
  const lastGroup = groups.reduce((most, group) => Math.max(most, group), 0);
  const groupOfNext = next && fieldsOf(next).values.parallel_group;
  return groupOfNext ?? (lastGroup > 0 ? lastGroup + 1 : undefined);
}

/** Says that a story is open, by the keys that the other stories use. */
function openStateKeys(layout: ListLayout): Mapping {
  const { tasks } = layout.plan;
  const flag = { [flagKeyOf(layout.plan)]: false };
  if (!keyInUse(tasks, ["status"]) && !isCursorPlan(layout)) return flag;
  const status = wordFor("todo", USUAL_DIALECT, statusWordsOf(tasks));
  return keyInUse(tasks, ["passes"]) ? { status, ...flag } : { status };
}

/**
 * Where stories have priorities, one that leaves a new story where it would rank without: other
 * tools need the key.
 */
function lastPriority(tasks: readonly Task[]): string | number | undefined {
  const used = tasks.flatMap((task) => fieldsOf(task).values.priority ?? []);
  const numbers = used.map(Number).filter(Number.isFinite);
  if (numbers.length > 0)
    return Math.floor(numbers.reduce((most, each) => Math.max(most, each))) + 1;
  if (used.length === 0) return undefined;
  return used.every((word) => /^p\d/i.test(String(word))) ? "P2" : "medium";
}
