import { clip, oneLine } from "../checker/base/words.ts";
import { normalPath, overlap } from "../checker/model/claims.ts";
import type { Constraints, Hold } from "../checker/model/decide.ts";
import { findAgain } from "../checker/model/identity.ts";
import type { Task } from "../checker/model/plan.ts";
import { isClosed } from "../checker/model/state.ts";
import type { Call } from "./call.ts";
import type { LoadedPlan } from "./load.ts";
import { outcomeFinder } from "./outcomes.ts";
import { beginningIn, showsNoWork } from "./progress-made.ts";
import { failureFinder, isStale, owesReceipt, receiptFinder } from "./receipts.ts";
import { awaitsPerson, describeAwaiting, reviewsOf } from "./reviews.ts";
import type { Lease } from "./schema.ts";
import type { SharedState } from "./shared-state.ts";
import { WorkTree } from "./work-tree.ts";

/** A hold with the code that a change is refused with. */
export interface CodedHold extends Hold {
  code: "lease-held" | "closed-elsewhere" | "open-question" | "path-held";
}

/** A path that cannot be claimed stands for the whole project, which keeps other workers off. */
export function claimedPaths(task: Task): string[] {
  return task.paths.map((path) => normalPath(path) ?? ".");
}

/**
 * Who holds an overlapping path in a way that the journal's rules cannot see: through a lease, or
 * under a name that differs only in case, on a disk that ignores case.
 */
export function localRival(
  path: string,
  worker: string,
  leases: readonly Lease[],
  shared: SharedState,
): { path: string; owner: string } | undefined {
  for (const lease of leases) {
    const held = lease.paths.find((each) => overlap(each, path, shared.ignoresCase));
    if (held) return { path: held, owner: `${lease.worker} (for ${lease.task})` };
  }
  if (!shared.ignoresCase) return undefined;
  for (const [held, owner] of shared.teamFor("claims")?.claims.owners ?? [])
    if (owner !== worker && overlap(held, path, true) && !overlap(held, path))
      return { path: held, owner };
  return undefined;
}

/** By task id, the holds that other workers' leases put on a plan. */
function leaseHolds(key: string, rivals: readonly Lease[]): Map<string, CodedHold> {
  const holds = new Map<string, CodedHold>();
  for (const { plan, task, worker, expires } of rivals) {
    if (plan !== key) continue;
    const why = `is held by ${worker} until ${expires}`;
    holds.set(task, { code: "lease-held", verdict: "waiting", why });
  }
  return holds;
}

/** By task id, the holds that open questions put on a plan. */
function questionHolds(key: string, shared: SharedState): Map<string, CodedHold> {
  const holds = new Map<string, CodedHold>();
  for (const { entry } of shared.teamFor("questions")?.openQuestions() ?? []) {
    if (entry.on?.plan !== key) continue;
    const why = `waits for an answer to ${entry.id} from ${entry.worker}: ${clip(oneLine(entry.text), 300)}`;
    holds.set(entry.on.task, { code: "open-question", verdict: "blocked", why });
  }
  return holds;
}

/** The tasks with an open question or an unaccepted child. These are unverified even if done. */
function tasksAwaitingTeam(key: string, shared: SharedState): Set<string> {
  const ids = new Set(questionHolds(key, shared).keys());
  for (const { origin, acceptance, isDismissed } of shared.teamFor("questions")?.children() ?? [])
    if (origin?.on?.plan === key && !acceptance && !isDismissed) ids.add(origin.on.task);
  return ids;
}

/** What the runtime state means for the caller on one plan. */
export function constraintsOn(
  loaded: LoadedPlan,
  shared: SharedState,
  call: Call,
  tree = new WorkTree(loaded.project),
): Omit<Constraints, "hold"> & { hold(task: Task): CodedHold | undefined } {
  const { key, plan } = loaded;
  const { canonicalName = String } = plan;
  const isOwn = ({ worker }: Lease) => canonicalName(worker) === canonicalName(call.holder);
  const leases = shared.liveLeases(call.now());
  const rivals = leases.filter((lease) => !isOwn(lease));
  const holds = new Map([...leaseHolds(key, rivals), ...questionHolds(key, shared)]);
  const unsettled = tasksAwaitingTeam(key, shared);

  const outcomeOf = outcomeFinder(loaded, shared, call);
  const closedElsewhere = (task: Task): CodedHold | undefined => {
    const outcome = isClosed(task.state) ? undefined : outcomeOf(task);
    if (!outcome) return undefined;
    const why = `is ${outcome.state} on the branch ${outcome.branch}; merge that, or release ${outcome.task}`;
    return {
      code: "closed-elsewhere",
      verdict: outcome.state === "blocked" ? "blocked" : "waiting",
      why,
    };
  };
  const pathHeld = (task: Task): CodedHold | undefined => {
    for (const path of claimedPaths(task)) {
      const rival =
        shared.teamFor("claims")?.claims.rival(path, call.holder) ??
        localRival(path, call.holder, rivals, shared);
      if (rival)
        return {
          code: "path-held",
          verdict: "waiting",
          why: `needs ${path}, and ${rival.owner} holds ${rival.path}`,
        };
    }
    return undefined;
  };
  const find = receiptFinder();
  const hasFailed = failureFinder(loaded);
  const began = beginningIn(call.baseline, loaded);
  const lacksProof = (task: Task) =>
    unsettled.has(task.id) ||
    hasFailed(task) ||
    owesReceipt(loaded, task, call, find) ||
    (began?.task === task.id && showsNoWork(loaded, task, began, tree));
  const awaiting = () =>
    new Map(
      reviewsOf(loaded)
        .filter(awaitsPerson)
        .map((each) => [each.task, describeAwaiting(each)]),
    );
  return {
    focus: call.focus && findAgain([call.focus], plan)[0],
    own: new Set(
      leases.filter((lease) => lease.plan === key && isOwn(lease)).map(({ task }) => task),
    ),
    hold: (task) =>
      holds.get(task.id) ??
      closedElsewhere(task) ??
      (task.paths.length > 0 ? pathHeld(task) : undefined),
    unverified: call.verified ? lacksProof : hasFailed,
    awaiting,
    ...(call.fresh && !call.isHistory?.(loaded)
      ? { stale: (task: Task) => isStale(loaded, task, tree, find) }
      : {}),
  };
}
