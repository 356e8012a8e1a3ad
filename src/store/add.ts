import { join } from "node:path";
import { dependencyEdits, nextId } from "../formats/new-task.ts";
import { read } from "../formats/read.ts";
import type { Editor, NewTask, Reading } from "../formats/reading.ts";
import { renderTaskFile } from "../formats/task-folders.ts";
import { requirePath } from "../model/claims.ts";
import { faultsOf } from "../model/decide.ts";
import { refused, usage } from "../model/errors.ts";
import { graphOf } from "../model/graph.ts";
import type { Plan, Task } from "../model/plan.ts";
import { isClosed } from "../model/state.ts";
import { didYouMean, nearest } from "../model/suggest.ts";
import { listOf, oneLine, quote } from "../model/words.ts";
import type { Edit } from "../syntax/source.ts";
import type { Call } from "./call.ts";
import { changeOf } from "./change.ts";
import { statOf } from "./files.ts";
import { type Loaded, taskIn } from "./load.ts";
import { PlanChange } from "./plan-change.ts";
import { fileNameOf } from "./records.ts";
import type { Change } from "./results.ts";
import { loadValid, scopeOf } from "./select.ts";
import { type Transaction, transact } from "./transaction.ts";

/** Adds a task. An open one that says the same is taken to be it, so a repeat is harmless. */
export function addTask(given: NewTask, path: string | undefined, call: Call): Change {
  const task = tidy(given);
  const { targets, project } = scopeOf(path === undefined ? [] : [path], call);
  return transact(project, call, (transaction) => {
    const [loaded, ...others] = loadValid(targets, call, "no-tasks") as [Loaded, ...Loaded[]];
    if (others.length > 0)
      throw usage(
        `Name the plan to add to: ${listOf(
          [loaded, ...others].map((each) => each.path),
          "or",
        )}.`,
      );
    const { tasks } = loaded.plan;
    const twin =
      task.id === undefined
        ? tasks.find((each) => each.parent < 0 && !each.optional && !isClosed(each.state) && says(each, task))
        : taskIn(loaded, task.id);
    if (twin && says(twin, task)) return changeOf(loaded, twin.id, twin.state, { changed: false });
    if (twin && task.id !== undefined)
      throw refused("id-taken", `The id ${quote(task.id)} is taken, by ${quote(twin.title)}.`);
    const [id = ""] = insertTasks(transaction, loaded, call, [task]);
    return changeOf(loaded, id, "todo");
  });
}

function says(task: Task, { title, description = "", checks = [], dependsOn = [], paths = [] }: NewTask): boolean {
  const words = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, "");
  const isAlike =
    [task.title, `${task.id} ${task.title}`].includes(title) &&
    words(task.source.description()).includes(words(description));
  const has = (all: readonly string[], some: readonly string[]) => some.every((each) => all.includes(each));
  return isAlike && has(task.checks, checks) && has(task.dependsOn, dependsOn) && has(task.paths, paths);
}

export function tidy(task: NewTask): NewTask {
  const title = oneLine(task.title.replace(/\p{Cc}/gu, " "));
  if (title === "") throw usage("The title is empty. Say what is to be done.");
  if (task.id !== undefined && !/^\S(?:.*\S)?$/.test(task.id))
    throw usage(`The id ${quote(task.id)} is blank, or has space around it or a line break in it.`);
  if (task.checks?.some((check) => check.trim() === "")) throw usage("A check is empty. Is a shell variable unset?");
  const priority = /^-?\d+(?:\.\d+)?$/.test(String(task.priority)) ? Number(task.priority) : task.priority;
  if (typeof priority === "string" && !/^(?:critical|high|medium|low|p[0-3])$/i.test(priority)) {
    throw usage(`The priority ${quote(priority)} is unknown. Expected a number, critical, high, medium or low.`);
  }
  return { ...task, title, priority, paths: task.paths?.map(requirePath) };
}

