import { addToList } from "../base/lists.ts";
import { listOf, quote } from "../base/words.ts";
import { type Path, valueAt } from "./data.ts";

/** One keyword of a schema that a value does not meet. */
interface SchemaFailure {
  /** The JSON pointer to the value. */
  pointer: string;
  keyword: string;
  /** What the keyword asks for: the types, the missing key, the allowed values or the limit. */
  detail?: unknown;
}

/** A function that the build made from a published schema. */
export interface Validator {
  (value: unknown): boolean;
  errors?: SchemaFailure[] | null;
}

export interface Mismatch {
  path: Path;
  /** The key that the mapping at `path` lacks. */
  missing?: string;
  message: string;
}

const TYPES: Record<string, string> = {
  string: "text",
  number: "a number",
  integer: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "a mapping",
};

const PATTERNS: Record<string, string> = {
  "\\S": "text that is not blank",
  "^\\d+$": "a whole number",
};

/**
 * Says in words why a value fails its schema: once for each place, and only for the innermost ones.
 */
export function mismatches(isValid: Validator, value: unknown): Mismatch[] {
  if (isValid(value)) return [];
  const found: Mismatch[] = [];
  // The places whose failure a more exact one explains.
  const explained = new Set<string>();
  const byPointer = new Map<string, SchemaFailure[]>();
  for (const failure of isValid.errors ?? []) {
    const { pointer, keyword, detail } = failure;
    for (const above of pointersAbove(pointer)) explained.add(above);
    if (keyword === "required") {
      explained.add(pointer);
      const message = `The key ${quote(detail)} is missing. Add it.`;
      found.push({ path: pathOf(pointer, value), missing: String(detail), message });
    } else {
      addToList(byPointer, pointer, failure);
    }
  }
  for (const [pointer, failures] of byPointer) {
    if (!explained.has(pointer)) found.push(wrongValue(value, pathOf(pointer, value), failures));
  }
  return found;
}

function pointersAbove(pointer: string): string[] {
  return [...pointer.matchAll(/\//g)].map(({ index }) => pointer.slice(0, index));
}

function pathOf(pointer: string, root: unknown): Path {
  const path: (string | number)[] = [];
  for (const step of pointer.split("/").slice(1)) {
    const isInList = Array.isArray(valueAt(root, path));
    path.push(isInList ? Number(step) : step.replaceAll("~1", "/").replaceAll("~0", "~"));
  }
  return path;
}

function wrongValue(root: unknown, path: Path, failures: SchemaFailure[]): Mismatch {
  const value = valueAt(root, path);
  const shown = value === null ? "empty" : quote(value);
  const constant = failures.find(({ keyword }) => keyword === "const");
  const expected = new Set((constant ? [constant] : failures).flatMap(expectedBy));
  const message = `${subjectOf(path)} is ${shown}, but ${listOf([...expected], "or")} is expected.`;
  return { path, message };
}

function subjectOf(path: Path): string {
  const key = path.findLast((step) => typeof step === "string");
  if (key === undefined) return "This";
  return typeof path.at(-1) === "number" ? `An item of ${quote(key)}` : quote(key);
}

function expectedBy({ keyword, detail }: SchemaFailure): string[] {
  const details = Array.isArray(detail) ? detail : [detail];
  switch (keyword) {
    case "type":
      return details.flatMap((type) => TYPES[type] ?? []);
    case "enum":
      return details.map(quote);
    case "const":
      return [quote(detail)];
    case "minimum":
      return [`${detail} or more`];
    case "pattern":
      return [PATTERNS[String(detail)] ?? `text that matches ${detail}`];
    case "anyOf":
      return [];
    default:
      return ["a value that its schema allows"];
  }
}
