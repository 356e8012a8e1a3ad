import picomatch from "picomatch/posix.js";
import { diagnostic, startOf } from "../checker/base/diagnostic.ts";
import { quote } from "../checker/base/words.ts";
import type { FileView } from "../store/work-tree.ts";
import { cannotFail, type ScriptReader, scriptsRunBy, UNWRITTEN } from "./check-commands.ts";
import { type Difference, type Goal, subjectOf } from "./goal.ts";
import { mayHoldTests, type TestFile, testFileOf, weakenedTests } from "./test-files.ts";

/** How the files that judge the work stood at the start. */
export type FileGoal = {
  /** By path, each protected file's id; by `FILE#MEMBER`, each protected member's value. */
  protected: Record<string, string>;
  tests: Record<string, TestFile>;
  scripts: Record<string, string>;
};

/** A folder's name matches all that lies in it. Brackets are text, as in a route's folder `(auth)`. */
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

function splitMember(name: string): [file: string, member: string | undefined] {
  const [, file = name, member] = /^(.*\.json)#(.+)$/s.exec(name) ?? [];
  return [file, member];
}

function jsonIn(view: FileView, file: string): Record<string, unknown> {
  try {
    return view.ids.has(file) ? Object(JSON.parse(view.texts([file])[0] ?? "")) : {};
  } catch {
    return {};
  }
}

/** What has to stay the same about a protected file or member. Of a member, order and spacing do not count. */
function markOf(name: string, view: FileView): string | undefined {
  const [file, member] = view.ids.has(name) ? [name] : splitMember(name);
  if (member === undefined) return view.ids.get(file);
  const top = jsonIn(view, file);
  const [first = "", ...rest] = member.split(".");
  const value = top[member] ?? Object(top[first])[rest.join(".")];
  const sorted = (each: unknown) =>
    each?.constructor === Object ? Object.fromEntries(Object.entries(each).sort()) : each;
  return JSON.stringify(value, (_key, each) => sorted(each));
}

export function protectedIn(view: FileView, patterns: readonly string[]): Record<string, string> {
  const isExcepted = matcherOf([
    ...CACHES,
    ...patterns.flatMap((each) => (each.startsWith("!") ? each.slice(1) : [])),
  ]);
  const names = patterns.flatMap((pattern) => {
    const [glob, member] = splitMember(pattern);
    const files = pattern.startsWith("!") ? [] : [...view.ids.keys()].filter(matcherOf([glob]));
    return files.flatMap((file) => (isExcepted(file) ? [] : member ? `${file}#${member}` : file));
  });
  const marks: Record<string, string> = {};
  for (const name of names) {
    const mark = markOf(name, view);
    if (mark !== undefined) marks[name] = mark;
  }
  return marks;
}

export function scriptReaderOf(view: FileView): ScriptReader {
  const read = new Map<string, Record<string, unknown>>();
  return {
    files: () => [...view.ids.keys()].filter((path) => /(?:^|\/)package\.json$/.test(path)),
    of: (file) =>
      read.get(file) ??
      (read.set(file, Object(jsonIn(view, file).scripts)).get(file) as Record<string, unknown>),
  };
}

export function scriptsOfGoals(goals: readonly Goal[], view: FileView): Record<string, string> {
  const checks = new Set(
    goals.flatMap(({ checks = [], tasks }) => checks.concat(tasks.flatMap((task) => task.checks))),
  );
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
  const paths = [...view.ids].flatMap(([path, id]) =>
    mayHoldTests(path) && before.tests[path]?.id !== id ? path : [],
  );
  return new Map(testsIn(view, paths));
}

/** With `later`, a test file that is the same there is not read, since it will never be compared. */
export function fileGoalOf(goals: readonly Goal[], view: FileView, later?: FileView): FileGoal {
  const paths = [...view.ids.keys()].filter(mayHoldTests);
  const isSame = (path: string) => later?.ids.get(path) === view.ids.get(path);
  const unread = paths
    .filter(isSame)
    .map((path) => [path, testFileOf(path, view.ids.get(path) ?? "", "")]);
  return {
    protected: Object.assign(
      {},
      ...[...new Set(goals.map(({ protect = [] }) => protect.join("\0")))].map((list) =>
        protectedIn(view, list.split("\0")),
      ),
    ),
    tests: Object.fromEntries([
      ...unread,
      ...testsIn(
        view,
        paths.filter((path) => !isSame(path)),
      ),
    ]),
    scripts: scriptsOfGoals(goals, view),
  };
}

/** The tests and scripts as they are now, except those with a warning, which stay as they were. */
export function followTests(
  before: FileGoal,
  goals: readonly Goal[],
  view: FileView,
): Pick<FileGoal, "tests" | "scripts"> {
  const changed = changedTests(before, view);
  const warned = new Set(testWarnings(before, view, String, changed).map(subjectOf));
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

/** The protected files and members that differ now, each with its present mark, and whether `paths` names it. */
export function protectedChanges(before: FileGoal, view: FileView, paths: readonly string[]) {
  const isNamed = matcherOf(paths);
  return Object.entries(before.protected).flatMap(([name, old]) => {
    const [mark, [file]] = [markOf(name, view), splitMember(name)];
    return mark === old
      ? []
      : { name, file, mark, isPermitted: isNamed(file) || paths.includes(file) };
  });
}

/** `show` gives a file's path as the caller sees it. */
export function protectionFaults(
  changes: ReturnType<typeof protectedChanges>,
  show: (path: string) => string,
): Difference[] {
  return changes.flatMap(({ name, file, mark, isPermitted }) => {
    const message = `${name} is protected, and was ${mark === undefined ? "deleted" : "changed"}.`;
    return isPermitted
      ? []
      : {
          ...diagnostic("weakened", "error", message, startOf(show(file))),
          change: `${name}:protected`,
        };
  });
}

/** A warning for each test that was deleted, emptied or skipped, and each script of a check that was changed. */
export function testWarnings(
  before: FileGoal,
  view: FileView,
  show: (path: string) => string,
  changed = changedTests(before, view),
): Difference[] {
  const replaced = new Map(
    Object.entries(before.tests).filter(([path, { id }]) => view.ids.get(path) !== id),
  );
  const warning = (name: string, message: string) => ({
    ...diagnostic("test-weakened", "warning", message, startOf(show(splitMember(name)[0]))),
    change: `${name}:test`,
  });
  const scriptsOf = scriptReaderOf(view);
  const scripts = Object.entries(before.scripts).flatMap(([name, text]) => {
    const [file, script = ""] = splitMember(name);
    const now = String(scriptsOf.of(file)[script] ?? "");
    // Writing a first script is honest work, if it can fail.
    if (text === UNWRITTEN && !(now && cannotFail(now, scriptsOf))) return [];
    const change =
      text && text !== UNWRITTEN
        ? `was ${quote(text)}, and is ${now ? quote(now) : "gone"} now`
        : `is new: ${quote(now)}`;
    return now === text
      ? []
      : warning(name, `The script ${quote(script)} in ${file}, which a check runs, ${change}.`);
  });
  const tests = weakenedTests(replaced, changed);
  return [
    ...tests.map(([path, what]) => warning(path, `The test file ${path} ${what}.`)),
    ...scripts,
  ];
}
