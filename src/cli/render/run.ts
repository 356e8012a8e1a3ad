import { formatDuration } from "../../checker/base/time.ts";
import { clip, listOf, oneLine, plural, withoutColours } from "../../checker/base/words.ts";
import type { LoggedRun, LoggedTurn } from "../../loop/history/read.ts";
import type { RunEvent, Usage } from "../../loop/types.ts";
import { env } from "../../system/environment.ts";
import { type Piece, type Style, stderr, stdout } from "../terminal.ts";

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
  return [
    ...reasons.map((reason): Piece[] => [
      "  ",
      ["red", "!"],
      ` ${reason.endsWith("git apply") ? reason : stdout.wrap(reason, "    ")}`,
    ]),
    ...(reasons.some((reason) => reason.includes(" is blocked"))
      ? [['  Once the cause is gone, "loopfile reopen ID" frees a blocked task.']]
      : []),
    ...warnings.map((warning): Piece[] => [
      "  ",
      ["yellow", "warning:"],
      ` ${stdout.wrap(warning, "    ", 11)}`,
    ]),
  ];
}

export function usageWords({ tokens, cost }: Usage): string[] {
  const count = tokens && `${(tokens.input + tokens.output).toLocaleString("en")} tokens`;
  return [count ?? [], cost === undefined ? [] : `$${cost.toFixed(cost < 0.1 ? 4 : 2)}`].flat();
}

/** Shows a run's events as they come, and under them a line for each running turn, with what its agent is doing. */
export class RunDisplay {
  readonly #isQuiet: boolean;
  readonly #cap: number;
  /** By turn: its task, and what is shown of it. */
  readonly #running = new Map<number, { name: string; text: string }>();
  #shownLines = 0;
  #turns = 0;

  constructor(isQuiet: boolean, cap: number) {
    this.#cap = cap;
    this.#isQuiet = isQuiet;
  }

  event(event: RunEvent): void {
    if (event.type === "turn")
      this.#running.set(event.turn, { name: event.task ?? event.title, text: "" });
    if (event.type === "turn-end") this.#running.delete(event.turn);
    this.#draw([]);
    this.#print(event);
    this.#draw([...this.#running.values()]);
  }

  #print(event: RunEvent): void {
    const say = (style: Style, line: string) => stderr.line([style, stderr.wrap(line, "  ", 0)]);
    if (event.type === "outcome")
      say(
        event.outcome === "done" ? "green" : "red",
        `${event.outcome === "done" ? "✓" : "✗"} ${event.message}`,
      );
    if (event.type === "wait") this.#turns--;
    if (this.#isQuiet) return;
    if (event.type === "turn")
      say(
        "bold",
        `[${++this.#turns}/${this.#cap}] ${event.task ? `${oneLine(event.task)}: ` : ""}${event.title}`,
      );
    if (event.type === "note" || event.type === "wait") say("bold", event.message);
  }

  activity(text: string, turn: number): void {
    const running = this.#running.get(turn);
    if (running) running.text = oneLine(withoutColours(text.slice(0, 500)));
    this.#draw([...this.#running.values()]);
  }

  #draw(turns: readonly { name: string; text: string }[]): void {
    if (this.#isQuiet || !stderr.isTerminal || env("TERM") === "dumb") return;
    const lines = turns
      .flatMap(({ name, text }) =>
        turns.length > 1 ? oneLine(`${name}: ${text || "working"}`) : text || [],
      )
      .slice(0, (process.stderr.rows || 24) - 2);
    // A wide character takes two columns, and a line that wraps could not be replaced.
    const fitted = lines.map((line): Piece[] => [
      ["dim", `  ${clip(line, Math.floor((stderr.width - 4) / (/^[ -~]*$/.test(line) ? 1 : 2)))}`],
    ]);
    stderr.raw(
      (this.#shownLines > 0 ? `\u001b[${this.#shownLines}A\r\u001b[J` : "") + stderr.format(fitted),
    );
    this.#shownLines = lines.length;
  }
}

export function localTime(at: string): string {
  const time = new Date(at);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000)
    .toISOString()
    .slice(0, 19)
    .replace("T", " ");
}

export function turnLines(turn: LoggedTurn): Piece[][] {
  const { task, title, at, how, milliseconds, files, outcome, checks, message } = turn;
  const [style, mark] = MARKS[outcome ?? "waited"] ?? ["red", "✗"];
  const facts = [
    outcome ?? how ?? "not ended",
    milliseconds === null ? [] : formatDuration(milliseconds),
    checks ? (checks === "none" ? "no checks" : `checks ${checks}`) : [],
    usageWords(turn),
  ];
  const details = [
    facts.flat().join(", "),
    outcome === "done" ? "" : (message ?? ""),
    files.length > 0 ? `changed ${listOf(files, "and", 8)}` : "",
  ];
  return [
    [
      [style, mark],
      ["dim", ` ${turn.turn}  ${localTime(at).slice(11)}  `],
      [
        "bold",
        clip(oneLine(task && task !== title ? `${task}: ${title}` : title), stdout.width - 18),
      ],
    ],
    ...details.filter(Boolean).map((line) => [`    ${stdout.wrap(line, "    ")}`]),
  ];
}
