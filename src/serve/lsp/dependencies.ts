import type { Place } from "../../checker/base/diagnostic.ts";
import { startOf } from "../../checker/base/diagnostic.ts";
import { graphOf } from "../../checker/model/graph.ts";
import { resolveName } from "../../checker/model/links.ts";
import type { Plan, Task } from "../../checker/model/plan.ts";
import { idsWaitingFor } from "../../checker/model/waiters.ts";
import { load } from "../../store/load.ts";
import { Neighbours } from "../../store/neighbours.ts";
import type { OpenDocument } from "./opened.ts";

// What a dependency stands for, and what it could name.

/** A task, or without one a whole plan. */
export interface Needed {
  plan: Plan;
  task: Task | undefined;
}

export interface Candidate {
  name: string;
  detail: string;
}

function neighboursOf({ answer, call }: OpenDocument): Neighbours | undefined {
  return answer?.loaded.length
    ? new Neighbours(answer.loaded, call, (target) => load(target, call))
    : undefined;
}

export function ownTaskNamed({ plan }: OpenDocument, id: string): Needed | undefined {
  const task = plan.tasks[graphOf(plan.tasks).indexOf.get(id) ?? -1];
  return task && { plan, task };
}

/** For the name of a plan, or `PLAN#ID`. */
export function neighbourNamed(opened: OpenDocument, name: string): Needed | undefined {
  const neighbours = neighboursOf(opened);
  const found = resolveName(opened.plan, name, (from, each) => neighbours?.find(from, each) ?? []);
  return typeof found === "string" ? undefined : found;
}

export function placeOf({ plan, task }: Needed): Place {
  return task?.source.place("id") ?? startOf(plan.path);
}

/** The plans beside it that have an id, less those that wait for it, directly or through others. */
function plansToWaitFor(opened: OpenDocument, id = opened.plan.id): Plan[] {
  const neighbours = neighboursOf(opened);
  const beside = neighbours?.beside(opened.plan) ?? [];
  const waiting = new Set([opened.plan]);
  for (const awaited of waiting) {
    const waits = (plan: Plan) =>
      plan.dependsOn?.some(
        ({ name }) => name === id || neighbours?.find(plan, name).includes(awaited),
      );
    for (const plan of beside.filter(waits)) waiting.add(plan);
  }
  return beside.filter((plan) => plan.id !== null && !waiting.has(plan));
}

/** `ownId` is as it is typed, since the frontmatter may not parse yet. */
export function candidatesForPlan(opened: OpenDocument, ownId: string): Candidate[] {
  return plansToWaitFor(opened, ownId).map(({ id, title, path }) => ({
    name: id as string,
    detail: `${title ?? id} (${path})`,
  }));
}

/** The tasks of its own plan that make no cycle, and then those of other plans. */
export function candidatesForTask(opened: OpenDocument, id: string): Candidate[] {
  const describe = (prefix: string, task: Task) => ({
    name: prefix + task.id,
    detail: `${task.title} (${task.state})`,
  });
  const { tasks } = opened.plan;
  const waiting = idsWaitingFor(id, tasks);
  return [
    ...tasks.filter((task) => !waiting.has(task.id)).map((task) => describe("", task)),
    ...plansToWaitFor(opened).flatMap((plan) =>
      plan.tasks.map((task) => describe(`${plan.id}#`, task)),
    ),
  ];
}

/** Editors sort by this, and would otherwise put the tasks of other plans first. */
export function sortTextAt(index: number): string {
  return String(index).padStart(6, "0");
}
