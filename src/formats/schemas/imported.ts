import * as z from "zod";
import {
  assignee,
  checks,
  dependencies,
  flag,
  label,
  paths,
  priority,
  schemaKey,
  text,
  texts,
  words,
} from "./common.ts";

const anyWord = (meanings: Record<string, string>) =>
  z
    .union([words(meanings), z.string(), z.null()])
    .optional()
    .describe("Where the task stands. Common synonyms are read too.");
const criteria = (hint: string) =>
  z
    .union([z.array(z.unknown()), z.string(), z.null()])
    .optional()
    .describe(hint);

const story = z
  .looseObject({
    id: label.nullish().describe("The story's id. Without it, its position, counted from 1."),
    title: text("The story in one line."),
    name: text("The title, where there is no title."),
    description: text("What to do. It is the title too, where there is no title or name."),
    passes: flag("True once the story is done."),
    status: anyWord({
      pending: "Not started.",
      in_progress: "Being worked on.",
      blocked: "Only a person can free it.",
      done: "Finished, unless passes is false.",
      cancelled: "Will not be done.",
    }),
    priority: priority.describe("A number, the smaller first; or critical, high, medium or low."),
    acceptanceCriteria: criteria("What must hold when the story is done, in words."),
    acceptance_criteria: criteria("The same as acceptanceCriteria."),
    steps: criteria("The same as acceptanceCriteria."),
    checks,
    testCommands: texts("The same as checks."),
    ...dependencies,
    assignee,
    paths,
  })
  .meta({
    id: "story",
    description: "One story or feature.",
    examples: [
      { id: "US-001", title: "What to do", acceptanceCriteria: ["What must hold"], priority: 1, passes: false },
    ],
  });

const notList = z.union([z.looseObject({}), z.string(), z.number(), z.boolean(), z.null()]);
// These keys also hold summaries and named groups in the files that people have, so only lists are constrained.
const list = (hint: string) =>
  z
    .union([z.array(story), notList])
    .optional()
    .describe(hint);

export const stories = z
  .union([
    z.looseObject({
      $schema: schemaKey,
      userStories: list("The stories of the plan."),
      stories: list("The same as userStories."),
      features: list("The same as userStories."),
      tasks: list("The same as userStories."),
      phases: z.unknown().optional().describe("Groups that each hold a list of stories."),
      prd: z.unknown().optional().describe("A wrapper around the whole plan."),
    }),
    z.array(story),
  ])
  .meta({ title: "Stories", description: "A prd.json or feature_list.json." });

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
    priority: priority.describe("critical, high, medium or low. A subtask takes its parent's."),
    ...dependencies,
    checks,
    assignee,
    paths,
    get subtasks() {
      return z.array(taskmasterTask).nullish().describe("Smaller tasks, all of which come before this one.");
    },
  })
  .meta({
    id: "task",
    description: "One task or subtask.",
    examples: [
      { id: 1, title: "What to do", description: "", status: "pending", priority: "medium", dependencies: [] },
    ],
  });

export const taskmaster = z
  .object({
    $schema: schemaKey,
    tasks: z.array(taskmasterTask).optional().describe("The tasks, in a file without tags."),
  })
  .catchall(
    z
      .union([
        z.looseObject({ tasks: z.array(taskmasterTask).optional().describe("The tasks of this tag.") }),
        z.array(z.unknown()),
        z.string(),
        z.number(),
        z.boolean(),
        z.null(),
      ])
      .describe("A tag, with tasks of its own."),
  )
  .meta({ title: "Task Master tasks", description: "Task Master's .taskmaster/tasks/tasks.json." });
