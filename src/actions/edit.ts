import { refused, usage } from "../checker/base/errors.ts";
import { quote, shellWord } from "../checker/base/words.ts";
import type { Setting } from "../checker/editors/definition.ts";
import { normalPath } from "../checker/model/claims.ts";
import { knownTasksOf } from "../checker/model/identity.ts";
import type { NewTask, TaskKey } from "../checker/model/new-task.ts";
import { ALL_KEYS } from "../checker/model/new-task.ts";
import type { Plan, Task } from "../checker/model/plan.ts";
import type { Call } from "../store/call.ts";
import { loadValid, scopeOf, selectTask, splitName } from "../store/select.ts";
import { transact } from "../store/transaction.ts";
import { FIELD_NAMES, Revision, replanningOf } from "./revision.ts";
import { normalTask, requireKnownPriority, settingsOf } from "./task-values.ts";
import type { ListMode, Replanning, TaskChanges } from "./types.ts";

const LISTS: readonly TaskKey[] = ["dependsOn", "checks", "paths", "mayChange"];

/** Sets fields of a task. A field that is null is removed. */
export function editTask(
  name: string,
  path: string | undefined,
  call: Call,
  changes: TaskChanges,
  lists: ListMode = "replace",
): Replanning {
  const { given, removals } = checkedChanges(changes);
  const { id, paths } = splitName(name, path, call);
  const { targets, project } = scopeOf(paths, call);
  return transact(project, call, (transaction) => {
    const { loaded, task } = selectTask(loadValid(targets, call, "doubts"), id);
    requireKnownPriority(loaded.plan, changes.priority);
    if (loaded.format?.ownCommand)
      throw refused(
        "read-only",
        `${loaded.path} is an export, which its tool would overwrite. Change the task there.`,
      );
    const revision = new Revision(transaction, loaded, call);
    const settings = given.map((setting) => resolved(revision, task, setting, lists));
    const { edited, done } = applySettings(revision, task, [...settings, ...removals]);
    if (done.length === 0) return replanningOf(loaded, task.id, task.state, false);

    const keyOf = (plan: Plan, own: Task) => knownTasksOf(plan)[plan.tasks.indexOf(own)]?.id ?? "";
    const isTakenIn = revision.save([`edit ${task.id}: ${done.join(", ")}`], (change) => {
      // A recorded state is matched by title, so it was lost when the edited plan was read back.
      edited.state = task.state;
      edited.reason = task.reason;
      if (edited.title !== task.title || edited.id !== task.id) change.rename(task, edited);
      change.reclaim(edited);
      return [keyOf(loaded.plan, task), keyOf(revision.loaded.plan, edited)];
    });
    return replanningOf(
      loaded,
      edited.id,
      task.state,
      true,
      notesOn(task, edited, done),
      isTakenIn,
    );
  });
}

/** Splits the changes into new values and removals, and refuses those that cannot be meant. */
function checkedChanges(changes: TaskChanges): { given: Setting[]; removals: Setting[] } {
  const withValues = Object.entries(changes).filter(([, value]) => value !== null);
  const fields = normalTask(Object.fromEntries(withValues) as Partial<NewTask>);
  for (const key of ["description", "assignee"] as const)
    if (fields[key]?.trim() === "")
      throw usage(`The ${key} is empty. To remove it, use --clear ${key}.`);
  if (changes.title === null) throw usage("A task cannot be without a title.");
  const given = settingsOf(fields);
  const removals = ALL_KEYS.filter((key) => changes[key] === null).map(
    (key) => ({ key, value: LISTS.includes(key) ? [] : undefined }) as Setting,
  );
  if (given.length + removals.length === 0)
    throw usage('Say what to change. "loopfile edit --help" lists the flags.');
  return { given, removals };
}

/** Gives the task as it reads afterwards, and each change that was made, in words. */
function applySettings(
  revision: Revision,
  task: Task,
  settings: readonly Setting[],
): { edited: Task; done: string[] } {
  const done: string[] = [];
  let { id } = task;
  for (const setting of settings) {
    const oldValue = show(fieldOf(revision.task(id), setting.key));
    const newValue = show(setting.value);
    if (oldValue === newValue) continue;
    const before = revision.loaded;
    id = revision.set(id, setting);
    if (revision.loaded !== before)
      done.push(`${FIELD_NAMES[setting.key]} from ${oldValue} to ${newValue}`);
  }
  return { edited: revision.task(id), done };
}

function notesOn(old: Task, edited: Task, done: readonly string[]): string[] {
  const notes = done.map((each) => `Changed the ${each}.`);
  if (edited.id !== old.id) notes.push(`Its id follows its title, and is now ${edited.id}.`);
  if (old.state !== "done") return notes;
  const id = shellWord(edited.id);
  if (edited.checks.some((check) => !old.checks.includes(check)))
    notes.push(
      `It is marked done, and its new checks have not run. "loopfile finish ${id}" runs them.`,
    );
  const isReworded =
    edited.title !== old.title || !old.source.description().includes(edited.source.description());
  if (isReworded || edited.dependsOn.some((each) => !old.dependsOn.includes(each)))
    notes.push(
      `It stays done, so no loop will work on what it asks for now. "loopfile reopen ${id}" changes that.`,
    );
  return notes;
}

/** For a list, the setting with the whole new list: after replacing, appending or removing. */
function resolved(revision: Revision, task: Task, setting: Setting, lists: ListMode): Setting {
  if (typeof setting.value !== "object") return setting;
  const key = setting.key as "dependsOn" | "checks" | "paths" | "mayChange";
  if (lists !== "remove") {
    const items = key === "dependsOn" ? revision.knownIds(setting.value) : setting.value;
    return { key, value: [...new Set([...(lists === "append" ? task[key] : []), ...items])] };
  }
  const { canonicalId = String } = revision.loaded.plan;
  const normal = {
    dependsOn: canonicalId,
    paths: (path: string) => normalPath(path) ?? path,
    checks: String,
    mayChange: String,
  }[key];
  const gone = setting.value.map((item) => normal(item));
  const absent = gone.find((item) => !task[key].some((own) => normal(own) === item));
  if (absent !== undefined)
    throw usage(
      `${quote(absent)} is not among the ${FIELD_NAMES[key]} of ${task.id}, which are: ${show(task[key])}.`,
    );
  return { key, value: task[key].filter((own) => !gone.includes(normal(own))) };
}

function fieldOf(task: Task, key: TaskKey): unknown {
  if (key === "description") return task.source.description();
  if (key === "priority") return task.source.data().priority;
  return task[key];
}

function show(value: unknown): string {
  const items: unknown[] = Array.isArray(value) ? value : [value ?? ""];
  const shown = items.filter((item) => item !== "").map((item) => JSON.stringify(item));
  return shown.join(", ") || "none";
}
