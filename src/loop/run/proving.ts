import type { Answer } from "../../actions/ask.ts";
import { runChecks } from "../../actions/checks.ts";
import type { CheckOptions } from "../../actions/types.ts";
import type { Task } from "../../checker/model/plan.ts";
import type { Call } from "../../store/call.ts";
import { constraintsOn } from "../../store/constraints.ts";
import type { LoadedPlan } from "../../store/load.ts";
import { PlanChange } from "../../store/plan-change.ts";
import { isFresh, needsProof, proofHash, receiptOf } from "../../store/receipts.ts";
import { transact } from "../../store/transaction.ts";
import { WorkTree } from "../../store/work-tree.ts";
import type { Exit } from "../../system/processes.ts";
import type { LoopScope } from "../situation.ts";
import type { Claim } from "./turns.ts";

/**
 * Runs a task's checks and the plan's before its first turn, and records which fail. Gives whether its own passed.
 * The plan's are spared when they have passed on this very content.
 */
export async function probe(
  { loaded, task }: Claim & { task: Task },
  { project, call }: LoopScope,
  options: CheckOptions,
): Promise<boolean> {
  const { plan } = loaded;
  const tree = new WorkTree(project);
  const isKnown =
    plan.checks.length === 0 ||
    plan.tasks.some((each) => each.state === "done" && isFresh(receiptOf(loaded, each), tree));
  const known = new Map<string, Exit>();
  const own = await runChecks(task.checks, project.root, options, known);
  const wide = isKnown ? undefined : await runChecks(plan.checks, project.root, options, known);
  if (own || plan.checks.length > 0) {
    transact(project, { ...call, remote: undefined }, (transaction) => {
      const change = new PlanChange(transaction, loaded, call);
      if (own) change.noteHistory(task, { failed: proofHash(task) });
      change.notePlanChecks(wide);
    });
  }
  return !own;
}

/** Tells the done tasks that lack only proof: nothing holds them, so they can be checked together. */
export function markedFinder(
  answer: Answer,
  call: Call,
): (loaded: LoadedPlan, task: Task) => boolean {
  const holds = new Map(
    answer.loaded.map((each) => [
      each.key,
      constraintsOn(each, answer.sharedStateOf(each.project), call).hold,
    ]),
  );
  return (loaded, task) => needsProof(loaded, task, call) && !holds.get(loaded.key)?.(task);
}
