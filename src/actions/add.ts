import type { Change } from "../api/types.ts";
import type { Editor, NewTask } from "../formats/definition.ts";
import { requireWritable } from "../model/change.ts";
import { requirePath } from "../model/claims.ts";
import { faultsOf } from "../model/decide.ts";
import { refused, usage } from "../model/errors.ts";
import { graphOf } from "../model/graph.ts";
import type { Plan, Task } from "../model/plan.ts";
import { isClosed } from "../model/state.ts";
import { didYouMean, nearest } from "../model/suggest.ts";
import { listOf, oneLine, quote } from "../model/words.ts";
import type { Call } from "../project/call.ts";
import { afterEdits, type LoadedPlan, taskIn } from "../project/load.ts";
import { loadValid, scopeOf } from "../project/select.ts";
import { PlanChange } from "../state/plan-change.ts";
import { type Transaction, transact } from "../state/transaction.ts";
import { changeOf } from "./change.ts";

/** Adds a task. An open one that says the same is taken to be it, so a repeat is harmless. */
export function addTask(given: NewTask, path: string | undefined, call: Call): Change {
  const asked = normalTask(given);
  const { targets, project } = scopeOf(path === undefined ? [] : [path], call);
  return transact(project, call, (transaction) => {
    const all = loadValid(targets, call, "no-tasks", "doubts");
    const paths = all.map(({ path }) => path);
    if (all.length > 1) throw usage(`Name the plan to add to: ${listOf(paths, "or")}.`);
    const loaded = all[0] as LoadedPlan;
    const { tasks, canonicalId = String } = loaded.plan;
    const task = { ...asked, dependsOn: asked.dependsOn?.map((id) => canonicalId(id)) };
    const twin =
      task.id === undefined
        ? tasks.find((each) => each.parent < 0 && !each.optional && !isClosed(each.state) && alreadySays(each, task))
        : taskIn(loaded, task.id);
    if (twin && alreadySays(twin, task)) return changeOf(loaded, twin.id, twin.state, { changed: false });
    if (twin && task.id !== undefined)
      throw refused("id-taken", `The id ${quote(task.id)} is taken, by ${quote(twin.title)}.`);
    const [id = ""] = insertTasks(transaction, loaded, call, [task]);
    return changeOf(loaded, id, "todo");
  });
}

function alreadySays(
  task: Task,
  { title, description = "", checks = [], dependsOn = [], paths = [] }: NewTask,
): boolean {
  const words = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, "");
  const isAlike =
    [task.title, `${task.id} ${task.title}`].includes(title) &&
    words(task.source.description()).includes(words(description));
  const has = (all: readonly string[], some: readonly string[]) => some.every((each) => all.includes(each));
  return isAlike && has(task.checks, checks) && has(task.dependsOn, dependsOn) && has(task.paths, paths);
}

export function normalTask(task: NewTask): NewTask {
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
  loaded: LoadedPlan,
  call: Call,
  added: readonly NewTask[],
  successors: readonly Task[] = [],
  awaited: readonly string[] = [],
): string[] {
  const known = [...loaded.plan.tasks.map(({ id }) => id), ...added.flatMap(({ id }) => id ?? [])];
  const unknown = added.flatMap(({ dependsOn }) => dependsOn ?? []).find((id) => !known.includes(id));
  if (unknown !== undefined)
    throw usage(`No task has the id ${quote(unknown)} to depend on.${didYouMean(nearest(unknown, known))}`);
  const { plan, editor } = loaded;
  requireWritable(plan, null, "todo");
  if (!editor) throw usage(`${plan.path} has no list to add to.`);
  if (successors.length > 0 && !editor.addDependencies)
    throw usage(`A ${plan.format?.name} has no way to hold dependencies.`);
  const firstEdits = [
    ...successors.flatMap((task) => editor.addDependencies?.(task, awaited) ?? []),
    ...(plan.status === "closed" ? (editor.setStatus?.("active") ?? []) : []),
  ];
  let edited = loaded;
  const ids = added.map((task, nth) => {
    const before = edited.plan;
    edited = afterEdits(edited, [...(nth === 0 ? firstEdits : []), ...(edited.editor as Editor).add(task)]);
    return newcomer(before, edited.plan).id;
  });
  const faults = faultsOf([edited.plan]).filter(
    ({ severity, code }) => severity === "error" || code === "dependency-cycle",
  );
  if (faults.length > graphOf(plan.tasks).cycles.length)
    throw refused("unsafe-edit", `That would leave ${plan.path} invalid. ${faults[0]?.message}`);

  const change = new PlanChange(transaction, loaded, call);
  const changed = edited.files.filter((file) => !loaded.files.includes(file));
  change.save(new Map(changed.map(({ name, bytes }) => [name, bytes])));
  for (const [nth, id] of ids.entries()) change.log(`add ${id}: ${added[nth]?.title}`);
  return ids;
}

/** The one task that an edit has added. Any other result means that the user's text or an open fence changed the plan's structure. */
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
