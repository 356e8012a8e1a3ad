import { basename, dirname, join, resolve } from "node:path";
import { read } from "../formats/read.ts";
import type { Editor } from "../formats/reading.ts";
import type { TaskState } from "../formats/schemas/runtime.ts";
import { joinTaskFiles } from "../formats/task-folders.ts";
import { invalid, LoopfileError, usage } from "../model/errors.ts";
import { graphOf } from "../model/graph.ts";
import { emptyPlan, type Format, type Plan, type Task } from "../model/plan.ts";
import type { State } from "../model/state.ts";
import { didYouMean, nearest } from "../model/suggest.ts";
import type { Source } from "../syntax/source.ts";
import type { Call } from "./call.ts";
import { discover, type Found, plansIn, requireOneKind, treeAbove } from "./discover.ts";
import { env } from "./environment.ts";
import {
  entriesOf,
  isInside,
  readBytes,
  readDescriptor,
  readIfPresent,
  realPath,
  slashed,
  statOf,
  textOf,
  touching,
} from "./files.ts";
import { type Project, projectAt } from "./project.ts";
import { type PlanKey, readSettings, readTaskStates } from "./records.ts";
import { readTaskTree, type TaskFile } from "./task-tree.ts";

/** A plan that was named or found. */
export interface Target {
  /** Absolute, or `-`. */
  file: string;
  /** As it is shown. */
  path: string;
  project: Project;
  /** What its place says that it is, when it was found in a folder. */
  kind?: Format | undefined;
}

export interface Loaded extends Target, PlanKey {
  /** The file without symbolic links. */
  real: string;
  plan: Plan;
  /** Absent for a tree of task files, which has `taskFiles`, and for a file that could not be read. */
  document?: { source: Source; bytes: Uint8Array; editor: Editor | undefined };
  taskFiles?: TaskFile[];
  /** Tasks whose state comes from a record, and the state that the plan's own file gives them. */
  written: Map<Task, State>;
}

export function namedPaths(paths: readonly string[]): readonly string[] {
  return paths.length > 0 ? paths : [env("LOOPFILE_PLAN") ?? []].flat();
}

/** The plans that some paths stand for; without paths, `LOOPFILE_PLAN` or the usual places. */
export function targetsOf(paths: readonly string[], call: Call, kinds: "one" | "all" = "one"): Target[] {
  const { cwd } = call;
  const projects = new Map<string, Project>();
  const target = (file: string, path: string, kind?: Format): Target => {
    const folder = file === "-" ? cwd : dirname(file);
    const project = projects.get(folder) ?? touching("read", path, () => projectAt(folder, cwd));
    projects.set(folder, project);
    return { file, path, project, kind };
  };
  const take = (all: Found[], show: (file: string) => string) => {
    const ofFormat = all.filter(({ kind }) => kind === call.format);
    const found = ofFormat.length > 0 ? ofFormat : all;
    if (kinds === "one") requireOneKind(found, cwd);
    return found.map(({ file, kind }) => target(file, show(file), kind));
  };

  const named = namedPaths(paths);
  if (named.length === 0) return take(discover(cwd), (file) => slashed(realPath(cwd), file));
  const targets = named.flatMap((path) => {
    if (path === "") throw usage("A path is empty. Is a shell variable unset?");
    if (path === "-") return target(path, path);
    const file = resolve(cwd, path);
    requireAllowed(call, file);
    if (!touching("read", path, () => statOf(file))?.isDirectory()) {
      const tree = call.format ? undefined : treeAbove(file);
      return tree && statOf(file) ? target(tree, slashed(cwd, tree), "task-folders") : target(file, path);
    }
    const inside = plansIn(file);
    const found = call.format === "task-folders" && inside.length === 0 ? [{ file, kind: call.format }] : inside;
    if (found.length === 0) throw invalid("no-plan", `The folder ${path} holds no plan.`, path);
    return take(found, (each) => join(path, slashed(file, each)).replaceAll("\\", "/").replace(/\/$/, ""));
  });
  return targets.length < 2 ? targets : [...new Map(targets.map((each) => [realPath(each.file), each])).values()];
}

