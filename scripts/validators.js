// Compiles the published schemas to plain functions, so that the checker enforces what it publishes without Ajv.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import Ajv from "ajv";
import standalone from "ajv/dist/standalone/index.js";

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

/** What Ajv writes for each failure: an object, and the steps that add it to the list and count it. */
const FAILURE = new RegExp(
  String.raw`const err\d+ = \{instancePath(?::instancePath\+(?<pointer>.*?))?,schemaPath:"[^"]*",` +
    String.raw`keyword:"(?<keyword>[^"]*)",params:\{(?<params>.*?)\}(?:,propertyName:\w+)?\};` +
    String.raw`if\(vErrors === null\)\{vErrors = \[err\d+\];\}else \{vErrors\.push\(err\d+\);\}errors\+\+;`,
  "g",
);
/** By keyword, the one of Ajv's parameters that our messages show. */
const DETAILS = {
  type: /^type: (?<detail>.*)$/,
  required: /^missingProperty: (?<detail>.*)$/,
  enum: /^allowedValues: (?<detail>.*)$/,
  const: /^allowedValue: (?<detail>.*)$/,
  minimum: /limit: (?<detail>.*)$/,
};
/** Ajv keeps a copy of each schema, to look the details up in. */
const SCHEMA_COPY = /const (?<name>schema\d+) = (?<json>\{.*?\});(?=const |function |export )/g;
/** A validator's second parameter serves one that calls another. None does, so they also share their variables. */
const CONTEXT = ', {instancePath="", parentData, parentDataProperty, rootData=data}={}';
const OWN_VARIABLES = "let vErrors = null;let errors = 0;";
const NUMBER_TEST = /\(typeof (?<value>[\w$.[\]]+) == "number"\) && \(isFinite\(\k<value>\)\)/g;
const SHARED = `
let vErrors = null;
let errors = 0;
function fail(pointer, keyword, detail) {
  vErrors ??= [];
  vErrors.push({ pointer, keyword, detail });
  errors++;
}
`;

/** Ajv's code with the same checks, in which each failure is one call. Failures were most of its size. */
function withShortFailures(code) {
  const copies = {};
  for (const { groups } of code.matchAll(SCHEMA_COPY))
    copies[groups.name] = JSON.parse(groups.json);
  const callFor = ({ pointer = '""', keyword, params }) => {
    const detail = DETAILS[keyword]?.exec(params).groups.detail;
    // With the value in place of a look-up, bundlers drop the copy of the schema.
    const value = detail?.startsWith("schema")
      ? JSON.stringify(runInNewContext(detail, copies))
      : detail;
    return `fail(${pointer},"${keyword}"${value === undefined ? "" : `,${value}`});`;
  };
  const short = code
    .replaceAll(CONTEXT, "")
    .replaceAll(OWN_VARIABLES, "vErrors = null;errors = 0;")
    .replace(FAILURE, (...match) => callFor(match.at(-1)))
    .replace(NUMBER_TEST, "Number.isFinite($<value>)");
  if (short.includes("instancePath"))
    throw new Error("Ajv's code has a new shape. Adapt the patterns in scripts/validators.js.");
  return short + SHARED;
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
  return withShortFailures(standalone(ajv, exported));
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
