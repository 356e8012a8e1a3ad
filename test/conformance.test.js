import { describe, expect, test, vi } from "vitest";
import { runCommand } from "../src/cli/dispatch.ts";
import { stderr, stdout } from "../src/cli/terminal.ts";
import { loadCases } from "../src/conformance/cases.ts";
import { runSuite } from "../src/conformance/runner.ts";
import { suite } from "./support/conformance.js";
import { ROOT } from "./support/index.js";

const cases = loadCases(`${ROOT}/conformance`);

/** Runs the command's source in this process, which is many times faster than starting it. */
async function execute(args, cwd) {
  let printed = "";
  vi.spyOn(stdout, "raw").mockImplementation((text) => {
    printed += text;
  });
  vi.spyOn(stderr, "raw").mockImplementation(() => {});
  process.chdir(cwd);
  try {
    return { exit: await runCommand(args), stdout: printed };
  } finally {
    process.chdir(ROOT);
  }
}

test("the command's source passes every case", async () => {
  for (const name of Object.keys(process.env)) if (name.startsWith("LOOPFILE_")) vi.stubEnv(name, undefined);
  const all = { folder: `${ROOT}/conformance`, formats: [], filter: "", readOnly: false };
  const result = await runSuite({ ...all, execute, jobs: 1, signal: new AbortController().signal });
  expect(result).toMatchObject({ failures: [], passed: cases.length });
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
