// Loads a bundle with the bytecode that the build kept, which saves most of a command's start-up.
// V8 refuses bytecode of another version; the source is then compiled as usual.
const { readFileSync } = require("node:fs");
const { Script } = require("node:vm");

const bundles = {};
const cacheOf = (name) => `${__dirname}/${name}.${process.platform}-${process.arch}.cache`;

function load(name) {
  if (!["full", "quick", "hook"].includes(name)) return require(name);
  if (!bundles[name]) {
    const filename = `${__dirname}/${name}.js`;
    let cachedData;
    try {
      cachedData = readFileSync(cacheOf(name));
    } catch {
      // Without it, the start is only slower.
    }
    bundles[name] = { script: new Script(readFileSync(filename, "latin1"), { filename, cachedData }) };
    bundles[name].script.runInThisContext()(bundles[name], load, __dirname);
  }
  return bundles[name].exports;
}

const args = [...process.argv.slice(2)];
const isPlain = !args.some((arg) => /^(?:--claim|--help|-h)/.test(arg));
const small = new Map([
  ["check-done", "quick"],
  ["next", "quick"],
  ["hook", "hook"],
]).get(args[0]);
if (module === require.main) load((isPlain && small) || "full").main(args);
else module.exports = { bundles, cacheOf, load };
