import { overlap } from "../../checker/model/claims.ts";
import { type Constraints, decide, type Hold } from "../../checker/model/decide.ts";
import type { Task } from "../../checker/model/plan.ts";
import { claimedPaths, constraintsOn } from "../../store/constraints.ts";
import { type LoadedPlan, loadAll } from "../../store/load.ts";
import type { SharedState } from "../../store/shared-state.ts";
import { targetsOf } from "../../store/targets.ts";
import { type Claim, keyOf } from "../run/claims.ts";
import type { ResolvedRunOptions } from "../run/options.ts";
import type { LoopScope } from "../situation.ts";
import { isInOrder, tasksOutOfTurn } from "./order.ts";

/** What keeps tasks from starting, beyond what holds for any worker. */
export interface JobRules extends Pick<ResolvedRunOptions, "unordered" | "nonStop"> {
  running: readonly Claim[];
  /** The keys of tasks that this run must not take again. */
  givenUp: ReadonlySet<string>;
}

const NOT_ITS_TURN: Hold = { verdict: "waiting", why: "waits for its turn" };

/** The next task that may run beside the running ones. */
export function pickTask(
  scope: LoopScope,
  shared: SharedState,
  rules: JobRules,
): Claim | undefined {
  const { paths, call } = scope;
  const all = loadAll(targetsOf(paths, call), call);
  const constraints = new Map(
    all.map((loaded) => [loaded.plan, constraintsForJobs(loaded, scope, shared, rules)]),
  );
  const { step } = decide([...constraints.keys()], {
    now: call.now(),
    assignee: call.assignee,
    constraints: (plan) => constraints.get(plan) ?? {},
  });
  const loaded = all.find(({ plan }) => plan === step?.plan);
  return loaded && step?.task ? { loaded, id: step.task.id, task: step.task } : undefined;
}

function constraintsForJobs(
  loaded: LoadedPlan,
  { call }: LoopScope,
  shared: SharedState,
  { unordered, nonStop, running, givenUp }: JobRules,
): Constraints {
  const { plan } = loaded;
  const { hold, focus } = constraintsOn(loaded, shared, call);
  const outOfTurn = tasksOutOfTurn(plan, {
    isOrdered: !unordered && focus === undefined && isInOrder(plan),
    passesBlocked: nonStop,
    isParted: (first, second) => hasHeadingBetween(loaded, first, second),
  });
  const runningKeys = new Set(running.map(keyOf));
  const takenPaths = running.flatMap(({ task }) => claimedPaths(task));
  const isTaken = (path: string) =>
    takenPaths.some((other) => overlap(path, other, shared.ignoresCase));
  const mustWait = (task: Task) => {
    const key = keyOf({ loaded, id: task.id });
    if (outOfTurn.has(task) || runningKeys.has(key) || givenUp.has(key)) return true;
    return claimedPaths(task).some(isTaken);
  };
  return { focus, hold: (task) => (mustWait(task) ? NOT_ITS_TURN : hold(task)) };
}

function hasHeadingBetween({ files }: LoadedPlan, first: Task, second: Task): boolean {
  const text = files[0]?.source.text ?? "";
  return /^#{1,6} /m.test(text.slice(first.source.extent?.().end, second.source.extent?.().start));
}
