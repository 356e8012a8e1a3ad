import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { loadCases } from "../src/conformance/cases.ts";
import { CLI, ROOT, sandbox } from "./support/index.js";

const cases = loadCases(`${ROOT}/conformance`);
const LONG = 900_000;

async function suite(flags, ...command) {
  const { exit, stdout } = await sandbox().start(["conformance", "--json", ...flags, "--", ...command], {
    DENO_NO_UPDATE_CHECK: "1",
  }).done;
  return { exit, ...JSON.parse(stdout) };
}

test("the command passes every case on Node", { timeout: LONG }, async () => {
  expect(await suite([], process.execPath, CLI)).toMatchObject({ failures: [], passed: cases.length, exit: 0 });
});

describe("on Deno, from source", () => {
  // The package's own script would start Node before each case.
  const binary = [`${ROOT}/node_modules/deno/deno`, `${ROOT}/node_modules/.bin/deno`].find(existsSync);
  const deno = (permission) => [binary, "run", "--quiet", permission, `${ROOT}/src/cli/main.ts`];

  test("it passes every case", { timeout: LONG }, async () => {
    expect(await suite([], ...deno("--allow-all"))).toMatchObject({ failures: [], passed: cases.length });
  });

  test.each(["discovery/", "task-folders/", "workplan/block-scalar", "task-loop/comment", "runtime/", "queue/verdict"])(
    "reading needs only --allow-read: %s",
    async (filter) => {
      expect(await suite(["--read-only", "--filter", filter], ...deno("--allow-read"))).toMatchObject({
        failures: [],
        exit: 0,
      });
    },
  );
});

describe("the runner", () => {
  const invalidCase = ["--filter", "workplan/unknown-status", "--timeout", "1s"];
  test.each([
    ["a crash", "process.exit(2)", /without JSON/],
    ["a signal", "process.kill(process.pid, 'SIGKILL')", /killed/],
    ["a time-out", "setInterval(() => {}, 99)", /timed out/],
    [
      "the wrong reason",
      `console.log('{"verdict":"invalid","task":null,"diagnostics":[]}'); process.exit(2)`,
      /diagnostics/,
    ],
  ])("does not count %s as a rejection", async (_name, script, problem) => {
    const { exit, passed, failures } = await suite(invalidCase, process.execPath, "-e", script, "--");
    expect([exit, passed]).toEqual([1, 0]);
    expect(failures[0].problems[0]).toMatch(problem);
  });

  test("refuses to pass on no cases", async () => {
    expect(await suite(["--filter", "no such case"], "true")).toMatchObject({ exit: 2 });
  });
});

test("cases have distinct names and distinct content", () => {
  const contents = cases.map(({ base, files, before, run }) => JSON.stringify([base, files, before, run]));
  expect(cases.filter((_, nth) => contents.indexOf(contents[nth]) < nth).map(({ name }) => name)).toEqual([]);
  expect(new Set(cases.map(({ name }) => name)).size).toBe(cases.length);
});
