import { formatNamed } from "../checker/formats/registry.ts";
import { findAgain, type KnownTask, knownTasksOf } from "../checker/model/identity.ts";
import type { Task } from "../checker/model/plan.ts";
import { topOfWorkTree } from "../store/bookkeeping.ts";
import type { Call } from "../store/call.ts";
import type { LoadedPlan } from "../store/load.ts";
import { readPlanFile } from "../store/targets.ts";
import { attempt, isInside, pathFrom } from "../system/files.ts";
import { git, readBlobs, tryGit } from "../system/git.ts";
import { goalsAt } from "./at-commit.ts";

/** The commit that marked a task done, and the one that its work began on. */
export interface TaskCommit {
  commit: string;
  /** The last commit before it that finished another task, or else the base. */
  before: string;
}

type RememberedTask = KnownTask & { state: string | undefined };

/** Finds in the history since `base` where each task of a plan became done, whoever made the commits. */
export function commitsOfTasks(
  loaded: LoadedPlan,
  base: string,
  call: Call,
): Map<Task, TaskCommit> {
  const top = topOfWorkTree(loaded.project);
  const found = new Map<Task, TaskCommit>();
  if (!isInside(top, loaded.real)) return found;
  const path = pathFrom(top, loaded.real);
  const query = ["--reverse", "--topo-order", "--no-merges", `${base}..HEAD`];
  const commits = git(top, ["rev-list", ...query, "--", `:(literal)${path}`])
    .split("\n")
    .filter(Boolean);
  const versions = versionsOf(
    loaded,
    path,
    commits.flatMap((commit) => [`${commit}^`, commit]),
    call,
  );
  let before = base;
  for (const commit of commits) {
    const [wasDone, isDone] = versions.splice(0, 2).map((tasks) => doneAmong(tasks, loaded));
    const finished = [...(isDone ?? [])].filter((task) => !wasDone?.has(task));
    if (finished.length === 0) continue;
    // On a branch that was merged in, the commit before may lie on the other side.
    const start = tryGit(top, ["merge-base", before, commit]).text || base;
    for (const task of finished) found.set(task, { commit, before: start });
    before = commit;
  }
  return found;
}

/** The plan's tasks at each of some commits. */
function versionsOf(
  loaded: LoadedPlan,
  path: string,
  commits: string[],
  call: Call,
): RememberedTask[][] {
  const { project, real, key, format, plan } = loaded;
  if (format?.tree)
    return commits.map((commit) => {
      const goals = attempt(() => goalsAt(commit, [real], project, call).goals) ?? [];
      return goals.find((goal) => goal.plan === key)?.tasks ?? [];
    });
  const options = { format: formatNamed(format?.name), tag: plan.tag };
  const names = commits.map((commit) => `${commit}:${path}`);
  return readBlobs(topOfWorkTree(project), names).map((bytes) => {
    const old = bytes && readPlanFile(real, path, bytes, options).plan;
    if (!old) return [];
    return knownTasksOf(old).map((known, nth) => ({ ...known, state: old.tasks[nth]?.state }));
  });
}

/** The tasks of the present plan that were done in a version of it. */
function doneAmong(version: readonly RememberedTask[], { plan }: LoadedPlan): Set<Task> {
  const indexes = findAgain(version, plan).filter((_, nth) => version[nth]?.state === "done");
  return new Set(indexes.flatMap((index) => plan.tasks[index] ?? []));
}
