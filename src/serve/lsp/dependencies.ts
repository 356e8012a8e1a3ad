import type { Place } from "../../checker/base/diagnostic.ts";
import { startOf } from "../../checker/base/diagnostic.ts";
import { addToList } from "../../checker/base/lists.ts";
import { graphOf, isForeignName } from "../../checker/model/graph.ts";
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

/** What waits for what, in a plan and those beside it. A plan stands for its end, which waits for its tasks. */
class Waiting {
  readonly others: Plan[];
  readonly #waiters = new Map<Plan | Task, (Plan | Task)[]>();

  /** `ownId` is the plan's as it is typed, since its frontmatter may not parse yet. */
  constructor(opened: OpenDocument, ownId = opened.plan.id) {
    const neighbours = neighboursOf(opened);
    this.others = neighbours?.beside(opened.plan) ?? [];
    const find = (from: Plan, name: string) =>
      name === ownId ? [opened.plan] : (neighbours?.find(from, name) ?? []);
    const named = (from: Plan, name: string) => {
      const found = resolveName(from, name, find);
      return typeof found === "string" ? [] : [found.task ?? found.plan];
    };
    for (const plan of [opened.plan, ...this.others]) {
      const ofPlan = (plan.dependsOn ?? []).flatMap(({ name }) => named(plan, name));
      for (const [index, task] of plan.tasks.entries()) {
        const own = (graphOf(plan.tasks).needs[index] ?? []).flatMap(
          (each) => plan.tasks[each] ?? [],
        );
        const foreign = task.dependsOn.filter(isForeignName).flatMap((name) => named(plan, name));
        for (const needed of [...ofPlan, ...own, ...foreign])
          addToList(this.#waiters, needed, task);
        addToList(this.#waiters, task, plan);
      }
    }
  }

  /** These, and all that waits for them, directly or not. */
  onAny(start: readonly (Plan | Task)[]): Set<Plan | Task> {
    const found = new Set(start);
    // The loop also visits what it adds.
    for (const each of found) for (const waiter of this.#waiters.get(each) ?? []) found.add(waiter);
    return found;
  }
}

/** The plans beside it that have an id and make no cycle. */
export function candidatesForPlan(opened: OpenDocument, ownId: string): Candidate[] {
  const waiting = new Waiting(opened, ownId);
  const excluded = waiting.onAny([opened.plan, ...opened.plan.tasks]);
  return waiting.others.flatMap((plan) =>
    plan.id === null || excluded.has(plan)
      ? []
      : { name: plan.id, detail: `${plan.title ?? plan.id} (${plan.path})` },
  );
}

/** The tasks that make no cycle: those of its own plan, and then those of the others. */
export function candidatesForTask(opened: OpenDocument, id: string): Candidate[] {
  const { plan } = opened;
  const waiting = new Waiting(opened);
  // The task itself is missing from its plan while its YAML does not parse, so its waiters go by its id.
  const ids = idsWaitingFor(id, plan.tasks);
  const namesIt = (task: Task) => task.dependsOn.some((name) => name.endsWith(`#${id}`));
  const excluded = waiting.onAny([
    plan,
    ...plan.tasks.filter((task) => ids.has(task.id)),
    ...(ownTaskNamed(opened, id)
      ? []
      : waiting.others.flatMap(({ tasks }) => tasks.filter(namesIt))),
  ]);
  const offered = (prefix: string, tasks: readonly Task[]) =>
    tasks
      .filter((task) => !excluded.has(task))
      .map((task) => ({ name: prefix + task.id, detail: `${task.title} (${task.state})` }));
  return [
    ...offered("", plan.tasks),
    ...waiting.others.flatMap((other) =>
      other.id === null ? [] : offered(`${other.id}#`, other.tasks),
    ),
  ];
}

/** Editors sort by this, and would otherwise put the tasks of other plans first. */
export function sortTextAt(index: number): string {
  return String(index).padStart(6, "0");
}
