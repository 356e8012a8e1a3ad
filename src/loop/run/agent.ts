import { resolve } from "node:path";
import { ask } from "../../actions/ask.ts";
import type { Task } from "../../model/plan.ts";
import { clip, oneLine } from "../../model/words.ts";
import type { LoadedPlan } from "../../project/load.ts";
import { readRecord } from "../../project/records.ts";
import { type Exit, runProcess } from "../../system/processes.ts";
import { treeFingerprint } from "../fingerprint.ts";
import type { LoopScope } from "../situation.ts";

export interface AgentOptions {
  command: readonly string[];
  /** For each turn, in milliseconds. */
  timeout: number | undefined;
  signal: AbortSignal;
  onOutput(text: string): void;
}

export type Turn = Exit & { changed: boolean };

/** A task that a run has claimed, in its plan as that was at the time. */
export interface Claim {
  loaded: LoadedPlan;
  id: string;
}

/** Starts the user's agent command as a fresh process. Gives how it ended, and whether it changed anything. */
export async function takeTurn(scope: LoopScope, options: AgentOptions, prompt: string, claim?: Claim): Promise<Turn> {
  const { call, paths } = scope;
  const { command, timeout, signal, onOutput } = options;
  const takesArgument = command.slice(1).some((word) => word.includes("{prompt}"));
  const before = snapshot(scope, claim);
  const exit = await runProcess({
    command: command.map((word, nth) =>
      nth > 0 ? word.replaceAll("{prompt}", () => prompt.replaceAll("\0", "")) : word,
    ),
    input: takesArgument ? undefined : prompt,
    cwd: call.cwd,
    env: {
      LOOPFILE_PLAN: claim?.loaded.file ?? resolve(call.cwd, paths[0] ?? ""),
      LOOPFILE_TASK: claim?.id ?? "",
      LOOPFILE_WORKER: call.holder,
      LOOPFILE_REMOTE: call.remote,
      LOOPFILE_RUN: "1",
    },
    timeout,
    signal,
    onOutput,
  });
  signal.throwIfAborted();
  const after = snapshot(scope, claim);
  // While other workers are busy, a change to the work tree may be theirs, so it does not count for a failed turn.
  const isOwnTree = exit.ending === "passed" || (before.isAlone && after.isAlone);
  return { ...exit, changed: before.plan !== after.plan || (before.tree !== after.tree && isOwnTree) };
}

/** Of the plan, only its validity and the turn's own task count, since other workers change the rest. */
function snapshot({ project, paths, call }: LoopScope, claim: Claim | undefined) {
  const answer = ask(paths, { ...call, remote: undefined, verified: false });
  const { loaded, decision } = answer;
  const own = loaded.find(({ key }) => key === claim?.loaded.key);
  const { tasks = [] } = own?.plan ?? {};
  const task = tasks.find(({ id }) => id === claim?.id);
  // An agent that got as far as a failing `finish` did run.
  const failure = own && task && readRecord("failures", own, task.id);
  const plan = JSON.stringify([failure?.at, task?.state, task?.checks, tasks.length, decision.verdict === "invalid"]);
  const isAlone = decision.planDecisions.every(
    ({ plan, holds }) => ![...holds.keys()].some((index) => plan.tasks[index]?.state === "in_progress"),
  );
  return { tree: treeFingerprint(project, answer), plan, isAlone };
}

export function describeOutage({ command }: AgentOptions, { ending, how, output }: Turn): string {
  const lastLine = clip(oneLine(output.split("\n").at(-1) ?? ""), 300);
  return `The agent (${command[0]}) ${how}${ending === "failed" ? " and changed nothing" : ""}${lastLine ? `: ${lastLine}` : "."}`;
}

/** What the agent did with a task that it failed to finish. */
export function conductOf({ ending, how, changed }: Turn, { state, source }: Task): string {
  if (ending !== "passed") return how;
  if (state === "done") return "marked it done";
  if (source.data().passes === true) return 'set "passes", but left "status" open';
  return changed ? "left it open" : "changed nothing";
}
