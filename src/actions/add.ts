import { refused, usage } from "../checker/base/errors.ts";
import { listOf, quote } from "../checker/base/words.ts";
import { FIRST_TASK } from "../checker/editors/common/new-task.ts";
import { descendantsOf, requireWritable, stateAfter } from "../checker/model/change.ts";
import type { NewTask } from "../checker/model/new-task.ts";
import { type Plan, replacedReason, replacementsOf, type Task } from "../checker/model/plan.ts";
import { isClosed } from "../checker/model/state.ts";
import type { Call } from "../store/call.ts";
import { type LoadedPlan, taskIn } from "../store/load.ts";
import { loadValid, scopeOf, selectTask, splitName } from "../store/select.ts";
import { transact } from "../store/transaction.ts";
import { requireFree } from "./change.ts";
import { followGates } from "./gates.ts";
import { Revision, replanningOf, says } from "./revision.ts";
import { normalTask, requireKnownPriority, settingsOf } from "./task-values.ts";
import type { Placing, Replanning } from "./types.ts";

/** Adds a task. If an open one says the same already, nothing is added, so a repeat is harmless. */
export function addTask(
  given: NewTask,
  path: string | undefined,
  call: Call,
  placing: Placing = {},
): Replanning {
  const asked = normalTask(given);
  if (placing.before !== undefined && placing.replaces !== undefined)
    throw usage("Give --before or --replaces, and not both.");
  const otherName = placing.before ?? placing.replaces;
  const named = otherName === undefined ? undefined : splitName(otherName, path, call);
  const givenPaths = path === undefined ? [] : [path];
  const { targets, project } = scopeOf(named?.paths ?? givenPaths, call);
  return transact(project, call, (transaction) => {
    const all = loadValid(targets, call, "no-tasks", "doubts");
    const selected = named && selectTask(all, named.id);
    const loaded = selected?.loaded ?? onlyPlanOf(all);
    const other = selected?.task;
    requireKnownPriority(loaded.plan, asked.priority);
    requireWritable(loaded.plan, null, "todo");
    const revision = new Revision(transaction, loaded, call);
    const task = { ...asked, dependsOn: revision.knownIds(asked.dependsOn ?? []) };
    const existing = findExisting(loaded, task, other);
    if (!other) return append(revision, task, existing);
    if (placing.before !== undefined) return putBefore(revision, task, other, existing);
    const family = [other, ...descendantsOf(loaded.plan, other)];
    requireFree(transaction, loaded, family, "cancel", call);
    followGates(transaction, loaded, family, "cancel", call);
    return replace(revision, task, other, existing);
  });
}

function onlyPlanOf(all: readonly LoadedPlan[]): LoadedPlan {
  const paths = all.map(({ path }) => path);
  if (all.length > 1) throw usage(`Name the plan to add to: ${listOf(paths, "or")}.`);
  return all[0] as LoadedPlan;
}

/** The same task, if it has been added already. An id that a different task has is refused. */
function findExisting(loaded: LoadedPlan, task: NewTask, other?: Task): Task | undefined {
  const isSame = (each: Task) =>
    each !== other && settingsOf(task).every((setting) => says(each, setting));
  const { tasks } = loaded.plan;
  const isOpen = (each: Task) => !each.optional && !isClosed(each.state);
  const isTopOrSibling = (each: Task) => each.parent === -1 || each.parent === other?.parent;
  if (task.id === undefined)
    return tasks.find((each) => isOpen(each) && isTopOrSibling(each) && isSame(each));
  const holder = taskIn(loaded, task.id);
  if (!holder || isSame(holder)) return holder;
  if (!other && placeholderToReplace(loaded, task)) return undefined;
  throw refused("id-taken", `The id ${quote(task.id)} is taken, by ${quote(holder.title)}.`);
}

/** The first real task of a plan takes the place of the one that `init` wrote. */
function placeholderToReplace({ plan }: LoadedPlan, task: NewTask): Task | undefined {
  if (plan.tasks.length !== 1 || task.dependsOn?.length) return undefined;
  return plan.tasks.find(isPlaceholder);
}

function append(revision: Revision, task: NewTask, existing: Task | undefined): Replanning {
  const { loaded } = revision;
  if (existing) return replanningOf(loaded, existing.id, existing.state, false);
  const { remove } = revision.editor;
  const placeholder = remove && placeholderToReplace(loaded, task);
  if (placeholder) revision.apply(remove(placeholder));
  const id = revision.add({ ...task, id: task.id ?? placeholder?.id });
  revision.save([`add ${id}: ${task.title}`]);
  return replanningOf(loaded, id, "todo", true);
}

/** Whether a task is the one that `init` wrote, with nothing done to it. */
export function isPlaceholder({ title, state, source }: Task): boolean {
  const written = ["id", "title", "description", "status", "passes"];
  const isBare = Object.entries(source.data()).every(
    ([key, value]) => written.includes(key) || ["", "medium"].includes(String(value)),
  );
  const description = source.description().replace(`# ${title}`, "").trim();
  return (
    title === FIRST_TASK.title &&
    state === "todo" &&
    isBare &&
    ["", FIRST_TASK.description].includes(description)
  );
}

