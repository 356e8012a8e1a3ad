import { join } from "node:path";
import { fileNameOf } from "../checker/base/words.ts";
import { isAmendments } from "../generated/amendments.js";
import { jsonBytes, type PlanKey, readState } from "../store/records.ts";
import type { Project } from "../store/root.ts";
import { randomName } from "../system/environment.ts";
import { attempt, entriesOf, statOf } from "../system/files.ts";
import type { Writes } from "../system/writes.ts";
import type { Amendment } from "./amendment.ts";
import type { Goal } from "./goal.ts";

/** A loop takes each one in at its next look, so only the newest matter. */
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

/** A damaged file accepts nothing. */
export function amendmentsOf(plan: PlanKey): Amendment[] {
  return (
    attempt(() => readState<{ amendments: Amendment[] }>(fileOf(plan), isAmendments))?.amendments ??
    []
  );
}

/** Those that a goal has not taken in. */
export function newAmendments(project: Project, { plan: key, lastAmendment }: Goal): Amendment[] {
  const all = amendmentsOf({ project, key });
  return all.slice(all.findIndex(({ id }) => id === lastAmendment) + 1);
}

/** To be called after the plan is saved: a loop that finds the amendment then finds the plan changed too. */
export function recordAmendment(
  writes: Writes,
  plan: PlanKey,
  change: Omit<Amendment, "id">,
): void {
  const amendments = [...amendmentsOf(plan), { id: randomName(), ...change }].slice(-MOST_KEPT);
  writes.write(fileOf(plan), jsonBytes({ version: 1, amendments }));
}