/** Writes new tasks, makes `successors` depend on `awaited`, and gives the new ids. */
export function insertTasks(
  transaction: Transaction,
  loaded: Loaded,
  call: Call,
  added: readonly NewTask[],
  successors: readonly Task[] = [],
  awaited: readonly string[] = [],
): string[] {
  const known = [...loaded.plan.tasks.map(({ id }) => id), ...added.flatMap(({ id }) => id ?? [])];
  const unknown = added.flatMap(({ dependsOn }) => dependsOn ?? []).find((id) => !known.includes(id));
  if (unknown !== undefined)
    throw usage(`No task has the id ${quote(unknown)} to depend on.${didYouMean(nearest(unknown, known))}`);
  const ids = (loaded.taskFiles ? insertFiles : insertText)(transaction, loaded, added, successors, awaited);
  const change = new PlanChange(transaction, loaded, call);
  for (const [nth, id] of ids.entries()) change.log(`add ${id}: ${added[nth]?.title}`);
  return ids;
}

type Insert = (
  transaction: Transaction,
  loaded: Loaded,
  added: readonly NewTask[],
  successors: readonly Task[],
  awaited: readonly string[],
) => string[];

const insertText: Insert = ({ writes }, { file, plan, document }, added, successors, awaited) => {
  if (!document?.editor) throw usage(`${plan.path} has no list to add to.`);
  if (successors.length > 0 && plan.format === "checklist") throw usage("A checklist has no way to hold dependencies.");
  let reading: Reading = { plan, source: document.source, editor: document.editor };
  let { bytes } = document;
  const apply = (edits: Edit[]) => {
    bytes = reading.source.editedBytes(edits);
    reading = read(plan.path, bytes, { format: plan.format ?? undefined, tag: plan.tag });
  };
  const editor = () => reading.editor as Editor;
  let pending = [
    ...successors.flatMap((task) => dependencyEdits(plan.tasks, task, awaited)),
    ...(plan.status === "closed" ? (editor().setStatus?.("active") ?? []) : []),
  ];
  const ids = added.map((task) => {
    const before = reading.plan;
    apply([...pending, ...editor().add(task)]);
    pending = [];
    return newcomer(before, reading.plan).id;
  });
  const faults = faultsOf([reading.plan]).filter(
    ({ severity, code }) => severity === "error" || code === "dependency-cycle",
  );
  const fault =
    faults.length > faultsOf([plan]).filter(({ code }) => code === "dependency-cycle").length ? faults[0] : undefined;
  if (fault) throw refused("unsafe-edit", `That would leave ${plan.path} invalid. ${fault.message}`);
  writes.replace(file, document.bytes, bytes);
  return ids;
};

/** The text is read again: exactly one task must be new, whatever the user's words held and wherever they landed. */
function newcomer(before: Plan, after: Plan): Task {
  // Linking gives repeated ids their suffixes.
  graphOf(after.tasks);
  const old = new Set(before.tasks.map(({ id }) => id));
  const [task, ...more] = after.tasks.filter(({ id }) => !old.has(id));
  if (task && more.length === 0 && after.tasks.length === before.tasks.length + 1) return task;
  throw refused(
    "unsafe-edit",
    `A task cannot be added to ${before.path} without changing others. Close any open fence or comment, or add it by hand.`,
  );
}

const insertFiles: Insert = ({ writes }, { file: tree, plan, taskFiles = [] }, added, successors, awaited) => {
  for (const { name, bytes, source, plan: own } of taskFiles) {
    const task = successors.find((each) => each === own.tasks[0]);
    if (task) writes.replace(join(tree, name), bytes, source.editedBytes(dependencyEdits(plan.tasks, task, awaited)));
  }
  return added.map((task) => {
    const id = task.id ?? nextId(plan.tasks, "T-01");
    const plain = `${id}.md`;
    const isFree =
      /^\w[\w.-]{0,100}$/.test(id) &&
      !/^readme$/i.test(id) &&
      !taskFiles.some(({ name }) => name.toLowerCase().endsWith(`/${plain.toLowerCase()}`));
    const file = join(tree, "pending", isFree ? plain : `${fileNameOf(id)}.md`);
    if (statOf(file)) throw refused("id-taken", `${file} exists already.`);
    writes.replace(file, undefined, Buffer.from(renderTaskFile(plan.tasks, id, task)));
    return id;
  });
};