export function requireAllowed({ confine }: Call, file: string): void {
  if (confine && !isInside(confine, realPath(file))) throw usage(`${file} lies outside the project.`);
}

/** Reads plans as they stand now. An archived one that was only found in a folder is left out. */
export function loadAll(targets: readonly Target[], call: Call): Loaded[] {
  const all = targets.map((target) => load(target, call));
  const kept = all.filter(({ plan, kind }) => !(kind && plan.status === "archived"));
  if (kept.length === 0)
    throw invalid("no-plan", "Every plan here is archived. Name one to read it all the same.", all[0]?.path);
  return kept;
}

/** What cannot be read is a plan with a diagnostic, so that one run reports on every file. */
export function load(target: Target, call: Call): Loaded {
  const { file, path, project } = target;
  const real = file === "-" ? file : realPath(file);
  const key =
    file === "-"
      ? file
      : slashed(project.root, isInside(project.root, real) ? real : join(realPath(dirname(file)), basename(file)));
  const loaded: Loaded = { ...target, key, real, plan: emptyPlan(path, null), written: new Map() };
  try {
    requireAllowed(call, file);
    if (target.kind === "task-folders") {
      const { files, strays } = readTaskTree(file, path, (each) => requireAllowed(call, each));
      loaded.taskFiles = files;
      loaded.plan = joinTaskFiles(path, files, strays, readSettings(project).aliases);
    } else {
      readFile(loaded, call);
    }
    applyTaskStates(loaded, readTaskStates(loaded));
  } catch (error) {
    if (!(error instanceof LoopfileError)) throw error;
    loaded.plan.diagnostics.push(...error.diagnostics);
  }
  return loaded;
}

function readFile(loaded: Loaded, call: Call): void {
  const { file, path } = loaded;
  if (file !== "-" && !touching("read", path, () => statOf(file))) {
    const meant = nearest(
      basename(file),
      entriesOf(dirname(file)).map(({ name }) => name),
    );
    throw invalid("file-unreadable", `${path} does not exist.${didYouMean(meant && join(dirname(path), meant))}`, path);
  }
  const bytes = touching("read", path, () => (file === "-" ? readDescriptor(0) : readBytes(file)));
  const currentTag = () => (file === "-" ? undefined : currentTagOf(readIfPresent(tagFileOf(file)), path));
  const { plan, source, editor } = read(path, bytes, { format: call.format, tag: call.tag, currentTag });
  Object.assign(loaded, { plan, document: { source, bytes, editor }, key: keyWithTag(loaded.key, plan) });
}

function keyWithTag(key: string, { tag }: Plan): string {
  return tag && tag !== "master" ? `${key}:${tag}` : key;
}

function tagFileOf(file: string): string {
  return join(dirname(file), "..", "state.json");
}

function currentTagOf(state: Uint8Array | undefined, path: string): string | undefined {
  try {
    const { currentTag } = JSON.parse(state ? textOf(state) : "{}");
    return typeof currentTag === "string" && currentTag !== "" ? currentTag : undefined;
  } catch {
    throw invalid(
      "unknown-tag",
      "Task Master's state.json is not JSON, so the current tag is in doubt. Mend it, or pass --tag.",
      path,
    );
  }
}

export function namesakesOf({ format, tasks }: Plan, task: Task): number | undefined {
  return (format === "checklist" && tasks.filter(({ title }) => title === task.title).length - 1) || undefined;
}

/** A record applies to the task that it was written for, and only while the plan's own file says the same as then. */
function applyTaskStates(loaded: Loaded, records: readonly TaskState[]): void {
  const { plan, written } = loaded;
  for (const record of records) {
    const task = taskIn(loaded, record.task);
    if (task?.state !== record.written || task.title !== record.title || record.state === "done") continue;
    // Tasks with one text go by their order, so the cancellation of one could pass to another.
    if (record.state === "cancelled" && namesakesOf(plan, task) !== record.namesakes) continue;
    written.set(task, task.state);
    task.state = record.state;
    task.reason = record.reason;
  }
}

export function taskIn({ plan }: Loaded, id: string): Task | undefined {
  return plan.tasks[graphOf(plan.tasks).indexOf.get(id) ?? -1];
}
