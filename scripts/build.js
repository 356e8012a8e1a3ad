// Builds dist/: the library as plain modules, and the command as bundles.
import { rmSync } from "node:fs";

rmSync("dist", { recursive: true, force: true });
for (const step of ["validators", "build-library", "build-command", "build-plugin"])
  await import(`./${step}.js`);
