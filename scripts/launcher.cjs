// The installed command. It starts one of the bundles, from the bytecode that the build kept where that is safe.
// On Node 20, which has no compile cache of its own, the bytecode saves about half of what a command adds to a start.

/** These have bytecode. Any other name that a bundle asks for is an ordinary module. */
const BUNDLES = ["full", "quick", "hook"];

/**
 * V8 runs whatever bytecode it is handed, and crashes on any that is foreign or damaged: Node 20 accepts that of its
 * other versions, and no version verifies a checksum. So both are ruled out here.
 *
 * A cache file starts with a line that names the runtime which wrote it, and then holds the bytecode twice. Comparing
 * the copies takes microseconds, whereas loading a module that can hash takes as long as the bytecode saves.
 */
class BytecodeCache {
  constructor(fs, file) {
    this.fs = fs;
    this.file = file;
  }

  /** The size of the program tells two builds of one version apart, such as Node's own and a distribution's. */
  header() {
    const { platform, arch, versions, execPath } = process;
    return Buffer.from(
      `${JSON.stringify([platform, arch, versions, this.fs.statSync(execPath).size])}\n`,
    );
  }

  /** Nothing unless this very runtime wrote the file, and it is whole. The start is then only slower. */
  read() {
    // The build runs on Node, and Deno would ask for a permission to look at its own program.
    if (process.versions.deno) return undefined;
    try {
      const header = this.header();
      const bytes = this.fs.readFileSync(this.file);
      if (!header.equals(bytes.subarray(0, header.length))) return undefined;
      const middle = header.length + Math.floor((bytes.length - header.length) / 2);
      const bytecode = bytes.subarray(header.length, middle);
      return bytecode.length > 0 && bytecode.equals(bytes.subarray(middle)) ? bytecode : undefined;
    } catch {
      return undefined;
    }
  }

  write(bytecode) {
    this.fs.writeFileSync(this.file, Buffer.concat([this.header(), bytecode, bytecode]));
  }
}

function launcherIn(folder, require) {
  const fs = require("node:fs");
  const { Script } = require("node:vm");
  const loaded = new Map();

  function load(name) {
    if (!BUNDLES.includes(name)) return require(name);
    if (!loaded.has(name)) {
      const filename = `${folder}/${name}.js`;
      const cache = new BytecodeCache(fs, `${folder}/${name}.cache`);
      const script = new Script(fs.readFileSync(filename, "utf8"), {
        filename,
        cachedData: cache.read(),
      });
      const bundle = { script, cache, exports: {} };
      loaded.set(name, bundle);
      script.runInThisContext()(bundle, load, folder);
    }
    return loaded.get(name).exports;
  }

  /** For the build: keeps the bytecode of all that has run so far. */
  function saveBytecode() {
    for (const { script, cache } of loaded.values()) cache.write(script.createCachedData());
  }

  return { load, saveBytecode };
}

/** The smallest bundle that can carry out a command line. */
function bundleFor(args) {
  const needsFull = args.some((arg) => /^(?:--claim|--help|-h)/.test(arg));
  if (needsFull) return "full";
  if (args[0] === "hook") return "hook";
  return args[0] === "check-done" || args[0] === "next" ? "quick" : "full";
}

/**
 * Without --allow-read, Deno does not let the launcher load the bundle that would say so. This answers as that
 * would, and a test compares the two.
 */
function reportUnreadableBundle(args) {
  const message = 'Deno withholds a permission that this needs. Add --allow-read after "deno run".';
  const [command] = args;
  const own = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  if (command === "hook") {
    console.error(`loopfile: ${message}`);
    console.log(JSON.stringify({ systemMessage: `Loopfile's hook could not run. ${message}` }));
    return;
  }
  process.exitCode = 2;
  if (own.includes("--json") || /--reporter[= ]json\b/.test(own.join(" ")))
    console.log(JSON.stringify(failureAsJson(command, message), null, 2));
  else console.error(`loopfile: ${message}`);
}

function failureAsJson(command, message) {
  const place = { path: "", line: 1, column: 1, endLine: 1, endColumn: 1 };
  const diagnostics = [{ code: "usage", severity: "error", message, ...place }];
  if (command === "check-done" || command === "next") {
    const counts = { total: 0, todo: 0, in_progress: 0, blocked: 0, done: 0, cancelled: 0 };
    const nothing = { action: null, task: null, plans: [], reasons: [] };
    return { version: 1, verdict: "invalid", counts, ...nothing, diagnostics };
  }
  const valid = ["validate", "verify", "guard", "audit"].includes(command) ? false : undefined;
  return { version: 1, valid, error: { kind: "invalid", code: "usage", message }, diagnostics };
}

async function start(makeLauncher) {
  const args = [...PRESET_ARGUMENTS, ...process.argv.slice(2)];
  const name = bundleFor(args);
  let bundle;
  try {
    bundle = makeLauncher().load(name);
  } catch (error) {
    if (error.name !== "NotCapable") throw error;
    return reportUnreadableBundle(args);
  }
  await bundle.main(args);
  // All output is written by now, and a natural end would spend a tenth of a large plan's time on freeing it.
  if (name === "quick") process.exit();
}

/** Deno runs an installed command as an ES module, and under the name of the link to it. */
async function startAsModule() {
  const { createRequire } = await import("node:module");
  const { dirname } = await import("node:path");
  await start(() => {
    const file = Deno.realPathSync(new URL(Deno.mainModule));
    return launcherIn(dirname(file), createRequire(file));
  });
}

if (typeof require === "undefined") startAsModule();
else if (module === require.main) start(() => launcherIn(__dirname, require));
else module.exports = launcherIn(__dirname, require);
