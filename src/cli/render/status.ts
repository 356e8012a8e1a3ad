import { clip, oneLine } from "../../checker/base/words.ts";
import type { Decision, PlanDecision } from "../../checker/model/decide.ts";
import { explain } from "../../checker/model/explain.ts";
import type { Task, Verdict } from "../../checker/model/plan.ts";
import { isWorkable } from "../../checker/model/progress.ts";
import type { State } from "../../checker/model/state.ts";
import { countsOf } from "../../checker/report.ts";
import { type Piece, type Style, stdout } from "../terminal.ts";
import { verdictLine } from "./verdict.ts";

const BAR_WIDTH = 30;
const MOST_LISTED = 10;
const MOST_REASONS = 5;
const WIDEST_ID_COLUMN = 16;

/** The list of the tasks in one state. */
interface Section {
  state: State;
  heading: string;
  mark: string;
  style: Style;
}

const SECTIONS: readonly Section[] = [
  { state: "in_progress", heading: "In progress", mark: "▶", style: "cyan" },
  { state: "blocked", heading: "Blocked", mark: "!", style: "red" },
  { state: "todo", heading: "To do", mark: "○", style: "dim" },
  { state: "done", heading: "Done", mark: "✓", style: "green" },
  { state: "cancelled", heading: "Cancelled", mark: "–", style: "dim" },
];

interface ListedTask {
  task: Task;
  /** In the plan. */
  index: number;
}

export function statusLines(decision: Decision, all: boolean): Piece[][] {
  const { planDecisions, step } = decision;
  const isFolder = planDecisions.length > 1 && planDecisions.every(({ summary }) => !summary);
  // Of many plans, the tasks of the next one are enough.
  const detailed = planDecisions.filter(({ plan }) => all || !isFolder || plan === step?.plan);
  const lines = [
    ...(isFolder ? [...overviewLines(planDecisions), []] : []),
    ...detailed.flatMap((decided) => [...planLines(decided, all), []]),
  ];
  const hasVerdict = decision.planDecisions.some(({ summary }) => summary?.verdict !== null);
  return hasVerdict ? [...lines, verdictLine(decision, stdout.width)] : lines.slice(0, -1);
}

const STYLE_OF_VERDICT: Record<Verdict, Style> = {
  done: "green",
  ready: "cyan",
  waiting: "yellow",
  blocked: "yellow",
  invalid: "red",
};

/** A line for each plan: its verdict, its count, and what holds it up or else its title. */
function overviewLines(planDecisions: readonly PlanDecision[]): Piece[][] {
  const counts = planDecisions.map((decided) => {
    const { total, done, cancelled } = countsOf([decided]);
    return `${done + cancelled}/${total}`;
  });
  const width = counts.reduce((widest, count) => Math.max(widest, count.length), 0);
  return planDecisions.map((decided, nth): Piece[] => {
    const { plan, verdict } = decided;
    const start = `${counts[nth]?.padStart(width)}  ${plan.path}  `;
    const [cause] = verdict === "ready" || verdict === "done" ? [] : explain([decided]);
    const note = cause?.replace(`${plan.path} `, "") ?? plan.title ?? "";
    return [
      [STYLE_OF_VERDICT[verdict], verdict.padEnd(9)],
      start,
      ["dim", fit(note, start.length + 9)],
    ];
  });
}

/** Shortens a text to what is left of a line of which `used` columns are taken. */
function fit(text: string, used: number): string {
  return clip(oneLine(text), Math.max(10, Math.min(stdout.width, 200) - used));
}

function planLines(decided: PlanDecision, all: boolean): Piece[][] {
  const { summary, verdict } = decided;
  const title = titleLine(decided);
  // A state file has no tasks, and describes itself.
  if (summary) {
    const view = summary.view.map((line) => [stdout.wrap(line, "    ")]);
    const advice = summary.advice.map((line) => [line]);
    return advice.length > 0 ? [title, ...view, [], ...advice] : [title, ...view];
  }
  if (verdict === "invalid") return [title];
  return [
    title,
    barLine(decided),
    // Before the lists, so that a short screen still shows it.
    ...heldUpLines(decided, all),
    ...SECTIONS.flatMap((section) => sectionLines(decided, section, all)),
  ];
}

