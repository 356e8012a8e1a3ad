import { formatDuration } from "../model/time.ts";
import { clip, oneLine } from "../model/words.ts";
import { type Exit, runProcess } from "./process-tree.ts";
import { maskSecrets } from "./secrets.ts";

export interface CheckOptions {
  /** For each check, in milliseconds. */
  timeout?: number | undefined;
  signal?: AbortSignal | undefined;
  /** Takes each command as it starts, its output, and how it ended. */
  onProgress?: ((text: string) => void) | undefined;
}

export interface CheckFailure {
  summary: string;
  output: string;
}

export const DEFAULT_CHECK_TIMEOUT_MS = 10 * 60_000;

/** Runs commands from the project root, up to the first that fails. Those in `known` are not run again. */
export async function runChecks(
  checks: readonly string[],
  root: string,
  options: CheckOptions,
  known = new Map<string, Exit>(),
): Promise<CheckFailure | undefined> {
  const { timeout = DEFAULT_CHECK_TIMEOUT_MS, signal, onProgress } = options;
  for (const command of checks) {
    const shown = clip(oneLine(maskSecrets(command)), 200);
    let exit = known.get(command);
    if (!exit) {
      const began = Date.now();
      onProgress?.(`$ ${shown}\n`);
      // A check is about the project, and must not act on the plan or as the worker that runs it.
      const env = {
        LOOPFILE_PLAN: undefined,
        LOOPFILE_WORKER: undefined,
        LOOPFILE_REMOTE: undefined,
        LOOPFILE_RUN: undefined,
      };
      exit = await runProcess({ command, cwd: root, env, timeout, signal, onOutput: onProgress });
      signal?.throwIfAborted();
      onProgress?.(
        `${exit.ending === "passed" ? "✓ passed" : `✗ ${exit.how}`} (${formatDuration(Date.now() - began)})\n`,
      );
      known.set(command, exit);
    }
    if (exit.ending === "passed") continue;
    const limit = exit.ending === "timed-out" ? ` after ${formatDuration(timeout)}` : "";
    return { summary: `The check \`${shown}\` ${exit.how}${limit}.`, output: exit.output };
  }
  return undefined;
}
