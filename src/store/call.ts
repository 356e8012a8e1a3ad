import { resolve } from "node:path";
import { usage } from "../checker/base/errors.ts";
import { quoteForWindows } from "../checker/base/words.ts";
import type { FormatDefinition } from "../checker/formats/definition.ts";
import { type Format, formatNamed } from "../checker/formats/registry.ts";
import type { KnownTask } from "../checker/model/identity.ts";
import type { Plan, Task } from "../checker/model/plan.ts";
import { env, IS_WINDOWS } from "../system/environment.ts";
import { isInside, realPath } from "../system/files.ts";
import type { Baseline } from "./baseline-types.ts";
import type { Project } from "./root.ts";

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
  /**
   * As `verified`, and once no other work is left, wants receipts that were made on the present
   * work tree.
   */
  fresh?: boolean | undefined;
  /** The git remote that holds leases and the journal. Without it, `LOOPFILE_REMOTE`. */
  remote?: string | undefined;
}

/** Options with their defaults filled in. */
export interface Call extends Omit<Options, "now" | "format"> {
  cwd: string;
  format: FormatDefinition<Format> | undefined;
  now(): number;
  /** The name that leases are held under. */
  holder: string;
  /** Tasks that are assigned to anyone else are left out. */
  assignee: string | undefined;
  /** When set, no file outside this real folder is read. */
  confine?: string | undefined;
  /** How prompts call Loopfile, as shell words. */
  program?: string | undefined;
  /** For prompts: whether the loop commits each finished task. */
  commits?: boolean | undefined;
  /**
   * Whether the caller is a person, and not the agent of a loop on that plan. By default it is not.
   */
  isPerson?: (plan: { key: string; project: Project }) => boolean;
  /** Narrows the verdict to one task and what it needs. */
  focus?: KnownTask | undefined;
  /** For the calls of a loop: its baseline, which may be newer than the one on disk. */
  baseline?: Baseline | undefined;
  /** The plans that are history. Their checks are not run again, and their proof is never stale. */
  isHistory?: ((plan: { key: string; plan: Plan }) => boolean) | undefined;
  /** Done tasks that need no receipt. */
  trusts?: ((plan: { key: string; plan: Plan }, task: Task) => boolean) | undefined;
}

const UNNAMED = "default";
/**
 * The start of the worker names that `run` makes up. A worker with such a name takes tasks whoever
 * they are assigned to.
 */
export const RUN_PREFIX = "run-";
const MADE_UP_NAME = new RegExp(`^${RUN_PREFIX}\\d+-\\w{4}$`);

export function callOf(options: Options = {}): Call {
  if (IS_WINDOWS) quoteForWindows();
  const worker = (options.worker ?? env("LOOPFILE_WORKER"))?.trim().normalize("NFC") || undefined;
  if (worker && worker.length > 200) throw usage("A worker's name has at most 200 characters.");
  return {
    tag: options.tag,
    verified: options.verified || options.fresh,
    fresh: options.fresh,
    cwd: resolve(options.cwd ?? "."),
    format: formatNamed(options.format),
    now: () => options.now?.getTime() ?? Date.now(),
    worker,
    holder: worker ?? UNNAMED,
    assignee: worker && !MADE_UP_NAME.test(worker) ? worker : undefined,
    remote: options.remote ?? env("LOOPFILE_REMOTE"),
  };
}

export function requireAllowed({ confine }: Call, file: string): void {
  if (confine && !isInside(confine, realPath(file)))
    throw usage(`${file} lies outside the project.`);
}
