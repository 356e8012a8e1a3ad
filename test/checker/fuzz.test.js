// No test here asks for a time. `npm run fuzz` measures how time grows.
import { expect, test } from "vitest";
import { checkDone, parse, validate } from "../../src/index.ts";
import { recipes, textOf } from "../support/fuzz.js";
import { DEEP, LONG_RUNS, MANY_ITEMS } from "../support/hard-inputs.js";
import { plan, seeded, task } from "../support/index.js";

const codesOf = ({ diagnostics }) => diagnostics.map(({ code }) => code);

test("no run of a short text crashes a reader", () => {
  const { seed, numRuns } = seeded(400);
  const source = recipes(seed);
  for (let nth = 0; nth < numRuns; nth++) {
    const recipe = source.next().value;
    const text = textOf(recipe, 16_000);
    const readTwice = () => [parse(text, recipe.options), checkDone(text, recipe.options)];
    expect(readTwice, JSON.stringify(recipe)).not.toThrow();
  }
});

test.for(DEEP)("$name meet the limit on nesting", (recipe) => {
  const { diagnostics } = validate(textOf(recipe, 1_000_000));
  expect(diagnostics.map(({ message }) => message)).toContainEqual(
    expect.stringContaining("limit of 100 levels"),
  );
});

// At these sizes a pattern's stack overflows, and quadratic work takes hours.
test.for(LONG_RUNS)("$name are read at 4 and at 24 million characters", (recipe) => {
  for (const length of [3_900_000, 24_000_000])
    expect(() => checkDone(textOf(recipe, length))).not.toThrow();
});

test("a paragraph has more status lines than a call can have arguments", () => {
  const recipe = MANY_ITEMS.find(({ name }) => name === "status lines");
  expect(checkDone(textOf(recipe, 2_000_000)).verdict).toBe("done");
});

test.each([
  ["block", (levels) => `x:\n  ${"- ".repeat(levels - 1)}a`],
  ["flow", (levels) => `x: ${"[".repeat(levels - 1)}a${"]".repeat(levels - 1)}`],
])("%s YAML may have 100 levels, and no more", (_, yamlOf) => {
  expect(codesOf(validate(plan(task("A", "todo", yamlOf(100)))))).toEqual([]);
  expect(codesOf(validate(plan(task("A", "todo", yamlOf(101)))))).toEqual(["limit-exceeded"]);
});

test("brackets and dashes in a YAML text are no nesting", () => {
  const text = `x: &a "${"[".repeat(200)}${"- ".repeat(200)}"`;
  expect(codesOf(validate(plan(task("A", "todo", text))))).toEqual([]);
});

test("a YAML plan may have the README's 9,000 tasks of five keys, whatever their prose", () => {
  const story = (nth) =>
    `  - id: T${nth}\n    title: Step\n    completed: false\n    priority: 1\n    description: ${"a, ".repeat(30)}b\n`;
  const planOf = (count) =>
    `tasks:\n${Array.from({ length: count }, (_, nth) => story(nth)).join("")}`;
  expect(checkDone(planOf(9000), { path: "PRD.yaml" }).verdict).toBe("ready");
  expect(codesOf(checkDone(planOf(9100), { path: "PRD.yaml" }))).toEqual(["limit-exceeded"]);
});

test("YAML of nothing but stray signs meets the limit on tokens", () => {
  const [{ message }] = validate(
    plan(task("A", "todo", `x: ${"}".repeat(8_000_000)}`)),
  ).diagnostics;
  expect(message).toContain("1,000,000 tokens");
});
