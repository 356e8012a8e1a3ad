import { setTimeout as sleep } from "node:timers/promises";
import type { Diagnostic } from "../model/diagnostic.ts";
import { LoopfileError, usage } from "../model/errors.ts";
import { explain } from "../model/explain.ts";
import type { Difference } from "../model/guard.ts";
import type { Verdict } from "../model/plan.ts";
import { formatDuration } from "../model/time.ts";
import { listOf } from "../model/words.ts";
import { type Call, RUN_PREFIX } from "../store/call.ts";
import { randomName } from "../store/environment.ts";
import { realPath } from "../store/files.ts";
import { withAdvice } from "../store/guard.ts";
import { logFileOf } from "../store/log.ts";
import { loadValid, scopeOf } from "../store/select.ts";
import { transact } from "../store/transaction.ts";
import { Agent, type AgentOptions } from "./agent.ts";
import { isArmed } from "./armed.ts";
import { beginGoals, dropGoals, keepGoals, provingCall, startingGoals } from "./baseline.ts";
import { Committer } from "./commit.ts";
import { type Ending, MOST_IDLE_TURNS, rule } from "./policy.ts";
import {
  type Assessed,
  assess,
  faultLines,
  isSettled,
  mailPrompt,
  mendPrompt,
  pathsToWatch,
  type Subject,
} from "./situation.ts";
import { Turns } from "./turns.ts";

export interface RunOptions extends AgentOptions {
  maxIterations: number;
  nonStop: boolean;
  commit: boolean;
  accept: readonly string[];
  /** In milliseconds: a lease's life, each check's time-out, and the longest wait for other workers. */
  lease: number;
  checkTimeout: number | undefined;
  maxWait: number;
}

/** What `run --json` prints. */
export interface RunSummary {
  version: 1;
  ending: Ending | "waiting" | "agent-failed" | "interrupted";
  /** The plan's, as it is now. */
  verdict: Verdict;
  worker: string;
  iterations: number;
  finished: { id: string; title: string }[];
  /** What stopped the run, and what is stuck. */
  reasons: string[];
  diagnostics: Diagnostic[];
  milliseconds: number;
}

const POLL_MS = 500;

/** Starts a fresh agent for each task, until the files say to stop. */
export async function runLoop(given: readonly string[], caller: Call, options: RunOptions): Promise<RunSummary> {
  const began = Date.now();
  const worker = caller.worker ?? `${RUN_PREFIX}${process.pid}-${randomName().slice(0, 4)}`;
  const named = { ...caller, worker, holder: worker };
  const { targets, project } = scopeOf(given, named);
  if (options.commit && !project.git) throw usage("--commit needs a git repository, and this project is none.");
  const { goals, loaded } = transact(project, named, ({ writes }) => {
    const loaded = loadValid(targets, named);
    const goals = startingGoals(loaded, options.accept);
    beginGoals(writes, loaded, goals);
    return { goals, loaded };
  });
  const subject: Subject = { paths: pathsToWatch(given, loaded), project, goals, call: provingCall(named, goals) };
  const agent = new Agent(subject, options);
  const committer =
    options.commit && project.git
      ? new Committer(
          project,
          project.git.top,
          loaded.map(({ real }) => real),
          [project.own, ...loaded.map(logFileOf)].map(realPath),
        )
      : undefined;
  const turns = new Turns(subject, agent, options, committer);

  let ending: RunSummary["ending"];
  let last: Assessed;
  try {
    ending = await drive(subject, agent, turns, options);
  } catch (error) {
    if (!options.signal.aborted) throw error;
    ending = "interrupted";
  } finally {
    turns.release();
    last = assess(subject);
    // An armed stop hook is held to the same baselines.
    const isOver = isSettled(last, subject.call) && !isArmed(project);
    transact(project, { ...named, remote: undefined }, ({ writes }) =>
      (isOver ? dropGoals : keepGoals)(writes, project, goals),
    );
  }

  const advised = [...last.faults, ...last.cancelled].map((found) =>
    "change" in found ? withAdvice(found as Difference) : found,
  );
  const verdict = last.verdict === "done" && last.cancelled.length > 0 ? "blocked" : last.verdict;
  return {
    version: 1,
    ending,
    verdict: last.faults.length > 0 ? "invalid" : verdict,
    worker,
    iterations: agent.turns,
    finished: turns.finished,
    reasons: [
      ...(ending === "agent-failed" ? [agent.lastOutage] : []),
      ...faultLines(advised),
      ...(committer?.failures ?? []),
      ...(last.mail.length > 0 ? [`Mail that asks for action is not acknowledged: ${listOf(last.mail)}`] : []),
      ...explain(last.answer.decision.judgements),
    ],
    diagnostics: advised,
    milliseconds: Date.now() - began,
  };
}

async function drive(subject: Subject, agent: Agent, turns: Turns, options: RunOptions): Promise<RunSummary["ending"]> {
  const { signal, say } = options;
  // Turns in a row on the plan itself or on mail. Turns on a task have tries of their own.
  let idleTurns = 0;
  let waitingSince: number | undefined;
  for (;;) {
    signal.throwIfAborted();
    if (agent.isDown) return "agent-failed";
    const situation = assess(subject);
    const isSound = situation.faults.length === 0;
    try {
      if (isSound && (await turns.settle(situation.answer))) continue;
      if (isSound && !options.nonStop && (turns.hasBlocked || situation.cancelled.length > 0)) return "blocked";
      if (isSound && situation.verdict === "ready") idleTurns = 0;
      const ruling = rule(situation, { iteration: agent.turns, maxIterations: options.maxIterations, idleTurns });
      if (ruling.next === "stop") return ruling.ending;
      if (ruling.next !== "wait") waitingSince = undefined;
      if (ruling.next === "work") {
        await turns.work();
      } else if (ruling.next === "wait") {
        if (waitingSince === undefined)
          say(
            `Waiting, for at most ${formatDuration(options.maxWait)}: ${explain(situation.answer.decision.judgements)[0]}`,
          );
        waitingSince ??= Date.now();
        if (Date.now() - waitingSince >= options.maxWait) return "waiting";
        await sleep(subject.call.remote ? 10 * POLL_MS : POLL_MS, undefined, { signal });
      } else {
        const isMend = ruling.next === "mend";
        await agent.turn(
          isMend ? "Mend the plan" : "Read mail",
          isMend ? mendPrompt(situation.faults) : mailPrompt(situation.mail, subject.call),
        );
        // A plan gets one try and one more, as a task does.
        idleTurns += isMend ? MOST_IDLE_TURNS / 2 : 1;
      }
    } catch (error) {
      // Another worker or the agent changed the files meanwhile; the next look at them decides.
      if (!(error instanceof LoopfileError) || (error.kind === "invalid" && assess(subject).faults.length === 0))
        throw error;
      if (turns.noteSetback(error)) throw error;
      await sleep(POLL_MS, undefined, { signal });
    }
  }
}
