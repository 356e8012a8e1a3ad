// Writes schemas/*.schema.json from the zod sources; with --check, fails when the committed files differ.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";
import * as z from "zod";

const withoutValidators = {
  name: "without validators",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /\/generated\// }, ({ path }) => ({ path, namespace: "empty" }));
    onLoad({ filter: /.*/, namespace: "empty" }, () => ({ contents: "module.exports = {};" }));
  },
};
const SOURCE = "node_modules/.cache/loopfile/schemas.mjs";
// Each file named schema.ts exports SCHEMAS, its published schemas by name.
const sources = readdirSync("src", { recursive: true }).filter(
  (name) => basename(name) === "schema.ts",
);
const contents = sources.map(
  (name, nth) => `export { SCHEMAS as of${nth} } from ${JSON.stringify(`./${name}`)};`,
);
await build({
  stdin: { contents: contents.join("\n"), resolveDir: "src" },
  bundle: true,
  format: "esm",
  packages: "external",
  outfile: SOURCE,
  // The list of formats imports the validators, which are made from this script's output.
  plugins: [withoutValidators],
});
const SCHEMAS = Object.assign({}, ...Object.values(await import(`../${SOURCE}`)));

const isPlainUnion = (schema) => Object.keys(schema).join() === "anyOf";

/**
 * With `enum`, a validator gives one error that lists the words. Draft-07 has no place in it for
 * each word's meaning, so those become a list in the description.
 */
function asEnum(description, branches) {
  const meanings = branches.map((branch) => `- ${branch.const}: ${branch.description}`);
  return {
    description: `${description}\n\n${meanings.join("\n")}`,
    enum: branches.map((branch) => branch.const),
  };
}

/** A name and no address, so that it depends on no host. The number is the protocol's version. */
function published(name, source) {
  const { $schema, ...schema } = z.toJSONSchema(source, { target: "draft-07" });
  return { $schema, $id: `urn:loopfile:1:${name}`, ...schema };
}

/** Ajv's strict mode takes no list of types, and editors read flat unions best. */
function tidy(_key, schema, isBranch = false) {
  if (typeof schema !== "object" || schema === null || Array.isArray(schema)) return schema;
  const { title, description, ...rest } = schema;
  if (typeof (title ?? description ?? "") !== "string" || typeof (description ?? "") !== "string")
    return schema;
  if (Array.isArray(rest.type)) {
    rest.anyOf = rest.type.map((type) => ({ type }));
    delete rest.type;
  }
  if (Array.isArray(rest.anyOf)) {
    rest.anyOf = rest.anyOf
      .map((branch) => tidy("", branch, true))
      .flatMap((branch) => (isPlainUnion(branch) ? branch.anyOf : branch));
  }
  if (!isBranch && rest.anyOf?.every((branch) => typeof branch.const === "string"))
    return asEnum(description, rest.anyOf);
  if (rest.maximum === Number.MAX_SAFE_INTEGER) delete rest.maximum;
  if (JSON.stringify(rest.additionalProperties) === "{}") delete rest.additionalProperties;
  return title || description
    ? { $schema: rest.$schema, $id: rest.$id, title, description, ...rest }
    : rest;
}

const expected = new Map(
  Object.entries(SCHEMAS).map(([name, schema]) => [
    `schemas/${name}.schema.json`,
    `${JSON.stringify(published(name, schema), tidy, 2)}\n`,
  ]),
);

if (process.argv.includes("--check")) {
  const present = readdirSync("schemas").filter((name) => name.endsWith(".schema.json"));
  const files = new Set([...expected.keys(), ...present.map((name) => `schemas/${name}`)]);
  const drifted = [...files].filter(
    (file) => !existsSync(file) || readFileSync(file, "utf8") !== expected.get(file),
  );
  for (const file of drifted)
    console.error(`${file} differs from its zod source. Run: npm run schemas`);
  process.exitCode = drifted.length > 0 ? 1 : 0;
} else {
  for (const [file, text] of expected) writeFileSync(file, text);
}
