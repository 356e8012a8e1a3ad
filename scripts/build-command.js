// Bundles the command, because a loop starts it on every turn and each file that it loads costs time.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { build, transform } from "esbuild";
import { importFromOtherBundle, loadOnFirstCall, loadPackageOnFirstCall } from "./build-lazily.js";
import { licencesOf } from "./licences.js";

/** The action starts no server, and runs too few commands for bytecode to pay. */
const IS_FOR_ACTION = process.argv.includes("--for-action");

/** Every file that went into a bundle, for the list of licences. */
const bundledFiles = [];

/** The bundles are CommonJS, which Node starts several milliseconds sooner than a module. */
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
    // So that import() becomes require(), which the launcher provides.
    supported: { "dynamic-import": false },
    ...options,
  });
  bundledFiles.push(...Object.keys(metafile.inputs));
}

const LAZY_PACKAGES = [
  loadOnFirstCall({
    module: "checker/syntax/yaml-full.ts",
    target: "./yaml.js",
    functions: ["parseFullYaml"],
  }),
  loadPackageOnFirstCall("jsonc-parser", "./jsonc.js"),
  ...["crypto", "child_process", "os", "tty", "timers/promises"].map((name) =>
    loadPackageOnFirstCall(`node:${name}`),
  ),
];

/** A bundle that scripts/launcher.cjs starts. It is one function, so that its bytecode can be kept. */
function bundleForLauncher(name, { exports, plugins }) {
  return bundle({
    stdin: { contents: exports.join("\n"), resolveDir: "src" },
    outfile: `dist/${name}.js`,
    banner: { js: "(function (module, require, __dirname) {" },
    footer: { js: "})" },
    plugins: [...LAZY_PACKAGES, ...plugins],
  });
}

/** The launcher under the name of a command, with the arguments that this name stands for. */
async function writeLauncher(name, presetArguments) {
  const { code } = await transform(readFileSync("scripts/launcher.cjs", "utf8"), {
    define: { PRESET_ARGUMENTS: JSON.stringify(presetArguments) },
    banner: "#!/usr/bin/env node",
  });
  writeFileSync(`dist/${name}.js`, code, { mode: 0o755 });
}

// Every command. Beside main, it exports what the two small bundles rarely need and take from it.
await bundleForLauncher("full", {
  exports: [
    'export { main } from "./cli/dispatch.ts";',
    'export { readJournal } from "./checker/formats/team-journal/read.ts";',
    'export { answerBesideLoop } from "./actions/loop-objections.ts";',
    'export { readQueue } from "./checker/formats/queue/read.ts";',
    'export { replyArmed } from "./loop/hook/armed-reply.ts";',
    'export { replyWorker } from "./loop/hook/worker-reply.ts";',
  ],
  plugins: [
    loadOnFirstCall({
      module: "generated/package-data.js",
      target: "./package-data.js",
      functions: ["packageVersion", "schemaTexts", "skillText", "writingGuide"],
    }),
    importFromOtherBundle(/mcp\/server/, "./mcp.js"),
    importFromOtherBundle(/lsp\/server/, "./lsp.js"),
  ],
});

// check-done and next.
await bundleForLauncher("quick", {
  exports: ['export { main } from "./cli/dispatch.ts";'],
  plugins: [
    loadOnFirstCall({
      module: "checker/formats/team-journal/read.ts",
      target: "full",
      functions: ["readJournal"],
    }),
    loadOnFirstCall({
      module: "checker/formats/queue/read.ts",
      target: "full",
      functions: ["readQueue"],
    }),
    loadOnFirstCall({
      module: "actions/loop-objections.ts",
      target: "full",
      functions: ["answerBesideLoop"],
    }),
    importFromOtherBundle(/./, "full"),
  ],
});

// The hook, as long as no loop is armed.
await bundleForLauncher("hook", {
  exports: ['export { answerStop as main } from "./cli/commands/hook.ts";'],
  plugins: [importFromOtherBundle(/./, "full")],
});

if (!IS_FOR_ACTION) {
  await bundle({
    entryPoints: { mcp: "src/serve/mcp/server.ts", lsp: "src/serve/lsp/server.ts" },
    outdir: "dist",
    plugins: LAZY_PACKAGES,
  });
}

// What the others load on the first call.
await bundle({
  entryPoints: {
    yaml: "src/checker/syntax/yaml-full.ts",
    jsonc: "node_modules/jsonc-parser/lib/esm/main.js",
    "package-data": "src/generated/package-data.js",
  },
  outdir: "dist",
});

await writeLauncher("cli", []);
await writeLauncher("check-done", ["check-done"]);
writeFileSync("dist/package.json", '{ "type": "commonjs" }\n');
writeFileSync("dist/THIRD-PARTY-LICENSES.txt", licencesOf(bundledFiles));

// The warm-up answers an empty event as the hook, and must not find a worker loop in the builder's home.
if (!IS_FOR_ACTION) {
  execFileSync(process.execPath, ["scripts/warm-up.js"], {
    env: { CLAUDE_LOCAL_DIR: "." },
    input: "{}",
    stdio: "pipe",
  });
}
