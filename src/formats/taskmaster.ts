import type { Task } from "../model/plan.ts";
import { didYouMean, nearest } from "../model/suggest.ts";
import { listOf, quote } from "../model/words.ts";
import { isMapping, type Path, valueAt } from "../syntax/data.ts";
import type { JsonDocument } from "../syntax/json.ts";
import { type Dialect, wordFor } from "./dialect.ts";
import { Fields, KnownKeys } from "./fields.ts";
import { FILE_START, Findings } from "./findings.ts";
import { isTask, isTaskmaster } from "./generated/taskmaster.js";
import type { Input } from "./input.ts";
import { setJsonState } from "./json-editor.ts";
import { reportUnreadable, reportUnreadLists } from "./json-rules.ts";
import { idLike, nextId, sharedKeys } from "./new-task.ts";
import type { Editor, Reading, ReadOptions } from "./reading.ts";
import { HARMLESS_KEYS, statusWordsOf, TASK_KEYS, TaskFields } from "./task-fields.ts";

const KEYS = new KnownKeys([...TASK_KEYS, "subtasks", "testStrategy", "details"], HARMLESS_KEYS);
const SUBTASKS = ["subtasks"];
const DIALECT: Dialect = {
  todo: ["pending"],
  in_progress: ["in-progress"],
  blocked: ["blocked"],
  done: ["done"],
  cancelled: ["cancelled"],
};

export function tagsOf(value: unknown): string[] {
  if (!isMapping(value)) return [];
  return Object.keys(value).filter((key) => Array.isArray(valueAt(value, [key, "tasks"])));
}

export function readTaskmaster(input: Input, options: ReadOptions): Reading {
  const { source } = input;
  const findings = new Findings(source, "taskmaster");
  const { plan } = findings;
  const document = input.readJson(findings);
  if (!document) return { plan, source };
  const file = new Fields(findings, document, [], document.value);
  file.check(isTaskmaster, undefined, document.value);
  reportUnreadLists(file, ["tasks", ...tagsOf(document.value)]);
  const list = findList(findings, document, options);
  if (!list || !findings.allows(countTasks(valueAt(document.value, list)))) return { plan, source };
  readList(findings, document, list, -1);
  TaskFields.rankTheRest(plan.tasks);
  for (const other of [["tasks"], ...tagsOf(document.value).map((tag) => [tag, "tasks"])]) {
    if (String(other) !== String(list)) checkShapes(findings, document, other);
  }
  return { plan, source, editor: editor(plan.tasks, document, list) };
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
  return Array.isArray(list) ? list.reduce((count, item) => count + 1 + countTasks(item?.subtasks), 0) : 0;
}

function findList(findings: Findings, { value }: JsonDocument, options: ReadOptions): Path | undefined {
  const tags = tagsOf(value);
  const isUntagged = Array.isArray(valueAt(value, ["tasks"]));
  const asked = options.tag ?? (tags.length > 0 ? options.currentTag?.() : undefined);
  const tag = asked ?? (tags.length === 1 && !isUntagged ? (tags[0] as string) : "master");
  if (tag === "master" && isUntagged && tags.includes(tag)) {
    findings.error(
      "unknown-tag",
      'The file has both a "tasks" list and a "master" tag, so its tasks are in doubt. Keep one.',
      FILE_START,
    );
    return undefined;
  }
  if (tag === "master" && isUntagged) return ["tasks"];
  if (tags.includes(tag)) {
    findings.plan.tag = tag;
    return [tag, "tasks"];
  }
  if (tags.length === 0 && !isUntagged) {
    findings.error(
      "no-tasks",
      'No list of tasks was found. Expected {"master": {"tasks": […]}} or {"tasks": […]}.',
      FILE_START,
    );
  } else {
    const present = listOf(isUntagged ? ["master", ...tags] : tags, "or");
    const cause = asked === undefined ? "The file has several tags and no master" : `The file has no tag ${quote(tag)}`;
    findings.error("unknown-tag", `${cause}. Pass --tag with ${present}.${didYouMean(nearest(tag, tags))}`, FILE_START);
  }
  return undefined;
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
      fields.report(
        "subtasks",
        "unreadable-item",
        "error",
        `"subtasks" is ${quote(subtasks)}, but a list is expected.`,
      );
    }
    fields.conclude(task, isTask, KEYS, SUBTASKS);
    siblings.push(task);
    const index = findings.add(task);
    if (Array.isArray(subtasks) && subtasks.length > 0) readList(findings, document, [...path, nth, "subtasks"], index);
  });
  if (parent < 0) return;
  const ids = new Set(siblings.map(({ id }) => id));
  for (const task of siblings) {
    task.dependsOn = task.dependsOn.map((id) => (ids.has(prefix + id) && prefix + id !== task.id ? prefix + id : id));
  }
}

function editor(tasks: readonly Task[], document: JsonDocument, list: Path): Editor {
  return {
    setState: (task, state) => setJsonState(tasks, task, state, DIALECT),
    add(task) {
      const id = task.id ?? nextId(tasks, "1");
      return document.append(list, {
        id: tasks.length === 0 && /^[1-9]\d*$/.test(id) ? Number(id) : idLike(tasks, id),
        title: task.title,
        description: task.description ?? "",
        status: wordFor("todo", DIALECT, statusWordsOf(tasks)),
        dependencies: [],
        ...sharedKeys(tasks, task, "dependencies"),
        subtasks: [],
      });
    },
  };
}
