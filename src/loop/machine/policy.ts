export const DEFAULT_MAX_ITERATIONS = 20;
/** How many turns that bring a task no further it gets before it is blocked. */
export const DEFAULT_TRIES = 2;

/** The cap of a loop that starts the agent, unless one is given. */
export function defaultCapFor(openTasks: number): number {
  return Math.max(DEFAULT_MAX_ITERATIONS, DEFAULT_TRIES * openTasks);
}

/** Which kind of loop the machine drives, and its limits. Durations are in milliseconds. */
export interface Policy {
  /**
   * - `hook`: the stop hook keeps one conversation going.
   * - `worker`: the same, for a worker that waits for tasks to arrive.
   * - `run`: the loop starts the agent, claims tasks and runs their checks itself.
   * - `job`: the same, for one task only.
   * - `scheduler`: it keeps several jobs going.
   */
  kind: "hook" | "worker" | "run" | "job" | "scheduler";
  /** For a worker, the cap counts the turns in a row on one task. Otherwise it counts all. */
  maxIterations: number;
  /** Whether the other tasks go on after one was blocked or cancelled. */
  nonStop: boolean;
  tries?: number | undefined;
  /** Whether a command of the user's has to agree before a task counts as done. */
  hasJudge?: boolean;
  /** How many turns may go to mending the plan, or to mail, before a task is ready again. */
  maxMendTurns: number;
  maxMailTurns: number;
  /** The longest wait for other workers. */
  maxWait: number;
  /** The first pause after an outage of the agent. */
  backoff: number;
  /** For how long a limit is waited out. Without this, for three tries. */
  waitsForLimit?: number | undefined;
  /** The same for an outage that only shows as a failed turn. */
  waitsForOutage?: number | undefined;
  /** For a worker: how often it looks for new tasks before it ends. */
  maxIdleChecks?: number;
  /** For the scheduler: how many jobs may run at once. */
  jobs?: number | undefined;
}

/** Whether the loop lives in a host's conversation, and so neither starts turns nor runs checks. */
export function isConversation({ kind }: Policy): boolean {
  return kind === "hook" || kind === "worker";
}

/**
 * A hook cannot tell which turn did what, so it works on until nothing is ready, or its turns stop
 * changing anything.
 */
export function hookPolicy(maxIterations: number): Policy {
  return {
    kind: "hook",
    maxIterations,
    nonStop: true,
    maxMendTurns: Number.POSITIVE_INFINITY,
    maxMailTurns: Number.POSITIVE_INFINITY,
    maxWait: Number.POSITIVE_INFINITY,
    backoff: 0,
  };
}

export function workerPolicy(maxIterations: number, maxIdleChecks: number): Policy {
  return { ...hookPolicy(maxIterations), kind: "worker", maxIdleChecks };
}

type RunLimits = Omit<Policy, "kind" | "maxMendTurns" | "maxMailTurns" | "maxIdleChecks">;

export function runPolicy(limits: RunLimits): Policy {
  const { maxIterations, nonStop, maxWait, backoff, waitsForLimit, waitsForOutage } = limits;
  return {
    kind: "run",
    maxIterations,
    nonStop,
    tries: limits.tries,
    hasJudge: limits.hasJudge === true,
    maxMendTurns: 2,
    maxMailTurns: 3,
    maxWait,
    backoff,
    waitsForLimit,
    waitsForOutage,
  };
}

/** A job ends with its task. Whether the run goes on after that is for the scheduler to say. */
export function jobPolicy(limits: RunLimits): Policy {
  return { ...runPolicy(limits), kind: "job", nonStop: false };
}

/** The scheduler gives no turns itself, so it cannot have a plan mended or mail read. */
export function schedulerPolicy(limits: RunLimits): Policy {
  const { jobs } = limits;
  return { ...runPolicy(limits), kind: "scheduler", jobs, maxMendTurns: 0, maxMailTurns: 0 };
}