/** The priority with which a new task comes up when the other one would. */
function priorityOf({ source }: Task): NewTask["priority"] {
  const { priority } = source.data();
  return typeof priority === "string" || typeof priority === "number" ? priority : undefined;
}

function putBefore(
  revision: Revision,
  task: NewTask,
  next: Task,
  existing: Task | undefined,
): Replanning {
  const { loaded, editor } = revision;
  if (isClosed(next.state))
    throw refused(
      "illegal-move",
      `Nothing can come before ${next.id}: it is ${next.state}. Reopen it first.`,
    );
  if (editor.keys.length === 0)
    throw usage(`A ${loaded.plan.format?.name} has no way to put one task before another.`);
  const id =
    existing?.id ?? revision.add({ ...task, priority: task.priority ?? priorityOf(next) }, next);
  if (editor.keys.includes("dependsOn") && !next.dependsOn.includes(id))
    revision.set(next.id, { key: "dependsOn", value: [...next.dependsOn, id] });
  if (!revision.isChanged) return replanningOf(loaded, id, existing?.state ?? "todo", false);
  const isTakenIn = revision.save([`add ${id}: ${task.title}, before ${next.id}`]);
  const goesOn = next.state === "in_progress" && !editor.keys.includes("dependsOn");
  const notes = goesOn
    ? [`${next.id} is in progress, so it still goes first. "loopfile release" makes it todo.`]
    : [];
  return replanningOf(loaded, id, existing?.state ?? "todo", true, notes, isTakenIn || undefined);
}

/**
 * Adds one part of a task that is being split, and cancels that task. Each part inherits the old
 * task's dependencies, and whatever waited for the old task waits for all the parts.
 */
function replace(
  revision: Revision,
  task: NewTask,
  old: Task,
  existing: Task | undefined,
): Replanning {
  const { loaded, editor } = revision;
  const { plan } = loaded;
  // This throws if the old task cannot be cancelled.
  stateAfter(plan, old, "cancel");
  const parts = replacementsOf(old).filter((id) => taskIn(loaded, id));
  if (existing && parts.includes(existing.id))
    return replanningOf(loaded, existing.id, existing.state, false);
  if (task.dependsOn?.includes(old.id))
    throw usage(`A task that replaces ${old.id} cannot depend on it.`);

  const family = [old, ...descendantsOf(plan, old)].map(({ id }) => id);
  const id = existing?.id ?? revision.add(withInherited(task, old, family), old);
  if (editor.keys.includes("dependsOn")) {
    const dependents = dependentsOf(plan, family, parts).filter((each) => each.id !== id);
    for (const dependent of dependents) {
      const kept = dependent.dependsOn.filter((each) => !family.includes(each));
      revision.set(dependent.id, { key: "dependsOn", value: [...new Set([...kept, id])] });
    }
  }

  const allParts = [...parts, id];
  const isTakenIn = revision.save([`add ${id}: ${task.title}, in place of ${old.id}`], (change) => {
    const replaced = revision.task(old.id);
    change.setState(replaced, "cancelled", replacedReason(allParts));
    change.conclude(replaced);
    return undefined;
  });
  const partChecks = allParts.flatMap((part) => revision.task(part).checks);
  return replanningOf(loaded, id, "todo", true, notesOnLosses(plan, old, partChecks), isTakenIn);
}

/** A part with what it takes from the old task. `family` is that task's id and its subtasks'. */
function withInherited(part: NewTask, old: Task, family: readonly string[]): NewTask {
  const inheritedIds = old.dependsOn.filter((id) => !family.includes(id));
  return {
    ...part,
    dependsOn: [...new Set([...inheritedIds, ...(part.dependsOn ?? [])])],
    priority: part.priority ?? priorityOf(old),
    paths: part.paths?.length ? part.paths : old.paths,
    mayChange: part.mayChange?.length ? part.mayChange : old.mayChange,
    assignee: part.assignee ?? old.assignee ?? undefined,
  };
}

/** The open tasks that wait for the old task or a subtask of it, or for all its parts so far. */
function dependentsOf(plan: Plan, family: readonly string[], parts: readonly string[]): Task[] {
  return plan.tasks.filter(({ id, state, dependsOn }) => {
    if (isClosed(state) || family.includes(id) || parts.includes(id)) return false;
    const waitsForParts = parts.length > 0 && parts.every((part) => dependsOn.includes(part));
    return waitsForParts || dependsOn.some((each) => family.includes(each));
  });
}

/** Names the checks and the open subtasks that are lost when a task is replaced. */
function notesOnLosses(plan: Plan, old: Task, partChecks: readonly string[]): string[] {
  const subtasks = descendantsOf(plan, old).filter(({ state }) => !isClosed(state));
  const notes = [old, ...subtasks]
    .flatMap(({ checks }) => checks)
    .filter((check) => !partChecks.includes(check))
    .map((check) => `No task that replaces ${old.id} has its check ${quote(check)} yet.`);
  const ids = subtasks.map(({ id }) => id);
  if (ids.length > 0) notes.push(`Its open subtasks are cancelled with it: ${listOf(ids)}.`);
  return notes;
}
