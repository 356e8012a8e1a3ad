import { join } from "node:path";
import { Revision } from "../actions/revision.ts";
import { normalTask, requireKnownPriority } from "../actions/task-values.ts";
import { refused, usage } from "../checker/base/errors.ts";
import { didYouMean, nearest } from "../checker/base/suggest.ts";
import { listOf, quote } from "../checker/base/words.ts";
import { requireWritable } from "../checker/model/change.ts";
import { graphOf } from "../checker/model/graph.ts";
import type { NewTask } from "../checker/model/new-task.ts";
import { newTask, type Task } from "../checker/model/plan.ts";
import { isClosed } from "../checker/model/state.ts";
import { isMapping } from "../checker/syntax/data.ts";
import type { Call } from "../store/call.ts";
import { type LoadedPlan, taskIn } from "../store/load.ts";
import { loadValid, scopeOf } from "../store/select.ts";
import { appendEntry, ownTask, workerOf } from "./journal.ts";

const STEP_KEYS = [
  "id",
  "title",
  "description",
  "priority",
  "assignee",
  "depends_on",
  "dependsOn",
  "checks",
  "paths",
];

/** The key of a Task Master tag, such as `tasks.json:work`. */
const TAGGED_PLAN = /^(?<path>.*\.jsonc?):(?<tag>.+)$/;

type ProposedStep = NewTask & { id: string };

function stepOf(value: unknown, nth: number): ProposedStep {
  const keys = isMapping(value) ? value : {};
  const unknown = Object.keys(keys).find((key) => !STEP_KEYS.includes(key));
  if (unknown)
    throw usage(
      `Step ${nth + 1} has the unknown key ${quote(unknown)}.${didYouMean(nearest(unknown, STEP_KEYS))}`,
    );
  const wrong = (key: string, expected: string) =>
    usage(`Step ${nth + 1} needs ${expected} as "${key}", and has ${quote(keys[key])}.`);
  const text = (key: string) => {
    if (keys[key] !== undefined && typeof keys[key] !== "string") throw wrong(key, "text");
    return keys[key];
  };
  const texts = (key: string) => {
    const list = keys[key] ?? [];
    if (!Array.isArray(list) || !list.every((item) => typeof item === "string"))
      throw wrong(key, "a list of texts");
    return list;
  };
  const id = text("id");
  const title = text("title");
  if (!id || !title) throw wrong(id ? "title" : "id", "text");
  const dependsOn = [...texts("depends_on"), ...texts("dependsOn")];
  const priority = typeof keys.priority === "number" ? keys.priority : text("priority");
  const details = {
    description: text("description"),
    priority,
    assignee: text("assignee"),
    dependsOn,
  };
  return {
    ...normalTask({ id, title, ...details, checks: texts("checks"), paths: texts("paths") }),
    id,
  };
}

/** Adds steps after the planner's own task, and before the pending tasks that depend on it. */
export function propose(proposal: unknown, taskName: string | undefined, call: Call) {
  workerOf(call);
  const list = isMapping(proposal) ? proposal.steps : proposal;
  if (!Array.isArray(list) || list.length === 0 || list.length > 100)
    throw usage('Expected a JSON list of 1 to 100 steps, each with an "id" and a "title".');
  const steps = list.map(stepOf);
  const ids = steps.map(({ id }) => id);
  let before: string[] = [];

  const { written } = appendEntry(call, (_team, transaction) => {
    const on = ownTask(taskName, transaction.shared, call);
    if (!on) throw usage("Steps are proposed from a task. Start it first, or name it with --task.");
    const { path = on.plan, tag } = TAGGED_PLAN.exec(on.plan)?.groups ?? {};
    const planCall = { ...call, tag: tag ?? call.tag };
    const { targets } = scopeOf([join(transaction.shared.project.root, path)], planCall);
    const loaded = loadValid(targets, planCall)[0] as LoadedPlan;
    const { tasks } = loaded.plan;
    for (const { priority } of steps) requireKnownPriority(loaded.plan, priority);
    const taken = ids.find((id, nth) => taskIn(loaded, id) || ids.indexOf(id) < nth);
    if (taken !== undefined)
      throw refused("id-taken", `The id ${quote(taken)} is taken. No step was added.`);

    const added = steps.map((step) => ({
      ...step,
      dependsOn: step.dependsOn?.some((id) => ids.includes(id))
        ? step.dependsOn
        : [...new Set([on.task, ...(step.dependsOn ?? [])])],
    }));
    const last = ids.filter((id) => !steps.some(({ dependsOn }) => dependsOn?.includes(id)));
    const successors = tasks.filter(
      ({ dependsOn, state }) =>
        dependsOn.includes(on.task) && !isClosed(state) && state !== "in_progress",
    );
    requireSoundGraph(tasks, added, successors, last);
    requireWritable(loaded.plan, null, "todo");
    const revision = new Revision(transaction, loaded, call);
    for (const { id, dependsOn } of successors)
      revision.set(id, { key: "dependsOn", value: [...dependsOn, ...last] });
    for (const step of added) revision.add(step);
    revision.save(added.map(({ id, title }) => `add ${id}: ${title}`));
    before = successors.map(({ id }) => id);
    return { type: "propose", on, steps: ids };
  });
  return { ...written, steps: ids, before };
}

function requireSoundGraph(
  tasks: readonly Task[],
  added: readonly ProposedStep[],
  successors: readonly Task[],
  last: readonly string[],
): void {
  const { source } = tasks[0] as Task;
  const all = [
    ...tasks.map((task) =>
      successors.includes(task) ? { ...task, dependsOn: [...task.dependsOn, ...last] } : task,
    ),
    ...added.map(({ id, title, dependsOn = [] }) => ({
      ...newTask(id, title, "todo", source),
      dependsOn,
    })),
  ];
  const { tangled } = graphOf(all);
  const stuck = all
    .filter((_, index) => index >= tasks.length && tangled[index])
    .map(({ id }) => id);
  if (stuck.length > 0)
    throw refused(
      "bad-graph",
      `The dependencies of ${listOf(stuck)} are unknown or circular. No step was added.`,
    );
}
