import { isTask, isTaskmaster } from "../../../../generated/taskmaster.js";
import type { Code } from "../../../base/codes.ts";
import { didYouMean, nearest } from "../../../base/suggest.ts";
import { listOf, quote } from "../../../base/words.ts";
import type { Task } from "../../../model/plan.ts";
import { isMapping, type Path, valueAt } from "../../../syntax/data.ts";
import type { JsonDocument } from "../../../syntax/json.ts";
import { Fields, KnownKeys } from "../../common/fields.ts";
import { FILE_START, type Findings } from "../../common/findings.ts";
import type { Input } from "../../common/input.ts";
import { reportUnreadable, reportUnreadLists } from "../../common/json-rules.ts";
import { readPlanKeys } from "../../common/plan-keys.ts";
import { HARMLESS_KEYS, TASK_KEYS, TaskFields } from "../../common/task-fields.ts";
import type { ListLayout, ReadOptions } from "../../definition.ts";

const KEYS = new KnownKeys([...TASK_KEYS, "subtasks", "testStrategy", "details"], HARMLESS_KEYS);
const SUBTASKS = ["subtasks"];

export function tagsOf(value: unknown): string[] {
  if (!isMapping(value)) return [];
  return Object.keys(value).filter((key) => Array.isArray(valueAt(value, [key, "tasks"])));
}

export function readTaskmaster(
  input: Input,
  options: ReadOptions,
): ListLayout<JsonDocument> | undefined {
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
  return { plan, document, list };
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
  const refuse = (message: string, code: Code = "unknown-tag"): undefined => {
    findings.error(code, message, FILE_START);
  };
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
