import type * as lsp from "vscode-languageserver";
import { listOf } from "../../checker/base/words.ts";
import { hintsOf } from "../../checker/editors/registry.ts";
import { obstacleFinder } from "../../checker/model/explain.ts";
import { isForeignName } from "../../checker/model/graph.ts";
import type { Plan, Task } from "../../checker/model/plan.ts";
import { isFinished, type Progress, progressOf } from "../../checker/model/progress.ts";
import { isClosed, type State } from "../../checker/model/state.ts";
import { escapeMarkdown } from "../../checker/syntax/markdown-text.ts";
import { awaitsPerson, describeAwaiting, reviewsOf } from "../../store/reviews.ts";
import { type Needed, neighbourNamed, ownTaskNamed, placeOf } from "./dependencies.ts";
import { isJson, jsonHintAt } from "./json-hints.ts";
import { contains, locationOf, type OpenDocument, tasksIn } from "./opened.ts";
import { yamlHintAt } from "./yaml-hints.ts";

/** The last task that starts at or above a line. */
function taskAbove(opened: OpenDocument, { line }: lsp.Position): Task | undefined {
  return tasksIn(opened).findLast((task) => task.source.place().line <= line + 1);
}

function dependencyAt(opened: OpenDocument, position: lsp.Position): Needed | undefined {
  const ofPlan = opened.plan.dependsOn?.find(({ place }) => contains(place, position));
  if (ofPlan) return neighbourNamed(opened, ofPlan.name);
  const task = taskAbove(opened, position);
  const name = task?.dependsOn.find((_, nth) => contains(task.source.place(nth), position));
  if (name === undefined) return undefined;
  return (
    ownTaskNamed(opened, name) ?? (isForeignName(name) ? neighbourNamed(opened, name) : undefined)
  );
}

export function definitionAt(opened: OpenDocument, position: lsp.Position): lsp.Location | null {
  const needed = dependencyAt(opened, position);
  return needed ? locationOf(opened, placeOf(needed)) : null;
}

export async function hoverAt(
  opened: OpenDocument,
  position: lsp.Position,
): Promise<lsp.Hover | null> {
  const own = taskOnLine(opened, position);
  const subject = dependencyAt(opened, position) ?? (own && { plan: opened.plan, task: own });
  const described = subject && describe(opened, subject);
  if (!isJson(opened)) return hoverOf([described ?? yamlHintAt(opened, position)]);
  // A whole task may stand on one line of JSON, so there the key is explained too.
  const hint = await jsonHintAt(opened, position);
  const texts = [hint?.contents ?? []]
    .flat()
    .map((each) => (typeof each === "string" ? each : each.value));
  return hoverOf([...texts, described]);
}

function hoverOf(texts: readonly (string | undefined)[]): lsp.Hover | null {
  const value = texts.filter(Boolean).join("\n\n");
  return value ? { contents: { kind: "markdown", value } } : null;
}

/** The task that starts on a line, or has its id, its status or its heading there. */
function taskOnLine(opened: OpenDocument, position: lsp.Position): Task | undefined {
  const { plan, source, format } = opened;
  const line = position.line + 1;
  const above = taskAbove(opened, position);
  const places = above
    ? [above.source.place(), above.source.place("id"), above.source.place("status")]
    : [];
  if (places.some((place) => place.line === line)) return above;
  // Where tasks are blocks, a heading stands before its task's start.
  const text = source.line(line);
  if (!hintsOf(format).taskBlocks || !text.startsWith("#")) return undefined;
  const below = plan.tasks[above ? plan.tasks.indexOf(above) + 1 : 0];
  return below && text.includes(below.title) ? below : undefined;
}

function describe(opened: OpenDocument, { plan, task }: Needed): string {
  const heading = task ? `${task.id}: ${task.title}` : `${plan.path}: ${plan.title ?? "a plan"}`;
  const lines = task
    ? [...describeState(plan, task), ...describeHolds(opened, task)]
    : [isFinished(plan) ? "done" : "not done"];
  return [`**${escapeMarkdown(heading)}**`, ...lines.map(escapeMarkdown)].join("\n\n");
}

function describeState(plan: Plan, task: Task): string[] {
  const progress = progressOf(plan.tasks);
  const index = plan.tasks.indexOf(task);
  const state = progress.states[index] as State;
  const waiting =
    isClosed(state) || plan.summaryAt ? undefined : describeWait(plan.tasks, progress, index);
  return [task.reason ? `${state}: ${task.reason}` : state, ...(waiting ? [waiting] : [])];
}

/** What the runtime state adds: who works on the task, or why it awaits a person. */
function describeHolds({ answer, plan }: OpenDocument, task: Task): string[] {
  const hold = answer?.decision.planDecisions[0]?.holds.get(plan.tasks.indexOf(task));
  const reviews = answer?.loaded.flatMap((loaded) => reviewsOf(loaded)) ?? [];
  const awaited = reviews.filter((each) => each.task === task && awaitsPerson(each));
  return [...(hold ? [`It ${hold.why}.`] : []), ...awaited.map(describeAwaiting)];
}

function describeWait(
  tasks: readonly Task[],
  progress: Progress,
  index: number,
): string | undefined {
  const { graph, states } = progress;
  const obstacle = obstacleFinder(tasks, progress)(index);
  if (!obstacle) return states[index] === "todo" ? "Waits for nothing." : undefined;
  if ("fault" in obstacle) return `It ${obstacle.fault}.`;
  const unmet = graph.needs[index]?.filter((each) => states[each] !== "done") ?? [];
  const awaited = unmet.length > 0 ? unmet : [obstacle.task];
  return `Waits for ${listOf(awaited.map((each) => `${tasks[each]?.id} (${states[each]})`))}.`;
}
