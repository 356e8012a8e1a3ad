import { basename, dirname, join } from "node:path";
import type { Diagnostic } from "../checker/base/diagnostic.ts";
import { invalid } from "../checker/base/errors.ts";
import { Input } from "../checker/formats/common/input.ts";
import type { FormatDefinition, PlanFile, TreeFormat } from "../checker/formats/definition.ts";
import { isEmptyOrBroken, kindOf, NEVER_PLANS } from "../checker/formats/recognise.ts";
import { FORMATS } from "../checker/formats/registry.ts";
import { unreadWorkIn } from "../checker/formats/unread.ts";
import {
  attempt,
  entriesOf,
  isInside,
  realPath,
  statOf,
  upFrom,
  withFileErrors,
} from "../system/files.ts";
import { projectOf } from "./root.ts";

export interface FoundPlan {
  file: string;
  /** The format that its place or its content suggests. */
  kind: FormatDefinition;
  /** Present when the content decided. It spares `load` a second parse. */
  firstRead?: PlanFile | undefined;
  /** About the files beside it that were not read, when its folder was named. */
  unread?: readonly Diagnostic[];
}

/** Reads a file for discovery, under the path by which it will be shown. */
export type Peek = (file: string) => PlanFile;

export const PLAN_EXTENSION = /\.(?:md|markdown|jsonc?)$/i;
/** Those, and the extensions that only an adapter's files and the journal have. */
export const PLAN_FILE = /\.(?:md|markdown|jsonc?|jsonl|ya?ml)$/i;
/** Backups such as `plan.md.1`, logs and programs may hold a copy of a plan, and are none. */
const COPY_OR_PROGRAM =
  /(?:[~#]|progress\.txt|\.(?:md|json)\.\w+|\.(?:bak|orig|old|log|out|patch|diff|geojson|[cm]?[jt]sx?|py|rb|go|rs|java|php|(?:ba|z)?sh|html?))$/i;

function isTree(folder: string, { taskFolders, folderNames, sign }: TreeFormat): boolean {
  if (sign && !folderNames.includes(basename(folder))) return false;
  const entries = entriesOf(folder);
  const own = entries.filter((entry) => taskFolders.includes(entry.name) && !entry.isFile());
  const isSigned = (prefix: string) =>
    entriesOf(join(folder, prefix)).some(({ name }) => sign?.test(prefix + name));
  return own.length > 0 && (!sign || isSigned("") || own.some(({ name }) => isSigned(`${name}/`)));
}

/** A format that knows its trees by a sign is the surer one. */
const TREES = FORMATS.filter(({ tree }) => tree).sort(
  (a, b) => Number(!a.tree?.sign) - Number(!b.tree?.sign),
);

/** The format of a folder that is known to have been a plan, even if it has been emptied since. */
export function treeFormatOf(folder: string): FormatDefinition | undefined {
  return TREES.find(({ tree }) => tree && isTree(folder, tree)) ?? TREES.at(-1);
}

/** The tree that a folder is a task folder of. */
function treeAround(folder: string): FoundPlan | undefined {
  const top = dirname(folder);
  const fits = (tree: TreeFormat) =>
    tree.taskFolders.includes(basename(folder)) &&
    tree.folderNames.includes(basename(top)) &&
    isTree(top, tree);
  const kind = TREES.find(({ tree }) => tree && fits(tree));
  return kind && { file: top, kind };
}

/** The tree that a file is a task of. */
export function treeAbove(file: string): FoundPlan | undefined {
  return /\.(?:md|markdown)$/i.test(file)
    ? upFrom(dirname(file)).map(treeAround).find(Boolean)
    : undefined;
}

/** The plans of the nearest folder that has any, from the working folder up to the project root. */
export function discover(cwd: string, peek: Peek): FoundPlan[] {
  const folders = upFrom(realPath(cwd));
  const found = inUsualPlaces(folders.slice(0, folders.indexOf(projectOf({ cwd }).root) + 1), peek);
  if (found.length > 0) return found;
  const places = FORMATS.flatMap(({ defaultPath }) => defaultPath ?? []).join(", ");
  const message = `No plan was found here or above. Name one, or run "loopfile init". The usual places include ${places}.`;
  throw invalid("no-plan", message, ".");
}

/** The plans of a folder that was named: those in its usual places, and the files directly in it. */
export function plansIn(folder: string, peek: Peek): FoundPlan[] {
  const name = basename(folder);
  const filler = FORMATS.find(({ ownsFolder, folderName }) => ownsFolder && folderName === name);
  if (filler) return inOwnFolder(folder, filler, peek);
  const own = entriesOf(folder).flatMap((entry) =>
    NEVER_PLANS.test(entry.name) ? [] : join(folder, entry.name),
  );
  const usual = own.filter((file) => PLAN_EXTENSION.test(file));
  const kind = TREES.find(
    ({ tree }) =>
      tree && (tree.folderNames.includes(name) || usual.length === 0) && isTree(folder, tree),
  );
  if (kind) return [{ file: folder, kind }];
  const around = treeAround(folder);
  if (around?.kind.tree?.sign) return [around];

  const placed = placedIn(folder, peek, false);
  const speakers = own.flatMap((file) => {
    const kind = FORMATS.find(
      ({ speaksForFolder, names }) =>
        speaksForFolder && names?.includes(basename(file).toLowerCase()),
    );
    return kind && placed.length === 0 ? { file, kind } : [];
  });
  if (speakers.length > 0) return speakers;

  const nested = FORMATS.flatMap(({ nestedPlaces = [] }) =>
    nestedPlaces.flatMap((place) => expand(folder, place)),
  );
  const rest = [...new Set([...usual, ...nested, ...own])].filter(
    (file) => !placed.some((each) => each.file === file),
  );
  const readings = new Map<string, PlanFile>();
  const byText = rest.flatMap((file) =>
    byContent(file, () => readings.set(file, peek(file)).get(file) as PlanFile),
  );
  const settled = [...placed, ...byText.filter(({ kind }) => !kind.isFallback)];
  // Any text with a box reads as a checklist, so beside a plan of another format such a file is not read.
  const fits = ({ file, kind }: FoundPlan) =>
    PLAN_EXTENSION.test(file) ||
    !kind.idsFollowText ||
    settled.every((each) => each.kind === kind || !PLAN_EXTENSION.test(each.file));
  const fallbacks = () =>
    new Map([...byText, ...placedIn(folder, peek, true)].map((each) => [each.file, each]));
  const found =
    settled.length > 0
      ? settled.filter((each) => placed.includes(each) || fits(each))
      : [...fallbacks().values()];
  const isBesideTasks = found.some(({ file }) => basename(file) === "tasks.md");
  const unread = [...readings].flatMap(([file, reading]) =>
    found.some((each) => each.file === file) ? [] : (unreadWorkIn(reading, isBesideTasks) ?? []),
  );
  return found.map((each, nth) => (nth === 0 ? { ...each, unread } : each));
}

/** The plans in the usual places of the first folder that has any. A fallback format counts only if no folder has another. */
export function inUsualPlaces(folders: readonly string[], peek: Peek): FoundPlan[] {
  for (const isFallback of [false, true]) {
    for (const folder of folders) {
      const found = placedIn(folder, peek, isFallback);
      if (found.length > 0) return found;
    }
  }
  return [];
}

function placedIn(folder: string, peek: Peek, isFallback: boolean): FoundPlan[] {
  const names = new Set(entriesOf(folder).map(({ name }) => name));
  const counts = (kind: FormatDefinition) => Boolean(kind.isFallback) === isFallback;
  // A folder of a fallback format holds other files too, so there the content has to show a plan.
  const confirmed = (found: FoundPlan) =>
    isFallback && found.kind.syntax === "yaml" && PLAN_EXTENSION.test(found.file)
      ? byContent(found.file, peek).map((each) => ({ ...each, kind: found.kind }))
      : found;
  return FORMATS.flatMap((kind) => [
    ...(kind.likelyNames ?? []).flatMap((name) =>
      names.has(name) ? byContent(join(folder, name), peek) : [],
    ),
    ...(counts(kind) && kind.ownsFolder && kind.folderName
      ? inOwnFolder(join(folder, kind.folderName), kind, peek)
      : []),
    ...(counts(kind) ? atPlaces(folder, kind, names).flatMap(confirmed) : []),
  ]).filter(({ kind }) => counts(kind));
}

/** `names` are those of the folder's entries, where the caller has them. */
export function atPlaces(
  folder: string,
  kind: FormatDefinition,
  names?: ReadonlySet<string>,
): FoundPlan[] {
  const places = (kind.places ?? []).filter(
    (place) => !names || names.has(place.split("/")[0] as string),
  );
  const files = places.flatMap((place) => expand(folder, place));
  return files
    .filter((file) => (kind.tree ? isTree(file, kind.tree) : statOf(file)?.isFile()))
    .map((file) => ({ file, kind }));
}

function expand(folder: string, place: string): string[] {
  const [before = "", after] = place.split("*");
  if (after === undefined) return [join(folder, place)];
  const [ending = "", ...below] = after.split("/");
  return entriesOf(join(folder, before)).flatMap(({ name }) =>
    name.startsWith(".") || !name.endsWith(ending) ? [] : join(folder, before, name, ...below),
  );
}

function inOwnFolder(folder: string, kind: FormatDefinition, peek: Peek): FoundPlan[] {
  return entriesOf(folder).flatMap((entry): FoundPlan[] => {
    const file = join(folder, entry.name);
    const isIndex = /^index\.md$/i.test(entry.name);
    if (!isIndex && (NEVER_PLANS.test(entry.name) || entry.name === "templates")) return [];
    if (!isIndex && /\.(?:md|markdown)$/i.test(entry.name) && !entry.isDirectory())
      return [{ file, kind }];
    // The folder's name makes any text a plan, also a picture or an index, so the content has to show it.
    const isShown = (read: PlanFile) =>
      kind.detect?.(new Input({ source: read.source }), "own") ||
      (isIndex && isEmptyOrBroken(read));
    if (!attempt(() => statOf(file))?.isDirectory())
      return byContent(file, peek).filter(
        (found) => found.kind === kind && isShown(found.firstRead as PlanFile),
      );
    return isInside(realPath(file), realPath(folder)) ? [] : inOwnFolder(file, kind, peek);
  });
}

function byContent(file: string, peek: Peek): FoundPlan[] {
  const hasPlanExtension = PLAN_EXTENSION.test(file);
  if (!hasPlanExtension && COPY_OR_PROGRAM.test(file)) return [];
  const stats = hasPlanExtension
    ? withFileErrors("read", file, () => statOf(file))
    : attempt(() => statOf(file));
  if (!stats?.isFile()) return [];
  const firstRead = peek(file);
  const kind = kindOf(firstRead, hasPlanExtension);
  // Much YAML has boxes in its texts, as an issue form does.
  if (/\.ya?ml$/i.test(file) && kind?.syntax !== "yaml") return [];
  return kind ? [{ file, kind, firstRead }] : [];
}
