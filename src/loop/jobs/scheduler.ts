import { renewLease } from "../../actions/claim.ts";
import { formatDuration } from "../../checker/base/time.ts";
import { fileNameOf, listOf } from "../../checker/base/words.ts";
import { overlap } from "../../checker/model/claims.ts";
import { type Constraints, decide } from "../../checker/model/decide.ts";
import type { Task } from "../../checker/model/plan.ts";
import { type Ending, isClosed } from "../../checker/model/state.ts";
import { claimedPaths, constraintsOn } from "../../store/constraints.ts";
import { type LoadedPlan, loadAll } from "../../store/load.ts";
import { PlanChange } from "../../store/plan-change.ts";
import type { SharedState } from "../../store/shared-state.ts";
import { targetsOf } from "../../store/targets.ts";
import { transact } from "../../store/transaction.ts";
import { sleepUntil } from "../../system/environment.ts";
import { attempt } from "../../system/files.ts";
import { commitOf, git } from "../../system/git.ts";
import { type CurrentTask, findClaimed } from "../run/achievements.ts";
import type { RunEffects, RunParts } from "../run/effects.ts";
import { keyOf, renewalIntervalOf } from "../run/leases.ts";
import { clearKilledRuns } from "../run/orphans.ts";
import type { Branch } from "./branch.ts";
import type { Achievement, Crew, JobResult } from "./crew.ts";
import { Job } from "./job.ts";
import { isInOrder, tasksOutOfTurn } from "./order.ts";
import { WORK_BRANCHES } from "./worktree.ts";

const POLL_MS = 500;
/** Where jobs end differently, the first of these is the run's ending. */
const GRAVITY: readonly Ending[] = ["agent-failed", "invalid", "blocked", "budget"];

/** Keeps several jobs going until the plan on the branch is done, or none can start. */
export class Scheduler {
  readonly finished: Achievement[] = [];
  readonly reasons: string[] = [];
  /** Tasks in a row that were blocked after turns that changed nothing. */
  barrenTasks = 0;
  readonly #effects: RunEffects;
  readonly #crew: Crew;
  readonly #running = new Map<string, { claim: CurrentTask | undefined; ended: Promise<void> }>();
  /** Tasks whose block could not be recorded. */
  readonly #givenUp = new Set<string>();
  readonly #endings = new Set<Ending>();
  readonly #abandon = new AbortController();
  #error: unknown;
  #started = 0;
  #queue: Promise<unknown> = Promise.resolve();
  /** The commit on which every check has passed. */
  #rechecked: string | undefined;

