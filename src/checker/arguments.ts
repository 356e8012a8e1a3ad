import { usage } from "./base/errors.ts";
import { didYouMean, nearest } from "./base/suggest.ts";
import { quote } from "./base/words.ts";
import { ALL_KEYS } from "./formats/common/set-field.ts";
import { isMapping, type Mapping } from "./syntax/data.ts";

type Kind = readonly [expected: string, fits: (value: unknown) => boolean];

const isText = (value: unknown) => typeof value === "string";
const isTexts = (value: unknown) => Array.isArray(value) && value.every(isText);
const TEXT: Kind = ["a string", isText];
const TEXTS: Kind = ["an array of strings", isTexts];
const FLAG: Kind = ["true or false", (value) => typeof value === "boolean"];
const AMOUNT: Kind = ["a number from 0", (value) => typeof value === "number" && value >= 0];
const FUNCTION: Kind = ["a function", (value) => typeof value === "function"];
const OBJECT: Kind = ["an object", isMapping];

const named = (kind: Kind, names: string) => names.split(" ").map((name) => [name, kind] as const);

/** By the name of a parameter or a key. A name means the same in every function. */
const KINDS = new Map<string, Kind>([
  ...named(
    TEXT,
    "id path cwd format tag worker remote title description assignee reason note base before replaces from to",
  ),
  ...named(TEXT, "state event token manifest feedback deliverable agent setup subject onEnd"),
  ...named(TEXTS, "dependsOn checks accept command"),
  ...named(
    FLAG,
    "verified fresh strict force reopen verify nonStop commit setAside unordered push noDefaults",
  ),
  ...named(
    AMOUNT,
    "lease timeout idleTimeout checkTimeout maxWait backoff retryFor maxTime interval",
  ),
  ...named(AMOUNT, "maxIterations maxCost maxTokens jobs"),
  ...named(FUNCTION, "onProgress onEvent onOutput onActivity"),
  ...named(OBJECT, "options changes task"),
  ["options.task", TEXT],
  ["task.paths", TEXTS],
  ["changes.paths", TEXTS],
  ["paths", ["a string or an array of strings", (value) => isText(value) || isTexts(value)]],
  ["priority", ["a string or a number", (value) => isText(value) || Number.isFinite(value)]],
  [
    "lists",
    [
      '"replace", "append" or "remove"',
      (value) => ["replace", "append", "remove"].includes(value as string),
    ],
  ],
  ["content", ["a plan's text or bytes", (value) => isText(value) || ArrayBuffer.isView(value)]],
  [
    "now",
    [
      "a valid Date",
      (value) =>
        typeof (value as Date).getTime === "function" && !Number.isNaN((value as Date).getTime()),
    ],
  ],
  [
    "signal",
    ["an AbortSignal", (value) => typeof (value as AbortSignal).throwIfAborted === "function"],
  ],
]);

const FIELDS = ["id", ...ALL_KEYS];

function check(name: string, value: unknown, isRequired: boolean): void {
  const kind = KINDS.get(name) ?? KINDS.get(name.slice(name.indexOf(".") + 1));
  // Null stands for absent, as data from JSON often has it, except where that would be read as a name.
  const isAbsent =
    value === undefined || (value === null && !["path", "state", "options"].includes(name));
  if (!kind || (isAbsent && !isRequired)) return;
  if (value === undefined || value === null || !kind[1](value))
    throw usage(
      `The argument ${quote(name)} is ${value === undefined ? "missing" : shown(value)}, but ${kind[0]} is expected.`,
    );
  if (kind !== OBJECT) return;
  for (const [key, member] of Object.entries(value)) {
    // A misspelt "checks" would make a task that is done on the agent's word.
    const meant = name === "options" || FIELDS.includes(key) ? undefined : nearest(key, FIELDS);
    if (meant && !Object.hasOwn(value, meant))
      throw usage(`The argument ${quote(`${name}.${key}`)} is unknown.${didYouMean(meant)}`);
    check(`${name}.${key}`, member, false);
  }
}

function shown(value: unknown): string {
  if (Array.isArray(value))
    return `an array that holds ${quote(value.find((item) => !isText(item)) ?? value[0] ?? "nothing")}`;
  if (value instanceof Date) return String(value);
  return typeof value === "function" ? "a function" : isMapping(value) ? "an object" : quote(value);
}

/** Refuses arguments of the wrong type, which JavaScript lets through, by name. Other keys pass. */
export function checkArguments(required: Mapping, optional: Mapping): void {
  for (const [name, value] of Object.entries(optional)) check(name, value, false);
  for (const [name, value] of Object.entries(required)) check(name, value, true);
}

/** Options without the keys that are null. */
export function withoutNulls<Given extends object>(options: Given): Given {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== null)) as Given;
}
