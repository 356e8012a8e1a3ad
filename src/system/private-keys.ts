// A private key is the one secret that spans lines, so finding its body takes a memory of the lines before.

const BEGIN = /-----BEGIN [A-Z ]{0,40}PRIVATE KEY(?: BLOCK)?-----/;
const END = /-----END [A-Z ]{0,40}PRIVATE KEY(?: BLOCK)?-----/;
/** From a key's first mark to its last, or else to the end of the line. */
export const KEY_IN_ONE_LINE: RegExp = new RegExp(`${BEGIN.source}.*?(?:${END.source}|$)`, "gm");

/** The longest keys in use have about half as many lines. */
const MOST_LINES = 400;
/** What stands around a line of a key in source code or in JSON. */
const WRAPPING = /^["'`]+|(?:\\[rn]|[\s"'`,;+)])+$/g;
const HEADER = /\b(?:Proc-Type|DEK-Info|Version|Comment): /;

/** A log or a diff puts its own text in front of a key's line, so only the last word is looked at. */
function lastWordOf(line: string): string {
  const words = line
    .replace(/(?<=["'`])[\s,;+)]{1,20}$/, "")
    .trim()
    .split(/\s/);
  return (words.at(-1) ?? "").slice(-200).replace(WRAPPING, "");
}

/** Paths and names have runs of small letters. Forty random characters have many changes of case. */
function isBody(line: string): boolean {
  const runs = line.match(/[A-Za-z\d+/]{40,}/g) ?? [];
  return runs.some((run) => run.replace(/[a-z]{3,}/g, "").length > 0.5 * run.length);
}

/** Removes the lines of a private key that follow its first. That one stays, to be masked. */
export class PrivateKeyFilter {
  /** How many more lines may belong to a key whose end has not been seen. */
  #linesLeft = 0;
  #wasLastLineFull = false;
  #hasBody = false;

  /** Takes whole lines. */
  filter(lines: string): string {
    if (this.#linesLeft === 0 && !BEGIN.test(lines)) return lines;
    return lines
      .split(/(?<=\n)/)
      .map((line) => this.#filterLine(line))
      .join("");
  }

  #filterLine(line: string): string {
    const kept = this.#linesLeft > 0 ? this.#withoutKey(line) : line;
    const lastKey = kept.match(KEY_IN_ONE_LINE)?.at(-1);
    if (lastKey !== undefined && !END.test(lastKey)) {
      this.#linesLeft = MOST_LINES;
      this.#wasLastLineFull = false;
      this.#hasBody = false;
    }
    return kept;
  }

  /** Other text stays: a first line may be only a quotation, and other output may come in between. */
  #withoutKey(line: string): string {
    const end = END.exec(line);
    if (end) {
      this.#linesLeft = 0;
      const rest = line.slice(end.index + end[0].length);
      return rest.trim() === "" ? "" : rest;
    }
    this.#linesLeft--;
    const isFullLine = isBody(line);
    const isShortEnd =
      this.#wasLastLineFull && /^[^\s.]*[A-Za-z\d+/]{2}[A-Za-z\d+/=]{2}$/.test(lastWordOf(line));
    const isHead = !this.#hasBody && (HEADER.test(line) || line.trim() === "");
    this.#wasLastLineFull = isFullLine;
    this.#hasBody ||= !isHead;
    return isFullLine || isShortEnd || isHead ? "" : line;
  }
}
