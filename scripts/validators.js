// Compiles the published schemas to plain functions, so that the checker enforces what it publishes without Ajv.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import Ajv from "ajv";
import standalone from "ajv/dist/standalone/index.js";

const FOLDER = "src/formats/generated";
const camel = (name) => name.replace(/(?:^|-)(.)/g, (_, letter) => letter.toUpperCase());

/** Readers call a definition's validator on each item themselves, which keeps the cost of many errors linear. */
function shallow(key, schema) {
  if (key === "definitions") return undefined;
  if (schema?.$ref) return true;
  const words = schema?.anyOf?.filter((branch) => "const" in branch) ?? [];
  if (words.length < 2) return schema;
  return {
    anyOf: [{ enum: words.map((word) => word.const) }, ...schema.anyOf.filter((branch) => !("const" in branch))],
  };
}

export function writeValidators() {
  rmSync(FOLDER, { recursive: true, force: true });
  mkdirSync(FOLDER, { recursive: true });
  for (const file of readdirSync("schemas").filter((name) => name.endsWith(".schema.json"))) {
    const name = file.replace(".schema.json", "");
    const root = JSON.parse(readFileSync(`schemas/${file}`, "utf8"));
    const parts = { [`is${camel(name)}`]: root };
    for (const [part, schema] of Object.entries(root.definitions ?? {})) parts[`is${camel(part)}`] = schema;

    const ajv = new Ajv({ strict: true, allErrors: true, messages: false, code: { source: true, esm: true } });
    for (const [part, schema] of Object.entries(parts))
      ajv.addSchema(JSON.parse(JSON.stringify(schema, shallow)), part);
    const names = Object.keys(parts);
    const code = standalone(ajv, Object.fromEntries(names.map((part) => [part, part])));
    // Ajv keeps each whole schema, hints and all, to quote a few of its values in errors.
    const slim = code.replace(/"(?:description|title)":"(?:[^"\\]|\\.)*",?/g, "");
    writeFileSync(`${FOLDER}/${name}.js`, `// @ts-self-types="./${name}.d.ts"\n${slim}`);
    const types = names.map((part) => `export const ${part}: import("../schema-check.ts").Validator;\n`);
    writeFileSync(`${FOLDER}/${name}.d.ts`, types.join(""));
  }
}
