import { withoutColours } from "../checker/base/words.ts";
import { PrivateKeyFilter } from "./private-keys.ts";
import { maskWithinLines } from "./secrets.ts";

// A program's output arrives in chunks that may end anywhere. What comes out here does not depend on where.

/** A line that is longer than this is passed on in parts. */
const LONGEST_LINE = 64_000;
/** How far around a cut in such a line a secret is looked for. */
const REACH = 8000;
const STEP = 500;

/** Where to cut a long line, so that no secret lies across the cut. */
function safeCutIn(line: string): number {
  const from = LONGEST_LINE - 2 * REACH;
  const masked = (start: number, end: number) =>
    maskWithinLines(withoutColours(line.slice(start, end)));
  const whole = masked(from, LONGEST_LINE);
  for (let cut = LONGEST_LINE - REACH; cut > from; cut -= STEP)
    if (masked(from, cut) + masked(cut, LONGEST_LINE) === whole) return cut;
  return LONGEST_LINE - REACH;
}

/** Gathers chunks into whole lines. */
export class WholeLines {
  #unsent = "";
  readonly #take: (lines: string) => void;
  readonly #cutsLongLines: boolean;

  constructor(take: (lines: string) => void, { cutsLongLines = true } = {}) {
    this.#take = take;
    this.#cutsLongLines = cutsLongLines;
  }

  add(chunk: string): void {
    if (this.#cutsLongLines) this.#addCutting(chunk);
    else this.#addWhole(chunk);
  }

  /** How much of an unfinished line is held. */
  get heldLength(): number {
    return this.#unsent.length;
  }

  /** Passes on an unfinished line too. */
  end(): void {
    const unsent = this.#unsent;
    this.#unsent = "";
    if (unsent) this.#take(`${unsent}\n`);
  }

  #addCutting(chunk: string): void {
    let rest = chunk;
    while (rest !== "") {
      const room = LONGEST_LINE - this.#unsent.length;
      this.#addWhole(rest.slice(0, room));
      rest = rest.slice(room);
      if (this.#unsent.length < LONGEST_LINE) continue;
      const cut = safeCutIn(this.#unsent);
      this.#take(this.#unsent.slice(0, cut));
      this.#unsent = this.#unsent.slice(cut);
    }
  }

  #addWhole(chunk: string): void {
    const wholeLength = chunk.lastIndexOf("\n") + 1;
    if (wholeLength > 0) {
      this.#take(this.#unsent + chunk.slice(0, wholeLength));
      this.#unsent = "";
    }
    this.#unsent += chunk.slice(wholeLength);
  }
}

/** Gives one stream of output line by line, without colours and with secrets masked. */
export class MaskedOutput extends WholeLines {
  constructor(take: (lines: string) => void) {
    const keys = new PrivateKeyFilter();
    super((lines) => {
      const masked = maskWithinLines(keys.filter(withoutColours(lines)));
      if (masked) take(masked);
    });
  }
}
