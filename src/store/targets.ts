import { basename, dirname, join, resolve, sep } from "node:path";
import { invalid, LoopfileError, usage } from "../checker/base/errors.ts";
import { listOf } from "../checker/base/words.ts";
import type { FormatDefinition, PlanFile, ReadOptions } from "../checker/formats/definition.ts";
import { read } from "../checker/formats/read.ts";
import { FORMATS } from "../checker/formats/registry.ts";
import { env } from "../system/environment.ts";
import {
  isInside,
  pathFrom,
  readBytes,
  readIfPresent,
  realPath,
  statOf,
  textOf,
  upFrom,
  withFileErrors,
} from "../system/files.ts";
import { plansBesidePlaces } from "./beside-places.ts";
import { type Call, requireAllowed } from "./call.ts";
import {
  discover,
  type FoundPlan,
  fallbacksIn,
  inUsualPlaces,
  type Peek,
  plansIn,
  treeAbove,
  upToRoot,
  withoutTickedLists,
} from "./discover.ts";
import { originOf } from "./origin.ts";
import { findRoot, type Project, projectAt } from "./root.ts";
import { workWithoutPlan } from "./work-without-plan.ts";

/** A plan that was named or found. Only one that was found in a folder has a `kind`. */
export interface Target extends Partial<FoundPlan> {
  /** Absolute, or `-`. */
  file: string;
  /** As it is shown. */
  path: string;
  project: Project;
  /** The plans in usual places that gave way to this one. They are looked for only once it is finished. */
  passedOver?: (() => Target[]) | undefined;
}

export function namedPaths(paths: readonly string[]): readonly string[] {
  if (paths.length > 0) return paths;
  const fromEnvironment = env("LOOPFILE_PLAN");
  return fromEnvironment === undefined ? [] : [fromEnvironment];
}

/**
 * The project of a plan in this folder. Where nothing marks a root, it is the working folder, if
 * that holds the plan.
 */
export function projectOfPlanIn(folder: string, cwd: string): Project {
  const start = realPath(folder);
  const root =
    originOf(start) ??
    findRoot(start) ??
    (isInside(realPath(cwd), start) ? realPath(cwd) : undefined);
  if (root) return projectAt(root, cwd);
  // A format's usual folder, such as .taw, holds a plan without being its project.
  const usual = FORMATS.flatMap(({ places = [], folderName = [] }) =>
    places.map(dirname).concat(folderName),
  );
  const suffix = usual.map((each) => sep + join(each)).find((each) => start.endsWith(each));
  return projectAt(suffix ? start.slice(0, -suffix.length) : start, cwd);
}

export function readPlanFile(
  file: string,
  path: string,
  bytes: Uint8Array,
  options: Pick<ReadOptions, "tag" | "now"> & Pick<Call, "format">,
): PlanFile {
  const { format, tag, now } = options;
  const readBeside = (name: string) => (file === "-" ? undefined : textBeside(dirname(file), name));
  return Object.assign(read(path, bytes, { format, tag, now, readBeside }), { name: "", bytes });
}

export function textBeside(folder: string, name: string): string | undefined {
  const bytes = readIfPresent(join(folder, name));
  return bytes && textOf(bytes);
}

/** The plans that some paths stand for; without paths, `LOOPFILE_PLAN` or the usual places. */
export function targetsOf(
  paths: readonly string[],
  call: Call,
  kinds: "one" | "all" = "one",
): Target[] {
  const finder = new TargetFinder(call, kinds);
  const named = namedPaths(paths);
  if (named.length === 0) return finder.discovered();
  const targets = named.flatMap((path) => finder.named(path));
  if (targets.length < 2) return targets;
  const byRealPath = new Map(targets.map((target) => [realPath(target.file), target]));
  return [...byRealPath.values()];
}

class TargetFinder {
  readonly #call: Call;
  /** Whether the plans of one folder must be of one format. */
  readonly #kinds: "one" | "all";
  readonly #projectByFolder = new Map<string, Project>();

  constructor(call: Call, kinds: "one" | "all") {
    this.#call = call;
    this.#kinds = kinds;
  }

  discovered(): Target[] {
    const { cwd } = this.#call;
    const show = (file: string) => pathFrom(realPath(cwd), file);
    const targets = this.#targetsAmong(discover(cwd, this.#peek(show)), realPath(cwd), show);
    // A plan above the folder in which these were found belongs to a larger project.
    const searched = () => {
      const folders = upToRoot(cwd);
      const home = folders.findIndex((folder) =>
        targets.every(({ file }) => isInside(folder, file)),
      );
      return folders.slice(0, home + 1);
    };
    return this.#withPassedOver(targets, searched, show);
  }

