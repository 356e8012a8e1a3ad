import { delimiter, dirname, join, resolve } from "node:path";
import { ask } from "../../actions/ask.ts";
import { formatDuration, timestamp } from "../../checker/base/time.ts";
import { plural } from "../../checker/base/words.ts";
import type { Task } from "../../checker/model/plan.ts";
import { isClosed } from "../../checker/model/state.ts";
import { originOf } from "../../store/origin.ts";
import { readRecord } from "../../store/records.ts";
import { env, sleepUntil } from "../../system/environment.ts";
import { isInside, realPath } from "../../system/files.ts";
import { treeFingerprint } from "../fingerprint.ts";
import { totalOf } from "../history/read.ts";
import type { Recorder } from "../history/recorder.ts";
import { launcherFolderOf } from "../launcher.ts";
import type { Spending } from "../machine/moves.ts";
import { isOutage } from "../machine/turns.ts";
import type { LoopScope } from "../situation.ts";
import type { Usage } from "../types.ts";
import { type AgentExit, callAgent, describeOutage } from "./agent.ts";
import type { Claim } from "./claims.ts";
import type { ResolvedRunOptions } from "./options.ts";
import type { RunningSign } from "./orphans.ts";

/** `isAlone`: no other worker was busy in the work tree. */
export type Turn = AgentExit & { changed: boolean; isAlone: boolean; number: number };

/** Gives the agent its turns, records them, and keeps count of what they used. */
export class Turns {
  readonly #all: Turn[] = [];
  #begun = 0;
  readonly #options: ResolvedRunOptions;
  readonly #history: Recorder;
  readonly #sign: RunningSign;
  readonly #signal: AbortSignal;
  readonly #agentMark: string;

  constructor(
    options: ResolvedRunOptions,
    history: Recorder,
    sign: RunningSign,
    signal: AbortSignal,
    agentMark: string,
  ) {
    this.#options = options;
    this.#history = history;
    this.#sign = sign;
    this.#signal = signal;
    this.#agentMark = agentMark;
  }

  /** The turns that count against the cap, the running ones too. */
  get count(): number {
    return this.#begun - this.#all.filter(isOutage).length;
  }

  /** What the loop machine needs to know of the limits. */
  get spending(): Spending {
    const turnsOfAllJobs = this.#options.jobs === undefined ? undefined : this.count;
    return { isSpent: this.spent !== undefined, turnsOfAllJobs };
  }

  get lastOutage(): Turn | undefined {
    return this.#all.findLast(isOutage);
  }

  get usage(): Usage {
    return totalOf(this.#all);
  }

  /** Which budget is used up, in words. */
  get spent(): string | undefined {
    const { maxCost = Number.POSITIVE_INFINITY, maxTokens = Number.POSITIVE_INFINITY } =
      this.#options;
    const { cost = 0, tokens: { input = 0, output = 0 } = {} } = this.usage;
    if (cost >= maxCost) return `The run has cost $${cost}, and --max-cost is $${maxCost}.`;
    return input + output >= maxTokens
      ? `The run has used ${input + output} tokens, and --max-tokens is ${maxTokens}.`
      : undefined;
  }

  /** A warning, if a budget has missed some turns. */
  get uncounted(): string | undefined {
    const { maxCost, maxTokens } = this.#options;
    const missed = this.#all.filter(
      ({ fault, cost, tokens }) =>
        !fault &&
        ((maxCost !== undefined && cost === undefined) || (maxTokens !== undefined && !tokens)),
    );
    return missed.length > 0
      ? `The host did not say what ${plural(missed.length, "turn")} used, so the budget leaves that out.`
      : undefined;
  }

