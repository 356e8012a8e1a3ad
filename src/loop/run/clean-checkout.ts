import { cpSync, mkdirSync, rmSync, symlinkSync, unlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import type { CheckFailure } from "../../actions/checks.ts";
import { isOwedBy, recheckTasks } from "../../actions/recheck.ts";
import type { CheckOptions } from "../../actions/types.ts";
import { hasChecks } from "../../checker/model/plan.ts";
import { dependencyFinder } from "../../snapshot/file-kinds.ts";
import { namesAt } from "../../snapshot/ignored-files.ts";
import { type Bookkeeping, isOwnState } from "../../store/bookkeeping.ts";
import { loadValid } from "../../store/select.ts";
import { targetsOf } from "../../store/targets.ts";
import { isLog, outputFinder } from "../../system/content-ids.ts";
import { IS_WINDOWS } from "../../system/environment.ts";
import { attempt, pathFrom } from "../../system/files.ts";
import { inScratchWorktree } from "../../system/git-checkouts.ts";
import { entryAt, finderWithin, foldersAbove } from "../../system/git-paths.ts";
import { statusOf, uncomparedPaths } from "../../system/git-status.ts";
import { changesBetween, pathsOf, treeOf, treeWith } from "../../system/git-trees.ts";
import type { LoopScope } from "../situation.ts";
import { WaysHome } from "./ways-home.ts";

export interface CheckoutRequest {
  top: string;
  scope: LoopScope;
  bookkeeping: Bookkeeping;
  /** Ignored paths that tasks have made. */
  madeByTasks: readonly string[];
  /** Paths that a person allows the checks to need. */
  accepted: readonly string[];
  options: CheckOptions;
}

export interface CheckoutFailure {
  failure: CheckFailure;
  /** What the work tree has, and the commit lacks. */
  uncommitted: string[];
  /** Whether the checks pass once those are put in. If not, the copy itself is at fault. */
  isCause: boolean;
}

/**
 * The checks have passed in the work tree. Where that differs from the last commit, this runs them
 * on the commit alone. The copy borrows installed packages and the user's own ignored files.
 */
export async function checkTheCommit(
  request: CheckoutRequest,
): Promise<CheckoutFailure | undefined> {
  const { top, scope, options } = request;
  const { head, uncommitted, borrowed } = sortFiles(request);
  if (!head || uncommitted.length === 0) return undefined;
  const plans = loadValid(targetsOf(scope.paths, scope.call), scope.call);

  if (!plans.some(({ plan }) => plan.tasks.some((task) => hasChecks(plan, task)))) return undefined;

  return inScratchWorktree(top, head, async (copy) => {
    const root = join(copy, pathFrom(top, scope.project.root));
    const inCopy = plans.map((each) => ({ ...each, project: { ...each.project, root } }));
    const waysHome = new WaysHome(top, copy);
    const silently = { ...options, onProgress: undefined, env: waysHome.environment() };
    const firstFailure = async () => {
      const results = await recheckTasks(inCopy, isOwedBy(scope.call), silently);
      return results.find(({ failure }) => failure)?.failure;
    };
    mkdirSync(root, { recursive: true });
    // Checks may read the plan, which need not be committed.
    for (const path of request.bookkeeping.plans) mirror(top, copy, path);
    for (const path of request.accepted) mirror(top, copy, path);
    // What is in the copy already may be a link to the user's own files, which must not be written to.
    const absent = borrowed.filter((path) => !entryAt(copy, path));
    const redirected = absent.flatMap((path) => waysHome.redirectIn(path));
    const borrow = borrower(top, copy, [...uncommitted, ...redirected]);
    const links = [...redirected.map((path) => join(copy, path)), ...borrowed.flatMap(borrow)];
    try {
      const failure = await firstFailure();
      if (!failure) return undefined;
      for (const path of uncommitted) mirror(top, copy, path);
      return { failure, uncommitted, isCause: !(await firstFailure()) };
    } finally {
      // On Windows, git would follow a link as it removes the copy.
      for (const link of links) attempt(() => unlinkSync(link));
    }
  });
}

function sortFiles({ top, bookkeeping, madeByTasks, accepted }: CheckoutRequest) {
  const status = statusOf(top);
  const dependencyAround = dependencyFinder(top);
  const isAccepted = finderWithin(accepted);
  const isOutput = outputFinder();
  const borrowed = new Set(status.ignored.filter((path) => !isOwnState(`${path}/`)));
  const uncommitted = new Set<string>();
  const dirty = [
    ...pathsOf(status.changed),
    ...overlookedChanges(top, status.head),
    ...status.untracked,
    ...status.repositories,
  ];
  for (const path of [...madeByTasks, ...dirty]) {
    const dependencies = dependencyAround(path);
    const stats = entryAt(top, path);
    const isNoWork = bookkeeping.has(path) || isLog(path) || (stats && isOutput(stats));
    if (dependencies) borrowed.add(dependencies);
    else if (!isNoWork && !isAccepted(path)) uncommitted.add(path);
  }
  return { head: status.head, uncommitted: [...uncommitted], borrowed: [...borrowed] };
}

/** The files that differ from the last commit although git was told not to compare them. */
function overlookedChanges(top: string, head: string | null): string[] {
  const files = uncomparedPaths(top).filter((path) => entryAt(top, path)?.isFile());
  const tree = treeOf(top, head);
  return pathsOf(changesBetween(top, tree, treeWith(top, tree, [], files)));
}

/** Gives a function that links a path into the copy, less any of the `leftOut` paths in it, and gives the links. */
function borrower(
  top: string,
  copy: string,
  leftOut: readonly string[],
): (path: string) => string[] {
  const skipped = new Set(leftOut);
  const opened = new Set(leftOut.flatMap(foldersAbove));
  const borrow = (path: string): string[] => {
    if (skipped.has(path) || entryAt(copy, path)?.isFile()) return [];
    if (opened.has(path)) return namesAt(top, path).flatMap((name) => borrow(`${path}/${name}`));
    const link = join(copy, path);
    const made = attempt(() => {
      mkdirSync(dirname(link), { recursive: true });
      // A junction can only lead to a folder.
      if (IS_WINDOWS && entryAt(top, path)?.isFile()) cpSync(join(top, path), link);
      else symlinkSync(join(top, path), link, "junction");
      return link;
    });
    return made ? [made] : [];
  };
  return borrow;
}

/** Makes a path in the copy what it is in the work tree. */
function mirror(top: string, copy: string, path: string): void {
  // A link on the way leads to the user's own files, which must not be replaced.
  if (foldersAbove(path).some((folder) => entryAt(copy, folder)?.isSymbolicLink())) return;
  attempt(() => {
    rmSync(join(copy, path), { recursive: true, force: true });
    cpSync(join(top, path), join(copy, path), { recursive: true, verbatimSymlinks: true });
  });
}
