import { readdirSync, readFileSync } from "node:fs";
import Ajv from "ajv";
import { expect, test } from "vitest";
import { CODES } from "../../src/checker/base/codes.ts";
import { fileNameOf } from "../../src/checker/base/words.ts";
import { profileOf } from "../../src/checker/formats/profiles.ts";
import { checkDone } from "../../src/index.ts";
import { loadCases } from "../../src/serve/conformance/cases.ts";
import { LEVELS } from "../../src/serve/conformance/levels.ts";
import { execute } from "../support/conformance.js";
import { PAGES, PATTERNS, REQUIREMENTS } from "../support/examples.js";
import { ROOT, sandbox } from "../support/index.js";

const read = (path) => readFileSync(`${ROOT}/${path}`, "utf8");
const spec = PAGES.join("\n");
const source = readdirSync(`${ROOT}/src`, { recursive: true })
  .flatMap((name) => (name.endsWith(".ts") ? read(`src/${name}`) : []))
  .join("");
const cases = loadCases(`${ROOT}/conformance`);
const passages = spec.split(/\n\n|\n(?=- )/);
const idOf = (passage) => /^(?:- )?\*\*\[([\w.-]+)\]\*\*/.exec(passage)?.[1];
const ids = passages.flatMap((passage) => idOf(passage) ?? []);

test("every MUST has an id of its own", () => {
  expect(
    passages.filter((passage) => /\b(?:MUST|SHALL|REQUIRED)\b/.test(passage) && !idOf(passage)),
  ).toEqual([]);
  expect(new Set(ids).size).toBe(ids.length);
});

test("the cases cite every requirement, and nothing else", () => {
  expect([...new Set(cases.flatMap(({ cites }) => cites))].sort()).toEqual(ids.toSorted());
});

test("every requirement has a level or a profile, and a case of its own there", () => {
  const isCited = ({ id, level, profile }) =>
    cases.some(
      (each) =>
        each.cites.includes(id) &&
        LEVELS.indexOf(each.level) <= LEVELS.indexOf(level) &&
        (profile || level !== "core" || each.profiles.length === 0),
    );
  expect(REQUIREMENTS.map(({ id }) => id)).toEqual(ids);
  expect(REQUIREMENTS.filter((each) => !isCited(each)).map(({ id }) => id)).toEqual([]);
});

test("a case lists the profile of its format, and of each requirement that it cites", () => {
  const profileOfRule = (id) => REQUIREMENTS.find((each) => each.id === id).profile;
  const lacking = cases.filter(({ format, cites, profiles }) =>
    [profileOf(format), ...cites.map(profileOfRule)].some(
      (profile) => profile && profile !== "adapters" && !profiles.includes(profile),
    ),
  );
  expect(lacking.map(({ name }) => name)).toEqual([]);
});

test("no case asks more of a level than the requirements that it cites", () => {
  const levelOf = (id) => LEVELS.indexOf(REQUIREMENTS.find((each) => each.id === id).level);
  const early = cases.filter(
    ({ level, cites, optional }) =>
      !optional && cites.every((id) => levelOf(id) > LEVELS.indexOf(level)),
  );
  expect(early.map(({ name }) => name)).toEqual([]);
});

test("every requirement of Core or a profile has an example, and every heuristic its reason and examples of both kinds", () => {
  const kindsOf = (examples) => new Set(examples.map(({ answer, title }) => answer + title)).size;
  const lacking = REQUIREMENTS.filter(({ level, isHeuristic, text, examples }) =>
    isHeuristic
      ? kindsOf(examples) < 2 || !/^Why: /m.test(text)
      : level === "core" && examples.length === 0,
  );
  expect(lacking.map(({ id }) => id)).toEqual([]);
  expect(REQUIREMENTS.filter(({ examples }) => examples.length > 0).length).toBe(
    spec.match(/^\| Example: /gm).length,
  );
});

test.each(
  REQUIREMENTS.flatMap(({ id, examples }) => examples.map((example) => ({ id, ...example }))),
)("$id: $row", async ({ files, run, answer, title, format, exit }) => {
  const result = await execute(
    [...run, "--json"],
    sandbox({ ...files, ".loopfile/.keep": "" }).dir,
  );
  const { verdict, task, action, diagnostics, plans } = JSON.parse(result.stdout);
  // An answer is the verdict, then the task and the action where there are any, then the codes.
  const outcome = [verdict];
  if (task) outcome.push(task.id);
  if (action && action !== "work") outcome.push(action);
  expect(outcome).toEqual(answer.slice(0, outcome.length));
  expect(diagnostics.map(({ code }) => code).sort()).toEqual(answer.slice(outcome.length).sort());
  if (title !== undefined) expect(task?.title).toBe(title);
  if (format !== undefined) expect(plans[0]?.format).toBe(format);
  if (exit !== undefined) expect(String(result.exit)).toBe(exit);
});

test("the patterns are found", () => expect(PATTERNS.length).toBeGreaterThan(40));

const examples = [...spec.matchAll(/^(`{3,})\w+ (example=.*)\n([\s\S]*?)^\1$/gm)].map(
  ([, , info, text]) => ({
    ...Object.fromEntries(new URLSearchParams(info.replaceAll(" ", "&"))),
    text,
  }),
);

test("every example is found", () =>
  expect(examples.length).toBe(spec.match(/`\w+ example=/g).length));

test.each(examples)(
  "the example $example gives what it says",
  ({ file, text, verdict, task, action }) => {
    const report = checkDone(text, { path: file });
    expect(report.verdict).toEqual(verdict);
    expect(report.task?.id).toEqual(task);
    if (action) expect(report.action).toBe(action);
    if (verdict !== "invalid") expect(report.diagnostics).toEqual([]);
  },
);

test("the sample report and the sample name are right", () => {
  const sample = JSON.parse(/```json\n([\s\S]*?)```/.exec(read("spec/commands.md"))[1]);
  expect(new Ajv().validate(JSON.parse(read("schemas/report.schema.json")), sample)).toBe(true);
  expect(spec).toContain(`\`plan.md\` is \`${fileNameOf("plan.md")}\``);
});

test("the spec lists exactly the codes that the source uses", () => {
  const [diagnostics, refusals] = read("spec/diagnostics.md")
    .replace(/^[\s\S]*?\| Code \|/, "")
    .split("## Refusals")
    .map((part) => [...part.matchAll(/^\| `([\w-]+)`/gm)].map(([, code]) => code).sort());
  expect(diagnostics).toEqual(Object.keys(CODES).sort());
  const used = [
    ...source.matchAll(/(?:refused\(\s*|"busy",\s*|code: (?="[\w-]+",\s*verdict))"([\w-]+)"/g),
  ].map(([, code]) => code);
  expect(refusals).toEqual([...new Set(used)].sort());
});

test("the queue's table lists the events that its cases find legal", () => {
  const rows = [...read("spec/queue.md").matchAll(/^\|[^|]*\|[^|]*\| `([\w-]+)` \|/gm)].map(
    ([, event]) => event,
  );
  const pairs = cases.filter(({ name }) => name.startsWith("queue-events/"));
  expect(pairs.length).toBe(8 * 12);
  expect(
    pairs
      .filter((each) => !each.expect.refusal)
      .map(({ run }) => run[2])
      .sort(),
  ).toEqual(rows.sort());
});
