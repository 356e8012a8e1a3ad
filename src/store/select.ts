import { resolve } from "node:path";
import { invalid, requireValid, usage } from "../checker/base/errors.ts";
import { didYouMean, nearest } from "../checker/base/suggest.ts";
import { listOf, quote } from "../checker/base/words.ts";
import { faultsOf } from "../checker/model/decide.ts";
import type { Task } from "../checker/model/plan.ts";
import { statOf, withFileErrors } from "../system/files.ts";
import type { Call } from "./call.ts";
import { type LoadedPlan, loadAll, taskIn } from "./load.ts";
import type { Project } from "./root.ts";
import { type Target, targetsOf } from "./targets.ts";

/** The plans that a change may be to, and the one project whose lock covers them. */
export interface Scope {
  targets: Target[];
  project: Project;
}

export function scopeOf(paths: readonly string[], call: Call): Scope {
  const targets = targetsOf(paths, call);
  const { project } = targets[0] as Target;
  if (targets.some(({ file }) => file === "-"))
    throw usage("Standard input cannot be changed. Name a file.");
  if (targets.some((target) => target.project.root !== project.root))
    throw usage("One change cannot span several projects.");
  // A missing plan is reported before the lock is taken, so that a mistyped path leaves no
  // .loopfile folder behind.
  for (const target of targets)
    if (!withFileErrors("read", target.path, () => statOf(target.file))) loadValid([target], call);
  return { targets, project };
}

/**
 * Plans that are fit to be changed. A change that can settle a doubt, or give a plan its first
 * task, tolerates that.
 */
export function loadValid(
  targets: readonly Target[],
  call: Call,
  ...tolerated: ("doubts" | "no-tasks")[]
): LoadedPlan[] {
  const loaded = loadAll(targets, call);
  const faults = faultsOf(
    loaded.map(({ plan }) => plan),
    { toleratesDoubts: tolerated.includes("doubts") },
  );
  requireValid(faults.filter(({ code }) => code !== "no-tasks" || !tolerated.includes(code)));
  const state = loaded.find(({ plan }) => plan.summaryAt);
  if (!state) return loaded;
  const message = `${state.path} is a ${state.format?.name} file, which this command does not change. See "loopfile queue --help".`;
  throw invalid("not-a-plan", message, state.path);
}

/** Splits `path#id`. An id may hold a `#` too, so only a prefix that exists is a path. */
export function splitName(
  name: string,
  path: string | undefined,
  call: Call,
): { id: string; paths: string[] } {
  for (let at = name.indexOf("#", 1); at > 0; at = name.indexOf("#", at + 1)) {
    const prefix = name.slice(0, at);
    if (
      prefix.length < 1000 &&
      withFileErrors("read", prefix, () => statOf(resolve(call.cwd, prefix)))
    )
      return { id: name.slice(at + 1), paths: [prefix] };
  }
  return { id: name, paths: path === undefined ? [] : [path] };
}

/** The task with this id or, with a null task, the plan that has it. */
export function select(
  all: readonly LoadedPlan[],
  id: string,
): { loaded: LoadedPlan; task: Task | null } {
  const byTask = all.filter((loaded) => taskIn(loaded, id));
  const holders = byTask.length > 0 ? byTask : all.filter(({ plan }) => plan.id === id);
  const [loaded] = holders;
  const names = holders.map(({ path }) => `${path}#${id}`);
  if (holders.length > 1)
    throw usage(`The id ${quote(id)} is in several plans. Write ${listOf(names, "or")}.`);
  if (!loaded) {
    const ids = all.flatMap(({ plan }) => plan.tasks.map((task) => task.id));
    const paths = all.map(({ path }) => path);
    throw usage(
      `No task has the id ${quote(id)} in ${listOf(paths, "or", 3)}.${didYouMean(nearest(id, ids))}`,
    );
  }
  const task = taskIn(loaded, id) ?? null;
  // A plan may share its id with a task; a cancelled one cannot be finished, so then the id means
  // the plan.
  const meansPlan =
    loaded.plan.id === id && loaded.plan.status === "active" && task?.state === "cancelled";
  return { loaded, task: meansPlan ? null : task };
}

export function selectTask(
  all: readonly LoadedPlan[],
  id: string,
): { loaded: LoadedPlan; task: Task } {
  const holders = all.filter((loaded) => taskIn(loaded, id));
  const { loaded } = select(holders.length > 0 ? holders : all, id);
  const task = taskIn(loaded, id);
  if (!task) throw usage(`${id} is the plan's id, which only "finish" takes. Name a task.`);
  return { loaded, task };
}
