import { isTaskFile } from "../../../generated/task-file.js";
import { diagnostic, startOf } from "../../base/diagnostic.ts";
import { quote } from "../../base/words.ts";
import { type Plan, type Task, viewOnly } from "../../model/plan.ts";
import { isClosed, normalWord, type State, stateOfWord } from "../../model/state.ts";
import { isMapping } from "../../syntax/data.ts";
import { KnownKeys } from "../common/fields.ts";
import { Input } from "../common/input.ts";
import { HARMLESS_KEYS, TASK_KEYS, TaskFields } from "../common/task-fields.ts";
import { reportStrays, TaskFile } from "../common/task-file.ts";
import type { PlanFile, ReadOptions } from "../definition.ts";
import { readWorkplan } from "../workplan/read.ts";

export const STATE_BY_FOLDER = new Map<string, State>([
  ["needs-changes", "todo"],
  ["pending", "todo"],
  ["todo", "todo"],
  ["in-progress", "in_progress"],
  ["doing", "in_progress"],
  ["review", "blocked"],
  ["attention", "blocked"],
  ["completed", "done"],
  ["approved", "done"],
  ["merged", "done"],
  ["done", "done"],
]);
export const ARCHIVES: readonly string[] = ["archive", "archived"];
const KEYS = new KnownKeys(
  [...TASK_KEYS, "assigned_to", "agent"],
  [...HARMLESS_KEYS, "assigned_at", "assigned_by"],
);
const HEADING = /^#+[ \t]+(?<title>.*\S)/m;
/** Rework goes before any priority. */
const REWORK = 1e15;

/** Reads one file as a plan of at most one task. */
export function readTaskFile(input: Input, { taskFolder }: ReadOptions): undefined {
  const { findings, plan, source } = input;
  // Away from its tree, the task's dependencies cannot be looked up, so the file can only be shown.
  if (!taskFolder)
    plan.summaryAt = () => viewOnly(plan.tasks.map(({ id, title }) => `${id}: ${title}`));
  const folder =
    taskFolder ?? input.folders.findLast((name) => STATE_BY_FOLDER.has(name)) ?? "pending";
  const document = input.readFrontmatter("its title or id")?.document;
  if (!document) return;
  const fields = new TaskFile(findings, document);
  fields.body = input.frontmatter?.body ?? 0;
  fields.folder = folder;
  const state = STATE_BY_FOLDER.get(folder) ?? archivedState(input, fields);
  const id = fields.text("id") ?? source.path.replace(/^.*[\\/]/s, "").replace(/\.md$/i, "");
  const title =
    fields.text("title") ?? HEADING.exec(source.text.slice(fields.body))?.groups?.title ?? id;
  const task = fields.task(id, title, state);
  task.assignee = fields.text("assigned_to") ?? task.assignee ?? fields.text("agent");
  if (/^(?:unassigned|any|anyone|none)$/i.test(task.assignee ?? "")) task.assignee = null;
  if (folder === "review") task.reason = "it waits for a review";

  reportStaleStatus(fields, state);
  if (state === "done") reportTasksWithin(input);
  if (isMapping(document.value)) fields.reportUnread(task, isTaskFile, KEYS);
  else fields.check(isTaskFile, KEYS, document.value ?? {});
  findings.add(task);
}

function statedState(word: string): State | undefined {
  return STATE_BY_FOLDER.get(normalWord(word).replaceAll(" ", "-")) ?? stateOfWord(word);
}

/** Tasks that are given up have a folder of their own. So one in the archive was done, unless it says otherwise. */
function archivedState({ folders }: Input, fields: TaskFile): State {
  const word = fields.text("status") ?? folders.at(-1) ?? "";
  return statedState(word) ?? (fields.text("status") ? "todo" : "done");
}

/** A workplan that lies among finished task files is still a workplan. */
function reportTasksWithin({ source, findings }: Input): void {
  if (!/(?:```|~~~)task/.test(source.text)) return;
  const asWorkplan = new Input({ source });
  readWorkplan(asWorkplan);
  const open = asWorkplan.plan.tasks.find(({ state, optional }) => !isClosed(state) && !optional);
  const message =
    "This file counts as one finished task, but holds a workplan with an open one. Move it out of the tree.";
  if (open)
    findings.plan.doubts.push(diagnostic("unread-file", "warning", message, open.source.place()));
}

/** Reports the files that are no tasks, in the folders of open ones. */
export function reportOtherFiles(plan: Plan, others: readonly string[]): void {
  const message =
    "This file lies among open tasks, but is not read as one. Make it a Markdown file with frontmatter and a name of its own, or move it out of this folder.";
  for (const name of others) {
    if (STATE_BY_FOLDER.get(name.split("/")[0] ?? "") === "done") continue;
    plan.doubts.push(
      diagnostic("unread-file", "warning", message, startOf(`${plan.path}/${name}`)),
    );
  }
}

function reportStaleStatus(fields: TaskFile, state: State): void {
  const word = fields.text("status");
  if (!word) return;
  if (statedState(word) === state) return;
  const message = `The status ${quote(word)} is not read: the file lies in ${fields.folder}/, and the folder decides.`;
  fields.report("status", "stale-status", "warning", message, { suggestion: fields.folder });
}

/**
 * Whether a file in `attention/` is only about a task elsewhere. One with the id of a done task may
 * be open work.
 */
function isNote({ name, plan, source }: PlanFile, elsewhere: readonly Task[]): boolean {
  if (!name.startsWith("attention/")) return false;
  const [own] = plan.tasks;
  if (own) return elsewhere.some(({ id, state }) => id === own.id && state !== "done");
  // A name without a number can hardly hold an id, so the first line is looked at too.
  const firstLine = source.text.trimStart().split("\n", 1)[0];
  const title = (/\d/.test(name) ? name : `${name} ${firstLine}`).toLowerCase();
  const words = `-${title.replace(/[^a-z\d]+/g, "-")}-`;
  const isNamed = ({ id }: Task) =>
    words.includes(`-${id.toLowerCase().replace(/[^a-z\d]+/g, "-")}-`);
  return plan.diagnostics[0]?.code === "missing-frontmatter" && elsewhere.some(isNamed);
}

export function joinTaskFiles(
  plan: Plan,
  all: readonly PlanFile[],
  strays: readonly string[],
): void {
  const elsewhere = all.flatMap((file) =>
    file.name.startsWith("attention/") ? [] : file.plan.tasks,
  );
  const files = all.filter((file) => !isNote(file, elsewhere));
  plan.diagnostics = files.flatMap((file) => file.plan.diagnostics);
  plan.tasks = files.flatMap((file) => file.plan.tasks);
  TaskFields.rankTheRest(plan.tasks);
  for (const task of plan.tasks)
    if ((task.source as TaskFile).folder === "needs-changes")
      task.rank = Math.min(task.rank, REWORK / 2) - REWORK;
  plan.doubts = files.flatMap((file) => file.plan.doubts);
  reportStrays(plan, strays, [...STATE_BY_FOLDER.keys()]);
}
