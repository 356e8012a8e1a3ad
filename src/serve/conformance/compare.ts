import { join } from "node:path";
import { clip } from "../../checker/base/words.ts";
import { isMapping, valueAt } from "../../checker/syntax/data.ts";
import { attempt, readIfPresent, textIfPresent, textOf } from "../../system/files.ts";
import { bytesOf, type LoadedCase } from "./cases.ts";
import type { Level } from "./levels.ts";

const EXITS: Record<string, Record<string, number>> = {
  next: { ready: 0, done: 1, invalid: 2, blocked: 3, waiting: 4 },
  "check-done": { done: 0, ready: 1, invalid: 2, blocked: 3, waiting: 4 },
};

/** Whether `actual` has all that `expected` has. Lists must be equally long. */
function holds(actual: unknown, expected: unknown): boolean {
  if (Array.isArray(expected))
    return (
      Array.isArray(actual) &&
      actual.length === expected.length &&
      expected.every((item, index) => holds(actual[index], item))
    );
  if (isMapping(expected))
    return (
      isMapping(actual) &&
      Object.entries(expected).every(([key, value]) => holds(actual[key], value))
    );
  return actual === expected;
}

type Expectation = LoadedCase["expect"];

/** One thing that a case may expect. Where it does not, `expected` is undefined. */
interface Comparison {
  what: string;
  expected: unknown;
  actual: unknown;
}

function show(value: unknown): string {
  return clip(JSON.stringify(value) ?? "nothing", 400);
}

function differences(comparisons: readonly Comparison[]): string[] {
  return comparisons
    .filter(({ expected, actual }) => expected !== undefined && !holds(actual, expected))
    .map(
      ({ what, expected, actual }) => `${what}: expected ${show(expected)}, got ${show(actual)}`,
    );
}

function expectedExit({ run: [command = ""], expect }: LoadedCase): number {
  return expect.exit ?? EXITS[command]?.[expect.verdict ?? ""] ?? (expect.refusal ? 1 : 0);
}

/** A case with a verdict of `next` or `check-done` expects no diagnostics, unless it lists some. */
function expectedDiagnostics({ run: [command = ""], expect }: LoadedCase): string[] | undefined {
  if (expect.diagnostics) return expect.diagnostics.toSorted();
  return expect.verdict && EXITS[command] ? [] : undefined;
}

/** In the form in which a case lists them. */
function printedDiagnostics(output: unknown): unknown {
  const listed = valueAt(output, ["diagnostics"]);
  if (!Array.isArray(listed)) return listed;
  return listed.map((found) => `${found?.severity} ${found?.code} ${found?.line}`).sort();
}

/** What every level is held to. */
function coreDifferences(each: LoadedCase, exit: number, output: unknown): string[] {
  const { expect } = each;
  const task = valueAt(output, ["task"]);
  return differences([
    { what: "exit code", expected: expectedExit(each), actual: exit },
    { what: "verdict", expected: expect.verdict, actual: valueAt(output, ["verdict"]) },
    { what: "task", expected: expect.task, actual: task && valueAt(task, ["id"]) },
    { what: "action", expected: expect.action, actual: valueAt(output, ["action"]) },
  ]);
}

function furtherDifferences(each: LoadedCase, output: unknown): string[] {
  const { refusal, output: keys = {} } = each.expect;
  return differences([
    { what: "refusal", expected: refusal, actual: valueAt(output, ["error", "code"]) },
    {
      what: "diagnostics",
      expected: expectedDiagnostics(each),
      actual: printedDiagnostics(output),
    },
    ...Object.entries(keys).map(([key, expected]) => ({
      what: key,
      expected,
      actual: valueAt(output, [key]),
    })),
  ]);
}

/** Null stands for a file that must not exist. */
function fileDifferences({ files = {} }: Expectation, folder: string): string[] {
  return Object.entries(files).flatMap(([path, content]) => {
    const expected = content === null ? undefined : bytesOf(content);
    const actual = readIfPresent(join(folder, path));
    const isEqual = expected && actual ? expected.equals(actual) : expected === actual;
    if (isEqual) return [];
    return `${path}: expected ${show(expected && textOf(expected))}, got ${show(actual && textOf(actual))}`;
  });
}

function missingTexts(what: string, texts: readonly string[], actual: unknown): string[] {
  return texts
    .filter((text) => !String(actual).includes(text))
    .map((text) => `${what}: expected it to hold ${show(text)}, got ${show(actual)}`);
}

/** How a command's exit code, output and files differ from what a case expects. Core is held to fewer keys. */
export function compare(
  each: LoadedCase,
  exit: number,
  stdout: string,
  folder: string,
  level?: Level,
): string[] {
  const output: unknown = attempt(() => JSON.parse(stdout));
  if (output === undefined) return [`It exited ${exit} without JSON on standard output.`];
  if (level === "core") return coreDifferences(each, exit, output);
  const { prompt = [], contains = {} } = each.expect;
  return [
    ...coreDifferences(each, exit, output),
    ...furtherDifferences(each, output),
    ...fileDifferences(each.expect, folder),
    ...missingTexts("prompt", prompt, valueAt(output, ["prompt"])),
    ...Object.entries(contains).flatMap(([path, texts]) =>
      missingTexts(path, texts, textIfPresent(join(folder, path))),
    ),
  ];
}
