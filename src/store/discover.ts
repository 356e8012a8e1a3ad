import { basename, dirname, join } from "node:path";
import { NEVER_PLANS } from "../formats/detect.ts";
import { read } from "../formats/read.ts";
import { STATE_BY_FOLDER } from "../formats/task-folders.ts";
import { invalid } from "../model/errors.ts";
import { type Format, PLAN_FORMATS } from "../model/plan.ts";
import { listOf } from "../model/words.ts";
import { entriesOf, isInside, readIfPresent, realPath, slashed, statOf, upFrom } from "./files.ts";
import { findRoot } from "./project.ts";

export interface Found {
  file: string;
  kind: Format;
}

/** The usual places of a plan; `*` is any one folder. A file there is a plan, however broken. */
const PLACES: Readonly<Record<string, Format>> = {
  ".taw/task-loop.json": "task-loop",
  "prd.json": "stories",
  "feature_list.json": "stories",
  "scripts/ralph/prd.json": "stories",
  "scripts/ralph/feature_list.json": "stories",
  ".taskmaster/tasks/tasks.json": "taskmaster",
  "fix_plan.md": "checklist",
  "@fix_plan.md": "checklist",
  ".ralph/fix_plan.md": "checklist",
  ".ralph/@fix_plan.md": "checklist",
  "IMPLEMENTATION_PLAN.md": "checklist",
  "specs/*/tasks.md": "checklist",
  ".kiro/specs/*/tasks.md": "checklist",
  "openspec/changes/*/tasks.md": "checklist",
  "workhorse-state.md": "queue",
};
/** These names are also used for notes, so their content has to show that they are plans. */
const LIKELY_NAMES = [
  "plan.md",
  "PLAN.md",
  "TODO.md",
  "todo.md",
  "TASKS.md",
  "tasks.md",
  "tasks.json",
  "task-loop.json",
];
const TREES = ["tasks", "_vibe-forge/tasks"];

function isTaskTree(folder: string): boolean {
  return entriesOf(folder).some((entry) => STATE_BY_FOLDER.has(entry.name) && !entry.isFile());
}

/** The tree that a file is a task of. */
export function treeAbove(file: string): string | undefined {
  const status = upFrom(dirname(file)).find(
    (folder) => STATE_BY_FOLDER.has(basename(folder)) && basename(dirname(folder)) === "tasks",
  );
  return status && file.endsWith(".md") ? dirname(status) : undefined;
}

/** The plans of the nearest folder that has any, from the working folder up to the project root. */
export function discover(cwd: string): Found[] {
  const start = realPath(cwd);
  const folders = upFrom(start);
  for (const folder of folders.slice(0, folders.indexOf(findRoot(start) ?? start) + 1)) {
    const found = inUsualPlaces(folder);
    if (found.length > 0) return found;
  }
  const places =
    "plan.md, workplans/, .taw/task-loop.json, prd.json, feature_list.json, .taskmaster/, tasks/, fix_plan.md, TODO.md";
  throw invalid(
    "no-plan",
    `No plan was found here or above. Name one, or run "loopfile init". The usual places include ${places}.`,
    ".",
  );
}

/** The plans of a folder that was named: those in its usual places, and the files directly in it. */
export function plansIn(folder: string): Found[] {
  if (basename(folder) === "workplans") return workplansIn(folder);
  if (
    isTaskTree(folder) &&
    (basename(folder) === "tasks" ||
      !entriesOf(folder).some(({ name }) => /\.(?:md|json)$/.test(name) && !NEVER_PLANS.test(name)))
  ) {
    return [{ file: folder, kind: "task-folders" }];
  }
  const found = inUsualPlaces(folder);
  const taken = new Set(found.map(({ file }) => file));
  const own = entriesOf(folder).filter(({ name }) => /\.(?:md|json)$/i.test(name) && !NEVER_PLANS.test(name));
  const files = [
    ...own.map(({ name }) => join(folder, name)),
    ...expand(folder, "*/tasks.md"),
    ...expand(folder, "tasks/tasks.json"),
  ];
  return found.concat(files.filter((file) => !taken.has(file)).flatMap((file) => byContent(file)));
}

export function inUsualPlaces(folder: string): Found[] {
  const names = new Set(entriesOf(folder).map(({ name }) => name));
  const placed = Object.entries(PLACES).filter(([place]) => names.has(place.split("/")[0] as string));
  return [
    ...LIKELY_NAMES.filter((name) => names.has(name)).flatMap((name) => byContent(join(folder, name))),
    ...workplansIn(join(folder, "workplans")),
    ...placed.flatMap(([place, kind]) => expand(folder, place).map((file) => ({ file, kind }))),
    ...TREES.map((tree) => join(folder, tree))
      .filter(isTaskTree)
      .map((file): Found => ({ file, kind: "task-folders" })),
  ];
}

function expand(folder: string, place: string): string[] {
  const [before = "", after] = place.split("*");
  const parents =
    after === undefined
      ? [""]
      : entriesOf(join(folder, before)).flatMap(({ name }) => (name.startsWith(".") ? [] : [name]));
  return parents.map((name) => join(folder, before, name, after ?? "")).filter((file) => statOf(file)?.isFile());
}

function workplansIn(folder: string): Found[] {
  return entriesOf(folder).flatMap((entry): Found[] => {
    const file = join(folder, entry.name);
    if (/^index\.md$/i.test(entry.name)) return byContent(file).filter(({ kind }) => kind === "workplan");
    if (NEVER_PLANS.test(entry.name) || entry.name === "templates") return [];
    if (/\.(?:md|markdown)$/i.test(entry.name) && !entry.isDirectory()) return [{ file, kind: "workplan" }];
    return isInside(realPath(file), realPath(folder)) ? [] : workplansIn(file);
  });
}

/** A file that is empty or does not parse counts too, since it may be a plan that was cut off. */
function byContent(file: string): Found[] {
  if (!statOf(file)?.isFile()) return [];
  const { plan, source } = read(file, readIfPresent(file) ?? "");
  if (plan.format === "checklist" && plan.diagnostics.length + plan.tasks.length === 0) return [];
  if (plan.format)
    return plan.format === "queue" || PLAN_FORMATS.some((each) => each === plan.format)
      ? [{ file, kind: plan.format }]
      : [];
  const isBroken =
    plan.diagnostics[0]?.code !== "unknown-format" ||
    /^\s*(?:$|-{1,3}\s*$|---\s+\w+:(?![\s\S]*\n---))/.test(source.text);
  return isBroken ? [{ file, kind: file.endsWith(".json") ? "stories" : "workplan" }] : [];
}

export function requireOneKind(found: readonly Found[], cwd: string): void {
  if (new Set(found.map(({ kind }) => kind)).size < 2) return;
  const names = found.map(({ file, kind }) => `${slashed(cwd, file)} (${kind})`);
  throw invalid(
    "ambiguous-plan",
    `There are several kinds of plan here: ${listOf(names)}. Name one, or set LOOPFILE_PLAN.`,
    ".",
  );
}
