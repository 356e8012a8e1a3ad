import { basename, dirname, join } from "node:path";
import { invalid } from "../checker/base/errors.ts";
import { Input } from "../checker/formats/common/input.ts";
import type { FormatDefinition, PlanFile, TreeFormat } from "../checker/formats/definition.ts";
import {
  isEmptyOrBroken,
  isSurelyPlan,
  isTemplate,
  NOTES_NAME,
} from "../checker/formats/recognise.ts";
import { FORMATS } from "../checker/formats/registry.ts";
import { isFinished } from "../checker/model/progress.ts";
import { entriesOf, isInside, realPath, statOf, upFrom } from "../system/files.ts";
import { configurationOf, configuredFolder } from "./configured-trees.ts";
import { COPY_OR_PROGRAM, filesIn, MARKDOWN, PLAN_EXTENSION, PLAN_FILE } from "./folder-files.ts";
import { byContent, FolderReader, type FoundPlan, type Peek } from "./folder-reader.ts";
import { findRoot, isProjectRoot, projectOf } from "./root.ts";

export type { FoundPlan, Peek };

/** Many projects have a roadmap that is no loop's plan, so one is taken only where nothing else is. */
const ROADMAPS = [".planning/ROADMAP.md", "ROADMAP.md"];

function isTree(folder: string, tree: TreeFormat): boolean {
  const { taskFolders, folderNames, sign } = tree;
  const configuration = configurationOf(folder);
  if (configuration) return configuration.tree === tree && statOf(folder)?.isDirectory() === true;
  if (sign && !folderNames.includes(basename(folder))) return false;
  const entries = entriesOf(folder);
  const own = entries.filter((entry) => taskFolders.includes(entry.name) && !entry.isFile());
  const isSigned = (prefix: string) =>
    entriesOf(join(folder, prefix)).some(({ name }) => sign?.test(prefix + name));
  if (own.length === 0) return false;
  if (sign) return isSigned("") || own.some(({ name }) => isSigned(`${name}/`));
  return !own.every(({ name }) => holdsCode(join(folder, name)));
}

/** Such as a Python package `tasks/review/`. */
function holdsCode(folder: string): boolean {
  const names = entriesOf(folder).map(({ name }) => name);
  const isTask = (name: string) => MARKDOWN.test(name) && !NOTES_NAME.test(name);
  return names.some((name) => COPY_OR_PROGRAM.test(name)) && !names.some(isTask);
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
    (tree.folderNames.includes(basename(top)) || configurationOf(top)) &&
    isTree(top, tree);
  const kind = TREES.find(({ tree }) => tree && fits(tree));
  return kind && { file: top, kind };
}

/** The tree that a file is a task of. */
export function treeAbove(file: string): FoundPlan | undefined {
  if (!MARKDOWN.test(file)) return undefined;
  // A folder above the project may be called tasks too, and may not be ours to read.
  const root = findRoot(dirname(file));
  const folders = upFrom(dirname(file)).filter((each) => !root || isInside(root, dirname(each)));
  return folders.map(treeAround).find(Boolean);
}

export function upToRoot(cwd: string): string[] {
  const folders = upFrom(realPath(cwd));
  return folders.slice(0, folders.indexOf(projectOf({ cwd }).root) + 1);
}

/** The plans in a folder's usual places that give way to a plan of any other format. */
export function fallbacksIn(folder: string, peek: Peek): FoundPlan[] {
  return placedIn(folder, peek, true);
}

/** The plans of the nearest folder that has any, from the working folder up to the project root. */
export function discover(cwd: string, peek: Peek): FoundPlan[] {
  const found = inUsualPlaces(upToRoot(cwd), peek);
  if (found.length > 0) return found;
  const places = FORMATS.flatMap(({ defaultPath }) => defaultPath ?? []).join(", ");
  const message = `No plan was found here or above. Name one, or run "loopfile init". The usual places include ${places}. A plain list becomes a plan once its items have boxes, as in "- [ ] Write the parser".`;
  throw invalid("no-plan", message, ".");
}

