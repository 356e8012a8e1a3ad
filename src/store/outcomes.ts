import { join } from "node:path";
import { hasTitle } from "../checker/model/identity.ts";
import type { Task } from "../checker/model/plan.ts";
import { pathFrom, statOf } from "../system/files.ts";
import { branchOf, hasBranch } from "../system/repository.ts";
import type { Call } from "./call.ts";
import { type LoadedPlan, load, taskIn } from "./load.ts";
import { projectOf } from "./root.ts";
import type { Leases } from "./schema.ts";
import type { SharedState } from "./shared-state.ts";

export type Outcome = Leases["outcomes"][number];

/**
 * Finds the state that another worktree gave a task, while that worktree still has it and this one
 * has not merged it.
 */
export function outcomeFinder(
  loaded: LoadedPlan,
  shared: SharedState,
  call: Call,
): (task: Task) => Outcome | undefined {
  const foreign = shared.leases.outcomes.filter(
    ({ plan, worktree }) => plan === loaded.key && worktree !== shared.worktree,
  );
  const outcomes = new Map(foreign.map((outcome) => [outcome.task, outcome]));
  const copies = new Map<string, LoadedPlan | undefined>();

  const copyAt = ({ worktree, branch }: Outcome): LoadedPlan | undefined => {
    const project = statOf(worktree) && projectOf({ cwd: worktree });
    if (!project || branchOf(project.git) !== branch) return undefined;
    const file = join(worktree, pathFrom(loaded.project.root, loaded.real));
    const target = { ...loaded, file, path: file, project };
    return load(target, { ...call, confine: undefined, tag: loaded.plan.tag });
  };
  const stillStands = (outcome: Outcome): boolean => {
    if (shared.remote || !loaded.project.git) return true;
    const key = `${outcome.worktree} ${outcome.branch}`;
    if (!copies.has(key)) copies.set(key, copyAt(outcome));
    const copy = copies.get(key);
    const there = copy && taskIn(copy, outcome.task);
    return there ? there.state === outcome.state : hasBranch(loaded.project.git, outcome.branch);
  };

  const outcomeFor = (task: Task): Outcome | undefined => {
    const outcome = outcomes.get(task.id);
    const isNews = outcome && hasTitle(task, outcome.title) && outcome.state !== task.state;
    return isNews ? outcome : undefined;
  };
  // A subtask is blocked or cancelled with its ancestor, but not finished with it.
  const inheritedBy = (task: Task): Outcome | undefined => {
    const parent = loaded.plan.tasks[task.parent];
    if (!parent) return undefined;
    const outcome = outcomeFor(parent);
    if (outcome && outcome.state !== "done" && stillStands(outcome)) return outcome;
    return inheritedBy(parent);
  };

  return (task) => {
    if (outcomes.size === 0) return undefined;
    const outcome = outcomeFor(task);
    return outcome && stillStands(outcome) ? outcome : inheritedBy(task);
  };
}
