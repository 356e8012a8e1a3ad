import { isForeignName } from "../checker/model/graph.ts";
import { resolveName } from "../checker/model/links.ts";
import type { Link, Plan } from "../checker/model/plan.ts";
import { isFinished } from "../checker/model/progress.ts";
import type { Call } from "../store/call.ts";
import { type LoadedPlan, load } from "../store/load.ts";
import { Neighbours } from "../store/neighbours.ts";

/** By the name in a dependency: the other plan, or the task of one, that it stands for. */
export type Awaited = Map<string, Pick<Link, "plan" | "task">>;

/** Tells what each of some plans waits for in other plans. Names that stand for nothing are left out. */
export function awaitedFinder(plans: readonly LoadedPlan[], call: Call): (plan: Plan) => Awaited {
  const plain = { ...call, format: undefined, tag: undefined };
  const neighbours = new Neighbours(plans, call, (target) => load(target, plain));
  return (plan) => {
    const names = [
      ...(plan.dependsOn ?? []).map(({ name }) => name),
      ...plan.tasks.flatMap(({ dependsOn }) => dependsOn).filter(isForeignName),
    ];
    const awaited: Awaited = new Map();
    for (const name of names) {
      const link = resolveName(plan, name, (from, each) => neighbours.find(from, each));
      if (typeof link !== "string") awaited.set(name, link);
    }
    return awaited;
  };
}

/**
 * What each name that a plan waited for has to be now: nothing if the wait is over, and a new name
 * where the other plan was moved. `presentOf` gives each plan of the base as it is now.
 */
export function namesOwed(
  before: Awaited,
  now: Awaited,
  presentOf: ReadonlyMap<Plan, Plan>,
): (name: string) => string[] {
  return (name) => {
    const old = before.get(name);
    if (!old) return [name];
    const present = presentOf.get(old.plan);
    if (isFinished(old.plan) || (present && isFinished(present))) return [];
    if (now.has(name)) return [name];
    const same = [...now].find(
      ([, { plan, task }]) => plan === present && task?.id === old.task?.id,
    );
    return [same?.[0] ?? name];
  };
}
