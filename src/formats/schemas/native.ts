import * as z from "zod";
import {
  assignee,
  checks,
  dependencies,
  flag,
  id,
  label,
  paths,
  priority,
  schemaKey,
  text,
  version,
  words,
} from "./common.ts";

const smallerFirst = priority.describe("critical, high, medium or low; P0 to P3; or a number, the smaller first.");
const title = z.union([z.string(), z.number()]);

export const workplanFrontmatter = z
  .looseObject({
    $schema: schemaKey,
    id: label.describe("The plan's id. `loopfile finish` takes it to close the plan."),
    title: title.describe("What the plan is for, in one line."),
    status: words({
      active: "Tasks are handed out.",
      ready: "Tasks are handed out.",
      todo: "Tasks are handed out.",
      done: "Closed. The plan is done once every task is closed too.",
      finished: "The same as done.",
      completed: "The same as done.",
      proposed: "On hold: not agreed yet.",
      paused: "On hold for now.",
      blocked: "On hold until a person frees it.",
      backlog: "On hold: not scheduled.",
      archived: "On hold, and left out when its folder is read.",
    }).describe("Whether the plan runs, is on hold or is closed."),
  })
  .meta({
    title: "Workplan frontmatter",
    description: "The YAML at the top of a workplan.",
    examples: [{ id: "WP-1", title: "What the plan is for", status: "active" }],
  });

export const workplanTask = z
  .looseObject({
    $schema: schemaKey,
    id,
    status: words({
      todo: "Not started.",
      in_progress: "Being worked on. It is offered before new work.",
      progress: "The same as in_progress.",
      blocked: "Only a person can free it. Say why in blocking_reason.",
      wait: "The same as blocked.",
      done: "Finished. Tasks that depend on it may begin.",
      cancel: "Will not be done. Tasks that depend on it stay held.",
    }).describe("Where the task stands."),
    title: title.nullish().describe("The task in one line. Without it, the nearest heading above is the title."),
    priority: smallerFirst,
    ...dependencies,
    checks,
    assignee,
    paths,
    optional: flag("When true, the plan can be done without this task."),
    needs_human: flag("When true, the task counts as blocked while it is open."),
    blocking_reason: text("Why the task is blocked."),
    cancel_reason: text("Why the task was cancelled."),
  })
  .meta({
    title: "Workplan task",
    description: "The YAML inside a `task` fence of a workplan.",
    examples: [{ id: "T-01", status: "todo", checks: ["npm test"] }],
  });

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
    priority: priority.describe("A number, the larger first; or critical, high, medium or low."),
    passes: flag("True once the checks have passed. A passed task with false here is still open."),
    checks,
    ...dependencies,
    assignee,
    paths,
    notes: z
      .union([z.string(), z.array(z.string()), z.null()])
      .optional()
      .describe("Anything the next agent should know."),
    reason: text("Why the task is blocked or skipped."),
  })
  .meta({
    id: "task",
    description: "One task.",
    examples: [
      { id: "T-01", title: "What to do", priority: 1, status: "pending", passes: false, checks: ["npm test"] },
    ],
  });

export const taskLoop = z
  .looseObject({ $schema: schemaKey, version, tasks: z.array(taskLoopTask).min(1).describe("The tasks of the plan.") })
  .meta({ title: "Task loop", description: "A plan in JSON, usually .taw/task-loop.json." });

export const taskFile = z
  .looseObject({
    $schema: schemaKey,
    id: label.nullish().describe("The task's id. Without it, the file's name less .md."),
    title: title.nullish().describe("The task in one line. Without it, the first heading is the title."),
    status: text("Not read: the folder that the file lies in is its status."),
    priority: smallerFirst,
    ...dependencies,
    checks,
    paths,
    assigned_to: assignee,
    assignee: text("The same as assigned_to."),
    agent: text("The same as assigned_to."),
  })
  .meta({ title: "Task file frontmatter", description: "The YAML at the top of a file in a tasks/ tree." });
