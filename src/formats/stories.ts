import type { Task } from "../model/plan.ts";
import { clip, oneLine, quote } from "../model/words.ts";
import { isMapping, type Mapping, type Path, valueAt } from "../syntax/data.ts";
import type { JsonDocument } from "../syntax/json.ts";
import { type Dialect, wordFor } from "./dialect.ts";
import { Fields, KnownKeys } from "./fields.ts";
import { FILE_START, Findings } from "./findings.ts";
import { isStories, isStory } from "./generated/stories.js";
import type { Input } from "./input.ts";
import { setJsonState } from "./json-editor.ts";
import { reportUnreadable, reportUnreadLists } from "./json-rules.ts";
import { idLike, keyInUse, nextId, sharedKeys } from "./new-task.ts";
import type { Editor, Reading } from "./reading.ts";
import { fieldsOf, HARMLESS_KEYS, statusWordsOf, TASK_KEYS, TaskFields } from "./task-fields.ts";

const LIST_KEYS = ["userStories", "user_stories", "stories", "features", "tasks"];
const GROUP_KEYS = ["prd", "phases", "epics", "milestones", "categories"];
const CHILD_KEYS = [...LIST_KEYS, "subtasks"];
const CRITERIA_KEYS = ["acceptanceCriteria", "acceptance_criteria", "acceptance", "steps"];
const READ_KEYS = [...CHILD_KEYS, ...CRITERIA_KEYS];
const TITLE_KEYS = ["title", "name", "description"];
const KEYS = new KnownKeys(
  [...TASK_KEYS, "passes", "testCommands", "acceptanceCriteria", "acceptance_criteria"],
  HARMLESS_KEYS,
);
const DIALECT: Dialect = {
  todo: ["pending"],
  in_progress: ["in_progress"],
  blocked: ["blocked"],
  done: ["done"],
  cancelled: ["cancelled"],
};

interface Item {
  path: Path;
  value: unknown;
  /** The index of the parent item, or -1. */
  parent: number;
}

const hasState = (value: Mapping) => "passes" in value || "status" in value;
const holdsMappings = (value: unknown): value is unknown[] => Array.isArray(value) && value.some(isMapping);
const looksLikeItem = (value: unknown) =>
  isMapping(value) && (hasState(value) || TITLE_KEYS.some((key) => key in value));

/** Whether JSON has the shape of this format, however empty. */
export function holdsStories(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0 || value.some(looksLikeItem);
  if (!isMapping(value)) return false;
  const isList = (member: unknown) =>
    Array.isArray(member) ||
    (isMapping(member) && Object.values(member).some((each) => looksLikeItem(each) || holdsMappings(each)));
  const isGroup = (member: unknown) => isMapping(member) && holdsStories(member);
  const holdsGroup = (member: unknown) => isGroup(member) || Object.values(member ?? {}).some(isGroup);
  return LIST_KEYS.some((key) => isList(value[key])) || GROUP_KEYS.some((key) => holdsGroup(value[key]));
}

export function readStories(input: Input): Reading {
  const { source } = input;
  const findings = new Findings(source, "stories");
  const { plan } = findings;
  const document = input.readJson(findings);
  if (!document) return { plan, source };
  const file = new Fields(findings, document, [], document.value);
  file.check(isStories, undefined, document.value);
  plan.title = file.text("project") ?? file.text("title") ?? file.text("name");

  const { items, lastList } = findItems(findings, document);
  if (!lastList && items.length === 0) {
    findings.error(
      "no-tasks",
      `No list of stories was found. Expected a list, or one under ${LIST_KEYS.join(", ")} or phases.`,
      FILE_START,
    );
  }
  if (!findings.allows(items.length)) return { plan, source };
  const indexes = items.map(() => -1);
  items.forEach(({ path, value, parent }, position) => {
    const fields = new StoryFields(findings, document, path, value);
    if (!isMapping(value) || Object.keys(value).length === 0) {
      reportUnreadable(fields, value);
      return;
    }
    const key = path.at(-1);
    const task = readStory(fields, typeof key === "string" ? key : String(position + 1));
    task.parent = indexes[parent] ?? -1;
    indexes[position] = findings.add(task);
  });
  TaskFields.rankTheRest(plan.tasks);
  return { plan, source, editor: editor(plan.tasks, document, lastList ?? []) };
}

