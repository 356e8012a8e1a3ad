import { basename, dirname } from "node:path";
import { byPlace, type Diagnostic } from "../checker/base/diagnostic.ts";
import { LoopfileError } from "../checker/base/errors.ts";
import { kindOf } from "../checker/formats/recognise.ts";
import { FORMATS } from "../checker/formats/registry.ts";
import { faultsOf } from "../checker/model/decide.ts";
import { isFinished } from "../checker/model/progress.ts";
import { patternsForNothing } from "../guard/file-goal.ts";
import type { Call } from "../store/call.ts";
import { type LoadedPlan, loadAll } from "../store/load.ts";
import { projectOf } from "../store/root.ts";
import { JOURNAL, SharedState } from "../store/shared-state.ts";
import { targetsOf } from "../store/targets.ts";
import { WorkTree } from "../store/work-tree.ts";

/** The faults of plans; when none is named, of the team's journal too. */
export function faultsAt(
  paths: readonly string[],
  call: Call,
  skipsNotes = false,
): { loaded: LoadedPlan[]; diagnostics: Diagnostic[] } {
  const project = paths.length === 0 ? projectOf(call) : undefined;
  const shared = project && new SharedState(project, call.remote);
  const journal = shared?.bytes(JOURNAL) && shared.journal().plan.diagnostics;
  let loaded: LoadedPlan[] = [];
  try {
    loaded = loadAll(targetsOf(paths, call, "all"), call);
  } catch (error) {
    if (!journal || !(error instanceof LoopfileError) || error.code !== "no-plan") throw error;
  }
  if (skipsNotes) loaded = loaded.filter((each) => !isNotes(each));
  const timed = loaded.flatMap(({ plan }) => plan.summaryAt?.(call.now()).faults ?? []);
  const diagnostics = [
    ...faultsOf(loaded.map(({ plan }) => plan)),
    ...timed,
    ...idlePatternsIn(loaded),
    ...(journal ?? []),
  ];
  return { loaded, diagnostics: diagnostics.sort(byPlace) };
}

function idlePatternsIn(all: readonly LoadedPlan[]): Diagnostic[] {
  const protecting = all.filter(({ plan }) => plan.protect.length > 0 && !isFinished(plan));
  return [...new Set(protecting.map(({ project }) => project.root))].flatMap((root) => {
    const plans = protecting.filter(({ project }) => project.root === root);
    const view = new WorkTree((plans[0] as LoadedPlan).project).view([]);
    return patternsForNothing(plans, () => view);
  });
}

/** Whether a file has a name that is also used for notes, and is no plan, not even a broken one. */
function isNotes({ file, files: [reading] }: LoadedPlan): boolean {
  const suggested = FORMATS.find(({ likelyNames }) => likelyNames?.includes(basename(file)));
  if (!suggested || !reading) return false;
  if (!kindOf(reading, true)) return true;
  // spec-kit's specs/NAME/plan.md has checkboxes for its review gates. They are not tasks.
  const isInSpecFolder = /^specs?$/.test(basename(dirname(dirname(file))));
  return isInSpecFolder && reading.format?.idsFollowText === true && reading.format !== suggested;
}
