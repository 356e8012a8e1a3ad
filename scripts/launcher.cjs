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

async function start({ load }) {
  const args = [...PRESET_ARGUMENTS, ...process.argv.slice(2)];
  const name = bundleFor(args);
  await load(name).main(args);
  // All output is written by now, and a natural end would spend a tenth of a large plan's time on freeing it.
  if (name === "quick") process.exit();
}

if (typeof require === "undefined") {
  // Deno runs an installed command as an ES module, and under the name of the link to it.
  Promise.all([import("node:module"), import("node:path")]).then(
    ([{ createRequire }, { dirname }]) => {
      const file = Deno.realPathSync(new URL(Deno.mainModule));
      return start(launcherIn(dirname(file), createRequire(file)));
    },
  );
} else if (module === require.main) {
  start(launcherIn(__dirname, require));
} else {
  module.exports = launcherIn(__dirname, require);
}