  named(path: string): Target[] {
    if (path === "") throw usage("A path is empty. Is a shell variable unset?");
    if (path === "-") return [this.#target({ file: path }, path)];
    const { cwd, format } = this.#call;
    const file = resolve(cwd, path);
    requireAllowed(this.#call, file);
    const stats = withFileErrors("read", path, () => statOf(file));
    if (stats?.isDirectory()) return this.#inFolder(file, path);
    // A task's file stands for its whole tree.
    const tree = stats && !format ? treeAbove(file) : undefined;
    return [tree ? this.#target(tree, pathFrom(cwd, tree.file)) : this.#target({ file }, path)];
  }

  #inFolder(folder: string, path: string): Target[] {
    const show = (file: string) =>
      join(path, pathFrom(folder, file)).replaceAll("\\", "/").replace(/\/$/, "");
    const targets = this.#targetsAmong(plansIn(folder, this.#peek(show)), folder, show);
    if (targets.length > 0) return this.#withPassedOver(targets, () => [folder], show);
    const { format } = this.#call;
    if (format?.tree) return [this.#target({ file: folder, kind: format }, show(folder))];
    throw invalid("no-plan", `The folder ${path} holds no plan.`, path);
  }

  #withPassedOver(
    targets: Target[],
    folders: () => string[],
    show: (file: string) => string,
  ): Target[] {
    const [first] = targets;
    // Whoever names a format has chosen among the kinds.
    if (!first || this.#call.format) return targets;
    const peek = this.#peek(show);
    const found = () => targets.flatMap(({ file, kind }) => (kind ? { file, kind } : []));
    first.passedOver = () =>
      folders()
        .flatMap((folder) => fallbacksIn(folder, peek))
        .concat(plansBesidePlaces(found(), peek))
        .filter(({ file }) => !targets.some((target) => target.file === file))
        .map((plan) => this.#target(plan, show(plan.file)));
    return targets;
  }

  #peek(show: (file: string) => string): Peek {
    const options = { ...this.#call, format: undefined };
    return (file) =>
      readPlanFile(file, show(file), readIfPresent(file) ?? new Uint8Array(), options);
  }

  /** Those of the format that was asked for, if there are any. */
  #targetsAmong(all: FoundPlan[], folder: string, show: (file: string) => string): Target[] {
    const { cwd, format } = this.#call;
    guessKindsOfBroken(all, format);
    const ofFormat = all.filter(({ kind }) => kind === format);
    let found: readonly FoundPlan[] = ofFormat.length > 0 ? ofFormat : all;
    if (this.#kinds === "one") found = withoutTickedLists(found, this.#peek(show));
    if (this.#kinds === "one") requireOneKind(found, cwd);
    // What was not read in the folder is reported once, with the first plan.
    const files = all.map(({ file }) => file);
    const unread = [
      ...all.flatMap((plan) => plan.unread ?? []),
      ...workWithoutPlan(folder, files, show),
    ];
    return found.map((plan, nth) =>
      this.#target({ ...plan, unread: nth === 0 ? unread : [] }, show(plan.file)),
    );
  }

  #target(found: Partial<FoundPlan> & { file: string }, path: string): Target {
    const { cwd } = this.#call;
    const folder = found.file === "-" ? cwd : dirname(found.file);
    const project =
      this.#projectByFolder.get(folder) ??
      withFileErrors("read", path, () => projectOfPlanIn(folder, cwd));
    this.#projectByFolder.set(folder, project);
    const { file, kind, firstRead, unread } = found;
    return { file, kind, firstRead, unread, path, project };
  }
}

/**
 * A broken file gets its neighbours' format, so that its own error is reported and --format cannot
 * leave it out.
 */
function guessKindsOfBroken(all: readonly FoundPlan[], asked: FormatDefinition | undefined): void {
  const isBroken = ({ firstRead }: FoundPlan) => firstRead?.format === null;
  const known = [asked, ...all.filter((plan) => !isBroken(plan)).map(({ kind }) => kind)];
  for (const plan of all.filter(isBroken))
    plan.kind = known.find((kind) => kind?.syntax === plan.kind.syntax && !kind.tree) ?? plan.kind;
}

function requireOneKind(found: readonly FoundPlan[], cwd: string): void {
  if (new Set(found.map(({ kind }) => kind)).size < 2) return;
  const names = listOf(found.map(({ file, kind }) => `${pathFrom(cwd, file)} (${kind.name})`));
  const message = `There are several kinds of plan here: ${names}. Name one, or set LOOPFILE_PLAN.`;
  throw invalid("ambiguous-plan", message, ".");
}

/** The plans of every kind that some paths stand for, or none where there are none. */
export function targetsIfAny(paths: readonly string[], call: Call): Target[] {
  try {
    return targetsOf(paths, call, "all");
  } catch (error) {
    if (error instanceof LoopfileError && error.code === "no-plan") return [];
    throw error;
  }
}

/** The plans in the usual places at a project's root. */
export function usualPlansOf({ root }: Project): FoundPlan[] {
  return inUsualPlaces([root], (file) =>
    readPlanFile(file, file, readBytes(file), { format: undefined }),
  );
}

/**
 * Paths that name some plans again. A format's own folder stands for the plans in it, and for those
 * added later.
 */
export function pathsStandingFor(plans: readonly Target[]): string[] {
  return [...new Set(plans.map(({ path, kind }) => ownFolderAbove(path, kind) ?? path))];
}

export function ownFolderAbove(
  path: string,
  kind: FormatDefinition | undefined,
): string | undefined {
  return kind?.ownsFolder
    ? upFrom(dirname(path)).find((each) => basename(each) === kind.folderName)
    : undefined;
}

/** The folder of any format, such as workplans/, that a folder is or lies in. */
export function ownFolderAround(folder: string): string | undefined {
  return FORMATS.map((kind) => ownFolderAbove(join(folder, "plan"), kind)).find(Boolean);
}
