// Loads a bundle with the bytecode that the build kept, which saves most of a command's start-up.
// V8 refuses bytecode of another version or platform; the source is then compiled as usual.
const { readFileSync } = require("node:fs");
const { Script } = require("node:vm");

const bundles = {};

function load(name) {
  if (name !== "quick" && name !== "full") return require(name);
  if (!bundles[name]) {
    const filename = `${__dirname}/${name}.js`;
    let cachedData;
    try {
      cachedData = readFileSync(`${__dirname}/${name}.cache`);
    } catch {
      // Without it, the start is only slower.
    }
    bundles[name] = { script: new Script(readFileSync(filename, "latin1"), { filename, cachedData }) };
    bundles[name].script.runInThisContext()(bundles[name], load, __dirname);
  }
  return bundles[name].exports;
}

const args = [...process.argv.slice(2)];
const isQuick =
  ["check-done", "next", "hook"].includes(args[0]) && !args.some((arg) => /^(?:--claim|--help|-h)/.test(arg));
if (module === require.main) load(isQuick ? "quick" : "full").main(args);
else module.exports = { bundles, load };
