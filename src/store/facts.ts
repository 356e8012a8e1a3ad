import type { Lease } from "../formats/schemas/runtime.ts";
import { normalPath, overlap } from "../model/claims.ts";
import type { Facts, Hold } from "../model/decide.ts";
import { graphOf } from "../model/graph.ts";
import type { Task } from "../model/plan.ts";
import { isClosed } from "../model/state.ts";
import { clip, oneLine } from "../model/words.ts";
import type { Call } from "./call.ts";
import type { Live } from "./live.ts";
import type { Loaded } from "./load.ts";
import { lacksReceipt } from "./receipts.ts";

/** A hold with the code that a change is refused with. */
export interface Obstruction extends Hold {
  code: "lease-held" | "closed-elsewhere" | "open-question" | "path-held";
}

export function claimedPaths(task: Task): string[] {
  return task.paths.flatMap((path) => normalPath(path.replace(/\/?[^/]*[*?].*$/s, "") || ".") ?? []);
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
  const leases = live.liveLeases(call.now());
  const isOver = (lease: Lease) => {
    const task = lease.plan === key ? plan.tasks[graphOf(plan.tasks).indexOf.get(lease.task) ?? -1] : undefined;
    return task !== undefined && (isClosed(task.state) || task.state === "blocked");
  };
  const rivals = leases.filter(({ worker }) => worker !== call.holder);
  const claiming = rivals.filter((lease) => lease.paths.length > 0 && !isOver(lease));
  const holds = new Map<string, Obstruction>();
  for (const { plan: on, task, worker, expires } of rivals) {
    if (on === key)
      holds.set(task, { code: "lease-held", verdict: "waiting", why: `is held by ${worker} until ${expires}` });
  }
  for (const { entry } of live.teamFor("questions")?.openQuestions() ?? []) {
    const why = `waits for an answer to ${entry.id} from ${entry.worker}: ${clip(oneLine(entry.text), 300)}`;
    if (entry.on?.plan === key) holds.set(entry.on.task, { code: "open-question", verdict: "blocked", why });
  }
  const foreign = live.leases.outcomes.filter((outcome) => outcome.plan === key && outcome.worktree !== live.worktree);
  const outcomes = new Map(foreign.map((outcome) => [outcome.task, outcome]));

  const closedElsewhere = (task: Task): Obstruction | undefined => {
    const outcome = outcomes.get(task.id);
    if (outcome?.title !== task.title || isClosed(task.state) || outcome.state === task.state) return undefined;
    const why = `is ${outcome.state} on the branch ${outcome.branch}; merge that, or release the task`;
    return { code: "closed-elsewhere", verdict: outcome.state === "blocked" ? "blocked" : "waiting", why };
  };
  const pathHeld = (task: Task): Obstruction | undefined => {
    for (const path of claimedPaths(task)) {
      const rival = live.teamFor("claims")?.claims.rival(path, call.holder) ?? leaseOnPath(claiming, path);
      if (rival)
        return { code: "path-held", verdict: "waiting", why: `needs ${path}, and ${rival.owner} holds ${rival.path}` };
    }
    return undefined;
  };
  return {
    own: new Set(leases.filter((lease) => lease.plan === key && lease.worker === call.holder).map(({ task }) => task)),
    hold: (task) => holds.get(task.id) ?? closedElsewhere(task) ?? (task.paths.length > 0 ? pathHeld(task) : undefined),
    ...(call.verified ? { unverified: (task: Task) => !call.trusts?.(key, task) && lacksReceipt(loaded, task) } : {}),
  };
}
