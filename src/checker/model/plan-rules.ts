import {
  type Diagnostic,
  diagnostic,
  hasErrors,
  type Severity,
  startOf,
} from "../base/diagnostic.ts";
import { didYouMean, nearest } from "../base/suggest.ts";
import { listOf, plural, quote } from "../base/words.ts";
import type { Dependency, Graph } from "./graph.ts";
import type { Plan, Task } from "./plan.ts";
import type { Progress } from "./progress.ts";
import { isClosed, type State } from "./state.ts";
import { idsWaitingFor } from "./waiters.ts";

/** A suggestion compares against every id, so only the first few unknown ones get one. */
const SUGGESTED_IDS = 10;

/**
 * The reader's diagnostics together with those of the rules that hold in every format. `isLast`: no
 * work is open.
 */
export function diagnose(plan: Plan, progress: Progress, isLast: boolean): Diagnostic[] {
  if (plan.summaryAt) return plan.diagnostics;
  const found = allFaults(plan, progress, isLast);
  return plan.isExcused ? found.map((each) => ({ ...each, severity: "warning" })) : found;
}

function allFaults(plan: Plan, progress: Progress, isLast: boolean): Diagnostic[] {
  const asError = (doubt: Diagnostic): Diagnostic => ({
    ...doubt,
    severity: "error",
    message: `${doubt.message} The plan cannot be done until this is settled.`,
  });
  const settled = plan.diagnostics.concat(isLast ? plan.doubts.map(asError) : plan.doubts);
  if (plan.tasks.length > 0)
    return settled.concat(idFaults(plan, progress), stateFaults(plan, progress));
  if (hasErrors(settled)) return settled;
  const message = `The plan has no tasks, so it cannot be done. ${plan.format?.whereTasksGo ?? "Add one to its list."}`;
  return [...settled, diagnostic("no-tasks", "error", message, startOf(plan.path))];
}

function idFaults(plan: Plan, { graph }: Progress): Diagnostic[] {
  const severity = plan.format?.isImported ? "warning" : "error";
  return [
    ...duplicateIds(plan, graph, severity),
    ...unknownDependencies(plan, graph, severity),
    ...graph.cycles.map((cycle) => cycleFault(plan.tasks, cycle, severity)),
  ];
}

function duplicateIds({ tasks, format }: Plan, graph: Graph, severity: Severity): Diagnostic[] {
  return graph.repeats.flatMap(({ task, id }) => {
    const { source, title, id: suffixed } = tasks[task] as Task;
    // An id that is derived from the text repeats with the text, which is no mistake.
    if (format?.idsFollowText && (!source.isLabelled || title.startsWith(id))) return [];
    const first = (tasks[graph.indexOf.get(id) ?? task] as Task).source.place("id");
    const mend =
      severity === "error" ? "Give each task its own." : `This one goes by ${quote(suffixed)}.`;
    const message = `The id ${quote(id)} is already used at ${first.path}:${first.line}. ${mend}`;
    return diagnostic("duplicate-id", severity, message, source.place("id"));
  });
}

function unknownDependencies(
  { tasks, diagnostics }: Plan,
  graph: Graph,
  severity: Severity,
): Diagnostic[] {
  // A task that could not be read may be the one that is named.
  if (diagnostics.some(({ code }) => code === "yaml-syntax" || code === "duplicate-key")) return [];
  return graph.unknown.map(({ task, nth }, count) => {
    const { id, dependsOn, source } = tasks[task] as Task;
    const unknown = dependsOn[nth] as string;
    const others = count < SUGGESTED_IDS ? possibleDependencies(id, dependsOn, tasks) : [];
    const suggestion = nearest(unknown, others);
    const message = `${quote(id)} depends on ${quote(unknown)}, but no task has that id.${didYouMean(suggestion)}`;
    const mend = suggestion === undefined ? {} : { suggestion: JSON.stringify(suggestion) };
    return diagnostic("unknown-dependency", severity, message, source.place(nth), mend);
  });
}

/** The ids that are not listed yet, and would make no cycle. */
function possibleDependencies(
  id: string,
  listed: readonly string[],
  tasks: readonly Task[],
): string[] {
  const excluded = new Set([...listed, ...idsWaitingFor(id, tasks)]);
  return idsAsWrittenFirst(tasks).filter((other) => !excluded.has(other));
}

/** Of two ids that are equally near, one without a suffix is the likelier. */
function idsAsWrittenFirst(tasks: readonly Task[]): string[] {
  const asWritten = tasks.filter(({ repeatedId }) => repeatedId === undefined);
  const suffixed = tasks.filter(({ repeatedId }) => repeatedId !== undefined);
  return [...asWritten, ...suffixed].map(({ id }) => id);
}

function cycleFault(tasks: readonly Task[], cycle: Dependency[], severity: Severity): Diagnostic {
  const links = cycle.map(
    ({ task, nth }) => `${tasks[task]?.id} needs ${tasks[task]?.dependsOn[nth]}`,
  );
  const message = `These dependencies can never be met: ${listOf(links)}. A task also waits for its children and for what its parent needs. Remove one.`;
  const { task, nth } = cycle[0] as Dependency;
  return diagnostic("dependency-cycle", severity, message, (tasks[task] as Task).source.place(nth));
}

function stateFaults(plan: Plan, { graph, states, underDone, open }: Progress): Diagnostic[] {
  const found: Diagnostic[] = [];
  for (let index = underDone.indexOf(1); index >= 0; index = underDone.indexOf(1, index + 1)) {
    if (!graph.required[index] || isClosed(states[index] as State)) continue;
    const task = plan.tasks[index] as Task;
    const message = `${quote(task.id)} is open under a task that is done. It still has to be done; close it or reopen its parent.`;
    found.push(diagnostic("open-child", "warning", message, task.source.place("status")));
  }
  if (plan.status === "closed" && open > 0 && plan.statusPlace) {
    const message = `The plan is marked closed with ${plural(open, "task")} open, so it is read as active. Set its status to "active".`;
    found.push(
      diagnostic("closed-over-open", "warning", message, plan.statusPlace(), {
        suggestion: "active",
      }),
    );
  }
  return found;
}
