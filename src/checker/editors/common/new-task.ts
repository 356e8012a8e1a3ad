import { usage } from "../../base/errors.ts";
import { listOf } from "../../base/words.ts";
import { DEPENDENCY_KEYS, fieldsOf, levelOf } from "../../formats/common/task-fields.ts";
import type { NewTask } from "../../model/new-task.ts";
import type { Task } from "../../model/plan.ts";
import { PRIORITY_WORDS } from "../../model/plan.ts";
import type { Mapping } from "../../syntax/data.ts";

/** The placeholder in a plan that `init` writes. */
export const FIRST_TASK = {
  title: "Describe the first task",
  description: "Say what to build. Give the task checks: shell commands that pass once it is done.",
};

/**
 * The id after the last one that ends in a number, in its style: `US-010` after `US-009`. Else it
 * is like `first`.
 */
export function nextId(tasks: readonly Task[], first: string): string {
  const numbered = tasks.flatMap(({ id, parent }) => {
    const digits = /(?<!\d)\d{1,15}$/.exec(id)?.[0];
    return digits ? [{ prefix: id.slice(0, -digits.length), digits, parent }] : [];
  });
  const firstDigits = /\d+$/.exec(first)?.[0] ?? "";
  const style = numbered.findLast(({ parent }) => parent < 0) ?? {
    prefix: first.slice(0, -firstDigits.length),
    digits: firstDigits,
  };
  const highest = numbered.reduce(
    (most, { prefix, digits }) => (prefix === style.prefix ? Math.max(most, Number(digits)) : most),
    0,
  );
  return style.prefix + String(highest + 1).padStart(style.digits.length, "0");
}

/** The first of some keys that the plan's tasks use already. */
export function keyInUse(tasks: readonly Task[], keys: readonly string[]): string | undefined {
  return keys.find((key) => tasks.some((task) => key in fieldsOf(task).values));
}

/** An id as a number where the plan writes its ids as numbers. */
export function idLike(tasks: readonly Task[], id: string): string | number {
  const usesNumbers = tasks.some((task) => typeof fieldsOf(task).values.id === "number");
  return usesNumbers && /^[1-9]\d{0,14}$/.test(id) ? Number(id) : id;
}

/** The keys that all formats spell alike, for those that were given. */
export function sharedKeys(
  tasks: readonly Task[],
  task: NewTask,
  dependencyKey = "depends_on",
): Mapping {
  const entries = Object.entries({
    priority: task.priority,
    [keyInUse(tasks, DEPENDENCY_KEYS) ?? dependencyKey]: task.dependsOn?.map((id) =>
      idLike(tasks, id),
    ),
    [keyInUse(tasks, ["checks", "testCommands"]) ?? "checks"]: task.checks,
    paths: task.paths,
    may_change: task.mayChange,
    assignee: task.assignee,
  });
  return Object.fromEntries(
    entries.filter(([, value]) => (Array.isArray(value) ? value.length > 0 : value !== undefined)),
  );
}

/** A priority for a tool that knows only words. */
export function priorityWord(
  priority: string | number,
  tool: string,
  words: readonly string[] = PRIORITY_WORDS,
): string {
  const word = PRIORITY_WORDS[levelOf(String(priority))] ?? "";
  if (!words.includes(word))
    throw usage(`${tool} knows no priority ${priority}. Use ${listOf(words, "or")}.`);
  return word;
}

/**
 * Refuses a new task with more than a format can hold. `what` names the format, as in "A
 * checklist".
 */
export function requireOnly(task: NewTask, keys: readonly (keyof NewTask)[], what: string): void {
  const given = Object.entries(task).filter(([, value]) => String(value ?? "") !== "");
  const unsayable = given.map(([key]) => key as keyof NewTask).find((key) => !keys.includes(key));
  if (unsayable)
    throw usage(`${what} has no way to hold ${unsayable}. Leave it out, or use a workplan.`);
}
