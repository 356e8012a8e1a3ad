import type { Plan } from "../checker/model/plan.ts";
import { isFinished } from "../checker/model/progress.ts";
import { sha256 } from "../system/hash.ts";

// A plan that was done at the base, or when a loop began, is history. It is known by its content, so that
// it can be moved, and so that the next plan in the same file is not taken for it.

const SIGNATURE_LENGTH = 16;

export function signatureOf({ tag, tasks }: Plan): string {
  const content = tasks.map(({ id, title, state, checks }) => [id, title, state, checks]);
  return sha256(JSON.stringify([tag, content])).slice(0, SIGNATURE_LENGTH);
}

/**
 * Tells the plans that are history. One that has a goal is none, even if it has been made to look like one.
 */
export function historyFinder(
  signatures: readonly string[] | undefined,
  goals: readonly { plan: string }[],
): (loaded: { key: string; plan: Plan }) => boolean {
  const retired = new Set(signatures);
  const guarded = new Set(goals.map(({ plan }) => plan));
  const answers = new WeakMap<Plan, boolean>();
  return ({ key, plan }) => {
    if (retired.size === 0 || guarded.has(key)) return false;
    const answer = answers.get(plan) ?? (isFinished(plan) && retired.has(signatureOf(plan)));
    answers.set(plan, answer);
    return answer;
  };
}
