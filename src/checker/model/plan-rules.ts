import {
  type Diagnostic,
  diagnostic,
  hasErrors,
  type Severity,
  startOf,
} from "../base/diagnostic.ts";
import { didYouMean, nearest } from "../base/suggest.ts";
import { listOf, plural, quote } from "../base/words.ts";
import type { Dependency } from "./graph.ts";
import type { Plan, Task } from "./plan.ts";
import type { Progress } from "./progress.ts";
import { isClosed, type State } from "./state.ts";

/** A suggestion compares against every id, so only the first few unknown ones get one. */
const SUGGESTED_IDS = 10;

/** The reader's diagnostics together with those of the rules that hold in every format. `isLast`: no work is open. */
export function diagnose(plan: Plan, progress: Progress, isLast: boolean): Diagnostic[] {
  if (plan.summaryAt) return plan.diagnostics;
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

function idFaults({ tasks, format, diagnostics }: Plan, { graph }: Progress): Diagnostic[] {
  const severity: Severity = format?.isImported ? "warning" : "error";
  const found: Diagnostic[] = [];
  const taskAt = (index: number) => tasks[index] as Task;
  const idOf = ({ task, nth }: Dependency) => taskAt(task).dependsOn[nth] as string;
  const placeOf = ({ task, nth }: Dependency) => taskAt(task).source.place(nth);

  for (const { task, id } of graph.repeats) {
    // An id that is derived from the text repeats with the text, which is no mistake.
    const { source, title } = taskAt(task);
    if (format?.idsFollowText && (!source.isLabelled || title.startsWith(id))) continue;
    const first = taskAt(graph.indexOf.get(id) ?? task).source.place("id");
    const mend =
      severity === "error"
        ? "Give each task its own."
        : `This one goes by ${quote(taskAt(task).id)}.`;
    const message = `The id ${quote(id)} is already used at ${first.path}:${first.line}. ${mend}`;
    found.push(diagnostic("duplicate-id", severity, message, taskAt(task).source.place("id")));
  }
  // A task that could not be read may be the one that is named.
  const unreadTask = diagnostics.some(
    ({ code }) => code === "yaml-syntax" || code === "duplicate-key",
  );
  for (const [count, dependency] of unreadTask ? [] : graph.unknown.entries()) {
    const own = taskAt(dependency.task).id;
    const others =
      count < SUGGESTED_IDS ? [...graph.indexOf.keys()].filter((id) => id !== own) : [];
    const suggestion = nearest(idOf(dependency), others);
    const message = `${quote(own)} depends on ${quote(idOf(dependency))}, but no task has that id.${didYouMean(suggestion)}`;
    const mend = suggestion === undefined ? {} : { suggestion: JSON.stringify(suggestion) };
    found.push(diagnostic("unknown-dependency", severity, message, placeOf(dependency), mend));
  }
  for (const cycle of graph.cycles) {
    const links = listOf(
      cycle.map((dependency) => `${taskAt(dependency.task).id} needs ${idOf(dependency)}`),
    );
    const message = `These dependencies can never be met: ${links}. A task also waits for its children and for what its parent needs. Remove one.`;
    found.push(diagnostic("dependency-cycle", severity, message, placeOf(cycle[0] as Dependency)));
  }
  return found;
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
