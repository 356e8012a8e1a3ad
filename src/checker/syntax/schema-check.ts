import { listOf, quote } from "../base/words.ts";
import { type Path, valueAt } from "./data.ts";

interface SchemaError {
  instancePath: string;
  keyword: string;
  params: {
    type?: string | string[];
    missingProperty?: string;
    limit?: number;
    allowedValue?: unknown;
    allowedValues?: unknown[];
  };
}

/** A function that the build made from a published schema. */
export interface Validator {
  (value: unknown): boolean;
  errors?: SchemaError[] | null;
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

/** Says in words why a value fails its schema: once for each place, and only for the innermost ones. */
export function mismatches(isValid: Validator, value: unknown): Mismatch[] {
  if (isValid(value)) return [];
  const errors = isValid.errors ?? [];
  const explained = new Set<string>();
  const byPointer = new Map<string, SchemaError[]>();
  const found: Mismatch[] = [];
  for (const error of errors) {
    const { instancePath: pointer, params } = error;
    for (let end = pointer.indexOf("/"); end >= 0; end = pointer.indexOf("/", end + 1))
      explained.add(pointer.slice(0, end));
    if (params.missingProperty) {
      explained.add(pointer);
      const message = `The key ${quote(params.missingProperty)} is missing. Add it.`;
      found.push({ path: pathOf(pointer, value), missing: params.missingProperty, message });
    } else if (!byPointer.get(pointer)?.push(error)) {
      byPointer.set(pointer, [error]);
    }
  }
  for (const [pointer, group] of byPointer) {
    if (explained.has(pointer)) continue;
    const path = pathOf(pointer, value);
    const key = path.findLast((step) => typeof step === "string");
    const subject =
      key === undefined
        ? "This"
        : typeof path.at(-1) === "number"
          ? `An item of ${quote(key)}`
          : quote(key);
    const actual = valueAt(value, path);
    found.push({
      path,
      message: `${subject} is ${actual === null ? "empty" : quote(actual)}, but ${expectation(group)} is expected.`,
    });
  }
  return found;
}

function pathOf(pointer: string, root: unknown): Path {
  const path: (string | number)[] = [];
  for (const step of pointer.split("/").slice(1)) {
    path.push(
      Array.isArray(valueAt(root, path))
        ? Number(step)
        : step.replaceAll("~1", "/").replaceAll("~0", "~"),
    );
  }
  return path;
}

function expectation(errors: SchemaError[]): string {
  const only = errors.find(({ keyword }) => keyword === "const");
  const expected = (only ? [only] : errors).flatMap(({ keyword, params }): string[] => {
    if (keyword === "type") return [params.type ?? []].flat().flatMap((type) => TYPES[type] ?? []);
    if (keyword === "enum") return params.allowedValues?.map(quote) ?? [];
    if (keyword === "const") return [quote(params.allowedValue)];
    if (keyword === "minimum") return [`${params.limit} or more`];
    if (keyword === "pattern") return ["text that is not blank"];
    return keyword === "anyOf" ? [] : ["a value that its schema allows"];
  });
  return listOf([...new Set(expected)], "or");
}
