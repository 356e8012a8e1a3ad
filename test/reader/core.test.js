import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { loadCases } from "../../src/serve/conformance/cases.ts";
import { runCase } from "../../src/serve/conformance/runner.ts";
import { REQUIREMENTS } from "../support/examples.js";
import { plan, ROOT, sandbox, task } from "../support/index.js";
import { readerFrom, SOURCE } from "./in-process.js";

const read = readerFrom(SOURCE);
const PAGE = readFileSync(`${ROOT}/spec/core.md`, "utf8");
const CORE = REQUIREMENTS.filter(({ level, profile }) => level === "core" && !profile);
const CASES = loadCases(`${ROOT}/conformance`).filter(
  ({ level, profiles }) => level === "core" && profiles.length === 0,
);

test("Core is one page of at most 5,000 words, which cites no other level", () => {
  expect(CORE.filter(({ text }) => !PAGE.includes(text)).map(({ id }) => id)).toEqual([]);
  expect(PAGE.split(/\s+/).length).toBeLessThanOrEqual(5000);
  expect(
    PAGE.match(/\b(?:Diagnostics|Runtime|[Pp]rofile)\b|\]\((?!README)[\w/-]+\.md/g),
  ).toBeNull();
});

test("the reader has at most 250 lines, and takes nothing from the checker", () => {
  expect(SOURCE.trimEnd().split("\n").length).toBeLessThanOrEqual(250);
  expect(SOURCE.match(/from "(?!\.\.\/\.\.\/schemas\/)[./].*|from "loopfile/g)).toBeNull();
});

test("the reader passes every Core case", async () => {
  const failures = [];
  for (const each of CASES)
    for (const problem of await runCase(each, read, "core"))
      failures.push(`${each.name}: ${problem}`);
  expect(failures).toEqual([]);
  expect(CASES.length).toBeGreaterThan(150);
});

test.each(CORE.flatMap(({ id, examples }) => examples.map((example) => ({ id, ...example }))))(
  "the reader gives the answer of $id: $row",
  async ({ files, run, answer }) => {
    const { stdout } = await read([...run, "--json"], sandbox(files).dir);
    const { verdict, task, action } = JSON.parse(stdout);
    const outcome = verdict === "ready" ? [verdict, task?.id ?? action] : [verdict];
    expect(outcome).toEqual(answer.slice(0, outcome.length));
  },
);

test("the reader takes its caller's name from the environment", async () => {
  const { dir } = sandbox({ "plan.md": plan(task("A", "todo", "assignee: ann")) });
  expect(await read(["next", "plan.md"], dir, { LOOPFILE_WORKER: "ann" })).toEqual({
    exit: 0,
    stdout: "A",
  });
  expect((await read(["next", "plan.md"], dir, { LOOPFILE_WORKER: "bob" })).exit).toBe(4);
});

/** For each requirement of Core, a change to the reader that switches it off. */
const SWITCHES = {
  "cli.verdict-exits": ["waiting: 4, blocked: 3", "waiting: 1, blocked: 1"],
  "cli.missing": ["allowPositionals: true", "allowPositionals: true, strict: false"],
  "cli.report": ["verdict, action, task: task", "verdict, task: task"],
  "read.encoding": ["fatal: true", "fatal: false"],
  "read.conflict": ["/^<{7}", "/^<{99}"],
  "read.yaml": ["!node.tag ||", "true ||"],
  "read.json": ["JSON.parse(json", "String(json"],
  "read.duplicate-key": ["String(a) === String(b)", "false"],
  "read.frontmatter": ["/^(?:\\s*\\n)?---", "/---"],
  "workplan.frontmatter": ["ajv.validate(frontmatter,", "ajv.validate({},"],
  "workplan.status": ['plan.state === "hold" ||', ""],
  "workplan.fence": ['node.lang === "task"', 'node.lang === "task" && marks === "```"'],
  "workplan.task": ["node.value), workplanTask)", "node.value), {})"],
  "workplan.needs-human": ["keys.needs_human &&", "false &&"],
  "workplan.unclosed": ["check(isClosed && !(", "check(true || !("],
  "workplan.hidden": ["const hasOpener =", "const hasOpener = false &&"],
  "workplan.near-miss": ["states.length === 0", "true"],
  "task-loop.file": ["version === 1 &&", ""],
  "task-loop.task": ["loop.definitions.task", "{}"],
  "read.schema": ["ajv.validate(schema,", "ajv.validate({},"],
  "version.unknown-keys": [
    "ajv.validate(schema,",
    "ajv.validate({ ...schema, $id: undefined, additionalProperties: false },",
  ],
  "version.newer": ["keys.loopfile <= 1", "true"],
  "read.ids": ["node.value = node.source", "node.value = String(node.value)"],
  "read.dependencies": [', "dependsOn", "dependencies", "blocked_by"', ""],
  "read.native": ["own.size === plan.tasks.length", "true"],
  "read.status-words": ['.replace(/[-_]/g, " ")', '.replace("_", " ")'],
  "read.passes": ["&& !isPassing", "&& false"],
  "read.passes-text": ["passes === true ||", "passes ||"],
  "read.priority": ["rankOf(a) - rankOf(b)", "0"],
  "task-loop.priority": ["? -1 : 1)\n", "? 1 : 1)\n"],
  "model.no-tasks": ["own.size > 0 &&", ""],
  "model.cycle": ["  checkForCycles(plans);", ""],
  "model.required": ["keys.optional !== true", "true"],
  "model.ready": ['state === "done"));', "!isOpen(state)));"],
  "model.assignee": ["workable.filter(isFree)", "workable"],
  "model.order": ['ready.find(({ state }) => state === "in_progress") ??', ""],
  "model.verdict": ["open.length > 0 ?", "false ?"],
  "workplan.done": ["/closed|archived/", "/closed|archived|active/"],
  "folder.order": ['digits.padStart(20, "0")', "digits"],
  "model.several": ['task?.state === "in_progress"', "false"],
  "folder.depends": ["plan.needs.every(isDone)", "true"],
  "folder.faults": ["found.length === 1", "true"],
};

describe("a Core case that cites it fails without", () => {
  test.each(CORE)("$id", async ({ id }) => {
    const [present, replacement] = SWITCHES[id];
    expect(SOURCE).toContain(present);
    const faulty = readerFrom(SOURCE.replace(present, () => replacement));
    const problems = [];
    for (const each of CASES.filter(({ cites }) => cites.includes(id)))
      problems.push(...(await runCase(each, faulty, "core")));
    expect(problems).not.toEqual([]);
  });
});
