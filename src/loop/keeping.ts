import { loadedPlanOf } from "../actions/ask.ts";
import { writtenByChecks } from "../actions/steady-checks.ts";
import { isWorkOver } from "../checker/model/decide.ts";
import { progressOf } from "../checker/model/progress.ts";
import {
  type Baseline,
  dropBaseline,
  keepBaseline,
  provingCall,
  voidReceipts,
  withBeginning,
} from "../guard/baseline.ts";
import { changedSinceFirst, hashOfChanges, marksIn } from "../guard/originals/record.ts";
import type { Call } from "../store/call.ts";
import type { LoadedPlan } from "../store/load.ts";
import { momentOf, needsProof } from "../store/receipts.ts";
import type { Project } from "../store/root.ts";
import { WorkTree } from "../store/work-tree.ts";
import type { Writes } from "../system/writes.ts";
import { firstUnjudged, type LoopScope, type Situation } from "./situation.ts";

// What a loop writes into its baseline, and when it lets that go.

/** The baseline once the agent is sent to a task. */
export function begunAt(
  { loaded, id }: { loaded: LoadedPlan; id: string },
  { project, baseline, call }: Pick<LoopScope, "project" | "baseline" | "call">,
  tree = new WorkTree(project),
): Baseline {
  const treeNow = () => {
    // What the checks write is no work of the agent's.
    const written = writtenByChecks(loaded).filter((path) => !path.endsWith("/"));
    const without = [...new Set([...momentOf(project, [loaded], tree).tree.without, ...written])];
    return { hash: tree.hash(without), without };
  };
  return withBeginning(baseline, loaded.key, { task: id, worker: call.holder }, treeNow);
}

/** For a hook: the situation once the agent is sent to its next task, if it has one. */
export function withNextBegun(situation: Situation, { project, call }: LoopScope): Situation {
  const { answer, baseline, faults } = situation;
  const { step } = answer.decision;
  if (!step?.task || step.action !== "work" || faults.length > 0) return situation;
  const subject = { loaded: loadedPlanOf(answer, step), id: step.task.id };
  const tree = answer.workTreeOf(project);
  return { ...situation, baseline: begunAt(subject, { project, baseline, call }, tree) };
}

/** Stores the baseline as a look has left it, and gives the scope for the next look. */
export function keepLook(
  writes: Writes,
  scope: LoopScope,
  { paths, baseline, reopened }: Situation,
): LoopScope {
  keepBaseline(writes, scope.project, baseline, scope.baseline);
  for (const [loaded, tasks] of reopened) voidReceipts(writes, loaded, tasks);
  return { ...scope, paths, baseline, call: provingCall(scope.call, baseline) };
}

/**
 * Whether the baseline may be deleted. Nothing may be weakened, cancelled or unproved. Warnings
 * and notes are shown when the plan is done, so until then they keep the baseline too.
 */
export function isSettled(situation: Situation, call: Call): boolean {
  const { faults, cancelled, answer, verdict, baseline } = situation;
  const isProved = answer.loaded.every((loaded) =>
    loaded.plan.tasks.every((task) => task.state !== "done" || !needsProof(loaded, task, call)),
  );
  if (faults.length + cancelled.length > 0 || !isProved) return false;
  // Without its baseline, a plan whose last check is still to come would be history for the next loop.
  if (answer.decision.step?.isRenewal || firstUnjudged(baseline, answer.loaded)) return false;
  const isOver = verdict === "done" || isWorkOver(answer.decision.planDecisions);
  return isOver || baseline.notes.length + situation.warnings().length === 0;
}

/**
 * Stores or deletes the baseline of a loop that has ended. `isLast` says that no other loop uses its
 * record of files, so that whatever changes from now on is a person's doing.
 */
export function leaveBaseline(
  writes: Writes,
  project: Project,
  situation: Situation,
  { mayDrop, isLast }: { mayDrop: boolean; isLast: boolean },
): void {
  const { baseline, answer, verdict } = situation;
  const { originals } = baseline.files;
  // A run on one task may be done while its plan is not.
  const hasOpenWork = answer.loaded.some(({ plan }) => progressOf(plan.tasks).open > 0);
  const isOver = verdict !== "invalid" && !hasOpenWork;
  if (mayDrop && isOver) {
    dropBaseline(writes, project, baseline, undefined);
    return;
  }
  const now = originals.left ?? marksIn(situation.files());
  const left = { ...originals, left: isLast ? now : undefined };
  const hasChanged =
    Object.keys(changedSinceFirst(originals)).length > 0 || hashOfChanges(originals.files, now);
  if (mayDrop) dropBaseline(writes, project, baseline, hasChanged ? left : undefined);
  else
    keepBaseline(writes, project, { ...baseline, files: { ...baseline.files, originals: left } });
}
