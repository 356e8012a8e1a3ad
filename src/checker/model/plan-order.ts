import { compareText } from "../base/diagnostic.ts";
import { type Plan, PRIORITY_WORDS } from "./plan.ts";

const MEDIUM = PRIORITY_WORDS.indexOf("medium");
const MOST_DIGITS = 20;

/** By priority, and then by path with 2 before 10. Like a task, a plan without a priority is medium among words, and last among numbers. */
export function inOrder(plans: readonly Plan[]): readonly Plan[] {
  if (plans.length < 2) return plans;
  const usual = plans.some(({ priority }) => priority?.isNumber) ? Number.MAX_VALUE : MEDIUM;
  const entries = plans.map((plan) => ({
    plan,
    rank: plan.priority?.rank ?? usual,
    key: plan.path.replace(/\d+/g, (digits) => digits.padStart(MOST_DIGITS, "0")),
  }));
  entries.sort(
    (a, b) => a.rank - b.rank || compareText(a.key, b.key) || compareText(a.plan.path, b.plan.path),
  );
  return entries.map(({ plan }) => plan);
}
