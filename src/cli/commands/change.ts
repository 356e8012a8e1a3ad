import { changeTask } from "../../actions/change.ts";
import { CheckFailedError } from "../../actions/checks.ts";
import { finishTask } from "../../actions/finish.ts";
import type { Change } from "../../actions/types.ts";
import { LoopfileError } from "../../checker/base/errors.ts";
import { withCaller } from "../../loop/caller.ts";
import type { Arguments } from "../arguments.ts";
import type { Command } from "../command.ts";
import { ID, PATH, PLAN_FLAGS, TIMEOUT_FLAG } from "../shared-syntax.ts";
import { respond } from "../terminal.ts";

function show(args: Arguments, change: Change): 0 {
  const { id, state, changed, closedPlan, leaseExpires, path, awaits } = change;
  let text = `${id} is ${state.replace("_", " ")}`;
  if (!changed) text += " already";
  if (leaseExpires) text += `, and is yours until ${leaseExpires}`;
  if (awaits) return respond(args, change, `${text}, and awaits a person. ${awaits}`);
  return respond(args, change, closedPlan ? `${text}. ${path} is closed.` : `${text}.`);
}

/** A command that only changes a task's state. */
function stateCommand(
  verb: Parameters<typeof changeTask>[0],
  { summary, flags, example }: Pick<Command, "summary" | "flags" | "example">,
): Command {
  return {
    summary,
    operands: [ID, PATH],
    flags: { ...flags, ...PLAN_FLAGS },
    example,
    run(args) {
      const options = {
        reason: args.text("reason"),
        lease: args.number("lease"),
        force: args.has("force"),
      };
      const call = withCaller(args.call);
      return show(args, changeTask(verb, args.operand(0), args.operands[1], call, options));
    },
  };
}

async function finish(args: Arguments): Promise<number> {
  const { call } = args;
  const options = { ...args.checking, ...args.texts("note", "reason") };
  try {
    return show(args, await finishTask(args.operand(0), args.operands[1], call, options));
  } catch (error) {
    if (!(error instanceof CheckFailedError) || args.has("json") || error.failure.cause)
      throw error;
    // The check's output has just been shown, so the message need not repeat it.
    throw new LoopfileError(error.kind, error.code, error.headline);
  }
}

export const CHANGE: Record<string, Command> = {
  start: stateCommand("start", {
    summary: "Mark a task as in progress, and take or renew its lease",
    flags: { lease: { kind: "duration", help: "Hold the task for this long (30m)" } },
    example: "loopfile start T-02 --worker anvil",
  }),
  finish: {
    summary: "Run a task's checks, and mark it done if they pass",
    operands: [ID, PATH],
    details:
      "If tests have changed, the checks also have to pass with them as they were. It also takes a workplan's id, to close the plan.",
    flags: {
      note: { kind: "text", help: "A lesson for the log, which later prompts carry" },
      reason: { kind: "text", help: "Why existing tests had to change, or why nothing had to" },
      ...TIMEOUT_FLAG,
      ...PLAN_FLAGS,
    },
    example: "loopfile finish T-02 plan.md",
    run: finish,
  },
  block: stateCommand("block", {
    summary: "Mark a task as needing a person",
    flags: { reason: { kind: "text", help: "What is in the way" } },
    example: 'loopfile block T-02 --reason "The API key is missing"',
  }),
  cancel: stateCommand("cancel", {
    summary: "Close a task without doing it",
    flags: { reason: { kind: "text", help: "Why it will not be done" } },
    example: 'loopfile cancel T-02 --reason "Replaced by T-07"',
  }),
  reopen: stateCommand("reopen", {
    summary: "Make a task todo again",
    flags: { reason: { kind: "text", help: "What to change; its next prompt says so" } },
    example: 'loopfile reopen T-02 --reason "It still accepts a blank password"',
  }),
  release: stateCommand("release", {
    summary: "Give a task back unfinished",
    flags: {
      force: { kind: "switch", help: "Also when another worker holds it" },
    },
    example: "loopfile release T-02",
  }),
};
