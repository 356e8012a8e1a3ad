import { isTask, isTaskmaster } from "../../../../generated/taskmaster.js";
import type { Code } from "../../../base/codes.ts";
import { usage } from "../../../base/errors.ts";
import { didYouMean, nearest } from "../../../base/suggest.ts";
import { listOf, quote } from "../../../base/words.ts";
import type { Task } from "../../../model/plan.ts";
import { isMapping, type Mapping, type Path, valueAt } from "../../../syntax/data.ts";
import type { JsonDocument } from "../../../syntax/json.ts";
import { type Dialect, USUAL_DIALECT, wordFor } from "../../common/dialect.ts";
import { Fields, KnownKeys } from "../../common/fields.ts";
import { FILE_START, type Findings } from "../../common/findings.ts";
import type { Input } from "../../common/input.ts";
import { setJsonState } from "../../common/json-editor.ts";
import { reportUnreadable, reportUnreadLists } from "../../common/json-rules.ts";
import { idLike, nextId, priorityWord, sharedKeys } from "../../common/new-task.ts";
import { readPlanKeys } from "../../common/plan-keys.ts";
import { ALL_KEYS, addItem, setField } from "../../common/set-field.ts";
import {
  fieldsOf,
  HARMLESS_KEYS,
  statusWordsOf,
  TASK_KEYS,
  TaskFields,
} from "../../common/task-fields.ts";
import type { Editor, NewTask, ReadOptions, Setting } from "../../definition.ts";

const KEYS = new KnownKeys([...TASK_KEYS, "subtasks", "testStrategy", "details"], HARMLESS_KEYS);
const SUBTASKS = ["subtasks"];
const DIALECT: Dialect = { ...USUAL_DIALECT, in_progress: ["in-progress"] };

export function tagsOf(value: unknown): string[] {
  if (!isMapping(value)) return [];
  return Object.keys(value).filter((key) => Array.isArray(valueAt(value, [key, "tasks"])));
}

export function readTaskmaster(input: Input, options: ReadOptions): Editor | undefined {
  const { findings, plan } = input;
  const file = input.readJson();
  if (!file) return undefined;
  const { document } = file;
  const tags = tagsOf(document.value);
  plan.tags = tags;
  if (!tags.includes("checks") && !tags.includes("protect")) readPlanKeys(file, plan);
  file.check(isTaskmaster, undefined, document.value);
  reportUnreadLists(file, ["tasks", ...tags]);
  const list = findList(file, tags, options);
  if (!list || !findings.isWithinTaskLimit(countTasks(valueAt(document.value, list))))
    return undefined;
  const tag = list.slice(0, -1);
  if (tag.length > 0)
    readPlanKeys(new Fields(findings, document, tag, valueAt(document.value, tag)), plan);
  readList(findings, document, list, -1);
  TaskFields.rankTheRest(plan.tasks);
  for (const other of [["tasks"], ...tags.map((tag) => [tag, "tasks"])]) {
    if (String(other) !== String(list)) checkShapes(findings, document, other);
  }
  return editor(plan.tasks, document, list);
}

/** The tags that are not read are still held to the schema. */
function checkShapes(findings: Findings, document: JsonDocument, path: Path): void {
  const items = valueAt(document.value, path);
  for (const [nth, item] of Array.isArray(items) ? items.entries() : []) {
    new Fields(findings, document, [...path, nth], item).check(isTask, undefined, item);
    checkShapes(findings, document, [...path, nth, "subtasks"]);
  }
}

function countTasks(list: unknown): number {
  return Array.isArray(list)
    ? list.reduce((count, item) => count + 1 + countTasks(item?.subtasks), 0)
    : 0;
}

/** The tag that Task Master's own state file selects. It is null when that file is broken. */
function currentTag({ readBeside }: ReadOptions): string | undefined | null {
  const text = readBeside?.("../state.json") ?? "{}";
  try {
    const { currentTag } = JSON.parse(text);
    return typeof currentTag === "string" && currentTag !== "" ? currentTag : undefined;
  } catch {
    return null;
  }
}

function findList(
  { findings, values }: Fields,
  tags: readonly string[],
  options: ReadOptions,
): Path | undefined {
  const refuse = (message: string, code: Code = "unknown-tag") =>
    void findings.error(code, message, FILE_START);
  const isUntagged = Array.isArray(values.tasks);
  const asked = options.tag ?? (tags.length > 0 ? currentTag(options) : undefined);
  if (asked === null)
    return refuse(
      "Task Master's state.json is not JSON, so the current tag is in doubt. Mend it, or pass --tag.",
    );
  const tag = asked ?? (tags.length === 1 && !isUntagged ? (tags[0] as string) : "master");
  if (tag === "master" && isUntagged && tags.includes(tag))
    return refuse(
      'The file has both a "tasks" list and a "master" tag, so its tasks are in doubt. Keep one.',
    );
  if (tag === "master" && isUntagged) return ["tasks"];
  if (tags.includes(tag)) {
    findings.plan.tag = tag;
    return [tag, "tasks"];
  }
  if (tags.length === 0 && !isUntagged)
    return refuse(
      'No list of tasks was found. Expected {"master": {"tasks": […]}} or {"tasks": […]}.',
      "no-tasks",
    );
  const present = listOf(isUntagged ? ["master", ...tags] : tags, "or");
  const cause =
    asked === undefined
      ? "The file has several tags and no master"
      : `The file has no tag ${quote(tag)}`;
  return refuse(`${cause}. Pass --tag with ${present}.${didYouMean(nearest(tag, tags))}`);
}

function readList(findings: Findings, document: JsonDocument, path: Path, parent: number): void {
  const items = valueAt(document.value, path) as unknown[];
  const prefix = parent < 0 ? "" : `${findings.plan.tasks[parent]?.id}.`;
  const siblings: Task[] = [];
  items.forEach((item, nth) => {
    const fields = new TaskFields(findings, document, [...path, nth], item);
    if (!isMapping(item)) {
      reportUnreadable(fields, item);
      return;
    }
    const own = fields.text("id") ?? String(nth + 1);
    const id = own.startsWith(prefix) ? own : prefix + own;
    const task = fields.task(id, fields.text("title") ?? id, fields.state());
    task.parent = parent;
    if (item.testStrategy) task.criteria = fields.texts("testStrategy");
    const { subtasks } = item;
    if (subtasks && !Array.isArray(subtasks)) {
      const message = `"subtasks" is ${quote(subtasks)}, but a list is expected.`;
      fields.report("subtasks", "unreadable-item", "error", message);
    }
    fields.reportUnread(task, isTask, KEYS, SUBTASKS);
    siblings.push(task);
    const index = findings.add(task);
    if (Array.isArray(subtasks) && subtasks.length > 0)
      readList(findings, document, [...path, nth, "subtasks"], index);
  });
  if (parent < 0) return;
  const ids = new Set(siblings.map(({ id }) => id));
  for (const task of siblings) {
    task.dependsOn = task.dependsOn.map((id) =>
      ids.has(prefix + id) && prefix + id !== task.id ? prefix + id : id,
    );
  }
}

function editor(tasks: readonly Task[], document: JsonDocument, list: Path): Editor {
  return {
    setState: (task, state) => setJsonState(tasks, task, state, DIALECT),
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
    remove: (task) => document.remove(fieldsOf(task).path),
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
