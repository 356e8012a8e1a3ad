import * as z from "zod";
import { size, tally, version, words } from "./formats/common/schema-parts.ts";

const verdict = words({
  done: "Every required task is closed.",
  ready: "There is something to do now.",
  invalid: "A file or the call is wrong.",
  blocked: "Work remains, and only a person can free it.",
  waiting: "Work remains, and another worker holds it.",
}).describe("The answer to whether the work is done.");
const position = (hint: string) => z.int().min(1).describe(hint);
const path = z.string().describe("The file, as it was named or found.");
const diagnostics = z
  .array(
    z.looseObject({
      code: z.string().describe("A stable code from the spec."),
      severity: words({
        error: "The file is invalid.",
        warning: "The file is read all the same.",
      }).describe("How bad it is."),
      message: z.string().describe("What is wrong and how to mend it, for people."),
      path,
      line: position("The first line, from 1."),
      column: position("The first column, from 1, in UTF-16 units."),
      endLine: position("The last line.").optional(),
      endColumn: position("The column after the last one.").optional(),
      fix: z.string().optional().describe("Text for the range that is the one right mend."),
      suggestion: z
        .string()
        .optional()
        .describe("Text for the range that is probably what was meant."),
    }),
  )
  .describe("Every problem found, by path and position.");

const report = z
  .looseObject({
    version,
    verdict,
    counts: z
      .looseObject({
        total: tally("All tasks."),
        todo: tally("Tasks not started."),
        in_progress: tally("Tasks being worked on."),
        blocked: tally("Tasks that wait for a person."),
        done: tally("Finished tasks."),
        cancelled: tally("Tasks that will not be done."),
      })
      .describe("Tasks by state, subtasks and optional tasks included."),
    action: z
      .string()
      .nullable()
      .describe("work, verify, close-plan or a queue's action; null when there is nothing to do."),
    task: z
      .looseObject({
        id: z.string().describe("The task's id."),
        title: z.string().describe("The task in one line."),
        path,
        line: position("The line that the task starts on."),
      })
      .nullable()
      .describe("The task that the action is on, if any."),
    plans: z
      .array(
        z.looseObject({
          path,
          format: z.string().nullable().describe("The format, when it is known."),
          verdict,
        }),
      )
      .describe("Each plan that was read, by path."),
    reasons: z
      .array(z.string())
      .optional()
      .describe("When blocked or waiting: who waits for what, for people."),
    prompt: z.string().optional().describe("With --prompt: the brief of the task."),
    diagnostics,
  })
  .meta({ title: "Report", description: "What `check-done --json` and `next --json` print." });

const validation = z
  .looseObject({ version, valid: z.boolean().describe("Whether the files pass."), diagnostics })
  .meta({
    title: "Validation",
    description: "What `validate`, `guard` and `verify` print with --json.",
  });

const row = z.looseObject({
  path,
  id: z.string().describe("The task's id, or the name of a protected file or a plan."),
  title: z.string().describe("The task in one line."),
  outcome: words({
    proven: "Its checks failed before, and pass.",
    checked: "Its checks pass.",
    claimed: "It is done without checks that can fail, without a receipt, or without a change.",
    cancelled: "It was cancelled, with a reason.",
    weakened: "It asks for less than it did, or does not pass with the tests as they were.",
    regressed: "It is done, and its checks fail.",
    blocked: "It waits for a person.",
    open: "It was added, started or reopened.",
  }).describe("What became of it."),
  detail: z.string().describe("Why, for people."),
  stale: z.boolean().optional().describe("Set when its checks passed on earlier code only."),
  commit: z.string().optional().describe("The commit that marked it done."),
  size: size.optional(),
  note: z.string().optional().describe("What its agent said with finish --note."),
});

const audit = validation
  .extend({
    base: z.string().describe("The commit that was compared with."),
    tasks: z.array(row).describe("One row for each task that changed."),
    accepted: z
      .array(z.string())
      .optional()
      .describe("The names of the changes that were accepted."),
  })
  .meta({ title: "Audit", description: "What `audit --json` prints." });

export const SCHEMAS = { report, validation, audit };
