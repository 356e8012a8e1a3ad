import { readdirSync, readFileSync } from "node:fs";
import Ajv from "ajv";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ROOT, seeded } from "../support/index.js";

const NAMES = readdirSync(`${ROOT}/schemas`)
  .filter((file) => file.endsWith(".schema.json"))
  .map((file) => file.replace(".schema.json", ""));
const ANYTHING = fc.constantFrom(null, true, 0, 1, -1, 1.5, "", " ", "a", [], [1], [""], [{}], {});
const BY_TYPE = { string: "a", number: 1, integer: 1, boolean: true, null: null };

/** Readers check what a reference stands for by themselves, so a validator takes anything there. */
function withoutReferences(_key, value) {
  return value?.$ref || value?.allOf?.[0].$ref ? {} : value;
}

/** Values that fit a schema in most places. */
function nearlyFitting(schema) {
  return fc.oneof({ arbitrary: fitting(schema), weight: 12 }, { arbitrary: ANYTHING, weight: 1 });
}

function fitting(schema) {
  if (schema === true) return ANYTHING;
  if (schema.anyOf) return fc.oneof(...schema.anyOf.map(fitting));
  if ("const" in schema) return fc.constant(schema.const);
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (schema.items) return fc.array(nearlyFitting(schema.items), { maxLength: 2 });
  if (schema.type !== "object")
    return schema.type in BY_TYPE ? fc.constant(BY_TYPE[schema.type]) : ANYTHING;
  const members = Object.entries({
    other: schema.additionalProperties || {},
    ...schema.properties,
  });
  const record = Object.fromEntries(members.map(([key, each]) => [key, nearlyFitting(each)]));
  return fc.record(record, { requiredKeys: schema.required ?? [], noNullPrototype: true });
}

test.each(NAMES)("the shortened validators of %s give stock Ajv's verdicts", async (name) => {
  const text = readFileSync(`${ROOT}/schemas/${name}.schema.json`, "utf8");
  const { definitions, ...root } = JSON.parse(text, withoutReferences);
  const validators = await import(`${ROOT}/src/generated/${name}.js`);
  for (const [part, schema] of Object.entries({ [name]: root, ...definitions })) {
    const exportName = `is-${part}`.replace(/-(.)/g, (_, letter) => letter.toUpperCase());
    const stock = new Ajv({ strict: false }).compile(schema);
    fc.assert(
      fc.property(nearlyFitting(schema), (value) => {
        expect(validators[exportName](value)).toBe(stock(value));
      }),
      seeded(300),
    );
  }
});
