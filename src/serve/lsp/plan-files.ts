import { basename, dirname } from "node:path";
import picomatch from "picomatch";
import { hintsOf } from "../../checker/editors/registry.ts";
import type { Input } from "../../checker/formats/common/input.ts";
import type { Reading } from "../../checker/formats/definition.ts";
import { isSurelyPlan } from "../../checker/formats/recognise.ts";
import type { Call } from "../../store/call.ts";
import { fallbacksIn, inUsualPlaces, treeAbove } from "../../store/discover.ts";
import { isLeftOut } from "../../store/left-out.ts";
import { load } from "../../store/load.ts";
import type { Project } from "../../store/root.ts";
import { readPlanFile } from "../../store/targets.ts";
import { attempt, isInside, pathFrom, readIfPresent, statOf, upFrom } from "../../system/files.ts";

// Which of the files that are open in an editor are plans.

/** Globs from the top of the repository, or without one from the project's root. */
export interface FileSettings {
  include: readonly string[];
  exclude: readonly string[];
}

export interface OpenFile {
  file: string;
  project: Project;
  /** The text as it reads by itself. */
  alone: Reading & { input: Input };
}

export function isPlanFile(
  open: OpenFile,
  { include, exclude }: FileSettings,
  call: Call,
): boolean {
  const { file, project, alone } = open;
  const matches = (glob: string) =>
    picomatch.isMatch(pathFrom(project.git?.top ?? project.root, file), glob, { dot: true });
  if (exclude.some(matches)) return false;
  if (include.some(matches) || isSurelyPlan(alone) || hasTaskBlock(alone)) return true;
  if (alone.plan.summaryAt || isNamedAsPlan(open)) return true;
  // What keeps discovery from reading a neighbour says nothing about this file.
  return attempt(() => treeAbove(file) !== undefined || isFound(open, call)) === true;
}

/** Also one that is too broken to be read. Another tool's block named "task" has no such keys. */
function hasTaskBlock({ format, source, input }: OpenFile["alone"]): boolean {
  const blocks = hintsOf(format).taskBlocks?.find(input) ?? [];
  return blocks.some(({ start, end }) => /\b(?:id|status):/.test(source.text.slice(start, end)));
}

/**
 * Discovery misses a state file, and a plan that has never been saved. The names of plans that `init`
 * writes are also those of other files, so otherwise they are not enough.
 */
function isNamedAsPlan({ file, alone: { format, input } }: OpenFile): boolean {
  if (!format?.names?.includes(basename(file).toLowerCase())) return false;
  return !format.defaultPath || (!statOf(file) && format.isIntendedAsPlan?.(input) !== false);
}

/** Whether the command would take it without a path, in its folder or in one above. */
function isFound({ file, project, alone }: OpenFile, call: Call): boolean {
  const peek = (other: string) =>
    readPlanFile(other, other, readIfPresent(other) ?? new Uint8Array(), call);
  // Nobody runs it in a folder such as .vscode, whose tasks.json is another tool's.
  const isHidden = (folder: string) => /(?:^|\/)\.[^/]/.test(pathFrom(project.root, folder));
  const folders = upFrom(dirname(file)).filter(
    (each) => isInside(project.root, each) && !isHidden(each),
  );
  const found = folders
    .flatMap((folder) => [...inUsualPlaces([folder], peek), ...fallbacksIn(folder, peek)])
    .find((plan) => plan.file === file);
  if (!found) return false;
  // A folder of plans may hold notes. A plan there that is archived is still a plan.
  return alone.plan.status !== null || !isLeftOut(load({ ...found, path: file, project }, call));
}
