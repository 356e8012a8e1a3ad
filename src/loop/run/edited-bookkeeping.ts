import { join } from "node:path";
import { goalsAt } from "../../guard/at-commit.ts";
import { goalOf } from "../../guard/goal.ts";
import type { Goal } from "../../store/baseline-types.ts";
import { Bookkeeping, topOfWorkTree } from "../../store/bookkeeping.ts";
import type { Call } from "../../store/call.ts";
import type { LoadedPlan } from "../../store/load.ts";
import { logFileOf } from "../../store/log.ts";
import type { Project } from "../../store/root.ts";
import { attempt, pathFrom } from "../../system/files.ts";
import { commitOf, dirtyPaths, isWithin } from "../../system/git.ts";
import { finderWithin } from "../../system/git-paths.ts";

/**
 * The bookkeeping, by its paths from the top, in which the user has uncommitted work: plans, settings
 * and notes. A plan that asks for just what it does at HEAD has none, since a change of its statuses
 * is only progress.
 */
export function editedBookkeeping(
  project: Project,
  plans: readonly LoadedPlan[],
  call: Call,
): string[] {
  const top = topOfWorkTree(project);
  const fromTop = (file: string) => pathFrom(top, file);
  const bookkeeping = new Bookkeeping(project, plans);
  const dirty = dirtyPaths(top).filter((path) => bookkeeping.has(path));
  const records = [
    join(project.own, "receipts"),
    join(project.own, "states"),
    ...plans.map(logFileOf),
  ];
  const isPlanOrRecord = finderWithin([...records, ...plans.map(({ real }) => real)].map(fromTop));

  const changed = plans.filter(({ real }) => dirty.some((path) => isWithin(path, fromTop(real))));
  const head = changed.length > 0 ? commitOf(top, "HEAD") : null;
  const files = changed.map(({ real }) => real);
  const goalsAtHead = head ? attempt(() => goalsAt(head, files, project, call).goals) : [];
  const askedAtHead = new Set(goalsAtHead?.map(whatIsAsked));
  const edited = changed.filter(
    ({ key, plan }) => !askedAtHead.has(whatIsAsked(goalOf(key, plan))),
  );
  return [
    ...edited.map(({ real }) => fromTop(real)),
    ...dirty.filter((path) => !isPlanOrRecord(path)),
  ];
}

function whatIsAsked({ tasks, ...rest }: Goal): string {
  return JSON.stringify([
    { ...rest, doubted: null },
    tasks.map((task) => ({ ...task, state: null, isGate: null })),
  ]);
}
