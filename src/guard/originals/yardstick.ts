import type { Baseline, Goal } from "../../store/baseline-types.ts";
import type { Call } from "../../store/call.ts";
import type { LoadedPlan } from "../../store/load.ts";
import { WorkTree } from "../../store/work-tree.ts";
import { attempt } from "../../system/files.ts";
import { ifGitIsInstalled } from "../../system/git-version.ts";
import { headOf } from "../../system/repository.ts";
import type { GoalOrigin } from "../acceptances.ts";
import { goalsAt } from "../at-commit.ts";
import {
  changedSinceFirst,
  continuedOriginals,
  firstMarksOf,
  marksAtStarts,
  marksIn,
} from "./record.ts";
import { type Retrial, retrialsOf } from "./retrials.ts";
import type { Marks } from "./stored.ts";

/** The judging files at some earlier moment, and the plans as they stood then. */
export interface Yardstick {
  /**
   * - `task`: the start of a loop's present task.
   * - `loop`, `base`: the start of the loop, or a commit. Other tasks may have been finished since, and
   *   what those were allowed to change is allowed.
   * - `head`: the last commit, outside a loop. There the plan is often not committed, so `may_change`
   *   counts as the plan has it now.
   */
  kind: "task" | "loop" | "base" | "head";
  marks: Marks;
  origin: GoalOrigin;
  goals(): readonly Goal[];
  /** For the start of a task: each changed file as the loop first saw it. */
  first?: Marks;
  /**
   * For marks from several moments, of which one may need a helper from another: the marks of each moment.
   * A failure counts only if one of these confirms it. To try them all at once would take too long.
   */
  moments?: Marks[];
  /** Set if it is only for some tasks. */
  retrial?: Retrial;
}

/**
 * The start of a loop's present task and, with `fromFirst`, of the loop too. Otherwise one task could
 * weaken a test that only the next one fails.
 */
export function yardsticksOfLoop(
  { files, goals }: Baseline,
  plans: readonly LoadedPlan[],
  tree: WorkTree,
  fromFirst: boolean,
): Yardstick[] {
  const { project } = plans[0] as LoadedPlan;
  const stored = files.originals;
  const originals = stored.left ? continuedOriginals(project, stored, tree.view(plans)) : stored;
  const common = { origin: { since: originals.since }, goals: () => goals };
  const first = changedSinceFirst(originals);
  const ofTask: Yardstick = { ...common, kind: "task", marks: originals.files, first };
  if (!fromFirst || Object.keys(first).length === 0) return [ofTask];
  return [
    ofTask,
    { ...common, kind: "loop", marks: firstMarksOf(originals), moments: marksAtStarts(originals) },
    ...retrialsOf(originals, plans).map(
      (retrial): Yardstick => ({ ...common, kind: "loop", marks: retrial.marks, retrial }),
    ),
  ];
}

export function yardstickAt(
  commit: string,
  plans: readonly LoadedPlan[],
  goals: () => readonly Goal[],
): Yardstick {
  const { project } = plans[0] as LoadedPlan;
  const marks = marksIn(new WorkTree(project).view(plans, commit));
  return { kind: "base", marks, origin: { commit }, goals };
}

/** Outside a loop, a task began at HEAD. Without a commit, nothing says how the tests were. */
export function yardsticksOfHead(loaded: LoadedPlan, call: Call): Yardstick[] {
  const { project, real } = loaded;
  const { git } = project;
  const head = git && attempt(() => headOf(git));
  if (!head) return [];
  const goals = () => attempt(() => goalsAt(head, [real], project, call).goals) ?? [];
  const yardstick = ifGitIsInstalled(() => yardstickAt(head, [loaded], goals));
  return yardstick ? [{ ...yardstick, kind: "head" }] : [];
}
