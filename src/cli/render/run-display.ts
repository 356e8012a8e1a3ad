import { clip, oneLine, withoutColours } from "../../checker/base/words.ts";
import type { RunEvent } from "../../loop/types.ts";
import { env } from "../../system/environment.ts";
import { type Piece, type Style, stderr } from "../terminal.ts";

interface RunningTurn {
  name: string;
  /** What its agent is doing. */
  activity: string;
}

function say(style: Style, line: string): void {
  stderr.line([style, stderr.wrap(line, "  ", 0)]);
}

/** A line that wraps could not be replaced. Any character beyond ASCII may take two columns. */
function withinOneRow(line: string): string {
  const isAscii = /^[ -~]*$/.test(line);
  const columns = stderr.width - 4;
  return clip(line, isAscii ? columns : Math.floor(columns / 2));
}

/** Moves the cursor up, and clears the screen from there. */
function eraseLines(count: number): string {
  return count > 0 ? `\u001b[${count}A\r\u001b[J` : "";
}

/** Shows a run's events as they come, and under them a line for each running turn, with what its agent is doing. */
export class RunDisplay {
  readonly #isQuiet: boolean;
  /** Without one, that of the first turn. */
  #cap: number | undefined;
  /** By the turn's number. */
  readonly #running = new Map<number, RunningTurn>();
  #shownLines = 0;
  /** Those that count towards the cap. */
  #turns = 0;
  #hasSeenTurn = false;

  constructor(isQuiet: boolean, cap: number | undefined) {
    this.#cap = cap;
    this.#isQuiet = isQuiet;
  }

  event(event: RunEvent): void {
    if (event.type === "turn") {
      // Each call of `step` sees only one turn of its loop.
      this.#turns = this.#hasSeenTurn ? this.#turns + 1 : event.turn;
      this.#hasSeenTurn = true;
      this.#cap ??= event.cap;
      this.#running.set(event.turn, { name: event.task ?? event.title, activity: "" });
    }
    if (event.type === "turn-end") this.#running.delete(event.turn);
    // A turn that met a limit is taken again.
    if (event.type === "wait") this.#turns--;
    this.#replaceActivityLines([]);
    this.#print(event);
    this.#replaceActivityLines(this.#activityLines());
  }

  activity(text: string, turn: number): void {
    const running = this.#running.get(turn);
    if (running) running.activity = oneLine(withoutColours(text.slice(0, 500)));
    this.#replaceActivityLines(this.#activityLines());
  }

  #print(event: RunEvent): void {
    if (event.type === "outcome") {
      if (event.outcome === "done") say("green", `✓ ${event.message}`);
      else say("red", `✗ ${event.message}`);
    }
    if (this.#isQuiet) return;
    if (event.type === "turn") {
      const name = event.task ? `${oneLine(event.task)}: ${event.title}` : event.title;
      say("bold", `[${this.#turns}/${this.#cap}] ${name}`);
    }
    if (event.type === "note" || event.type === "wait") say("bold", event.message);
  }

  /** A turn that runs alone was named on the line above, so only several need their names. */
  #activityLines(): string[] {
    const turns = [...this.#running.values()];
    if (turns.length > 1)
      return turns.map(({ name, activity }) => oneLine(`${name}: ${activity || "working"}`));
    return turns.map(({ activity }) => activity).filter((activity) => activity !== "");
  }

  #replaceActivityLines(lines: readonly string[]): void {
    if (this.#isQuiet || !stderr.isTerminal || env("TERM") === "dumb") return;
    const rows = process.stderr.rows || 24;
    const shown = lines
      .slice(0, rows - 2)
      .map((line): Piece[] => [["dim", `  ${withinOneRow(line)}`]]);
    stderr.raw(eraseLines(this.#shownLines) + stderr.format(shown));
    this.#shownLines = shown.length;
  }
}
