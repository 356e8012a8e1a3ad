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
import { normalTask, settingsOf } from "./task-values.ts";
import type { ListMode, Replanning, TaskChanges } from "./types.ts";

const LISTS: readonly TaskKey[] = ["dependsOn", "checks", "paths"];

/** Sets fields of a task. A field that is null is removed. */
export function editTask(
  name: string,
  path: string | undefined,
  call: Call,
  changes: TaskChanges,
  lists: ListMode = "replace",
): Replanning {
  const given = normalTask(
    Object.fromEntries(
      Object.entries(changes).filter(([, value]) => value !== null),
    ) as Partial<NewTask>,
  );
  const cleared = ALL_KEYS.filter((key) => changes[key] === null);
  const blank = (["description", "assignee"] as const).find((key) => given[key]?.trim() === "");
  if (blank) throw usage(`The ${blank} is empty. To remove it, use --clear ${blank}.`);
  if (cleared.includes("title")) throw usage("A task cannot be without a title.");
  if (settingsOf(given).length + cleared.length === 0)
    throw usage('Say what to change. "loopfile edit --help" lists the flags.');
  const { id, paths } = splitName(name, path, call);
  const { targets, project } = scopeOf(paths, call);
  return transact(project, call, (transaction) => {
    const { loaded, task } = selectTask(loadValid(targets, call, "doubts"), id);
    if (loaded.format?.ownCommand)
      throw refused(
        "read-only",
        `${loaded.path} is an export, which its tool would overwrite. Change the task there.`,
      );
    const revision = new Revision(transaction, loaded, call);
    const removals = cleared.map(
      (key) => ({ key, value: LISTS.includes(key) ? [] : undefined }) as Setting,
    );
    const settings = [
      ...settingsOf(given).map((setting) => resolved(revision, task, setting, lists)),
      ...removals,
    ];
    const done: string[] = [];
    let current = task.id;
    for (const setting of settings) {
      const [before, old] = [revision.loaded, shown(revision.task(current), setting.key)];
      if (old === show(setting.value)) continue;
      current = revision.set(current, setting);
      if (revision.loaded !== before)
        done.push(`${FIELD_NAMES[setting.key]} from ${old} to ${show(setting.value)}`);
    }
    if (done.length === 0) return replanningOf(loaded, task.id, task.state, false);

    const now = revision.task(current);
    const keyOf = (plan: Plan, own: Task) => knownTasksOf(plan)[plan.tasks.indexOf(own)]?.id ?? "";
    const isTakenIn = revision.save([`edit ${task.id}: ${done.join(", ")}`], (change) => {
      // The records still have the old title, so they did not apply as the plan was read back.
      Object.assign(now, { state: task.state, reason: task.reason });
      if (now.title !== task.title || now.id !== task.id) change.rename(task, now);
      change.reclaim(now);
      return [keyOf(loaded.plan, task), keyOf(revision.loaded.plan, now)];
    });
    const isUnproved =
      task.state === "done" && now.checks.some((check) => !task.checks.includes(check));
    const notes = [
      ...done.map((each) => `Changed the ${each}.`),
      ...(now.id === task.id ? [] : [`Its id follows its title, and is now ${now.id}.`]),
      ...(isUnproved
        ? [
            `It is marked done, and its new checks have not run. "loopfile finish ${shellWord(now.id)}" runs them.`,
          ]
        : []),
    ];
    return replanningOf(loaded, now.id, task.state, true, notes, isTakenIn);
  });
}

/** A list as it will be. */
function resolved(revision: Revision, task: Task, setting: Setting, lists: ListMode): Setting {
  if (typeof setting.value !== "object") return setting;
  const key = setting.key as "dependsOn" | "checks" | "paths";
  if (lists !== "remove") {
    const items = key === "dependsOn" ? revision.knownIds(setting.value) : setting.value;
    return { key, value: [...new Set([...(lists === "append" ? task[key] : []), ...items])] };
  }
  const { canonicalId = String } = revision.loaded.plan;
  const normal = {
    dependsOn: canonicalId,
    paths: (path: string) => normalPath(path) ?? path,
    checks: String,
  }[key];
  const gone = setting.value.map((item) => normal(item));
  const absent = gone.find((item) => !task[key].some((own) => normal(own) === item));
  if (absent !== undefined)
    throw usage(
      `${quote(absent)} is not among the ${FIELD_NAMES[key]} of ${task.id}, which are: ${show(task[key])}.`,
    );
  return { key, value: task[key].filter((own) => !gone.includes(normal(own))) };
}

function shown(task: Task, key: TaskKey): string {
  return show(
    key === "description"
      ? task.source.description()
      : key === "priority"
        ? task.source.data().priority
        : task[key],
  );
}

function show(value: unknown): string {
  const items = [value ?? []].flat().filter((item) => item !== "");
  return items.map((item) => JSON.stringify(item)).join(", ") || "none";
}
