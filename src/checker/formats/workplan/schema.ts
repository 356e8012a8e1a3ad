import * as z from "zod";
import {
  flag,
  id,
  label,
  planKeys,
  priority,
  schemaKey,
  smallerFirst,
  sourceKey,
  taskKeys,
  text,
  title,
  words,
} from "../common/schema-parts.ts";

const workplanFrontmatter = z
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
      draft:
        "On hold: still being written. Found in a folder with other plans, its faults are only warnings.",
      proposed: "On hold: not agreed yet.",
      paused: "On hold for now.",
      blocked: "On hold until a person frees it.",
      backlog: "On hold: not scheduled.",
      archived: "Left out when its folder is read. By itself it is on hold, unless it is finished.",
      cancelled: "Will not be done. On hold, and left out when its folder is read.",
    }).describe("Whether the plan runs, is on hold or is closed."),
    depends_on: taskKeys.depends_on.describe("Ids or paths of the plans that must be done first."),
    priority: priority(
      "Orders plans: critical, high, medium or low; P0 to P3; or a number, the smaller first.",
    ),
    loopfile: z
      .unknown()
      .optional()
      .describe("The version of the protocol that this plan follows: 1. It may be left out."),
    source: sourceKey,
    ...planKeys,
  })
  .meta({
    title: "Workplan frontmatter",
    description: "The YAML at the top of a workplan.",
    examples: [{ id: "WP-1", title: "What the plan is for", status: "active" }],
  });

const workplanTask = z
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
    title: title
      .nullish()
      .describe("The task in one line. Without it, the nearest heading above is the title."),
    priority: smallerFirst,
    ...taskKeys,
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

export const SCHEMAS = {
  "workplan-frontmatter": workplanFrontmatter,
  "workplan-task": workplanTask,
};
