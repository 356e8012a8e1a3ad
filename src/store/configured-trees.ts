import { join, resolve } from "node:path";
import type { TreeFormat } from "../checker/formats/definition.ts";
import { FORMATS } from "../checker/formats/registry.ts";
import { isInside, statOf, textIfPresent, upFrom } from "../system/files.ts";
import { findRoot } from "./root.ts";

// A tool may let a project name the folder of its tree, in a file at the project's top.

/** The folder that the file in `top` names, if that lies below it. */
export function configuredFolder(top: string, { configuration }: TreeFormat): string | undefined {
  const file = configuration && join(top, configuration.file);
  const named = file && statOf(file)?.isFile() && configuration.folderIn(textIfPresent(file));
  if (!named) return undefined;
  const folder = resolve(top, named);
  return folder !== resolve(top) && isInside(top, folder) ? folder : undefined;
}

/** The file that names a folder as a tree, and the format of that tree. */
export function configurationOf(folder: string): { file: string; tree: TreeFormat } | undefined {
  const root = findRoot(folder);
  const tops = upFrom(folder).filter((top) => !root || isInside(root, top));
  for (const { tree } of FORMATS) {
    if (!tree?.configuration) continue;
    const top = tops.find((each) => configuredFolder(each, tree) === resolve(folder));
    if (top) return { file: join(top, tree.configuration.file), tree };
  }
  return undefined;
}
