// Compiles the published schemas to plain functions, so that the checker enforces what it publishes without Ajv.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import Ajv from "ajv";
import standalone from "ajv/dist/standalone/index.js";
import { shortened } from "./shorten-validators.js";

const FOLDER = "src/generated";
const camel = (name) => name.replace(/(?:^|-)(.)/g, (_, letter) => letter.toUpperCase());

/** The same schema without hints, and with unions in the forms that compile to the least code. */
function compact({ title, description, $comment, examples, definitions, ...schema }) {
  // Readers call a definition's validator on each item themselves, which keeps the cost of many errors linear.
  if (schema.$ref || schema.allOf?.[0].$ref) return {};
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

/** `schemas` are by the name that each validator is exported under. */
function compile(schemas) {
  const ajv = new Ajv({
    strict: true,
    allowUnionTypes: true,
    allErrors: true,
    messages: false,
    code: { source: true, esm: true },
  });
  for (const [name, schema] of schemas) ajv.addSchema(compact(schema), name);
  const exported = Object.fromEntries(schemas.map(([name]) => [name, name]));
  return shortened(standalone(ajv, exported));
}

rmSync(FOLDER, { recursive: true, force: true });
mkdirSync(FOLDER, { recursive: true });
for (const file of readdirSync("schemas").filter((name) => name.endsWith(".schema.json"))) {
  const name = file.replace(".schema.json", "");
  const root = JSON.parse(readFileSync(`schemas/${file}`, "utf8"));
  const parts = Object.entries({ [name]: root, ...root.definitions });
  const schemas = parts.map(([part, schema]) => [`is${camel(part)}`, schema]);
  writeFileSync(`${FOLDER}/${name}.js`, `// @ts-self-types="./${name}.d.ts"\n${compile(schemas)}`);
  const types = schemas.map(
    ([part]) => `export const ${part}: import("../checker/syntax/schema-check.ts").Validator;\n`,
  );
  writeFileSync(`${FOLDER}/${name}.d.ts`, types.join(""));
}

// This script has emptied the folder, so it has the rest of it written too.
await import("./package-data.js");
