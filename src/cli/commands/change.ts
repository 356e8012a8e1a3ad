import { addTask } from "../../actions/add.ts";
import { changeTask } from "../../actions/change.ts";
import { CheckFailedError } from "../../actions/checks.ts";
import { finishTask } from "../../actions/finish.ts";
import { initPlan } from "../../actions/init.ts";
import type { Change, Creation } from "../../api/types.ts";
import { FORMATS, formatNamed } from "../../formats/registry.ts";
import { LoopfileError } from "../../model/errors.ts";
import { listOf, shellWord } from "../../model/words.ts";
import { type Arguments, type Command, PLAN_FLAGS, TIMEOUT_FLAG } from "../command.ts";
import { respond } from "../terminal.ts";

function show(args: Arguments, change: Change): 0 {
  const { id, state, changed, closedPlan, leaseExpires, path } = change;
  const lease = leaseExpires ? `, and is yours until ${leaseExpires}` : "";
  const closing = closedPlan ? ` ${path} is closed.` : "";
  return respond(args, change, `${id} is ${state.replace("_", " ")}${changed ? "" : " already"}${lease}.${closing}`);
}

function proposal({ format, protect = [] }: Creation): string[] {
  if (protect.length === 0) return [];
  if (formatNamed(format)?.starter?.holdsProtect)
    return [`It protects ${listOf(protect)}, so a loop may add tests but not change these. Edit "protect" to suit.`];
  return [
    "To keep a loop from changing the tests, put this in .loopfile/settings.json:",
    `  ${JSON.stringify({ protect })}`,
  ];
}

type SimpleVerb = Parameters<typeof changeTask>[0];

function stateCommand(verb: SimpleVerb, summary: string, flags: Command["flags"], example = ""): Command {
  return {
    summary,
    operands: "ID [path]",
    flags: { ...flags, ...PLAN_FLAGS },
    example: `loopfile ${verb} T-02${example}`,
    run(args) {
      const options = { reason: args.text("reason"), lease: args.duration("lease"), force: args.has("force") };
      return show(args, changeTask(verb, args.operand(0), args.operands[1], args.call, options));
    },
  };
}

export const CHANGE: Record<string, Command> = {
  init: {
    summary: "Write a starter plan",
    operands: "[path]",
    details: "The path or --format chooses the format; by default it is a workplan, plan.md.",
    flags: {
      "title TEXT": "The plan's title",
      "format NAME": listOf(
        FORMATS.flatMap(({ name, starter }) => (starter ? name : [])),
        "or",
      ),
    },
    example: "loopfile init --format task-loop",
    run(args) {
      const result = initPlan(args.operands[0], args.call, args.text("title"));
      const path = shellWord(result.path);
      const example = `  loopfile add "What to do" ${path} --check "npm test"`;
      return respond(
        args,
        result,
        `Wrote ${path}. Rewrite its first task, and add more:`,
        example,
        ...proposal(result),
      );
    },
  },
  add: {
    summary: "Add a task, and print its id",
    operands: "TITLE [path]",
    flags: {
      "id ID": "Its id, instead of the next free one",
      "description TEXT": "What to do",
      "check COMMAND…": "A shell command that must pass",
      "depends-on ID…": "A task that must be done first",
      "priority LEVEL": "critical, high, medium, low or a number",
      "path PATH…": "A file or folder that it edits",
      "assignee NAME": "The only worker that is offered it",
      ...PLAN_FLAGS,
    },
    example: 'loopfile add "Reject an empty password" --check "npm test"',
    run(args) {
      const lists = { checks: args.all("check"), dependsOn: args.all("depends-on"), paths: args.all("path") };
      const task = { title: args.operand(0), ...args.texts("id", "description", "priority", "assignee"), ...lists };
      const change = addTask(task, args.operands[1], args.call);
      return respond(args, change, change.id);
    },
  },
  start: stateCommand(
    "start",
    "Mark a task as in progress, and take or renew its lease",
    { "lease DURATION": "Hold the task for this long (30m)" },
    " --worker anvil",
  ),
  finish: {
    summary: "Run a task's checks, and mark it done if they pass",
    operands: "ID [path]",
    details: "It also takes a workplan's id, to close the plan.",
    flags: { ...TIMEOUT_FLAG, ...PLAN_FLAGS },
    example: "loopfile finish T-02 plan.md",
    async run(args) {
      try {
        return show(args, await finishTask(args.operand(0), args.operands[1], args.call, args.checking));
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
    { "reason TEXT": "What is in the way" },
    ' --reason "The API key is missing"',
  ),
  cancel: stateCommand(
    "cancel",
    "Close a task without doing it",
    { "reason TEXT": "Why it will not be done" },
    ' --reason "Replaced by T-07"',
  ),
  reopen: stateCommand("reopen", "Make a task todo again", {}),
  release: stateCommand("release", "Give a task back unfinished", { force: "Also when another worker holds it" }),
};
