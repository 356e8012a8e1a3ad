import { join } from "node:path";
import { fileNameOf } from "../checker/base/words.ts";
import { isAmendments } from "../generated/amendments.js";
import { migrateGoalTask } from "../store/migration.ts";
import { jsonBytes, type PlanKey, readState } from "../store/records.ts";
import type { Project } from "../store/root.ts";
import type { StoredAmendment } from "../store/schema.ts";
import { randomName } from "../system/environment.ts";
import { attempt, entriesOf, statOf } from "../system/files.ts";
import type { Writes } from "../system/writes.ts";
import type { Amendment } from "./amendment.ts";
import type { Goal } from "./goal.ts";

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

/** Call this after saving the plan, so that no loop sees the amendment before the change itself. */
export function recordAmendment(
  writes: Writes,
  plan: PlanKey,
  change: Omit<Amendment, "id">,
): void {
  const amendments = [...amendmentsOf(plan), { id: randomName(), ...change }].slice(-MOST_KEPT);
  writes.write(fileOf(plan), jsonBytes({ version: 1, amendments }));
}
