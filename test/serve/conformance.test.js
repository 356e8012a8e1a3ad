import { readdirSync, readFileSync } from "node:fs";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { parse } from "yaml";
import { PROFILES } from "../../src/checker/formats/profiles.ts";
import { isReadOnly, loadCases } from "../../src/serve/conformance/cases.ts";
import { runCase, runSuite } from "../../src/serve/conformance/runner.ts";
import { isSelected } from "../../src/serve/conformance/selection.ts";
import { execute, suite } from "../support/conformance.js";
import { ROOT } from "../support/index.js";

const cases = loadCases(`${ROOT}/conformance`);

describe("the command's source passes", () => {
  beforeAll(() => {
    for (const name of Object.keys(process.env)) {
      if (name.startsWith("LOOPFILE_")) vi.stubEnv(name, undefined);
    }
  });

  for (const each of cases) {
    test(each.name, async () => expect(await runCase(each, execute, undefined)).toEqual([]));
  }
});

test("the cases are found", () => expect(cases.length).toBeGreaterThan(1000));

describe("the runner", () => {
  const invalidCase = ["--filter", "workplan/unknown-status"];
  test.each([
    ["a crash", "process.exit(2)", [], /without JSON/],
    ["a signal", "process.kill(process.pid, 'SIGKILL')", [], /killed/],
    ["a time-out", "setInterval(() => {}, 99)", ["--timeout", "1s"], /timed out/],
    [
      "the wrong reason",
      `console.log('{"verdict":"invalid","task":null,"diagnostics":[]}'); process.exit(2)`,
      [],
      /diagnostics/,
    ],
  ])("does not count %s as a rejection", async (_name, script, flags, problem) => {
    const command = [process.execPath, "-e", script, "--"];
    const { exit, passed, failures } = await suite([...invalidCase, ...flags], ...command);
    expect(exit).toBe(1);
    expect(passed).toBe(0);
    expect(failures[0].problems[0]).toMatch(problem);
  });

  test("scores a level: Core needs no diagnostics, and leaves out adapters and limits", async () => {
    const script = `console.log('{"verdict":"invalid","task":null,"action":null}'); process.exit(2)`;
    const score = (...flags) => suite(flags, process.execPath, "-e", script, "--");
    expect((await score("--level", "core", "--filter", "workplan/unknown-status")).exit).toBe(0);
    expect(
      (await score("--level", "diagnostics", "--filter", "workplan/unknown-status")).exit,
    ).toBe(1);
    const count = async (options) => {
      const nothing = async () => ({ exit: "was not run", stdout: "" });
      const all = {
        folder: `${ROOT}/conformance`,
        formats: [],
        filter: "",
        readOnly: false,
        execute: nothing,
      };
      return (
        await runSuite({ ...all, level: "core", ...options, signal: new AbortController().signal })
      ).formats;
    };
    expect(Object.keys(await count({})).sort()).toEqual(["task-loop", "workplan"]);
    expect(Object.keys(await count({ level: undefined, profiles: ["queue"] })).sort()).toEqual([
      "queue",
      "worker-loop",
    ]);
    const workplans = async (options) => (await count(options)).workplan.total;
    expect(await workplans({ profiles: ["doubts"] })).toBe(
      (await workplans({})) + (await workplans({ level: undefined, profiles: ["doubts"] })),
    );
    expect(Object.keys(await count({ formats: ["checklist"] }))).toEqual(["checklist"]);
    const total = async (withOptional) =>
      (await count({ level: "diagnostics", withOptional })).workplan.total;
    expect(await total(true)).toBeGreaterThan(await total(false));
  });

  test.each(PROFILES)("scores the profile %s by itself", (profile) => {
    const selection = { formats: [], filter: "", readOnly: false, profiles: [profile] };
    const selected = cases.filter((each) => isSelected(each, selection));
    expect(selected.length).toBeGreaterThan(0);
    expect(new Set(selected.map((each) => each.profiles.join()))).toEqual(new Set([profile]));
  });

  test("refuses to pass on no cases", async () => {
    expect(await suite(["--filter", "no such case"], "true")).toMatchObject({ exit: 2 });
  });
});

test("cases have distinct names and distinct content", () => {
  const contents = cases.map(({ base, files, before, run }) =>
    JSON.stringify([base, files, before, run]),
  );
  expect(
    cases.filter((_, nth) => contents.indexOf(contents[nth]) < nth).map(({ name }) => name),
  ).toEqual([]);
  expect(new Set(cases.map(({ name }) => name)).size).toBe(cases.length);
});

test("the JSON files hold the same cases, and a YAML 1.1 loader reads the YAML alike", () => {
  expect(loadCases(`${ROOT}/conformance/json`)).toEqual(cases);
  for (const name of readdirSync(`${ROOT}/conformance`).filter((each) => each.endsWith(".yaml"))) {
    const text = readFileSync(`${ROOT}/conformance/${name}`, "utf8");
    expect(parse(text, { version: "1.1" }), name).toEqual(parse(text));
  }
});

test("a case below the Runtime level only reads plans, and one at Core has a verdict", () => {
  const isRuntime = (each) =>
    !isReadOnly(each) ||
    each.run.some((word) => /^--(?:verified|fresh|prompt)/.test(word)) ||
    Object.keys(each.files ?? {}).some((path) => /^\.loopfile\/(?!settings)/.test(path));
  const misplaced = cases.filter(
    (each) =>
      (each.level !== "runtime" && isRuntime(each)) ||
      (each.level === "core" && !each.expect.verdict),
  );
  expect(misplaced.map(({ name }) => name)).toEqual([]);
});
