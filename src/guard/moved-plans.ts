import { join } from "node:path";
import type { Plan } from "../checker/model/plan.ts";
import { isFinished } from "../checker/model/progress.ts";
import type { Call } from "../store/call.ts";
import { PLAN_FILE } from "../store/folder-files.ts";
import { isLeftOut } from "../store/left-out.ts";
import { type LoadedPlan, load } from "../store/load.ts";
import type { Project } from "../store/root.ts";
import type { Target } from "../store/targets.ts";
import { statOf } from "../system/files.ts";
import type { Goal } from "./goal.ts";
import { groupBy } from "./group-by.ts";
import { shownFrom } from "./present-plans.ts";

// Finds where a plan went whose file is gone, or holds the next plan.

const IN_ARCHIVE = /(?:^|\/)archived?\//i;

/** Where a plan may have gone. */
export interface Places {
  /** The plans that the call finds now, and did not find at the base. */
  found: readonly Target[];
  /** The files that the base lacks, from the project's root. */
  newFiles: readonly string[];
}

/** Whether a file holds another plan than it did. */
export function isReplaced(old: Plan, now: Plan): boolean {
  const titles = titlesOf(old);
  const kept = [...titlesOf(now)].filter((title) => titles.has(title));
  return old.id !== now.id || 2 * kept.length < titles.size;
}

/** An open plan counts only where it is still found, outside an archive. Else its work was dropped. */
export function findMovedPlans(
  gone: ReadonlyMap<Goal, Plan>,
  places: Places,
  project: Project,
  call: Call,
): Map<Goal, LoadedPlan> {
  const moved = new Map<Goal, LoadedPlan>();
  const taken = new Set<LoadedPlan>();
  for (const [tag, goals] of groupBy([...gone], ([goal]) => [goal.tag ?? ""])) {
    const candidates = candidatesIn(places, project, { ...call, tag: tag || undefined });
    const byTitle = groupBy(candidates, ({ plan }) => titlesOf(plan));
    for (const [goal, old] of goals) {
      const loaded = likeliestOf(old, byTitle, taken);
      if (!loaded) continue;
      moved.set(goal, loaded);
      taken.add(loaded);
    }
  }
  return moved;
}

function candidatesIn({ found, newFiles }: Places, project: Project, call: Call): LoadedPlan[] {
  const show = shownFrom(project, call);
  const inUse = found
    .map((target) => load(target, call))
    .filter((each) => !isLeftOut(each) && !IN_ARCHIVE.test(each.key));
  const filesInUse = new Set(inUse.map(({ real }) => real));
  const putAway = newFiles
    .filter((name) => PLAN_FILE.test(name) && !name.startsWith(".loopfile/"))
    .map((name) => ({ file: join(project.root, name), path: show(name), project }))
    .filter(({ file }) => !filesInUse.has(file) && statOf(file)?.isFile())
    .map((target) => load(target, call))
    .filter(({ plan }) => isFinished(plan));
  return [...inUse, ...putAway];
}

/** The plan of the same format and id that has the most of the old titles, and at least half. */
function likeliestOf(
  old: Plan,
  byTitle: ReadonlyMap<string, LoadedPlan[]>,
  taken: ReadonlySet<LoadedPlan>,
): LoadedPlan | undefined {
  const titles = titlesOf(old);
  const counts = new Map<LoadedPlan, number>();
  for (const loaded of [...titles].flatMap((title) => byTitle.get(title) ?? [])) {
    const { id, format } = loaded.plan;
    if (id === old.id && format?.name === old.format?.name && !taken.has(loaded))
      counts.set(loaded, (counts.get(loaded) ?? 0) + 1);
  }
  const [likeliest, count = 0] = [...counts].sort(([, a], [, b]) => b - a)[0] ?? [];
  return 2 * count >= titles.size ? likeliest : undefined;
}

function titlesOf({ tasks }: Plan): Set<string> {
  return new Set(tasks.map(({ title }) => title));
}
