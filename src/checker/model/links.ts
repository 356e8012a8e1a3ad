import { diagnostic, type Place } from "../base/diagnostic.ts";
import { listOf, quote } from "../base/words.ts";
import { cycleComponents } from "./cycles.ts";
import { graphOf } from "./graph.ts";
import type { Link, Plan, Task } from "./plan.ts";
import { isFinished, progressOf } from "./progress.ts";
import { isClosed } from "./state.ts";

// Dependencies between plans. Whoever has the files says which plans a name stands for.

export type PlanFinder = (from: Plan, name: string) => readonly Plan[];

/** A finished plan waits for nothing, so the plans that it names may be gone. */
export function namesOtherPlans(plan: Plan): boolean {
  const hasNames = plan.dependsOn !== undefined || graphOf(plan.tasks).foreign.length > 0;
  return hasNames && !isFinished(plan);
}

/** Looks up what some plans wait for, reports unknown names and cycles, and holds the tasks that wait. */
export function linkPlans(plans: readonly Plan[], find: PlanFinder): void {
  const linked = new Set(plans.filter(namesOtherPlans));
  // The loop also visits what is added to the set meanwhile, since a cycle may lead through it.
  for (const plan of linked) {
    plan.links = [...linksOfPlan(plan, find), ...linksOfTasks(plan, find)];
    for (const link of plan.links) if (namesOtherPlans(link.plan)) linked.add(link.plan);
  }
  reportCycles([...linked]);
  holdWaitingTasks([...linked]);
}

/** In another tool's format the key may mean something else, so there a fault is only a warning. */
function report(
  plan: Plan,
  code: "unknown-dependency" | "dependency-cycle",
  message: string,
  place: Place,
): void {
  plan.diagnostics.push(
    diagnostic(code, plan.format?.isImported ? "warning" : "error", message, place),
  );
}

function whyNotOne(name: string, found: readonly Plan[]): string {
  if (found.length === 0) return `no plan beside it has the id or the path ${quote(name)}`;
  return `${listOf(found.map(({ path }) => path))} all have the id ${quote(name)}. Name one by its path`;
}

function linksOfPlan(plan: Plan, find: PlanFinder): Link[] {
  return (plan.dependsOn ?? []).flatMap(({ name, place }) => {
    const link = resolveName(plan, name, find);
    if (typeof link !== "string") return { ...link, from: undefined, name, place };
    report(plan, "unknown-dependency", `The plan depends on ${quote(name)}, but ${link}.`, place);
    return [];
  });
}

function linksOfTasks(plan: Plan, find: PlanFinder): Link[] {
  return graphOf(plan.tasks).foreign.flatMap(({ task, nth }) => {
    const from = plan.tasks[task] as Task;
    if (isClosed(from.state)) return [];
    const name = from.dependsOn[nth] as string;
    const place = from.source.place(nth);
    const link = resolveName(plan, name, find);
    if (typeof link !== "string") return { ...link, from, name, place };
    report(
      plan,
      "unknown-dependency",
      `${quote(from.id)} depends on ${quote(name)}, but ${link}.`,
      place,
    );
    return [];
  });
}

/** The plan, or the task of a plan, that a name stands for. Otherwise why it stands for none. */
export function resolveName(
  from: Plan,
  name: string,
  find: PlanFinder,
): Pick<Link, "plan" | "task"> | string {
  const at = name.indexOf("#", 1);
  const planName = at < 0 ? name : name.slice(0, at);
  const found = find(from, planName);
  const [plan] = found;
  if (!plan || found.length > 1) return whyNotOne(planName, found);
  if (at < 0) return { plan, task: undefined };
  const id = name.slice(at + 1);
  const task = plan.tasks[graphOf(plan.tasks).indexOf.get(plan.canonicalId?.(id) ?? id) ?? -1];
  return task ? { plan, task } : `${plan.path} has no task ${quote(id)}`;
}

/** What can wait, or be waited for: a task, a plan's end, which is the plan itself, or a plan's start. */
type Node = Task | Plan | Plan["tasks"];

function edgeOf(plan: Plan, link: Link): [Node, Node] {
  return [link.from ?? plan.tasks, link.task ?? link.plan];
}

/** A task waits for what it names, its subtasks and its plan's start. A plan's end waits for its tasks. */
function edgesIn(plan: Plan): [Node, Node][] {
  const { tasks, links = [] } = plan;
  const { needs } = graphOf(tasks);
  const edges = links.map((link) => edgeOf(plan, link));
  for (const [index, task] of tasks.entries()) {
    edges.push([tasks[task.parent] ?? plan, task], [task, tasks]);
    for (const needed of needs[index] ?? []) edges.push([task, tasks[needed] as Task]);
  }
  return edges;
}

function reportCycles(plans: readonly Plan[]): void {
  const numbers = new Map<Node, number>();
  const targets: number[][] = [];
  const numberOf = (node: Node) => {
    if (!numbers.has(node)) numbers.set(node, targets.push([]) - 1);
    return numbers.get(node) as number;
  };
  for (const [from, to] of plans.flatMap(edgesIn)) targets[numberOf(from)]?.push(numberOf(to));

  const component = cycleComponents(targets);
  for (const plan of plans) {
    for (const link of plan.links ?? []) {
      const [from, to] = edgeOf(plan, link).map((node) => component[numberOf(node)]);
      if (from === -1 || from !== to) continue;
      const subject = link.from ? quote(link.from.id) : "The plan";
      const message = `${subject} depends on ${quote(link.name)}, which waits for it in turn. Remove one of those dependencies.`;
      report(plan, "dependency-cycle", message, link.place);
    }
  }
}

/** For a plan that has just been read. Whoever has only its text cannot tell that the others are done. */
export function holdUntilLinked(plan: Plan): void {
  if (plan.dependsOn) for (const task of plan.tasks) task.outside = waitOfPlan(plan);
}

/** Says anew what each task waits for, by the states that the other plans have now. */
export function holdWaitingTasks(plans: readonly Plan[]): void {
  for (const plan of plans.filter(({ links }) => links)) {
    const ofPlan = waitOfPlan(plan);
    const { foreign } = graphOf(plan.tasks);
    for (const task of plan.tasks) task.outside = ofPlan ?? null;
    for (const { task, nth } of foreign) {
      const from = plan.tasks[task] as Task;
      const name = from.dependsOn[nth];
      const link = plan.links?.find((each) => each.from === from && each.name === name);
      from.outside ??= link ? (waitFor(link) ?? null) : `depends on ${name}, which does not exist`;
    }
  }
}

/** What a whole plan waits for, in words. */
export function waitOfPlan({ links, dependsOn }: Plan): string | undefined {
  if (!links)
    return dependsOn?.[0] && `depends on the plan ${dependsOn[0].name}, which was not read`;
  return links.flatMap((link) => (link.from ? [] : (waitFor(link) ?? [])))[0];
}

function waitFor({ name, plan, task }: Link): string | undefined {
  if (!task)
    return isFinished(plan) ? undefined : `depends on the plan ${plan.path}, which is not done`;
  const state = progressOf(plan.tasks).states[plan.tasks.indexOf(task)];
  return state === "done" ? undefined : `depends on ${name}, which is ${state?.replace("_", " ")}`;
}
