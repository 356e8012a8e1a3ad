import * as z from "zod";
import {
  anyOf,
  count,
  schemaKey,
  text,
  textOrNumber,
  texts,
  words,
} from "../common/schema-parts.ts";

const entry = {
  id: textOrNumber(
    "The task's id, which is also the name of its folder. Without one, it is derived.",
  ),
  description: text("What was asked for."),
};

const queue = z
  .looseObject({
    $schema: schemaKey,
    status: anyOf(
      "Whether a task is active. It is written for readers; active_task decides.",
      words({ idle: "No task is active.", running: "A task is active." }),
      z.string(),
      z.null(),
    ),
    active_task: anyOf(
      "The task that is being worked on.",
      z.looseObject({
        id: textOrNumber("The task's id, or null when idle."),
        description: entry.description,
        phase: z
          .union([
            words({
              PLANNING: "A plan is to be written.",
              APPROVAL: "The plan waits for a person.",
              EXECUTING: "The plan is carried out.",
              RETRYING: "The work failed and is tried again, up to 3 times.",
              COMPLETE: "The task is to be archived.",
            }),
            z.null(),
          ])
          .optional()
          .describe("Where the task stands."),
        retries: z
          .union([z.int().min(0), z.string().regex(/^\d+$/), z.null()])
          .optional()
          .describe("How often the work has failed."),
        revisions: count("How often a reviewer has sent the plan back."),
        outcome: text("How the task ended, when that was not by success."),
        feedback: texts("What a person or a reviewer wants changed in the plan."),
        manifest_path: text("The stored copy of the task's plan."),
        manifest_format: text("The plan's format, when it is one that Loopfile reads."),
        log_path: text("The task's own log."),
      }),
      z.literal(0),
      z.null(),
    ),
    queue: z
      .array(z.looseObject(entry))
      .nullish()
      .describe("Tasks that wait their turn, the next one first."),
    completed: z
      .array(
        z.looseObject({
          ...entry,
          status: text("How the task ended."),
          completed_at: textOrNumber("When it ended."),
        }),
      )
      .nullish()
      .describe("The newest 10 tasks that ended, the oldest first."),
    locked_by: textOrNumber("When the running iteration began, or null."),
    lock_expiry: textOrNumber("When its lock may be taken over."),
    lock_token: text("The token that the running iteration shows to change this file."),
    iteration: count("How many iterations have begun."),
  })
  .meta({ title: "Queue state", description: "The frontmatter of workhorse-state.md." });

export const SCHEMAS = { queue };
