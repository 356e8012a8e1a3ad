// Compiles the published schemas to plain functions, so that the checker enforces what it publishes
// without Ajv.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import Ajv from "ajv";
import standalone from "ajv/dist/standalone/index.js";
import { shortened } from "./shorten-validators.js";

const FOLDER = "src/generated";
const camel = (name) => name.replace(/(?:^|-)(.)/g, (_, letter) => letter.toUpperCase());

/** The same schema without hints, and with unions in the forms that compile to the least code. */
function compact({ $id, title, description, $comment, examples, definitions, ...schema }) {
  // Readers call a definition's validator on each item themselves, which keeps the cost of many
  // errors linear.
  if (schema.$ref || schema.allOf?.[0].$ref) return {};
  // Every key is text anyway.
  if (JSON.stringify(schema.propertyNames) === '{"type":"string"}') delete schema.propertyNames;
  for (const key of ["items", "additionalProperties"])
    if (schema[key]) schema[key] = compact(schema[key]);
  if (schema.properties) {
    schema.properties = Object.fromEntries(
      Object.entries(schema.properties).map(([key, each]) => [key, compact(each)]),
    );
  }
  if (schema.anyOf) return compactUnion(schema.anyOf.map(compact));
  // A constant says its type too.
  return "const" in schema ? { const: schema.const } : schema;
}

function compactUnion(all) {
  const allows = (type) =>
    all.some((branch) => JSON.stringify(branch) === JSON.stringify({ type }));
  const allowsAnything = all.some((branch) => Object.keys(branch).length === 0);
  if (allowsAnything) return {};
  const words = all
    .filter((branch) => "const" in branch && !allows(typeof branch.const))
    .map((branch) => branch.const);
  const typed = all.filter((branch) => !("const" in branch));
  // Each keyword applies to one type only, so branches of different types can be merged.
  const types = typed.map(({ type }) => type);
  const branches =
    typed.length > 1 && new Set(types).size === types.length
      ? [{ ...Object.assign({}, ...typed), type: types }]
      : typed;
  if (words.length > 0) branches.unshift({ enum: words });
  return branches.length === 1 ? branches[0] : { anyOf: branches };
}

/** A schema that is shorter than this compiles to less code than a call does. */
const SHORTEST_SHARED = 40;

/** The schemas of all properties, at any depth. */
function* propertySchemasIn(schema) {
  const own = Object.values(schema.properties ?? {});
  yield* own;
  const inner = [...own, ...(schema.anyOf ?? []), schema.items, schema.additionalProperties];
  for (const each of inner.filter(Boolean)) yield* propertySchemasIn(each);
}

/**
 * Turns the property schemas that recur into references, so that each is compiled once. Gives them
 * by their ids.
 */
function shareRepeats(schemas) {
  const byText = new Map();
  for (const property of schemas.flatMap((schema) => [...propertySchemasIn(schema)])) {
    const text = JSON.stringify(property);
    byText.set(text, [...(byText.get(text) ?? []), property]);
  }
  const shared = new Map();
  for (const [text, places] of byText) {
    if (places.length < 2 || text.length < SHORTEST_SHARED) continue;
    const id = `shared${shared.size}`;
    shared.set(id, { ...places[0] });
    for (const place of places) {
      for (const keyword of Object.keys(place)) delete place[keyword];
      place.$ref = id;
    }
  }
  return shared;
}

/**
 * One module with every validator, each exported under its `id`. Bundlers keep those that are used.
 */
function compile(validators) {
  const ajv = new Ajv({
    strict: true,
    allowUnionTypes: true,
    allErrors: true,
    messages: false,
    inlineRefs: false,
    code: { source: true, esm: true },
  });
  for (const [id, schema] of shareRepeats(validators.map(({ schema }) => schema)))
    ajv.addSchema(schema, id);
  for (const { id, schema } of validators) ajv.addSchema(schema, id);
  return shortened(standalone(ajv, Object.fromEntries(validators.map(({ id }) => [id, id]))));
}

/** A published schema has a validator, and so has each of its definitions. */
function validatorsOf(name) {
  const root = JSON.parse(readFileSync(`schemas/${name}.schema.json`, "utf8"));
  return Object.entries({ [name]: root, ...root.definitions }).map(([part, schema]) => ({
    id: `is${camel(part)}In${camel(name)}`,
    exportName: `is${camel(part)}`,
    schema: compact(schema),
  }));
}

function writeModule(name, validators) {
  const exported = validators.map(({ id, exportName }) => `${id} as ${exportName}`).join(", ");
  const code = `// @ts-self-types="./${name}.d.ts"\nexport { ${exported} } from "./validators.js";\n`;
  writeFileSync(`${FOLDER}/${name}.js`, code);
  const types = validators.map(
    ({ exportName }) =>
      `export const ${exportName}: import("../checker/syntax/schema-check.ts").Validator;\n`,
  );
  writeFileSync(`${FOLDER}/${name}.d.ts`, types.join(""));
}

rmSync(FOLDER, { recursive: true, force: true });
mkdirSync(FOLDER, { recursive: true });
const all = [];
for (const file of readdirSync("schemas").filter((name) => name.endsWith(".schema.json"))) {
  const name = file.replace(".schema.json", "");
  const validators = validatorsOf(name);
  writeModule(name, validators);
  all.push(...validators);
}
writeFileSync(`${FOLDER}/validators.js`, compile(all));

// This script has emptied the folder, so it has the rest of it written too.
await import("./package-data.js");
