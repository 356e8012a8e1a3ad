import { LoopfileError } from "../checker/base/errors.ts";
import { formatDuration } from "../checker/base/time.ts";
import { clip, oneLine } from "../checker/base/words.ts";
import { NONE, type Plan, type Task } from "../checker/model/plan.ts";
import type { LoadedPlan } from "../store/load.ts";
import { IS_WINDOWS } from "../system/environment.ts";
import type { Exit } from "../system/processes.ts";
import { maskSecrets } from "../system/secrets.ts";
import { runShell } from "../system/shell.ts";
import { withStatusThroughPipes } from "../system/shell-text.ts";
import { TestCount } from "./test-count.ts";
import type { CheckOptions } from "./types.ts";

export interface CheckFailure {
  summary: string;
  output: string;
  /** Whether the task's own checks passed, and one for the whole plan failed. */
  isPlanWide?: boolean;
  /** The place of the check that has failed, among those of its task or its plan. */
  index?: number;
  /** Set where the checks pass as things are, and something else keeps the task from being done. */
  cause?: "tests" | "no-copy" | "unchanged";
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

/** How a check has ended. One whose runner says that no test ran has failed, whatever its exit code. */
export type CheckExit = Exit & { ranNoTest?: boolean };

export function shownCheck(command: string): string {
  return clip(oneLine(maskSecrets(command).trim().replaceAll("\n", " ⏎ ")), 200);
}

export async function runCheck(
  command: string,
  root: string,
  { timeout = DEFAULT_CHECK_TIMEOUT_MS, signal, onProgress, env }: CheckOptions,
): Promise<CheckExit> {
  const began = Date.now();
  const count = new TestCount(command);
  onProgress?.(`$ ${shownCheck(command)}\n`);
  const ended = await runShell({
    command: IS_WINDOWS ? command : withStatusThroughPipes(command),
    cwd: root,
    // A check is about the project, and must not act on the plan or as the worker that runs it.
    env: Object.fromEntries([
      ...Object.entries(env ?? {}),
      ...["PLAN", "WORKER", "REMOTE", "RUN"].map((name) => [`LOOPFILE_${name}`, undefined]),
    ]),
    timeout,
    signal,
    onOutput(lines) {
      count.read(lines);
      onProgress?.(lines);
    },
  });
  signal?.throwIfAborted();
  const { ranNoTest } = count;
  const fault = count.hidesFailure
    ? "has failing tests, which a pipe hides"
    : ranNoTest && "ran no test";
  const exit: Exit =
    fault && ended.ending === "passed" ? { ...ended, ending: "failed", how: fault } : ended;
  const result = exit.ending === "passed" ? "✓ passed" : `✗ ${exit.how}`;
  onProgress?.(`${result} (${formatDuration(Date.now() - began)})\n`);
  return { ...exit, ranNoTest };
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
  const { timeout = DEFAULT_CHECK_TIMEOUT_MS } = options;
  for (const [index, command] of checks.entries()) {
    const exit = known.get(command) ?? (await runCheck(command, root, options));
    known.set(command, exit);
    if (exit.ending === "passed") continue;
    const limit = exit.ending === "timed-out" ? ` after ${formatDuration(timeout)}` : "";
    const summary = `The check \`${shownCheck(command)}\` ${exit.how}${limit}.`;
    return { summary, output: exit.output, index };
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
