import * as z from "zod";
import {
  anyWord,
  label,
  planKeys,
  priority,
  schemaKey,
  taskKeys,
  text,
} from "../../common/schema-parts.ts";

const taskmasterTask: z.ZodType = z
  .looseObject({
    id: label.describe("The task's id. Subtask 2 of task 5 goes by 5.2."),
    title: text("The task in one line."),
    description: text("What to do, in short."),
    details: text("How to do it."),
    testStrategy: text("How to tell that it is done, in words."),
    status: anyWord({
      pending: "Not started.",
      "in-progress": "Being worked on.",
      review: "Waits for a person's review, so it counts as blocked.",
      deferred: "Put off, so it counts as blocked.",
      blocked: "Only a person can free it.",
      done: "Finished.",
      cancelled: "Will not be done.",
    }),
    priority: priority("critical, high, medium or low. A subtask takes its parent's."),
    ...taskKeys,
    get subtasks() {
      return z
        .array(taskmasterTask)
        .nullish()
        .describe("Smaller tasks, all of which come before this one.");
    },
  })
  .meta({
    id: "task",
    description: "One task or subtask.",
    examples: [
      {
        id: 1,
        title: "What to do",
        description: "The same in a sentence",
        status: "pending",
        priority: "medium",
        dependencies: [],
      },
    ],
  });

const taskmaster = z
  .object({
    $schema: schemaKey,
    ...planKeys,
    tasks: z.array(taskmasterTask).optional().describe("The tasks, in a file without tags."),
  })
  .catchall(
    z
      .union([
        z.looseObject({
          ...planKeys,
          tasks: z.array(taskmasterTask).optional().describe("The tasks of this tag."),
        }),
        z.array(z.unknown()),
        z.string(),
        z.number(),
        z.boolean(),
        z.null(),
      ])
      .describe("A tag, with tasks of its own."),
  )
  .meta({ title: "Task Master tasks", description: "Task Master's .taskmaster/tasks/tasks.json." });

export const SCHEMAS = { taskmaster };
