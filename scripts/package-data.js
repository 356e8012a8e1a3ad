// Writes what a copy that is loaded by URL cannot read from files: the version, the schemas, the writing guide and
// the skill as a module, and the import map with which Deno finds that copy's dependencies.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

const FOLDER = "src/generated";
const SUFFIX = ".schema.json";
const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));
const { version, dependencies, devDependencies } = readJson("package.json");

/** By name, and without indentation, which is half of their size. */
function schemaTexts() {
  const files = readdirSync("schemas").filter((file) => file.endsWith(SUFFIX));
  const texts = {};
  for (const file of files.sort())
    texts[file.slice(0, -SUFFIX.length)] = JSON.stringify(readJson(`schemas/${file}`));
  return texts;
}

/** Each is a function, so that a bundle can put off loading the module until one is called. */
const EXPORTS = [
  { name: "packageVersion", type: "string", value: version },
  { name: "schemaTexts", type: "Record<string, string>", value: schemaTexts() },
  { name: "writingGuide", type: "string", value: readFileSync("spec/writing.md", "utf8") },
  { name: "skillText", type: "string", value: readFileSync("skills/loopfile/SKILL.md", "utf8") },
];

function writeModule() {
  let code = '// @ts-self-types="./package-data.d.ts"\n';
  let declarations = "";
  for (const { name, type, value } of EXPORTS) {
    code += `export function ${name}() { return ${JSON.stringify(value)}; }\n`;
    declarations += `export function ${name}(): ${type};\n`;
  }
  writeFileSync(`${FOLDER}/package-data.js`, code);
  writeFileSync(`${FOLDER}/package-data.d.ts`, declarations);
}

/** The servers' libraries are devDependencies, since npm gets them bundled. Deno fetches only what is imported. */
function writeImportMap() {
  const imports = {};
  for (const [name, range] of Object.entries({ ...dependencies, ...devDependencies })) {
    imports[name] = `npm:${name}@${range}`;
    imports[`${name}/`] = `npm:/${name}@${range}/`;
  }
  writeFileSync(`${FOLDER}/import-map.json`, `${JSON.stringify({ imports }, null, 2)}\n`);
}

writeModule();
writeImportMap();
