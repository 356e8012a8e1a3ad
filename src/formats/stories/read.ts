import { isStories, isStory } from "../../generated/stories.js";
import type { Task } from "../../model/plan.ts";
import { clip, oneLine, quote } from "../../model/words.ts";
import { isMapping } from "../../syntax/data.ts";
import { KnownKeys } from "../common/fields.ts";
import { FILE_START } from "../common/findings.ts";
import type { Input } from "../common/input.ts";
import { reportUnreadable } from "../common/json-rules.ts";
import { readPlanKeys } from "../common/plan-keys.ts";
import { HARMLESS_KEYS, TASK_KEYS, TaskFields } from "../common/task-fields.ts";
import type { Editor } from "../definition.ts";
import { storiesEditor } from "./edit.ts";
import { childKeysOf, findItems, hasState, LIST_KEYS } from "./items.ts";

const CRITERIA_KEYS = ["acceptanceCriteria", "acceptance_criteria", "acceptance", "steps"];
const KEYS = new KnownKeys(
  [...TASK_KEYS, "passes", "testCommands", "acceptanceCriteria", "acceptance_criteria"],
  HARMLESS_KEYS,
);

export function readStories(input: Input): Editor | undefined {
  const { findings, plan } = input;
  const file = input.readJson();
  if (!file) return undefined;
  const { document } = file;
  readPlanKeys(file, plan);
  // The schema allows a list or a mapping, so it would blame the whole file for a fault in those two keys.
  file.check(
    isStories,
    undefined,
    isMapping(document.value) ? { ...document.value, checks: null, protect: null } : document.value,
  );
  plan.title = file.text("project") ?? file.text("title") ?? file.text("name");

  const { items, lastList } = findItems(findings, document);
  if (!lastList && items.length === 0) {
    const message = `No list of stories was found. Expected a list, or one under ${LIST_KEYS.join(", ")} or phases.`;
    findings.error("no-tasks", message, FILE_START);
  }
  if (!findings.isWithinTaskLimit(items.length)) return undefined;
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
  return storiesEditor(plan.tasks, document, lastList ?? []);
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
  if (flag) {
    const message = `The key ${quote(flag)} is not read, so the story counts as todo. Did you mean "passes"?`;
    fields.report(flag, "near-miss-key", "warning", message);
  }
  fields.reportUnread(task, isStory, KEYS, CRITERIA_KEYS.concat(childKeysOf(values)));
  return task;
}
