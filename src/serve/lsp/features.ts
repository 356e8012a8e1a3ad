import * as lsp from "vscode-languageserver";
import { listOf } from "../../checker/base/words.ts";
import { hintsOf } from "../../checker/editors/registry.ts";
import { decide } from "../../checker/model/decide.ts";
import { obstacleFinder } from "../../checker/model/explain.ts";
import { graphOf } from "../../checker/model/graph.ts";
import type { Task } from "../../checker/model/plan.ts";
import type { Progress } from "../../checker/model/progress.ts";
import { progressOf } from "../../checker/model/progress.ts";
import { isClosed, type State } from "../../checker/model/state.ts";
import { type Report, reportOf } from "../../checker/report.ts";
import { escapeMarkdown } from "../../checker/syntax/markdown-text.ts";
import { hintAt } from "./completion.ts";
import { contains, type OpenDocument, rangeOf } from "./opened.ts";

function convert(found: OpenDocument["diagnostics"][number]): lsp.Diagnostic {
  const { code, message, severity } = found;
  return {
    range: rangeOf(found),
    severity: severity === "error" ? lsp.DiagnosticSeverity.Error : lsp.DiagnosticSeverity.Warning,
    code,
    source: "loopfile",
    message,
  };
}

export function diagnosticsOf({ diagnostics }: OpenDocument): lsp.Diagnostic[] {
  return diagnostics.map(convert);
}

/** One file of a tree says nothing about whether its plan is done. */
export function reportOn({ format, plan }: OpenDocument): Report | null {
  return format?.tree ? null : reportOf(decide([plan], { now: Date.now() }));
}

export function quickFixes(
  { uri, diagnostics }: OpenDocument,
  { start, end }: lsp.Range,
): lsp.CodeAction[] {
  return diagnostics.flatMap((found) => {
    const newText = found.fix ?? found.suggestion;
    if (newText === undefined || found.endLine <= start.line || found.line > end.line + 1)
      return [];
    const edit = { changes: { [uri]: [{ range: rangeOf(found), newText }] } };
    const isPreferred = found.fix !== undefined;
    return {
      title: `Change to ${newText}`,
      kind: "quickfix",
      diagnostics: [convert(found)],
      isPreferred,
      edit,
    };
  });
}

/** The last task that starts at or above a line. */
function taskAbove({ plan }: OpenDocument, { line }: lsp.Position): Task | undefined {
  return plan.tasks.findLast((task) => task.source.place().line <= line + 1);
}

function dependencyAt(opened: OpenDocument, position: lsp.Position): Task | undefined {
  const { tasks } = opened.plan;
  const task = taskAbove(opened, position);
  const id = task?.dependsOn.find((_, nth) => contains(task.source.place(nth), position));
  return id === undefined ? undefined : tasks[graphOf(tasks).indexOf.get(id) ?? -1];
}

export function definitionAt(opened: OpenDocument, position: lsp.Position): lsp.Location | null {
  const target = dependencyAt(opened, position);
  return target ? { uri: opened.uri, range: rangeOf(target.source.place("id")) } : null;
}

export function hoverAt(opened: OpenDocument, position: lsp.Position): lsp.Hover | null {
  const task = dependencyAt(opened, position) ?? taskOnLine(opened, position);
  const value = task ? describe(opened, task) : hintAt(opened, position);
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

function describe({ plan }: OpenDocument, task: Task): string {
  const progress = progressOf(plan.tasks);
  const index = plan.tasks.indexOf(task);
  const state = progress.states[index] as State;
  const lines = [task.reason ? `${state}: ${task.reason}` : state];
  const waiting =
    isClosed(state) || plan.summaryAt ? undefined : describeWait(plan.tasks, progress, index);
  if (waiting) lines.push(waiting);
  const heading = `**${escapeMarkdown(`${task.id}: ${task.title}`)}**`;
  return [heading, ...lines.map(escapeMarkdown)].join("\n\n");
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

export function outlineOf({ plan }: OpenDocument): lsp.DocumentSymbol[] {
  const top: lsp.DocumentSymbol[] = [];
  const symbols = plan.tasks.map(({ id, title, state, source }): lsp.DocumentSymbol => {
    const selectionRange = rangeOf(source.place());
    return {
      name: title === id || title === "" ? id || "(no id)" : `${id} ${title}`,
      detail: state,
      kind: lsp.SymbolKind.Event,
      range: { ...selectionRange },
      selectionRange,
      children: [],
    };
  });
  // From the end, so that a parent's range grows over all of its descendants.
  for (let index = symbols.length - 1; index >= 0; index--) {
    const symbol = symbols[index] as lsp.DocumentSymbol;
    const parent = symbols[plan.tasks[index]?.parent ?? -1];
    if (parent?.children?.length === 0) parent.range.end = symbol.range.end;
    symbol.children?.reverse();
    (parent?.children ?? top).push(symbol);
  }
  return top.reverse();
}
