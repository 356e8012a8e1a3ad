import { diagnostic } from "../../../base/diagnostic.ts";
import { listOf, quote } from "../../../base/words.ts";
import { type Plan, type Task, viewOnly } from "../../../model/plan.ts";
import { type State, stateOfWord } from "../../../model/state.ts";
import { dependOnFamily, rankBy } from "../../common/family.ts";
import type { Input } from "../../common/input.ts";
import { fieldsOf } from "../../common/task-fields.ts";
import { TaskFile } from "../../common/task-file.ts";
import type { PlanFile, ReadOptions } from "../../definition.ts";
import { type BacklogConfig, stateInBacklog } from "./config.ts";

/**
 * The tool accepts a bare `@name`, which YAML does not. It is read with a sign of the same length
 * in its place.
 */
const BARE_AT = /(?<=^(?:(?:assignee|reporter):[ \t]*(?:\[(?:[^\]\n"']*,)? *)?|[ \t]*- +))@/gm;
const STAND_IN = "\uff20";
const CRITERIA = /^#+ +Acceptance Criteria.*\n(?<list>(?:(?!#+ ).*\n?)*)/im;

export class BacklogTask extends TaskFile {
  override description(): string {
    const body = super.description().replaceAll("\r\n", "\n");
    const own =
      /(?:^|\n)#+ +Description *\n(?<prose>.*?)(?=\n## |$)/is.exec(body)?.groups?.prose ??
      body.replace(CRITERIA, "");
    return own.replace(/<!-- [A-Z_:]+ -->/g, "").trim();
  }

  criteria(): string[] {
    const section = CRITERIA.exec(super.description().replaceAll("\r\n", "\n"))?.groups?.list ?? "";
    return [...section.matchAll(/^[-*] \[.\] (?:#\d+ )?(?<text>.*\S)/gm)].map(
      ({ groups }) => groups?.text ?? "",
    );
  }
}

/**
 * Reads one file as a plan of one task. Its state is settled when the files are joined, by the
 * project's statuses.
 */
export function readBacklogFile(input: Input, { taskFolder }: ReadOptions): undefined {
  const { findings, plan, name } = input;
  if (!taskFolder)
    plan.summaryAt = () => viewOnly(plan.tasks.map(({ id, title }) => `${id}: ${title}`));
  const document = input.readFrontmatter("its id, title and status", (yaml) =>
    yaml.replace(BARE_AT, STAND_IN),
  )?.document;
  if (!document) return;
  const fields = new BacklogTask(findings, document);
  fields.body = input.frontmatter?.body ?? 0;
  fields.folder = taskFolder ?? "tasks";
  const id = fields.text("id") ?? name.replace(/(?: - .*|\.md)$/s, "").toUpperCase();
  const state =
    fields.folder === "completed" ? "done" : stateInBacklog(fields.text("status") ?? "");
  const task = fields.task(id, fields.text("title") ?? id, state ?? "todo");
  const [assignee, ...others] = fields.texts("assignee");
  task.assignee = assignee && others.length === 0 ? assignee.replace(STAND_IN, "@").trim() : null;
  task.criteria = fields.criteria();
  findings.add(task);
}

export function joinBacklog(plan: Plan, files: readonly PlanFile[], config: BacklogConfig): void {
  plan.diagnostics.push(...files.flatMap((file) => file.plan.diagnostics));
  // The files are joined again after each edit, so their own tasks stay as they were read.
  plan.tasks = files.flatMap((file) =>
    file.plan.tasks.map((task) => ({ ...task, state: stateOf(plan, task, config) })),
  );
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
    const { ordinal, priority } = fieldsOf(task).values;
    const numbers = task.id.match(/\d+/g)?.map(Number) ?? [];
    return [
      typeof ordinal === "number" ? ordinal : Number.MAX_VALUE,
      priority ? task.rank : Number.MAX_VALUE,
      ...numbers,
    ];
  });
  plan.canonicalId = (id) => find(id)?.id ?? id;
  plan.canonicalName = (name) => name.toLowerCase().replace(/^@/, "");
}

function stateOf(plan: Plan, task: Task, config: BacklogConfig): State {
  const fields = task.source as BacklogTask;
  const word = fields.text("status");
  if (fields.folder === "completed") return "done";
  if (word === null) return "todo";
  const state = stateInBacklog(word, config);
  if (state) return state;
  const message = `The status ${quote(word)} is not one of this project's, so the task counts as open. Expected ${listOf(config.statuses, "or")}.`;
  plan.diagnostics.push(diagnostic("unknown-status", "warning", message, fields.place("status")));
  return stateOfWord(word) === "blocked" ? "blocked" : "todo";
}
