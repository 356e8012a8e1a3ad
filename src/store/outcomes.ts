import { join } from "node:path";
import type { Leases } from "../formats/schemas/runtime.ts";
import type { Task } from "../model/plan.ts";
import type { Call } from "./call.ts";
import { slashed, statOf } from "./files.ts";
import type { Live } from "./live.ts";
import { type Loaded, load, taskIn } from "./load.ts";
import { branchOf, hasBranch, projectAt } from "./project.ts";

export type Outcome = Leases["outcomes"][number];

/** Finds what another worktree did with a task, for as long as that is still so there and not yet so here. */
export function outcomeFinder(loaded: Loaded, live: Live, call: Call): (task: Task) => Outcome | undefined {
  const foreign = live.leases.outcomes.filter(
    ({ plan, worktree }) => plan === loaded.key && worktree !== live.worktree,
  );
  const outcomes = new Map(foreign.map((outcome) => [outcome.task, outcome]));
  const copies = new Map<string, Loaded | undefined>();

  const copyAt = ({ worktree, branch }: Outcome): Loaded | undefined => {
    const project = statOf(worktree) && projectAt(worktree, worktree);
    if (!project || branchOf(project) !== branch) return undefined;
    const file = join(worktree, slashed(loaded.project.root, loaded.real));
    return load(
      { file, path: file, project, kind: loaded.kind },
      { ...call, confine: undefined, tag: loaded.plan.tag },
    );
  };
  const stillStands = (outcome: Outcome): boolean => {
    if (live.remote || !loaded.project.git) return true;
    const key = `${outcome.worktree} ${outcome.branch}`;
    if (!copies.has(key)) copies.set(key, copyAt(outcome));
    const copy = copies.get(key);
    const there = copy && taskIn(copy, outcome.task);
    return there ? there.state === outcome.state : hasBranch(loaded.project, outcome.branch);
  };

  return (task) => {
    for (let at: Task | undefined = task; at && outcomes.size > 0; at = loaded.plan.tasks[at.parent]) {
      const outcome = outcomes.get(at.id);
      const applies =
        outcome?.title === at.title && outcome.state !== at.state && (at === task || outcome.state !== "done");
      if (applies && stillStands(outcome)) return outcome;
    }
    return undefined;
  };
}
