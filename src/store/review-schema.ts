import * as z from "zod";
import { time, version, words } from "../checker/formats/common/schema-parts.ts";

const text = (hint: string) => z.string().describe(hint);

export const review = z
  .looseObject({
    version,
    plan: text("The plan's path from the project root."),
    task: text("The task's id."),
    cause: words({
      tests: "Its checks fail with the tests as they were. It awaits a person.",
      "no-copy": "That could not be tried. It awaits a person.",
      unchanged: "It has changed no file. It is done on its agent's word.",
    }).describe("Why its checks alone do not show that it is done."),
    reason: z
      .string()
      .nullable()
      .describe("What its agent said with finish --reason, if anything."),
    summary: text("What was found, in one line."),
    files: z
      .array(
        z.looseObject({
          path: text("The path from the project root."),
          before: text("Its mode and its id in git before the task, or nothing if it was absent."),
          after: text("The same afterwards."),
        }),
      )
      .describe("The tests and other judging files that it has changed."),
    diff: text("Those changes as a unified diff. A long one is cut."),
    at: time("When it was finished."),
    acceptedAt: time("When a person accepted it.").optional(),
  })
  .meta({
    title: "Review",
    description: "What a person has to know of a finished task. It lies beside the task's receipt.",
  });

export const acceptance = z
  .looseObject({
    version,
    change: text("The name of the change, such as T-02:checks."),
    message: text("What the guard says of it. Another change of that name is not accepted."),
    about: text("The plan's path from the project root, or the id of a protected file's content."),
    at: time("When it was accepted."),
  })
  .meta({
    title: "Acceptance",
    description:
      "A change to the goal that a person has accepted, in .loopfile/receipts/accepted/.",
  });

export type Review = z.infer<typeof review>;
export type Acceptance = z.infer<typeof acceptance>;
export type ReviewFacts = Pick<
  Review,
  "cause" | "reason" | "summary" | "files" | "diff" | "acceptedAt"
>;
