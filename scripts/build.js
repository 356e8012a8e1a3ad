// Builds dist/. Everything is bundled, so the package has no dependencies and a command loads few files.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { build } from "esbuild";
import { writeValidators } from "./validators.js";

const require = createRequire(import.meta.url);
const bundled = new Set();

async function bundle(options) {
  const { metafile } = await build({
    bundle: true,
    minify: true,
    metafile: true,
    target: "node20",
    platform: "node",
    format: "cjs",
    legalComments: "none",
    mainFields: ["module", "main"],
    // This build of yaml reads no environment variable, which Deno and browsers need.
    alias: { yaml: "./node_modules/yaml/browser/index.js" },
    define: options.format === "esm" ? {} : { "import.meta.dirname": "__dirname" },
    ...options,
  });
  for (const input of Object.keys(metafile.inputs)) bundled.add(/.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input)?.[0]);
}

/** Replaces modules by functions that load them on the first call. Most commands never make one. */
function lazily(targets) {
  const forward = (target) => (name) =>
    `export function ${name}(...args) { return require(${JSON.stringify(target)}).${name}(...args); }`;
  return {
    name: "lazily",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /.*/ }, ({ path, namespace }) => {
        if (namespace === "lazy") return { path, external: true };
        return path in targets ? { path, namespace: "lazy" } : undefined;
      });
      onLoad({ filter: /.*/, namespace: "lazy" }, ({ path }) => {
        const names = Object.entries(Object.getOwnPropertyDescriptors(require(path))).filter(
          ([name]) => /^[a-z]\w+$/.test(name) && name !== "default",
        );
        return { contents: names.map(([name]) => forward(targets[path])(name)).join("\n") };
      });
    },
  };
}

/** Leaves an import to another file of dist/. */
function elsewhere(filter, file) {
  return {
    name: "elsewhere",
    setup: ({ onResolve }) => onResolve({ filter }, ({ path }) => ({ path: file(path), external: true })),
  };
}

rmSync("dist", { recursive: true, force: true });
writeValidators();

// The command is CommonJS, which Node starts several milliseconds sooner than a module.
const builtIns = ["node:crypto", "node:child_process", "node:os", "node:tty", "node:timers/promises"];
const lazy = lazily({
  yaml: "./yaml.js",
  "jsonc-parser": "./jsonc.js",
  ...Object.fromEntries(builtIns.map((name) => [name, name])),
});
const servers = elsewhere(/(?:mcp|lsp)\/server\.ts$/, (path) => `./${/(mcp|lsp)\/server/.exec(path)[1]}.js`);
const supported = { "dynamic-import": false };
await bundle({
  entryPoints: { dispatch: "src/cli/dispatch.ts" },
  outdir: "dist",
  plugins: [lazy, servers],
  supported,
  banner: { js: "(function (module, require, __dirname) {" },
  footer: { js: "})" },
});
await bundle({
  entryPoints: { mcp: "src/mcp/server.ts", lsp: "src/lsp/server.ts" },
  outdir: "dist",
  plugins: [lazy],
  supported,
});
await bundle({
  entryPoints: { yaml: "node_modules/yaml/browser/index.js", jsonc: "node_modules/jsonc-parser/lib/esm/main.js" },
  outdir: "dist",
});
const launcher = `#!/usr/bin/env node\n${readFileSync("scripts/launcher.cjs", "utf8")}`;
writeFileSync("dist/cli.js", launcher, { mode: 0o755 });
writeFileSync("dist/check-done.js", launcher.replace("[...process", '["check-done", ...process'), { mode: 0o755 });
writeFileSync("dist/package.json", '{ "type": "commonjs" }\n');
execFileSync(process.execPath, ["scripts/warm-up.js"], { env: { CLAUDE_LOCAL_DIR: "." }, input: "{}", stdio: "pipe" });

const entryPoints = { index: "src/index.ts", node: "src/node.ts", "remark/index": "src/remark/index.ts" };
await bundle({ entryPoints, outdir: "dist/lib", format: "esm", splitting: true, minify: false });
writeFileSync("dist/lib/package.json", '{ "type": "module" }\n');
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--project", "scripts/tsconfig.types.json"], {
  stdio: "inherit",
});
for (const name of readdirSync("dist/lib", { recursive: true }).filter((each) => each.endsWith(".d.ts"))) {
  writeFileSync(
    `dist/lib/${name}`,
    readFileSync(`dist/lib/${name}`, "utf8").replace(/(["']\.[^"']*)\.ts(["'])/g, "$1.js$2"),
  );
}

const licences = [...bundled]
  .filter(Boolean)
  .sort()
  .map((folder) => {
    const { name, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
    const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
    return `${name} (${license})\n\n${file ? readFileSync(`${folder}/${file}`, "utf8") : ""}`;
  });
writeFileSync("dist/THIRD-PARTY-LICENSES.txt", licences.join(`\n${"-".repeat(80)}\n`));
