// Expands the globs in the action's `paths`.
import { existsSync, readdirSync } from "node:fs";
import { posix } from "node:path";
import { git } from "./git.js";

/** These hold copies of plans, or plans of other projects. */
const SKIPPED_FOLDERS = [".git", ".loopfile", "node_modules"];

function filesBelow(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (SKIPPED_FOLDERS.includes(entry.name)) return [];
    const path = posix.join(folder, entry.name);
    return entry.isDirectory() ? filesBelow(path) : [path];
  });
}

function filesAt(commit) {
  const files = git("ls-tree", "-r", "-z", "--name-only", commit).split("\0");
  const isSkipped = (file) => file.split("/").some((name) => SKIPPED_FOLDERS.includes(name));
  return files.filter((file) => file !== "" && !isSkipped(file));
}

/** The outermost folder of `file` that matches, or else the file if it does. */
function outermostMatch(file, isMatch) {
  const names = file.split("/");
  return names.map((_, nth) => names.slice(0, nth + 1).join("/")).find((path) => isMatch(path));
}

/**
 * With `base`, a glob also matches what was there at that commit. Otherwise deleting a plan would
 * hide it from the guard. A glob without a match stays, so that the command reports it.
 */
export function expandPaths(paths, picomatch, base) {
  const isGlob = (path) => !existsSync(path) && picomatch.scan(path).isGlob;
  if (!paths.some(isGlob)) return paths;
  const files = [...filesBelow("."), ...(base ? filesAt(base) : [])].sort();
  const expanded = paths.flatMap((path) => {
    if (!isGlob(path)) return [path];
    const isMatch = picomatch(path.replace(/\/$/, ""), { dot: true });
    const matches = files.flatMap((file) => outermostMatch(file, isMatch) ?? []);
    return matches.length > 0 ? matches : [path];
  });
  return [...new Set(expanded)];
}
