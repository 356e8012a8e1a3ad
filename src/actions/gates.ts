import { refused } from "../checker/base/errors.ts";
import type { Verb } from "../checker/model/change.ts";
import { rememberedByIndex } from "../checker/model/identity.ts";
import type { Task } from "../checker/model/plan.ts";
import { recordAcceptance } from "../guard/acceptances.ts";
import { isGate, liftingOf } from "../guard/gates.ts";
import { baselineOn } from "../guard/stored-baseline.ts";
import type { Call } from "../store/call.ts";
import type { LoadedPlan } from "../store/load.ts";
import { acceptanceFileOf } from "../store/reviews.ts";
import type { Transaction } from "../store/transaction.ts";

/**
 * A person's lifting of a gate is recorded, so that loops and `guard` let it pass, until the task is
 * blocked anew. A loop's agent may lift only a block that was made in that loop.
 */
export function followGates(
  { writes }: Transaction,
  loaded: LoadedPlan,
  tasks: readonly Task[],
  verb: Verb,
  call: Call,
): void {
  const { plan, key, project } = loaded;
  if (verb === "block")
    for (const { id } of tasks) writes.remove(acceptanceFileOf(project, liftingOf(key, id)));
  const gates = verb === "reopen" || verb === "cancel" ? tasks.filter(isGate) : [];
  if (gates.length === 0) return;
  if (call.isPerson?.(loaded)) {
    for (const { id } of gates) recordAcceptance(writes, project, liftingOf(key, id), call.now());
    return;
  }
  const goal = baselineOn([loaded], call)?.goals.find((each) => each.plan === key);
  if (!goal) return;
  const olds = rememberedByIndex(goal.tasks, plan);
  const gate = gates.find(
    (task) => task.source.data().needs_human === true || olds.get(plan.tasks.indexOf(task))?.isGate,
  );
  if (gate)
    throw refused(
      "needs-person",
      `${gate.id} waits for a person, and only a person may lift that. This call comes from a loop's agent or a named worker.`,
    );
}
