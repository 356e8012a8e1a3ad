// A private key is the one secret that spans lines, so finding its body takes a memory of the lines before.

const BEGIN = /-----BEGIN [A-Z ]{0,40}PRIVATE KEY(?: BLOCK)?-----/;
const END = /-----END [A-Z ]{0,40}PRIVATE KEY(?: BLOCK)?-----/;
/** From a key's first mark to its last, or else to the end of the line. */
export const KEY_IN_ONE_LINE: RegExp = new RegExp(`${BEGIN.source}.*?(?:${END.source}|$)`, "gm");

/** The longest keys in use have about half as many lines. */
const MOST_LINES = 400;
/** A line of the body, wherever it stands in a line: a log or a diff puts its own text in front. */
const LONG_BASE64 = /(?=[a-z\d+/]{0,39}[A-Z])[A-Za-z\d+/]{40}/;
/** What else a key holds: blank lines, the headers of an encrypted one, and a short last line. */
const ONE_WORD_OR_HEADER = /^\s*(?:\S*|(?:Proc-Type|DEK-Info|Version|Comment): .*)\s*$/;

/** Removes the lines of a private key that follow its first. That one stays, to be masked. */
export class PrivateKeyFilter {
  /** How many more lines may belong to a key whose end has not been seen. */
  #linesLeft = 0;
  #wasLastLineKey = false;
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
      this.#wasLastLineKey = true;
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
    const isBody = LONG_BASE64.test(line);
    const followsBody = this.#wasLastLineKey && this.#hasBody;
    const lastWord = line.trim().split(/\s/).at(-1) ?? "";
    const isShortEnd = followsBody && /[\d+/=]|[a-z][A-Z]/.test(lastWord) && isBase64(lastWord);
    this.#hasBody = isBody;
    this.#wasLastLineKey =
      isBody || isShortEnd || (this.#wasLastLineKey && ONE_WORD_OR_HEADER.test(line));
    return this.#wasLastLineKey ? "" : line;
  }
}

function isBase64(word: string): boolean {
  return /[A-Za-z\d+/]{2}[A-Za-z\d+/=]{2}["',\\n]*$/.test(word);
}
