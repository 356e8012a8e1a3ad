import { StartingBranch } from "../../snapshot/branch.ts";
import type { Call } from "../../store/call.ts";
import type { LoadedPlan } from "../../store/load.ts";
import type { Project } from "../../store/root.ts";
import { scopeOf } from "../../store/select.ts";
import type { StepLoop } from "../../store/step-schema.ts";
import type { StoredStep } from "../../store/steps.ts";
import { namedPaths } from "../../store/targets.ts";
import { attempt } from "../../system/files.ts";
import type { LoopState } from "../machine/state.ts";
import { beginLoop, withCap } from "../run/beginning.ts";
import { editedBookkeeping } from "../run/edited-bookkeeping.ts";
import { startingBranchOf } from "../run/git-requirements.ts";
import { RUN_OPTION_LIST } from "../run/option-table.ts";
import { completeOptions, type ResolvedRunOptions, withDefaults } from "../run/options.ts";
import { clearKilledRuns, type KilledRun } from "../run/orphans.ts";
import type { LoopScope } from "../situation.ts";
import type { StepOptions } from "../types.ts";
import { fileOfNewStep, fromRoot, plansOfStep, type StoredOptions, scopeOfStep } from "./stored.ts";

/** A loop on `step` as one call finds it: new, or where the last call has left it. */
export interface Opening {
  file: string;
  given: string[];
  /** The options that it keeps until it ends, and the same with all that a run needs. */
  stored: StoredOptions;
  options: ResolvedRunOptions;
  scope: LoopScope;
  plans: LoadedPlan[];
  branch: StartingBranch | undefined;
  edited: readonly string[];
  killed: KilledRun[];
  state: Partial<LoopState>;
  earlier: StepLoop | undefined;
}

/** Those of the flags and of the project's defaults that `step` takes. */
export function optionsToStore(asked: StepOptions, project: Project, call: Call): StoredOptions {
  const all: Record<string, unknown> = { ...withDefaults(asked, project) };
  const own = RUN_OPTION_LIST.filter(({ key, suitsStep }) => suitsStep && key !== "quiet");
  const reading = { format: call.format?.name, tag: call.tag, remote: call.remote };
  return { ...Object.fromEntries(own.map(({ key }) => [key, all[key]])), ...reading };
}

/** `step` waits for nobody: like `next`, it says that others hold the work, and exits. */
function resolve(stored: StoredOptions, asked: StepOptions, project: Project): ResolvedRunOptions {
  const { signal, onEvent, onOutput } = asked;
  return completeOptions({ ...stored, signal, onEvent, onOutput, maxWait: 0 }, project);
}

/** `before` is the loop that has ended last, if its file is still there. */
export function openNewLoop(
  given: readonly string[],
  only: string | undefined,
  call: Call,
  asked: StepOptions,
  before: StoredStep | undefined,
): Opening {
  const named = scopeOf(given, call);
  const { project } = named;
  const stored = optionsToStore(asked, project, call);
  const options = resolve(stored, asked, project);
  const branch = startingBranchOf(project, call, options);
  const killed = clearKilledRuns(project, call);
  const { scope, plans } = beginLoop(named, given, only, call, options, () => {});
  const fromTheRoot = fromRoot(project, namedPaths(given), call);
  // An agent can run "loop stop" too, and that must not give it new turns.
  const stopped = before?.loop.end === "stopped" ? before.loop : undefined;
  const { iteration = 0 } = (stopped?.machine ?? {}) as Partial<LoopState>;
  return {
    file: before?.file ?? fileOfNewStep(project, call.holder, fromTheRoot),
    given: fromTheRoot,
    stored,
    options:
      stopped && !options.hasOwnCap
        ? { ...options, maxIterations: stopped.cap }
        : withCap(options, plans),
    scope,
    plans,
    branch,
    edited: (project.git && attempt(() => editedBookkeeping(project, plans, call))) ?? [],
    killed,
    state: { iteration },
    earlier: undefined,
  };
}

export function reopenLoop(
  { file, loop }: StoredStep,
  project: Project,
  call: Call,
  asked: StepOptions,
): Opening {
  const stored = loop.options as StoredOptions;
  const scope = scopeOfStep(loop, project, call);
  const writesToGit = stored.commit || stored.setAside;
  const { git } = project;
  return {
    file,
    given: loop.given,
    stored,
    options: { ...resolve(stored, asked, project), maxIterations: loop.cap },
    scope,
    plans: plansOfStep(loop, scope),
    branch: writesToGit && git ? new StartingBranch(git, { name: loop.branch }) : undefined,
    edited: loop.edited,
    killed: [],
    state: loop.machine,
    earlier: loop,
  };
}
