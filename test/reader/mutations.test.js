import fc from "fast-check";
import { expect, test } from "vitest";
import { loadCases } from "../../src/serve/conformance/cases.ts";
import { execute } from "../support/conformance.js";
import { REQUIREMENTS } from "../support/examples.js";
import { ROOT, seeded } from "../support/index.js";
import { Sandbox } from "../support/sandbox.js";
import { readerFrom, SOURCE } from "./in-process.js";

const read = readerFrom(SOURCE);
const isCore = ({ level, profile, profiles = [] }) =>
  level === "core" && !profile && profiles.length === 0;
const STARTS = [
  ...loadCases(`${ROOT}/conformance`).filter(isCore),
  ...REQUIREMENTS.filter(isCore).flatMap(({ examples }) => examples),
].filter(({ files }) => files && Object.values(files).every((text) => typeof text === "string"));

const LINES = [
  ...["```", "```task", "```yaml", "```Task", "~~~", "``task", "````", "---", "", "<!--", "-->"],
  ...["<details>", "> ", "- ", "id: X", "id: 1.0", "status: todo", "status: done", "passes: false"],
  ...["optional: true", "needs_human: true", "depends_on: A", "depends_on: [B]", "priority: 1"],
  ...["priority: high", "assignee: ann", "blocked_by: none", '"priority": 7,', '"passes": "no",'],
];
const STATUS = /todo|done|active|pending|passed|blocked|in_progress/;
const STATUSES = ["todo", "done", "cancel", "blocked", "in_progress", "archived", "Complete", "x"];

/** Each takes the lines, the index of one, and a number for any further choice. */
const CHANGES = [
  (lines, at) => lines.toSpliced(at, 1),
  (lines, at) => lines.slice(0, at),
  (lines, at, n) => lines.toSpliced(at, 0, lines[n % lines.length]),
  (lines, at, n) => lines.toSpliced(at, 0, LINES[n % LINES.length]),
  (lines, at, n) => lines.toSpliced(at, 0, LINES[n % LINES.length]),
  (lines, at, n) => lines.with(at, " ".repeat(1 + (n % 4)) + lines[at]),
  (lines, at, n) => lines.with(at, [...lines[at]].toSpliced(n % 12, 1).join("")),
  (lines, at, n) =>
    lines.map((line, nth) =>
      nth < at ? line : line.replace(STATUS, STATUSES[n % STATUSES.length]),
    ),
];

function mutated(files, changes) {
  const names = Object.keys(files);
  const result = { ...files };
  for (const [file, change, at, n] of changes) {
    const name = names[file % names.length];
    const lines = result[name].split("\n");
    result[name] = CHANGES[change % CHANGES.length](lines, at % lines.length, n).join("\n");
  }
  return result;
}

/** Whether a profile has a say in the checker's answer: another format, or a doubt. */
function isBeyondCore({ plans, diagnostics }) {
  const isDoubt = ({ code, severity, message }) =>
    /^(?:open-status|unread-|cut-off|ignored-box)/.test(code) ||
    (code === "near-miss-fence" && severity === "warning") ||
    /first line of a fence/.test(message);
  return (
    plans.some(({ format }) => ![null, "workplan", "task-loop"].includes(format)) ||
    diagnostics.some(isDoubt)
  );
}

const answerOf = ({ exit, stdout }) => {
  const { verdict, action, task } = JSON.parse(stdout);
  return { exit, verdict, action, task: task?.id };
};

test("on mutated plans, the reader answers as the checker does", async () => {
  const number = fc.noBias(fc.nat(9999));
  const changes = fc.array(fc.tuple(number, number, number, number), {
    minLength: 1,
    maxLength: 3,
  });
  const verdicts = [];
  const property = fc.asyncProperty(number, changes, async (start, edits) => {
    const { files, run } = STARTS[start % STARTS.length];
    const plans = mutated(files, edits);
    const box = new Sandbox({ ...plans, ".loopfile/.keep": "" });
    try {
      const ours = await execute([...run, "--json"], box.dir);
      if (isBeyondCore(JSON.parse(ours.stdout))) return;
      const theirs = answerOf(await read([...run, "--json"], box.dir));
      expect(theirs, JSON.stringify(plans)).toEqual(answerOf(ours));
      verdicts.push(theirs.verdict);
    } finally {
      box.remove();
    }
  });
  await fc.assert(property, { ...seeded(1500), endOnFailure: true });
  expect(verdicts.length).toBeGreaterThan(1200);
  expect(new Set(verdicts).size).toBe(5);
});
