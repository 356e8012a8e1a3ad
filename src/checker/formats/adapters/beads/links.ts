import { addToList } from "../../../base/lists.ts";
import type { Task } from "../../../model/plan.ts";
import { isMapping, type Mapping } from "../../../syntax/data.ts";
import { parseJson } from "../../../syntax/json.ts";
import { dependOnFamily } from "../../common/family.ts";
import { type Issue, trimmed } from "./issue.ts";

export const BLOCKING = ["blocks", "conditional-blocks"];

/**
 * Turns the issues' links into dependencies, and gives each task's parent. The ids in `noWork` hold
 * nothing back.
 */
export function linkTasks(tasks: readonly Task[], noWork: ReadonlySet<string>): Map<Task, Task> {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const parents = new Map<Task, Task>();
  const childrenById = new Map<string, Task[]>();
  for (const task of tasks) {
    const parentIds = (task.source as Issue).linked("parent-child");
    for (const id of parentIds) addToList(childrenById, id, task);
    const parent = byId.get(parentIds[0] ?? "");
    if (parent && parent !== task) parents.set(task, parent);
  }
  for (const task of tasks) {
    const issue = task.source as Issue;
    const awaited = issue.links("waits-for").flatMap((link) => awaitedBy(task, link, childrenById));
    task.dependsOn = [...issue.linked(...BLOCKING), ...awaited].filter((id) => !noWork.has(id));
  }
  dependOnFamily(parents, true);
  return parents;
}

/** A `waits-for` link gathers the work that its target has spawned. */
function awaitedBy(task: Task, link: Mapping, childrenById: ReadonlyMap<string, Task[]>): string[] {
  const target = trimmed(link.depends_on_id);
  const { gate, also_blocks: alsoBlocks } = metadataOf(link);
  const children = (childrenById.get(target) ?? []).filter((child) => child !== task);
  const ids = children.map(({ id }) => id);
  const awaited = alsoBlocks === true ? [target] : [];
  if (gate !== "any-children") return [...awaited, ...ids];
  // Dependencies must all be met, and one that came and went would look like a weakened plan.
  if (task.state === "todo" && ids.length > 0 && children.every(({ state }) => state !== "done"))
    block(task, `it waits until a child of ${target} is closed`);
  return awaited;
}

/** For what holds an issue back whatever its status says. */
export function block(task: Task, reason: string): void {
  const issue = task.source as Issue;
  const awaited = trimmed(issue.values.await_type) || "human";
  const waitsForPerson = issue.type === "gate" ? awaited === "human" : issue.status === "blocked";
  issue.isPassingWait = !waitsForPerson;
  task.state = "blocked";
  task.reason = reason;
}

/** The export holds it as JSON in a text. */
function metadataOf({ metadata }: Mapping): Mapping {
  const value = typeof metadata === "string" ? parseJson(metadata).document?.value : metadata;
  return isMapping(value) ? value : {};
}
