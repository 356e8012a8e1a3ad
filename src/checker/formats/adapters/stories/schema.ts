import * as z from "zod";
import {
  aliasOf,
  anyOf,
  anyWord,
  flag,
  label,
  planKeys,
  priority,
  schemaKey,
  taskKeys,
  text,
  texts,
} from "../../common/schema-parts.ts";

const criteria = (hint: string) => anyOf(hint, z.array(z.unknown()), z.string(), z.null());

const story = z
  .looseObject({
    id: label.nullish().describe("The story's id. Without it, its position, counted from 1."),
    title: text("The story in one line."),
    name: text("The title, where there is no title."),
    description: text("What to do. It is the title too, where there is no title or name."),
    passes: flag("True once the story is done."),
    completed: z
      .unknown()
      .optional()
      .describe("True once the story is done, where there is no passes or status."),
    parallel_group: z
      .unknown()
      .optional()
      .describe("A number. Groups go in rising order, where no story has a priority or passes."),
    status: anyWord({
      pending: "Not started.",
      in_progress: "Being worked on.",
      blocked: "Only a person can free it.",
      done: "Finished, unless passes is false.",
      cancelled: "Will not be done.",
    }),
    priority: priority("A number, the smaller first; or critical, high, medium or low."),
    acceptanceCriteria: criteria("What must hold when the story is done, in words."),
    acceptance_criteria: aliasOf("acceptanceCriteria", criteria("")),
    steps: aliasOf("acceptanceCriteria", criteria("")),
    testCommands: aliasOf("checks", texts("")),
    ...taskKeys,
  })
  .meta({
    id: "story",
    description: "One story or feature.",
    examples: [
      {
        id: "US-001",
        title: "What to do",
        acceptanceCriteria: ["What must hold"],
        priority: 1,
        passes: false,
      },
    ],
  });

const notList = z.union([z.looseObject({}), z.string(), z.number(), z.boolean(), z.null()]);

// These keys also hold summaries and named groups in the files that people have, so only lists are
// constrained.
const list = (hint: string) => anyOf(hint, z.array(story), notList);

const stories = z
  .union([
    z.looseObject({
      $schema: schemaKey,
      ...planKeys,
      userStories: list("The stories of the plan."),
      stories: aliasOf("userStories", list("")),
      features: aliasOf("userStories", list("")),
      tasks: aliasOf("userStories", list("")),
      phases: z.unknown().optional().describe("Groups that each hold a list of stories."),
      prd: z.unknown().optional().describe("A wrapper around the whole plan."),
    }),
    z.array(story),
  ])
  .meta({ title: "Stories", description: "A prd.json or feature_list.json." });

export const SCHEMAS = { stories };
