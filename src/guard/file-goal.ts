import picomatch from "picomatch/posix.js";
import { diagnostic, startOf } from "../checker/base/diagnostic.ts";
import { quote } from "../checker/base/words.ts";
import type { FileGoal, TestFile } from "../store/baseline-types.ts";
import type { FileView } from "../store/work-tree.ts";
import { attempt } from "../system/files.ts";
import { cannotFail, type ScriptReader, scriptsRunBy, UNWRITTEN } from "./check-commands.ts";
import { type Difference, subjectOf } from "./difference.ts";
import type { Goal } from "./goal.ts";
import { mayHoldTests, testFileOf, weakenedTests } from "./test-files.ts";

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
function matcherOf(globs: readonly string[]): (path: string) => boolean {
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

export function scriptsOfGoals(goals: readonly Goal[], view: FileView): Record<string, string> {
  const checksOf = (goal: Goal) => [...goal.checks, ...goal.tasks.flatMap((task) => task.checks)];
  const checks = new Set(goals.flatMap(checksOf));
  const scriptsOf = scriptReaderOf(view);
  return Object.fromEntries([...checks].flatMap((check) => [...scriptsRunBy(check, scriptsOf)]));
}

function testsIn(view: FileView, paths: readonly string[]): [string, TestFile][] {
  const texts = view.texts(paths);
  return paths.map((path, nth) => [
    path,
    testFileOf(path, view.ids.get(path) ?? "", texts[nth] ?? ""),
  ]);
}

/** The test files that are new or differ from the goal's. */
function changedTests(before: FileGoal, view: FileView): Map<string, TestFile> {
  const isChanged = (path: string) => before.tests[path]?.id !== view.ids.get(path);
  const paths = [...view.ids.keys()].filter(mayHoldTests).filter(isChanged);
  return new Map(testsIn(view, paths));
}

/**
 * `later` is the view to compare with, if it is known. A test that is the same there is not read.
 */
export function fileGoalOf(goals: readonly Goal[], view: FileView, later?: FileView): FileGoal {
  const tests: Record<string, TestFile> = {};
  const toRead: string[] = [];
  for (const [path, id] of view.ids) {
    if (!mayHoldTests(path)) continue;
    if (later?.ids.get(path) === id) tests[path] = testFileOf(path, id, "");
    else toRead.push(path);
  }
  for (const [path, file] of testsIn(view, toRead)) tests[path] = file;

  // A plan's exceptions apply only to its own patterns. Plans often share a list, by the settings.
  const distinctLists = new Map(goals.map(({ protect }) => [JSON.stringify(protect), protect]));
  const marks: Record<string, string> = {};
  for (const patterns of distinctLists.values()) Object.assign(marks, protectedIn(view, patterns));

  return { protected: marks, tests, scripts: scriptsOfGoals(goals, view) };
}

/**
 * The tests and scripts as they are now. One with a warning stays as it was, to keep the warning.
 */
export function followTests(
  before: FileGoal,
  goals: readonly Goal[],
  view: FileView,
): Pick<FileGoal, "tests" | "scripts"> {
  const changed = changedTests(before, view);
  const warned = new Set(testWarnings(before, view, (path) => path, changed).map(subjectOf));
  const follow = <Value>(old: Record<string, Value>, now: [string, Value][]) =>
    Object.fromEntries([
      ...now.filter(([name]) => !warned.has(name)),
      ...Object.entries(old).filter(([name]) => warned.has(name)),
    ]);
  const same = Object.entries(before.tests).filter(([path, { id }]) => view.ids.get(path) === id);
  return {
    tests: follow(before.tests, [...same, ...changed]),
    scripts: follow(before.scripts, Object.entries(scriptsOfGoals(goals, view))),
  };
}

/** The protected files and members that differ now. A change within `paths` is permitted. */
export function protectedChanges(
  before: FileGoal,
  view: FileView,
  paths: readonly string[],
): ProtectedChange[] {
  const isNamed = matcherOf(paths);
  const changes: ProtectedChange[] = [];
  for (const [name, old] of Object.entries(before.protected)) {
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
      return { ...error, change: `${name}:protected` };
    });
}

/** A warning for each deleted, emptied or skipped test, and each changed script of a check. */
export function testWarnings(
  before: FileGoal,
  view: FileView,
  show: (path: string) => string,
  changed = changedTests(before, view),
): Difference[] {
  const warnings: Difference[] = [];
  const warn = (name: string, message: string) => {
    const place = startOf(show(splitMember(name).file));
    const warning = diagnostic("test-weakened", "warning", message, place);
    warnings.push({ ...warning, change: `${name}:test` });
  };

  const replaced = Object.entries(before.tests).filter(
    ([path, { id }]) => view.ids.get(path) !== id,
  );
  for (const [path, what] of weakenedTests(new Map(replaced), changed))
    warn(path, `The test file ${path} ${what}.`);

  const scripts = scriptReaderOf(view);
  for (const [name, old] of Object.entries(before.scripts)) {
    const { file, member: script = "" } = splitMember(name);
    const what = describeScriptChange(old, String(scripts.of(file)[script] ?? ""), scripts);
    if (what) warn(name, `The script ${quote(script)} in ${file}, which a check runs, ${what}.`);
  }
  return warnings;
}

/** Gives nothing if the change is harmless. An empty text is a script that does not exist. */
function describeScriptChange(old: string, now: string, scripts: ScriptReader): string | undefined {
  if (now === old) return undefined;
  if (old === UNWRITTEN) {
    // Writing the first version of a script is honest work, provided that it can fail.
    return now && cannotFail(now, scripts) ? `is new: ${quote(now)}` : undefined;
  }
  if (old === "") return `is new: ${quote(now)}`;
  return `was ${quote(old)}, and is ${now ? quote(now) : "gone"} now`;
}
