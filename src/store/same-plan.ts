import type { Plan, Task } from "../checker/model/plan.ts";

// People write their next plan into the file of the last one, and titles such as "Update the docs" come back.
// So the record of a cancellation remembers the tasks beside its own, and lapses when those have been replaced.

const MOST_REMEMBERED = 100;
/** Agents add a remark to an item when they tick it, so only the start of a title counts. */
const WORDS_REMEMBERED = 3;

function openingOf({ title }: Task): string {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.slice(0, WORDS_REMEMBERED).join(" ");
}

function openingsBeside({ tasks }: Plan, task: Task): string[] {
  return [...new Set(tasks.filter((each) => each !== task).map(openingOf))];
}

/** What a record keeps of the tasks beside its own. */
export function tasksBeside(plan: Plan, task: Task): string[] {
  return openingsBeside(plan, task).slice(0, MOST_REMEMBERED);
}

/** Tasks may have been added, or cleared away. So half of the shorter list has to be in the other. */
export function isSamePlan(plan: Plan, task: Task, remembered: readonly string[] = []): boolean {
  const present = new Set(openingsBeside(plan, task));
  const shared = remembered.filter((opening) => present.has(opening));
  return 2 * shared.length >= Math.min(remembered.length, present.size);
}
