import { readFileSync } from "node:fs";
import { attempt } from "../system/files.ts";
import { entryAt, fileAt, foldersAbove } from "../system/git-paths.ts";
import { holdsCredential } from "../system/secrets.ts";

// What a file looks like. These are guesses, so none of them ever loses a file that a task wrote by
// hand: a file that is held back stays where it can be found, and is named.

/** Folders that a package manager or a tool fills, and can fill again. */
const DEPENDENCY_FOLDER =
  /(?:^|\/)(?:node_modules|bower_components|\.pnpm-store|\.venv|\.tox|\.gradle|\.terraform|__pycache__|\.(?:pytest|mypy|ruff)_cache)$/;
const PACKAGE_FOLDER = /(?:^|\/)(?:node_modules|bower_components|\.pnpm-store|\.venv|\.terraform)$/;
/** A folder with one of these files is a Python environment, or says itself that it is a cache. */
const SIGNS_OF_DEPENDENCIES = ["pyvenv.cfg", "CACHEDIR.TAG"];
/** Folders that only a build writes. "build", "out" and "lib" often hold sources, so they are not here. */
const BUILD_FOLDER =
  /(?:^|\/)(?:dist|target|coverage|\.(?:next|nuxt|svelte-kit|turbo|cache|parcel-cache|nyc_output))$/;

const SECRET_NAME =
  /(?:^|\/)(?:\.env(?:\.[\w.-]+)?|[\w.-]+\.env|\.netrc|\.pgpass|\.git-credentials|credentials(?:\.json)?|id_(?:rsa|dsa|ecdsa|ed25519)|[^/]+\.(?:p12|pfx|jks|keystore|tfstate))$/i;
const TEMPLATE_NAME =
  /(?:^|[/._-])(?:example|sample|template|dist|defaults|schema)(?:[._-][^/]*)?$/i;
/** Programs, their tests and their manuals quote made-up keys, so there the content says nothing. */
const MAY_QUOTE_A_KEY =
  /(?:^|\/)(?:tests?|__tests__|spec|fixtures|testdata)\/|\.(?:md|rst|[cm]?[jt]sx?|py|rb|go|rs|java|kt|cs|php|c|cc|cpp|h|swift|snap)$/i;
const LARGEST_KEY_FILE = 16 * 1024;

/** Gives the outermost folder of installed packages or caches that a path is, or lies in. */
export function dependencyFinder(top: string): (path: string) => string | undefined {
  const known = new Map<string, boolean>();
  const isDependencyFolder = (folder: string): boolean => {
    const hasSign = (sign: string) => entryAt(top, `${folder}/${sign}`) !== undefined;
    const hasAnySign = () => !entryAt(top, folder)?.isFile() && SIGNS_OF_DEPENDENCIES.some(hasSign);
    const answer = known.get(folder) ?? (DEPENDENCY_FOLDER.test(folder) || hasAnySign());
    known.set(folder, answer);
    return answer;
  };
  return (path) => [path, ...foldersAbove(path)].findLast(isDependencyFolder);
}

/** Whether such a folder holds installed packages, which checks need. The others are only caches. */
export function holdsPackages(top: string, folder: string): boolean {
  return PACKAGE_FOLDER.test(folder) || entryAt(top, `${folder}/pyvenv.cfg`) !== undefined;
}

export function isBuildOutput(path: string): boolean {
  return [path, ...foldersAbove(path)].some((each) => BUILD_FOLDER.test(each));
}

export function hasSecretName(path: string): boolean {
  return SECRET_NAME.test(path);
}

export function looksLikeSecret(top: string, path: string): boolean {
  if (TEMPLATE_NAME.test(path)) return false;
  if (hasSecretName(path)) return true;
  if (MAY_QUOTE_A_KEY.test(path)) return false;
  const stats = entryAt(top, path);
  if (!stats?.isFile() || stats.size > LARGEST_KEY_FILE) return false;
  return holdsCredential(attempt(() => readFileSync(fileAt(top, path), "utf8")) ?? "");
}
