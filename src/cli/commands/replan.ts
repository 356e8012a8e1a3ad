import { addTask } from "../../actions/add.ts";
import { convertPlan } from "../../actions/convert.ts";
import { editTask } from "../../actions/edit.ts";
import type { ListMode, TaskChanges } from "../../actions/types.ts";
import type { Code } from "../../checker/base/codes.ts";
import { invalid, LoopfileError, usage } from "../../checker/base/errors.ts";
import { choose } from "../../checker/base/suggest.ts";
import { listOf, plural, quote } from "../../checker/base/words.ts";
import { FORMAT_NAMES } from "../../checker/formats/registry.ts";
import type { NewTask } from "../../checker/model/new-task.ts";
import { withCaller } from "../../loop/caller.ts";
import type { Arguments } from "../arguments.ts";
import type { Command } from "../command.ts";
import { ID, PATH, PLAN_FLAGS } from "../shared-syntax.ts";
import type { Flags } from "../syntax.ts";
import { respond, stderr } from "../terminal.ts";

const FIELD_FLAGS: Flags = {
  description: { kind: "text", help: "What to do" },
  check: {
    kind: "text",
    placeholder: "COMMAND",
    repeats: true,
    help: "A shell command that must pass",
  },
  "depends-on": {
    kind: "text",
    placeholder: "ID",
    isTaskId: true,
    repeats: true,
    help: "A task that must be done first",
  },
  priority: { kind: "text", placeholder: "LEVEL", help: "critical, high, medium, low or a number" },
  path: {
    kind: "text",
    placeholder: "PATH",
    repeats: true,
    help: "A file or folder that it edits",
  },
  "may-change": {
    kind: "text",
    placeholder: "GLOB",
    repeats: true,
    help: "A test or protected file that it may change",
  },
  assignee: { kind: "text", placeholder: "NAME", help: "The only worker that is offered it" },
};
/** By the flag that sets it. */
const FIELDS = {
  description: "description",
  check: "checks",
  "depends-on": "dependsOn",
  priority: "priority",
  path: "paths",
  "may-change": "mayChange",
  assignee: "assignee",
} as const;

function fieldsIn(args: Arguments): Partial<NewTask> {
  const list = (flag: string) => (args.has(flag) ? args.all(flag) : undefined);
  const lists = {
    checks: list("check"),
    dependsOn: list("depends-on"),
    paths: list("path"),
    mayChange: list("may-change"),
  };
  return { ...args.texts("description", "priority", "assignee"), ...lists };
}

/** `--clear` also takes a field by the name that it has in a plan. */
const FLAG_OF_FIELD = new Map([
  ["checks", "check"],
  ["paths", "path"],
  ["may_change", "may-change"],
  ["dependencies", "depends-on"],
  ["depends_on", "depends-on"],
]);

function changesIn(args: Arguments): TaskChanges {
  const changes: TaskChanges = { ...fieldsIn(args), title: args.text("title") };
  const flags = Object.keys(FIELDS) as (keyof typeof FIELDS)[];
  for (const word of args.all("clear")) {
    const flag = choose("field", FLAG_OF_FIELD.get(word) ?? word, flags);
    if (args.has(flag)) throw usage(`--${flag} and --clear ${word} contradict each other.`);
    changes[FIELDS[flag]] = null;
  }
  return changes;
}

function listModeIn(args: Arguments): ListMode | undefined {
  if (args.has("append") && args.has("remove"))
    throw usage("Give --append or --remove, and not both.");
  const mode = (["append", "remove"] as const).find((flag) => args.has(flag));
  const givesList = ["check", "depends-on", "path", "may-change"].some((flag) => args.has(flag));
  if (mode && !givesList)
    throw usage(`--${mode} goes with --check, --depends-on, --path or --may-change.`);
  return mode;
}

