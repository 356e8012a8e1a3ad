import { posix, resolve } from "node:path";
import { dependencyFinder } from "../snapshot/file-kinds.ts";
import { topOfWorkTree } from "../store/bookkeeping.ts";
import type { LoadedPlan } from "../store/load.ts";
import { readRecord, WHOLE_PLAN } from "../store/records.ts";
import { WorkTree } from "../store/work-tree.ts";
import { isInside, pathFrom } from "../system/files.ts";
import { outputsOf } from "../system/shell-text.ts";
import type { CheckOptions } from "./types.ts";

// A receipt may cover only what its checks have seen. A file that changes while they run was either
// saved by someone, or written by the checks themselves. Running them again tells which.

const MOST_REMEMBERED = 200;

type Changes = ReturnType<WorkTree["changesSince"]>;

export interface SteadyRequest<Result> {
  loaded: LoadedPlan;
  /** The work tree before the checks, and the paths in it that do not count. */
  start: WorkTree;
  without: readonly string[];
  run(): Promise<Result>;
  mayRunAgain(result: Result): boolean;
  options: CheckOptions;
}

export interface SteadyResult<Result> {
  result: Result;
  /** The content that the result holds for. */
  tree: WorkTree;
  /** Set when checks were found to write files: all that are known, for the plan's history. */
  written?: string[] | undefined;
}

/** The paths from the top that a plan's checks say that they write, or have been seen to. */
export function writtenByChecks(loaded: LoadedPlan): string[] {
  const { plan, project } = loaded;
  const checks = new Set([...plan.checks, ...plan.tasks.flatMap((task) => task.checks)]);
  const named = [...checks].flatMap(outputsOf).map((path) => resolve(project.root, path));
  const top = topOfWorkTree(project);
  return [
    ...named
      .filter((file) => file !== top && isInside(top, file))
      .map((file) => pathFrom(top, file)),
    ...(readRecord("history", loaded, WHOLE_PLAN)?.written ?? []),
  ];
}

export async function runSteadily<Result>(
  request: SteadyRequest<Result>,
): Promise<SteadyResult<Result>> {
  const { loaded, start, without, run } = request;
  const isCache = dependencyFinder(topOfWorkTree(loaded.project));
  const known = writtenByChecks(loaded);
  const areAllAmong = (changes: Changes, signs: readonly string[]) =>
    [...changes].every(
      (change) => isCache(change[0]) || signs.includes(change[0]) || signs.includes(signOf(change)),
    );

  const result = await run();
  const afterFirst = new WorkTree(loaded.project);
  const first = afterFirst.changesSince(start, without);
  if (areAllAmong(first, known)) return { result, tree: afterFirst };
  if (!request.mayRunAgain(result)) return { result, tree: start };

  request.options.onProgress?.("Files have changed meanwhile, so the checks run again.\n");
  const again = await run();
  const afterSecond = new WorkTree(loaded.project);
  const second = afterSecond.changesSince(afterFirst, without);
  if (!areAllAmong(second, [...known, ...first.keys(), ...[...first].map(signOf)]))
    return { result: again, tree: afterFirst };
  const written = [...new Set([...known, ...[...second].map(signOf)])].slice(-MOST_REMEMBERED);
  return { result: again, tree: afterSecond, written: second.size > 0 ? written : undefined };
}

/** A check may give its files a new name each time, so one that comes or goes is known by its folder. */
function signOf([path, how]: [string, string]): string {
  return how === "changed" ? path : `${posix.dirname(path)}/`;
}
