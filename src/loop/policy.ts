export const DEFAULT_MAX_ITERATIONS = 20;

/** Every way in which one kind of loop differs from another. */
export interface Policy {
  maxIterations: number;
  /** The cap counts the turns in a row on one task, and not all turns. */
  capIsPerTask: boolean;
  /** The loop starts the agent and runs checks itself, so it claims tasks and reviews each turn. */
  ownsAgent: boolean;
  /** End at once when one of the loop's own tasks is blocked, or any is cancelled. Otherwise the rest is done first. */
  stopsAtBlock: boolean;
  stopsAtCancellation: boolean;
  /** How many turns may go to mending the plan, or to mail, before a task is ready again. */
  maxMendTurns: number;
  maxMailTurns: number;
  /** In milliseconds: the longest wait for other workers, and the first pause after an outage of the agent. */
  maxWait: number;
  backoff: number;
  /** For how long a limit is waited out, and an outage that only shows as a failed turn. Without one, for three tries. */
  waitsForLimit?: number | undefined;
  waitsForOutage?: number | undefined;
  /** The loop is one job of several, and ends with its task. */
  isJob?: boolean;
  /** When set, a loop without work looks for new tasks this many times before it ends. */
  maxIdleChecks?: number;
}

/** A hook cannot tell which turn did what, so it works on until nothing is ready or its turns stop changing anything. */
export function hookPolicy(maxIterations: number): Policy {
  return {
    maxIterations,
    capIsPerTask: false,
    ownsAgent: false,
    stopsAtBlock: false,
    stopsAtCancellation: false,
    maxMendTurns: Number.POSITIVE_INFINITY,
    maxMailTurns: Number.POSITIVE_INFINITY,
    maxWait: Number.POSITIVE_INFINITY,
    backoff: 0,
  };
}

export function workerPolicy(maxIterations: number, maxIdleChecks: number): Policy {
  return { ...hookPolicy(maxIterations), capIsPerTask: true, maxIdleChecks };
}

export function runPolicy({
  nonStop,
  ...given
}: Pick<Policy, "maxIterations" | "maxWait" | "backoff" | "waitsForLimit" | "waitsForOutage"> & {
  nonStop: boolean;
}): Policy {
  const { maxIterations, maxWait, backoff, waitsForLimit, waitsForOutage } = given;
  const stops = { stopsAtBlock: !nonStop, stopsAtCancellation: !nonStop };
  const limits = {
    maxIterations,
    maxMendTurns: 2,
    maxMailTurns: 3,
    maxWait,
    backoff,
    waitsForLimit,
    waitsForOutage,
  };
  return { capIsPerTask: false, ownsAgent: true, ...stops, ...limits };
}
