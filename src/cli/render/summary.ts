import type { Proposal } from "../../actions/types.ts";
import { formatDuration } from "../../checker/base/time.ts";
import { clip, listOf, oneLine, plural } from "../../checker/base/words.ts";
import type { RunOptions, RunSummary } from "../../loop/types.ts";
import { programForPrompts } from "../../system/package-files.ts";
import { maskedCommand } from "../../system/secrets.ts";
import type { Arguments } from "../arguments.ts";
import { interruption, watchSignals } from "../signals.ts";
import { isCommand, type Piece, showOutput, stdout } from "../terminal.ts";
import { causeLines, headlineOf, usageWords } from "./run.ts";
import { RunDisplay } from "./run-display.ts";
import { idAndTitle } from "./task.ts";

const EXITS: Record<RunSummary["ending"], number> = {
  done: 0,
  cap: 1,
  budget: 1,
  idle: 1,
  stopped: 1,
  invalid: 2,
  "agent-failed": 2,
  error: 2,
  blocked: 3,
  "no-work": 4,
  waiting: 4,
  interrupted: 130,
};

function tallyOf(summary: RunSummary): string {
  const { finished, iterations, milliseconds } = summary;
  const used = usageWords(summary);
  const price = used.length > 0 ? `, for ${listOf(used)}` : "";
  return `${plural(finished.length, "task")} finished in ${plural(iterations, "turn")} and ${formatDuration(milliseconds)}${price}.`;
}

function wasDoneBefore({ ending, queue, iterations, finished, warnings }: RunSummary): boolean {
  const didNothing = iterations === 0 && finished.length === 0 && warnings.length === 0;
  return ending === "done" && !queue && didNothing;
}

export function summaryLines(summary: RunSummary): Piece[][] {
  const { task, queue, ending, verdict, finished } = summary;
  const subject = task ?? (queue ? "The queue" : "The plan");
  const details = causeLines(summary);
  if (task && ending === "done" && verdict !== "done") details.push(["The plan has more to do."]);

  if (wasDoneBefore(summary))
    return [
      [["green", `${subject} is done already, so no agent was started.`]],
      ['It is taken at its word. "loopfile verify" runs the checks of done tasks.'],
      ...details,
      [["dim", tallyOf(summary)]],
    ];
  return [
    [],
    [headlineOf(summary, subject)],
    ...finished.map((each): Piece[] => [
      "  ",
      ["green", "✓"],
      ` ${clip(oneLine(idAndTitle(each)), stdout.width - 4)}`,
    ]),
    ...details,
    ...gateLines(summary),
    [["dim", `${tallyOf(summary)} "loopfile log" shows each turn.`]],
  ];
}

/** What shows a run as it goes, and ends it on Ctrl-C. */
export function watching(isQuiet: boolean, cap: number | undefined): RunOptions {
  const progress = new RunDisplay(isQuiet, cap);
  return {
    signal: watchSignals(),
    onEvent: (event) => progress.event(event),
    onActivity: (text, turn) => progress.activity(text, turn),
    onOutput: isQuiet ? undefined : showOutput,
  };
}

export function resumeOf(name: string, { words }: Arguments): string {
  return `${programForPrompts() ?? "loopfile"} ${name} ${maskedCommand(words)}`.trimEnd();
}

/** Prints a run's summary, and gives its exit code. */
export function conclude(args: Arguments, summary: RunSummary): number {
  if (args.has("json")) stdout.json(summary);
  else stdout.lines(summaryLines(summary));
  if (summary.ending === "interrupted" && interruption.code) return interruption.code;
  return EXITS[summary.ending];
}

function checkLines(checks: readonly string[]): Piece[][] {
  return checks.map((check) => [["dim", "    $ "], check.trim().replaceAll("\n", "\n      ")]);
}

function proposedTaskLines(task: Proposal["tasks"][number]): Piece[][] {
  const { dependsOn, checks, isUnchecked } = task;
  const line: Piece[] = [`  ${oneLine(idAndTitle(task))}`];
  if (dependsOn.length > 0) line.push(["dim", `  after ${oneLine(listOf(dependsOn))}`]);
  if (isUnchecked)
    line.push(["yellow", checks.length > 0 ? "  ! no checks that can fail" : "  ! no checks"]);
  return [line, ...checkLines(checks)];
}

function proposalLines({ path, tasks, checks }: Proposal): Piece[][] {
  const unchecked = tasks.filter(({ isUnchecked }) => isUnchecked).length;
  const title: Piece[] = [["bold", `${path}: ${plural(tasks.length, "task")}`]];
  if (unchecked > 0) title.push(["yellow", `, ${unchecked} unchecked`]);
  const lines = [title, ...tasks.flatMap(proposedTaskLines)];
  if (checks.length > 0) lines.push(["  After every task:"], ...checkLines(checks));
  return lines;
}

/** What a person has to decide, where a queue waits at a gate. */
function gateLines({ queue, proposal, resume }: RunSummary): Piece[][] {
  if (queue?.verdict !== "blocked" && queue?.verdict !== "waiting") return [];
  const lines: Piece[][] = [[]];
  if (proposal) lines.push(...proposalLines(proposal), []);
  for (const line of queue.advice)
    lines.push([isCommand(line) ? line : stdout.wrap(line, "    ", 0)]);
  if (queue.verdict === "blocked") lines.push(["Then go on with:"], [`  ${resume}`]);
  return [...lines, []];
}
