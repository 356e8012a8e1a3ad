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
      expected.every((item, nth) => holds(actual[nth], item))
    );
  if (isMapping(expected))
    return (
      isMapping(actual) &&
      Object.entries(expected).every(([key, value]) => holds(actual[key], value))
    );
  return actual === expected;
}

/** How a command's exit code, output and files differ from what a case expects. Core is held to fewer keys. */
export function compare(
  { run, expect }: LoadedCase,
  exit: number,
  stdout: string,
  folder: string,
  level?: Level,
): string[] {
  const output: unknown = attempt(() => JSON.parse(stdout));
  if (output === undefined) return [`It exited ${exit} without JSON on standard output.`];
  const problems: string[] = [];
  const show = (value: unknown) => clip(JSON.stringify(value) ?? "nothing", 400);
  const check = (what: string, expected: unknown, actual: unknown) => {
    if (expected !== undefined && !holds(actual, expected))
      problems.push(`${what}: expected ${show(expected)}, got ${show(actual)}`);
  };
  const at = (...path: string[]) => valueAt(output, path);
  const listed = at("diagnostics");
  const diagnostics = Array.isArray(listed)
    ? listed.map((found) => `${found?.severity} ${found?.code} ${found?.line}`).sort()
    : listed;

  check(
    "exit code",
    expect.exit ?? EXITS[run[0] ?? ""]?.[expect.verdict ?? ""] ?? (expect.refusal ? 1 : 0),
    exit,
  );
  check("verdict", expect.verdict, at("verdict"));
  check("task", expect.task, at("task") && at("task", "id"));
  check("action", expect.action, at("action"));
  if (level === "core") return problems;
  check("refusal", expect.refusal, at("error", "code"));
  check(
    "diagnostics",
    expect.diagnostics?.toSorted() ?? (expect.verdict && EXITS[run[0] ?? ""] && []),
    diagnostics,
  );
  for (const [key, value] of Object.entries(expect.output ?? {})) check(key, value, at(key));
  for (const [path, content] of Object.entries(expect.files ?? {})) {
    const [expected, actual] = [
      content === null ? undefined : bytesOf(content),
      readIfPresent(join(folder, path)),
    ];
    const isEqual = expected && actual ? expected.equals(actual) : expected === actual;
    if (!isEqual)
      problems.push(
        `${path}: expected ${show(expected && textOf(expected))}, got ${show(actual && textOf(actual))}`,
      );
  }
  for (const text of expect.prompt ?? [])
    if (!String(at("prompt")).includes(text))
      problems.push(`prompt: expected it to hold ${show(text)}, got ${show(at("prompt"))}`);
  for (const [path, texts] of Object.entries(expect.contains ?? {})) {
    const actual = textIfPresent(join(folder, path));
    for (const text of texts)
      if (!actual.includes(text))
        problems.push(`${path}: expected it to hold ${show(text)}, got ${show(actual)}`);
  }
  return problems;
}
