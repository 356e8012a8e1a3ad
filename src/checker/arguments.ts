// JavaScript lets arguments of any type through, so the library's functions check theirs by name.
import { usage } from "./base/errors.ts";
import { didYouMean, nearest } from "./base/suggest.ts";
import { quote } from "./base/words.ts";
import { isMapping, type Mapping } from "./syntax/data.ts";

export interface ArgumentKind {
  /** In words, for the message. */
  expected: string;
  fits(value: unknown): boolean;
  /** Null usually stands for absent, as data from JSON often has it. With this, it is refused. */
  refusesNull?: boolean;
  /** For an object: whether its members are checked too. */
  hasMembers?: boolean;
  /** For an object: a key that looks like one of these, and is none, is refused as misspelt. */
  knownKeys?: readonly string[];
}

/**
 * By the name of a parameter or a key, which means the same in every function. An entry such as
 * `task.paths` makes an exception for the key of one parameter.
 */
export type ArgumentKinds = Readonly<Record<string, ArgumentKind>>;

export const TEXT: ArgumentKind = {
  expected: "a string",
  fits: (value) => typeof value === "string",
};
export const TEXTS: ArgumentKind = {
  expected: "an array of strings",
  fits: (value) => Array.isArray(value) && value.every(TEXT.fits),
};
export const SWITCH: ArgumentKind = {
  expected: "true or false",
  fits: (value) => typeof value === "boolean",
};
export const OBJECT: ArgumentKind = { expected: "an object", fits: isMapping, hasMembers: true };

/** Not `instanceof`, which would refuse a date from another realm. */
function isValidDate(value: unknown): boolean {
  const date = value as Date;
  return typeof date.getTime === "function" && !Number.isNaN(date.getTime());
}

/** The arguments of the functions that take a plan's text. */
export const CHECKER_ARGUMENTS: ArgumentKinds = {
  content: {
    expected: "a plan's text or bytes",
    fits: (value) => TEXT.fits(value) || ArrayBuffer.isView(value),
  },
  options: { ...OBJECT, refusesNull: true },
  path: TEXT,
  format: TEXT,
  tag: TEXT,
  worker: TEXT,
  now: { expected: "a valid Date", fits: isValidDate },
  strict: SWITCH,
};

function describe(value: unknown): string {
  if (value === undefined) return "missing";
  if (Array.isArray(value)) {
    const culprit = value.find((item) => !TEXT.fits(item)) ?? value[0] ?? "nothing";
    return `an array that holds ${quote(culprit)}`;
  }
  if (value instanceof Date) return String(value);
  if (typeof value === "function") return "a function";
  return isMapping(value) ? "an object" : quote(value);
}

function kindOf(name: string, kinds: ArgumentKinds): ArgumentKind | undefined {
  if (Object.hasOwn(kinds, name)) return kinds[name];
  const key = name.slice(name.indexOf(".") + 1);
  return Object.hasOwn(kinds, key) ? kinds[key] : undefined;
}

function checkRequired(name: string, value: unknown, kinds: ArgumentKinds): void {
  const kind = kindOf(name, kinds);
  if (!kind) return;
  if (value === undefined || value === null || !kind.fits(value))
    throw usage(
      `The argument ${quote(name)} is ${describe(value)}, but ${kind.expected} is expected.`,
    );
  if (!kind.hasMembers) return;
  for (const [key, member] of Object.entries(value)) {
    if (kind.knownKeys) refuseMisspeltKey(name, key, value, kind.knownKeys);
    if (member !== undefined && member !== null) checkRequired(`${name}.${key}`, member, kinds);
  }
}

function refuseMisspeltKey(name: string, key: string, object: object, known: readonly string[]) {
  if (known.includes(key)) return;
  const meant = nearest(key, known);
  if (meant && !Object.hasOwn(object, meant))
    throw usage(`The argument ${quote(`${name}.${key}`)} is unknown.${didYouMean(meant)}`);
}

/** Refuses arguments of the wrong type. Names that `kinds` lacks pass. */
export function checkArguments(
  required: Mapping,
  optional: Mapping,
  kinds: ArgumentKinds = CHECKER_ARGUMENTS,
): void {
  for (const [name, value] of Object.entries(optional)) {
    const isAbsent = value === undefined || (value === null && !kindOf(name, kinds)?.refusesNull);
    if (!isAbsent) checkRequired(name, value, kinds);
  }
  for (const [name, value] of Object.entries(required)) checkRequired(name, value, kinds);
}

/** Options without the keys that are null. */
export function withoutNulls<Given extends object>(options: Given): Given {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== null)) as Given;
}
