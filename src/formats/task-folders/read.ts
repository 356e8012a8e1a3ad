import { isTaskFile } from "../../generated/task-file.js";
import { diagnostic, type Place, startOf } from "../../model/diagnostic.ts";
import { type Plan, viewOnly } from "../../model/plan.ts";
import { normalWord, type State, stateOfWord } from "../../model/state.ts";
import { listOf, quote } from "../../model/words.ts";
import { isMapping } from "../../syntax/data.ts";
import { KnownKeys } from "../common/fields.ts";
import type { Input } from "../common/input.ts";
import { HARMLESS_KEYS, TASK_KEYS, TaskFields } from "../common/task-fields.ts";
import type { PlanFile, ReadOptions } from "../definition.ts";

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
const KEYS = new KnownKeys([...TASK_KEYS, "assigned_to", "agent"], [...HARMLESS_KEYS, "assigned_at", "assigned_by"]);
/** Rework goes before any priority. */
const REWORK = 1e15;

export class TaskFile extends TaskFields {
  body = 0;
  folder = "";
  /** Lets an answer that names the task say where its file is after a move. */
  movedTo: string | undefined;

  override place(part?: "id" | "status" | number): Place {
    return part === undefined ? startOf(this.movedTo ?? this.findings.source.path) : super.place(part);
  }

  override description(): string {
    return this.findings.source.text.slice(this.body).trim();
  }
}

/** Reads one file as a plan of at most one task. */
export function readTaskFile(input: Input, { taskFolder }: ReadOptions): undefined {
  const { findings, plan, source } = input;
  // Away from its tree, the task's dependencies cannot be looked up, so the file can only be shown.
  if (!taskFolder) plan.summaryAt = () => viewOnly(plan.tasks.map(({ id, title }) => `${id}: ${title}`));
  const folder = taskFolder ?? input.folders.findLast((name) => STATE_BY_FOLDER.has(name)) ?? "pending";
  const document = input.readFrontmatter("its title or id")?.document;
  if (!document) return;
  const fields = new TaskFile(findings, document);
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
  if (isMapping(document.value)) fields.reportUnread(task, isTaskFile, KEYS);
  else fields.check(isTaskFile, KEYS, document.value ?? {});
  findings.add(task);
}

export function joinTaskFiles(plan: Plan, files: readonly PlanFile[], strays: readonly string[]): void {
  plan.diagnostics = files.flatMap((file) => file.plan.diagnostics);
  plan.tasks = files.flatMap((file) => file.plan.tasks);
  TaskFields.rankTheRest(plan.tasks);
  for (const task of plan.tasks)
    if ((task.source as TaskFile).folder === "needs-changes") task.rank = Math.min(task.rank, REWORK / 2) - REWORK;
  const message = `This file lies in no status folder, so it is no task. Move it to ${listOf([...STATE_BY_FOLDER.keys()], "or")}, or out of the tree.`;
  for (const stray of strays) plan.diagnostics.push(diagnostic("unknown-folder", "warning", message, startOf(stray)));
}