  /** `effects` only looks at the plans of this work tree, and follows their baseline. */
  constructor(effects: RunEffects, parts: RunParts, branch: Branch) {
    this.#effects = effects;
    const inQueue: Crew["inQueue"] = (land) => {
      const result = this.#queue.then(land).then((landed) => {
        if ((landed as JobResult | undefined)?.isRechecked)
          this.#rechecked = commitOf(branch.top, "HEAD") ?? undefined;
        return landed;
      });
      this.#queue = result.catch(() => {});
      return result;
    };
    const signal = AbortSignal.any([parts.signal, this.#abandon.signal]);
    this.#crew = {
      get scope() {
        return effects.scope;
      },
      parts: { ...parts, signal },
      branch,
      inQueue,
      failures: new Map(),
    };
  }

  async drive(): Promise<Ending> {
    const { options, history } = this.#crew.parts;
    const renewal = setInterval(() => this.#renewLeases(), renewalIntervalOf(options.lease));
    const ordered = options.unordered
      ? []
      : this.#effects.observe().answer.loaded.filter(({ plan }) => isInOrder(plan));
    if (ordered.length > 0 && (options.jobs ?? 1) > 1) {
      const message = `${listOf(ordered.map(({ path }) => path))} states no dependencies, so it runs in order, except for tasks marked [P] or of one parallel_group. --unordered lifts that.`;
      history.record({ type: "note", message });
    }
    try {
      return await this.#schedule();
    } catch (error) {
      this.#abandon.abort();
      throw error;
    } finally {
      await Promise.all([...this.#running.values()].map(({ ended }) => ended));
      clearInterval(renewal);
    }
  }

  async #schedule(): Promise<Ending> {
    const { parts, branch } = this.#crew;
    const { options, signal, turns, history } = parts;
    for (let waitingSince: number | undefined; ; ) {
      signal.throwIfAborted();
      const isStopping =
        this.#error !== undefined || this.#endings.size > 0 || turns.spent !== undefined;
      // Jobs beyond the cap would race the earlier tasks for the turns.
      const lanes = this.#started < options.maxIterations ? (options.jobs ?? 1) : 1;
      const hasRoom = !isStopping && this.#running.size < lanes;
      if (hasRoom && this.#startTask()) {
        waitingSince = undefined;
        // The job that has just started gets its turn before the next one is prepared.
        await sleepUntil(0, signal);
        continue;
      }
      if (this.#running.size > 0) {
        const nap = new AbortController();
        // With room, a task may come free through another run.
        const poll = hasRoom
          ? [
              sleepUntil(Date.now() + 4 * POLL_MS, AbortSignal.any([signal, nap.signal])).catch(
                () => {},
              ),
            ]
          : [];
        await Promise.race([...[...this.#running.values()].map(({ ended }) => ended), ...poll]);
        nap.abort();
        continue;
      }
      if (this.#error !== undefined) throw this.#error;
      const tip = branch.tip();
      const { verdict, faults, answer } = this.#effects.observe();
      if (faults.length > 0) return "invalid";
      const needsAgent =
        answer.decision.planDecisions.some(({ progress }) => progress.open > 0) &&
        answer.decision.step?.action !== "verify";
      const ending =
        GRAVITY.find((each) => this.#endings.has(each)) ??
        (needsAgent && verdict !== "blocked" && turns.spent ? "budget" : undefined);
      if (ending) return ending === "budget" && turns.isCapped ? "cap" : ending;
      if (verdict === "done" && this.#rechecked === tip) return "done";
      if (!needsAgent && verdict !== "blocked" && verdict !== "waiting") {
        this.#start(undefined);
        continue;
      }
      const isHeld = answer.decision.planDecisions.some(({ holds }) =>
        [...holds.values()].some((hold) => hold.verdict === "waiting"),
      );
      if (!isHeld && this.#startTask()) continue;
      if (!isHeld) return "blocked";
      if (waitingSince === undefined)
        history.record({
          type: "note",
          message: `Waiting, for at most ${formatDuration(options.maxWait)}, for other workers.`,
        });
      waitingSince ??= Date.now();
      for (const message of clearKilledRuns(this.#crew.scope.project, this.#crew.scope.call))
        history.record({ type: "note", message });
      if (Date.now() - waitingSince >= options.maxWait) return "waiting";
      await sleepUntil(Date.now() + POLL_MS, signal);
    }
  }

  /** Takes a lease on the next task that may run beside the others. The plan itself changes only when the task lands. */
  #startTask(): boolean {
    const { scope, parts, branch } = this.#crew;
    const { paths, project, call } = scope;
    if (parts.options.push) branch.tip();
    const claim = transact(project, call, (transaction) => {
      const all = loadAll(targetsOf(paths, call), call);
      const rules = new Map(
        all.map((loaded) => [loaded.plan, this.#constraintsOn(loaded, transaction.shared)]),
      );
      const { step } = decide([...rules.keys()], {
        now: call.now(),
        assignee: call.assignee,
        constraints: (plan) => rules.get(plan) ?? {},
      });
      const loaded = all.find(({ plan }) => plan === step?.plan);
      if (!loaded || !step?.task) return undefined;
      new PlanChange(transaction, loaded, call).lease(step.task, parts.options.lease);
      return { loaded, id: step.task.id, task: step.task };
    });
    if (!claim) return false;
    this.#started++;
    this.#start(claim);
    return true;
  }

  #constraintsOn(loaded: LoadedPlan, shared: SharedState): Constraints {
    const { unordered, nonStop } = this.#crew.parts.options;
    const { plan, files } = loaded;
    const { hold, focus } = constraintsOn(loaded, shared, this.#crew.scope.call);
    const isParted = (a: Task, b: Task) =>
      /^#{1,6} /m.test(
        files[0]?.source.text.slice(a.source.extent?.().end, b.source.extent?.().start) ?? "",
      );
    const late = tasksOutOfTurn(plan, {
      isOrdered: !unordered && focus === undefined && isInOrder(plan),
      passesBlocked: nonStop,
      isParted,
    });
    const taken = [...this.#running.values()].flatMap(({ claim }) =>
      claim?.task ? claimedPaths(claim.task) : [],
    );
    const isKept = (task: Task) => {
      const key = keyOf({ loaded, id: task.id });
      return (
        late.has(task) ||
        this.#running.has(key) ||
        this.#givenUp.has(key) ||
        claimedPaths(task).some((path) =>
          taken.some((other) => overlap(path, other, shared.ignoresCase)),
        )
      );
    };
    return {
      focus,
      hold: (task) =>
        isKept(task) ? { verdict: "waiting", why: "waits for its turn" } : hold(task),
    };
  }

  #start(claim: CurrentTask | undefined): void {
    const key = claim ? keyOf(claim) : "";
    const work = async () => {
      try {
        this.#note(
          await new Job(
            this.#crew,
            claim,
            claim ? this.#effects.achievements.nameOf(claim) : "",
          ).run(),
          claim,
        );
      } finally {
        if (claim) this.#release(claim);
      }
    };
    const ended = work().catch((error) => {
      this.#error ??= error;
    });
    this.#running.set(key, { claim, ended: ended.then(() => void this.#running.delete(key)) });
  }

  #note(
    { ending, landed = [], wasBarren, reason }: JobResult,
    claim: CurrentTask | undefined,
  ): void {
    const { nonStop } = this.#crew.parts.options;
    for (const task of landed) {
      const id = claim ? this.#effects.achievements.nameOf({ ...claim, id: task.id }) : task.id;
      if (!this.finished.some((each) => each.id === id)) this.finished.push({ ...task, id });
    }
    if (ending === "done" || ending === "blocked")
      this.barrenTasks = wasBarren ? this.barrenTasks + 1 : 0;
    if (reason) this.reasons.push(reason);
    if (reason && claim) this.#givenUp.add(keyOf(claim));
    const goesOn = ending === "blocked" && nonStop && claim && this.barrenTasks < 2;
    if (GRAVITY.includes(ending) && !goesOn) this.#endings.add(ending);
  }

  /** Without --push, other machines never see the commit, so they are told that the task is taken care of. */
  #release(claim: CurrentTask): void {
    const { scope, parts } = this.#crew;
    const now =
      scope.call.remote && !parts.options.push
        ? findClaimed(claim, loadAll(targetsOf(scope.paths, scope.call), scope.call))
        : undefined;
    transact(scope.project, scope.call, (transaction) => {
      const change = new PlanChange(transaction, claim.loaded, scope.call);
      if (now?.task && (isClosed(now.task.state) || now.task.state === "blocked"))
        change.conclude(now.task);
      else change.dropLease(claim.task as Task);
    });
  }

  #renewLeases(): void {
    const { scope, parts } = this.#crew;
    for (const { claim } of this.#running.values())
      if (claim) attempt(() => renewLease(claim.loaded, claim.id, scope.call, parts.options.lease));
  }
}

/** Names the saved work that is left when the plan is done, as that of a task which someone else has finished. */
export function strayWorkOf({ top }: Branch, claims: readonly string[]): string[] {
  const names = new Set(claims.map((key) => WORK_BRANCHES + fileNameOf(key)));
  const branches = git(top, [
    "for-each-ref",
    "--format=%(refname:strip=2)",
    `refs/heads/${WORK_BRANCHES}`,
  ]).split("\n");
  return branches
    .filter((name) => names.has(name))
    .map(
      (name) =>
        `The branch ${name} holds work that never landed, as its task was closed without it.`,
    );
}
