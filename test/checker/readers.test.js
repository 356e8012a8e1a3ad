import { readFileSync } from "node:fs";
import Ajv from "ajv";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { FORMAT_NAMES } from "../../src/checker/formats/registry.ts";
import { checkDone, LoopfileError, nextTask, parse, validate } from "../../src/index.ts";
import { bytesOf, loadCases } from "../../src/serve/conformance/cases.ts";
import { plan, ROOT, sandbox, seeded, task } from "../support/index.js";
import { LAYOUTS, layOut } from "../support/plans.js";

const schema = (name) =>
  new Ajv({ strict: true }).compile(
    JSON.parse(readFileSync(`${ROOT}/schemas/${name}.schema.json`, "utf8")),
  );
const samples = loadCases(`${ROOT}/conformance`).flatMap(({ files = {} }) =>
  Object.entries(files).flatMap(([path, content]) =>
    content.repeat ? [] : [[path, bytesOf(content)]],
  ),
);

/** Replaces `length` bytes with others, at a place that `at` picks. */
function withCut(bytes, [at, length, added]) {
  const start = at % (bytes.length + 1);
  return Buffer.concat([bytes.subarray(0, start), added, bytes.subarray(start + length)]);
}

test("no bytes crash a reader, and every report fits its schema", () => {
  const isReport = schema("report");
  const noise = fc.oneof(
    fc.uint8Array({ maxLength: 4 }),
    fc
      .constantFrom(..."\n{}[]:,\"'`#->&*|", "null", "[]", "{}", "1", "```\n", "---\n")
      .map((text) => Buffer.from(text)),
  );
  const damaged = fc
    .tuple(
      fc.constantFrom(...samples),
      fc.array(fc.tuple(fc.nat(), fc.nat(8), noise), { maxLength: 3 }),
    )
    .map(([[path, bytes], cuts]) => [path, cuts.reduce(withCut, bytes)]);
  fc.assert(
    fc.property(
      fc.oneof(
        { arbitrary: damaged, weight: 9 },
        { arbitrary: fc.tuple(fc.constant("x"), fc.uint8Array()), weight: 1 },
      ),
      fc.option(fc.constantFrom(...FORMAT_NAMES), { nil: undefined, freq: 2 }),
      ([path, bytes], format) => {
        parse(bytes, { path, format });
        isReport(checkDone(bytes, { path, format }));
        expect(isReport.errors).toBeNull();
      },
    ),
    seeded(8000),
  );
});

test.each(["workplan", "task-loop", "stories", "taskmaster"])(
  "no prefix of an unfinished %s is done",
  (format) => {
    const { name, text } = layOut(format, [true, true, false]);
    for (let length = 0; length < text.length; length++)
      expect(
        checkDone(text.slice(0, length), { path: name }).verdict,
        text.slice(0, length),
      ).not.toBe("done");
  },
);

