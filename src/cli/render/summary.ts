import type { Proposal } from "../../actions/types.ts";
import { formatDuration } from "../../checker/base/time.ts";
import { clip, listOf, oneLine, plural } from "../../checker/base/words.ts";
import type { RunOptions, RunSummary } from "../../loop/types.ts";
import { programForPrompts } from "../../system/package-files.ts";
import { maskedCommand } from "../../system/secrets.ts";
import type { Arguments } from "../arguments.ts";
import {
  interruption,
  isCommand,
  type Piece,
  showOutput,
  stdout,
  watchSignals,
} from "../terminal.ts";
import { causeLines, headlineOf, RunDisplay, usageWords } from "./run.ts";

const EXITS: Record<RunSummary["ending"], number> = {
  done: 0,
  cap: 1,
  budget: 1,
  idle: 1,
  invalid: 2,
  "agent-failed": 2,
  error: 2,
  blocked: 3,
  "no-work": 4,
  waiting: 4,
  interrupted: 130,
};

function summaryLines(summary: RunSummary): Piece[][] {
  const { ending, finished, warnings, iterations, milliseconds } = summary;
  const wasDone =
    ending === "done" && !summary.queue && iterations + finished.length + warnings.length === 0;
  const subject = summary.task ?? (summary.queue ? "The queue" : "The plan");
  const used = usageWords(summary);
  const tally = `${plural(finished.length, "task")} finished in ${plural(iterations, "turn")} and ${formatDuration(milliseconds)}${used.length > 0 ? `, for ${listOf(used)}` : ""}.`;
  return [
    ...(wasDone ? [] : [[]]),
    [
      wasDone
        ? ["green", `${subject} is done already, so no agent was started.`]
        : headlineOf(summary, subject),
    ],
    ...finished.map(({ id, title }): Piece[] => [
      "  ",
      ["green", "✓"],
      ` ${clip(oneLine(id === title ? id : `${id}: ${title}`), stdout.width - 4)}`,
    ]),
    ...(wasDone
      ? [['It is taken at its word. "loopfile verify" runs the checks of done tasks.']]
      : []),
    ...causeLines(summary),
    ...(summary.task && ending === "done" && summary.verdict !== "done"
      ? [["The plan has more to do."]]
      : []),
    ...gateLines(summary),
    [["dim", wasDone ? tally : `${tally} "loopfile log" shows each turn.`]],
  ];
}

/** What shows a run as it goes, and ends it on Ctrl-C. */
export function watching(isQuiet: boolean, cap: number): RunOptions {
  const progress = new RunDisplay(isQuiet, cap);
  return {
    signal: watchSignals(),
    onEvent: (event) => progress.event(event),
    onActivity: (text, turn) => progress.activity(text, turn),
    ...(!isQuiet && { onOutput: showOutput }),
  };
}

export function resumeOf(name: string, { words }: Arguments): string {
  return `${programForPrompts() ?? "loopfile"} ${name} ${maskedCommand(words)}`.trimEnd();
}

/** Prints a run's summary, and gives its exit code. */
export function conclude(args: Arguments, summary: RunSummary): number {
  if (args.has("json")) stdout.json(summary);
  else stdout.lines(summaryLines(summary));
  return (summary.ending === "interrupted" && interruption.code) || EXITS[summary.ending];
}

export function proposalLines({ path, tasks, checks }: Proposal): Piece[][] {
  const commands = (all: readonly string[]): Piece[][] =>
    all.map((check) => [["dim", "    $ "], check.trim().replaceAll("\n", "\n      ")]);
  const unchecked = tasks.filter(({ isUnchecked }) => isUnchecked).length;
  return [
    [
      ["bold", `${path}: ${plural(tasks.length, "task")}`],
      unchecked > 0 ? ["yellow", `, ${unchecked} unchecked`] : "",
    ],
    ...tasks.flatMap(({ id, title, dependsOn, checks, isUnchecked }): Piece[][] => [
      [
        `  ${oneLine(id === title ? id : `${id}: ${title}`)}`,
        ["dim", dependsOn.length > 0 ? `  after ${oneLine(listOf(dependsOn))}` : ""],
        [
          "yellow",
          !isUnchecked ? "" : checks.length > 0 ? "  ! no checks that can fail" : "  ! no checks",
        ],
      ],
      ...commands(checks),
    ]),
    ...(checks.length > 0 ? [["  After every task:"], ...commands(checks)] : []),
  ];
}

/** What a person has to decide, where a queue waits at a gate. */
function gateLines({ queue, proposal, resume }: RunSummary): Piece[][] {
  if (queue?.verdict !== "blocked" && queue?.verdict !== "waiting") return [];
  const advice = [...queue.advice, ...(queue.verdict === "blocked" ? ["Then go on with:"] : [])];
  return [
    ...(proposal ? [[], ...proposalLines(proposal)] : []),
    [],
    ...advice.map((line) => [isCommand(line) ? line : stdout.wrap(line, "    ", 0)]),
    ...(queue.verdict === "blocked" ? [[`  ${resume}`]] : []),
    [],
  ];
}
