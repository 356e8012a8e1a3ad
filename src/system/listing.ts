import { createHash } from "node:crypto";

export const entryOf = (mode: string, id: string, path: string) => `H ${mode} ${id} 0\t${path}\0`;
export const modeIn = (entry: string) => entry.slice(2, 8);
export const idIn = (entry: string) => entry.slice(9, entry.indexOf("\t") - 2);
export const pathIn = (entry: string) => entry.slice(entry.indexOf("\t") + 1, -1);

/** A text with one character for each of its bytes, which sorts as git sorts. */
const byteTextOf = (path: string) => Buffer.from(path).toString("latin1");

/**
 * What `git ls-files -z -t --stage` prints, with changes laid over it. It is searched and hashed in place, because
 * splitting 20,000 entries would miss the limit for `--fresh`.
 */
export class Listing {
  readonly #bytes: Buffer;
  readonly #text: string;
  /** By path, the entry in place of the listed ones, or "" for none. */
  readonly changes = new Map<string, string>();

  constructor(bytes: Buffer = Buffer.alloc(0)) {
    this.#bytes = bytes;
    this.#text = bytes.toString("latin1");
  }

  #startAround(at: number): number {
    return this.#text.lastIndexOf("\0", at - 1) + 1;
  }

  #endAround(at: number): number {
    return this.#text.indexOf("\0", at) + 1;
  }

  #pathAround(at: number): string {
    return pathIn(this.#bytes.toString("utf8", this.#startAround(at), this.#endAround(at)));
  }

  /** Where the first entry stands whose path does not sort before a byte text. */
  #placeOf(key: string): number {
    let [low, high] = [0, this.#text.length];
    while (low < high) {
      const start = this.#startAround((low + high) >> 1);
      const end = this.#endAround(start);
      if (pathIn(this.#text.slice(start, end)) < key) low = end;
      else high = start;
    }
    return low;
  }

  /** The entry that git listed for a path, or "". A file with a conflict has several. */
  listed(path: string): string {
    const key = byteTextOf(path);
    return this.#bytes.toString("utf8", this.#placeOf(key), this.#placeOf(`${key}\0`));
  }

  /** The listed paths that start with a text. */
  pathsFrom(prefix: string): string[] {
    const key = byteTextOf(prefix);
    return entriesIn(this.#bytes.subarray(this.#placeOf(key), this.#placeOf(`${key}\u{100}`))).map(
      pathIn,
    );
  }

  /** The paths whose listed entries match. A NUL at the pattern's start stands for the start of an entry. */
  pathsMatching(pattern: RegExp): string[] {
    const isFirst = `\0${this.#text.slice(0, 2)}`.search(pattern) === 0;
    const places = [...this.#text.matchAll(pattern)].map(({ index }) => index + 1);
    return [...(isFirst ? [0] : []), ...places].map((at) => this.#pathAround(at));
  }

  #parts(without: readonly string[]): Buffer[] {
    const changes = new Map([...this.changes, ...without.map((path) => [path, ""] as const)]);
    const keyed = [...changes].map(([path, entry]) => ({ key: byteTextOf(path), entry }));
    const parts: Buffer[] = [];
    let from = 0;
    for (const { key, entry } of keyed.sort((a, b) => (a.key < b.key ? -1 : 1))) {
      parts.push(this.#bytes.subarray(from, this.#placeOf(key)), Buffer.from(entry));
      from = this.#placeOf(`${key}\0`);
    }
    return [...parts, this.#bytes.subarray(from)];
  }

  hash(without: readonly string[] = []): string {
    return this.#parts(without)
      .reduce((hash, part) => hash.update(part), createHash("sha256"))
      .digest("hex");
  }

  entries(without: readonly string[] = []): string[] {
    return entriesIn(Buffer.concat(this.#parts(without)));
  }
}

function entriesIn(bytes: Buffer): string[] {
  return bytes.toString().match(/[^\0]+\0/g) ?? [];
}
