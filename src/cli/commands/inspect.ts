import { showTask } from "../../actions/show.ts";
import { FORMATS } from "../../checker/formats/registry.ts";
import { schemaBytes, schemaNames } from "../../store/package-data.ts";
import type { Arguments } from "../arguments.ts";
import type { Command } from "../command.ts";
import { reporting } from "../render/reporters.ts";
import { taskLines } from "../render/task.ts";
import { ID, PATH, PATHS, PLAN_FLAGS, PROOF_FLAGS, REPORTER_FLAG } from "../shared-syntax.ts";
import { respond, stdout } from "../terminal.ts";
import { status } from "./status.ts";
import { validate } from "./validate.ts";

function schema(args: Arguments): number {
  const [name] = args.operands;
  if (name === undefined)
    return respond(args, { version: 1, schemas: schemaNames() }, ...schemaNames());
  // A format's name stands for its schema.
  const format = FORMATS.find((each) => each.name === name);
  stdout.raw(schemaBytes(format?.schema ?? name));
  return 0;
}

export const INSPECT: Record<string, Command> = {
  status: {
    summary: "Show progress, and why anything is stuck",
    operands: [PATHS],
    flags: {
      all: { kind: "switch", help: "List every task" },
      graph: { kind: "switch", help: "Print the dependencies as Mermaid" },
      watch: { kind: "switch", help: "Keep the view current until the plan is done" },
      ...PROOF_FLAGS,
      ...PLAN_FLAGS,
    },
    example: "loopfile status plan.md --watch",
    run: status,
  },
  show: {
    summary: "Show all about one task",
    operands: [ID, PATH],
    flags: PLAN_FLAGS,
    example: "loopfile show T-02",
    run(args) {
      const details = showTask(args.operand(0), args.operands[1], args.call);
      if (args.has("json")) stdout.json(details);
      else stdout.lines(taskLines(details));
      return 0;
    },
  },
  validate: {
    summary: "Report every problem in plans and state files",
    operands: [PATHS],
    details: "Exits 0 when they are valid, 1 with errors, and 2 when it could not run.",
    flags: {
      strict: { kind: "switch", help: "Fail on warnings too" },
      fix: { kind: "switch", help: "Mend what has exactly one right mend" },
      "skip-notes": { kind: "switch", help: "Pass over a plan.md or TODO.md that is only prose" },
      "dry-run": { kind: "switch", help: "With --fix: show the diff, and write nothing" },
      ...REPORTER_FLAG,
      ...PLAN_FLAGS,
    },
    example: "loopfile validate workplans --reporter github",
    run: reporting(validate),
  },
  schema: {
    summary: "Print a JSON Schema, or list their names",
    operands: [
      {
        name: "NAME",
        optional: true,
        // A getter, so that only the completions load the schemas.
        get choices() {
          return schemaNames();
        },
      },
    ],
    example: "loopfile schema task-loop > task-loop.schema.json",
    run: schema,
  },
};