function edit(args: Arguments): number {
  const changes = changesIn(args);
  const mode = listModeIn(args);
  const result = editTask(args.operand(0), args.operands[1], withCaller(args.call), changes, mode);
  return respond(
    args,
    result,
    `${result.id} ${result.changed ? "is edited" : "says that already"}.`,
    ...result.notes,
  );
}

/** A title or a check that lacks its quotes leaves a word over, which is then taken for the plan's path. */
function explainingWord<Result>(path: string | undefined, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    const isNoPlan =
      error instanceof LoopfileError && ["no-plan", "file-unreadable"].includes(error.code);
    if (!isNoPlan || path === undefined || /[./\\]/.test(path)) throw error;
    const message = `${quote(path)} was taken for the plan's path, and is no plan. Put text with spaces in quotes.`;
    throw invalid(error.code as Code, message, path);
  }
}

export const REPLAN: Record<string, Command> = {
  add: {
    summary: "Add a task, and print its id",
    operands: [{ name: "TITLE" }, PATH],
    details:
      "To split a task, add each part with --replaces. The parts take over its dependencies, but not its checks.",
    flags: {
      id: { kind: "text", placeholder: "ID", help: "Its id, instead of the next free one" },
      ...FIELD_FLAGS,
      before: {
        kind: "text",
        placeholder: "ID",
        isTaskId: true,
        help: "Put it before this task, which then waits for it",
      },
      replaces: {
        kind: "text",
        placeholder: "ID",
        isTaskId: true,
        help: "Cancel this task, and have its dependents wait for the new one",
      },
      ...PLAN_FLAGS,
    },
    example: 'loopfile add "Reject an empty password" --check "npm test"',
    run(args) {
      const task = { ...fieldsIn(args), title: args.operand(0), id: args.text("id") };
      const [, path] = args.operands;
      const result = explainingWord(path, () =>
        addTask(task, path, withCaller(args.call), args.texts("before", "replaces")),
      );
      // Standard output is the id alone, for a script to keep.
      if (!args.has("json")) stderr.lines(result.notes.map((note) => [stderr.wrap(note)]));
      return respond(args, result, result.id);
    },
  },
  edit: {
    summary: "Change what a task asks for",
    operands: [ID, PATH],
    details:
      "The checks, dependencies or paths that are given replace the task's own, unless you pass --append or --remove.",
    flags: {
      title: { kind: "text", help: "The task in one line" },
      ...FIELD_FLAGS,
      append: { kind: "switch", help: "Add the given checks, dependencies and paths" },
      remove: { kind: "switch", help: "Take the given checks, dependencies and paths out" },
      clear: {
        kind: "text",
        placeholder: "FIELD",
        repeats: true,
        help: `Remove a field: ${listOf(Object.keys(FIELDS), "or")}`,
      },
      ...PLAN_FLAGS,
    },
    example: 'loopfile edit T-02 --append --check "npm run lint"',
    run: edit,
  },
  convert: {
    summary: "Write any plan as a workplan or a task-loop",
    operands: [{ name: "FROM" }, { name: "TO" }],
    details:
      "TO ends in .md for a workplan, or in .json for a task-loop, and must not exist. It gets the same verdict and next task, and what it cannot hold is listed. FROM is left as it is.",
    flags: {
      format: {
        kind: "text",
        placeholder: "NAME",
        choices: FORMAT_NAMES,
        help: "Read FROM as this format",
      },
      tag: PLAN_FLAGS.tag,
    },
    example: "loopfile convert prd.json plan.md",
    run(args) {
      const result = convertPlan(args.operand(0), args.operand(1), args.call);
      const { path, format, tasks, verdict, lost } = result;
      return respond(
        args,
        result,
        `Wrote ${path}, a ${format} with ${plural(tasks, "task")}. Its verdict is ${verdict}, as before. What differs:`,
        ...lost.map((line) => `- ${line}`),
        "The old plan is still there. Remove it, or name the new one in each command.",
      );
    },
  },
};
