import type { Fault, Span } from "./fault.ts";

/** Keys and list positions, from the top of a document down to one value. */
export type Path = readonly (string | number)[];
export type Mapping = Record<string, unknown>;
export type Scalar = string | number | boolean | null;

export interface Located {
  key?: Span;
  value: Span;
}

/**
 * A YAML or JSON document. Its data is ready at once; where a value stands is worked out on demand.
 */
export interface DataDocument {
  readonly value: unknown;
  /** Where the value stands or, when there is none, the nearest one above it. */
  locate(path: Path): Located;
  /** All of the value, with its key if it has one. */
  extent(path: Path): Span;
  /** A number as it is written, so that the ids `007` and `1.10` survive. */
  spelling(path: Path, value: number): string;
  /**
   * The keys of a mapping in the order they are written, which objects do not keep for keys that
   * are numbers.
   */
  keys(path: Path): string[];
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

/**
 * A string literal that YAML and JSON read alike, and in which nothing can break a line or drive a
 * terminal.
 */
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

/** Whether a value is absent, a text or a list of texts. */
export function isTextOrTexts(value: unknown): boolean {
  if (Array.isArray(value)) return value.every((item) => typeof item === "string");
  return value === undefined || value === null || typeof value === "string";
}
