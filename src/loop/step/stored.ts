import { dirname, join, resolve } from "node:path";
import { startOf } from "../../checker/base/diagnostic.ts";
import { fileNameOf } from "../../checker/base/words.ts";
import { formatNamed } from "../../checker/formats/registry.ts";
import { newTask, type TaskSource } from "../../checker/model/plan.ts";
import { type Baseline, provingCall } from "../../guard/baseline.ts";
import type { Call } from "../../store/call.ts";
import { type LoadedPlan, load, loadAll, taskIn } from "../../store/load.ts";
import { jsonBytes } from "../../store/records.ts";
import { type Project, projectOf } from "../../store/root.ts";
import { scopeOf } from "../../store/select.ts";
import type { StepLoop, TaskInHand } from "../../store/step-schema.ts";
import { type StoredStep, stepsFolderOf, stepsOf } from "../../store/steps.ts";
import { namedPaths, projectOfPlanIn, targetsOf } from "../../store/targets.ts";
import { attempt, pathFrom, realPath } from "../../system/files.ts";
import { Lock } from "../../system/lock.ts";
import { fileLockOf, withLock } from "../../system/writes.ts";
import { rememberedOf } from "../run/claims.ts";
import type { HandOver } from "../run/effects.ts";
import type { EarlierWork } from "../run/single-run.ts";
import type { LoopScope } from "../situation.ts";
import type { StepSettings } from "../types.ts";

// How a loop on `step` is found again, and how what a run holds in memory is kept in its file.

/** Its options, with those that say how its plans are read. */
export type StoredOptions = StepSettings & { format?: string | undefined } & Pick<
    Call,
    "tag" | "remote"
  >;

/** The agent may have removed or broken the plan, and its loop has to be found all the same. */
export function projectOfStep(given: readonly string[], call: Call): Project {
  const [first] = namedPaths(given);
  return (
    attempt(() => scopeOf(given, call).project) ??
    (first ? projectOfPlanIn(dirname(resolve(call.cwd, first)), call.cwd) : projectOf(call))
  );
}

/** One call of `step` at a time works on a worker's loops. */
export function lockSteps(project: Project, worker: string): Lock {
  return new Lock(join(stepsFolderOf(project), `${fileNameOf(worker)}.lock`));
}

export function fromRoot({ root }: Project, paths: readonly string[], { cwd }: Call): string[] {
  return paths.map((path) => pathFrom(root, realPath(resolve(cwd, path))));
}

/** The caller's loop that was started with the same paths, or else one on the same plans. */
export function findStep(
  project: Project,
  given: readonly string[],
  call: Call,
): StoredStep | undefined {
  const own = stepsOf(project).filter(({ loop }) => loop.worker === call.holder);
  const asked = JSON.stringify(fromRoot(project, namedPaths(given), call));
  const same = own.find(({ loop }) => JSON.stringify(loop.given) === asked);
  if (same || own.length === 0) return same;
  const plans = attempt(() => loadAll(targetsOf(given, call), call)) ?? [];
  return own.find(({ loop }) => plans.some(({ key }) => loop.plans.includes(key)));
}

export function fileOfNewStep(project: Project, worker: string, given: readonly string[]): string {
  return join(stepsFolderOf(project), `${fileNameOf(JSON.stringify([worker, ...given]))}.json`);
}

/** Without a loop, the file is removed. */
export function saveStep(file: string, loop: StepLoop | undefined): void {
  withLock(fileLockOf(file), (writes) => {
    // It holds the command of --judge, which may hold a key.
    if (loop) writes.write(file, jsonBytes(loop), 0o600);
    else writes.remove(file);
  });
}

export function scopeOfStep(loop: StepLoop, project: Project, caller: Call): LoopScope {
  const { format, tag, remote } = loop.options as StoredOptions;
  const baseline = loop.baseline as unknown as Baseline;
  const call = { ...caller, format: formatNamed(format), tag, remote, focus: loop.focus };
  return {
    paths: loop.paths.map((path) => pathFrom(realPath(call.cwd), join(project.root, path))),
    project,
    baseline,
    call: provingCall(call, baseline),
  };
}

/** The loop's plans as they are now, also those that are broken or gone. */
export function plansOfStep(loop: StepLoop, { paths, project, call }: LoopScope): LoadedPlan[] {
  const present = attempt(() => loadAll(targetsOf(paths, call), call)) ?? [];
  return loop.plans.map((key) => {
    const file = join(project.root, key);
    const path = pathFrom(realPath(call.cwd), file);
    return (
      present.find((each) => each.key === key) ?? { ...load({ file, path, project }, call), key }
    );
  });
}

export function taskInHandOf({ claim, taskTurn }: HandOver): TaskInHand | undefined {
  if (!claim) return undefined;
  const turn = taskTurn && {
    number: taskTurn.number,
    changed: taskTurn.changed,
    isAlone: taskTurn.isAlone,
    files: taskTurn.files,
  };
  return { plan: claim.loaded.key, id: claim.id, ...rememberedOf(claim), turn };
}

export function earlierWorkOf(
  loop: StepLoop,
  plans: readonly LoadedPlan[],
): EarlierWork | undefined {
  const { turn, task, reasons, hasFailed } = loop;
  if (!turn) return undefined;
  const loaded = plans.find(({ key }) => key === task?.plan);
  if (!task || !loaded) return { turn, claim: undefined, taskTurn: undefined, reasons, hasFailed };
  const { id, known, index } = task;
  const claim = {
    loaded,
    id,
    // Until the plan is mended, only the task's id is needed.
    task: taskIn(loaded, id) ?? newTask(id, known[index]?.title ?? id, "in_progress", NO_SOURCE),
    remembered: { known, index },
  };
  const taskTurn = task.turn && {
    ...task.turn,
    ending: "passed" as const,
    how: "stopped",
    output: "",
  };
  return { turn, claim, taskTurn, reasons, hasFailed };
}

const NO_SOURCE: TaskSource = {
  place: () => startOf(""),
  description: () => "",
  data: () => ({}),
};
