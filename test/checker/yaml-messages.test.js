import { expect, test } from "vitest";
import { validate } from "../../src/index.ts";
import { plan, task } from "../support/index.js";

test.each([
  "title:⍽a",
  "⍽⍽title: a",
  "⍽",
  "checks:\n⍽⍽- a",
  "checks:\n  -⍽a",
  "checks:\n  - a\n  -⍽b",
  "checks: |\n⍽⍽a",
  "checks: [a]⍽",
  'title: "a"⍽# why',
  "meta:\n  a: 1\n   ⍽b: 2",
])("a no-break space is named as the cause in %j", (yaml) => {
  const [first] = validate(plan(task("A", "todo", yaml.replaceAll("⍽", "\u00a0")))).diagnostics;
  expect(first).toMatchObject({
    code: "yaml-syntax",
    message: expect.stringContaining("no-break"),
  });
});

test("a Markdown fence around a YAML file is named as the cause", () => {
  const text = "```yaml\ntasks:\n  - title: A\n    completed: true\n```\n";
  expect(validate(text, { path: "PRD.yaml" }).diagnostics[0].message).toContain("Markdown fence");
});
