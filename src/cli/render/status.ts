import { clip, oneLine } from "../../checker/base/words.ts";
import type { Decision, PlanDecision } from "../../checker/model/decide.ts";
import { explain } from "../../checker/model/explain.ts";
import { isWorkable } from "../../checker/model/progress.ts";
import type { State } from "../../checker/model/state.ts";
import { countsOf } from "../../checker/report.ts";
import { type Piece, type Style, stdout } from "../terminal.ts";
import { verdictLine } from "./verdict.ts";

const BAR = 30;
const MOST_LISTED = 10;
const LOOKS: [State, heading: string, mark: string, Style][] = [
  ["in_progress", "In progress", "▶", "cyan"],
  ["blocked", "Blocked", "!", "red"],
  ["todo", "To do", "○", "dim"],
  ["done", "Done", "✓", "green"],
  ["cancelled", "Cancelled", "–", "dim"],
];

export function statusLines(decision: Decision, all: boolean): Piece[][] {
  const lines = decision.planDecisions.flatMap((decided) => [...planLines(decided, all), []]);
  const hasVerdict = decision.planDecisions.some(({ summary }) => summary?.verdict !== null);
  return hasVerdict ? [...lines, verdictLine(decision, stdout.width)] : lines.slice(0, -1);
}

function planLines(decided: PlanDecision, all: boolean): Piece[][] {
  const { plan, summary, progress, verdict } = decided;
  const fit = (text: string, used: number) =>
    clip(oneLine(text), Math.max(10, Math.min(stdout.width, 200) - used));
  const kind = ` (${plan.format?.name ?? "unknown"}${plan.tag ? `, tag ${plan.tag}` : ""})`;
  const lines: Piece[][] = [
    [
      ["bold", plan.path],
      ["dim", kind],
      plan.title ? ` ${fit(plan.title, plan.path.length + kind.length + 1)}` : "",
    ],
  ];
  if (summary)
    return [
      ...lines,
      ...summary.view.map((line) => [stdout.wrap(line, "    ")]),
      ...(summary.advice.length > 0 ? [[], ...summary.advice.map((line) => [line])] : []),
    ];
  if (verdict === "invalid") return lines;

  const { total, done, cancelled } = countsOf([decided]);
  const filled = Math.floor((BAR * (done + cancelled)) / total);
  const tally = ` ${done}/${total} done${cancelled > 0 ? `, ${cancelled} cancelled` : ""} (${Math.floor((100 * (done + cancelled)) / total)}%)`;
  lines.push([["green", "█".repeat(filled)], ["dim", "░".repeat(BAR - filled)], tally]);
  // Before the lists, so that a short screen still shows it.
  const held = explain([decided], all ? Number.POSITIVE_INFINITY : MOST_LISTED / 2);
  if (held.length > 0) lines.push([], [["bold", "Held up"]]);
  for (const line of held) lines.push(["  ", stdout.wrap(line, "    ", 2)]);
  for (const [state, heading, mark, style] of LOOKS) {
    const group = plan.tasks
      .map((task, index) => ({ task, index }))
      .filter(({ index }) => progress.states[index] === state);
    const from = state === "done" ? group.length - MOST_LISTED : 0;
    const shown =
      all || group.length <= MOST_LISTED + 1 ? group : group.slice(from, from + MOST_LISTED);
    const count: Piece = ["dim", ` (${group.length})`];
    if (group.length > 0) lines.push([], [["bold", heading], count]);
    const idWidth = shown.reduce(
      (most, { task }) => Math.max(most, Math.min(task.id.length, 16)),
      0,
    );
    for (const { task, index } of shown) {
      const unmet = task.dependsOn.find(
        (id) => progress.states[progress.graph.indexOf.get(id) ?? -1] !== "done",
      );
      const waits =
        state === "todo" && unmet && !isWorkable(progress, index)
          ? `  after ${clip(unmet, 20)}`
          : "";
      const note = progress.graph.required[index] ? waits : "  optional";
      const id = oneLine(task.id).padEnd(idWidth);
      const title = task.title === task.id ? "" : fit(task.title, id.length + note.length + 6);
      lines.push(["  ", [style, mark], ` ${id}  ${title}`.trimEnd(), ["dim", note]]);
    }
    if (shown.length < group.length)
      lines.push([["dim", `    and ${group.length - shown.length} more; --all lists them`]]);
  }
  return lines;
}

/** The dependencies as a Mermaid flowchart. Nodes get generated ids, and punctuation in labels is escaped. */
export function mermaid({ planDecisions }: Decision): string {
  const label = (text: string) =>
    clip(oneLine(text), 80).replace(/[!-'*+;<=>@[-^`{-~]/g, (sign) => `#${sign.charCodeAt(0)};`);
  const lines = planDecisions.flatMap(({ plan, progress }, nth) => {
    const node = (index: number) => `p${nth}t${index}`;
    const own = plan.tasks.flatMap(({ id, title, parent }, index) => [
      `${node(index)}["${label(title === id ? id : `${id}: ${title}`)}"]:::${progress.states[index]}`,
      ...(progress.graph.needs[index] ?? []).map((target) => `${node(target)} --> ${node(index)}`),
      ...(parent >= 0 ? [`${node(index)} -.-> ${node(parent)}`] : []),
    ]);
    return planDecisions.length > 1
      ? [`subgraph p${nth}["${label(plan.path)}"]`, ...own.map((line) => `  ${line}`), "end"]
      : own;
  });
  const fills = {
    todo: "#ffffff",
    in_progress: "#cfe8ff",
    blocked: "#ffd6d6",
    done: "#d4f4d4",
    cancelled: "#e6e6e6",
  };
  const classes = Object.entries(fills).map(
    ([state, fill]) => `classDef ${state} fill:${fill},color:#000000`,
  );
  return ["flowchart TD", ...lines, ...classes].join("\n  ");
}
