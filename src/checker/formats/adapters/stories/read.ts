import { isStories, isStory } from "../../../../generated/stories.js";
import { clip, oneLine, quote } from "../../../base/words.ts";
import type { Task } from "../../../model/plan.ts";
import { type DataDocument, isMapping } from "../../../syntax/data.ts";
import { type Fields, KnownKeys } from "../../common/fields.ts";
import { FILE_START } from "../../common/findings.ts";
import { reportUnreadable } from "../../common/json-rules.ts";
import { readPlanKeys } from "../../common/plan-keys.ts";
import { fieldsOf, HARMLESS_KEYS, TASK_KEYS, TaskFields } from "../../common/task-fields.ts";
import type { ListLayout } from "../../definition.ts";
import { childKeysOf, findItems, hasState, LIST_KEYS } from "./items.ts";

const CRITERIA_KEYS = ["acceptanceCriteria", "acceptance_criteria", "acceptance", "steps"];
const KEYS = new KnownKeys(
  [...TASK_KEYS, "passes", "testCommands", "acceptanceCriteria", "acceptance_criteria"],
  HARMLESS_KEYS,
);

/** Reads the stories of a JSON or YAML document. */
export function readStories(
  file: Fields<DataDocument> | undefined,
  listKeys = LIST_KEYS,
): ListLayout | undefined {
  if (!file) return undefined;
  const { findings } = file;
  const { plan } = findings;
  const { document } = file;
  readPlanKeys(file, plan);
  // The schema allows a list or a mapping, so it would blame the whole file for a fault in those
  // two keys.
  file.check(
    isStories,
    undefined,
    isMapping(document.value) ? { ...document.value, checks: null, protect: null } : document.value,
  );
  plan.title = file.text("project") ?? file.text("title") ?? file.text("name");
  plan.introduction = file.text("description") ?? file.text("overview");

  const { items, lastList } = findItems(findings, document, listKeys);
  if (!lastList && items.length === 0) {
    const message = `No list of stories was found. Expected a list, or one under ${listKeys.join(", ")} or phases.`;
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
  rankByGroup(plan.tasks);
  return { plan, document, list: lastList ?? [] };
}

/** ralphy runs its groups in rising order. A task without one is in group 0. */
function rankByGroup(tasks: readonly Task[]): void {
  const values = tasks.map((task) => fieldsOf(task).values);
  if (
    !values.some((each) => "parallel_group" in each) ||
    values.some((each) => hasState(each) || "priority" in each)
  )
    return;
  for (const [nth, task] of tasks.entries()) task.rank = Number(values[nth]?.parallel_group) || 0;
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

/**
 * Of an object, only its words count: its own `passes` flag is progress, and not part of the goal.
 */
function criterionText(item: unknown): string {
  if (!isMapping(item)) return typeof item === "string" ? item : JSON.stringify(item);
  const words = Object.entries(item).filter(
    ([key, value]) => typeof value === "string" && !/^(?:id|status|passes)$|At$|_at$/.test(key),
  );
  return words.map(([, value]) => value).join(": ");
}

function readStory(fields: StoryFields, fallbackId: string): Task {
  const id = fields.text("id") ?? fallbackId;
  const title =
    fields.text("title") ??
    fields.text("name") ??
    clip(oneLine(fields.text("description") ?? fields.text("content") ?? id), 200);
  const task = fields.task(
    id,
    title,
    hasState(fields.values) ? fields.state() : fields.flag("completed"),
  );
  task.criteria = fields.criteria();
  const { values } = fields;
  if (values.testCommands !== undefined) fields.readChecks(task, "testCommands");
  const flag =
    hasState(values) || "completed" in values
      ? undefined
      : ["done", "passed", "complete"].find((key) => key in values);
  if (flag) {
    const message = `The key ${quote(flag)} is not read, so the story counts as todo. Did you mean "passes"?`;
    fields.report(flag, "near-miss-key", "warning", message);
  }
  fields.reportUnread(task, isStory, KEYS, CRITERIA_KEYS.concat(childKeysOf(values)));
  return task;
}

export function isKnownByTitle({ id, source }: Task): boolean {
  return source.data().id === undefined && /^\d+$/.test(id);
}
