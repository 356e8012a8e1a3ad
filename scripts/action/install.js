// Builds the command for the action. That happens outside the checkout, where neither the guard nor
// a project's own checks would take the result for the project's files.
import { execSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packagesForBuild } from "./packages.js";

const SOURCES = ["src", "schemas", "scripts", "skills", "spec"];

/** Gives a folder that has `dist/cli.js` and `node_modules`. */
export function install(source) {
  const isBuilt = ["dist/cli.js", "node_modules"].every((path) => existsSync(join(source, path)));
  if (isBuilt) return source;

  const folder = mkdtempSync(join(process.env.RUNNER_TEMP || tmpdir(), "loopfile-action-"));
  for (const path of SOURCES) cpSync(join(source, path), join(folder, path), { recursive: true });
  const read = (name) => JSON.parse(readFileSync(join(source, name), "utf8"));
  const { manifest, lock } = packagesForBuild(read("package.json"), read("package-lock.json"));
  writeFileSync(join(folder, "package.json"), JSON.stringify(manifest));
  writeFileSync(join(folder, "package-lock.json"), JSON.stringify(lock));

  // Through a shell, since npm is a batch file on Windows.
  const run = (command) => execSync(command, { cwd: folder, stdio: "inherit" });
  run("npm ci --ignore-scripts --no-audit --no-fund");
  run("node scripts/validators.js");
  run("node scripts/build-command.js --for-action");
  return folder;
}
