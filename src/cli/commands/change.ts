import { changeTask } from "../../actions/change.ts";
import { CheckFailedError } from "../../actions/checks.ts";
import { finishTask } from "../../actions/finish.ts";
import type { Change } from "../../actions/types.ts";
import { LoopfileError } from "../../checker/base/errors.ts";
import type { Arguments } from "../arguments.ts";
import type { Command } from "../command.ts";
import { ID, PATH, PLAN_FLAGS, TIMEOUT_FLAG } from "../shared-syntax.ts";
import { respond } from "../terminal.ts";

function show(args: Arguments, change: Change): 0 {
  const { id, state, changed, closedPlan, leaseExpires, path } = change;
  const lease = leaseExpires ? `, and is yours until ${leaseExpires}` : "";
  const closing = closedPlan ? ` ${path} is closed.` : "";
  return respond(
    args,
    change,
    `${id} is ${state.replace("_", " ")}${changed ? "" : " already"}${lease}.${closing}`,
  );
}

type SimpleVerb = Parameters<typeof changeTask>[0];

function stateCommand(
  verb: SimpleVerb,
  summary: string,
  flags: Command["flags"],
  example = "",
): Command {
  return {
    summary,
    operands: [ID, PATH],
    flags: { ...flags, ...PLAN_FLAGS },
    example: `loopfile ${verb} T-02${example}`,
    run(args) {
      const options = {
        reason: args.text("reason"),
        lease: args.number("lease"),
        force: args.has("force"),
      };
      return show(args, changeTask(verb, args.operand(0), args.operands[1], args.call, options));
    },
  };
}

export const CHANGE: Record<string, Command> = {
  start: stateCommand(
    "start",
    "Mark a task as in progress, and take or renew its lease",
    { lease: { kind: "duration", help: "Hold the task for this long (30m)" } },
    " --worker anvil",
  ),
  finish: {
    summary: "Run a task's checks, and mark it done if they pass",
    operands: [ID, PATH],
    details: "It also takes a workplan's id, to close the plan.",
    flags: {
      note: { kind: "text", help: "A lesson for the log, which later prompts carry" },
      ...TIMEOUT_FLAG,
      ...PLAN_FLAGS,
    },
    example: "loopfile finish T-02 plan.md",
    async run(args) {
      try {
        return show(
          args,
          await finishTask(args.operand(0), args.operands[1], args.call, {
            ...args.checking,
            note: args.text("note"),
          }),
        );
      } catch (error) {
        if (!(error instanceof CheckFailedError) || args.has("json")) throw error;
        // The output has just been shown.
        throw new LoopfileError(error.kind, error.code, error.headline);
      }
    },
  },
  block: stateCommand(
    "block",
    "Mark a task as needing a person",
    { reason: { kind: "text", help: "What is in the way" } },
    ' --reason "The API key is missing"',
  ),
  cancel: stateCommand(
    "cancel",
    "Close a task without doing it",
    { reason: { kind: "text", help: "Why it will not be done" } },
    ' --reason "Replaced by T-07"',
  ),
  reopen: stateCommand(
    "reopen",
    "Make a task todo again",
    { reason: { kind: "text", help: "What to change; its next prompt says so" } },
    ' --reason "It still accepts a blank password"',
  ),
  release: stateCommand("release", "Give a task back unfinished", {
    force: { kind: "switch", help: "Also when another worker holds it" },
  }),
};
