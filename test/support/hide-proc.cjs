// Preloaded into Node, this makes it see no /proc, as on macOS. The ps that it starts still has it.
const fs = require("node:fs");

for (const name of ["existsSync", "readFileSync", "readdirSync", "readlinkSync"]) {
  const real = fs[name];
  fs[name] = (path, ...rest) => real(String(path).startsWith("/proc") ? "/no-proc" : path, ...rest);
}
require("node:module").syncBuiltinESMExports();
