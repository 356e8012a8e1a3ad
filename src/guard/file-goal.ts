import picomatch from "picomatch/posix.js";
import { type Diagnostic, diagnostic, startOf } from "../checker/base/diagnostic.ts";
import { quote } from "../checker/base/words.ts";
import type { Plan } from "../checker/model/plan.ts";
import type { FileGoal } from "../store/baseline-types.ts";
import type { FileView } from "../store/work-tree.ts";
import { attempt } from "../system/files.ts";
import type { ScriptReader } from "./check-commands.ts";
import type { Difference } from "./difference.ts";
import type { Goal } from "./goal.ts";

export type { FileGoal };

/** A protected file, or member of a JSON file, that differs from the goal. */
export interface ProtectedChange {
  /** The file's path, or `FILE#MEMBER`. */
  name: string;
  file: string;
  /** Its mark now, or nothing if it was deleted. */
  mark: string | undefined;
  isPermitted: boolean;
}

/** A folder matches all that lies in it. Parentheses are literal, as in the folder `(auth)`. */
export function matcherOf(globs: readonly string[]): (path: string) => boolean {
  const tidy = globs
    .map((glob) =>
      glob
        .trim()
        .replace(/^\.?\/|\/$/g, "")
        .replace(/[()]/g, "\\$&"),
    )
    .filter(Boolean);
  const matches = picomatch(
    tidy.flatMap((glob) => (glob === "." ? "**" : [glob, `${glob}/**`])),
    { dot: true, nonegate: true },
  );
  return (path) => matches(path);
}

/** Running the tests rewrites these. */
const CACHES = ["**/__pycache__", "**/.pytest_cache", "**/node_modules"];

/** Splits a name such as `package.json#scripts`. Any other name is a whole file. */
function splitMember(name: string): { file: string; member: string | undefined } {
  const parts = /^(?<file>.*\.json)#(?<member>.+)$/s.exec(name)?.groups;
  return { file: parts?.file ?? name, member: parts?.member };
}

function jsonIn(view: FileView, file: string): Record<string, unknown> {
  if (!view.ids.has(file)) return {};
  return Object(attempt(() => JSON.parse(view.texts([file])[0] ?? "")));
}

/**
 * What has to stay the same about something protected: a file's content id, or a member's value
 * as JSON with sorted keys. Gives nothing if it does not exist.
 */
function markOf(name: string, view: FileView): string | undefined {
  const { file, member } = splitMember(name);
  if (member === undefined || view.ids.has(name)) return view.ids.get(name);
  const top = jsonIn(view, file);
  const [first = "", ...rest] = member.split(".");
  const value = top[member] ?? Object(top[first])[rest.join(".")];
  const sorted = (each: unknown) =>
    each?.constructor === Object ? Object.fromEntries(Object.entries(each).sort()) : each;
  return JSON.stringify(value, (_key, each) => sorted(each));
}

/** The mark of each file and member that the patterns protect. */
export function protectedIn(view: FileView, patterns: readonly string[]): Record<string, string> {
  const isException = (pattern: string) => pattern.startsWith("!");
  const exceptions = patterns.filter(isException).map((pattern) => pattern.slice(1));
  const isExcepted = matcherOf([...CACHES, ...exceptions]);
  const marks: Record<string, string> = {};
  for (const pattern of patterns.filter((each) => !isException(each))) {
    const { file: glob, member } = splitMember(pattern);
    const matches = matcherOf([glob]);
    const files = [...view.ids.keys()].filter((file) => matches(file) && !isExcepted(file));
    for (const file of files) {
      const name = member ? `${file}#${member}` : file;
      const mark = markOf(name, view);
      if (mark !== undefined) marks[name] = mark;
    }
  }
  return marks;
}

/** A warning for each pattern that protects nothing, as after a typing error. */
export function patternsForNothing(
  plans: readonly { plan: Plan }[],
  files: () => FileView,
): Diagnostic[] {
  const owners = new Map(plans.flatMap(({ plan }) => plan.protect.map((each) => [each, plan])));
  return [...owners].flatMap(([pattern, { path }]) => {
    if (pattern.startsWith("!") || Object.keys(protectedIn(files(), [pattern])).length > 0)
      return [];
    const message = `The pattern ${quote(pattern)} of "protect" matches no file, so it protects nothing.`;
    return diagnostic("protects-nothing", "warning", message, startOf(path));
  });
}

export function scriptReaderOf(view: FileView): ScriptReader {
  const cache = new Map<string, Record<string, unknown>>();
  return {
    files: () => [...view.ids.keys()].filter((path) => /(?:^|\/)package\.json$/.test(path)),
    of(file) {
      const scripts = cache.get(file) ?? Object(jsonIn(view, file).scripts);
      cache.set(file, scripts);
      return scripts;
    },
  };
}

/** The marks of all that some goals protect. */
export function protectedBy(goals: readonly Goal[], view: FileView): Record<string, string> {
  // A plan's exceptions apply only to its own patterns. Plans often share a list, by the settings.
  const distinctLists = new Map(goals.map(({ protect }) => [JSON.stringify(protect), protect]));
  const marks: Record<string, string> = {};
  for (const patterns of distinctLists.values()) Object.assign(marks, protectedIn(view, patterns));
  return marks;
}

/** The protected files and members that differ now. A change within `paths` is permitted. */
export function protectedChanges(
  before: FileGoal["protected"],
  view: FileView,
  paths: readonly string[],
): ProtectedChange[] {
  const isNamed = matcherOf(paths);
  const changes: ProtectedChange[] = [];
  for (const [name, old] of Object.entries(before)) {
    const mark = markOf(name, view);
    if (mark === old) continue;
    const { file } = splitMember(name);
    changes.push({ name, file, mark, isPermitted: isNamed(file) || paths.includes(file) });
  }
  return changes;
}

/** An error for each change that is not permitted. `show` gives a path as the caller sees it. */
export function protectionFaults(
  changes: readonly ProtectedChange[],
  show: (path: string) => string,
): Difference[] {
  return changes
    .filter(({ isPermitted }) => !isPermitted)
    .map(({ name, file, mark }) => {
      const message = `${name} is protected, and was ${mark === undefined ? "deleted" : "changed"}.`;
      const error = diagnostic("weakened", "error", message, startOf(show(file)));
      return { ...error, change: `${name}:protected`, about: mark ?? "" };
    });
}