function titleLine({ plan }: PlanDecision): Piece[] {
  const format = plan.format?.name ?? "unknown";
  const kind = plan.tag ? ` (${format}, tag ${plan.tag})` : ` (${format})`;
  const title = plan.title ? ` ${fit(plan.title, plan.path.length + kind.length + 1)}` : "";
  return [["bold", plan.path], ["dim", kind], title];
}

function barLine(decided: PlanDecision): Piece[] {
  const { total, done, cancelled } = countsOf([decided]);
  const closed = done + cancelled;
  const filled = Math.floor((BAR_WIDTH * closed) / total);
  const percent = Math.floor((100 * closed) / total);
  const andCancelled = cancelled > 0 ? `, ${cancelled} cancelled` : "";
  return [
    ["green", "█".repeat(filled)],
    ["dim", "░".repeat(BAR_WIDTH - filled)],
    ` ${done}/${total} done${andCancelled} (${percent}%)`,
  ];
}

/** A task that another worker is busy with holds nothing up. */
function isUnderWay({ holds, progress }: PlanDecision, index: number): boolean {
  return progress.states[index] === "in_progress" && holds.get(index)?.verdict === "waiting";
}

function heldUpLines(decided: PlanDecision, all: boolean): Piece[][] {
  const holds = new Map([...decided.holds].filter(([index]) => !isUnderWay(decided, index)));
  const reasons = explain([{ ...decided, holds }], all ? Number.POSITIVE_INFINITY : MOST_REASONS);
  if (reasons.length === 0) return [];
  return [
    [],
    [["bold", "Held up"]],
    ...reasons.map((line) => ["  ", stdout.wrap(line, "    ", 2)]),
  ];
}

/** The first few tasks, or of those that are done, the last few. */
function excerptOf(tasks: ListedTask[], state: State): ListedTask[] {
  // One more task takes no more room than the line that would count it.
  if (tasks.length <= MOST_LISTED + 1) return tasks;
  return state === "done" ? tasks.slice(-MOST_LISTED) : tasks.slice(0, MOST_LISTED);
}

function sectionLines(decided: PlanDecision, section: Section, all: boolean): Piece[][] {
  const { state, heading, mark, style } = section;
  const tasks = decided.plan.tasks
    .map((task, index) => ({ task, index }))
    .filter(({ index }) => decided.progress.states[index] === state);
  if (tasks.length === 0) return [];

  const shown = all ? tasks : excerptOf(tasks, state);
  const longestId = shown.reduce((longest, { task }) => Math.max(longest, task.id.length), 0);
  const count: Piece = ["dim", ` (${tasks.length})`];
  const lines: Piece[][] = [[], [["bold", heading], count]];
  for (const { task, index } of shown) {
    const id = oneLine(task.id).padEnd(Math.min(longestId, WIDEST_ID_COLUMN));
    const note = noteOn(decided, { task, index });
    const title = task.title === task.id ? "" : fit(task.title, id.length + note.length + 6);
    lines.push(["  ", [style, mark], ` ${id}  ${title}`.trimEnd(), ["dim", note]]);
  }
  if (shown.length < tasks.length)
    lines.push([["dim", `    and ${tasks.length - shown.length} more; --all lists them`]]);
  return lines;
}

/** What follows a task's title: who holds it, that it is optional, or the first task that it waits for. */
function noteOn(decided: PlanDecision, { task, index }: ListedTask): string {
  const { progress, holds } = decided;
  const { states, graph } = progress;
  if (isUnderWay(decided, index))
    return `  ${oneLine(holds.get(index)?.why ?? "").replace(/^is /, "")}`;
  if (!graph.required[index]) return "  optional";
  if (states[index] !== "todo" || isWorkable(progress, index)) return "";
  const unmet = task.dependsOn.find((id) => states[graph.indexOf.get(id) ?? -1] !== "done");
  return unmet ? `  after ${clip(unmet, 20)}` : "";
}
