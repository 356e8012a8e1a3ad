// Runs the tests of this folder in a Windows Node: this one, or else conda-forge's under wine.
// They use node:test, since vitest needs binaries of its own for each system.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, openSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { build } from "esbuild";

const ROOT = resolve(import.meta.dirname, "../..");
const BUNDLE = "test/windows/cases.bundle.cjs";
const FILES = [BUNDLE, "test/windows/commands.test.js"];

await build({
  entryPoints: [join(import.meta.dirname, "cases.test.js")],
  outfile: join(ROOT, BUNDLE),
  bundle: true,
  platform: "node",
  mainFields: ["module", "main"],
  define: { "import.meta.dirname": "__dirname" },
  logLevel: "error",
});
const words = ["--test", "--test-reporter=spec", ...process.argv.slice(2), ...FILES];
process.exit(process.platform === "win32" ? runHere() : runUnderWine());

function runHere() {
  return spawnSync(process.execPath, words, { cwd: ROOT, stdio: "inherit" }).status ?? 1;
}

function runUnderWine() {
  const cache = join(homedir(), ".cache/loopfile-windows");
  const programs = join(cache, "programs");
  const log = join(cache, "output.log");
  mkdirSync(cache, { recursive: true });
  if (!existsSync(join(programs, "node.exe"))) {
    const flags = "--quiet --yes --platform win-64 --no-deps --channel conda-forge nodejs=22".split(
      " ",
    );
    execFileSync("micromamba", ["create", "--prefix", programs, ...flags], { stdio: "inherit" });
  }
  const env = {
    ...process.env,
    WINEPREFIX: join(cache, "wine"),
    WINEDEBUG: "-all",
    WINEPATH: `Z:${programs}`.replaceAll("/", "\\"),
  };
  // Node cannot write to a pipe that wine hands it, and refuses the version of Windows that wine names by default.
  const output = openSync(log, "w");
  const wine = (...args) =>
    spawnSync("wine", args, { cwd: ROOT, env, stdio: ["ignore", output, output] });
  const { error } = wine("winecfg", "/v", "win10");
  if (error) throw new Error(`These tests need Windows, or wine and micromamba. ${error.message}`);
  const { status } = wine(join(programs, "node.exe"), ...words);
  console.log(readFileSync(log, "utf8"));
  return status ?? 1;
}
