import { join } from "node:path";
import { clip, fileNameOf, oneLine, sentence } from "../checker/base/words.ts";
import { isAmendments } from "../generated/amendments.js";
import type { Call } from "../store/call.ts";
import type { LoadedPlan } from "../store/load.ts";
import { migrateGoalTask } from "../store/migration.ts";
import { jsonBytes, readState } from "../store/records.ts";
import type { PlanKey, Project } from "../store/root.ts";
import type { StoredAmendment } from "../store/schema.ts";
import { randomName } from "../system/environment.ts";
import { attempt, entriesOf, statOf } from "../system/files.ts";
import { maskSecrets } from "../system/secrets.ts";
import type { Writes } from "../system/writes.ts";
import { type Amendment, amended, changedTasks } from "./amendment.ts";
import { type Goal, goalOf } from "./goal.ts";

/** A loop applies an amendment the next time it reads the plan, so old ones can be dropped. */
const MOST_KEPT = 200;

export const goalFileOf = ({ own }: Project, key: string) =>
  join(own, "baselines", `${fileNameOf(key)}.json`);
export const runningFolderOf = ({ shared }: Project) => join(shared, "running");
const fileOf = ({ project, key }: PlanKey) =>
  join(project.own, "amendments", `${fileNameOf(key)}.json`);

/** Whether a loop guards the plan, or will compare it with the baseline that the last one left. */
export function isGuarded({ project, key }: PlanKey): boolean {
  return (
    statOf(goalFileOf(project, key)) !== undefined || entriesOf(runningFolderOf(project)).length > 0
  );
}

/** A plan's amendments, the oldest first. A damaged file counts as having none. */
export function amendmentsOf(plan: PlanKey): Amendment[] {
  const read = () => readState<{ amendments: StoredAmendment[] }>(fileOf(plan), isAmendments);
  const stored = attempt(read)?.amendments ?? [];
  return stored.map((amendment) => ({
    ...amendment,
    tasks: amendment.tasks.map(({ before, after }) => ({
      before: before && migrateGoalTask(before),
      after: after && migrateGoalTask(after),
    })),
  }));
}

/** The amendments that have not been applied to a goal yet. */
export function newAmendments(project: Project, { plan: key, lastAmendment }: Goal): Amendment[] {
  const all = amendmentsOf({ project, key });
  return all.slice(all.findIndex(({ id }) => id === lastAmendment) + 1);
}

/** What a plan asks for now, if a loop would take the caller's change to it in as a person's. */
export function goalBeforeAmendment(loaded: LoadedPlan, call: Call): Goal | undefined {
  return isGuarded(loaded) && call.isPerson?.(loaded) ? goalOf(loaded.key, loaded.plan) : undefined;
}

/**
 * Records how a person has changed a plan since `before`. Call this after saving the plan, so that no
 * loop sees the amendment before the change itself. `renamed` is a task's old key and its new one.
 */
export function amend(
  writes: Writes,
  loaded: LoadedPlan,
  before: Goal,
  summary: string,
  renamed?: [old: string, now: string],
): void {
  const amendment = {
    id: randomName(),
    summary: clip(oneLine(maskSecrets(summary)), 400),
    tasks: changedTasks(before, goalOf(loaded.key, loaded.plan), new Map(renamed && [renamed])),
  };
  const amendments = [...amendmentsOf(loaded), amendment].slice(-MOST_KEPT);
  writes.write(fileOf(loaded), jsonBytes({ version: 1, amendments }));
}

/** A goal with the changes that people have made to its plan since, and a note of each. */
export function amendedGoal(goal: Goal, project: Project): { goal: Goal; notes: string[] } {
  const amendments = newAmendments(project, goal);
  const notes = amendments.map(
    ({ summary }) => `A person changed the plan during the loop: ${sentence(summary)}`,
  );
  return { goal: amendments.reduce(amended, goal), notes };
}
