import fc from "fast-check";
import { format } from "prettier";
import { expect, test } from "vitest";
import { layOutJson } from "../../src/checker/syntax/json-layout.ts";
import { ROOT, sandbox, seeded } from "../support/index.js";

const word = fc.string({ unit: fc.constantFrom(...'ab "[{,ä語🎉'), maxLength: 30, size: "max" });
const { collection } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, word, fc.integer(), fc.boolean(), tie("collection")),
  collection: fc.oneof(
    fc.array(tie("value"), { maxLength: 4 }),
    fc.array(fc.integer(), { maxLength: 20, size: "max" }),
    fc.dictionary(word, tie("value"), { maxKeys: 3 }),
  ),
}));
const texts = fc
  .sample(collection, seeded(200))
  .flatMap((value) => [JSON.stringify(value), JSON.stringify(value, null, 1)]);

test("JSON is laid out as Prettier does it", async () => {
  for (const text of texts)
    expect(layOutJson(text, "  ")).toBe(await format(text, { parser: "json" }));
});

test("with tabs, JSON is laid out as Biome does it", () => {
  const box = sandbox(Object.fromEntries(texts.map((text, nth) => [`${nth}.json`, text])));
  expect(box.exec(`${ROOT}/node_modules/.bin/biome`, ["format", "--write"]).exit).toBe(0);
  for (const [nth, text] of texts.entries())
    expect(layOutJson(text, "\t")).toBe(box.read(`${nth}.json`));
});
