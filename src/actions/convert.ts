import { basename, dirname, resolve } from "node:path";
import { refused, usage } from "../checker/base/errors.ts";
import { listOf, oneLine, quote, sentence, slug } from "../checker/base/words.ts";
import type { Writer } from "../checker/editors/definition.ts";
import type { FlatPlan, Loss } from "../checker/editors/flat-plan.ts";
import { flatten } from "../checker/editors/flat-plan.ts";
import { writerOf } from "../checker/editors/registry.ts";
import { TASK_KEYS } from "../checker/formats/common/task-fields.ts";
import type { FormatDefinition } from "../checker/formats/definition.ts";
import { read } from "../checker/formats/read.ts";
import { FORMATS, type Format } from "../checker/formats/registry.ts";
import { decide } from "../checker/model/decide.ts";
import type { Task } from "../checker/model/plan.ts";
import { progressOf } from "../checker/model/progress.ts";
import { type Call, requireAllowed } from "../store/call.ts";
import type { LoadedPlan } from "../store/load.ts";
import { newJsonBytes } from "../store/new-json.ts";
import { readRecord, readSettings } from "../store/records.ts";
import { loadValid } from "../store/select.ts";
import { projectOfPlanIn, targetsOf } from "../store/targets.ts";
import { transact } from "../store/transaction.ts";
import { requireAbsent } from "./init.ts";
import { introductionOf } from "./prompt.ts";
import type { Conversion } from "./types.ts";

/** The keys whose meaning a converted task keeps. */
const CARRIED = new Set([
  ...TASK_KEYS,
  "name",
  "content",
  "description",
  "details",
  "notes",
  "passes",
  "completed",
  "optional",
  "subtasks",
  "reason",
  "blocking_reason",
  "cancel_reason",
  "needs_human",
  "assigned_to",
  "agent",
  "testCommands",
  "acceptanceCriteria",
  "acceptance_criteria",
  "acceptance",
  "steps",
  "testStrategy",
]);

function syntaxOfName(path: string): "markdown" | "json" | undefined {
  if (/\.(?:md|markdown)$/i.test(path)) return "markdown";
  return /\.jsonc?$/i.test(path) ? "json" : undefined;
}

/** The native format that a file's name stands for. */
export function nativeFormatFor(path: string): FormatDefinition<Format> & { write: Writer } {
  const syntax = syntaxOfName(path);
  const format = FORMATS.find((each) => writerOf(each) && each.syntax === syntax);
  const write = writerOf(format);
  if (!format || !write)
    throw usage(
      `${quote(path)} names no format. End it in .md for a workplan, or in .json for a task-loop.`,
    );
  return { ...format, write };
}

/**
 * Writes a plan again in a native format. It writes nothing unless the result has the same verdict
 * and next task.
 */
export function convertPlan(from: string, to: string, call: Call): Conversion {
  const format = nativeFormatFor(to);
  const loaded = loadConvertible(from, call);
  /** For each kind of loss, the ids or keys that it concerns. */
  const losses = new Map<string, string[]>();
  const lose: Loss = (what, id) => {
    const ids = losses.get(what) ?? [];
    if (id) ids.push(id);
    losses.set(what, ids);
  };
  const content = format.write(flatPlanOf(loaded, lose), lose);
  noteTaskLosses(loaded, lose);
  notePlanLosses(loaded, lose);
  const file = resolve(call.cwd, to);
  requireAllowed(call, file);
  const project = projectOfPlanIn(dirname(file), call.cwd);
  const bytes = typeof content === "string" ? Buffer.from(content) : newJsonBytes(content, project);
  const result = read(to, bytes);
  if (result.format?.name !== format.name)
    throw usage(
      `A ${format.name} named ${to} would be read as something else. Choose a name like ${basename(format.defaultPath ?? "")}.`,
    );
  const before = decide([loaded.plan], { now: call.now() });
  const after = decide([result.plan], { now: call.now() });
  const nextTask = before.step?.task;
  if (before.verdict !== after.verdict || (nextTask && nextTask.id !== after.step?.task?.id)) {
    const why = after.diagnostics.find(({ severity }) => severity === "error")?.message ?? "";
    throw refused(
      "unsafe-edit",
      `As a ${format.name}, ${from} would not give the same answers, so nothing was written. ${why}`.trim(),
    );
  }

  transact(project, { ...call, remote: undefined }, ({ writes }) => {
    requireAbsent(file, to);
    writes.replace(file, undefined, bytes);
  });
  const lost = [...losses].map(([what, ids]) =>
    sentence(ids.length > 0 ? `${what}: ${listOf(ids, "and", 8)}` : what),
  );
  return {
    version: 1,
    path: to,
    format: format.name,
    tasks: result.plan.tasks.length,
    verdict: after.verdict,
    lost,
  };
}

