import * as z from "zod";
import { anyOf, count, flag, schemaKey, text, textOrNumber } from "../../common/schema-parts.ts";

const ralphLoop = z
  .looseObject({
    $schema: schemaKey,
    active: flag("Whether the loop is running."),
    iteration: z.int().min(0).describe("The current iteration."),
    max_iterations: count("The iteration to stop at; 0 is unlimited."),
    completion_promise: text("The text that ends the loop when the agent says it."),
    started_at: textOrNumber("When the loop was started."),
    session_id: anyOf("The conversation that owns the loop.", z.string(), z.number(), z.null()),
  })
  .meta({
    title: "Ralph loop state",
    description: "The frontmatter of .claude/ralph-loop.local.md.",
  });

export const SCHEMAS = { "ralph-loop": ralphLoop };
