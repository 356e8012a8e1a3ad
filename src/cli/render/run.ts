import { formatDuration } from "../../checker/base/time.ts";
import { clip, listOf, oneLine, plural } from "../../checker/base/words.ts";
import type { LoggedRun, LoggedTurn } from "../../loop/history/read.ts";
import type { Usage } from "../../loop/types.ts";
import { type Piece, type Style, stdout } from "../terminal.ts";
import { idAndTitle } from "./task.ts";

const HEADLINES: Readonly<Record<string, string>> = {
  cap: "Stopped at the cap on iterations, with work left.",
  budget: "Stopped at a budget, with work left.",
  idle: "Stopped after turns that changed nothing, with work left.",
  "no-work": "Stopped: no task turned up.",
  invalid: "Stopped: the plan is invalid or was weakened.",
  "agent-failed": "Stopped: the agent cannot run.",
  blocked: "Stopped: a person is needed.",
  waiting: "Stopped waiting: other workers hold what is left.",
  interrupted: "Interrupted. Run it again to resume.",
  error: "Stopped by an error.",
  killed: "The run was killed.",
  stopped: 'The loop was stopped with "loop stop".',
  replaced: "Another loop took its place.",
  running: "It is still running.",
  armed: "The loop is still armed.",
};
const MARKS: Readonly<Record<string, readonly [Style, string]>> = {
  done: ["green", "✓"],
  waited: ["yellow", "…"],
  cancelled: ["yellow", "–"],
};

export function headlineOf(
  { ending, warnings }: Pick<LoggedRun, "ending" | "warnings">,
  subject = "The plan",
): readonly [Style, string] {
  if (ending !== "done")
    return [
      ending === "running" || ending === "armed" ? "bold" : "red",
      HEADLINES[ending] ?? ending,
    ];
  return warnings.length > 0
    ? ["yellow", `${subject} is done, with ${plural(warnings.length, "warning")}.`]
    : ["green", `${subject} is done.`];
}

export function causeLines({
  reasons,
  warnings,
}: Pick<LoggedRun, "reasons" | "warnings">): Piece[][] {
  // A line that ends in a command to copy must stay one line.
  const wrap = (text: string, used: number) =>
    /To get (?:it|them) back: /.test(text) ? text : stdout.wrap(text, "    ", used);
  const lines: Piece[][] = reasons.map((reason) => [
    "  ",
    ["red", "!"],
    ` ${wrap(reason, "  ! ".length)}`,
  ]);
  if (reasons.some((reason) => reason.includes(" is blocked")))
    lines.push(['  Once the cause is gone, "loopfile reopen ID" frees a blocked task.']);
  for (const warning of warnings) {
    const wrapped = wrap(warning, "  warning: ".length);
    lines.push(["  ", ["yellow", "warning:"], ` ${wrapped}`]);
  }
  return lines;
}

export function usageWords({ tokens, cost }: Usage): string[] {
  const words: string[] = [];
  if (tokens) words.push(`${(tokens.input + tokens.output).toLocaleString("en")} tokens`);
  if (cost !== undefined) words.push(`$${cost.toFixed(cost < 0.1 ? 4 : 2)}`);
  return words;
}

/** Such as `2026-01-29 10:00:00`, in this machine's zone. */
export function localTime(at: string): string {
  const time = new Date(at);
  const shifted = new Date(time.getTime() - time.getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, "2026-01-29T10:00:00".length).replace("T", " ");
}

function factsOf(turn: LoggedTurn): string {
  const { outcome, how, milliseconds, checks } = turn;
  const facts = [outcome ?? how ?? "not ended"];
  if (milliseconds !== null) facts.push(formatDuration(milliseconds));
  if (checks) facts.push(checks === "none" ? "no checks" : `checks ${checks}`);
  return [...facts, ...usageWords(turn)].join(", ");
}

export function turnLines(turn: LoggedTurn): Piece[][] {
  const { task, title, at, files, outcome, message } = turn;
  const mark: Piece = MARKS[outcome ?? "waited"] ?? ["red", "✗"];
  const timeOfDay = localTime(at).slice("2026-01-29 ".length);
  const name = task ? idAndTitle({ id: task, title }) : title;

  const details = [factsOf(turn)];
  if (message && outcome !== "done") details.push(message);
  if (files.length > 0) details.push(`changed ${listOf(files, "and", 8)}`);
  return [
    [
      mark,
      ["dim", ` ${turn.turn}  ${timeOfDay}  `],
      ["bold", clip(oneLine(name), stdout.width - 18)],
    ],
    ...details.map((line) => [`    ${stdout.wrap(line, "    ")}`]),
  ];
}
