// Bundles the command, because a loop starts it on every turn and each file that it loads costs time.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, resolve } from "node:path";
import { build, transform } from "esbuild";
import { licencesOf } from "./licences.js";

const require = createRequire(import.meta.url);
const bundled = [];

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
    // This build of yaml is made of ES modules, so what is not used is left out.
    alias: { yaml: "./node_modules/yaml/browser/index.js" },
    // V8 defines a class field several times slower than it assigns one.
    tsconfigRaw: { compilerOptions: { useDefineForClassFields: false } },
    define: { "import.meta.dirname": "__dirname", "import.meta.url": '""' },
    ...options,
  });
  bundled.push(...Object.keys(metafile.inputs));
}

/** Replaces a package, or a file of src/, by functions that load `target` on the first call. Most commands make none. */
function lazily(module, target, names) {
  const contents = names
    .map(
      (name) =>
        `export function ${name}(...args) { return require("${target}").${name}(...args); }`,
    )
    .join("\n");
  const namespace = `lazy ${module}`;
  return {
    name: namespace,
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /.*/, namespace }, ({ path }) => ({ path, external: true }));
      onResolve(
        { filter: new RegExp(`${basename(module)}$`), namespace: "file" },
        ({ path, resolveDir }) =>
          path === module || resolve(resolveDir, path) === resolve("src", module)
            ? { path: target, namespace }
            : undefined,
      );
      onLoad({ filter: /.*/, namespace }, () => ({ contents }));
    },
  };
}

function lazyModule(name, target = name) {
  return lazily(
    name,
    target,
    Object.keys(require(name)).filter((key) => /^[a-z]\w+$/.test(key) && key !== "default"),
  );
}

/** Leaves each `import()` that matches to another file of dist/. */
function elsewhere(filter, target) {
  const redirect = ({ kind }) =>
    kind === "dynamic-import" ? { path: target, external: true } : undefined;
  return { name: `elsewhere ${filter}`, setup: ({ onResolve }) => onResolve({ filter }, redirect) };
}

// The command is CommonJS, which Node starts several milliseconds sooner than a module. Beside "full", it has
// two small bundles: "quick" for check-done and next, and "hook" for an unarmed hook. They take the rare rest from "full".
const builtIns = ["crypto", "child_process", "os", "tty", "timers/promises"].map((name) =>
  lazyModule(`node:${name}`),
);
const lazy = [
  lazyModule("yaml", "./yaml.js"),
  lazyModule("jsonc-parser", "./jsonc.js"),
  ...builtIns,
];
const supported = { "dynamic-import": false };
const launched = {
  supported,
  banner: { js: "(function (module, require, __dirname) {" },
  footer: { js: "})" },
};
const offered = {
  main: "cli/dispatch",
  readJournal: "checker/formats/team-journal/read",
  readQueue: "checker/formats/queue/read",
  replyArmed: "loop/hook/armed-reply",
  replyWorker: "loop/hook/worker-reply",
};
const contents = Object.entries(offered)
  .map(([name, file]) => `export { ${name} } from "./${file}.ts";`)
  .join("\n");
await bundle({
  ...launched,
  stdin: { contents, resolveDir: "src" },
  outfile: "dist/full.js",
  plugins: [
    ...lazy,
    lazily("generated/package-data.js", "./package-data.js", [
      "packageVersion",
      "schemaTexts",
      "skillText",
    ]),
    elsewhere(/mcp\/server/, "./mcp.js"),
    elsewhere(/lsp\/server/, "./lsp.js"),
  ],
});
await bundle({
  ...launched,
  entryPoints: ["src/cli/dispatch.ts"],
  outfile: "dist/quick.js",
  plugins: [
    ...lazy,
    lazily("checker/formats/team-journal/read.ts", "full", ["readJournal"]),
    lazily("checker/formats/queue/read.ts", "full", ["readQueue"]),
    elsewhere(/./, "full"),
  ],
});
await bundle({
  ...launched,
  stdin: {
    contents: 'export { answerStop as main } from "./cli/commands/hook.ts";',
    resolveDir: "src",
  },
  outfile: "dist/hook.js",
  plugins: [...lazy, elsewhere(/./, "full")],
});
await bundle({
  entryPoints: { mcp: "src/serve/mcp/server.ts", lsp: "src/serve/lsp/server.ts" },
  outdir: "dist",
  plugins: lazy,
  supported,
});
await bundle({
  entryPoints: {
    yaml: "node_modules/yaml/browser/index.js",
    jsonc: "node_modules/jsonc-parser/lib/esm/main.js",
    "package-data": "src/generated/package-data.js",
  },
  outdir: "dist",
});
for (const [name, preset] of Object.entries({ cli: [], "check-done": ["check-done"] })) {
  const options = {
    define: { PRESET_ARGUMENTS: JSON.stringify(preset) },
    banner: "#!/usr/bin/env node",
  };
  const { code } = await transform(readFileSync("scripts/launcher.cjs", "utf8"), options);
  writeFileSync(`dist/${name}.js`, code, { mode: 0o755 });
}
writeFileSync("dist/package.json", '{ "type": "commonjs" }\n');
execFileSync(process.execPath, ["scripts/warm-up.js"], {
  env: { CLAUDE_LOCAL_DIR: "." },
  input: "{}",
  stdio: "pipe",
});

writeFileSync("dist/THIRD-PARTY-LICENSES.txt", licencesOf(bundled));
