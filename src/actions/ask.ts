import { LoopfileError } from "../checker/base/errors.ts";
import { type Decision, decide, type Hold, type NextStep } from "../checker/model/decide.ts";
import { emptyPlan, type Plan } from "../checker/model/plan.ts";
import { type Call, callOf } from "../store/call.ts";
import { constraintsOn } from "../store/constraints.ts";
import { type LoadedPlan, loadAll } from "../store/load.ts";
import type { Project } from "../store/root.ts";
import { SharedState } from "../store/shared-state.ts";
import { targetsOf } from "../store/targets.ts";
import { WorkTree } from "../store/work-tree.ts";

export interface Answer {
  decision: Decision;
  loaded: LoadedPlan[];
  /**
   * The shared state that the decision was made with. Reading it again could cost a round trip to a
   * remote.
   */
  sharedStateOf(project: Project): SharedState;
  workTreeOf(project: Project): WorkTree;
}

/** Decides on plans that are loaded, with their leases, receipts and team. */
export function decideLoaded(
  loaded: LoadedPlan[],
  call: Call,
  known?: SharedState,
  objections?: ReadonlyMap<Plan, Hold | undefined>,
): Answer {
  const states = new Map(known ? [[known.project.shared, known]] : []);
  const sharedStateOf = (project: Project) => {
    const state = states.get(project.shared) ?? new SharedState(project, call.remote);
    states.set(project.shared, state);
    return state;
  };
  const trees = new Map<string, WorkTree>();
  const workTreeOf = (project: Project) => {
    const tree = trees.get(project.root) ?? new WorkTree(project);
    trees.set(project.root, tree);
    return tree;
  };
  const withTasks = loaded.filter(({ plan }) => !plan.summaryAt && plan.tasks.length > 0);
  const all = new Map(
    withTasks.map((each) => [
      each.plan,
      constraintsOn(each, sharedStateOf(each.project), call, workTreeOf(each.project)),
    ]),
  );
  const plans = loaded.map(({ plan }) => plan);
  const constraints = (plan: Plan) => ({ ...all.get(plan), objection: objections?.get(plan) });
  const decision = decide(plans, { now: call.now(), assignee: call.assignee, constraints });
  return { loaded, decision, sharedStateOf, workTreeOf };
}

/**
 * Is it done, and what is next? Whatever goes wrong with files or the store is the verdict
 * `invalid`.
 */
export function ask(paths: readonly string[], call: Call): Answer {
  try {
    return decideLoaded(loadAll(targetsOf(paths, call), call), call);
  } catch (error) {
    return answerTo(error, call);
  }
}

export function answerTo(error: unknown, call = callOf()): Answer {
  if (!(error instanceof LoopfileError) || error.kind !== "invalid") throw error;
  const decision = decide([emptyPlan("", null, [...error.diagnostics])], { now: 0 });
  return { ...decideLoaded([], call), decision: { ...decision, planDecisions: [] } };
}

export function loadedPlanOf({ loaded }: Answer, { plan }: NextStep): LoadedPlan {
  return loaded.find((each) => each.plan === plan) as LoadedPlan;
}