  /** Records that the agent could not work, and waits. */
  backOff(last: Turn, ms: number): Promise<undefined> {
    const message = `${describeOutage(this.#options, last)} Trying again in ${formatDuration(ms)}.`;
    this.#history.record({
      type: "wait",
      turn: last.number,
      until: timestamp(Date.now() + ms),
      message,
    });
    return sleepUntil(Date.now() + ms, this.#signal);
  }

  async take(
    scope: LoopScope,
    subject: { task: string | undefined; title: string },
    prompt: string,
    claim?: Claim,
  ): Promise<Turn> {
    const { call, paths, project } = scope;
    const number = ++this.#begun;
    const before = snapshot(scope, claim);
    this.#history.beginTurn(number, subject.task, subject.title, prompt);
    const output = this.#history.outputOf(number);
    const began = Date.now();
    // A queue keeps its plans in the home folder.
    const outside = paths
      .map((path) => dirname(resolve(call.cwd, path)))
      .filter((folder) => originOf(folder));
    const exit = await callAgent(this.#options, {
      prompt,
      cwd: call.cwd,
      env: {
        LOOPFILE_PLAN: claim?.loaded.file ?? resolve(call.cwd, paths[0] ?? ""),
        LOOPFILE_TASK: claim?.id ?? "",
        LOOPFILE_WORKER: call.holder,
        LOOPFILE_REMOTE: call.remote,
        LOOPFILE_RUN: "1",
        ...(this.#options.setAside && { GIT_REFLOG_ACTION: this.#agentMark }),
        PATH: [env("PATH") ?? [], launcherFolderOf(project)].flat().join(delimiter),
      },
      writable: [...new Set([project.root, project.own, project.shared, ...outside])].filter(
        (folder) => !isInside(realPath(call.cwd), realPath(folder)),
      ),
      usageFile: join(this.#history.folder, `${number}.usage.json`),
      signal: this.#signal,
      write: output.write,
      onActivity: (text) => this.#options.onActivity?.(text, number),
      onStart: (pid) => this.#sign.put(pid),
    });
    output.close();
    const milliseconds = Date.now() - began;
    const after = snapshot(scope, claim);
    const isAlone = before.isAlone && after.isAlone;
    // While other workers are busy, a change to the work tree may be theirs, so it does not count for a failed turn.
    const changed =
      before.plan !== after.plan ||
      (before.tree !== after.tree && (exit.ending === "passed" || isAlone));
    // An agent that finished its task and then met a limit has had its turn.
    const turn = {
      ...exit,
      fault: after.isSettled ? undefined : exit.fault,
      changed,
      isAlone,
      number,
    };
    this.#all.push(turn);
    const files = before.tree === after.tree ? [] : changedFiles(before.files(), after.files());
    this.#history.record({
      type: "turn-end",
      turn: number,
      how: exit.how,
      milliseconds,
      files,
      tokens: exit.tokens,
      cost: exit.cost,
    });
    this.#signal.throwIfAborted();
    return turn;
  }
}

function changedFiles(
  before: ReadonlyMap<string, string>,
  after: ReadonlyMap<string, string>,
): string[] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => before.get(path) !== after.get(path))
    .sort();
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
  const plan = JSON.stringify([
    failure?.at,
    task?.state,
    task?.checks,
    tasks.length,
    decision.verdict === "invalid",
  ]);
  const isAlone = decision.planDecisions.every(
    ({ plan, holds }) =>
      ![...holds.keys()].some((index) => plan.tasks[index]?.state === "in_progress"),
  );
  const isSettled = task !== undefined && (isClosed(task.state) || task.state === "blocked");
  const files = () => answer.workTreeOf(project).view(loaded).ids;
  return { tree: treeFingerprint(project, answer), files, plan, isAlone, isSettled };
}

/** What the agent did with a task that it failed to finish. */
export function conductOf({ ending, how, changed }: Turn, { state, source }: Task): string {
  if (ending !== "passed") return how;
  if (state === "done") return "marked it done";
  if (source.data().passes === true) return 'set "passes", but left "status" open';
  return changed ? "left it open" : "changed nothing";
}
