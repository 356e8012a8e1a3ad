import { join } from "node:path";
import { attempt, entriesOf, isInside, realPath, statOf } from "../system/files.ts";
import { isRepositoryTop } from "../system/repository.ts";

// Which files of a folder are looked at for plans.

export const PLAN_EXTENSION = /\.(?:md|markdown|jsonc?)$/i;
/** Those, and the extensions that only an adapter's files and the journal have. */
export const PLAN_FILE = /\.(?:md|markdown|jsonc?|jsonl|ya?ml)$/i;
export const MARKDOWN = /\.(?:md|markdown)$/i;
/** Backups such as `plan.md.1`, logs and programs may hold a copy of a plan, and are none. */
export const COPY_OR_PROGRAM =
  /(?:[~#]|progress\.txt|\.(?:md|json)\.\w+|\.(?:bak|orig|old|log|out|patch|diff|geojson|[cm]?[jt]sx?|py|rb|go|rs|java|php|(?:ba|z)?sh|html?))$/i;

/** Editors keep their copies of open plans under such names. */
const isHidden = (name: string) => name.startsWith(".");

/** The files in a folder, and those in the folders below it, less other projects and installed packages. */
export function filesIn(folder: string, { goesDown = true } = {}): string[] {
  const files: string[] = [];
  const visited = new Set<string>();
  const visit = (each: string) => {
    for (const entry of entriesOf(each)) {
      const path = join(each, entry.name);
      if (isHidden(entry.name)) continue;
      const isLink = entry.isSymbolicLink();
      const isFolder = isLink ? attempt(() => statOf(path))?.isDirectory() : entry.isDirectory();
      if (!isFolder) files.push(path);
      else if (goesDown && entry.name !== "node_modules" && isNew(path)) visit(path);
    }
  };
  const isNew = (path: string) => {
    const real = realPath(path);
    const leadsBackUp = isInside(real, realPath(folder));
    if (leadsBackUp || visited.has(real) || isRepositoryTop(real)) return false;
    visited.add(real);
    return true;
  };
  visit(folder);
  return files;
}
