import type { Fault, Span } from "./fault.ts";
import type { Edit } from "./source.ts";

/** Keys and list positions, from the top of a document down to one value. */
export type Path = readonly (string | number)[];
export type Mapping = Record<string, unknown>;
export type Scalar = string | number | boolean | null;

export interface Located {
  key?: Span;
  value: Span;
}

/** A YAML or JSON document. Its data is ready at once; where a value stands is worked out on demand. */
export interface DataDocument {
  readonly value: unknown;
  /** Where the value stands or, when there is none, the nearest one above it. */
  locate(path: Path): Located;
  /** All of the value, with its key if it has one. */
  extent(path: Path): Span;
  /** A number as it is written, so that the ids `007` and `1.10` survive. */
  spelling(path: Path, value: number): string;
  /** Edits that give keys of the mapping at `path` new values; `undefined` removes a key. */
  update(path: Path, values: Readonly<Record<string, Scalar | undefined>>): Edit[];
  /** Edits that make a key of the mapping at `path` hold a list. */
  setList(path: Path, key: string, items: readonly Scalar[]): Edit[];
}

/** A document whose lists of tasks can be walked and added to. */
export interface ListDocument extends DataDocument {
  /** The keys of a mapping in the order they are written, which objects do not keep for keys that are numbers. */
  keys(path: Path): string[];
  /** Edits that add an item to the list at `path`, or with a key, an entry to the mapping there. */
  append(path: Path, value: unknown, key?: string): Edit[];
  /** Edits that put an item before the one at `path`. */
  insert(path: Path, value: unknown): Edit[];
}

export interface Parsed<Document = DataDocument> {
  /** Absent when the text is broken. */
  document?: Document;
  faults: Fault[];
}

export function isMapping(value: unknown): value is Mapping {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function valueAt(value: unknown, path: Path): unknown {
  return path.reduce((above, key) => (above as Mapping | null | undefined)?.[key], value);
}

/** A string literal that YAML and JSON read alike, and in which nothing can break a line or drive a terminal. */
export function stringLiteral(text: string): string {
  return escapeInvisible(JSON.stringify(text));
}

/** Escapes, in JSON text, what `JSON.stringify` leaves raw although it is not visible. */
export function escapeInvisible(json: string): string {
  return json.replace(
    /[\u007f-\u009f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
