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
const TREES = [
  ...FORMATS.filter(({ tree }) => tree?.sign),
  ...FORMATS.filter(({ tree }) => tree && !tree.sign),
];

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

/**
 * The plans of a folder that was named: those in its usual places, and the files directly in it.
 */
export function plansIn(folder: string, peek: Peek): FoundPlan[] {
  const name = basename(folder);
  const owner = FORMATS.find(({ ownsFolder, folderName }) => ownsFolder && folderName === name);
  if (owner) return inOwnFolder(folder, owner, peek);
  const files = entriesOf(folder)
    .filter((entry) => !NEVER_PLANS.test(entry.name))
    .map((entry) => join(folder, entry.name));
  const tree = treeNamedBy(folder, files);
  if (tree) return [tree];

  const placed = placedIn(folder, peek, false);
  const speakers = placed.length === 0 ? speakersAmong(files) : [];
  if (speakers.length > 0) return speakers;

  const readings = new Map<string, PlanFile>();
  const peekAndKeep = (file: string) => {
    const reading = peek(file);
    readings.set(file, reading);
    return reading;
  };
  const byText = candidatesIn(folder, files)
    .filter((file) => !placed.some((plan) => plan.file === file))
    .flatMap((file) => byContent(file, peekAndKeep));
  const preferred = preferredPlans(placed, byText);
  const found =
    preferred.length > 0 ? preferred : oncePerFile([...byText, ...placedIn(folder, peek, true)]);
  return withUnreadWork(found, readings);
}

/** The tree that a folder is, or that is surely the one around it. */
function treeNamedBy(folder: string, files: readonly string[]): FoundPlan | undefined {
  const hasPlanFiles = files.some((file) => PLAN_EXTENSION.test(file));
  const fits = (tree: TreeFormat) =>
    (tree.folderNames.includes(basename(folder)) || !hasPlanFiles) && isTree(folder, tree);
  const kind = TREES.find(({ tree }) => tree && fits(tree));
  if (kind) return { file: folder, kind };
  const around = treeAround(folder);
  return around?.kind.tree?.sign ? around : undefined;
}

/** The files whose names make them the only plan of their folder. */
function speakersAmong(files: readonly string[]): FoundPlan[] {
  return files.flatMap((file) => {
    const name = basename(file).toLowerCase();
    const kind = FORMATS.find(
      ({ speaksForFolder, names }) => speaksForFolder && names?.includes(name),
    );
    return kind ? { file, kind } : [];
  });
}

/** The files to judge by their content, the likelier ones first. */
function candidatesIn(folder: string, files: readonly string[]): string[] {
  const usual = files.filter((file) => PLAN_EXTENSION.test(file));
  const nestedPlaces = FORMATS.flatMap((format) => format.nestedPlaces ?? []);
  const nested = nestedPlaces.flatMap((place) => expand(folder, place));
  return [...new Set([...usual, ...nested, ...files])];
}

/** The plans that are not of a fallback format. */
function preferredPlans(placed: readonly FoundPlan[], byText: readonly FoundPlan[]): FoundPlan[] {
  const candidates = byText.filter(({ kind }) => !kind.isFallback);
  const withExtension = [...placed, ...candidates].filter(({ file }) => PLAN_EXTENSION.test(file));
  // Any text with a box reads as a checklist, so beside a plan of another format such a file is not
  // read.
  const isJustText = ({ file, kind }: FoundPlan) =>
    !PLAN_EXTENSION.test(file) &&
    kind.idsFollowText &&
    withExtension.some((plan) => plan.kind !== kind);
  return [...placed, ...candidates.filter((plan) => !isJustText(plan))];
}

function oncePerFile(plans: readonly FoundPlan[]): FoundPlan[] {
  return [...new Map(plans.map((plan) => [plan.file, plan])).values()];
}

/** Gives the first plan the doubts about the files that were looked at and not taken. */
function withUnreadWork(
  found: readonly FoundPlan[],
  readings: ReadonlyMap<string, PlanFile>,
): FoundPlan[] {
  const isBesideTasks = found.some(({ file }) => basename(file) === "tasks.md");
  const unread = [...readings]
    .filter(([file]) => !found.some((plan) => plan.file === file))
    .flatMap(([, reading]) => unreadWorkIn(reading, isBesideTasks) ?? []);
  return found.map((plan, nth) => (nth === 0 ? { ...plan, unread } : plan));
}

/**
 * The plans in the usual places of the first folder that has any. A fallback format counts only if
 * no folder has another.
 */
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
  const found: FoundPlan[] = [];
  for (const kind of FORMATS) {
    const likely = (kind.likelyNames ?? []).filter((name) => names.has(name));
    found.push(...likely.flatMap((name) => byContent(join(folder, name), peek)));
    if (!counts(kind)) continue;
    if (kind.ownsFolder && kind.folderName)
      found.push(...inOwnFolder(join(folder, kind.folderName), kind, peek));
    found.push(...atPlaces(folder, kind, names).flatMap(confirmed));
  }
  return found.filter(({ kind }) => counts(kind));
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

/**
 * The paths that a place stands for in a folder. Its one `*` is the start of any name that is not
 * hidden.
 */
function expand(folder: string, place: string): string[] {
  const [before = "", after] = place.split("*");
  if (after === undefined) return [join(folder, place)];
  const [ending = "", ...below] = after.split("/");
  return entriesOf(join(folder, before)).flatMap(({ name }) =>
    name.startsWith(".") || !name.endsWith(ending) ? [] : join(folder, before, name, ...below),
  );
}

/** The plans in a folder that belongs to one format, at any depth. */
function inOwnFolder(folder: string, kind: FormatDefinition, peek: Peek): FoundPlan[] {
  return entriesOf(folder).flatMap((entry): FoundPlan[] => {
    const file = join(folder, entry.name);
    const isIndex = /^index\.md$/i.test(entry.name);
    if (!isIndex && (NEVER_PLANS.test(entry.name) || entry.name === "templates")) return [];
    const isMarkdown = /\.(?:md|markdown)$/i.test(entry.name) && !entry.isDirectory();
    if (isMarkdown && !isIndex) return [{ file, kind }];
    if (attempt(() => statOf(file))?.isDirectory()) {
      const leadsBackUp = isInside(realPath(file), realPath(folder));
      return leadsBackUp ? [] : inOwnFolder(file, kind, peek);
    }
    // Under this folder's name even a picture or an index is read as a plan, so the content has to
    // show one.
    const showsPlan = (reading: PlanFile) =>
      kind.detect?.(new Input({ source: reading.source }), "own") ||
      (isIndex && isEmptyOrBroken(reading));
    return byContent(file, peek).filter(
      (found) => found.kind === kind && showsPlan(found.firstRead as PlanFile),
    );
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
