import { git, gitBytes } from "./git.ts";
import { recordsIn } from "./git-paths.ts";

/** How many lines a change adds to a file, and removes from it. A binary file has none. */
export interface LineCount {
  path: string;
  added: number;
  removed: number;
}

const PLAIN_DIFF = ["diff-tree", "-r", "--no-ext-diff", "--no-color"];

export function lineCountsBetween(top: string, from: string, to: string): LineCount[] {
  const output = gitBytes(top, [...PLAIN_DIFF, "--no-renames", "-z", "--numstat", from, to]);
  return recordsIn(output).map((record) => {
    const [added, removed, ...path] = record.split("\t");
    return { path: path.join("\t"), added: Number(added) || 0, removed: Number(removed) || 0 };
  });
}

/** The difference between two trees as a unified diff. */
export function patchBetween(top: string, from: string, to: string): string {
  const patch = git(top, [...PLAIN_DIFF, "--find-renames", "--patch", from, to], {
    settings: ["core.quotePath=false"],
  });
  return patch && `${patch}\n`;
}
