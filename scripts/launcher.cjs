// Loads the bundle with the bytecode that the build kept, which saves most of a command's start-up.
// V8 refuses bytecode of another version or platform; the source is then compiled as usual.
const { readFileSync } = require("node:fs");
const { Script } = require("node:vm");

const filename = `${__dirname}/dispatch.js`;
let cachedData;
try {
  cachedData = readFileSync(`${__dirname}/dispatch.cache`);
} catch {
  // Without it, the start is only slower.
}
const script = new Script(readFileSync(filename, "latin1"), { filename, cachedData });
const loaded = {};
script.runInThisContext()(loaded, require, __dirname);
if (module === require.main) loaded.exports.main([...process.argv.slice(2)]);
else module.exports = { script, main: loaded.exports.main };
