import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { formatDuration, timestamp } from "../../checker/base/time.ts";
import type { Task } from "../../checker/model/plan.ts";
import { progressOf } from "../../checker/model/progress.ts";
import { dataOf } from "../../checker/report.ts";
import type { ProviderFault } from "../../hosts/faults.ts";
import { TurnUsage } from "../../hosts/usage.ts";
import { originOf } from "../../store/origin.ts";
import { RemoteRelay } from "../../store/remote-relay.ts";
import type { OpenTurn } from "../../store/step-schema.ts";
import { env, sleepUntil } from "../../system/environment.ts";
import { attempt, isInside, realPath, withFileErrors } from "../../system/files.ts";
import { totalOf } from "../history/read.ts";
import type { Recorder } from "../history/recorder.ts";
import { launcherFolderOf } from "../launcher.ts";
import type { Spending } from "../machine/moves.ts";
import { isOutage } from "../machine/turns.ts";
import type { LoopScope } from "../situation.ts";
import type { Usage } from "../types.ts";
import { callAgent, describeOutage } from "./agent.ts";
import type { AgentCall, AgentExit } from "./agent-call.ts";
import { Budget, SHARE_USED_UP } from "./budget.ts";
import type { Claim } from "./claims.ts";
import type { ResolvedRunOptions } from "./options.ts";
import type { RunningSign } from "./orphans.ts";
import { changedFiles, type TurnView, viewOf } from "./turn-view.ts";

/** `isAlone`: no other worker was busy in the work tree. */
export type Turn = AgentExit &
  Usage & {
    changed: boolean;
    isAlone: boolean;
    number: number;
    files: string[];
  };

/** What a turn is for, as the history says it. */
export interface TurnSubject {
  task: string | undefined;
  title: string;
}

const STOP_POLL_MS = 500;
/** For a job that has waited for the others, which then left it nothing. */
const NOT_WITHIN_BUDGET: AgentExit = {
  ending: "not-started",
  how: "was not started",
  output: "",
  fault: { passes: true, message: SHARE_USED_UP },
};

