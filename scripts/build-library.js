// Compiles the library with tsc alone. Of its output, only what the entry points reach is kept: the rest belongs to
// the command or the schemas, and names packages that users of the library do not have.
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, rmdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { build } from "esbuild";

const FOLDER = "dist/lib";
const ENTRIES = ["index", "node", "serve/remark/index"].map((name) => `${FOLDER}/${name}`);

function tsc(...args) {
  return execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", ...args], {
    encoding: "utf8",
  });
}

async function reachedModules() {
  const { metafile } = await build({
    entryPoints: ENTRIES.map((entry) => `${entry}.js`),
    outdir: "unused",
    write: false,
    bundle: true,
    metafile: true,
    format: "esm",
    packages: "external",
  });
  return Object.keys(metafile.inputs);
}

function reachedDeclarations() {
  const entries = ENTRIES.map((entry) => `${entry}.d.ts`);
  return tsc("--ignoreConfig", "--listFilesOnly", "--module", "nodenext", ...entries).split(
    /\r?\n/,
  );
}

function removeAllBut(files) {
  const kept = new Set(files.map((file) => resolve(file)));
  // In reverse order, a folder comes after all that it holds.
  for (const name of readdirSync(FOLDER, { recursive: true }).sort().reverse()) {
    const path = resolve(FOLDER, name);
    if (statSync(path).isDirectory()) {
      if (readdirSync(path).length === 0) rmdirSync(path);
    } else if (!kept.has(path)) rmSync(path);
  }
}

tsc("--project", "scripts/tsconfig.library.json");
cpSync("src/generated", `${FOLDER}/generated`, { recursive: true });
writeFileSync(`${FOLDER}/package.json`, '{ "type": "module" }\n');
removeAllBut([...(await reachedModules()), ...reachedDeclarations(), `${FOLDER}/package.json`]);
