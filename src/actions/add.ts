import { refused, usage } from "../checker/base/errors.ts";
import { listOf, quote } from "../checker/base/words.ts";
import { FIRST_TASK } from "../checker/editors/common/new-task.ts";
import { descendantsOf, requireWritable, stateAfter } from "../checker/model/change.ts";
import type { NewTask } from "../checker/model/new-task.ts";
import { replacedReason, replacementsOf, type Task } from "../checker/model/plan.ts";
import { isClosed } from "../checker/model/state.ts";
import type { Call } from "../store/call.ts";
import { type LoadedPlan, taskIn } from "../store/load.ts";
import { loadValid, scopeOf, selectTask, splitName } from "../store/select.ts";
import { transact } from "../store/transaction.ts";
import { requireFree } from "./change.ts";
import { Revision, replanningOf, says } from "./revision.ts";
import { normalTask, settingsOf } from "./task-values.ts";
import type { Placing, Replanning } from "./types.ts";

/** Adds a task. An open one that says the same is taken to be it, so a repeat is harmless. */
export function addTask(
  given: NewTask,
  path: string | undefined,
  call: Call,
  placing: Placing = {},
): Replanning {
  const asked = normalTask(given);
  if (placing.before !== undefined && placing.replaces !== undefined)
    throw usage("Give --before or --replaces, and not both.");
  const name = placing.before ?? placing.replaces;
  const { id: otherId, paths: named } =
    name === undefined ? { id: name, paths: [path ?? []].flat() } : splitName(name, path, call);
  const { targets, project } = scopeOf(named, call);
  return transact(project, call, (transaction) => {
    const all = loadValid(targets, call, "no-tasks", "doubts");
    const paths = all.map(({ path }) => path);
    if (all.length > 1 && otherId === undefined)
      throw usage(`Name the plan to add to: ${listOf(paths, "or")}.`);
    const { loaded, task: other } =
      otherId === undefined
        ? { loaded: all[0] as LoadedPlan, task: null }
        : selectTask(all, otherId);
    requireWritable(loaded.plan, null, "todo");
    const revision = new Revision(transaction, loaded, call);
    const task = { ...asked, dependsOn: revision.knownIds(asked.dependsOn ?? []) };
    const twin = twinOf(loaded, task, other);
    if (other && placing.replaces !== undefined) {
      requireFree(
        transaction,
        loaded,
        [other, ...descendantsOf(loaded.plan, other)],
        "cancel",
        call,
      );
      return replace(revision, task, other, twin);
    }
    if (other) return putBefore(revision, task, other, twin);
    if (twin) return replanningOf(loaded, twin.id, twin.state, false);

    const [first, second] = loaded.plan.tasks;
    const { remove } = revision.editor;
    const isFirst =
      remove && first && !second && isPlaceholder(first) && task.dependsOn.length === 0;
    if (isFirst) revision.apply(remove(first));
    const id = revision.add(isFirst ? { ...task, id: task.id ?? first.id } : task);
    revision.save([`add ${id}: ${task.title}`]);
    return replanningOf(loaded, id, "todo", true);
  });
}

/** The task that has been added already, if any. An id that another task has is refused. */
function twinOf(loaded: LoadedPlan, task: NewTask, other: Task | null): Task | undefined {
  const isSame = (each: Task) =>
    each !== other && settingsOf(task).every((setting) => says(each, setting));
  const { tasks } = loaded.plan;
  const isOpen = (each: Task) =>
    !each.optional && !isClosed(each.state) && [-1, other?.parent].includes(each.parent);
  if (task.id === undefined) return tasks.find((each) => isOpen(each) && isSame(each));
  const holder = taskIn(loaded, task.id);
  if (!holder || isSame(holder)) return holder;
  if (tasks.length === 1 && isPlaceholder(holder) && !other && !task.dependsOn?.length)
    return undefined;
  throw refused("id-taken", `The id ${quote(task.id)} is taken, by ${quote(holder.title)}.`);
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
  twin: Task | undefined,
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
    twin?.id ?? revision.add({ ...task, priority: task.priority ?? priorityOf(next) }, next);
  if (editor.keys.includes("dependsOn") && !next.dependsOn.includes(id))
    revision.set(next.id, { key: "dependsOn", value: [...next.dependsOn, id] });
  if (!revision.isChanged) return replanningOf(loaded, id, twin?.state ?? "todo", false);
  const isTakenIn = revision.save([`add ${id}: ${task.title}, before ${next.id}`]);
  const goesOn = next.state === "in_progress" && !editor.keys.includes("dependsOn");
  const notes = goesOn
    ? [`${next.id} is in progress, so it still goes first. "loopfile release" makes it todo.`]
    : [];
  return replanningOf(loaded, id, twin?.state ?? "todo", true, notes, isTakenIn || undefined);
}

/** Adds one part of a split. The parts need what the old task did, and whatever waited for that waits for them all. */
function replace(revision: Revision, task: NewTask, old: Task, twin: Task | undefined): Replanning {
  const { loaded, editor } = revision;
  const { plan } = loaded;
  stateAfter(plan, old, "cancel");
  const parts = replacementsOf(old).filter((id) => taskIn(loaded, id));
  if (twin && parts.includes(twin.id)) return replanningOf(loaded, twin.id, twin.state, false);
  if (task.dependsOn?.includes(old.id))
    throw usage(`A task that replaces ${old.id} cannot depend on it.`);

  const family = [old, ...descendantsOf(plan, old)].map(({ id }) => id);
  const inherited = {
    dependsOn: [
      ...new Set([
        ...old.dependsOn.filter((id) => !family.includes(id)),
        ...(task.dependsOn ?? []),
      ]),
    ],
    priority: task.priority ?? priorityOf(old),
    paths: task.paths?.length ? task.paths : old.paths,
    assignee: task.assignee ?? old.assignee ?? undefined,
  };
  const id = twin?.id ?? revision.add({ ...task, ...inherited }, old);
  const waits = ({ dependsOn }: Task) =>
    dependsOn.some((each) => family.includes(each)) ||
    (parts.length > 0 && parts.every((part) => dependsOn.includes(part)));
  const dependents = plan.tasks.filter(
    (each) => !isClosed(each.state) && ![...family, ...parts, id].includes(each.id) && waits(each),
  );
  for (const { id: dependent, dependsOn } of editor.keys.includes("dependsOn") ? dependents : [])
    revision.set(dependent, {
      key: "dependsOn",
      value: [...new Set([...dependsOn.filter((each) => !family.includes(each)), id])],
    });

  const isTakenIn = revision.save([`add ${id}: ${task.title}, in place of ${old.id}`], (change) => {
    const replaced = revision.task(old.id);
    change.setState(replaced, "cancelled", replacedReason([...parts, id]));
    change.conclude(replaced);
    return undefined;
  });
  const dropped = descendantsOf(plan, old).filter(({ state }) => !isClosed(state));
  const lost = [old, ...dropped]
    .flatMap(({ checks }) => checks)
    .filter((check) => ![...parts, id].some((part) => revision.task(part).checks.includes(check)));
  const notes = lost.map(
    (check) => `No task that replaces ${old.id} has its check ${quote(check)} yet.`,
  );
  if (dropped.length > 0)
    notes.push(
      `Its open subtasks are cancelled with it: ${listOf(dropped.map((each) => each.id))}.`,
    );
  return replanningOf(loaded, id, "todo", true, notes, isTakenIn);
}
