import { usage } from "../../base/errors.ts";
import { taskmasterFormat } from "../../formats/adapters/taskmaster/format.ts";
import type { Dialect } from "../../formats/common/dialect.ts";
import { USUAL_DIALECT } from "../../formats/common/dialect.ts";
import { fieldsOf } from "../../formats/common/task-fields.ts";
import type { ListLayout } from "../../formats/definition.ts";
import type { NewTask } from "../../model/new-task.ts";
import { ALL_KEYS } from "../../model/new-task.ts";
import type { Task } from "../../model/plan.ts";
import type { Mapping } from "../../syntax/data.ts";
import type { JsonDocument } from "../../syntax/json.ts";
import { FIRST_TASK, idLike, nextId, priorityWord, sharedKeys } from "../common/new-task.ts";
import { addItem, setField } from "../common/set-field.ts";
import { setStateKeys } from "../common/set-state.ts";
import { statusWordsOf, wordFor } from "../common/status-word.ts";
import type { Editor, FormatEditing, Setting } from "../definition.ts";
import { JsonEditor } from "../syntax/json.ts";

const DIALECT: Dialect = { ...USUAL_DIALECT, in_progress: ["in-progress"] };

export const taskmasterEditing: FormatEditing<ListLayout<JsonDocument>> = {
  format: taskmasterFormat,
  editor: taskmasterEditor,
  starter: {
    render: (_title, $schema) => ({
      $schema,
      master: {
        tasks: [
          {
            id: 1,
            ...FIRST_TASK,
            status: "pending",
            priority: "medium",
            dependencies: [],
            subtasks: [],
          },
        ],
      },
    }),
  },
};

function taskmasterEditor({ plan: { tasks }, document, list }: ListLayout<JsonDocument>): Editor {
  return {
    setState: (task, state) => setStateKeys(tasks, task, state, { dialect: DIALECT }),
    keys: ALL_KEYS,
    set(task, { key, value }) {
      // Task Master refuses the whole file for one task without a description or a priority word.
      if (key === "description") return setField(tasks, task, { key, value: value ?? task.title });
      if (key === "priority")
        return setField(tasks, task, {
          key,
          value: priorityWord(value ?? "medium", "Task Master"),
        });
      if (key === "dependsOn") requireSayable(tasks, task, value);
      return setField(tasks, task, { key, value } as Setting);
    },
    remove: (task) => new JsonEditor(document).remove(fieldsOf(task).path),
    add(task, before) {
      if (before && before.parent >= 0)
        return addItem(document, list, subtaskBeside(tasks, before, task), before);
      const id = task.id ?? nextId(tasks, "1");
      const item = {
        id: tasks.length === 0 && /^[1-9]\d*$/.test(id) ? Number(id) : idLike(tasks, id),
        title: task.title,
        description: task.description?.trim() || task.title,
        status: wordFor("todo", DIALECT, statusWordsOf(tasks)),
        dependencies: [],
        ...sharedKeys(
          tasks,
          { ...task, priority: priorityWord(task.priority ?? "medium", "Task Master") },
          "dependencies",
        ),
        subtasks: [],
      };
      return addItem(document, list, item, before);
    },
  };
}

/** Refuses a dependency of a subtask that would be read as one on its sibling. */
function requireSayable(
  tasks: readonly Task[],
  { id: own, parent }: Task,
  ids: readonly string[],
): void {
  const siblingOf = (id: string) => `${tasks[parent]?.id}.${id}`;
  const id = ids.find((each) =>
    tasks.some((task) => task.id === siblingOf(each) && task.id !== own),
  );
  if (id !== undefined && parent >= 0)
    throw usage(
      `In a subtask, Task Master reads ${id} as ${siblingOf(id)}. Let ${tasks[parent]?.id} depend on ${id} instead.`,
    );
}

function subtaskBeside(tasks: readonly Task[], sibling: Task, task: NewTask): Mapping {
  const prefix = `${tasks[sibling.parent]?.id}.`;
  const siblings = tasks.filter(({ parent }) => parent === sibling.parent);
  const short = (id: string) => {
    const own = id.startsWith(prefix) ? id.slice(prefix.length) : id;
    return /^[1-9]\d*$/.test(own) ? Number(own) : id;
  };
  requireSayable(tasks, { ...sibling, id: "" }, task.dependsOn ?? []);
  // A number that a sibling depends on would come to mean the new subtask.
  const taken = new Set(siblings.flatMap(({ id, dependsOn }) => [id, ...dependsOn].map(short)));
  let id = siblings.length + 1;
  while (taken.has(id)) id++;
  return {
    id: task.id === undefined ? id : short(task.id),
    title: task.title,
    description: task.description?.trim() || task.title,
    status: wordFor("todo", DIALECT, statusWordsOf(tasks)),
    dependencies: (task.dependsOn ?? []).map(short),
    ...sharedKeys(tasks, { ...task, priority: undefined, dependsOn: undefined }),
  };
}
