import type { Lease } from "../formats/schemas/runtime.ts";
import { normalPath, overlap } from "../model/claims.ts";
import type { Facts, Hold } from "../model/decide.ts";
import type { Task } from "../model/plan.ts";
import { isClosed } from "../model/state.ts";
import { clip, oneLine } from "../model/words.ts";
import type { Call } from "./call.ts";
import type { Live } from "./live.ts";
import type { Loaded } from "./load.ts";
import { outcomeFinder } from "./outcomes.ts";
import { lacksReceipt } from "./receipts.ts";

/** A hold with the code that a change is refused with. */
export interface Obstruction extends Hold {
  code: "lease-held" | "closed-elsewhere" | "open-question" | "path-held";
}

/** In doubt, a path that cannot be claimed claims everything. */
export function claimedPaths(task: Task): string[] {
  return task.paths.map((path) => normalPath(path) ?? ".");
}

/** Who holds a path that overlaps this one through a lease. */
export function leaseOnPath(leases: readonly Lease[], path: string): { path: string; owner: string } | undefined {
  for (const lease of leases) {
    const held = lease.paths.find((each) => overlap(each, path));
    if (held) return { path: held, owner: `${lease.worker} (for ${lease.task})` };
  }
  return undefined;
}

/** What the runtime state means for the caller on one plan. */
export function factsOf(
  loaded: Loaded,
  live: Live,
  call: Call,
): Omit<Facts, "hold"> & { hold(task: Task): Obstruction | undefined } {
  const { key, plan } = loaded;
  const { canonicalName = String } = plan;
  const isOwn = ({ worker }: Lease) => canonicalName(worker) === canonicalName(call.holder);
  const leases = live.liveLeases(call.now());
  const rivals = leases.filter((lease) => !isOwn(lease));
  const holds = new Map<string, Obstruction>();
  for (const { plan: on, task, worker, expires } of rivals) {
    if (on === key)
      holds.set(task, { code: "lease-held", verdict: "waiting", why: `is held by ${worker} until ${expires}` });
  }
  // Tasks that are not earned, whatever their status says.
  const unearned = new Set<string>();
  const team = live.teamFor("questions");
  for (const { entry } of team?.openQuestions() ?? []) {
    if (entry.on?.plan !== key) continue;
    const why = `waits for an answer to ${entry.id} from ${entry.worker}: ${clip(oneLine(entry.text), 300)}`;
    holds.set(entry.on.task, { code: "open-question", verdict: "blocked", why });
    unearned.add(entry.on.task);
  }
  for (const { origin, acceptance, isDismissed } of team?.children() ?? []) {
    if (origin?.on?.plan === key && !acceptance && !isDismissed) unearned.add(origin.on.task);
  }

  const outcomeOf = outcomeFinder(loaded, live, call);
  const closedElsewhere = (task: Task): Obstruction | undefined => {
    const outcome = isClosed(task.state) ? undefined : outcomeOf(task);
    if (!outcome) return undefined;
    const why = `is ${outcome.state} on the branch ${outcome.branch}; merge that, or release ${outcome.task}`;
    return { code: "closed-elsewhere", verdict: outcome.state === "blocked" ? "blocked" : "waiting", why };
  };
  const pathHeld = (task: Task): Obstruction | undefined => {
    for (const path of claimedPaths(task)) {
      const rival = live.teamFor("claims")?.claims.rival(path, call.holder) ?? leaseOnPath(rivals, path);
      if (rival)
        return { code: "path-held", verdict: "waiting", why: `needs ${path}, and ${rival.owner} holds ${rival.path}` };
    }
    return undefined;
  };
  const unverified = (task: Task) => unearned.has(task.id) || (!call.trusts?.(key, task) && lacksReceipt(loaded, task));
  return {
    own: new Set(leases.filter((lease) => lease.plan === key && isOwn(lease)).map(({ task }) => task)),
    hold: (task) => holds.get(task.id) ?? closedElsewhere(task) ?? (task.paths.length > 0 ? pathHeld(task) : undefined),
    ...(call.verified ? { unverified } : {}),
  };
}
