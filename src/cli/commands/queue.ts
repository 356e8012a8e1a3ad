import { listOf, shellWord } from "../../checker/base/words.ts";
import type { QueueReport } from "../../checker/formats/queue/report.ts";
import { viewOf } from "../../checker/formats/queue/state.ts";
import { withCaller } from "../../loop/caller.ts";
import {
  addToQueue,
  beginIteration,
  endIteration,
  reportOn,
  resetQueue,
  sendEvent,
} from "../../queue/commands.ts";
import { QueueFile } from "../../queue/file.ts";
import { EVENTS } from "../../queue/machine.ts";
import type { Command } from "../command.ts";
import type { Flags } from "../syntax.ts";
import { respond, stderr } from "../terminal.ts";

const STATE: Flags = {
  state: {
    kind: "text",
    placeholder: "FILE",
    help: "The state file (~/.claude/loop-recipes/workhorse-state.md)",
  },
};
const TOKEN: Flags = {
  token: {
    kind: "text",
    placeholder: "TOKEN",
    help: 'What "queue begin" gave; needed while its lock lives',
  },
};

/** Whoever shows a token is an iteration, and does the work itself. */
function runAdvice({ verdict, path }: QueueReport, token: string | undefined): string[] {
  return verdict === "ready" && !token
    ? ["Or have an agent go on from here:", `  loopfile run ${shellWord(path)} --agent NAME`]
    : [];
}

export const QUEUE: Record<string, Command> = {
  "queue add": {
    summary: "Add a task",
    operands: [{ name: "TEXT", repeats: true }],
    flags: STATE,
    example: 'loopfile queue add "Fix the login bug" --state workhorse-state.md',
    run(args) {
      const result = addToQueue(args.text("state"), args.operands.join(" "), args.call);
      const where =
        result.position === 0 ? "active, in PLANNING" : `queued at position ${result.position}`;
      return respond(args, result, `${result.id} is ${where}.`);
    },
  },
  "queue begin": {
    summary: "Take the lock for one iteration, and say what to do",
    details: "Exits 4 while another iteration holds it.",
    flags: {
      interval: {
        kind: "duration",
        help: "The loop's interval; the lock lasts twice that (else 10m)",
      },
      ...STATE,
    },
    example: "loopfile queue begin --interval 10m --json",
    run(args) {
      const result = beginIteration(args.text("state"), args.number("interval"), args.call);
      if (result.tookOver)
        stderr.line(["yellow", "warning"], " [expired-lock] An expired lock was taken over.");
      const facts = [
        `iteration: ${result.iteration}`,
        `token: ${result.token}`,
        `action: ${result.action ?? "none"}`,
      ];
      return respond(args, result, ...facts, ...result.advice);
    },
  },
  "queue event": {
    summary: "Move the active task on",
    operands: [{ name: "NAME" }, { name: "ID", optional: true }],
    details: `NAME is ${listOf(EVENTS, "or")}. Exits 1 for one that is not legal now.`,
    flags: {
      manifest: {
        kind: "text",
        placeholder: "FILE",
        help: "With planned: the plan to keep a copy of",
      },
      feedback: { kind: "text", help: "What to change, or what failed" },
      ...TOKEN,
      ...STATE,
    },
    example: "loopfile queue event planned --manifest plan.md",
    run(args) {
      const options = {
        ...args.texts("token", "manifest", "feedback"),
        deliverable: args.operands[1],
      };
      const result = sendEvent(args.text("state"), args.operand(0), options, withCaller(args.call));
      return respond(
        args,
        result,
        `phase: ${result.active?.phase ?? "none"}`,
        ...result.advice,
        ...runAdvice(result, options.token),
      );
    },
  },
  "queue end": {
    summary: "End the iteration, and clear its lock",
    flags: { ...TOKEN, ...STATE },
    example: 'loopfile queue end --token "$token"',
    run(args) {
      const result = endIteration(args.text("state"), args.text("token"), args.call);
      const advice = result.verdict === "blocked" ? result.advice : [];
      return respond(args, result, `Iteration ${result.iteration} has ended.`, ...advice);
    },
  },
  "queue status": {
    summary: "Show the active task, the queue and the last completed",
    flags: STATE,
    example: "loopfile queue status",
    run(args) {
      const { call } = args;
      const queue = new QueueFile(args.text("state"), call);
      const { state } = queue.read();
      const result = reportOn(queue, state, call.now());
      return respond(args, result, ...viewOf(state), "", ...result.advice);
    },
  },
  "queue reset": {
    summary: "Start afresh, keeping a copy of the old file",
    flags: STATE,
    example: "loopfile queue reset",
    run(args) {
      const result = resetQueue(args.text("state"), args.call);
      const kept = result.copy ? ` The old file is kept as ${result.copy}.` : "";
      return respond(args, result, `The queue is empty.${kept}`);
    },
  },
};
