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
import { type Call, requireAllowed } from "./call.ts";
import {
  discover,
  type FoundPlan,
  inUsualPlaces,
  type Peek,
  plansIn,
  treeAbove,
} from "./discover.ts";
import { originOf } from "./origin.ts";
import { findRoot, type Project, projectAt } from "./root.ts";

/** A plan that was named or found. Only one that was found in a folder has a `kind`. */
export interface Target extends Partial<FoundPlan> {
  /** Absolute, or `-`. */
  file: string;
  /** As it is shown. */
  path: string;
  project: Project;
}

export function namedPaths(paths: readonly string[]): readonly string[] {
  return paths.length > 0 ? paths : [env("LOOPFILE_PLAN") ?? []].flat();
}

/** The project of a plan in this folder. Where nothing marks a root, it is the working folder, if that holds the plan. */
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
  return { ...read(path, bytes, { format, tag, now, readBeside }), name: "", bytes };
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
  const { cwd } = call;
  const projects = new Map<string, Project>();
  const target = (found: Partial<FoundPlan> & { file: string }, path: string): Target => {
    const folder = found.file === "-" ? cwd : dirname(found.file);
    const project =
      projects.get(folder) ?? withFileErrors("read", path, () => projectOfPlanIn(folder, cwd));
    projects.set(folder, project);
    return { ...found, path, project };
  };
  const search = (find: (peek: Peek) => FoundPlan[], show: (file: string) => string) => {
    const all = find((file) =>
      readPlanFile(file, show(file), readIfPresent(file) ?? new Uint8Array(), {
        ...call,
        format: undefined,
      }),
    );
    // A broken file gets its neighbours' format, so that its own error is reported and --format cannot leave it out.
    const known = [
      call.format,
      ...all.map(({ kind, firstRead }) => (firstRead?.format === null ? undefined : kind)),
    ];
    for (const each of all.filter(({ firstRead }) => firstRead?.format === null))
      each.kind =
        known.find((kind) => kind?.syntax === each.kind.syntax && !kind.tree) ?? each.kind;
    const ofFormat = all.filter(({ kind }) => kind === call.format);
    const found = ofFormat.length > 0 ? ofFormat : all;
    if (kinds === "one") requireOneKind(found, cwd);
    return found.map((each, nth) =>
      target({ ...each, unread: (nth === 0 && all[0]?.unread) || [] }, show(each.file)),
    );
  };

  const named = namedPaths(paths);
  const fromHere = (file: string) => pathFrom(realPath(cwd), file);
  if (named.length === 0) return search((peek) => discover(cwd, peek), fromHere);
  const targets = named.flatMap((path) => {
    if (path === "") throw usage("A path is empty. Is a shell variable unset?");
    if (path === "-") return target({ file: path }, path);
    const file = resolve(cwd, path);
    requireAllowed(call, file);
    const stats = withFileErrors("read", path, () => statOf(file));
    if (!stats?.isDirectory()) {
      const tree = stats && !call.format && treeAbove(file);
      return tree ? target(tree, pathFrom(cwd, tree.file)) : target({ file }, path);
    }
    const show = (each: string) =>
      join(path, pathFrom(file, each)).replaceAll("\\", "/").replace(/\/$/, "");
    const found = search((peek) => plansIn(file, peek), show);
    if (found.length > 0) return found;
    if (call.format?.tree) return target({ file, kind: call.format }, show(file));
    throw invalid("no-plan", `The folder ${path} holds no plan.`, path);
  });
  return targets.length < 2
    ? targets
    : [...new Map(targets.map((each) => [realPath(each.file), each])).values()];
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

/** Paths that name some plans again. A format's own folder stands for the plans in it, and for those added later. */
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
