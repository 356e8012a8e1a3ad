// Packs the extension into loopfile.vsix at the project's root, with the built language server.
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { licencesOf } from "../../scripts/licences.js";

process.chdir(resolve(import.meta.dirname, "../.."));
const HERE = "editors/vscode";
const OUT = `${HERE}/out`;
const json = (file) => JSON.parse(readFileSync(file, "utf8"));
const { version } = json("package.json");
// The bundles are CommonJS.
const { devDependencies: _, type: __, ...manifest } = json(`${HERE}/package.json`);

execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--project", HERE], {
  stdio: "inherit",
});
rmSync(OUT, { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: [`${HERE}/src/extension.ts`],
  outdir: OUT,
  bundle: true,
  minify: true,
  metafile: true,
  platform: "node",
  external: ["vscode"],
});
for (const path of ["dist/lsp.js", "dist/yaml.js", "dist/jsonc.js", "LICENSE"])
  cpSync(path, `${OUT}/${path}`, { recursive: true });
cpSync(`${HERE}/README.md`, `${OUT}/README.md`);

const files = {
  "package.json": JSON.stringify({ ...manifest, version }, null, 2),
  "server.js": `require("./dist/lsp.js").serveLsp(${JSON.stringify(version)});\n`,
  "THIRD-PARTY-LICENSES.txt": `${licencesOf(Object.keys(metafile.inputs))}\n${readFileSync("dist/THIRD-PARTY-LICENSES.txt")}`,
  ".vscodeignore": "",
};
for (const [name, text] of Object.entries(files)) writeFileSync(`${OUT}/${name}`, text);
await createVSIX({
  cwd: resolve(OUT),
  packagePath: resolve("loopfile.vsix"),
  dependencies: false,
  allowMissingRepository: true,
});