/** The plans of a folder that was named. Any other file in it that holds open work is a doubt. */
export function plansIn(folder: string, peek: Peek): FoundPlan[] {
  const name = basename(folder);
  const owner = FORMATS.find(({ ownsFolder, folderName }) => ownsFolder && folderName === name);
  if (owner) return inOwnFolder(folder, owner, peek);
  const isNotes = (file: string) => NOTES_NAME.test(basename(file));
  const direct = filesIn(folder, { goesDown: false });
  const plain = direct.filter((file) => !isNotes(file));
  const tree = treeNamedBy(folder, plain, peek);
  if (tree) return [tree];

  const placed = placedIn(folder, peek, false);
  const speakers = placed.length === 0 ? speakersAmong(plain) : [];
  if (speakers.length > 0) return speakers;

  // Below a project's root lie its examples, its fixtures and the pages of its dependencies.
  const isRoot = isProjectRoot(folder);
  const reader = new FolderReader(folder, peek);
  const likely = candidatesIn(folder, plain);
  const byText = reader.plansAmong(likely, placed);
  const isOther = (file: string) =>
    dirname(file) === folder ? isNotes(file) : PLAN_FILE.test(file);
  const others = reader.plansAmong((isRoot ? direct : filesIn(folder)).filter(isOther), placed);

  const preferred = preferredPlans(placed, byText);
  const near = preferred.length > 0 ? preferred : [...byText, ...fallbacksIn(folder, peek)];
  const found = oncePerFile([...near, ...othersToRead(near, others)]);
  return reader.withUnreadWork(found, (file) => !(isRoot && isNotes(file)));
}

/**
 * Of the plans that lie deeper in a folder, or are named like notes: those that are read with the rest.
 * One in an imported format is read only if nothing surer is there, since any page may have boxes.
 */
function othersToRead(near: readonly FoundPlan[], others: readonly FoundPlan[]): FoundPlan[] {
  const sure = others.filter(({ firstRead }) => firstRead && isSurelyPlan(firstRead));
  if (near.length > 0) return sure.filter(({ kind }) => near.some((plan) => plan.kind === kind));
  if (sure.length > 0) return sure;
  const likely = others.filter(
    ({ file, firstRead }) => firstRead?.plan.tasks.length && !NOTES_NAME.test(basename(file)),
  );
  const preferred = preferredPlans([], likely);
  return preferred.length > 0 ? preferred : likely;
}

/** The tree that a folder is, or that is surely the one around it. */
function treeNamedBy(folder: string, files: readonly string[], peek: Peek): FoundPlan | undefined {
  const hasPlanFiles = files.some((file) => PLAN_EXTENSION.test(file));
  // People also sort whole plans into folders such as "active" and "completed".
  const holdsPlans = () =>
    filesIn(folder).some((file) => PLAN_EXTENSION.test(file) && isSurelyPlan(peek(file)));
  const fits = (tree: TreeFormat) => {
    if (tree.folderNames.includes(basename(folder)) || configurationOf(folder))
      return isTree(folder, tree);
    return !hasPlanFiles && isTree(folder, tree) && !holdsPlans();
  };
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
  const roadmaps = folders.flatMap((folder) => ROADMAPS.map((path) => join(folder, path)));
  return roadmaps.flatMap((file) => byContent(file, peek)).slice(0, 1);
}

/** A finished checklist is most often a leftover, so beside a plan of another kind it is not read. */
export function withoutTickedLists(found: readonly FoundPlan[], peek: Peek): readonly FoundPlan[] {
  if (found.every(({ kind }) => kind === found[0]?.kind)) return found;
  const isTicked = ({ file, kind, firstRead }: FoundPlan) => {
    if (!kind.isOftenLeftOver) return false;
    const { plan } = firstRead ?? peek(file);
    return isFinished(plan) && plan.doubts.length === 0;
  };
  return found.filter((plan) => !isTicked(plan));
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
  const configured = kind.tree && configuredFolder(folder, kind.tree);
  if (configured && !files.includes(configured)) files.push(configured);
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
  const reader = new FolderReader(folder, peek);
  const found = filesIn(folder).flatMap((file): FoundPlan[] => {
    const isPlain = !NOTES_NAME.test(basename(file)) && !isTemplate(file.slice(folder.length));
    if (isPlain && MARKDOWN.test(file)) return [{ file, kind }];
    // Under this folder's name even a picture or an index is read as a plan, so the content has to
    // show one.
    const showsPlan = (reading: PlanFile) => {
      if (/^index\.md$/i.test(basename(file)) && isEmptyOrBroken(reading)) return true;
      if (!isPlain) return isSurelyPlan(reading);
      return kind.detect?.(new Input({ source: reading.source }), "own");
    };
    return reader
      .plansAmong([file])
      .filter((plan) => plan.kind === kind && showsPlan(plan.firstRead as PlanFile));
  });
  return reader.withUnreadWork(found);
}
