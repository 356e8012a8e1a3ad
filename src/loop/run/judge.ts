import {
  type CheckFailure,
  couldNotStart,
  DEFAULT_CHECK_TIMEOUT_MS,
} from "../../actions/checks.ts";
import type { CheckOptions } from "../../actions/types.ts";
import { dataOf } from "../../checker/report.ts";
import { escapeInvisible } from "../../checker/syntax/data.ts";
import { RunStop } from "../../snapshot/branch.ts";
import { runShell } from "../../system/shell.ts";
import type { Claim } from "./claims.ts";
import { diffOf } from "./task-notes.ts";

/**
 * Runs `--judge` on a task whose checks have passed, and gives its failure. That goes into the next
 * prompt, so it must not quote the command, which may name tests that are held back.
 */
export async function askJudge(
  command: string,
  claim: Claim,
  { timeout = DEFAULT_CHECK_TIMEOUT_MS, signal, onProgress }: CheckOptions,
): Promise<CheckFailure | undefined> {
  const { loaded, id, task } = claim;
  const question = { version: 1, task: dataOf(loaded.plan, task), diff: diffOf(claim) };
  const exit = await runShell({
    command,
    cwd: loaded.project.root,
    // The judge may be an agent, and the stop hook has to let that one stop.
    env: { LOOPFILE_TASK: id, LOOPFILE_RUN: "1", LOOPFILE_WORKER: undefined },
    input: `${escapeInvisible(JSON.stringify(question))}\n`,
    timeout,
    signal,
    onOutput: onProgress,
  });
  signal?.throwIfAborted();
  if (exit.ending === "passed") return undefined;
  // No task is to blame for that, and no agent could mend it.
  if (couldNotStart(exit))
    throw new RunStop(
      `The --judge command ${exit.how}, so it cannot run. ${exit.output}`.trim(),
      "agent-failed",
    );
  return { summary: `Its checks pass, but the judge ${exit.how}.`, output: exit.output };
}
