import { isPlaceholder } from "../../actions/add.ts";
import { refused, usage } from "../../checker/base/errors.ts";
import { requireWritable } from "../../checker/model/change.ts";
import { type KnownTask, knownTasksOf } from "../../checker/model/identity.ts";
import type { Plan, Task } from "../../checker/model/plan.ts";
import { progressOf } from "../../checker/model/progress.ts";
import { isClosed } from "../../checker/model/state.ts";
import { keepBaseline, provingCall, startingBaseline, voidReceipts } from "../../guard/baseline.ts";
import type { Call } from "../../store/call.ts";
import type { LoadedPlan } from "../../store/load.ts";
import { loadValid, type Scope, selectTask } from "../../store/select.ts";
import { transact } from "../../store/transaction.ts";
import { defaultCapFor } from "../machine/policy.ts";
import { type LoopScope, pathsToWatch } from "../situation.ts";
import type { ResolvedRunOptions } from "./options.ts";

/** Reads the plans, and keeps the baseline that the run holds them to. `only` is the id of `--task`. */
export function beginLoop(
  { targets, project }: Scope,
  given: readonly string[],
  only: string | undefined,
  call: Call,
  options: ResolvedRunOptions,
  checkStart: (plans: LoadedPlan[]) => void,
): { scope: LoopScope; plans: LoadedPlan[] } {
  return transact(project, call, ({ writes }) => {
    const all = loadValid(targets, call);
    const chosen = only === undefined ? undefined : selectTask(all, only);
    const plans = chosen ? [chosen.loaded] : all;
    if (!chosen || isPlaceholder(chosen.task)) plans.forEach(refusePlaceholder);
    plans.forEach(requireChangeable);
    const focus = chosen && focusOn(chosen.loaded.plan, chosen.task);
    checkStart(plans);
    const baseline = startingBaseline(plans, options.accept, call, {
      hasJudge: options.hasJudge,
      mayRetire: () => !focus,
    });
    keepBaseline(writes, project, baseline);
    // A job does that in its own worktree.
    if (!options.jobs) for (const each of plans) voidReceipts(writes, each);
    const paths = focus ? plans.map(({ path }) => path) : pathsToWatch(given, plans, baseline);
    const proving = provingCall({ ...call, focus }, baseline);
    return { scope: { paths, project, baseline, call: proving }, plans };
  });
}

function focusOn(plan: Plan, task: Task): KnownTask {
  const index = plan.tasks.indexOf(task);
  if (progressOf(plan.tasks).states[index] === "cancelled")
    throw refused(
      "illegal-move",
      `Cannot run ${task.id}: it is cancelled. Run "loopfile reopen" on it first.`,
    );
  return knownTasksOf(plan)[index] as KnownTask;
}

function requireChangeable({ plan }: LoadedPlan): void {
  const open = plan.tasks.find(({ state }) => !isClosed(state));
  requireWritable(plan, open ?? null, "in_progress");
}

/** An agent that is sent to the placeholder makes up a task of its own. */
function refusePlaceholder({ plan, path }: LoadedPlan): void {
  const placeholder = plan.status !== "on-hold" && plan.tasks.find(isPlaceholder);
  if (placeholder)
    throw usage(
      `${placeholder.id} in ${path} is still the placeholder that "init" wrote. Put a real task in its place, with "loopfile add" or by hand.`,
    );
}

/** Unless a cap was given, it leaves each open task its tries. */
export function withCap(
  options: ResolvedRunOptions,
  plans: readonly LoadedPlan[],
): ResolvedRunOptions {
  if (options.hasOwnCap) return options;
  const open = plans.reduce((count, { plan }) => count + progressOf(plan.tasks).open, 0);
  return { ...options, maxIterations: defaultCapFor(open) };
}
