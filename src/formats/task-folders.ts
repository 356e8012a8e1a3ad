import { diagnostic, type Place, startOf } from "../model/diagnostic.ts";
import { emptyPlan, type Plan, type Task } from "../model/plan.ts";
import { normalWord, type State, stateOfWord } from "../model/state.ts";
import { listOf, quote } from "../model/words.ts";
import { isMapping } from "../syntax/data.ts";
import { escapeMarkdown, escapeProse } from "../syntax/markdown-text.ts";
import type { Edit } from "../syntax/source.ts";
import { renderYamlLines } from "../syntax/yaml-edit.ts";
import { KnownKeys } from "./fields.ts";
import { Findings } from "./findings.ts";
import { isTaskFile } from "./generated/task-file.js";
import type { Input } from "./input.ts";
import { sharedKeys } from "./new-task.ts";
import type { NewTask, Reading } from "./reading.ts";
import { fieldsOf, HARMLESS_KEYS, TASK_KEYS, TaskFields } from "./task-fields.ts";

export const STATE_BY_FOLDER = new Map<string, State>([
  ["needs-changes", "todo"],
  ["pending", "todo"],
  ["in-progress", "in_progress"],
  ["review", "blocked"],
  ["attention", "blocked"],
  ["completed", "done"],
  ["approved", "done"],
  ["merged", "done"],
]);
/** Where a change moves a file to. No folder means cancelled. */
export const FOLDER_BY_STATE = { todo: "pending", in_progress: "in-progress", blocked: "attention", done: "completed" };

export type Aliases = Readonly<Record<string, readonly string[]>>;

const USUAL_ALIASES: Aliases = {
  anvil: ["frontend", "ui", "fe"],
  furnace: ["backend", "api", "be"],
  crucible: ["test", "testing", "qa"],
  sentinel: ["review", "reviewer", "cr"],
  scribe: ["docs", "documentation"],
  herald: ["release", "deploy"],
  ember: ["devops", "ops", "infra"],
  aegis: ["security", "sec", "appsec"],
};
const KEYS = new KnownKeys([...TASK_KEYS, "assigned_to", "agent"], [...HARMLESS_KEYS, "assigned_at", "assigned_by"]);
/** Rework goes before any priority. */
const REWORK = 1e15;

export function canonicalNames(aliases: Aliases = USUAL_ALIASES): (name: string) => string {
  const plain = (name: string) => name.trim().toLowerCase();
  const names = new Map(
    Object.entries(aliases).flatMap(([name, others]) => others.map((other) => [plain(other), plain(name)])),
  );
  return (name) => names.get(plain(name)) ?? plain(name);
}

class TaskFile extends TaskFields {
  body = 0;
  folder = "";
  movedTo: string | undefined;

  override place(part?: "id" | "status" | number): Place {
    return part === undefined ? startOf(this.movedTo ?? this.findings.source.path) : super.place(part);
  }

  override description(): string {
    return this.findings.source.text.slice(this.body).trim();
  }
}

/** Reads one file of the tree as a plan of at most one task. */
export function readTaskFile(input: Input, folder: string): Reading {
  const findings = new Findings(input.source, "task-folders");
  const { plan, source } = findings;
  const document = input.readFrontmatter(findings, "its title or id");
  if (!document) return { plan, source };
  const fields = new TaskFile(findings, document, [], document.value);
  fields.body = input.frontmatter?.body ?? 0;
  fields.folder = folder;
  const state = STATE_BY_FOLDER.get(folder) ?? "todo";
  const id = fields.text("id") ?? source.path.replace(/^.*[\\/]/s, "").replace(/\.md$/i, "");
  const title = fields.text("title") ?? /^#+[ \t]+(.*\S)/m.exec(source.text.slice(fields.body))?.[1] ?? id;
  const task = fields.task(id, title, state);
  task.assignee = fields.text("assigned_to") ?? task.assignee ?? fields.text("agent");
  if (/^(?:unassigned|any|anyone|none)$/i.test(task.assignee ?? "")) task.assignee = null;
  if (folder === "review") task.reason = "it waits for a review";

  const word = fields.text("status");
  if (word && (STATE_BY_FOLDER.get(normalWord(word).replaceAll(" ", "-")) ?? stateOfWord(word)) !== state) {
    const message = `The status ${quote(word)} is not read: the file lies in ${folder}/, and the folder decides.`;
    fields.report("status", "stale-status", "warning", message, { suggestion: folder });
  }
  if (isMapping(document.value)) fields.conclude(task, isTaskFile, KEYS);
  else fields.check(isTaskFile, KEYS, document.value ?? {});
  findings.add(task);
  return { plan, source };
}

/** One task file away from its tree, where its dependencies cannot be looked up. */
export function readLoneTaskFile(input: Input): Reading {
  const folder = input.source.path.split(/[\\/]/).findLast((name) => STATE_BY_FOLDER.has(name));
  const reading = readTaskFile(input, folder ?? "pending");
  const view = reading.plan.tasks.map(({ id, title }) => `${id}: ${title}`);
  reading.plan.standing = () => ({ verdict: null, action: null, task: null, advice: [], view });
  return reading;
}

/** The tree as one plan. `strays` are the Markdown files outside the status folders. */
export function joinTaskFiles(
  path: string,
  files: readonly Reading[],
  strays: readonly string[],
  aliases?: Aliases,
): Plan {
  const plan = emptyPlan(
    path,
    "task-folders",
    files.flatMap((file) => file.plan.diagnostics),
  );
  plan.tasks = files.flatMap((file) => file.plan.tasks);
  plan.canonicalName = canonicalNames(aliases);
  TaskFields.rankTheRest(plan.tasks);
  for (const task of plan.tasks)
    if (folderOf(task) === "needs-changes") task.rank = Math.min(task.rank, REWORK / 2) - REWORK;
  const message = `This file lies in no status folder, so it is no task. Move it to ${listOf([...STATE_BY_FOLDER.keys()], "or")}, or out of the tree.`;
  for (const stray of strays) plan.diagnostics.push(diagnostic("unknown-folder", "warning", message, startOf(stray)));
  return plan;
}

export function folderOf(task: Task): string {
  return (task.source as TaskFile).folder;
}

/** Makes an answer that names the task say where its file is now. */
export function noteMove(task: Task, path: string): void {
  (task.source as TaskFile).movedTo = path;
}

/** Keeps a `status` key, where there is one, from going stale with a move. */
export function statusEdits(task: Task, folder: string): Edit[] {
  const { document, values } = fieldsOf(task);
  return typeof values.status === "string" && values.status !== folder ? document.update([], { status: folder }) : [];
}

export function renderTaskFile(tasks: readonly Task[], id: string, task: NewTask): string {
  const { assignee, ...keys } = sharedKeys(tasks, task);
  const head = renderYamlLines({ id, title: task.title, ...keys, ...(assignee ? { assigned_to: assignee } : {}) });
  return `---\n${head}---\n\n# ${escapeMarkdown(task.title)}\n${task.description ? `\n${escapeProse(task.description)}\n` : ""}`;
}
