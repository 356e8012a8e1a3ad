// Builds dist/. Everything is bundled, so the package has no dependencies and a command loads few files.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { posix } from "node:path";
import { build } from "esbuild";
import { writeValidators } from "./validators.js";

const TYPES = "dist/types";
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

/** Replaces a module by functions that load `target` on the first call. Most commands never make one. */
function lazily(filter, target, names) {
  const contents = names
    .map((name) => `export function ${name}(...args) { return require("${target}").${name}(...args); }`)
    .join("\n");
  const namespace = `lazy ${filter}`;
  return {
    name: namespace,
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /.*/, namespace }, ({ path }) => ({ path, external: true }));
      onResolve({ filter, namespace: "file" }, () => ({ path: target, namespace }));
      onLoad({ filter: /.*/, namespace }, () => ({ contents }));
    },
  };
}

function lazyModule(name, target = name) {
  return lazily(
    new RegExp(`^${name}$`),
    target,
    Object.keys(require(name)).filter((key) => /^[a-z]\w+$/.test(key) && key !== "default"),
  );
}

/** Leaves each `import()` that matches to another file of dist/. */
function elsewhere(filter, target) {
  const redirect = ({ kind }) => (kind === "dynamic-import" ? { path: target, external: true } : undefined);
  return { name: `elsewhere ${filter}`, setup: ({ onResolve }) => onResolve({ filter }, redirect) };
}

rmSync("dist", { recursive: true, force: true });
writeValidators();

// The command is CommonJS, which Node starts several milliseconds sooner than a module. Beside "full", it has
// two small bundles: "quick" for check-done and next, and "hook" for an unarmed hook. They take the rare rest from "full".
const builtIns = ["crypto", "child_process", "os", "tty", "timers/promises"].map((name) => lazyModule(`node:${name}`));
const lazy = [lazyModule("yaml", "./yaml.js"), lazyModule("jsonc-parser", "./jsonc.js"), ...builtIns];
const supported = { "dynamic-import": false };
const launched = { supported, banner: { js: "(function (module, require, __dirname) {" }, footer: { js: "})" } };
const offered = {
  main: "cli/dispatch",
  readJournal: "formats/journal/read",
  readQueue: "formats/queue/read",
  replyArmed: "loop/armed",
  replyWorker: "loop/worker-reply",
};
const contents = Object.entries(offered)
  .map(([name, file]) => `export { ${name} } from "./${file}.ts";`)
  .join("\n");
await bundle({
  ...launched,
  stdin: { contents, resolveDir: "src" },
  outfile: "dist/full.js",
  plugins: [...lazy, elsewhere(/mcp\/server/, "./mcp.js"), elsewhere(/lsp\/server/, "./lsp.js")],
});
await bundle({
  ...launched,
  entryPoints: ["src/cli/dispatch.ts"],
  outfile: "dist/quick.js",
  plugins: [
    ...lazy,
    lazily(/journal\/read/, "full", ["readJournal"]),
    lazily(/queue\/read/, "full", ["readQueue"]),
    elsewhere(/./, "full"),
  ],
});
await bundle({
  ...launched,
  stdin: { contents: 'export { answerStop as main } from "./cli/commands/hook.ts";', resolveDir: "src" },
  outfile: "dist/hook.js",
  plugins: [...lazy, elsewhere(/./, "full")],
});
await bundle({
  entryPoints: { mcp: "src/mcp/server.ts", lsp: "src/lsp/server.ts" },
  outdir: "dist",
  plugins: lazy,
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
// Only the declarations that the entry points reach are shipped; the others name packages that users do not have.
const declarations = new Set(Object.keys(entryPoints).map((name) => `${name}.d.ts`));
for (const name of declarations) {
  const text = readFileSync(`${TYPES}/${name}`, "utf8").replace(/(["'])(\.[^"']*)\.ts\1/g, (_, mark, path) => {
    declarations.add(posix.join(posix.dirname(name), `${path}.d.ts`));
    return `${mark}${path}.js${mark}`;
  });
  mkdirSync(posix.dirname(`dist/lib/${name}`), { recursive: true });
  writeFileSync(`dist/lib/${name}`, text);
}
rmSync(TYPES, { recursive: true });

const licences = [...bundled]
  .filter(Boolean)
  .sort()
  .map((folder) => {
    const { name, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
    const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
    return `${name} (${license})\n\n${file ? readFileSync(`${folder}/${file}`, "utf8") : ""}`;
  });
writeFileSync("dist/THIRD-PARTY-LICENSES.txt", licences.join(`\n${"-".repeat(80)}\n`));
