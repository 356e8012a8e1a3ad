import { usage } from "../checker/base/errors.ts";
import { oneLine, quote } from "../checker/base/words.ts";
import type { Setting } from "../checker/editors/definition.ts";
import { levelOf } from "../checker/formats/common/task-fields.ts";
import { requirePath } from "../checker/model/claims.ts";
import type { NewTask } from "../checker/model/new-task.ts";
import { ALL_KEYS } from "../checker/model/new-task.ts";
import type { Plan } from "../checker/model/plan.ts";

const NUMBER = /^-?\d+(?:\.\d+)?$/;

/** A task's fields as they are written. It refuses a value that could not be meant. */
export function normalTask<Fields extends Partial<NewTask>>(task: Fields): Fields {
  const title = task.title === undefined ? undefined : oneLine(task.title.replace(/\p{Cc}/gu, " "));
  if (title === "") throw usage("The title is empty. Say what is to be done.");
  if (task.id !== undefined && !/^\S(?:.*\S)?$/.test(task.id))
    throw usage(`The id ${quote(task.id)} is blank, or has space around it or a line break in it.`);
  if (task.checks?.some((check) => check.trim() === ""))
    throw usage("A check is empty. Is a shell variable unset?");
  if (task.mayChange?.some((pattern) => pattern.trim() === ""))
    throw usage("A pattern of what it may change is empty. Is a shell variable unset?");
  const priority = NUMBER.test(String(task.priority)) ? Number(task.priority) : task.priority;
  return { ...task, title, priority, paths: task.paths?.map(requirePath) };
}

/** A plan that has priorities of its own leaves the question to its editor. */
export function requireKnownPriority(plan: Plan, priority: NewTask["priority"] | null): void {
  if (plan.hasOwnPriorities || typeof priority !== "string") return;
  if (Number.isNaN(levelOf(priority)) && !NUMBER.test(priority))
    throw usage(
      `The priority ${quote(priority)} is unknown. Expected a number, critical, high, medium, low or P0 to P9.`,
    );
}

/** The fields that are given, each by itself. */
export function settingsOf(task: Partial<NewTask>): Setting[] {
  return ALL_KEYS.flatMap((key) =>
    task[key] === undefined ? [] : ({ key, value: task[key] } as Setting),
  );
}