/** Walks wrappers, groups and lists in the order they are written. */
function findItems(findings: Findings, document: JsonDocument): { items: Item[]; lastList: Path | undefined } {
  const items: Item[] = [];
  let lastList: Path | undefined;

  const visitGroup = (group: Mapping, path: Path, parent: number) => {
    const read = Object.keys(group).filter((key) => LIST_KEYS.includes(key) || GROUP_KEYS.includes(key));
    const hasList = read.some((key) => LIST_KEYS.includes(key) && holdsMappings(group[key]));
    const visited = read.filter((key) => {
      const member = group[key];
      if (!LIST_KEYS.includes(key)) return visitGroups(member, [...path, key], parent);
      const isText = Array.isArray(member) && member.length > 0 && !holdsMappings(member);
      if (isText && (hasList || path.length > 1)) {
        // Beside a real list, plain text sums the stories up. In a phase of its own, it may be the work itself.
        const message = `The list ${quote(key)} holds plain values, so it is not read as tasks. Expected objects with a title and a status.`;
        findings.warn(hasList ? "invalid-value" : "unread-list", message, document.locate([...path, key]).value);
        return true;
      }
      return visitList(member, [...path, key], parent);
    });
    reportUnreadLists(new Fields(findings, document, path, group), visited);
  };

  const visitGroups = (value: unknown, path: Path, parent: number): boolean => {
    if (isMapping(value) && holdsStories(value)) visitGroup(value, path, parent);
    else if (typeof value !== "object" || value === null || !Object.values(value).some(holdsItems)) return false;
    else for (const [key, member] of entriesOf(value, path)) visitMember(member, [...path, key], parent);
    return true;
  };

  const visitMember = (member: unknown, path: Path, parent: number) => {
    if (Array.isArray(member)) visitList(member, path, parent);
    else if (isMapping(member) && (holdsStories(member) || !hasState(member))) visitGroup(member, path, parent);
    else visitItem(member, path, parent);
  };

  const visitList = (list: unknown, path: Path, parent: number): boolean => {
    if (Array.isArray(list)) {
      if (parent < 0 && (list.length > 0 || items.length === 0)) lastList = path;
      for (let nth = 0; nth < list.length; nth++) visitItem(list[nth], [...path, nth], parent);
      return true;
    }
    if (!isMapping(list) || !Object.values(list).some((each) => looksLikeItem(each) || holdsItems(each))) return false;
    for (const [key, member] of entriesOf(list, path)) {
      if (Array.isArray(member)) visitList(member, [...path, key], parent);
      else visitItem(member, [...path, key], parent);
      if (parent < 0 && !Array.isArray(member)) lastList = path;
    }
    return true;
  };

  const visitItem = (value: unknown, path: Path, parent: number) => {
    const holdsChildren = (member: unknown) => holdsMappings(isMapping(member) ? Object.values(member) : member);
    const childKeys = isMapping(value) ? CHILD_KEYS.filter((key) => key in value && holdsChildren(value[key])) : [];
    if (childKeys.length === 0 || !isMapping(value)) {
      items.push({ path, value, parent });
      return;
    }
    const isTask = hasState(value);
    const own = isTask ? items.push({ path, value, parent }) - 1 : parent;
    if (!isTask) reportUnreadLists(new Fields(findings, document, path, value), childKeys);
    for (const key of childKeys) {
      const children = value[key] as object;
      // Under a story, objects without a state are its steps.
      if (!isTask || Object.values(children).some((child) => isMapping(child) && hasState(child)))
        visitList(children, [...path, key], own);
    }
  };

  const holdsItems = (value: unknown) =>
    isMapping(value) ? CHILD_KEYS.some((key) => holdsMappings(value[key])) : holdsMappings(value);
  const entriesOf = (value: object, path: Path): [string | number, unknown][] =>
    Array.isArray(value) ? [...value.entries()] : document.keys(path).map((key) => [key, (value as Mapping)[key]]);

  if (isMapping(document.value)) visitGroup(document.value, [], -1);
  else visitList(document.value, [], -1);
  return { items, lastList };
}

class StoryFields extends TaskFields {
  criteria(): readonly string[] {
    const criteria: string[] = [];
    for (const key of CRITERIA_KEYS) {
      const value = this.values[key];
      if (value === undefined || value === null) continue;
      for (const item of Array.isArray(value) ? value : [value]) criteria.push(criterionText(item));
    }
    return criteria;
  }
}

/** Of an object, only its words count: its own `passes` flag is progress, and not part of the goal. */
function criterionText(item: unknown): string {
  if (!isMapping(item)) return typeof item === "string" ? item : JSON.stringify(item);
  const words = Object.entries(item).filter(
    ([key, value]) => typeof value === "string" && !/^(?:id|status|passes)$|At$|_at$/.test(key),
  );
  return words.map(([, value]) => value).join(": ");
}

function readStory(fields: StoryFields, fallbackId: string): Task {
  const id = fields.text("id") ?? fallbackId;
  const title = fields.text("title") ?? fields.text("name") ?? clip(oneLine(fields.text("description") ?? id), 200);
  const task = fields.task(id, title, fields.state());
  task.criteria = fields.criteria();
  const { values } = fields;
  if (values.testCommands !== undefined) fields.readChecks(task, "testCommands");
  const flag = hasState(values) ? undefined : ["completed", "done", "passed"].find((key) => key in values);
  if (flag)
    fields.report(
      flag,
      "near-miss-key",
      "warning",
      `The key ${quote(flag)} is not read, so the story counts as todo. Did you mean "passes"?`,
    );
  fields.conclude(task, isStory, KEYS, READ_KEYS);
  return task;
}

function editor(tasks: readonly Task[], document: JsonDocument, list: Path): Editor {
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
