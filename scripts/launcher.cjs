// Starts a bundle with the bytecode that the build kept, which saves most of a command's start-up.
// V8 refuses bytecode of another version; the source is then compiled as usual.
function launcherIn(folder, require) {
  const { readFileSync } = require("node:fs");
  const { Script } = require("node:vm");
  const bundles = {};
  const cacheOf = (name) => `${folder}/${name}.${process.platform}-${process.arch}.cache`;

  function load(name) {
    if (!["full", "quick", "hook"].includes(name)) return require(name);
    if (!bundles[name]) {
      const filename = `${folder}/${name}.js`;
      let cachedData;
      try {
        cachedData = readFileSync(cacheOf(name));
      } catch {
        // Without it, the start is only slower.
      }
      bundles[name] = { script: new Script(readFileSync(filename, "utf8"), { filename, cachedData }) };
      bundles[name].script.runInThisContext()(bundles[name], load, folder);
    }
    return bundles[name].exports;
  }
  return { bundles, cacheOf, load };
}

function start({ load }) {
  const args = [...PRESET_ARGUMENTS, ...process.argv.slice(2)];
  const isPlain = !args.some((arg) => /^(?:--claim|--help|-h)/.test(arg));
  const small = args[0] === "hook" ? "hook" : ["check-done", "next"].includes(args[0]) && "quick";
  const name = (isPlain && small) || "full";
  // All output is written by then, and a natural end would spend a tenth of a large plan's time on freeing it.
  load(name)
    .main(args)
    .then(() => name === "quick" && process.exit());
}

if (typeof require === "undefined") {
  // Deno runs an installed command as an ES module, and under the name of the link to it.
  Promise.all([import("node:module"), import("node:path")]).then(([{ createRequire }, { dirname }]) => {
    const file = Deno.realPathSync(new URL(Deno.mainModule));
    start(launcherIn(dirname(file), createRequire(file)));
  });
} else if (module === require.main) start(launcherIn(__dirname, require));
else module.exports = launcherIn(__dirname, require);