function loadConvertible(from: string, call: Call): LoadedPlan {
  const all = loadValid(targetsOf([from], call), call);
  const paths = all.map(({ path }) => path);
  if (all.length > 1) throw usage(`Name one plan to convert: ${listOf(paths, "or")}.`);
  const loaded = all[0] as LoadedPlan;
  const { plan } = loaded;
  if (plan.checksInDoubt || plan.tasks.some(({ checksInDoubt }) => checksInDoubt))
    throw refused(
      "unsafe-edit",
      `Some checks of ${from} cannot be read, and would be lost. "loopfile validate" says what to mend.`,
    );
  return loaded;
}

function flatPlanOf(loaded: LoadedPlan, lose: Loss): FlatPlan {
  const { plan, project, format } = loaded;
  const title = oneLine(plan.title ?? "") || basename(project.root) || "Plan";
  const tasks = flatten(plan, lose);
  const status = plan.status ?? (progressOf(plan.tasks).open === 0 ? "closed" : "active");
  // What comes from the settings applies to the new plan too, so it is not copied into it.
  const settings = readSettings(project);
  const own = (key: "checks" | "protect") => {
    const shared = settings[key];
    const isShared = (item: string) =>
      Array.isArray(shared) ? shared.includes(item) : shared === item;
    return plan[key].filter((item) => !isShared(item));
  };
  return {
    id: plan.id ?? (slug(title, 4) || "plan"),
    title,
    introduction: introductionOf(loaded),
    status,
    tasks,
    checks: own("checks"),
    protect: own("protect"),
    isMarkdown: format?.syntax === "markdown",
  };
}

/** Names what the tasks of the old plan have, and those of the new one will not. */
function noteTaskLosses(loaded: LoadedPlan, lose: Loss): void {
  const { tasks } = loaded.plan;
  const isFilled = (value: unknown) =>
    typeof value === "object" ? Object.keys(value ?? {}).length > 0 : value !== "";
  const keysOf = ({ source }: Task) =>
    Object.entries(source.data()).flatMap(([key, value]) => (isFilled(value) ? key : []));
  for (const key of new Set(tasks.flatMap(keysOf)))
    if (!CARRIED.has(key)) lose("These keys of tasks are left out", key);
  for (const task of tasks) {
    if (task.feedback) lose("The reason for which a task was reopened is left out", task.id);
    if (readRecord("receipts", loaded, task.id))
      lose('Receipts stay with the old plan; "loopfile verify" makes new ones', task.id);
  }
}

/** Names what the old plan has outside its tasks, and the new one will not. */
function notePlanLosses({ plan, format }: LoadedPlan, lose: Loss): void {
  for (const tag of plan.tags ?? [])
    if (tag !== plan.tag) lose("Other tags are left out; --tag chooses one", tag);
  if (plan.canonicalName && plan.tasks.some(({ assignee }) => assignee))
    lose("An assignee's other names and spellings no longer count");
  for (const { path, line } of plan.doubts)
    lose(
      "Text that may be open work is no task, and no longer keeps the plan from being done",
      `${path}:${line}`,
    );
  lose(
    format?.syntax === "markdown"
      ? "Comments, other frontmatter, and text that is neither in a task nor above the first are left out"
      : "Comments and any other keys outside the tasks are left out",
  );
}
