import * as z from "zod";
import {
  anyOf,
  flag,
  id,
  planKeys,
  priority,
  schemaKey,
  sourceKey,
  taskKeys,
  text,
  title,
  version,
  words,
} from "../common/schema-parts.ts";

const taskLoopTask = z
  .looseObject({
    id,
    title: title.describe("The task in one line."),
    status: words({
      pending: "Not started.",
      in_progress: "Being worked on. It is offered before new work.",
      passed: "Finished, and its checks ran.",
      blocked: "Only a person can free it. Say why in reason.",
      skipped: "Will not be done. Tasks that depend on it stay held.",
    }).describe("Where the task stands."),
    description: text("What to do, in as much detail as a fresh agent needs."),
    priority: priority("A number, the larger first; or critical, high, medium or low."),
    passes: flag("True once the checks have passed. A passed task with false here is still open."),
    ...taskKeys,
    notes: anyOf("Anything the next agent should know.", z.string(), z.array(z.string()), z.null()),
    reason: text("Why the task is blocked or skipped."),
  })
  .meta({
    id: "task",
    description: "One task.",
    examples: [
      {
        id: "T-01",
        title: "What to do",
        priority: 1,
        status: "pending",
        passes: false,
        checks: ["npm test"],
      },
    ],
  });

const taskLoop = z
  .looseObject({
    $schema: schemaKey,
    version,
    title: z.unknown().optional().describe("What the plan is for, in one line."),
    description: z
      .unknown()
      .optional()
      .describe("What holds for every task. Each prompt carries it."),
    source: sourceKey,
    ...planKeys,
    tasks: z.array(taskLoopTask).min(1).describe("The tasks of the plan."),
  })
  .meta({ title: "Task loop", description: "A plan in JSON, usually .taw/task-loop.json." });

export const SCHEMAS = { "task-loop": taskLoop };
