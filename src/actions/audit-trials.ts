import { join } from "node:path";
import { rememberedByIndex } from "../checker/model/identity.ts";
import type { Task } from "../checker/model/plan.ts";
import type { differencesSince } from "../guard/compare.ts";
import { readOriginal } from "../guard/originals/stored.ts";
import { yardstickAt } from "../guard/originals/yardstick.ts";
import { isFileNamed } from "../guard/reviewed.ts";
import type { TaskCommit } from "../guard/task-commits.ts";
import { inScratchCopy, type ScratchCopy } from "../snapshot/scratch-copy.ts";
import { topOfWorkTree } from "../store/bookkeeping.ts";
import type { ReviewFacts } from "../store/review-schema.ts";
import type { Project } from "../store/root.ts";
import type { FileView, WorkTree } from "../store/work-tree.ts";
import { pathFrom } from "../system/files.ts";
import { MODE } from "../system/git.ts";
import type { Exit } from "../system/processes.ts";
import { couldNotStart, runChecks } from "./checks.ts";
import { judgeByOriginals, type Objection, type PlanTask, reviewFor } from "./original-tests.ts";
import { blamedOf, type Recheck } from "./recheck.ts";
import type { AuditOptions, CheckOptions } from "./types.ts";

// What `audit --verify` tries in scratch copies: the checks with the tests of the base, and the checks
// on the code as it was before each task.

/** The tasks of a plan that have become done since the base, in the plan's order. */
export type Finished = ReadonlyMap<Task, TaskCommit | undefined>;

/**
 * The tasks that do not pass with the tests of the base, and that have no review for that. If none has
 * become done since, changed tests are nobody's task.
 */
export async function objectionsSince(
  { all, remembered: goals, commit, tree }: ReturnType<typeof differencesSince>,
  results: readonly Recheck[],
  options: Omit<AuditOptions, "base">,
): Promise<(PlanTask & { review: ReviewFacts })[]> {
  const wereDone = new Set(
    all.flatMap(({ key, plan }) => {
      const olds = rememberedByIndex(goals.find((goal) => goal.plan === key)?.tasks ?? [], plan);
      return plan.tasks.filter((_, index) => olds.get(index)?.state === "done");
    }),
  );
  const tasks = results.filter(({ task, outcome }) => outcome === "passed" && !wereDone.has(task));
  if (tasks.length === 0) return [];
  const { objections } = await judgeByOriginals({
    yardsticks: [yardstickAt(commit, all, () => goals)],
    plans: all,
    tree,
    tasks,
    isAccepted: (path) => isFileNamed(path, options.accept ?? []),
    options,
  });
  const objected = tasks.map((each) => ({ ...each, failure: objections.get(each.task) }));
  return blamedOf(objected).map((each) => ({
    ...each,
    review: reviewFor(each, each.failure as Objection, undefined),
  }));
}

/**
 * The commit on which a task's own work began. Of several that were finished together, that is known only
 * for the first: the check of a later one may have failed for want of it.
 */
export function startOfOwnWork(
  { task }: PlanTask,
  finished: Finished,
  base: string,
): string | undefined {
  const own = finished.get(task);
  const together = [...finished.keys()].filter(
    (each) => finished.get(each)?.commit === own?.commit,
  );
  const waitsForAnother = ({ dependsOn }: Task) =>
    together.some(({ id }) => dependsOn.includes(id));
  if (together.find((each) => !waitsForAnother(each)) !== task) return undefined;
  if (own) return own.before;
  return together.length === finished.size ? base : "HEAD";
}

/**
 * The tasks whose checks pass in a copy of the project, and fail in it once its files are as they were at
 * the task's `start`. Ignored files and submodules stay, so no check fails for want of those.
 */
export async function failingBefore(
  tasks: readonly (PlanTask & { start: string })[],
  tree: WorkTree,
  options: CheckOptions,
): Promise<Task[]> {
  const project = tasks[0]?.loaded.project;
  if (!project) return [];
  const top = topOfWorkTree(project);
  const silently = { ...options, onProgress: undefined };
  // A task without checks of its own goes by the plan's.
  const checksOf = ({ loaded, task }: PlanTask) =>
    task.checks.length > 0 ? task.checks : loaded.plan.checks;
  return inScratchCopy(top, async (copy) => {
    const root = join(copy.folder, pathFrom(top, project.root));
    const asItIs = new Map<string, Exit>();
    const sound = [];
    for (const each of tasks)
      if (!(await runChecks(checksOf(each), root, silently, asItIs))) sound.push(each);

    const failing: Task[] = [];
    let present = tree.view([]);
    for (const start of new Set(sound.map((each) => each.start).reverse())) {
      const earlier = tree.view([], start);
      putBack(copy, root, project, present, earlier);
      present = earlier;
      const known = new Map<string, Exit>();
      for (const each of sound.filter((candidate) => candidate.start === start)) {
        await runChecks(checksOf(each), root, silently, known);
        if (checksOf(each).some((check) => ranAndFailed(known.get(check)))) failing.push(each.task);
      }
    }
    return failing;
  });
}

function putBack(
  copy: ScratchCopy,
  root: string,
  project: Project,
  from: FileView,
  to: FileView,
): void {
  for (const path of new Set([...from.ids.keys(), ...to.ids.keys()])) {
    const id = to.ids.get(path);
    const mode = to.modeOf(path) ?? MODE.file;
    const isSame = id === from.ids.get(path) && mode === from.modeOf(path);
    if (isSame || from.modeOf(path) === MODE.repository) continue;
    const bytes = id && readOriginal(project, path, `${mode} ${id}`);
    copy.put(pathFrom(copy.folder, join(root, path)), bytes || null, mode);
  }
}

function ranAndFailed(exit: Exit | undefined): boolean {
  return exit?.ending === "failed" && exit.code !== undefined && !couldNotStart(exit);
}
