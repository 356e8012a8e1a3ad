import { resolve } from "node:path";
import { usage } from "../model/errors.ts";
import { type Format, formatNamed, type Task } from "../model/plan.ts";
import { env } from "./environment.ts";

/** What every call over paths takes. */
export interface Options {
  /** The folder that relative paths start from. */
  cwd?: string | undefined;
  /** Overrides detection. */
  format?: Format | undefined;
  /** The Task Master tag to read. */
  tag?: string | undefined;
  /** Overrides the clock. */
  now?: Date | undefined;
  /** Names the caller. Without it, `LOOPFILE_WORKER`; callers without a name share one. */
  worker?: string | undefined;
  /** Treats a done task that has checks but no matching receipt as work to do. */
  verified?: boolean | undefined;
  /** The git remote that holds leases and the journal. Without it, `LOOPFILE_REMOTE`. */
  remote?: string | undefined;
}

/** Options with their defaults filled in. */
export interface Call extends Omit<Options, "now"> {
  cwd: string;
  now(): number;
  /** The name that leases are held under. */
  holder: string;
  /** Tasks that are assigned to anyone else are left out. */
  assignee: string | undefined;
  /** When set, no file outside this real folder is read. */
  confine?: string | undefined;
  /** Done tasks that need no receipt. */
  trusts?: (plan: string, task: Task) => boolean;
}

const UNNAMED = "default";
/** Starts the names that `run` makes up. Nothing can be assigned to one, so they filter nothing. */
export const RUN_PREFIX = "run-";

export function callOf(options: Options = {}): Call {
  const worker = (options.worker ?? env("LOOPFILE_WORKER"))?.trim().normalize("NFC") || undefined;
  if (worker && worker.length > 200) throw usage("A worker's name has at most 200 characters.");
  return {
    tag: options.tag,
    verified: options.verified,
    cwd: resolve(options.cwd ?? "."),
    format: formatNamed(options.format),
    now: () => options.now?.getTime() ?? Date.now(),
    worker,
    holder: worker ?? UNNAMED,
    assignee: worker && !new RegExp(`^${RUN_PREFIX}\\d+-\\w{4}$`).test(worker) ? worker : undefined,
    remote: options.remote ?? env("LOOPFILE_REMOTE"),
  };
}
