import { LoopfileError } from "../checker/base/errors.ts";
import { formatDuration } from "../checker/base/time.ts";
import { clip, oneLine } from "../checker/base/words.ts";
import { NONE, type Plan, type Task } from "../checker/model/plan.ts";
import type { LoadedPlan } from "../store/load.ts";
import type { Exit } from "../system/processes.ts";
import { maskSecrets } from "../system/secrets.ts";
import { runShell } from "../system/shell.ts";
import type { CheckOptions } from "./types.ts";

export interface CheckFailure {
  summary: string;
  output: string;
  /** Whether the task's own checks passed, and one for the whole plan failed. */
  isPlanWide?: boolean;
  /** The place of the check that has failed, among those of its task or its plan. */
  index?: number;
}

/** The refusal of a `finish` whose checks failed. */
export class CheckFailedError extends LoopfileError {
  readonly failure: CheckFailure;
  /** The message without the check's output. */
  readonly headline: string;

  constructor(id: string, failure: CheckFailure) {
    const headline = `${id} is not finished. ${failure.summary}`;
    super("refused", "check-failed", failure.output ? `${headline}\n${failure.output}` : headline);
    this.failure = failure;
    this.headline = headline;
  }
}

export const DEFAULT_CHECK_TIMEOUT_MS = 10 * 60_000;

/** A shell's exit codes for a command that it cannot run. */
const NOT_RUN = [126, 127];

/** Such a failure says nothing about the code. */
export function couldNotStart({ ending, code }: Exit): boolean {
  return ending === "not-started" || (code !== undefined && NOT_RUN.includes(code));
}

/**
 * Runs commands from the project root, up to the first that fails. Those in `known` are not run
 * again.
 */
export async function runChecks(
  checks: readonly string[],
  root: string,
  options: CheckOptions,
  known = new Map<string, Exit>(),
): Promise<CheckFailure | undefined> {
  const { timeout = DEFAULT_CHECK_TIMEOUT_MS, signal, onProgress } = options;
  for (const [index, command] of checks.entries()) {
    const shown = clip(oneLine(maskSecrets(command).trim().replaceAll("\n", " ⏎ ")), 200);
    let exit = known.get(command);
    if (!exit) {
      const began = Date.now();
      onProgress?.(`$ ${shown}\n`);
      // A check is about the project, and must not act on the plan or as the worker that runs it.
      const env = Object.fromEntries(
        ["PLAN", "WORKER", "REMOTE", "RUN"].map((name) => [`LOOPFILE_${name}`, undefined]),
      );
      exit = await runShell({ command, cwd: root, env, timeout, signal, onOutput: onProgress });
      signal?.throwIfAborted();
      const result = exit.ending === "passed" ? "✓ passed" : `✗ ${exit.how}`;
      onProgress?.(`${result} (${formatDuration(Date.now() - began)})\n`);
      known.set(command, exit);
    }
    if (exit.ending === "passed") continue;
    const limit = exit.ending === "timed-out" ? ` after ${formatDuration(timeout)}` : "";
    return { summary: `The check \`${shown}\` ${exit.how}${limit}.`, output: exit.output, index };
  }
  return undefined;
}

/** Runs a task's own checks, unless `skipsOwn`, and then the plan's. */
export async function runTaskChecks(
  { plan, project }: LoadedPlan,
  task: Task,
  options: CheckOptions & { skipsOwn?: boolean },
  known = new Map<string, Exit>(),
): Promise<CheckFailure | undefined> {
  const doubt = doubtAbout(plan, task);
  if (doubt) return doubt;
  const own = await runChecks(options.skipsOwn ? NONE : task.checks, project.root, options, known);
  const failure = own ?? (await runChecks(plan.checks, project.root, options, known));
  return failure && { ...failure, isPlanWide: !own };
}

/** The failure of checks that cannot be read. */
export function doubtAbout(plan: Plan, task: Task): CheckFailure | undefined {
  if (!task.checksInDoubt && !plan.checksInDoubt) return undefined;
  const owner = task.checksInDoubt ? task.id : "the whole plan";
  const summary = `The checks of ${owner} cannot be read, so they cannot pass. "loopfile validate" says what to mend.`;
  return { summary, output: "", isPlanWide: !task.checksInDoubt };
}
