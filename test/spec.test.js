import { readdirSync, readFileSync } from "node:fs";
import Ajv from "ajv";
import { expect, test } from "vitest";
import { loadCases } from "../src/conformance/cases.ts";
import { checkDone } from "../src/index.ts";
import { CODES } from "../src/model/codes.ts";
import { fileNameOf } from "../src/model/words.ts";
import { ROOT } from "./support/index.js";

const read = (path) => readFileSync(`${ROOT}/${path}`, "utf8");
const spec = readdirSync(`${ROOT}/spec`)
  .map((name) => read(`spec/${name}`))
  .join("\n");
const cases = loadCases(`${ROOT}/conformance`);
const passages = spec.split(/\n\n|\n(?=- )/);
const idOf = (passage) => /^(?:- )?\*\*\[([\w.-]+)\]\*\*/.exec(passage)?.[1];
const ids = passages.flatMap((passage) => idOf(passage) ?? []);

test("every MUST has an id of its own", () => {
  expect(passages.filter((passage) => /\b(?:MUST|SHALL|REQUIRED)\b/.test(passage) && !idOf(passage))).toEqual([]);
  expect(new Set(ids).size).toBe(ids.length);
});

test("the cases cite every requirement, and nothing else", () => {
  expect([...new Set(cases.flatMap(({ cites }) => cites))].sort()).toEqual(ids.toSorted());
});

const examples = [...spec.matchAll(/^(`{3,})\w+ (example=.*)\n([\s\S]*?)^\1$/gm)].map(([, , info, text]) => ({
  ...Object.fromEntries(new URLSearchParams(info.replaceAll(" ", "&"))),
  text,
}));

test("every example is found", () => expect(examples.length).toBe(spec.match(/`\w+ example=/g).length));

test.each(examples)("the example $example gives what it says", ({ file, text, verdict, task, action }) => {
  const report = checkDone(text, { path: file });
  expect([report.verdict, report.task?.id]).toEqual([verdict, task]);
  if (action) expect(report.action).toBe(action);
  if (verdict !== "invalid") expect(report.diagnostics).toEqual([]);
});

test("the sample report and the sample name are right", () => {
  const sample = JSON.parse(/```json\n([\s\S]*?)```/.exec(read("spec/commands.md"))[1]);
  expect(new Ajv().validate(JSON.parse(read("schemas/report.schema.json")), sample)).toBe(true);
  expect(spec).toContain(`\`plan.md\` is \`${fileNameOf("plan.md")}\``);
});

test("the spec lists exactly the codes that the source uses", () => {
  const [diagnostics, refusals] = read("spec/diagnostics.md")
    .split("## Refusals")
    .map((part) => [...part.matchAll(/^\| `([\w-]+)`/gm)].map(([, code]) => code).sort());
  expect(diagnostics).toEqual(Object.keys(CODES).sort());
  const source = readdirSync(`${ROOT}/src`, { recursive: true })
    .flatMap((name) => (name.endsWith(".ts") ? read(`src/${name}`) : []))
    .join("");
  const used = [...source.matchAll(/(?:refused\(\s*|"busy",\s*|code: (?="[\w-]+",\s*verdict))"([\w-]+)"/g)].map(
    ([, code]) => code,
  );
  expect(refusals).toEqual([...new Set(used)].sort());
});

test("the queue's table lists the events that its cases find legal", () => {
  const rows = [...read("spec/queue.md").matchAll(/^\|[^|]*\|[^|]*\| `([\w-]+)` \|/gm)].map(([, event]) => event);
  const pairs = cases.filter(({ name }) => name.startsWith("queue-events/"));
  expect(pairs.length).toBe(8 * 12);
  expect(
    pairs
      .filter((each) => !each.expect.refusal)
      .map(({ run }) => run[2])
      .sort(),
  ).toEqual(rows.sort());
});
