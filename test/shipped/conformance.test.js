import { expect, test } from "vitest";
import { isReadOnly, loadCases } from "../../src/serve/conformance/cases.ts";
import { suite } from "../support/conformance.js";
import { CLI, DENO, ROOT } from "../support/index.js";

const cases = loadCases(`${ROOT}/conformance`);
const LONG = { timeout: 900_000 };
const deno = (permission, file = CLI) => [DENO, "run", "--quiet", permission, file];

test("the shipped command passes every case on Node", LONG, async () => {
  expect(await suite([], process.execPath, CLI)).toMatchObject({
    failures: [],
    passed: cases.length,
    exit: 0,
  });
});

test("the shipped command passes every case on Deno", LONG, async () => {
  expect(await suite([], ...deno("--allow-all"))).toMatchObject({
    failures: [],
    passed: cases.length,
    exit: 0,
  });
});

test(
  "on Deno, the shipped command needs only --allow-read for every case that reads",
  LONG,
  async () => {
    const passed = cases.filter(isReadOnly).length;
    expect(await suite(["--read-only"], ...deno("--allow-read"))).toMatchObject({
      failures: [],
      passed,
      exit: 0,
    });
  },
);

test("the second reader passes Core on Deno", LONG, async () => {
  const reader = [DENO, "run", "--allow-read", "--allow-env", `${ROOT}/examples/reader/reader.ts`];
  expect(await suite(["--level", "core"], ...reader)).toMatchObject({ failures: [], exit: 0 });
});

test.each([
  "discovery/",
  "task-folders/",
  "workplan/block-scalar",
  "task-loop/comment",
  "runtime/",
  "queue/verdict",
])("so does the source: %s", async (filter) => {
  const source = deno("--allow-read", `${ROOT}/src/cli/main.ts`);
  expect(await suite(["--read-only", "--filter", filter], ...source)).toMatchObject({
    failures: [],
    exit: 0,
  });
});