/** Gives the agent its turns, records them, and keeps count of what they used. */
export class Turns {
  /** How many have begun, which is also the number of the last. */
  begun = 0;
  /** When the last one ended. Only checks and hooks have written files since. */
  lastEnd: number | undefined;
  readonly budget: Budget;
  #scratch: string | undefined;
  readonly #all: Turn[] = [];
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
    this.budget = new Budget(options);
    this.#options = options;
    this.#history = history;
    this.#sign = sign;
    this.#signal = signal;
    this.#agentMark = agentMark;
  }

  /** The turns that count against the cap, the running ones too. */
  get count(): number {
    return this.begun - this.#all.filter(isOutage).length;
  }

  /** What the loop machine needs to know of the limits. */
  get spending(): Spending {
    const turnsOfAllJobs = this.#options.jobs === undefined ? undefined : this.count;
    const { isStopAsked } = this.#sign;
    return { isSpent: this.budget.spent !== undefined, turnsOfAllJobs, isStopAsked };
  }

  /** Why no further turn may start. If the last turn met trouble, that may be why it gave no figure. */
  get whySpent(): string | undefined {
    const { spent } = this.budget;
    const last = this.#all.at(-1);
    const hasMetTrouble = last?.fault && last.fault.message !== SHARE_USED_UP;
    return spent && hasMetTrouble ? `${spent} ${describeOutage(this.#options, last)}` : spent;
  }

  get lastOutage(): Turn | undefined {
    return this.#all.findLast(isOutage);
  }

  get usage(): Usage {
    return totalOf(this.#all);
  }

  /** At the run's end. */
  removeScratch(): void {
    const scratch = this.#scratch;
    if (scratch) attempt(() => rmSync(scratch, { recursive: true }));
  }

  /** Records that the agent could not work, and waits. `loop stop` ends the wait. */
  async backOff(last: Turn, ms: number): Promise<undefined> {
    const until = Date.now() + ms;
    const message = `${describeOutage(this.#options, last)} Trying again in ${formatDuration(ms)}.`;
    this.#history.record({ type: "wait", turn: last.number, until: timestamp(until), message });
    do await sleepUntil(Math.min(until, Date.now() + STOP_POLL_MS), this.#signal);
    while (Date.now() < until && !this.#sign.isStopAsked);
  }

  /** Gives the agent a turn, and waits for its end. */
  async take(scope: LoopScope, subject: TurnSubject, prompt: string, claim?: Claim): Promise<Turn> {
    const before = viewOf(scope, claim);
    const open = this.#open(before, subject, prompt);
    const exit = await this.#call(scope, open.number, prompt, claim);
    const after = viewOf(scope, claim);
    const files = before.tree === after.tree ? [] : changedFiles(before.files(), after.files());
    const turn = this.#close(open, after, exit, files);
    this.#signal.throwIfAborted();
    return turn;
  }

  /** Begins a turn that the caller gives. Another process may take it back. */
  handOver(scope: LoopScope, subject: TurnSubject, prompt: string, claim?: Claim): OpenTurn {
    return this.#open(viewOf(scope, claim), subject, prompt);
  }

  /** Nothing says how the caller's agent ended, so it counts as having run. */
  takeBack(scope: LoopScope, open: OpenTurn, claim?: Claim): Turn {
    const after = viewOf(scope, claim);
    const files = open.tree === after.tree ? [] : after.writtenSince(open.began);
    return this.#close(open, after, { ending: "passed", how: "stopped", output: "" }, files);
  }

  async #call(
    scope: LoopScope,
    number: number,
    prompt: string,
    claim: Claim | undefined,
  ): Promise<AgentExit & Usage> {
    const { project, call } = scope;
    const output = this.#history.outputOf(number);
    const usage = new TurnUsage();
    const needsRelay = call.remote !== undefined && this.#options.starter?.isSandboxed;
    const relay = needsRelay ? new RemoteRelay(project, call.remote as string) : undefined;
    const surroundings = this.#surroundings(scope, claim);
    try {
      const openTasks = claim ? progressOf(claim.loaded.plan.tasks).open : 1;
      const allowance = await this.budget.open(usage, openTasks);
      if (this.budget.spent) return NOT_WITHIN_BUDGET;
      const exit = await callAgent(this.#options, {
        ...surroundings,
        env: { ...surroundings.env, ...relay?.env },
        task: claim ? dataOf(claim.loaded.plan, claim.task) : null,
        prompt,
        usageFile: join(this.#history.folder, `${number}.usage.json`),
        scratch: () => this.#makeScratch(),
        usage,
        allowance,
        signal: this.#signal,
        write: output.write,
        onActivity: (text) => this.#options.onActivity?.(text, number),
        onStart: (pid) => this.#sign.put(pid),
      });
      // A turn that has run is not free, even if the host has shown nothing of it.
      const hasRun = !exit.fault && (exit.ending === "passed" || exit.ending === "timed-out");
      if (hasRun && usage.steps === 0) usage.addUnseenStep();
      return { ...exit, tokens: usage.tokens, cost: usage.cost };
    } finally {
      this.budget.close(usage);
      relay?.close();
      output.close();
    }
  }

  #makeScratch(): string {
    const make = () => realPath(mkdtempSync(join(tmpdir(), "loopfile-agent-")));
    this.#scratch ??= withFileErrors("write", tmpdir(), make);
    return this.#scratch;
  }

  #open({ tree, plan, isAlone }: TurnView, { task, title }: TurnSubject, prompt: string): OpenTurn {
    const number = ++this.begun;
    this.#history.beginTurn(number, task, title, prompt, this.#options.maxIterations);
    return { number, began: Date.now(), tree, plan, isAlone };
  }

  #close(open: OpenTurn, after: TurnView, exit: AgentExit & Usage, files: string[]): Turn {
    const { number } = open;
    const isAlone = open.isAlone && after.isAlone;
    // While other workers are busy, a change to the work tree may be theirs, so it does not count for a failed turn.
    const changed =
      open.plan !== after.plan ||
      (open.tree !== after.tree && (exit.ending === "passed" || isAlone));
    // An agent that finished its task and then met a limit has had its turn.
    const fault = after.isSettled ? undefined : (exit.fault ?? emptyReplyIn(exit, changed));
    const turn = { ...exit, fault, changed, isAlone, number, files };
    this.#all.push(turn);
    this.lastEnd = Date.now();
    this.#history.record({
      type: "turn-end",
      turn: number,
      how: exit.how,
      milliseconds: Math.max(0, after.at - open.began),
      files,
      tokens: exit.tokens,
      cost: exit.cost,
    });
    return turn;
  }

  #surroundings(
    { call, paths, project }: LoopScope,
    claim: Claim | undefined,
  ): Pick<AgentCall, "cwd" | "env" | "writable"> {
    // A queue keeps its plans in the home folder.
    const outside = paths
      .map((path) => dirname(resolve(call.cwd, path)))
      .filter((folder) => originOf(folder));
    return {
      cwd: call.cwd,
      env: {
        LOOPFILE_PLAN: claim?.loaded.file ?? resolve(call.cwd, paths[0] ?? ""),
        LOOPFILE_TASK: claim?.id ?? "",
        LOOPFILE_WORKER: call.holder,
        LOOPFILE_REMOTE: call.remote,
        LOOPFILE_RUN: "1",
        PWD: call.cwd,
        ...((this.#options.commit || this.#options.setAside) && {
          GIT_REFLOG_ACTION: this.#agentMark,
        }),
        PATH: [env("PATH") ?? [], launcherFolderOf(project)].flat().join(delimiter),
      },
      writable: [...new Set([project.root, project.own, project.shared, ...outside])].filter(
        (folder) => !isInside(realPath(call.cwd), realPath(folder)),
      ),
    };
  }
}

/** A reply with nothing in it is the host's trouble, and says nothing of the task. */
function emptyReplyIn({ isEmpty }: AgentExit, changed: boolean): ProviderFault | undefined {
  if (!isEmpty || changed) return undefined;
  return { passes: true, isUnknown: true, message: "Its reply was empty" };
}

/** What the agent did with a task that it failed to finish. */
export function conductOf({ ending, how, changed }: Turn, { state, source }: Task): string {
  if (ending !== "passed") return how;
  if (state === "done") return "marked it done";
  if (source.data().passes === true) return 'set "passes", but left "status" open';
  return changed ? "left it open" : "changed nothing";
}
