import { basename, dirname, join } from "node:path";
import type { FormatDefinition, PlanFile, TreeFormat } from "../formats/definition.ts";
import { kindOf, NEVER_PLANS } from "../formats/recognise.ts";
import { FORMATS } from "../formats/registry.ts";
import { invalid } from "../model/errors.ts";
import { attempt, entriesOf, isInside, realPath, statOf, upFrom, withFileErrors } from "../system/files.ts";
import { projectOf } from "./root.ts";

export interface FoundPlan {
  file: string;
  /** The format that its place or its content suggests. */
  kind: FormatDefinition;
  /** Present when the content decided. It spares `load` a second parse. */
  firstRead?: PlanFile | undefined;
}

/** Reads a file for discovery, under the path by which it will be shown. */
export type Peek = (file: string) => PlanFile;

export const PLAN_EXTENSION = /\.(?:md|markdown|jsonc?)$/i;
/** Backups such as `plan.md.1`, logs and programs may hold a copy of a plan, and are none. */
const COPY_OR_PROGRAM =
  /(?:[~#]|progress\.txt|\.(?:md|json)\.\w+|\.(?:bak|orig|old|log|out|patch|diff|geojson|[cm]?[jt]sx?|py|rb|go|rs|java|php|(?:ba|z)?sh|html?|ya?ml))$/i;

function isTree(folder: string, { taskFolders }: TreeFormat): boolean {
  return entriesOf(folder).some((entry) => taskFolders.includes(entry.name) && !entry.isFile());
}

/** The format of a folder that is known to have been a plan, even if it has been emptied since. */
export function treeFormatOf(folder: string): FormatDefinition | undefined {
  return FORMATS.find(({ tree }) => tree && isTree(folder, tree)) ?? FORMATS.find(({ tree }) => tree);
}

/** The tree that a file is a task of. */
export function treeAbove(file: string): FoundPlan | undefined {
  for (const folder of /\.(?:md|markdown)$/i.test(file) ? upFrom(dirname(file)) : []) {
    const [name, top] = [basename(folder), dirname(folder)];
    const kind = FORMATS.find(({ tree }) => tree?.taskFolders.includes(name) && tree.folderName === basename(top));
    if (kind) return { file: top, kind };
  }
  return undefined;
}

/** The plans of the nearest folder that has any, from the working folder up to the project root. */
export function discover(cwd: string, peek: Peek): FoundPlan[] {
  const folders = upFrom(realPath(cwd));
  for (const folder of folders.slice(0, folders.indexOf(projectOf({ cwd }).root) + 1)) {
    const found = inUsualPlaces(folder, peek);
    if (found.length > 0) return found;
  }
  const places = FORMATS.flatMap(({ starter }) => starter?.path ?? []).join(", ");
  const message = `No plan was found here or above. Name one, or run "loopfile init". The usual places include ${places}.`;
  throw invalid("no-plan", message, ".");
}

/** The plans of a folder that was named: those in its usual places, and the files directly in it. */
export function plansIn(folder: string, peek: Peek): FoundPlan[] {
  const name = basename(folder);
  const filler = FORMATS.find(({ ownsFolder, folderName }) => ownsFolder && folderName === name);
  if (filler) return inOwnFolder(folder, filler, peek);
  const own = entriesOf(folder).flatMap((entry) => (NEVER_PLANS.test(entry.name) ? [] : join(folder, entry.name)));
  const usual = own.filter((file) => PLAN_EXTENSION.test(file));
  const kind = FORMATS.find(
    ({ tree }) => tree && (tree.folderName === name || usual.length === 0) && isTree(folder, tree),
  );
  if (kind) return [{ file: folder, kind }];

  const placed = inUsualPlaces(folder, peek);
  const nested = FORMATS.flatMap(({ nestedPlaces = [] }) => nestedPlaces.flatMap((place) => expand(folder, place)));
  const rest = [...usual, ...nested].filter((file) => !placed.some((each) => each.file === file));
  const found = placed.concat(rest.flatMap((file) => byContent(file, peek)));
  // Any text with a box reads as a checklist, so beside a plan of another format such a file is only notes.
  const fits = ({ kind }: FoundPlan) => !kind.idsFollowText || found.every((each) => each.kind === kind);
  return found.concat(own.flatMap((file) => (PLAN_EXTENSION.test(file) ? [] : byContent(file, peek))).filter(fits));
}

export function inUsualPlaces(folder: string, peek: Peek): FoundPlan[] {
  const names = new Set(entriesOf(folder).map(({ name }) => name));
  return FORMATS.flatMap((kind) => [
    ...(kind.likelyNames ?? []).flatMap((name) => (names.has(name) ? byContent(join(folder, name), peek) : [])),
    ...(kind.ownsFolder && kind.folderName ? inOwnFolder(join(folder, kind.folderName), kind, peek) : []),
    ...atPlaces(folder, kind, names),
  ]);
}

/** `names` are those of the folder's entries, where the caller has them. */
export function atPlaces(folder: string, kind: FormatDefinition, names?: ReadonlySet<string>): FoundPlan[] {
  const places = (kind.places ?? []).filter((place) => !names || names.has(place.split("/")[0] as string));
  const files = places.flatMap((place) => expand(folder, place));
  return files
    .filter((file) => (kind.tree ? isTree(file, kind.tree) : statOf(file)?.isFile()))
    .map((file) => ({ file, kind }));
}

function expand(folder: string, place: string): string[] {
  const [before = "", after] = place.split("*");
  if (after === undefined) return [join(folder, place)];
  return entriesOf(join(folder, before)).flatMap(({ name }) =>
    name.startsWith(".") ? [] : join(folder, before, name, after),
  );
}

function inOwnFolder(folder: string, kind: FormatDefinition, peek: Peek): FoundPlan[] {
  return entriesOf(folder).flatMap((entry): FoundPlan[] => {
    const file = join(folder, entry.name);
    const isIndex = /^index\.md$/i.test(entry.name);
    if (!isIndex && (NEVER_PLANS.test(entry.name) || entry.name === "templates")) return [];
    if (!isIndex && /\.(?:md|markdown)$/i.test(entry.name) && !entry.isDirectory()) return [{ file, kind }];
    if (!attempt(() => statOf(file))?.isDirectory())
      return byContent(file, peek).filter((found) => found.kind === kind);
    return isInside(realPath(file), realPath(folder)) ? [] : inOwnFolder(file, kind, peek);
  });
}

function byContent(file: string, peek: Peek): FoundPlan[] {
  const hasPlanExtension = PLAN_EXTENSION.test(file);
  if (!hasPlanExtension && COPY_OR_PROGRAM.test(file)) return [];
  const stats = hasPlanExtension ? withFileErrors("read", file, () => statOf(file)) : attempt(() => statOf(file));
  if (!stats?.isFile()) return [];
  const firstRead = peek(file);
  const kind = kindOf(firstRead, hasPlanExtension);
  return kind ? [{ file, kind, firstRead }] : [];
}