describe("schema and checker agree", () => {
  const value = fc.oneof(
    fc.constantFrom(
      null,
      true,
      false,
      0,
      1,
      -1,
      1.5,
      "",
      " ",
      "A",
      "todo",
      "Done",
      "pending",
      "high",
      "PLANNING",
      [],
      ["x"],
      [1],
      [null],
      [{}],
      {},
    ),
    fc.jsonValue({ maxDepth: 2 }),
  );
  const head = (data) => `---\n${stringify(data)}---\n`;
  const story = { id: "A", title: "x", status: "pending" };
  const same = (data) => data;
  const SUBJECTS = [
    [
      "workplan-task",
      "workplan",
      { id: "A", status: "todo" },
      same,
      (data) => plan(`~~~~~~task\n${stringify(data)}~~~~~~\n`),
    ],
    [
      "workplan-frontmatter",
      "workplan",
      { id: "A", title: "x", status: "active" },
      same,
      (data) => head(data) + task("A"),
    ],
    ["task-loop", "task-loop", story, (item) => ({ version: 1, tasks: [item] }), JSON.stringify],
    ["task-loop", "task-loop", { version: 1, tasks: [story] }, same, JSON.stringify],
    ["stories", "stories", story, (item) => ({ features: [item] }), JSON.stringify],
    ["stories", "stories", { userStories: [story] }, same, JSON.stringify],
    [
      "taskmaster",
      "taskmaster",
      story,
      (item) => ({ tasks: [{ id: 1, subtasks: [item] }] }),
      JSON.stringify,
    ],
    [
      "taskmaster",
      "taskmaster",
      story,
      (item) => ({ master: { tasks: [story] }, other: { tasks: [item] } }),
      JSON.stringify,
    ],
    ["task-file", "task-folders", { title: "x" }, same, head],
    ["queue", "queue", { status: "idle", queue: [] }, same, head],
    [
      "queue",
      "queue",
      { id: "a", phase: "PLANNING" },
      (active) => ({ status: "running", active_task: active }),
      head,
    ],
    ["worker-loop", "worker-loop", { agent: "a" }, same, JSON.stringify],
    ["ralph-loop", "ralph-loop", { iteration: 1, max_iterations: 2 }, same, head],
  ];
  test.each(SUBJECTS)("%s %#", (name, format, valid, wrap, render) => {
    const isValid = schema(name);
    const keys = [
      ...new Set(
        [...JSON.stringify(isValid.schema).matchAll(/"([\w$]+)":\{"description"/g)].map(
          ([, key]) => key,
        ),
      ),
    ];
    expect(validate(render(wrap(valid)), { format }).diagnostics).toEqual([]);
    let failing = 0;
    fc.assert(
      fc.property(
        fc.constantFrom(...keys),
        fc.option(value, { nil: undefined }),
        (key, changed) => {
          const data = JSON.parse(JSON.stringify(wrap({ ...valid, [key]: changed })));
          if (isValid(data)) return;
          failing++;
          expect(validate(render(data), { format }).diagnostics, JSON.stringify(data)).not.toEqual(
            [],
          );
        },
      ),
      seeded(600),
    );
    expect(failing).toBeGreaterThan(10);
  });
});

describe("messages say how to mend", () => {
  test.each([
    [plan(task("A", "dnoe")), "plan.md", /"dnoe".*Did you mean "done"/],
    [plan(task("T-1"), task("B", "todo", "depends_on: T1")), "plan.md", /Did you mean "T-1"/],
    [plan(task("T-01"), task("B", "todo", "depends_on: T-1")), "plan.md", /Did you mean "T-01"/],
    [plan(task("A", "todo", "depend_on: B")), "plan.md", /Did you mean "depends_on"/],
    [plan(task("A", "todo", "title: Fix: this")), "plan.md", /title: "Fix: this"/],
    [plan(task("A", "todo", "optional: no")), "plan.md", /"no", but true or false/],
    ['[{"a": 1}\n{"b": 2}]', "prd.json", /comma is missing/],
    ['[{"passes": False}]', "prd.json", /Write true, false or null/],
    ['[{"a": "b', "prd.json", /cut off/],
    ["<<<<<<< a\n=======\n>>>>>>> b\n", "prd.json", /changes of both sides/],
    ["Hello", "x.md", /looked for a workplan/],
  ])("case %#", (text, path, message) =>
    expect(validate(text, { path }).diagnostics[0].message).toMatch(message),
  );
});

test("columns count UTF-16 units, and the end is exclusive", () => {
  const [found] = validate('[{"title":"😀","status":"nope"}]').diagnostics;
  expect(found).toMatchObject({ line: 1, column: 25, endLine: 1, endColumn: 31 });
});

test("a chain of 100,000 tasks is read, and its cause explained, without recursion", () => {
  const tasks = Array.from({ length: 100_000 }, (_, n) => ({
    id: n,
    status: n === 99_999 ? "blocked" : "todo",
    dependsOn: n < 99_999 ? n + 1 : [],
  }));
  const { verdict, reasons } = checkDone(JSON.stringify(tasks));
  expect(verdict).toBe("blocked");
  expect(reasons[0]).toBe("99999 is blocked");
  expect(reasons.length).toBe(21);
});

test("parse keeps unknown keys and the section's prose", () => {
  const { tasks, ...rest } = parse(
    plan(
      `${task("A", "todo", "size: 3", "checks: npm test")}Do it.\n\n### Notes\n\nWell.\n\n`,
      task("B"),
    ),
  );
  expect(rest).toEqual({
    format: "workplan",
    id: "WP",
    title: "Plan",
    status: "active",
    diagnostics: [],
  });
  expect(tasks[0]).toMatchObject({
    id: "A",
    line: 9,
    checks: ["npm test"],
    description: "Do it.\n\n### Notes\n\nWell.",
    data: { size: 3 },
  });
});

test.each(Object.keys(LAYOUTS))("%s is detected without a name", (format) => {
  const { text } = layOut(format, [true, false]);
  expect(parse(text).format).toEqual(format);
  expect(nextTask(text).id).toBe("T2");
});

test("nextTask throws on an invalid plan, so that null never stands for one", () => {
  expect(() => nextTask("")).toThrow(LoopfileError);
  expect(nextTask(plan(task("A", "blocked")))).toBeNull();
});

test("the yaml package's own variables make the library print nothing", () => {
  const text = JSON.stringify(plan(task("A", "todo", "size: {days: 1}")));
  const program = `console.log((await import("${ROOT}/dist/lib/index.js")).nextTask(${text}).id)`;
  const env = { LOG_STREAM: "1", LOG_TOKENS: "1" };
  expect(
    sandbox().exec(process.execPath, ["--input-type=module", "-e", program], { env }).stdout,
  ).toBe("A\n");
});
