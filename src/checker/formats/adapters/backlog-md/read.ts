import { diagnostic } from "../../../base/diagnostic.ts";
import { listOf, quote } from "../../../base/words.ts";
import { type Plan, type Task, viewOnly } from "../../../model/plan.ts";
import { isClosed, type State, stateOfWord } from "../../../model/state.ts";
import { dependOnFamily, rankBy } from "../../common/family.ts";
import type { Input } from "../../common/input.ts";
import { fieldsOf } from "../../common/task-fields.ts";
import type { PlanFile, ReadOptions } from "../../definition.ts";
import { type BacklogConfig, normalPriority, USUAL } from "./config.ts";
import { OWN_INFO, OWN_KEYS, readOwnBlock } from "./own-block.ts";
import { BacklogTask } from "./task.ts";

const STAND_IN = "\uff20";

/**
 * The tool accepts a bare `@name`, which YAML does not. It is read with a sign of the same length
 * in its place.
 */
function withoutBareAt(yaml: string): string {
  return yaml
    .replace(/^(?<lead>(?:assignee|reporter):[ \t]*|[ \t]*- +)@/gm, `$<lead>${STAND_IN}`)
    .replace(/^(?:assignee|reporter):[ \t]*\[[^\]\n"']*/gm, (list) =>
      list.replace(/(?<lead>[[,] *)@/g, `$<lead>${STAND_IN}`),
    );
}

/**
 * Reads one file as a plan of one task. Its state is settled when the files are joined, by the
 * project's statuses.
 */
export function readBacklogFile(input: Input, { taskFolder }: ReadOptions): undefined {
  const { findings, plan, name } = input;
  if (!taskFolder)
    plan.summaryAt = () => viewOnly(plan.tasks.map(({ id, title }) => `${id}: ${title}`));
  const document = input.readFrontmatter("its id, title and status", withoutBareAt)?.document;
  if (!document) return;
  const fields = new BacklogTask(findings, document);
  fields.body = input.frontmatter?.body ?? 0;
  fields.folder = taskFolder ?? "tasks";
  const id = fields.text("id") ?? name.replace(/(?: - .*|\.md)$/s, "").toUpperCase();
  const state =
    fields.folder === "completed" ? "done" : USUAL.statuses.stateOf(fields.text("status") ?? "");
  const task = fields.task(id, fields.text("title") ?? id, state ?? "todo");
  const [assignee, ...others] = fields.texts("assignee");
  task.assignee = assignee && others.length === 0 ? assignee.replace(STAND_IN, "@").trim() : null;
  fields.priorityWarning = plan.diagnostics.find(({ code }) => code === "unknown-priority");
  plan.diagnostics = plan.diagnostics.filter((each) => each !== fields.priorityWarning);
  fields.ownBlock = readOwnBlock(input, fields.body);
  const own = fields.ownBlock?.fields?.task(id, task.title, task.state);
  if (own) addOwnKeys(task, own);
  task.criteria = fields.criteria();
  findings.add(task);
}

/** Where the frontmatter has such keys too, both count. */
function addOwnKeys(task: Task, own: Task): void {
  for (const key of ["checks", "paths", "mayChange"] as const)
    task[key] = [...task[key], ...own[key].filter((item) => !task[key].includes(item))];
  task.checksInDoubt ||= own.checksInDoubt;
  task.recheck &&= own.recheck;
}

export function joinBacklog(plan: Plan, files: readonly PlanFile[], config: BacklogConfig): void {
  plan.diagnostics.push(...files.flatMap((file) => file.plan.diagnostics));
  // The files are joined again after each edit, so their own tasks stay as they were read.
  plan.tasks = files.flatMap((file) =>
    file.plan.tasks.map((task) => ({ ...task, state: stateOf(plan, task, config) })),
  );
  for (const task of plan.tasks) {
    task.rank = priorityRank(plan, task, config);
    if (!isClosed(task.state)) reportDroppedKeys(plan, task);
  }
  const comparable = (id: string) =>
    id
      .toLowerCase()
      .replace(/^(?=\d)/, `${config.prefix.toLowerCase()}-`)
      .replace(/(?<!\d)0+(?=\d)/g, "");
  const byId = new Map<string, Task | undefined>();
  for (const task of plan.tasks)
    byId.set(comparable(task.id), byId.has(comparable(task.id)) ? undefined : task);
  const find = (id: string) => byId.get(comparable(id));
  const parents = new Map<Task, Task>();
  for (const task of plan.tasks) {
    task.dependsOn = task.dependsOn.map(
      (id) => find(id)?.id ?? (byId.has(comparable(id)) ? `${id} (ambiguous)` : id),
    );
    const parent = find(fieldsOf(task).text("parent_task_id") ?? "");
    if (parent && parent !== task) parents.set(task, parent);
  }
  dependOnFamily(parents, false);
  rankBy(plan.tasks, (task) => {
    const { ordinal } = fieldsOf(task).values;
    const numbers = task.id.match(/\d+/g)?.map(Number) ?? [];
    return [typeof ordinal === "number" ? ordinal : Number.MAX_VALUE, task.rank, ...numbers];
  });
  plan.hasOwnPriorities = config.priorities.length > 0;
  plan.canonicalId = (id) => find(id)?.id ?? id;
  plan.canonicalName = (name) => name.toLowerCase().replace(/^@/, "");
}

function stateOf(plan: Plan, task: Task, config: BacklogConfig): State {
  const fields = task.source as BacklogTask;
  const word = fields.text("status");
  const state = config.statuses.stateOf(word ?? "");
  // The tool's cleanup moves the tasks of the last column there, whatever that is called.
  if (fields.folder === "completed") return state === "cancelled" ? state : "done";
  if (word === null) return "todo";
  if (state) return state;
  const message = `The status ${quote(word)} is not one of this project's, so the task counts as open. Expected ${listOf(config.statuses.words, "or")}.`;
  plan.diagnostics.push(diagnostic("unknown-status", "warning", message, fields.place("status")));
  return stateOfWord(word) === "blocked" ? "blocked" : "todo";
}

/** A task without a known priority goes last. */
function priorityRank(plan: Plan, task: Task, { priorities }: BacklogConfig): number {
  const fields = task.source as BacklogTask;
  if (priorities.length === 0) {
    if (fields.priorityWarning) plan.diagnostics.push(fields.priorityWarning);
    return fields.values.priority ? task.rank : Number.MAX_VALUE;
  }
  const word = fields.text("priority");
  if (word === null) return Number.MAX_VALUE;
  const rank = priorities.indexOf(normalPriority(word));
  if (rank >= 0) return rank;
  const message = `The priority ${quote(word)} is not one of this project's, so it counts as none. Expected ${listOf(priorities, "or")}.`;
  plan.diagnostics.push(
    diagnostic("unknown-priority", "warning", message, fields.placeOf("priority")),
  );
  return Number.MAX_VALUE;
}

function reportDroppedKeys(plan: Plan, task: Task): void {
  const fields = fieldsOf(task);
  for (const key of OWN_KEYS.filter((each) => each in fields.values)) {
    const message = `Backlog.md drops ${quote(key)} from the frontmatter when it next edits this task. Move it into a \`\`\`${OWN_INFO} fence below the frontmatter.`;
    plan.diagnostics.push(diagnostic("dropped-key", "warning", message, fields.placeOf(key)));
  }
}
