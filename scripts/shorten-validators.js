// Rewrites the code that Ajv generates. Its checks stay as they are, but most of its size goes into
// reporting failures.
import { runInNewContext } from "node:vm";

/**
 * What Ajv writes for each failure: an object, and the steps that add it to the list and count it.
 */
const FAILURE = new RegExp(
  String.raw`const err\d+ = \{instancePath(?::instancePath(?<below>\+.*?))?,schemaPath:"[^"]*",` +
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
  pattern: /^pattern: (?<detail>.*)$/,
  minimum: /limit: (?<detail>.*)$/,
};
/** Ajv keeps a copy of each schema, to look the details up in. */
const SCHEMA_COPY = /const (?<name>schema\d+) = (?<json>\{.*?\});(?=const |function |export )/g;
/**
 * Each of Ajv's functions keeps failures of its own, and its caller takes them over. Here all add
 * to one list.
 */
const OPENING = ', {instancePath="", parentData, parentDataProperty, rootData=data}={}){';
const OWN_FAILURES =
  /let vErrors = null;let errors = 0;|validate\d+\.errors = \w+;return (?:errors === 0|true);/g;
const CALL = new RegExp(
  String.raw`if\(!\((?<name>validate\d+)\((?<value>[^,]*), \{instancePath:instancePath(?<below>\+.*?),parentData:[^}]*\}\)\)\)` +
    String.raw`\{vErrors = vErrors === null \? [^;]*;errors = vErrors\.length;\}`,
  "g",
);
const EXPORT = /export const (?<name>\w+) = (?<check>validate\d+);/g;
const NUMBER_TEST = /\(typeof (?<value>[\w$.[\]]+) == "number"\) && \(isFinite\(\k<value>\)\)/g;
const INTEGER_TEST =
  /\(\(typeof (?<value>[\w$.[\]]+) == "number"\) && \(!\(\k<value> % 1\) && !isNaN\(\k<value>\)\)\) && \(isFinite\(\k<value>\)\)/g;
const OBJECT_TEST =
  /(?<value>[\w$.[\]]+) && typeof \k<value> == "object" && !isArray\(\k<value>\)/g;
const KEY_ESCAPE = /(?<key>\w+)\.replace\(\/~\/g, "~0"\)\.replace\(\/\\\/\/g, "~1"\)/g;
const SHARED = `
let vErrors = null;
let errors = 0;
const isArray = Array.isArray;
const isNumber = Number.isFinite;
const isInteger = Number.isInteger;
function isObject(value) {
  return value !== null && typeof value === "object" && !isArray(value);
}
function escapeKey(key) {
  return key.replaceAll("~", "~0").replaceAll("/", "~1");
}
function fail(pointer, keyword, detail) {
  vErrors ??= [];
  vErrors.push({ pointer, keyword, detail });
  errors++;
}
function validator(check) {
  return function isValid(value) {
    vErrors = null;
    errors = 0;
    check(value, "");
    isValid.errors = vErrors;
    return errors === 0;
  };
}
`;

function schemaCopiesIn(code) {
  const copies = {};
  for (const { groups } of code.matchAll(SCHEMA_COPY))
    copies[groups.name] = JSON.parse(groups.json);
  return copies;
}

/**
 * A failure's detail as code. With a value in place of each look-up, bundlers drop the copies of
 * the schemas.
 */
function detailOf(keyword, params, copies) {
  const detail = DETAILS[keyword]?.exec(params).groups.detail ?? "undefined";
  return detail.startsWith("schema") ? JSON.stringify(runInNewContext(detail, copies)) : detail;
}

/**
 * Each kind of failure gets a function, which takes the pointer to the value and records a
 * `SchemaFailure`.
 */
export function shortened(code) {
  const copies = schemaCopiesIn(code);
  const reporters = new Map();
  const callFor = ({ below = "", keyword, params }) => {
    const kind = `"${keyword}", ${detailOf(keyword, params, copies)}`;
    if (!reporters.has(kind)) reporters.set(kind, `fail${reporters.size}`);
    return `${reporters.get(kind)}(pointer${below});`;
  };
  const checks = code
    .replaceAll(OPENING, ", pointer){")
    .replace('"use strict";', "")
    .replace(OWN_FAILURES, "")
    .replace(CALL, "$<name>($<value>, pointer$<below>);")
    .replace(EXPORT, "export const $<name> = /* @__PURE__ */ validator($<check>);")
    .replaceAll("Array.isArray(", "isArray(")
    .replace(NUMBER_TEST, "isNumber($<value>)")
    .replace(INTEGER_TEST, "isInteger($<value>)")
    .replace(OBJECT_TEST, "isObject($<value>)")
    .replace(KEY_ESCAPE, "escapeKey($<key>)")
    .replace(FAILURE, (...match) => callFor(match.at(-1)));
  if (/instancePath|\.errors\b/.test(checks))
    throw new Error(
      "Ajv's code has a new shape. Adapt the patterns in scripts/shorten-validators.js.",
    );
  const functions = [...reporters].map(
    ([kind, name]) => `function ${name}(pointer) { fail(pointer, ${kind}); }\n`,
  );
  return SHARED + functions.join("") + checks;
}
